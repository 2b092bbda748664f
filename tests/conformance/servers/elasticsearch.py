"""Elasticsearch, in the build without most modules that its makers put on Maven Central."""

import shutil
import zipfile
from pathlib import Path

from harness.release import require

from .search_engine import SearchEngine
from .service import maven_artifact

ARTIFACT = "org.elasticsearch.distribution.integ-test-zip:elasticsearch:{}:zip"


class Elasticsearch(SearchEngine):
    name = "elasticsearch"

    def __init__(self, version: str, settings: dict[str, str] | None = None) -> None:
        super().__init__(settings)
        self.version = version

    def install(self) -> Path:
        folder = maven_artifact(ARTIFACT.format(self.version))
        name = f"elasticsearch-{self.version}"
        with zipfile.ZipFile(folder / f"{name}.zip") as archive:
            archive.extractall(self.home)
        program = self.home / name
        for script in (program / "bin").iterdir():
            script.chmod(0o755)
        if (program / "modules" / "x-pack-security").exists():
            self.settings = self.settings | {"xpack.security.enabled": "false"}
        return program

    def environment(self) -> dict[str, str]:
        java_home = str(Path(shutil.which(require("java"))).resolve().parents[1])
        return {
            "JAVA_HOME": java_home,
            "ES_JAVA_HOME": java_home,
            "ES_PATH_CONF": str(self.home / "config"),
            "ES_TMPDIR": str(self.home),
            "ES_JAVA_OPTS": self.jvm,
        }

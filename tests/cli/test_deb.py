"""The Debian package holds a program that runs, and names the libraries that it needs."""

import os
import shutil
import subprocess
import unittest
from pathlib import Path

ROOT = Path(os.environ["ROOT"])


def run(*argv):
    return subprocess.check_output(argv, text=True, env=os.environ | {"MAKEFLAGS": ""})


@unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "needs dpkg-dev")
class DebTest(unittest.TestCase):
    def test_the_unpacked_package_dumps_a_file(self):
        places = [f"DESTDIR={Path.cwd()}/debian/hfsh", "PREFIX=/usr", "LIBDIR=/usr/lib/any"]
        run("make", "-s", "-C", ROOT, "-o", "FORCE", "install", *places)
        run(ROOT / "cli/packaging/make-deb", ".", "1.2.3", ".")
        (package,) = Path.cwd().glob("hfsh_1.2.3_*.deb")
        self.assertRegex(
            run("dpkg-deb", "--field", package, "Depends"),
            "libisal.*libreadline.*libcurl.*libsnappy",
        )
        run("dpkg-deb", "--extract", package, "unpacked")
        self.assertTrue(Path("unpacked/usr/share/man/man1/hfsh-write.1.gz").is_file())
        self.assertIn("kettle", run("unpacked/usr/bin/hfsh", "dump", "samples/items.hfile"))

"""Spark, with two executors for each application."""

import os
import pwd
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import write_site

from .service import Service, free_ports, pip_package

VERSION = os.environ.get("HFSH_SPARK_VERSION", "4.3.0")
JVM = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1"
SETTINGS = {
    "spark.ui.enabled": "false",
    "spark.master.rest.enabled": "false",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.memory": "512m",
    "spark.driver.extraJavaOptions": JVM,
    "spark.executor.cores": 1,
    "spark.executor.memory": "512m",
    "spark.executor.extraJavaOptions": JVM,
    # No task starts until both executors are there.
    "spark.cores.max": 2,
    "spark.scheduler.minRegisteredResourcesRatio": 1.0,
    "spark.scheduler.maxRegisteredResourcesWaitingTime": "400s",
}


def link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


class SparkCluster(Service):
    """What any master needs. The nodes have no hfsh, and a configuration that knows of no HDFS."""

    def __init__(self, user=None):
        """`user` runs the executors, and the driver in cluster mode. That takes root."""
        self.user, self.as_user = user, []
        if user:
            account = pwd.getpwnam(user)
            ids = [f"--reuid={account.pw_uid}", f"--regid={account.pw_gid}"]
            self.as_user = ["setpriv", *ids, "--clear-groups"]

    def within_reach(self, folder):
        """Another user may not enter root's home, where the cache is."""
        if not self.user:
            return folder
        self.home.chmod(0o755)
        return shutil.copytree(folder, self.home / folder.name, copy_function=link_or_copy)

    def install(self):
        spark = self.within_reach(pip_package("pyspark", VERSION) / "pyspark")
        python = shutil.which("python3", path=os.defpath) if self.user else sys.executable
        self.bin, self.local, self.node_conf = (
            spark / "bin",
            self.own_folder("local"),
            self.home / "node",
        )
        write_site(self.node_conf / "core-site.xml", {"fs.defaultFS": "file:///"})
        self.env = {
            "SPARK_HOME": str(spark),
            "SPARK_CONF_DIR": str(self.home),
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_PUBLIC_DNS": "127.0.0.1",
            "SPARK_DAEMON_MEMORY": "256m",
            "SPARK_DAEMON_JAVA_OPTS": JVM,
            "PYSPARK_PYTHON": os.environ.get("PYSPARK_PYTHON", python),
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def write_defaults(self, more):
        lines = [f"{name} {value}\n" for name, value in (SETTINGS | more).items()]
        (self.home / "spark-defaults.conf").write_text("".join(lines))

    def own_folder(self, name):
        folder = Path(tempfile.mkdtemp(prefix=f"{name}-", dir=self.home))
        self.hand_over(folder)
        return folder

    def hand_over(self, top):
        for path in [top, *top.rglob("*")] if self.user else []:
            shutil.chown(path, self.user)

    def node_env(self):
        return self.env | {
            "PATH": os.pathsep.join([str(Path(shutil.which("java")).parent), os.defpath]),
            "HOME": "/home/",  # as YARN sets it
            "HADOOP_CONF_DIR": str(self.node_conf),
        }

    def drive(self, command, cwd, env):
        """Starts a driver, whose own log goes to a file."""
        inherited = [name for name in os.environ if not re.match("AWS_|HADOOP_|HBASE_", name)]
        with open(self.home / "submit.log", "w") as log:
            return subprocess.Popen(
                list(map(str, command)),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=cwd,
                env={name: os.environ[name] for name in inherited} | self.env | env,
                encoding="utf-8",
            )

    def submit(self, *argv, cwd, env):
        return self.drive([self.bin / "spark-submit", "--master", self.master, *argv], cwd, env)


class Spark(SparkCluster):
    """A standalone master and a worker, with variables of their own that would fail any job."""

    def start(self):
        self.install()
        self.write_defaults({})
        port, master_pages, worker_pages = free_ports(3)
        self.master = f"spark://127.0.0.1:{port}"
        self.daemon("master.Master", master_pages, "--port", port)
        self.wait_until(lambda: "elected leader" in self.log("master.Master"))
        resources = ["--cores", 2, "--memory", "1g", "--work-dir", self.own_folder("work")]
        self.daemon("worker.Worker", worker_pages, *resources, self.master)
        self.wait_until(lambda: "Successfully registered" in self.log("worker.Worker"))

    def daemon(self, name, web_port, *argv):
        command = [*self.as_user, self.bin / "spark-class", f"org.apache.spark.deploy.{name}"]
        address = ["--host", "127.0.0.1", "--webui-port", web_port]
        names = ["AWS_ACCESS_KEY_ID", "AWS_SESSION_TOKEN", "AWS_PROFILE", "AWS_ENDPOINT_URL_S3"]
        foreign = dict.fromkeys(["HADOOP_USER_NAME", *names], "of-the-node")
        env = self.node_env() | foreign | {"SPARK_LOCAL_DIRS": str(self.local)}
        self.launch(name, [*command, *address, *argv], env)

    def as_in_a_pod(self, script, *argv, files=(), archives=()):
        """Kubernetes' cluster mode is a client among copies that have lost their modes."""
        pod = self.own_folder("pod")
        (work := pod / "work-dir").mkdir()
        script = shutil.copy(script, pod)
        for file in files:
            shutil.copy(file, work)
        for archive in archives:
            (work / archive.name).mkdir()
            self.run(["tar", "-xzf", archive, "-C", work / archive.name])
        for path in pod.rglob("*"):
            path.chmod(0o755 if path.is_dir() else 0o644)
        self.hand_over(pod)
        command = [*self.as_user, self.bin / "spark-submit", "--master", self.master]
        command += ["--conf", "spark.kubernetes.submitInDriver=true", script]
        return self.drive([*command, *argv], work, self.node_env())

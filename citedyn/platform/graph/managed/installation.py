"""A Neo4j home folder: its settings, and the Java commands that act on it."""

import json
import os
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from citedyn.errors import CitedynError
from citedyn.platform.graph.managed.class_archive import ClassArchive
from citedyn.platform.graph.managed.jars import install_jars, pinned_jars
from citedyn.platform.graph.managed.java import find_java
from citedyn.platform.graph.managed.procedures import ALLOWLIST, ALLOWLIST_SETTING

SETTINGS = {
    "server.default_listen_address": "127.0.0.1",
    "server.default_advertised_address": "127.0.0.1",
    "dbms.security.auth_enabled": "true",
    # Without this, LOAD CSV reads any file.
    "server.directories.import": "import",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "dbms.security.procedures.unrestricted": "gds.*",
    ALLOWLIST_SETTING: ALLOWLIST,
    # These keep an empty store at 2 MB instead of 515 MB.
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.retention_policy": "keep_none",
    # A stop would otherwise wait 10 s for a corpus's lock, and 10 s for idle connections.
    "db.shutdown_transaction_end_timeout": "100ms",
    "internal.server.bolt.thread_pool_shutdown_wait_time": "1s",
    "internal.server.bolt.connection_shutdown_wait_time": "1s",
    "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
    "internal.dbms.dump_diagnostics": "false",  # a survey of the machine, at each start
}
# Windows has no signal that asks a process to end, so the server watches a file instead.
LAUNCHER = Path(__file__).with_name("launcher") / "RunWhileFileExists.class"
# Java's optimising compiler takes 20 CPU seconds to warm up, and a small store never repays that.
WITHOUT_OPTIMISER = "-XX:TieredStopAtLevel=1"
_FOR_SMALL_STORES = (
    WITHOUT_OPTIMISER,
    "-XX:+UseSerialGC",
    "-Xmn256m",
    "-XX:InitialRAMPercentage=4",
)
_FOR_LARGE_STORES = ("-XX:+UseG1GC", "-XX:G1PeriodicGCInterval=120000")  # an idle heap shrinks
# The jars have been checked against their pins, and verifying their classes slows every start.
_WITHOUT_VERIFIER = (
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
)
_OPENED_PACKAGES = ("java.nio", "java.io", "sun.nio.ch", "java.lang")


@dataclass
class Installation:
    """Runs Java for the server in `owner`. Every such process carries `marker`."""

    owner: Path

    @property
    def marker(self) -> str:
        return f"-Dcitedyn.store={self.owner}"

    @property
    def run_file(self) -> Path:
        """The server shuts down when this is deleted, which works on a full disk too."""
        return self.owner / "running"

    @cached_property
    def _java(self) -> str:
        return find_java()

    @cached_property
    def _jars(self) -> Path:
        return install_jars(pinned_jars())

    @property
    def class_archive(self) -> ClassArchive:
        jars = os.pathsep.join(str(self._jars / folder / "*") for folder in ("lib", "plugins"))
        command = [self._java, *_WITHOUT_VERIFIER, _heap_option(), "-XX:+UseSerialGC", "-cp", jars]
        return ClassArchive(command, self._jars, self.owner / "logs" / "classes.txt")

    def configure(self, home: Path, bolt_port: int = 0, http_port: int = 0) -> None:
        chosen = {
            **SETTINGS,
            "server.bolt.listen_address": f"127.0.0.1:{bolt_port}",
            "server.bolt.advertised_address": f"127.0.0.1:{bolt_port}",
            "server.http.listen_address": f"127.0.0.1:{http_port}",
            "server.http.advertised_address": f"127.0.0.1:{http_port}",
            # A properties file takes JSON's escapes.
            "server.directories.plugins": json.dumps((self._jars / "plugins").as_posix())[1:-1],
        }
        if page_cache := os.environ.get("CITEDYN_PAGE_CACHE"):
            chosen["server.memory.pagecache.size"] = page_cache
        for part in ("conf", "import", "logs"):
            (home / part).mkdir(parents=True, exist_ok=True)
        text = "".join(f"{key}={value}\n" for key, value in chosen.items())
        (home / "conf" / "neo4j.conf").write_text(text)

    def server_command(self, home: Path, optimising: bool) -> list[str]:
        return [
            *self._java_command("lib", "plugins"),
            _heap_option(),
            *self.class_archive.server_options(),
            "-XX:MetaspaceSize=256m",  # or loading Neo4j's classes sets off full collections
            *(_FOR_LARGE_STORES if optimising else _FOR_SMALL_STORES),
            LAUNCHER.stem,
            str(self.run_file),
            "org.neo4j.server.CommunityEntryPoint",
            f"--home-dir={home}",
            f"--config-dir={home / 'conf'}",
            "--console-mode",
        ]

    def admin(self, home: Path, *arguments: str) -> None:
        """Run neo4j-admin on a home that no server is using."""
        # Arguments go in a file, where other users of the machine cannot read a password.
        argument_file = home / "conf" / "admin.arguments"
        words = ("org.neo4j.cli.AdminTool", *arguments)
        argument_file.write_text("\n".join(json.dumps(w, ensure_ascii=False) for w in words))
        try:
            done = subprocess.run(
                [*self._java_command("lib"), "-XX:+UseParallelGC", f"@{argument_file}"],
                cwd=home,
                env={**os.environ, "NEO4J_HOME": str(home), "NEO4J_CONF": str(home / "conf")},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
            )
        finally:
            argument_file.unlink()
        if done.returncode != 0:
            raise CitedynError(
                f"neo4j-admin {' '.join(arguments[:2])} failed, and the store is unchanged. "
                f"{describe_failure(done.stdout + done.stderr)}"
            )

    def _java_command(self, *folders: str) -> list[str]:
        class_path = [*(self._jars / folder / "*" for folder in folders), LAUNCHER.parent]
        return [
            self._java,
            self.marker,
            *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENED_PACKAGES),
            *_WITHOUT_VERIFIER,
            "-Dfile.encoding=UTF-8",
            "-cp",
            os.pathsep.join(map(str, class_path)),
        ]


def _heap_option() -> str:
    heap = os.environ.get("CITEDYN_HEAP")
    return f"-Xmx{heap}" if heap else "-XX:MaxRAMPercentage=30"


def describe_failure(output: str) -> str:
    """The cause in a Java program's output, without its stack trace."""
    if "No space left on device" in output:
        return "The disk is full: free some space and run the same command again."
    lines = [line for line in output.splitlines() if line.strip() and not line.startswith("\t")]
    causes = [line for line in lines if line.startswith("Caused by")]
    return f"It said: {' '.join(causes[-1:] or lines[-3:])[:600]}"

"""The life of the managed server: start on first need, share, stop, and swap its data."""

import atexit
import json
import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from citedyn.errors import CitedynError
from citedyn.files import atomic
from citedyn.platform.graph.managed.installation import (
    LAUNCHER,
    WITHOUT_OPTIMISER,
    Installation,
    describe_failure,
)
from citedyn.platform.graph.managed.password import write_initial_password
from citedyn.platform.graph.managed.procedures import ALLOWLIST_SETTING
from citedyn.progress import notify, progress

USER = "neo4j"
DATABASE = "neo4j"
BYTES_PER_EDGE = 34  # of Neo4j's record
LARGE_RELATIONSHIPS = 2_500_000  # about where Java's optimiser repays its warm-up in one load
_START_SECONDS = 1800  # recovery of a large store after a crash is part of the start
_STOP_SECONDS = 120
_PORT_ATTEMPTS = 3
# Windows ignores `start_new_session`, and would end the server with the user's console.
_OWN_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)


@dataclass(frozen=True)
class Running:
    pid: int = 0
    bolt_port: int = 0
    http_port: int = 0

    @property
    def uri(self) -> str:
        return f"bolt://127.0.0.1:{self.bolt_port}"


class ManagedServer:
    def __init__(self, home: Path) -> None:
        self.folder = home / "neo4j"
        self.folder.mkdir(mode=0o700, exist_ok=True)
        self.data = self.folder / "data"
        self.password_file = self.folder / "password"
        self.log_file = self.folder / "logs" / "console.log"
        self.installation = Installation(self.folder)
        self.stopped_because: str | None = None
        self._state_file = self.folder / "server.json"
        # The system drops this lock when its holder dies, so it cannot go stale.
        self._lock = FileLock(self.folder / "server.lock", is_singleton=True)

    @property
    def password(self) -> str:
        return self.password_file.read_text().strip()

    @property
    def has_data(self) -> bool:
        return (self.data / "databases" / DATABASE).exists()

    @property
    def forbids_exports(self) -> bool:
        """False for a server that release 0.1 started. The settings are written at each start."""
        return ALLOWLIST_SETTING in (self.folder / "conf" / "neo4j.conf").read_text()

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Keep other commands from starting, stopping or connecting to the server."""
        try:
            self._lock.acquire(timeout=1)
        except Timeout:
            notify("Waiting for another citedyn command that is preparing the database.")
            self._lock.acquire()
        try:
            yield
        finally:
            self._lock.release()

    def running(self) -> Running | None:
        state = self._last_state()
        return state if state.pid and self._is_ours(state.pid) else None

    def is_too_light_for(self, relationships: int) -> bool:
        """Whether it runs without Java's optimiser, which so many more would repay."""
        running = self.running()
        is_light = running and WITHOUT_OPTIMISER in psutil.Process(running.pid).cmdline()
        return bool(is_light) and relationships >= LARGE_RELATIONSHIPS

    def start(self, optimising: bool = False) -> Running:
        """A large store always has Java's optimiser."""
        with self.exclusive():
            if running := self.running():
                return running
            self.stop()  # a killed command may have left a half-started server or an import
            self._settle_swap()
            self._ensure_password()
            with progress("Starting Neo4j"), self._stopping_if_abandoned():
                running = self._launch(
                    self.folder, self._last_state(), optimising or _is_large(self.folder)
                )
                self._save_state(running)
            self.installation.class_archive.make_later()
            return running

    def stop(self, patience: float = _STOP_SECONDS) -> None:
        """After `patience` seconds the server is killed, and recovers at its next start."""
        with self.exclusive():
            ours = [psutil.Process(pid) for pid in psutil.pids() if self._is_ours(pid)]
            self.installation.run_file.unlink(missing_ok=True)
            for process in ours:
                with suppress(psutil.NoSuchProcess):
                    if LAUNCHER.stem not in process.cmdline():  # neo4j-admin, or release 0.1's
                        process.terminate()
                    deadline = time.monotonic() + patience
                    while process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1:
                        if time.monotonic() > deadline:
                            process.kill()
                        time.sleep(0.05)

    @contextmanager
    def rebuilding(self) -> Iterator[Path]:
        """Yield a spare Neo4j home whose data replaces the server's if the block succeeds.

        The spare has the server's users and nothing else. The server is left stopped.
        """
        spare = self.folder / "spare"
        with self.exclusive():
            self.stop()
            self._settle_swap()
            try:
                self.installation.configure(spare)
                others = shutil.ignore_patterns(DATABASE, "models")
                shutil.copytree(self.data, spare / "data", ignore=others)
                yield spare
                self.data.rename(self.folder / "data.old")
                (spare / "data").rename(self.data)
            finally:
                self._settle_swap()

    @contextmanager
    def serving(self, spare: Path) -> Iterator[Running]:
        """A server for the spare home, on ports that nobody else knows. Within `rebuilding`."""
        try:
            yield self._launch(spare, Running(), _is_large(spare))
        finally:
            self.stop()

    @contextmanager
    def _stopping_if_abandoned(self) -> Iterator[None]:
        """A server whose start is never recorded would run on unseen."""

        def dismiss() -> None:
            self.installation.run_file.unlink(missing_ok=True)

        atexit.register(dismiss)  # Ctrl-C raises nothing in a background thread
        try:
            yield
        except BaseException:
            dismiss()
            raise
        finally:
            atexit.unregister(dismiss)

    def _settle_swap(self) -> None:
        old = self.folder / "data.old"
        if old.exists() and not self.data.exists():
            old.rename(self.data)
        shutil.rmtree(old, ignore_errors=True)
        shutil.rmtree(self.folder / "spare", ignore_errors=True)

    def _ensure_password(self) -> None:
        if self.password_file.exists():
            return
        # A lost password is replaced. The system database holds only the users.
        for part in ("dbms", "databases/system", "transactions/system"):
            shutil.rmtree(self.data / part, ignore_errors=True)
        password = secrets.token_hex(16)
        write_initial_password(self.data, USER, password)
        with atomic(self.password_file, private=True) as scratch:
            scratch.write_text(password)

    def _launch(self, home: Path, last: Running, optimising: bool) -> Running:
        for _ in range(_PORT_ATTEMPTS):
            ports = _free_ports(last.bolt_port, last.http_port)
            self.installation.configure(home, *ports)
            self.installation.run_file.touch()
            with self.log_file.open("wb") as log:
                process = subprocess.Popen(
                    self.installation.server_command(home, optimising),
                    cwd=home,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                    creationflags=_OWN_CONSOLE,
                )
            output = self._await_start(process)
            if process.poll() is None:
                return Running(process.pid, *ports)
            if "already in use" not in output:
                break
        raise CitedynError(f"Neo4j did not start. {describe_failure(output)} See {self.log_file}")

    def _await_start(self, process: subprocess.Popen[bytes]) -> str:
        # The log is watched rather than the port, where a stranger could be listening.
        deadline = time.monotonic() + _START_SECONDS
        while True:
            ended = process.poll() is not None
            output = self.log_file.read_text(errors="replace")
            if ended or " Started.\n" in output:
                return output
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(0.05)

    def _is_ours(self, pid: int) -> bool:
        try:
            return self.installation.marker in psutil.Process(pid).cmdline()
        except psutil.Error:
            return False

    def _last_state(self) -> Running:
        try:
            return Running(**json.loads(self._state_file.read_text()))
        except (FileNotFoundError, TypeError, ValueError):
            return Running()

    def _save_state(self, running: Running) -> None:
        with atomic(self._state_file) as scratch:
            scratch.write_text(json.dumps(asdict(running)))


def _is_large(home: Path) -> bool:
    records = home / "data" / "databases" / DATABASE / "neostore.relationshipstore.db"
    return records.exists() and records.stat().st_size >= LARGE_RELATIONSHIPS * BYTES_PER_EDGE


def _free_ports(*preferred: int) -> list[int]:
    """The preferred ports where they are free, so that saved connections keep working."""
    listeners = []
    for port in preferred:
        try:
            listeners.append(socket.create_server(("127.0.0.1", port)))
        except OSError:
            listeners.append(socket.create_server(("127.0.0.1", 0)))
    ports = [listener.getsockname()[1] for listener in listeners]
    for listener in listeners:
        listener.close()
    return ports

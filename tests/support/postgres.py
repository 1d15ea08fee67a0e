"""A real, throwaway PostgreSQL. It listens only on a socket in a private folder, so it needs no password or port."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote


def find_postgres() -> Path | None:
    """The folder of PostgreSQL's server programs, or None. Debian keeps them off the PATH."""
    if initdb := shutil.which("initdb"):
        return Path(initdb).resolve().parent
    found = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    return max((path.parent for path in found), key=lambda path: float(path.parent.name), default=None)


class Postgres:
    """Use it in a `with` block. Unless `durable`, it skips fsync: that still survives a crash of its own."""

    def __init__(self, *, durable: bool = False, **settings: str) -> None:
        if (programs := find_postgres()) is None:
            raise FileNotFoundError("PostgreSQL's initdb was not found. Install PostgreSQL.")
        self.programs = programs
        self.settings = {"listen_addresses": "", "fsync": "on" if durable else "off", **settings}
        self.process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self.folder = Path(tempfile.mkdtemp(prefix="agui-postgres-"))
        self._as: dict[str, Any] = {"cwd": self.folder, "start_new_session": True}
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self._as |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        options = ["-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync"]
        try:
            initdb = [str(self.programs / "initdb"), "-D", "data", *options]
            subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **self._as)
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self.stop(crash=True)
        shutil.rmtree(self.folder)

    def url(self, name: str = "postgres") -> str:
        return f"postgresql://postgres@/{name}?host={quote(str(self.folder))}"

    def start(self) -> None:
        settings = [f"--{key}={value}" for key, value in self.settings.items()]
        with (self.folder / "log").open("a") as log:
            command = [
                str(self.programs / "postgres"),
                "-D",
                "data",
                "-p",
                "5432",
                "-k",
                str(self.folder),
                *settings,
            ]
            self.process = subprocess.Popen(command, stdout=log, stderr=log, **self._as)
        # If this process is killed, the pipe closes, and the server does not outlive it.
        watch = [
            "sh",
            "-c",
            'read _; kill -QUIT "$0"; sleep 2; rm -r "$1"',
            str(self.process.pid),
            str(self.folder),
        ]
        self._watch = subprocess.Popen(watch, stdin=subprocess.PIPE, start_new_session=True)
        while not self._ready(self.process.pid):
            if self.process.poll() is not None:
                raise RuntimeError(f"PostgreSQL did not start:\n{self.log}")
            time.sleep(0.02)

    def stop(self, *, crash: bool = False) -> None:
        """With `crash` it writes no checkpoint, and must recover when it starts again."""
        if self.process is not None:
            self._watch.kill()
            self._watch.communicate()
            self.process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
            self.process.wait()
            self.process = None

    @property
    def log(self) -> str:
        return (self.folder / "log").read_text()

    def _ready(self, pid: int) -> bool:
        status = self.folder / "data" / "postmaster.pid"
        try:
            lines = status.read_text().split("\n")
        except FileNotFoundError:
            return False
        return lines[0] == str(pid) and len(lines) > 7 and lines[7].strip() == "ready"

"""A real `fairdeal-server` process on loopback."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self
from urllib.request import ProxyHandler, build_opener

COMMAND = Path(sys.executable).with_name("fairdeal-server")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port: int = probe.getsockname()[1]
        return port


class Server:
    """`folder` is its data folder, and its output goes to `log`, beside that. Nodes may share a folder."""

    def __init__(
        self,
        folder: Path,
        database: str | None = None,
        options: Sequence[str] = (),
        env: Mapping[str, str] | None = None,
    ) -> None:
        self.folder, self.options, self.port = folder, list(options), free_port()
        self.store = ["--data", str(folder), *(["--database", database] if database else [])]
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("FAIRDEAL_")}
        self.env |= {"TMPDIR": str(folder.parent), **(env or {})}
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder.with_name(f"{folder.name}-{self.port}.log")
        self.process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    @property
    def token(self) -> str:
        return (self.folder / "api-token").read_text().strip()

    @property
    def key(self) -> str:
        """The current public key."""
        return (self.folder / "operator.pub").read_text().split()[-1]

    def start(self, **popen: Any) -> None:
        """Returns once it answers."""
        call = [str(COMMAND), "run", *self.store, "--port", str(self.port), *self.options]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(call, env=self.env, stdout=log, stderr=log, start_new_session=True, **popen)
        until = time.monotonic() + 60
        while self.process.poll() is None and time.monotonic() < until:
            with suppress(OSError), build_opener(ProxyHandler({})).open(f"{self.url}/healthz", timeout=30):
                return
            time.sleep(0.05)
        self.kill()
        raise RuntimeError(f"the server did not start:\n{self.log.read_text()[-3000:]}")

    def stop(self) -> int:
        """Stop it gracefully, and return its exit status."""
        assert self.process
        self.process.terminate()
        return self.process.wait(60)

    def kill(self) -> None:
        """`kill -9` the master and its workers."""
        if self.process:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None

    def workers(self) -> list[int]:
        assert self.process
        return list(map(int, Path(f"/proc/{self.process.pid}/task/{self.process.pid}/children").read_text().split()))

    def command(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        """Another `fairdeal-server` command, on the same folder and store."""
        call = [str(COMMAND), *map(str, arguments), *self.store]
        return subprocess.run(call, env=self.env, capture_output=True, text=True, check=False)

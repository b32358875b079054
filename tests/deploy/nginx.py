"""A real nginx on loopback, with the files of deploy/nginx, a certificate of its own and Debian's open-file limit."""

import getpass
import os
import shutil
import socket
import ssl
import subprocess
from contextlib import closing
from http.client import HTTPSConnection
from pathlib import Path

from tests.support.needs import needs
from tests.support.server import cleaner, free_port
from tests.support.waiting import PATIENCE, until

ROOT = Path(__file__).parents[2]
_TEMPORARY = ("client_body", "proxy", "fastcgi", "scgi", "uwsgi")


class Nginx:
    """`site` is a file in sites-available, or any other. `changes` replace text in the files, and each must apply."""

    def __init__(self, folder, site, changes):
        self.program = needs(shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin"), "nginx")
        self.folder, self.port = folder, free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.certificate = folder / "fullchain.pem"
        shutil.copytree(ROOT / "deploy/nginx", folder)
        for name in ("sites-enabled", "temporary"):
            (folder / name).mkdir()
        shutil.copy(folder / "sites-available" / site, folder / "sites-enabled")
        shutil.rmtree(folder / "sites-available")
        self._adapt(changes)
        (folder / "mime.types").touch()
        paths = (f"{kind}_temp_path {folder}/temporary/{kind} 1;\n" for kind in _TEMPORARY)
        (folder / "conf.d/temporary.conf").write_text("".join(paths))
        self._make_certificate()

    def __enter__(self):
        self._cleaner = cleaner("kill -KILL 0")
        call = ["sh", "-c", 'ulimit -Sn 1024; exec "$@"', "sh", self.program, "-c", self.folder / "nginx.conf"]
        self.process = subprocess.Popen([*call, "-e", "stderr", "-g", "daemon off;"], process_group=self._cleaner.pid)
        until(self._listens)
        return self

    def __exit__(self, *_):
        self._cleaner.communicate(b"\n")
        self.process.wait()

    def connect(self, source="127.0.0.1"):
        return HTTPSConnection("127.0.0.1", self.port, context=self._tls, timeout=PATIENCE, source_address=(source, 0))

    def call(self, method, path, body=None, headers=None, source="127.0.0.1"):
        """The response, with its body read into `data`."""
        with closing(self.connect(source)) as connection:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            response.data = response.read()
        return response

    def logs(self):
        return "".join(path.read_text() for path in self.folder.glob("*.log"))

    def wrote_to_disk(self):
        """nginx unlinks a temporary file at once, but the subfolder that it made for it stays."""
        return any(self.folder.glob("temporary/*/*"))

    def _adapt(self, changes):
        texts = {path: path.read_text() for path in self.folder.rglob("*") if path.is_file()}
        assert [old for old in changes if not any(old in text for text in texts.values())] == []
        here = {
            "user www-data": f"user {getpass.getuser()}",
            "worker_processes auto": "worker_processes 1",
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "listen [::]": "# listen [::]",
        }
        here |= dict.fromkeys(("/run/", "/var/log/nginx/", "/etc/ssl/fairdeal/"), f"{self.folder}/")
        for path, text in texts.items():
            for old, new in (changes | here).items():
                text = text.replace(old, new)
            path.write_text(text)

    def _make_certificate(self):
        call = [needs(shutil.which("openssl"), "openssl"), "req", "-x509", "-nodes", "-subj", "/CN=tables.example"]
        call += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-addext", "subjectAltName=IP:127.0.0.1"]
        call += ["-keyout", self.folder / "privkey.pem", "-out", self.certificate]
        subprocess.run(call, capture_output=True, check=True)
        self._tls = ssl.create_default_context(cafile=self.certificate)

    def _listens(self):
        assert self.process.poll() is None, "nginx exited"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

"""Starts nginx on loopback: a server that was not written beside the client."""

import os
import shutil
import signal
import socket
import subprocess
import time

import pytest

from harness import write
from servers import ENVIRONMENT, make_certificate

PROGRAM = shutil.which("nginx", path=os.environ["PATH"] + os.pathsep + "/usr/sbin")

# One process, so that ending it ends everything.
CONFIG = """
    daemon off;
    master_process off;
    pid nginx.pid;
    error_log error.log;
    events {}
    http {
        client_body_temp_path temp;
        proxy_temp_path temp;
        fastcgi_temp_path temp;
        uwsgi_temp_path temp;
        scgi_temp_path temp;
        log_format fields '$request_method|$uri|$status|$http_range|$connection|$server_protocol';
        access_log access.log fields;
        ssl_certificate server.pem;
        ssl_certificate_key server.key;
        server {
            listen 127.0.0.1:PORT OPTIONS;
            root www;
            LINES
        }
    }
"""
FIELDS = ("method", "path", "status", "range", "connection", "protocol")


class Nginx:
    """`trust` holds the driver's words for its certificate, and `www` is the folder it serves."""

    def __init__(self, folder, secure):
        self.folder, self.secure, self.process = folder, secure, None
        self.www = folder / "www"
        self.www.mkdir()
        self.trust = ("trust", make_certificate(folder / "server.pem"))

    def put(self, name, data):
        """Every file has the same date, so nginx gives those of one size the same ETag."""
        path = self.www / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)
        os.utime(path, (1_700_000_000, 1_700_000_000))

    def start(self, lines=""):
        """Takes more lines for the server block, and returns the URL of its root."""
        with socket.create_server(("127.0.0.1", 0)) as unused:
            port = unused.getsockname()[1]
        config = CONFIG.replace("PORT", str(port)).replace("OPTIONS", "ssl http2" * self.secure)
        write(self.folder / "nginx.conf", config.replace("LINES", lines))
        command = [PROGRAM, "-p", self.folder, "-e", "error.log", "-c", "nginx.conf"]
        self.process = subprocess.Popen(command, env=ENVIRONMENT)
        while not (self.folder / "nginx.pid").exists():  # Written once it listens.
            assert self.process.poll() is None, (self.folder / "error.log").read_text()
            time.sleep(0.005)
        return f"{'https' if self.secure else 'http'}://127.0.0.1:{port}"

    def log(self, *fields):
        """Stops nginx, so that the log is whole, and returns these fields of each request."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait(30)
        lines = (self.folder / "access.log").read_text().splitlines()
        rows = [dict(zip(FIELDS, line.split("|"), strict=True)) for line in lines]
        return [" ".join(row[field] for field in fields) for row in rows]


@pytest.fixture(params=["http1", "http2"])
def nginx(request, tmp_path_factory):
    """Each test runs over plain HTTP/1.1, and over HTTP/2 with TLS."""
    if not PROGRAM:
        pytest.skip("nginx is not installed")
    server = Nginx(tmp_path_factory.mktemp("nginx"), secure=request.param == "http2")
    yield server
    if server.process:
        server.process.kill()
        server.process.wait()

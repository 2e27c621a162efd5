"""A scriptable HTTP server on loopback, and a program that drives the network agents at it."""

import functools
import hashlib
import os
import socketserver
import ssl
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest

from harness import CC, SANITIZERS, WARNINGS, check, generate, run

SCHEMA = """
    [task.Patch]
    agent = "download"
    hooks = ["start", "progress", "success", "failure", "finish"]

    [task.Web]
    agent = "web_request"
    hooks = ["start", "progress", "success", "failure", "finish"]
"""
OLD = b"the old version"
DATE, LATER = "Mon, 01 Jan 2024 00:00:00 GMT", "Tue, 02 Jan 2024 00:00:00 GMT"
# Each pool's network thread inherits these, and none may be sent through a proxy.
ENVIRONMENT = {name: text for name, text in os.environ.items() if "proxy" not in name.lower()}


@dataclass
class Event:
    name: str
    code: str
    message: str
    status: int
    received: int
    total: int
    speed: float
    answer: str = ""
    response: bytes = b""


class Trace:
    """What the driver printed. Tasks are numbered from 0, in order of adding."""

    def __init__(self, text):
        self.lines = [line.split("\t") for line in text.splitlines()]

    def events(self, task=0):
        return [
            Event(name, *rest[1:3], *map(int, rest[3:6]), float(rest[6]), *_answer(rest[7:]))
            for name, *rest in self.lines
            if name in ("start", "progress", "success", "failure") and rest[0] == str(task)
        ]

    def retries(self):
        return [int(line[1]) for line in self.lines if line[0] == "retried"]

    def outcome(self, task=0):
        (outcome,) = [line[2] for line in self.lines if line[:2] == ["finish", str(task)]]
        return outcome

    def _last(self, task, name, outcome):
        first, *middle, last = self.events(task)
        assert (first.name, last.name, self.outcome(task)) == ("start", name, outcome), last
        assert all(event.name == "progress" for event in middle)
        return last

    def success(self, task=0):
        return self._last(task, "success", "done")

    def failure(self, code, cause, task=0):
        event = self._last(task, "failure", "failed")
        assert event.code == f"GF_ERR_{code}" and cause in event.message, event
        return event

    def assert_cancelled(self, task=0):
        assert self.outcome(task) == "cancelled"
        assert not {"success", "failure"} & {event.name for event in self.events(task)}


def _answer(fields):
    return (fields[0], bytes.fromhex(fields[1])) if fields else ()


@functools.cache
def _driver(base, sanitizers):
    folder = base / f"network-{len(sanitizers)}"
    generated = generate(folder, SCHEMA)
    sources = [Path(__file__).with_name("network_driver.c"), *generated.glob("*.c")]
    flags = ["-std=c11", *WARNINGS, *sanitizers, f"-I{generated}"]
    check([CC, *flags, *sources, "-pthread", "-lcurl", "-o", folder / "driver"])
    return folder / "driver"


@pytest.fixture
def drive(tmp_path, tmp_path_factory):
    """Runs the driver in the test's folder."""

    def run_driver(*words, status=0, sanitizers=tuple(SANITIZERS), env=()):
        program = _driver(tmp_path_factory.getbasetemp(), sanitizers)
        done = run([program, *words], cwd=tmp_path, env=ENVIRONMENT | dict(env), timeout=60)
        assert (done.returncode, done.stderr) == (status, ""), done.stdout
        return Trace(done.stdout)

    return run_driver


class Exchange(BaseHTTPRequestHandler):
    """One request, which the server's next script answers."""

    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.close_connection = True
        self.time = time.monotonic()
        scripts = self.server.scripts
        self.server.seen.append(self)
        (scripts.pop(0) if len(scripts) > 1 else scripts[0])(self)

    do_POST = do_PUT = do_PATCH = do_DELETE = do_HEAD = do_CONNECT = do_GET

    def log_message(self, *_):
        pass

    def head(self, status, **headers):
        lines = [f"{name.replace('_', '-')}: {text}" for name, text in headers.items()]
        lines = [f"HTTP/1.1 {status} Status", "Connection: close", *lines, "", ""]
        self.wfile.write("\r\n".join(lines).encode())

    def stall(self):
        """Says nothing until the client hangs up."""
        self.rfile.read(1)


def reply(status, body=b"", *, cut=None, stall=False, **headers):
    """A script that sends a response, or the first `cut` bytes of its body."""

    def script(exchange):
        exchange.head(status, **{"Content_Length": len(body), **headers})
        exchange.wfile.write(body[:cut])
        if stall:
            exchange.stall()

    return script


def serve(data, tag='"1"', *, checks_if_range=True, **options):
    """A script for a server that honours ranges."""
    headers = {"ETag": tag} if tag.endswith('"') else {"Last_Modified": tag, "Date": LATER}

    def script(exchange):
        asked = exchange.headers["Range"]
        if not asked or (checks_if_range and exchange.headers.get("If-Range", tag) != tag):
            return reply(200, data, **headers, **options)(exchange)
        start = int(asked.removeprefix("bytes=").removesuffix("-"))
        if start >= len(data):
            return reply(416, Content_Range=f"bytes */{len(data)}")(exchange)
        span = f"bytes {start}-{len(data) - 1}/{len(data)}"
        return reply(206, data[start:], Content_Range=span, **headers, **options)(exchange)

    return script


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def ranges(server):
    return [exchange.headers["Range"] for exchange in server.seen]


@pytest.fixture
def files(tmp_path):
    """Puts an old destination in place, and returns a function that reads the folder."""
    (tmp_path / "out").write_bytes(OLD)
    return lambda: {path.name: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}


@pytest.fixture
def fetch(drive, server):
    """Downloads to "out". The keywords are members of GfDownloadDesc, in its driver's order."""

    def download(*scripts, **desc):
        words = [word for pair in desc.items() for word in pair]
        return drive("download", server.play(*scripts), *words, "out", "run")

    return download


@pytest.fixture(params=["request", "download"])
def either(request, drive):
    """Runs one task of each network agent in turn."""
    path = ["out"] if request.param == "download" else []

    def run_task(url, before=(), after=("run",), desc=()):
        return drive(*before, request.param, url, *desc, *path, *after)

    return run_task


def raw(data):
    return lambda exchange: exchange.wfile.write(data)


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, certificate=None):
        super().__init__(("127.0.0.1", 0), Exchange)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, certificate.with_suffix(".key"))
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server_address[1]}/a"
        self.scripts, self.seen = [], []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def play(self, *scripts):
        """Answers requests with these in turn, and then always with the last. Returns the URL."""
        self.scripts = list(scripts)
        return self.url

    def handle_error(self, request, client_address):
        pass  # Clients hang up on purpose.

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


@pytest.fixture
def server():
    with Server() as running:
        yield running


def make_certificate(path, address="127.0.0.1"):
    options = "req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1"
    names = ["-subj", f"/CN={path.stem}", "-addext", f"subjectAltName=IP:{address}"]
    check(["openssl", *options.split(), *names, "-out", path, "-keyout", path.with_suffix(".key")])
    return path

"""The web request agent, and what it shares with downloads: TLS, URLs and name lookups."""

import socket
import time

import pytest

import servers
from servers import Server, make_certificate, raw, reply

drive, either, server = servers.drive, servers.either, servers.server  # Fixtures.


def test_get(drive, server):
    body = bytes(range(256)) * 1000
    event = drive("request", server.play(reply(200, body, X_ANSWER=" 42 ")), "run").success()
    assert (event.status, event.response, event.answer) == (200, body, "42")
    assert (event.received, event.total, server.seen[0].command) == (len(body), len(body), "GET")


@pytest.mark.parametrize("body", [b"", b"a\0b", bytes(2 << 20)], ids=len)
def test_post(drive, server, tmp_path, body):
    (tmp_path / "body").write_bytes(body)
    headers = ("header", "Content-Type", "a/b", "header", "X-Empty", " ", "header", "X-Text", "é%s")
    url = server.play(reply(201, b"made"))
    event = drive("request", url, *headers, "body", "body", "run").success()
    assert (event.status, event.response, event.answer) == (201, b"made", "(none)")
    (seen,) = server.seen
    assert (seen.command, seen.body) == ("POST", body)
    assert (seen.headers.get_all("Content-Type"), seen.headers["X-Empty"]) == (["a/b"], "")
    assert seen.headers["X-Text"].encode("latin-1").decode() == "é%s"


@pytest.mark.parametrize(
    ("script", "status", "body"),
    [
        (reply(204), 204, b""),
        (reply(304, Content_Length=1 << 30), 304, b""),
        (raw(b"HTTP/1.0 200 OK\r\n\r\nabc"), 200, b"abc"),
    ],
)
def test_responses_without_a_body_or_a_length(drive, server, script, status, body):
    event = drive("request", server.play(script), "run").success()
    assert (event.status, event.response) == (status, body)


@pytest.mark.parametrize("status", [404, 500])
def test_an_error_status_comes_with_its_body(drive, server, status):
    trace = drive("request", server.play(reply(status, b"why", X_Answer="no")), "run")
    event = trace.failure("HTTP", str(status))
    assert (event.status, event.response, event.answer) == (status, b"why", "no")


def test_a_cut_response_is_not_handed_over(drive, server):
    trace = drive("request", server.play(reply(200, b"abcdef", cut=3)), "run")
    assert trace.failure("NETWORK", "3 bytes").response == b""


def test_a_redirect_hides_its_own_headers_and_body(drive, server):
    url = server.play(reply(302, b"moved", Location="/b", X_Answer="old"), reply(200, b"new"))
    event = drive("request", url, "run").success()
    assert (event.response, event.answer) == (b"new", "(none)")


@pytest.mark.parametrize("announced", [True, False])
def test_the_response_cap(drive, server, announced):
    def fetch(size):
        script = (
            reply(200, bytes(size)) if announced else raw(b"HTTP/1.0 200\r\n\r\n" + bytes(size))
        )
        return drive("max_response", 1000, "request", server.play(script), "run")

    assert len(fetch(1000).success().response) == 1000
    assert fetch(1001).failure("LIMIT", "max_response_size, 1000").response == b""


def test_the_timeout_is_for_the_whole_request(drive, server):
    def endless(exchange):
        exchange.head(200)
        while True:
            exchange.wfile.write(b"x")
            time.sleep(0.001)

    trace = drive(
        "timeout", 5, "request", server.play(endless), "until_received", 1, "dt", 1, "run"
    )
    trace.failure("TIMEOUT", "over 5 seconds")


def test_waiting_in_the_queue_does_not_count(drive, server):
    url = server.play(reply(200, b"ab", cut=1, stall=True), reply(200, b"abc"))
    trace = drive(
        *("request", url, "request", url, "until_received", 1),
        *("dt", 31, "ticks", 1, "dt", 0, "run"),
    )
    trace.failure("TIMEOUT", "30")
    assert trace.success(1).response == b"abc"


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("X", "a\r\nY: b", "line break"),
        ("X", "a\n", "line break"),
        ("X\r\nY", "b", "its name"),
        ("X:", "b", "its name"),
        ("", "b", "its name"),
        ("content-length", "1", "follows from the body"),
    ],
)
def test_a_bad_header_is_not_sent(drive, server, name, value, cause):
    trace = drive("request", server.play(reply(200)), "header", name, value, "run")
    trace.failure("INVALID_ARGUMENT", cause)
    assert not server.seen


def test_bad_urls(either, server, tmp_path):
    (tmp_path / "local").write_text("secret")
    url = server.play(reply(200))
    for bad, cause in [
        ((tmp_path / "local").as_uri(), "must start with http"),
        (url.removeprefix("http://"), "must start with http"),
        (url + " b", "write %20"),
        (url + "\r\nX: y", "control character"),
        ("http://", ""),
    ]:
        either(bad).failure("INVALID_ARGUMENT", cause)
    assert not server.seen


def test_a_redirect_cannot_leave_http(either, server, tmp_path):
    (tmp_path / "local").write_text("secret")
    for target in (tmp_path / "local").as_uri(), server.url.replace("http", "ftp"):
        either(server.play(reply(302, Location=target))).failure("NETWORK", "Protocol")
    assert not (tmp_path / "out").exists()


def test_a_refused_connection(either):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        either(f"http://127.0.0.1:{unheard.getsockname()[1]}/").failure("NETWORK", "connect")


def test_tls(either, server, tmp_path):
    certificate = make_certificate(tmp_path / "server.pem")
    trust = ("trust", certificate)
    with Server(certificate) as secure:
        url = secure.play(reply(200, b"abc"))
        either(url).failure("NETWORK", "certificate")
        either(url, ("trust", make_certificate(tmp_path / "other.pem"))).failure("NETWORK", "cert")
        either(url, ("trust", "absent.pem")).failure("NETWORK", "absent.pem")
        assert not secure.seen
        assert either(url, trust).success().received == 3
        assert either(server.play(reply(302, Location=url)), trust).success().received == 3
        server.seen.clear()
        either(secure.play(reply(302, Location=server.url)), trust).failure("NETWORK", "Protocol")
        assert not server.seen


def test_a_certificate_for_another_host(either, tmp_path):
    certificate = make_certificate(tmp_path / "server.pem", "127.0.0.2")
    with Server(certificate) as secure:
        either(secure.play(reply(200)), ("trust", certificate)).failure("NETWORK", "subject name")


# The driver stands in for the resolver, so these names never leave the process.
def test_an_unknown_host(either):
    either("http://unknown.test/").failure("NETWORK", "unknown.test")


def test_a_lookup_that_never_ends_holds_nothing_up(either, server):
    url = "http://stuck.test/"
    either(url, after=("until_lookup", "dt", 31, "run")).failure("TIMEOUT", "30")
    either(url, after=("until_lookup",)).assert_cancelled()
    add = ("request", server.play(reply(200)), "download", server.url, "out")
    trace = either(url, after=("until_lookup", "cancel", *add, "run"))
    assert [trace.outcome(task) for task in range(3)] == ["cancelled", "done", "done"]


def test_destroying_with_work_in_flight(drive, server):
    url = server.play(reply(200, b"ab", cut=1, stall=True))
    trace = drive("request", url, "request", url, "until_received", 1)
    trace.assert_cancelled(0)
    trace.assert_cancelled(1)


@pytest.mark.parametrize(
    "words",
    [
        ("request", "(null)"),
        ("request", "http://unknown.test/", "header", "X", "(null)"),
        ("download", "http://unknown.test/", "(null)"),
        ("timeout", -1),
        ("timeout", "nan"),
    ],
)
def test_misuse_is_reported(drive, words):
    report, refusal = drive(*words).lines
    assert (report[:2], refusal) == (["report", "GF_ERR_INVALID_ARGUMENT"], ["refused"])


def test_every_allocation_may_fail(drive, server):
    url = server.play(reply(200))
    words = ("trust", "unused.pem", "request", url, "download", url, "out", "run")
    request = 1
    while ["refused"] in (trace := drive("refuse_at", request, *words)).lines:
        request += 1
    assert request > 6 and trace.success(0) and trace.success(1)

"""Methods, redirects, codings and proxies: where libcurl's defaults were changed or kept."""

import gzip
import random
import time
import zlib

import pytest

import servers
from servers import OLD, Server, ranges, raw, reply, serve

# Fixtures.
drive, either, server = servers.drive, servers.either, servers.server
fetch, files = servers.fetch, servers.files

TEXT = b"level one\n" * 1000


@pytest.fixture
def send(drive, server, tmp_path):
    """Sends a request with a body."""
    (tmp_path / "body").write_bytes(b"item=sword")

    def request(method, *scripts, headers=()):
        url = server.play(*scripts)
        return drive("request", url, *headers, "body", "body", "method", method, "run")

    return request


@pytest.mark.parametrize("method", ["POST", "PUT", "PATCH", "DELETE", "GET"])
def test_a_method_with_a_body(send, server, method):
    send(method, reply(200)).success()
    (seen,) = server.seen
    form = "application/x-www-form-urlencoded" if method == "POST" else None
    assert (seen.command, seen.body, seen.headers["Content-Type"]) == (method, b"item=sword", form)


@pytest.mark.parametrize(("method", "length"), [("POST", "0"), ("PUT", "0"), ("DELETE", None)])
def test_a_method_with_no_body(drive, server, method, length):
    drive("request", server.play(reply(200)), "method", method, "run").success()
    assert (server.seen[0].command, server.seen[0].headers["Content-Length"]) == (method, length)


def test_head_waits_for_no_body_and_has_no_cap(drive, server):
    url = server.play(reply(200, Content_Length=1 << 40, stall=True))
    assert drive("request", url, "method", "HEAD", "run").success().response == b""


@pytest.mark.parametrize("method", ["", "put", "GET /", "GET\r\nX: y", "CONNECT", "HEAD"])
def test_a_bad_method_sends_nothing(send, server, method):
    send(method, reply(200)).failure("INVALID_ARGUMENT", "method")
    assert not server.seen


@pytest.mark.parametrize("status", [401, 417, 503])
def test_a_refused_request_is_sent_once(send, server, status):
    script = reply(status, WWW_Authenticate='Basic realm="x"', Retry_After=0)
    send("POST", script, headers=("header", "Expect", "100-continue")).failure("HTTP", str(status))
    assert [seen.headers["Expect"] for seen in server.seen] == [None]


@pytest.mark.parametrize(
    ("method", "status", "then"),
    [
        *[("POST", status, "POST") for status in (301, 307, 308)],
        *[("POST", status, "GET") for status in (302, 303)],
        ("PUT", 302, "PUT"),
        ("PUT", 303, "GET"),
    ],
)
def test_the_method_after_a_redirect(send, server, method, status, then):
    headers = ("header", "Content-Type", "a/b")
    send(method, reply(status, Location="/b"), reply(200), headers=headers).success()
    _, seen = server.seen
    body = (b"", None) if then == "GET" else (b"item=sword", "a/b")
    assert (seen.command, seen.body, seen.headers["Content-Type"]) == (then, *body)


@pytest.mark.parametrize(
    ("location", "path"),
    [
        ("b/../c?d=%2F#e", "/c?d=%2F"),
        ("/a%20b", "/a%20b"),
        ("/é b", "/%c3%a9%20b"),
        ("?q", "/a?q"),
    ],
)
def test_a_location_as_servers_write_it(drive, server, location, path):
    drive("request", server.play(reply(302, Location=location), reply(200)), "run").success()
    assert server.seen[1].path.lower() == path.lower()


@pytest.mark.parametrize("location", ["http://127.0.0.1:99999/", "http://[bad/"])
def test_a_bad_location_is_not_the_games_fault(either, server, location):
    either(server.play(reply(302, Location=location))).failure("NETWORK", "bad URL")


def test_secrets_stay_with_their_origin(either, server):
    names = ["Authorization", "Cookie", "X-Build"]
    desc = [word for name in names for word in ("header", name, "x")]
    with Server() as other:
        moves = reply(302, Location="/b"), reply(302, Location=other.play(reply(200)))
        either(server.play(*moves), desc=desc).success()
        either(server.play(*moves).replace("//", "//me:secret@")).success()
    assert [server.seen[1].headers[name] for name in names] == ["x", "x", "x"]
    assert [other.seen[0].headers[name] for name in names] == [None, None, "x"]
    assert server.seen[3].headers["Authorization"].startswith("Basic ")
    assert other.seen[1].headers["Authorization"] is None


def test_cookies_are_not_kept(either, server):
    either(server.play(reply(302, Location="/b", Set_Cookie="a=b"), reply(200))).success()
    assert server.seen[1].headers["Cookie"] is None


@pytest.mark.parametrize(
    ("coding", "body"),
    [
        ("gzip", gzip.compress(TEXT)),
        ("X-GZIP", gzip.compress(TEXT)),
        ("deflate", zlib.compress(TEXT)),
        ("deflate, gzip", gzip.compress(zlib.compress(TEXT))),
        ("identity", TEXT),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_coding_is_undone(drive, files, server, coding, body):
    url = server.play(reply(200, body, Content_Encoding=coding))
    trace = drive("request", url, "download", url, "out", "run")
    assert (trace.success(0).response, files()) == (TEXT, {"out": TEXT})
    assert trace.success(0).total == trace.success(1).total == len(TEXT)
    assert {seen.headers["Accept-Encoding"] for seen in server.seen} == {"identity"}


@pytest.mark.parametrize(
    "script",
    [
        pytest.param(reply(200, TEXT, Content_Encoding="compress"), id="unknown"),
        pytest.param(reply(200, TEXT, Content_Encoding="gzip"), id="not gzip"),
        pytest.param(
            raw(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: gzip\r\n\r\n" + gzip.compress(TEXT)),
            id="transfer coding",
        ),
    ],
)
def test_a_coding_that_cannot_be_undone_fails(either, files, server, script):
    assert either(server.play(script)).failure("UNSUPPORTED", "").response == b""
    assert files() == {"out": OLD}


def test_decoded_bytes_are_not_resumed(fetch, files, server):
    data = random.Random(1).randbytes(100_000)
    script = reply(200, gzip.compress(data), cut=50_000, Content_Encoding="gzip", ETag='"1"')
    fetch(script).failure("NETWORK", "bytes")
    fetch(serve(data)).success()
    assert (ranges(server), files()) == ([None, None], {"out": data})


def test_an_encoded_range_is_not_joined_to_plain_bytes(fetch, files):
    fetch(serve(TEXT, cut=3)).failure("NETWORK", "bytes")
    fetch(serve(gzip.compress(TEXT), Content_Encoding="gzip")).success()
    assert files() == {"out": TEXT}


def test_the_response_cap_counts_decoded_bytes(drive, server):
    url = server.play(reply(200, gzip.compress(TEXT), Content_Encoding="gzip"))
    drive("max_response", 1000, "request", url, "run").failure("LIMIT", "max_response_size")


def test_bytes_that_decode_to_nothing_yet_are_not_silence(drive, files, server):
    head, rest = gzip.compress(TEXT)[:10], gzip.compress(TEXT)[10:]
    empty_block = b"\0\0\0\xff\xff"

    def drip(exchange):
        length = len(head) + 100 * len(empty_block) + len(rest)
        reply(200, head, Content_Length=length, Content_Encoding="gzip")(exchange)
        for _ in range(100):
            time.sleep(0.01)
            exchange.wfile.write(empty_block)
        exchange.wfile.write(rest)

    # The driver ticks at most 1000 times a second, so this allows half a second of silence.
    drive("timeout", 500, "dt", 1, "download", server.play(drip), "out", "run").success()
    assert files() == {"out": TEXT}


def test_the_proxy_variables_apply(drive, server):
    with Server() as proxy:
        env = {"http_proxy": proxy.play(reply(200, b"by proxy")).removesuffix("/a")}
        words = ("request", server.play(reply(200, b"direct")), "run")
        assert drive(*words, env=env).success().response == b"by proxy"
        assert drive(*words, env=env | {"no_proxy": "*"}).success().response == b"direct"
    assert [seen.path for seen in proxy.seen] == [server.url]


def test_a_tunnels_proxy_sees_no_headers_and_is_not_taken_for_the_server(drive, server):
    with Server() as proxy:
        env = {"https_proxy": proxy.play(reply(407, b"who?")).removesuffix("/a")}
        url = server.url.replace("http:", "https:")
        trace = drive("request", url, "header", "Authorization", "x", "run", env=env)
    assert trace.failure("NETWORK", "407").status == 0
    assert [seen.headers["Authorization"] for seen in proxy.seen] == [None]

"""Where a body ends: one that is cut short is a failure wherever that can be told."""

import gzip
import random
import time
import zlib

import pytest

import servers
from servers import OLD, raw, reply

# Fixtures.
drive, fetch, files, server = servers.drive, servers.fetch, servers.files, servers.server

TEXT = b"".join(b"%d\n" % number for number in range(3000))
STREAMS = {"gzip": gzip.compress(TEXT, mtime=0), "deflate": zlib.compress(TEXT)}


def response(headers, body, status=200):
    return f"HTTP/1.1 {status} Status\r\n{headers}\r\n\r\n".encode() + body


def in_chunks(*pieces):
    chunks = (b"%X;face=1\r\n%s\r\n" % (len(piece), piece) for piece in pieces if piece)
    return b"".join(chunks) + b"0\r\nAdded: 1\r\n\r\n"


def framed(framing, coding, stream):
    headers, body = {
        "length": (f"Content-Length: {len(stream)}", stream),
        "chunks": (
            "Transfer-Encoding: chunked",
            in_chunks(stream[:1], stream[1:][:-2], stream[1:][-2:]),
        ),
        "close": ("Connection: close", stream),
    }[framing]
    return response(f"Content-Encoding: {coding}\r\n{headers}", body)


@pytest.fixture
def both(drive, server):
    """Runs a request as task 0 and a download as task 1."""

    def run_both(script):
        url = server.play(script)
        return drive("request", url, "download", url, "out", "run")

    return run_both


@pytest.mark.parametrize("framing", ["length", "chunks", "close"])
@pytest.mark.parametrize("coding", STREAMS)
def test_a_compressed_stream_that_ends_early_fails(drive, files, server, coding, framing):
    stream = STREAMS[coding]
    cuts = [1, 2, 8, 10, len(stream) // 2, -8, -4, -1]
    scripts = [raw(framed(framing, coding, stream[:cut])) for cut in cuts]
    trace = drive(*["request", server.play(*scripts)] * len(cuts), "run")
    for task in range(len(cuts)):
        assert trace.failure("NETWORK", "ended early", task).response == b""
    if (coding, framing) != ("deflate", "close"):  # A download refuses that from the start.
        for script in (scripts[4], raw(framed(framing, coding, b""))):
            drive("download", server.play(script), "out", "run").failure("NETWORK", "ended early")
    assert files() == {"out": OLD}


@pytest.mark.parametrize(
    ("coding", "framing"),
    [("gzip", "length"), ("gzip", "chunks"), ("gzip", "close"), ("deflate", "chunks")],
)
def test_a_whole_stream_passes_however_it_is_split(both, files, coding, framing):
    data = framed(framing, coding, STREAMS[coding])

    def drip(exchange):
        marks = random.Random(1).sample(range(200), 10) + list(range(len(data) - 50, len(data)))
        for start, end in zip([0, *sorted(marks)], [*sorted(marks), None], strict=True):
            exchange.wfile.write(data[start:end])
            time.sleep(0.002)

    for script in (raw(data), drip):
        trace = both(script)
        assert (trace.success(0).response, trace.success(1).received) == (TEXT, len(TEXT))
        assert files() == {"out": TEXT}


@pytest.mark.parametrize(
    ("coding", "stream", "text"),
    [
        ("gzip", gzip.compress(b""), b""),
        ("deflate", zlib.compress(b""), b""),
        ("deflate", STREAMS["deflate"][2:-4], TEXT),
    ],
    ids=["empty gzip", "empty deflate", "deflate with no header"],
)
def test_an_unusual_stream_passes(both, files, coding, stream, text):
    trace = both(reply(200, stream, Content_Encoding=coding))
    assert (trace.success(0).response, trace.success(1).status) == (text, 200)
    assert files() == {"out": text}


def test_a_request_takes_no_body_for_an_empty_one(drive, server):
    url = server.play(reply(200, Content_Encoding="gzip"))
    assert drive("request", url, "run").success().response == b""


def test_a_stream_that_ended_early_is_retried(fetch, files):
    bodies = STREAMS["gzip"][:500], STREAMS["gzip"]
    fetch(*(reply(200, body, Content_Encoding="gzip") for body in bodies), retries=1).success()
    assert files() == {"out": TEXT}


def test_the_first_of_two_streams_is_not_taken_for_both(both, files):
    trace = both(reply(200, STREAMS["gzip"] * 2, Content_Encoding="gzip"))
    for task in (0, 1):
        trace.failure("UNSUPPORTED", "more after its end", task)
    assert files()["out"] == OLD


@pytest.mark.parametrize(
    ("headers", "body", "cause"),
    [
        ("Content-Length: 0x10", b"abc", "Content-Length"),
        ("Content-Length: 3, 6", b"abcdef", "Content-Length"),
        (f"Content-Length: {'9' * 23}", b"abc", "Content-Length"),
        ("Content-Length : 6", b"abc", "malformed"),
        ("Content-Length: 6\r\nTransfer-Encoding: identity", b"abc", "byte 3 of 6"),
        ("Transfer-Encoding : chunked", in_chunks(b"abc"), "malformed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_framing_that_libcurl_would_misread_fails(both, files, headers, body, cause):
    trace = both(raw(response(headers, body)))
    for task in (0, 1):
        trace.failure("NETWORK", cause, task)
    assert files()["out"] == OLD


@pytest.mark.parametrize(
    ("header", "body"),
    [
        ("Transfer-Encoding:\r\n chunked", in_chunks(TEXT)),
        ("Content-Encoding:\r\n gzip", STREAMS["gzip"]),
    ],
    ids=["chunks", "gzip"],
)
def test_a_folded_coding_is_undone_or_refused(both, files, header, body):
    trace = both(raw(response(header, body)))
    if trace.outcome() == "done":  # Only newer versions of libcurl unfold headers.
        assert (trace.success().response, files()) == (TEXT, {"out": TEXT})
    else:
        trace.failure("NETWORK", "malformed")
        assert files() == {"out": OLD}


def test_a_length_may_be_repeated(both):
    trace = both(raw(response("Content-Length: 3, 3\r\nContent-Length: 03", b"abc")))
    assert (trace.success(0).response, trace.success(1).received) == (b"abc", 3)


def test_a_range_gives_a_request_its_length(drive, server):
    cut, whole = (raw(response("Content-Range: bytes 2-5/9", b"a" * size, 206)) for size in (3, 4))
    drive("request", server.play(cut), "run").failure("NETWORK", "byte 3 of 4")
    assert drive("request", server.play(whole), "run").success().response == b"aaaa"


@pytest.mark.parametrize(("span", "code"), [("0-2/10", "NETWORK"), ("7-9/10", "HTTP")])
def test_a_range_that_nobody_asked_for_is_not_the_file(fetch, files, span, code):
    fetch(reply(200, b"abc", Content_Range=f"bytes {span}")).failure(code, "")
    assert files()["out"] == OLD

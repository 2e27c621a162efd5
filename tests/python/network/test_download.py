"""The download agent, against a server on loopback."""

import random
import signal
import time

import pytest

import servers
from servers import DATE, OLD, ranges, raw, reply, serve

# Fixtures.
drive, fetch, files, server = servers.drive, servers.fetch, servers.files, servers.server

BIG = random.Random(1).randbytes(3_000_000)


@pytest.fixture
def half(fetch, files):
    """Leaves 3 of 6 bytes on disk."""
    fetch(serve(b"abcdef", cut=3)).failure("NETWORK", "3 bytes")
    assert (files()["out"], files()["out.download"]) == (OLD, b"abc")


@pytest.mark.parametrize("data", [b"", b"x", BIG], ids=["empty", "byte", "big"])
def test_replaces_the_destination_and_leaves_nothing_else(fetch, files, data):
    event = fetch(serve(data)).success()
    assert (event.status, event.received, event.total) == (200, len(data), len(data))
    assert files() == {"out": data}


def test_makes_folders_and_takes_paths_literally(drive, server, tmp_path):
    path = "новая папка/100%s/a b.xnb"
    drive("download", server.play(serve(b"x")), path, "run").success()
    assert (tmp_path / path).read_bytes() == b"x"


def test_reports_progress_and_speed(fetch):
    def drip(exchange):
        exchange.head(200, Content_Length=10_000)
        for _ in range(10):
            time.sleep(0.03)
            exchange.wfile.write(bytes(1000))

    begun = time.monotonic()
    trace = fetch(drip)
    events = trace.events()[1:]
    assert len(events) > 2 and {event.total for event in events} == {10_000}
    assert [event.received for event in events] == sorted(event.received for event in events)
    # The average is weighted to the end, so it can be off, but not by a factor of 3.
    assert 10_000 / (time.monotonic() - begun) / 3 < trace.success().speed < 10_000 / 0.3 * 3


def test_chunks_with_a_trailer(fetch, files):
    head = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nabc\r\n"
    fetch(raw(head)).failure("NETWORK", "closed")
    assert files()["out"] == OLD
    assert fetch(raw(head + b"0\r\nX: y\r\n\r\n")).success().total == 3
    assert files() == {"out": b"abc"}


@pytest.mark.parametrize("tag", ['"1"', DATE])
def test_resumes(fetch, files, server, tag):
    fetch(serve(BIG, tag, cut=1000)).failure("NETWORK", "bytes")
    fetch(serve(BIG, tag, cut=1000)).failure("NETWORK", "bytes")
    event = fetch(serve(BIG, tag)).success()
    assert (event.status, event.received) == (206, len(BIG))
    assert ranges(server) == [None, "bytes=1000-", "bytes=2000-"]
    assert files() == {"out": BIG}


@pytest.mark.usefixtures("half")
@pytest.mark.parametrize(
    "script",
    [
        pytest.param(reply(200, b"UVWXYZ", ETag='"1"'), id="ignores the range"),
        pytest.param(serve(b"UVWXYZ", '"2"'), id="changed"),
        pytest.param(serve(b"UVWXYZ", '"2"', checks_if_range=False), id="ignores If-Range"),
        pytest.param(reply(416), id="416"),
        pytest.param(reply(206, b"cdef", ETag='"1"', Content_Range="bytes 2-5/6"), id="elsewhere"),
        pytest.param(reply(206, b"defg", ETag='"1"', Content_Range="bytes 3-6/7"), id="grew"),
        pytest.param(reply(206, b"def", Content_Range="bytes 3-5/6"), id="no tag"),
        pytest.param(reply(206, b"def", ETag='"1"'), id="no Content-Range"),
    ],
)
def test_starts_again_when_it_cannot_resume(fetch, files, server, script):
    fetch(script, serve(b"UVWXYZ", '"2"')).success()
    assert ranges(server)[1] == "bytes=3-"
    assert files() == {"out": b"UVWXYZ"}


@pytest.mark.parametrize(
    "headers", [{}, {"ETag": 'W/"1"'}, {"Last_Modified": DATE, "Date": DATE}], ids=str
)
def test_does_not_resume_without_a_strong_validator(fetch, files, server, headers):
    fetch(reply(200, b"abcdef", cut=3, **headers)).failure("NETWORK", "3 bytes")
    fetch(serve(b"UVWXYZ", checks_if_range=False)).success()
    assert ranges(server) == [None, None]
    assert files() == {"out": b"UVWXYZ"}


@pytest.mark.usefixtures("half")
def test_does_not_resume_from_another_url(drive, files, server):
    drive("download", server.play(serve(b"UVWXYZ")) + "2", "out", "run").success()
    assert files() == {"out": b"UVWXYZ"}


@pytest.mark.usefixtures("half")
@pytest.mark.parametrize("keep", [None, 0, 17, -1])
def test_does_not_resume_with_a_lost_or_torn_record(fetch, files, server, tmp_path, keep):
    meta = tmp_path / "out.download.meta"
    meta.unlink() if keep is None else meta.write_bytes(meta.read_bytes()[:keep])
    fetch(serve(b"UVWXYZ")).success()
    assert (ranges(server)[1:], files()) == ([None], {"out": b"UVWXYZ"})


@pytest.mark.usefixtures("half")
@pytest.mark.parametrize(
    ("script", "code", "cause"),
    [
        (reply(500, b"oops"), "HTTP", "500"),
        (reply(416), "HTTP", "416"),
        (reply(206, b"d", ETag='"1"', Content_Range="bytes 3-3/6"), "NETWORK", "byte 4 of 6"),
        (reply(206, b"defg", ETag='"1"', Content_Range="bytes 3-5/6"), "NETWORK", "more than"),
    ],
)
def test_a_failed_resume_is_made_good_by_the_next(fetch, files, script, code, cause):
    fetch(script).failure(code, cause)
    assert files()["out"] == OLD
    fetch(serve(b"abcdef")).success()
    assert files() == {"out": b"abcdef"}


@pytest.mark.parametrize(
    ("script", "code", "cause"),
    [
        *[(reply(status, b"page"), "HTTP", str(status)) for status in (302, 404, 416, 500)],
        (reply(204), "HTTP", "204"),
        (reply(206, b"def", Content_Range="bytes 3-5/6"), "HTTP", "206"),
        (reply(302, Location="/a"), "LIMIT", "redirects"),
        (reply(200, b"abc", cut=0, ETag='"1"'), "NETWORK", "3 bytes"),
        (raw(b""), "NETWORK", "Empty reply"),
        (raw(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\nX"), "NETWORK", ""),
        (raw(b"HTTP/1.0 200 OK\r\n\r\nabc"), "UNSUPPORTED", "Content-Length"),
        (raw(b"HTTP/1.1 200 OK\r\n" + b"X: y\r\n" * 30_000), "LIMIT", "headers"),
    ],
    ids=lambda value: "" if callable(value) else value,
)
def test_a_bad_response_changes_nothing(fetch, files, script, code, cause):
    fetch(script).failure(code, cause)
    assert files() == {"out": OLD}


def test_resumes_through_a_redirect(fetch, files, server):
    moved = reply(302, b"moved", Location="/b", ETag='"9"')
    fetch(moved, serve(b"abcdef", cut=3)).failure("NETWORK", "3 bytes")
    fetch(moved, serve(b"abcdef")).success()
    assert (server.seen[-1].path, ranges(server)[-2:]) == ("/b", [None, "bytes=3-"])
    assert files() == {"out": b"abcdef"}


@pytest.mark.usefixtures("half")
def test_does_not_resume_from_a_redirect_to_another_resource(fetch, files, server):
    fetch(reply(302, Location="/b"), serve(b"UVWXYZ")).success()
    assert (ranges(server)[-1], files()) == (None, {"out": b"UVWXYZ"})


def test_data_after_the_timeout_is_not_written(drive, files, server, tmp_path):
    def late(exchange):
        reply(200, b"abcdef", cut=3, ETag='"1"')(exchange)
        while not (tmp_path / "signal").exists():
            time.sleep(0.005)
        exchange.wfile.write(b"def")

    # The second download shows the server that the first has failed.
    url = server.play(late, serve(b""))
    trace = drive(
        *("download", url, "out", "until_received", 3, "dt", 31, "run"),
        *("dt", 0, "download", url, "signal", "run", "ticks", 50),
    )
    trace.failure("TIMEOUT", "silent for 30 seconds")
    assert (files()["out"], files()["out.download"]) == (OLD, b"abc")


def test_data_restarts_the_timeout(drive, server):
    def drip(exchange):
        exchange.head(200, Content_Length=100)
        for _ in range(100):
            time.sleep(0.01)
            exchange.wfile.write(b"x")

    # The driver ticks at most 1000 times a second, so this allows half a second of silence.
    drive("timeout", 500, "dt", 1, "download", server.play(drip), "out", "run").success()


def test_pausing_does_not_count_towards_the_timeout(drive, server):
    url = server.play(serve(b"abcdef", cut=3, stall=True))
    words = ("until_received", 3, "pause", 1, "dt", 31, "ticks", 20, "dt", 0, "pause", 0)
    drive("download", url, "out", *words, "ticks", 20).assert_cancelled()


def test_a_failed_write(drive, fetch, files, server):
    trace = drive("file_limit", 5000, "download", server.play(serve(BIG)), "out", "run")
    trace.failure("IO", "cannot write out.download: File too large")
    assert files()["out"] == OLD
    assert fetch(serve(BIG)).success().status == 206
    assert files() == {"out": BIG}


@pytest.mark.parametrize(
    ("path", "code", "cause"),
    [
        ("out/below", "IO", "Not a directory"),
        ("folder", "IO", "cannot replace folder"),
        ("x" * 3000, "IO", "too long"),
        ("", "INVALID_ARGUMENT", "names no file"),
        ("folder/", "INVALID_ARGUMENT", "names no file"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_path(drive, files, server, tmp_path, path, code, cause):
    (tmp_path / "folder").mkdir()
    drive("download", server.play(serve(b"x")), path, "run").failure(code, cause)
    assert files()["out"] == OLD


@pytest.mark.parametrize("ending", ["die", "cancel", "destroy"])
def test_an_interrupted_download_resumes(drive, fetch, files, server, ending):
    url = server.play(serve(BIG, cut=100_000, stall=True))
    words = ["download", url, "out", "until_received", 100_000]
    if ending == "die":
        drive(*words, "die", status=-signal.SIGKILL)
    else:
        drive(*words, *(["cancel", "ticks", 5] if ending == "cancel" else [])).assert_cancelled()
    assert files()["out"] == OLD
    fetch(serve(BIG)).success()
    assert (ranges(server)[-1], files()) == ("bytes=100000-", {"out": BIG})


def test_a_cancelled_download_can_be_added_again_at_once(drive, files, server):
    url = server.play(serve(b"abcdef", cut=3, stall=True), serve(b"abcdef"))
    add = ("download", url, "out")
    assert drive(*add, "until_received", 3, "cancel", *add, "run").success(1).status == 206
    assert files() == {"out": b"abcdef"}


def test_two_downloads_do_not_share_a_file(drive, files, server):
    url = server.play(serve(b"abcdef", cut=3, stall=True))
    trace = drive(
        *("download", url, "out", "until_received", 3),
        *("download", url, "./out", "ticks", 20, "dt", 31, "run"),
    )
    trace.failure("BUSY", "another download is writing ./out", task=1)
    assert files()["out.download"] == b"abc"


def test_ticks_go_on_while_the_disk_is_flushed(drive, files, server):
    trace = drive(
        *("hold_syncs", 1, "download", server.play(serve(b"x")), "out", "until_sync"),
        *("ticks", 20, "mark", "hold_syncs", 0, "run"),
    )
    names = [line[0] for line in trace.lines]
    assert names.index("mark") < names.index("success")
    assert files() == {"out": b"x"}


@pytest.mark.parametrize(
    ("hook", "script", "outcome"),
    [
        ("start", serve(b"x"), "cancelled"),
        ("progress", serve(b"abcdef", cut=3, stall=True), "cancelled"),
        ("success", serve(b"x"), "done"),
        ("failure", reply(404), "failed"),
    ],
)
def test_a_hook_may_remove_its_task(drive, server, hook, script, outcome):
    trace = drive("remove_in", hook, "download", server.play(script), "out", "run")
    assert (trace.events()[-1].name, trace.outcome()) == (hook, outcome)
    assert bool(server.seen) == (hook != "start")


def test_many_at_once_under_thread_sanitizer(drive, server, tmp_path):
    url = server.play(serve(BIG))
    words = []
    for i in range(24):
        words += ["download", url, f"out{i % 4}", "ticks", i % 6, *["cancel"] * (i % 4 == 3)]
    for i in range(8):
        words += ["download", url, f"out{i}"]
    trace = drive(*words, "run", sanitizers=("-fsanitize=thread", "-g"))
    for i in range(8):
        trace.success(24 + i)
        assert (tmp_path / f"out{i}").read_bytes() == BIG

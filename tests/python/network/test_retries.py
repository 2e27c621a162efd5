"""When a download is tried again, and how long it waits."""

import itertools
import random
import time

import pytest

import servers
from servers import DATE, OLD, ranges, raw, reply, serve, sha256

# Fixtures.
drive, fetch, files, server = servers.drive, servers.fetch, servers.files, servers.server


def pauses(server):
    return [later.time - earlier.time for earlier, later in itertools.pairwise(server.seen)]


def test_what_is_retried(drive, server, tmp_path):
    passing, lasting = [408, 429, 500, 503, 599], [400, 401, 403, 404, 416]

    def script(exchange):
        status = int(exchange.path.removeprefix("/a"))
        is_first = [each.path for each in server.seen].count(exchange.path) == 1
        reply(status if is_first else 200, b"x")(exchange)

    url = server.play(script)
    adds = [("download", f"{url}{each}", "retries", 1, each) for each in passing + lasting]
    trace = drive(*itertools.chain(*adds), "run")
    assert [trace.outcome(task) for task in range(10)] == ["done"] * 5 + ["failed"] * 5
    assert len(server.seen) == 15


@pytest.mark.parametrize("script", [reply(503, Retry_After=0), raw(b"")], ids=["503", "closed"])
def test_nothing_is_retried_unasked(fetch, server, script):
    assert (fetch(script).outcome(), len(server.seen)) == ("failed", 1)


def test_the_pause_doubles_and_the_last_failure_is_reported(fetch, files, server):
    trace = fetch(raw(b""), reply(500, Retry_After="soon"), reply(503), retries=2)
    assert (trace.failure("HTTP", "503").status, trace.retries()) == (503, [1, 2])
    first, second = pauses(server)
    assert first >= 0.5 and second >= 1
    assert files() == {"out": OLD}


def test_a_retry_resumes(fetch, files, server):
    fetch(serve(b"abcdef", cut=3), serve(b"abcdef"), retries=1).success()
    assert (ranges(server), files()) == ([None, "bytes=3-"], {"out": b"abcdef"})


def test_a_timeout_is_retried(drive, files, server):
    url = server.play(serve(b"abcdef", cut=3, stall=True), serve(b"abcdef"))
    words = ("until_received", 3, "dt", 31, "until_retry", "dt", 0, "run")
    drive("download", url, "retries", 1, "out", *words).success()
    assert files() == {"out": b"abcdef"}


def test_retry_after_is_obeyed_and_is_no_timeout(drive, server):
    # The server's clock is years behind, so a date must be counted from its own Date.
    waits = ["2", DATE.replace(":00 GMT", ":02 GMT")]
    url = server.play(*(reply(429, Retry_After=wait, Date=DATE) for wait in waits), serve(b"x"))
    trace = drive(
        *("download", url + "1", "retries", 1, "one", "until_retry"),
        *("dt", 31, "ticks", 20, "dt", 0, "download", url + "2", "retries", 1, "two", "run"),
    )
    assert trace.success(0) and trace.success(1)
    for path in "/a1", "/a2":
        first, second = [seen.time for seen in server.seen if seen.path == path]
        assert second - first >= 2


@pytest.mark.parametrize("after", ["3601", "9" * 30])
def test_a_wait_of_over_an_hour_is_a_failure(fetch, after):
    fetch(reply(503, Retry_After=after), retries=1).failure("HTTP", "asked for a wait")


def test_a_pause_holds_up_neither_another_download_nor_destroy(drive, server):
    url = server.play(reply(503, Retry_After=3600), serve(b"x"))
    trace = drive(
        *("download", url, "retries", 1, "out", "until_retry"),
        *("download", url, "second", "until_finished", 1),
    )
    trace.assert_cancelled(0)
    trace.success(1)


def test_a_slow_disk_is_not_the_servers_silence(drive, files, server, tmp_path):
    def waits_for_the_disk(exchange):
        reply(200, b"abcdef", cut=3)(exchange)
        while not (tmp_path / "stale").exists():
            time.sleep(0.005)
        exchange.wfile.write(b"def")

    (tmp_path / "stale.download").write_bytes(bytes(100))
    url = server.play(waits_for_the_disk, serve(b"x"))
    trace = drive(
        *("timeout", 0.5, "slow_disk", 1000, "download", url, "out", "until_received", 3),
        *("download", url, "stale", "dt", 0.001, "run"),
    )
    assert trace.success(0) and trace.success(1)


@pytest.mark.parametrize("seed", range(2))
def test_any_run_of_mishaps_leaves_one_whole_version(drive, files, server, seed):
    chance = random.Random(seed)
    versions = {f'"{number}"': chance.randbytes(1000) for number in range(2)}
    for _ in range(12):
        tag, data = chance.choice(list(versions.items()))
        cut = chance.choice([None, chance.randrange(1000), chance.randrange(100)])
        script = chance.choice(
            [
                serve(data, tag, cut=cut),
                serve(data, tag, cut=cut, checks_if_range=False),
                reply(200, data, cut=cut, ETag=tag),
                reply(200, data, cut=cut),
            ]
        )
        desc = chance.choice([(), ("size", 1000), ("sha256", sha256(data))])
        before = files()["out"]
        outcome = drive("download", server.play(script), *desc, "out", "run").outcome()
        assert outcome == "done" or cut is not None
        assert files()["out"] == (data if outcome == "done" else before)

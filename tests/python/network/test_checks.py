"""A download's hash, size and headers, and how a whole file is put in place."""

import gzip
import random
import stat

import pytest

import servers
from harness import CC, ROOT, SANITIZERS, check, write
from servers import OLD, ranges, raw, reply, serve, sha256

# Fixtures.
drive, fetch, files, server = servers.drive, servers.fetch, servers.files, servers.server

DATA, OTHER = b"abcdef", b"UVWXYZ"
HASH = sha256(DATA)


def test_sha256_agrees_with_pythons_at_every_length_of_padding(tmp_path):
    main = """
        #include <stdio.h>
        #include "gf_sha256.h"
        int main(void) {
            unsigned char data[200];
            puts(gf_sha256(NULL, 0).hex);
            for (size_t i = 0; i < sizeof data; i++) {
                data[i] = (unsigned char)(255 - i);
                puts(gf_sha256(data, i + 1).hex);
            }
        }
    """
    sources = [write(tmp_path / "main.c", main), ROOT / "runtime/network/gf_sha256.c"]
    includes = [f"-I{ROOT}/runtime/{folder}" for folder in ("core", "network")]
    check([CC, "-std=c11", *SANITIZERS, *includes, *sources, "-o", tmp_path / "hash"])
    lines = check([tmp_path / "hash"]).split()
    assert lines == [sha256(bytes(range(255, 255 - size, -1))) for size in range(201)]


# The file is read back in pieces of 32 KiB.
@pytest.mark.parametrize("size", [0, 1, 32_767, 32_768, 32_769, 1_000_000])
def test_the_right_hash_and_size(fetch, files, size):
    data = random.Random(size).randbytes(size)
    fetch(serve(data), sha256=sha256(data).upper(), size=size).success()
    assert files() == {"out": data}


def test_a_wrong_hash_leaves_the_old_file_and_is_not_retried(fetch, files, server):
    trace = fetch(serve(OTHER), sha256=HASH, retries=3)
    trace.failure("CORRUPT", f"is {sha256(OTHER)}, but {HASH} was expected")
    assert (files(), len(server.seen)) == ({"out": OLD}, 1)


def chunked(data):
    head = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
    return raw(head + b"%x\r\n%s\r\n0\r\n\r\n" % (len(data), data))


@pytest.mark.parametrize("size", [5, 7])
@pytest.mark.parametrize("script", [serve(DATA), chunked(DATA)], ids=["announced", "chunked"])
def test_a_wrong_size_leaves_the_old_file(fetch, files, script, size):
    fetch(script, size=size).failure("CORRUPT", f"6 bytes, but {size} were expected")
    assert files() == {"out": OLD}


def test_the_size_is_the_total_from_the_start(fetch):
    assert {event.total for event in fetch(chunked(DATA), size=6).events()} == {6}


@pytest.mark.parametrize(
    ("desc", "code"), [({"size": 6}, "NETWORK"), ({"sha256": HASH}, "CORRUPT")]
)
def test_a_size_or_a_hash_stands_in_for_a_missing_length(fetch, files, desc, code):
    fetch(raw(b"HTTP/1.0 200 OK\r\n\r\nabc"), **desc).failure(code, "")
    assert files()["out"] == OLD
    fetch(raw(b"HTTP/1.0 200 OK\r\n\r\n" + DATA), **desc).success()
    assert files() == {"out": DATA}


@pytest.mark.parametrize("text", ["", HASH[1:], HASH + "0", HASH + "\n", "g" + HASH[1:]])
def test_a_malformed_hash_sends_nothing(fetch, server, text):
    fetch(serve(DATA), sha256=text).failure("INVALID_ARGUMENT", "64 hex digits")
    assert not server.seen


def test_a_hash_resumes_from_another_url_and_with_no_validator(drive, fetch, files, server):
    fetch(reply(200, DATA, cut=3), sha256=HASH).failure("NETWORK", "3 bytes")
    drive("download", server.play(serve(DATA)) + "?2", "sha256", HASH, "out", "run").success()
    assert (ranges(server), files()) == ([None, "bytes=3-"], {"out": DATA})


def test_a_part_file_for_another_hash_is_not_resumed(fetch, files, server):
    fetch(serve(OTHER, cut=3), sha256=sha256(OTHER)).failure("NETWORK", "3 bytes")
    fetch(serve(DATA), sha256=HASH).success()
    assert (ranges(server), files()) == ([None, None], {"out": DATA})


@pytest.mark.parametrize("part", [b"UVW", OTHER, OTHER * 2])
@pytest.mark.parametrize("size", [0, 6])
def test_wrong_bytes_in_the_part_file_are_fetched_again(fetch, files, tmp_path, part, size):
    (tmp_path / "out.download").write_bytes(part)
    fetch(serve(DATA), sha256=HASH, size=size).success()
    assert files() == {"out": DATA}


def test_headers_are_sent(drive, server):
    headers = ("header", "Authorization", "Bearer x", "header", "User-Agent", "game/2")
    drive("download", server.play(serve(DATA)), *headers, "out", "run").success()
    seen = server.seen[0].headers
    assert (seen["Authorization"], seen.get_all("User-Agent")) == ("Bearer x", ["game/2"])


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [("range", "bytes=1-", "itself"), ("If-Range", "x", "itself"), ("X", "a\nY: b", "line break")],
)
def test_a_bad_header_sends_nothing(drive, server, name, value, cause):
    trace = drive("download", server.play(serve(DATA)), "header", name, value, "out", "run")
    trace.failure("INVALID_ARGUMENT", cause)
    assert not server.seen


@pytest.fixture
def blocked(fetch, tmp_path):
    """Leaves a whole part file, as its destination could not be replaced."""

    def download(script, **desc):
        (tmp_path / "out").unlink(missing_ok=True)
        (tmp_path / "out").mkdir()
        fetch(script, **desc).failure("IO", "cannot replace")
        (tmp_path / "out").rmdir()

    return download


def test_a_whole_part_file_with_a_hash_needs_no_server(blocked, fetch, files, server):
    blocked(reply(200, DATA), sha256=HASH)
    event = fetch(reply(500), sha256=HASH).success()
    assert (event.received, event.total, len(server.seen), files()) == (6, 6, 1, {"out": DATA})


def test_a_whole_part_file_with_no_hash_costs_one_byte(blocked, fetch, files, server):
    blocked(serve(DATA))
    fetch(serve(DATA)).success()
    assert (ranges(server), files()) == ([None, "bytes=5-"], {"out": DATA})


@pytest.mark.parametrize(
    "script",
    [serve(OTHER, '"2"'), serve(OTHER, '"2"', checks_if_range=False), reply(200, OTHER)],
    ids=["changed", "ignores If-Range", "no validator"],
)
def test_a_whole_part_file_that_is_out_of_date_is_not_used(blocked, fetch, files, script):
    blocked(serve(DATA))
    fetch(script).success()
    assert files() == {"out": OTHER}


def test_a_download_that_is_removed_during_its_flush_is_kept(drive, files, server):
    add = ("download", server.play(serve(DATA)), "sha256", HASH, "out")
    held = ("hold_syncs", 1, *add, "until_sync", "cancel", *add, "ticks", 20, "hold_syncs", 0)
    drive(*held, "run").success(1)
    assert (len(server.seen), files()) == (1, {"out": DATA})


def test_a_failed_flush_leaves_the_old_file(drive, files, server):
    trace = drive("break_syncs", "download", server.play(serve(DATA)), "out", "run")
    trace.failure("IO", "cannot flush")
    assert files() == {"out": OLD}


def test_a_slow_flush_holds_up_no_other_download_and_is_no_timeout(drive, files, server):
    url = server.play(serve(DATA))
    trace = drive(
        *("hold_syncs", 1, "download", url, "out", "until_sync"),
        *("download", url, "sha256", HASH, "second", "until_finished", 1),
        *("dt", 31, "ticks", 20, "hold_syncs", 0, "run"),
    )
    assert [line[1] for line in trace.lines if line[0] == "success"] == ["1", "0"]
    assert files() == {"out": DATA, "second": DATA}


@pytest.mark.parametrize("mode", [0o755, 0o600, 0o444], ids=oct)
def test_permissions_last_through_a_resume(fetch, files, tmp_path, mode):
    (tmp_path / "out").chmod(mode)
    fetch(serve(DATA, cut=3)).failure("NETWORK", "3 bytes")
    assert stat.S_IMODE((tmp_path / "out.download").stat().st_mode) == mode & 0o666 | 0o600
    fetch(serve(DATA)).success()
    assert (files(), stat.S_IMODE((tmp_path / "out").stat().st_mode)) == ({"out": DATA}, mode)


def test_a_link_is_replaced_and_its_target_left_alone(fetch, files, tmp_path):
    (tmp_path / "out").rename(tmp_path / "target").chmod(0o750)
    (tmp_path / "out").symlink_to("target")
    fetch(serve(DATA)).success()
    assert files() == {"out": DATA, "target": OLD}
    assert (tmp_path / "out").lstat().st_mode == stat.S_IFREG | 0o750


def test_a_part_file_of_the_first_release_resumes(fetch, files, server, tmp_path):
    resource = 0xCBF29CE484222325  # FNV-1a of the URL.
    for byte in server.url.encode():
        resource = (resource ^ byte) * 0x100000001B3 % 2**64
    (tmp_path / "out.download").write_bytes(DATA[:3])
    (tmp_path / "out.download.meta").write_text(f'{resource:016x} 6 "1"\n')
    fetch(serve(DATA)).success()
    assert (ranges(server), files()) == (["bytes=3-"], {"out": DATA})


def test_a_decoded_body_cannot_outgrow_the_size(fetch, files):
    script = reply(200, gzip.compress(bytes(10_000_000)), Content_Encoding="gzip")
    fetch(script, size=1000).failure("CORRUPT", "at least")
    assert files() == {"out": OLD}

"""Both network agents against nginx."""

import gzip
import random
import stat

import pytest

import nginx_server
import servers
from servers import OLD, sha256

drive, files, nginx = servers.drive, servers.files, nginx_server.nginx  # Fixtures.

ONE, TWO = (random.Random(seed).randbytes(300_000) for seed in (1, 2))
TEXT = "".join(f"{number}\n" for number in range(20_000)).encode()
# A request with no Range gets its first bytes at once, and the rest too slowly to finish.
SLOW_START = 'if ($http_range = "") { set $limit_rate 50k; }'


@pytest.fixture
def run(drive, nginx):
    return lambda *words: drive(*nginx.trust, *words, "run")


def begin(run, *words):
    """Leaves the start of a download on disk."""
    run("download", *words, "out", "until_received", 1, "cancel").assert_cancelled()


def test_a_checked_download(run, files, nginx):
    nginx.put("a b.pak", ONE)
    url = nginx.start() + "/a%20b.pak"
    run("download", url, "sha256", sha256(TWO), "out").failure("CORRUPT", sha256(ONE))
    assert files() == {"out": OLD}
    run("download", url, "sha256", sha256(ONE), "size", len(ONE), "out").success()
    assert files() == {"out": ONE}
    assert set(nginx.log("protocol")) == {"HTTP/2.0" if nginx.secure else "HTTP/1.1"}


@pytest.mark.parametrize("lines", ["", "etag off;"], ids=["tag", "date"])
def test_resumes(run, files, nginx, lines):
    nginx.put("a", ONE)
    url = nginx.start(SLOW_START + lines) + "/a"
    begin(run, url)
    assert run("download", url, "out").success().status == 206
    assert files() == {"out": ONE}


def test_a_hash_resumes_from_a_mirror(run, files, nginx):
    nginx.put("a", ONE)
    nginx.put("mirror", ONE)
    url = nginx.start(SLOW_START)
    begin(run, url + "/a", "sha256", sha256(ONE))
    assert run("download", url + "/mirror", "sha256", sha256(ONE), "out").success().status == 206
    assert files() == {"out": ONE}


def test_a_redirect_that_changes_does_not_join_two_files(run, files, nginx):
    nginx.put("v1", ONE)
    nginx.put("v2", TWO)
    url = nginx.start("""
        location = /v1 { limit_rate 50k; }
        location = /latest { if (-f $document_root/released) { return 302 /v2; } return 302 /v1; }
    """)
    begin(run, url + "/latest")
    nginx.put("released", b"")
    run("download", url + "/latest", "out").success()
    assert files() == {"out": TWO}


def test_a_header_that_picks_the_file_does_not_join_two(run, files, nginx):
    nginx.put("en", ONE)
    nginx.put("fr", TWO)
    url = nginx.start("rewrite ^ /$http_accept_language; location = /en { limit_rate 50k; }")
    begin(run, url, "header", "Accept-Language", "en")
    run("download", url, "header", "Accept-Language", "fr", "out").success()
    assert files() == {"out": TWO}


@pytest.mark.parametrize("method", ["GET", "POST", "PUT", "DELETE"])
def test_an_unanswered_request_is_sent_once(run, nginx, method):
    url = nginx.start("location = /hello { return 200; } location = /buy { return 444; }")
    trace = run("request", url + "/hello", "request", url + "/buy", "method", method)
    trace.failure("NETWORK", "", task=1)
    assert nginx.log("method", "path") == ["GET /hello", f"{method} /buy"]


def test_an_unanswered_download_is_sent_once(run, nginx):
    url = nginx.start("location = /hello { return 200; } location = /a { return 444; }")
    first = ("download", url + "/hello", "retries", 1, "hello", "run")
    run(*first, "download", url + "/a", "out").failure("NETWORK", "", task=1)
    assert nginx.log("path") == ["/hello", "/a"]


def test_downloads_with_retries_share_a_connection(run, nginx):
    nginx.put("a", b"x")
    add = ("download", nginx.start() + "/a", "retries", 1, "out", "run")
    run(*add, *add, *add).success(2)
    assert len(set(nginx.log("connection"))) == 1


def test_a_bad_redirect_is_the_servers_fault(run, nginx):
    url = nginx.start('return 303 "http://127.0.0.1:99999/";')
    run("request", url, "method", "POST").failure("NETWORK", "redirected to a bad URL")
    assert nginx.log("method") == ["POST"]


@pytest.mark.parametrize("lines", ["gzip_static always;", "gzip on; gzip_types *;"])
def test_compressed_bytes_are_not_handed_over(run, files, nginx, lines):
    nginx.put("a", TEXT)
    nginx.put("a.gz", gzip.compress(TEXT))
    url = nginx.start(lines) + "/a"
    asking = ("header", "Accept-Encoding", "gzip")
    trace = run(
        *("show", "Content-Encoding", "request", url, "request", url, *asking),
        *("download", url, "out"),
        *("download", url, *asking, "sha256", sha256(TEXT), "size", len(TEXT), "checked"),
    )
    for task in 0, 1:
        assert (trace.success(task).response, trace.success(task).answer) == (TEXT, "(none)")
    assert files() == {"out": TEXT, "checked": TEXT}


@pytest.mark.parametrize("lines", ["", "max_ranges 0;"], ids=["ranges", "no ranges"])
def test_a_download_that_could_not_be_put_in_place_is_kept(run, nginx, tmp_path, lines):
    nginx.put("a", ONE)
    url = nginx.start(lines) + "/a"
    (tmp_path / "out").mkdir()
    run("download", url, "out").failure("IO", "cannot replace out")
    (tmp_path / "out").rmdir()
    nginx.put("a", TWO)  # Under the same ETag, which shows up any byte that is fetched again.
    run("download", url, "out").success()
    assert (tmp_path / "out").read_bytes() == ONE


def test_a_replaced_program_can_still_start(run, files, nginx, tmp_path):
    nginx.put("a", ONE)
    (tmp_path / "out").chmod(0o750)
    run("download", nginx.start() + "/a", "out").success()
    assert (files(), stat.S_IMODE((tmp_path / "out").stat().st_mode)) == ({"out": ONE}, 0o750)


def test_put_head_and_delete(run, nginx, tmp_path):
    (tmp_path / "body").write_bytes(ONE)
    url = nginx.start("dav_methods PUT DELETE;") + "/save"
    trace = run(
        *("show", "Content-Length", "request", url, "body", "body", "method", "PUT"),
        *("request", url, "request", url, "method", "HEAD"),
        *("request", url, "method", "DELETE", "request", url),
    )
    assert [trace.success(task).status for task in range(4)] == [201, 200, 200, 204]
    assert trace.success(1).response == ONE
    assert (trace.success(2).response, trace.success(2).answer) == (b"", str(len(ONE)))
    trace.failure("HTTP", "404", task=4)

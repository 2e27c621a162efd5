"""The patcher example."""

import re

from harness import CC, ROOT, SANITIZERS, WARNINGS, check, generate, gfgen, run

EXAMPLE = ROOT / "examples" / "patcher"


def test_the_patcher_installs_and_loads_what_was_packed(tmp_path):
    schema, served, installed = EXAMPLE / "schema.toml", tmp_path / "served", tmp_path / "installed"
    generated, program = generate(tmp_path, schema.read_text()), tmp_path / "patcher"
    assert gfgen("pack", schema, EXAMPLE / "assets", "-o", served).returncode == 0
    sources = [*EXAMPLE.glob("*.c"), *generated.glob("*.c")]
    flags = ["-std=c11", *WARNINGS, *SANITIZERS, f"-I{generated}"]
    check([CC, *flags, *sources, "-pthread", "-lcurl", "-o", program])

    output = check([program, served, installed], timeout=60)
    assert len(re.findall(r"guarded by", output)) == 3
    assert "The Crater, guarded by Ash Wyrm (900 health)" in output
    assert re.search(r"Downloading \[#+\] 100%", output)
    assert "Files checked: 5. Retries: 1." in output
    assert re.search(r"Reporting +\[#+\] 100%", output)
    assert re.search(r"Loading +\[#+\] 100%", output)
    assert {path.name: path.read_bytes() for path in installed.iterdir()} == {
        path.name: path.read_bytes() for path in served.iterdir()
    }

    (served / "wyrm.xnb").unlink()
    broken = run([program, served, tmp_path / "other"], timeout=60)
    assert broken.returncode == 1
    assert "'crater': byte 535, Level.boss: needs 'wyrm': there is no file" in broken.stderr

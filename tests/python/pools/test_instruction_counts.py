"""Holds the hot paths to a number of instructions, which a busy machine cannot change."""

import platform
import re
import shutil

import pytest

from harness import C_COMPILERS, ROOT, check, generate

SOURCES = ROOT / "tests/c/counts"

# Per operation, with its loop: about a tenth over the larger of GCC 12's and Clang 14's on x86-64.
# The first figure is for a pool that has its capacity from the start, the second for one that grew.
BUDGETS = {
    "stable": (54, 71),
    "compact": (85, 97),
    "front": (82, 119),
    "cache": (80, 99),
    "soa": (130, 130),
    "resolve": (18, 23),
    "stable_each": (8, 8),
    "compact_each": (8, 8),
    "clear": (0.03, 0.1),
    "stable_refill": (49, 49),
    "compact_refill": (49, 49),
    "tasks": (280, 280),
    "agents": (24, 24),
}
# Processors with no memory operands take more instructions for the same work.
ALLOWANCE = 1 if platform.machine() == "x86_64" else 1.75

pytestmark = pytest.mark.skipif(not shutil.which("valgrind"), reason="needs valgrind")


def instructions(program, path, size):
    profile = program.with_suffix(".profile")
    options = ["--tool=callgrind", "--toggle-collect=measure", f"--callgrind-out-file={profile}"]
    operations = int(check(["valgrind", *options, program, path, size]))
    return int(re.search(r"^summary: (\d+)", profile.read_text(), re.MULTILINE)[1]) / operations


@pytest.mark.parametrize("compiler", C_COMPILERS)
def test_hot_paths_stay_within_their_budgets(tmp_path, compiler):
    generated = generate(tmp_path, (SOURCES / "schema.toml").read_text())
    sources = [SOURCES / "hot_paths.c", *generated.glob("*.c")]
    program = tmp_path / "hot_paths"
    check([compiler, "-std=c11", "-O2", "-pthread", f"-I{generated}", *sources, "-o", program])
    outside = {}
    for path, budgets in BUDGETS.items():
        for size, budget in zip(("sized", "grown"), budgets, strict=True):
            count = instructions(program, path, size)
            if not 0 < count <= budget * ALLOWANCE:
                outside[path, size] = count
    assert outside == {}

"""What the benchmarks of gfgen's commands share. They print JSON lines, as harness.hpp does."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
GFGEN = (sys.executable, "-m", "gfgen")
RSS_UNITS_PER_MIB = 1 << (20 if sys.platform == "darwin" else 10)


class Cost(NamedTuple):
    seconds: float  # Of CPU time.
    peak_mib: float


def wanted(work: str) -> bool:
    return os.environ.get("GFGEN_BENCH_ONLY", "") in work


def record(work: str, who: str, value: float, unit: str) -> None:
    row = {"work": work, "who": who, "value": float(f"{value:.6g}"), "unit": unit}
    print(json.dumps(row), flush=True)


def record_best(work: str, who: str, costs: Sequence[Cost]) -> None:
    record(work, who, min(cost.seconds for cost in costs), "s")
    record(f"{work}, peak memory", who, min(cost.peak_mib for cost in costs), "MiB")


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        # An installed gfgen runs from bytecode, which the first run here leaves for the others.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(scratch, "bytecode"))
        yield Path(scratch)


def cost_of(command: Sequence[str | Path], status: int = 0) -> Cost:
    """Runs a command, which must exit with this status."""
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "gen")}
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
        _, wait_status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(wait_status)
        if process.returncode != status:
            output.seek(0)
            sys.exit(f"benchmark failed: {command} gave {process.returncode}\n{output.read()}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / RSS_UNITS_PER_MIB)

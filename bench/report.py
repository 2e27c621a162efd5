"""Turns measurements into a table of targets, a table of all figures, and a chart.

Usage: report.py [--publish] RESULTS.jsonl...

Each file holds one compiler's measurements, and is named after it. A figure that was measured more
than once counts with its best value.

Each benchmark's folder has a targets.toml. In it, `ours` is compared with the best of `against`, by
`times_as_fast` (at least) or `times_the_cost` (at most), or alone by `at_most`. Where the aim is
"the same cost", 1.05 allows for the clock.
"""

import argparse
import json
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from chart import draw_chart

BENCH = Path(__file__).resolve().parent
DOCS = BENCH.parent / "docs"
LISTED_FIRST = ("pools", "frame", "state", "tasks", "content")

Results = dict[str, dict[str, float]]  # By work, then by contestant.


@dataclass(frozen=True)
class Target:
    label: str
    work: str
    ours: str
    against: list[str] = field(default_factory=list)
    times_as_fast: float | None = None
    times_the_cost: float | None = None
    at_most: float = 0
    chart: bool = False

    def cost(self, results: Results) -> float | None:
        """Ours over the best peer's, or ours alone. None if a contestant did not run."""
        values = results.get(self.work, {})
        if any(who not in values for who in [self.ours, *self.against]):
            return None
        return values[self.ours] / min((values[who] for who in self.against), default=1)

    @property
    def allowed_cost(self) -> float:
        return 1 / self.times_as_fast if self.times_as_fast else self.times_the_cost or self.at_most

    @property
    def goal(self) -> str:
        if self.times_as_fast:
            return f"{self.times_as_fast:g}x as fast"
        return f"at most {self.allowed_cost:g}{'x' if self.against else ''}"

    def verdict(self, results: Results) -> str:
        cost = self.cost(results)
        if cost is None:
            return "not run"
        figure = (
            f"{1 / cost if self.times_as_fast else cost:.2f}x" if self.against else f"{cost:.3g}"
        )
        return figure if cost <= self.allowed_cost else f"**{figure}, missed**"


def read_targets() -> list[Target]:
    paths = {path.parent.name: path for path in sorted(BENCH.glob("*/targets.toml"))}
    ordered = {name: paths[name] for name in LISTED_FIRST if name in paths} | paths
    texts = (path.read_text(encoding="utf-8") for path in ordered.values())
    return [Target(**entry) for text in texts for entry in tomllib.loads(text)["target"]]


def read_results(path: Path, units: dict[str, str]) -> Results:
    results: Results = {}
    for line in path.read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        values = results.setdefault(row["work"], {})
        values[row["who"]] = min(row["value"], values.get(row["who"], row["value"]))
        units[f"{row['work']}/{row['who']}"] = row["unit"]
    return results


def table(heading: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading, ["---"] * len(heading), *rows])


def targets_table(targets: list[Target], runs: dict[str, Results]) -> str:
    rows = [[each.label, each.goal, *map(each.verdict, runs.values())] for each in targets]
    return table(["Work", "Target", *runs], rows)


def figures_table(compiler: str, results: Results, units: dict[str, str]) -> str:
    def figure(work: str, who: str) -> str:
        value = results[work][who]
        shown = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
        return f"{who}: {shown} {units[f'{work}/{who}']}".removesuffix(" count").removesuffix(
            " lines"
        )

    rows = [
        [f"`{work}`", "; ".join(figure(work, who) for who in results[work])] for work in results
    ]
    return table(["Work", f"With {compiler}"], rows)


def publish(tables: dict[str, str], targets: list[Target], runs: dict[str, Results]) -> None:
    page = DOCS / "performance.md"
    text = page.read_text(encoding="utf-8")
    for name, body in tables.items():
        before, _, after = re.split(
            rf"(?<=<!-- {name} -->\n)(.*?)(?=<!-- end)", text, maxsplit=1, flags=re.DOTALL
        )
        text = before + body + after
    page.write_text(text, encoding="utf-8")
    speeds = {
        target.label.replace("`", ""): {
            compiler: 1 / cost
            for compiler, results in runs.items()
            if (cost := target.cost(results))
        }
        for target in targets
        if target.chart
    }
    (DOCS / "performance.svg").write_text(draw_chart(speeds, list(runs)), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", type=Path)
    parser.add_argument("--publish", action="store_true", help="rewrite docs/performance.*")
    options = parser.parse_args()
    units: dict[str, str] = {}
    runs = {path.stem: read_results(path, units) for path in options.results}
    targets = read_targets()
    tables = {
        "figures": figures_table(*next(iter(runs.items())), units),
        "targets": targets_table(targets, runs),
    }
    print(*tables.values(), sep="\n")
    if options.publish:
        publish(tables, targets, runs)


if __name__ == "__main__":
    main()

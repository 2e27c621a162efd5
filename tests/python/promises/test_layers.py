"""Includes run one way, between the runtime's folders and between its modules."""

import re
from graphlib import TopologicalSorter

from harness import ROOT

FILES = sorted(ROOT.glob("runtime/*/gf_*"))
FOLDERS = {path.stem: path.parent.name for path in FILES}


def includes():
    """What each module, a header with its source, includes of the others."""
    found = {stem: set() for stem in FOLDERS}
    for path in FILES:
        stems = re.findall(r'#include "(gf_\w+)', path.read_text(encoding="utf-8"))
        found[path.stem] |= set(stems) - {path.stem}
    return found


def documented_layers():
    """What the architecture page lets each folder include."""
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `runtime/(\w+)/` \|.*\|(.*)\|$", page, re.MULTILINE)
    return {folder: set(re.findall(r"`(\w+)`", allowed)) for folder, allowed in rows}


def test_each_folder_includes_what_the_architecture_page_says():
    used = {folder: set() for folder in FOLDERS.values()}
    for stem, others in includes().items():
        used[FOLDERS[stem]] |= {FOLDERS[other] for other in others} - {FOLDERS[stem]}
    assert used == documented_layers()


def test_each_folder_includes_only_folders_listed_before_it():
    layers = documented_layers()
    order = list(layers)
    assert [name for at, name in enumerate(order) if not layers[name] <= set(order[:at])] == []


def test_no_modules_include_each_other_in_a_circle():
    assert len(list(TopologicalSorter(includes()).static_order())) == len(FOLDERS)


def test_the_runtime_fits_in_one_flat_folder():
    assert len({path.name for path in FILES}) == len(FILES)
    sources = [path for path in FILES if path.suffix == ".c"]
    assert [path.name for path in sources if not path.with_suffix(".h").exists()] == []

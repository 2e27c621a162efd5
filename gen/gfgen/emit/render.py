"""Renders templates."""

import re
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from gfgen.emit.runtime import included_stems, runtime_path
from gfgen.emit.template_cache import TemplateCache
from gfgen.emit.wrap import wrap_long_lines
from gfgen.model.build import Model
from gfgen.model.c_text import string_literal
from gfgen.model.cpp import lives, loops
from gfgen.resources import TEMPLATES

_WHITESPACE: dict[str, Any] = dict.fromkeys(
    ("trim_blocks", "lstrip_blocks", "keep_trailing_newline"), True
)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        undefined=StrictUndefined,
        auto_reload=False,
        bytecode_cache=TemplateCache(_WHITESPACE),
        **_WHITESPACE,
    )
    environment.filters["c_string"] = string_literal
    return environment


def render_unwrapped(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def render(template: str, **values: object) -> str:
    return wrap_long_lines(render_unwrapped(template, **values))


def _runtime_revision() -> str:
    core = runtime_path("gf_core.h").read_text(encoding="utf-8")
    revision: str = re.findall(r"#define GFI_REVISION (\d+)", core)[0]
    return revision


def render_project(model: Model, *, copies_runtime: bool = True) -> dict[str, str]:
    """The text of each generated file of the default form, by name, without its opening lines."""
    name = model.project.name
    values = vars(model) | {
        "concerns": model.concerns,
        "revision": _runtime_revision(),
        "copies_runtime": copies_runtime,
    }
    texts = {
        f"{name}_{concern}.{kind}": render(f"{concern}.{kind}.j2", **values)
        for concern in model.concerns
        for kind in "hc"
    }
    if model.project.handles:
        texts[f"{name}_handles.h"] = render("handles.h.j2", **values)
    # The runtime comes first, so that its variables cannot shadow a type of the schema.
    headers = [text for file, text in texts.items() if file.endswith(".h")]
    runtime_headers = sorted({f"{stem}.h" for text in headers for stem in included_stems(text)})
    texts[f"{name}.h"] = render("main.h.j2", **values, runtime_headers=runtime_headers)
    if model.project.cpp:
        texts[f"{name}.hpp"] = render(
            "main.hpp.j2", **values, lives=lives(model), loops=loops(model)
        )
    return texts

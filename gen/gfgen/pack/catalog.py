"""Looks up layouts, enum constants, and the types that data names with "$type"."""

import re
from pathlib import Path

from gfgen.errors import InputError, quote
from gfgen.model.build import Model, load_model
from gfgen.model.field_types import StructType
from gfgen.model.project import build_project
from gfgen.model.scope import Scope
from gfgen.model.types import build_types
from gfgen.model.wire import (
    Anything,
    Enumeration,
    Layout,
    Record,
    Shape,
    Stock,
    WireModel,
)
from gfgen.model.wire_build import build_wire
from gfgen.pack.errors import PackError
from gfgen.schema.source import read_schema
from gfgen.schema.tables import ContentTable, TypeTable

_PROBE = "GfgenPackProbe"
# A reader's name does not record these, so a loader could not follow them inside an `any`.
_NEEDS_A_FIELD = re.compile(r"\b(shared|asset|raw|object|string)\s*<|\[\s*\w")


def _needs_names(text: str) -> str:
    return f"every type in {quote(text)} needs its .NET name, from [content] or from 'dotnet'"


def _wire(model: Model) -> WireModel:
    return model.content.wire if model.content else WireModel({}, {}, {}, {})


class Catalog:
    def __init__(self, schema: Path) -> None:
        """Raises InputError for a bad schema."""
        self._schema = schema
        models = load_model(schema), load_model(Path(__file__).with_name("stock.toml"))
        self.files = models[0].project.inputs
        self.wire, self._stock = map(_wire, models)
        # By C name, as a game's type may have the name of one in stock.toml.
        self._layouts = {
            layout.shape.type.specifier: layout
            for wire in (self.wire, self._stock)
            for layout in wire.layouts.values()
        }
        self._constants = {
            enum.type.specifier: {constant.name: constant.value for constant in enum.constants}
            for model in models
            for enum in model.types.enums.values()
        }
        shapes = [entry.shape for entry in self.wire.entries.values()]
        self._named: dict[str, Shape | str] = {  # Or why the name cannot be used.
            **{name.name: s for s in shapes if isinstance(s, Record) for name in s.names},
            **self.wire.enums,
            **{name: entry.shape for name, entry in self.wire.entries.items()},
        }

    @property
    def own_entries(self) -> list[str]:
        return [name for name, e in self.wire.entries.items() if not isinstance(e.shape, Stock)]

    def layout(self, shape: Record) -> Layout:
        return self._layouts[shape.type.specifier]

    def base(self, layout: Layout) -> Layout | None:
        return self.wire.layouts[layout.base] if layout.base else None

    def field_names(self, layout: Layout) -> dict[str, bool]:
        """The keys that a type's table may have, with its bases', and whether each is stored."""
        base = self.base(layout)
        return {
            **dict.fromkeys((field.name for field in layout.struct.fields), False),
            **({"base": True, **self.field_names(base)} if base else {}),
            **dict.fromkeys((member.field.name for member in layout.members), True),
        }

    def is_stock(self, layout: Layout) -> bool:
        return self._stock.layouts.get(layout.shape.type.spelling) is layout

    def stock_layout(self, shape: Stock) -> Layout | None:
        return self._stock.layouts.get(shape.type.spelling.removeprefix("Gf"))

    def constants(self, shape: Enumeration) -> dict[str, int]:
        return self._constants[shape.type.specifier]

    def named(self, text: str) -> Shape:
        """A [content] entry, its .NET name, or a type as a field would spell it."""
        if text not in self._named:
            self._named[text] = self._resolve(text)
        found = self._named[text]
        if isinstance(found, str):
            raise PackError(found)
        return found

    def choose(self, declared: Shape, name: str, subclasses: bool) -> Shape:
        """The shape of a value that says it is a `name`, in a place for a `declared`."""
        if name == declared.type.spelling and not isinstance(declared, Anything):
            return declared
        chosen = self.named(name)
        if isinstance(declared, Anything):
            if not chosen.readers[0].is_known:
                raise PackError(_needs_names(name))
            return chosen
        if chosen.type == declared.type:
            return declared
        is_class = subclasses and isinstance(chosen, Record) and isinstance(declared, Record)
        if is_class and declared.type.spelling in self.wire.ancestors(chosen.type.spelling):
            return chosen
        raise PackError(f"expected the type {declared.type.spelling}, not {quote(name)}")

    def _resolve(self, text: str) -> Shape | str:
        """Gives the schema one more field, of this type, so that the model decides its shape."""
        if _NEEDS_A_FIELD.search(text):
            return f"{quote(text)} can be a field's type, but not a value's"
        schema = read_schema(self._schema)
        schema.document.type[_PROBE] = TypeTable.model_validate({"fields": {"value": text}})
        schema.document.content[_PROBE] = ContentTable.model_validate({"class": _PROBE})
        project, namer = build_project(schema)
        scope = Scope(schema, namer, project.collection_stem)
        layout = build_wire(scope, build_types(scope)).layouts[_PROBE]
        try:
            schema.diagnostics.raise_if_failed()
        except InputError as error:
            cause = str(error.args[0]).partition(": error: ")[2].partition("; if files do not")[0]
            return cause.replace(f" in {_PROBE}.value", "").replace(f"{_PROBE}.value", quote(text))
        shape = layout.members[0].slot.shape if layout.members else None
        if not shape or isinstance(shape, Anything):
            return f"a value's type cannot be {quote(text)}"
        if (
            isinstance(shape, Record)
            and isinstance(shape.type, StructType)
            and shape.type.stands_for
        ):
            return self.named(shape.type.stands_for.spelling)
        if isinstance(shape, Record) or not shape.readers[0].is_known:
            return _needs_names(text)
        return shape

"""The `[content]` entries: their public functions, their hooks and the schema's list of readers."""

from dataclasses import dataclass

from gfgen.model.content_facts import dotnet_literal, is_lookalike
from gfgen.model.content_readers import Readers
from gfgen.model.content_steps import Descriptor, Function
from gfgen.model.field_types import Builtin, FieldType, Named
from gfgen.model.naming import CNames
from gfgen.model.project import PATH, Project
from gfgen.model.scope import Scope
from gfgen.model.types import Types
from gfgen.model.wire import Entry, Enumeration, Record, Shape, Stock, WireModel
from gfgen.model.wire_build import build_wire
from gfgen.schema.positions import KeyPath

# By the first of these words in a stock asset's name, which also names its hooks' parameter.
_STOCK_HEADERS = {
    "material": ("gf_effect.h",),
    "sound": ("gf_media.h",),
    "effect": ("gf_effect.h",),
    "texture": ("gf_texture.h", "gf_pixels.h"),
    "font": ("gf_font.h",),
    "song": ("gf_media.h",),
    "video": ("gf_media.h",),
    "buffer": ("gf_buffer.h",),
    "declaration": ("gf_buffer.h",),
    "model": ("gf_model.h",),
}


@dataclass(frozen=True)
class Hooks:
    """`names` has `hooks`; and `load` and `run_load`, or the same for unload, if switched on."""

    c_type: str
    names: CNames
    has_load: bool
    has_unload: bool
    is_stock: bool
    variable: str
    descriptor: str
    functions: str  # The game's names for them, which tell one schema's stock hooks from another's.


@dataclass(frozen=True)
class Loadable:
    """A type of the schema that a file can choose."""

    c_type: str
    alias_of: str | None  # For an entry with `is`: the C type that `c_type` is a typedef of.
    load: str | None  # An enum has one only if it has an entry.
    offered: CNames  # It has `need`, if there is a `load` and no other name is in the way.
    from_any: str
    custom_read: str | None
    descriptor: str
    exported: str | None  # For a schema with a state, whose file loads assets by type.


@dataclass(frozen=True)
class Downcast:
    function: str
    base: str
    subclass: str
    descriptor: str


@dataclass(frozen=True)
class Content:
    """What templates/content.h.j2 and content.c.j2 print."""

    wire: WireModel
    names: CNames
    includes: tuple[str, ...]
    loadables: tuple[Loadable, ...]
    downcasts: tuple[Downcast, ...]
    hooks: tuple[Hooks, ...]
    stock_hooks: tuple[Hooks, ...]
    functions: tuple[Function, ...]
    descriptors: tuple[Descriptor, ...]
    readers: tuple[tuple[str, str], ...]  # A C string and a descriptor, in strcmp order.
    lookalikes: tuple[str, ...]  # Descriptors that a reader's name does not identify.
    foreign_subclasses: tuple[str, ...]  # The game's own structs, whose `base` must come first.
    asset_types: dict[FieldType, str]

    def asset_type(self, target: FieldType) -> str | None:
        """A `const GfiType *` for a state's file, or None if no `asset<target>` can be loaded."""
        if isinstance(target, Builtin):
            return f"&gfi_type_{target.spelling}"
        return self.asset_types.get(target)


def _hook_names(scope: Scope, entry: Entry) -> CNames:
    held = entry.shape.type
    is_stock = isinstance(entry.shape, Stock) and isinstance(held, Named)
    stem = scope.namer.stem(held.spelling.removeprefix("Gf") if is_stock else entry.name)
    patterns = {} if is_stock else {"hooks": "{t}_content_hooks"}
    for hook in entry.hooks:
        patterns |= {hook: f"{{t}}_on_{hook}", f"run_{hook}": f"{{t}}_run_{hook}_hook"}
    return scope.namer.claim_all(("content", entry.name), stem, **patterns)


def _stock_word(c_name: str) -> str:
    return next(word for word in _STOCK_HEADERS if word in c_name.lower())


def _hooks(wire: WireModel, entry: Entry, names: CNames, c_type: str, descriptor: str) -> Hooks:
    variable = wire.layouts[entry.name].struct.variable if entry.name in wire.layouts else "value"
    is_stock = isinstance(entry.shape, Stock)
    return Hooks(
        c_type=c_type,
        names=names,
        has_load="load" in entry.hooks,
        has_unload="unload" in entry.hooks,
        is_stock=is_stock,
        variable=_stock_word(c_type) if is_stock else variable,
        descriptor=descriptor,
        functions=" ".join(getattr(names, hook) for hook in sorted(entry.hooks)),
    )


def _loadable(scope: Scope, wire: WireModel, name: str, shape: Shape, descriptor: str) -> Loadable:
    path: KeyPath = ("content" if name in wire.entries else "enum", name)
    stem = scope.namer.stem(name)

    def claim(suffix: str) -> str:
        return scope.namer.claim(f"{stem.snake}_{suffix}", path)

    offered = CNames({})
    if name in wire.entries:
        scope.namer.offer_all(offered, path, stem, need="{t}_need")
    is_alias = not isinstance(shape, Record | Enumeration)
    is_custom = isinstance(shape, Record) and wire.layouts[name].custom
    return Loadable(
        c_type=scope.namer.claim(stem.pascal, path) if is_alias else shape.type.specifier,
        alias_of=shape.type.specifier if is_alias else None,
        load=claim("load") if name in wire.entries else None,
        offered=offered,
        from_any=claim("from_any"),
        custom_read=claim("read") if is_custom else None,
        descriptor=descriptor,
        exported=claim("asset_type_") if scope.document.state and name in wire.entries else None,
    )


def _downcasts(scope: Scope, wire: WireModel, descriptors: dict[str, str]) -> list[Downcast]:
    downcasts = []
    for name, layout in wire.layouts.items():
        for ancestor in wire.ancestors(name):
            base, subclass = wire.layouts[ancestor].struct.type, layout.struct.type
            short = subclass.stem.snake.removeprefix(scope.namer.stem("x").snake[:-1])
            function = scope.namer.claim(f"{base.stem.snake}_as_{short}", ("content", name))
            downcasts.append(Downcast(function, base.c_name, subclass.c_name, descriptors[name]))
    return downcasts


def _includes(wire: WireModel) -> tuple[str, ...]:
    headers = {"gf_content.h"}
    if any(layout.custom for layout in wire.layouts.values()):
        headers.add("gf_reader.h")
    for name in wire.stock:
        headers.update(_STOCK_HEADERS[_stock_word(name)])
    return tuple(sorted(headers))


def build_content(scope: Scope, project: Project, types: Types) -> Content | None:
    """None if the schema reads no content."""
    if not scope.document.content or not types.is_sound:
        return None
    wire = build_wire(scope, types)
    hooked = [(entry, _hook_names(scope, entry)) for entry in wire.entries.values() if entry.hooks]
    hooks_of: dict[FieldType, list[CNames]] = {}
    for entry, names in hooked:
        hooks_of.setdefault(entry.shape.type, []).append(names)
    with_defaults = {each.struct.type.spelling for each in types.defaults if each.statements}
    readers = Readers(scope.namer, wire, project.stem.snake, hooks_of, with_defaults)

    shapes: dict[str, Shape] = {**wire.enums, **{n: e.shape for n, e in wire.entries.items()}}
    descriptors = {name: readers.describe(each, ("content", name)) for name, each in shapes.items()}
    loadables = {
        name: _loadable(scope, wire, name, shape, descriptors[name])
        for name, shape in shapes.items()
        if not isinstance(shape, Stock)
    }
    listed = [(shape, descriptors[name]) for name, shape in shapes.items()]
    listed += [(stock, readers.describe(stock)) for stock in wire.stock.values()]
    lookalikes = dict.fromkeys(each for shape, each in listed if is_lookalike(wire, shape))
    by_name = {
        str(reader).encode(): (dotnet_literal((reader,)), descriptor)
        for shape, descriptor in reversed(listed)
        for reader in shape.readers
        if reader.is_known and descriptor not in lookalikes
    }
    c_types = {
        n: loadables[n].c_type if n in loadables else s.type.specifier for n, s in shapes.items()
    }
    hooks = tuple(
        _hooks(wire, e, names, c_types[e.name], descriptors[e.name]) for e, names in hooked
    )
    functions, all_descriptors = readers.finish()
    return Content(
        wire=wire,
        names=scope.namer.claim_all(
            PATH,
            project.stem,
            init="{t}_content_init",
            register="{t}_content_register",
            readers="{t}_content_readers",
            stock_hooks="{t}_content_stock_hooks",
            schema="{t}_content_schema",
        ),
        includes=_includes(wire),
        loadables=tuple(loadables.values()),
        downcasts=tuple(_downcasts(scope, wire, descriptors)),
        hooks=hooks,
        stock_hooks=tuple(each for each in hooks if each.is_stock),
        functions=functions,
        descriptors=all_descriptors,
        readers=tuple(entry for _, entry in sorted(by_name.items())),
        lookalikes=tuple(lookalikes),
        foreign_subclasses=tuple(
            layout.struct.type.c_name
            for name, layout in wire.layouts.items()
            if layout.struct.include and wire.ancestors(name)
        ),
        asset_types={
            **{stock.type: readers.describe(stock) for stock in wire.stock.values()},
            **{shapes[name].type: it.exported for name, it in loadables.items() if it.exported},
        },
    )

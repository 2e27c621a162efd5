"""Turns layouts into entries, and each read into a field's type."""

from collections import deque
from dataclasses import replace

from gfgen.csharp.draft import ANY, Entry, Field, Spelling, generic
from gfgen.csharp.entries import Entries
from gfgen.csharp.layouts import Layout, Layouts
from gfgen.csharp.names import identifier, type_name
from gfgen.csharp.readers import outline
from gfgen.csharp.readers.values import Load, Read
from gfgen.csharp.source import framework
from gfgen.csharp.source.syntax import Place, UnclearError
from gfgen.csharp.source.types import Type
from gfgen.model.naming import pascal_case
from gfgen.model.wire_names import XNA_READER

# A generic type may hold itself with ever longer arguments.
MAX_TYPE_SIZE = 12
_FORMS = {framework.LIST: "list", "[]": "array", framework.DICTIONARY: "map"}
_READERS = {"list": "ListReader`1", "array": "ArrayReader`1", "map": "DictionaryReader`2"}


def _named_asset(read: Read) -> Load | None:
    """The load that a string of the file is there for, if there is just one."""
    return read.loads[0] if len({(e.type, e.folder) for e in read.loads}) == 1 else None


class Content:
    def __init__(self, layouts: Layouts, entries: Entries) -> None:
        self._layouts = layouts
        self._entries = entries
        self._draft = entries.draft
        self.by_layout: dict[Layout, Entry] = {}
        self._unfilled: deque[Layout] = deque()
        self._wrappers: dict[Type, Entry] = {}
        self._groups: dict[tuple[object, ...], Entry] = {}
        self._families: set[Type] = set()
        self._roots: set[Type] = set()

    # What the schema must hold.

    def add_root(self, held: Type, place: Place | None) -> None:
        """For a type that a whole file holds."""
        if held in self._roots:
            return
        self._roots.add(held)
        if stock := framework.STOCK.get(held.name):
            self._draft.stock.add(stock)
        try:
            spelling = self.add_part(held, place)
            if held.kind == "enum":
                self._entries.enum(held, True).content = {}
            elif spelling != ANY and not stock and not isinstance(spelling[0], Entry):
                entry = self._entries.add(held)
                entry.name, entry.alias_of = entry.name + "Asset" * (len(spelling) == 1), spelling
        except UnclearError as problem:
            self._draft.warn(problem.place, f"{held} is left out: {problem.reason}")

    def add_part(self, held: Type, place: Place | None) -> Spelling:
        """For a type that a file holds after a reader index."""
        return self._indexed(held, place or self._layouts.program.files[0].start)

    def entry(self, layout: Layout) -> Entry:
        if layout not in self.by_layout:
            held, reader = layout.type, layout.reader
            is_own = held.kind in ("class", "struct") and self._layouts.of(held)[0] is layout
            entry = self._entries.add(held, None if is_own else reader)
            entry.content = {"reader": reader.dotnet} if reader else {}
            # A class may be its own reader, and a schema gives each .NET name once.
            if is_own and reader != held:
                entry.content[held.kind] = self._layouts.runtime_name(held)
            elif not is_own and reader and held.origin != "missing":
                stem = type_name(reader).replace("Reader", "") or "Reader"
                entry.name = stem + "Data" * (stem in (type_name(held), held.simple_name))
            self.by_layout[layout] = entry
            self._unfilled.append(layout)
        return self.by_layout[layout]

    def finish(self) -> None:
        while self._unfilled:
            layout = self._unfilled.popleft()
            self._fill(self.by_layout[layout], layout)

    def _fill(self, entry: Entry, layout: Layout) -> None:
        if layout.problem:
            self._draft.make_custom(entry, layout.problem.place, layout.problem.reason)
        if layout.base:
            entry.base = self.entry(self._layouts.of(layout.base)[0])
        for field in layout.fields or ():
            try:
                entry.fields.append(self._field(field, entry, is_hand_written=bool(layout.reader)))
            except UnclearError as problem:
                self._draft.make_custom(entry, problem.place, problem.reason)
                entry.comments.append(f"Left out: {field.name or 'a value'}, a {field.read.type}.")
        reads = (read for field in layout.fields or () for read in field.read.with_inner())
        unfit = [load for read in reads if not _named_asset(read) for load in read.loads]
        for load in dict.fromkeys(layout.loose_loads + unfit):
            call = f"Load<{load.type}>({load.name})"
            entry.comments.append(f"For a load hook: {load.place.short} calls {call}.")
            if load.type.is_settled:
                self.add_root(load.type, load.place)

    # Fields.

    def _field(self, field: outline.Field, owner: Entry, is_hand_written: bool) -> Field:
        folders: set[str] = set()
        made = Field(field.name, self._read(field, owner, folders, is_hand_written), doc=field.doc)
        if folders:
            made.keys["folder"] = folders.pop()
        read = field.read
        if read.cast and not isinstance(made.type[0], Entry):
            made.comment = f"C# casts it to {read.cast}."
        elif field.is_converted:
            made.comment = f"As it is in the file; {read.place.short} converts it."
        return made

    def _read(
        self, field: outline.Field, owner: Entry, folders: set[str], is_bare: bool
    ) -> Spelling:
        """`is_bare`: whether an asset's name has no reader index here, unless the type says so."""
        read, held = field.read, field.read.type
        if read.form == "optional":
            return generic("optional", self._group(field, field.inner, owner, folders))
        if read.form == "list":
            key, *rest = field.inner
            if key.read.is_key and rest and not any(_named_asset(e.read) for e in field.inner):
                value = self._group(field, rest, owner, folders)
                return generic("raw", generic("map", self._read(key, owner, folders, False), value))
            return generic("raw", generic("list", self._group(field, field.inner, owner, folders)))
        if load := _named_asset(read):
            folders.add(load.folder or "")
            return self._name(read, load, is_bare)
        if read.form == "external":
            asset = generic("asset", self._asset(held, read.place))
            return asset if is_bare else generic("raw", asset)
        if read.form == "shared":
            return generic("shared", self._indexed(held, read.place))
        if read.cast:
            enum = self._entries.enum(read.cast, True)
            sizes = (self._layouts.constants.integer_type(each) for each in (read.cast, held))
            if len({each and each.size for each in sizes}) == 1:
                return (enum,)
        if read.form == "slot":
            return self._slot(held, read.place)
        if read.form == "raw":
            bare = self._bare(held, read.place)
            return (
                bare
                if held.is_reference is False and self._is_value(held)
                else generic("raw", bare)
            )
        indexed = self._indexed(held, read.place)
        return generic("object", indexed) if indexed != ANY and self._is_value(held) else indexed

    def _is_value(self, held: Type) -> bool:
        """Whether the schema's type for it has no reader index by default."""
        is_foreign = not held.declared or held.kind == "enum"
        has_class_entry = is_foreign and not self._is_builtin(held) and self._layouts.of(held)
        return held.is_reference is False and not has_class_entry

    def _name(self, read: Read, load: Load, is_bare: bool) -> Spelling:
        asset = generic("asset", self._asset(load.type, load.place))
        if form := _FORMS.get(read.type.name):
            names = generic(form, asset)
            return generic("raw", names) if read.form == "raw" else names
        if (read.form == "raw") == is_bare:
            return asset
        return generic("object" if is_bare else "raw", asset)

    def _group(
        self, field: outline.Field, inner: list[outline.Field], owner: Entry, folders: set[str]
    ) -> Spelling:
        """The type for what one pass of a loop, or one branch, reads."""
        if len(inner) == 1:
            return self._read(inner[0], owner, folders, False)
        fields = [self._field(each, owner, is_hand_written=False) for each in inner]
        item = field.item if field.item and field.item.declared else None
        key = (item or owner, *((e.name, e.type, *e.keys.items()) for e in fields))
        if key not in self._groups:
            stem = owner.name + pascal_case(identifier(field.name, "Part"))
            name = stem + "Item" * (field.read.form == "list")
            entry = Entry(
                name, [], (*owner.order[:2], -1, len(self._groups)), owner.place, fields=fields
            )
            if item and item.declared and not self._layouts.catalog.readers_of(item):
                entry.name, entry.doc, entry.qualifiers = (
                    type_name(item),
                    item.declared.doc,
                    [owner.name],
                )
            self._draft.entries.append(entry)
            self._groups[key] = entry
        return (self._groups[key],)

    # Types.

    @staticmethod
    def _is_builtin(held: Type) -> bool:
        return held.name in framework.VALUES or held.name in framework.STOCK

    def _slot(self, held: Type, place: Place) -> Spelling:
        """As a member or an item: a class has a reader index, and a struct has none."""
        if held.name == framework.EXTERNAL_REFERENCE:
            return generic("object", generic("asset", self._asset(held.arguments[0], place)))
        if held.is_reference is None:
            raise UnclearError(
                place, f"{held} is not in the source, so it may be a class or a struct"
            )
        if held.is_reference:
            return self._indexed(held, place)
        bare = self._bare(held, place)
        return bare if self._is_value(held) else generic("raw", bare)

    def _asset(self, held: Type, place: Place) -> Spelling:
        for name, stock in framework.STOCK.items():
            stem = name.rpartition(".")[2]
            if held.name in (name, f"{stem}Content", f"Compiled{stem}Content"):
                return (stock,)
        return self._indexed(held, place)

    def _indexed(self, held: Type, place: Place) -> Spelling:
        """After a reader index, which may choose a subclass. `any` takes whatever it chooses."""
        held = self._layouts.at_run_time(held)
        self._check_size(held, place)
        if subclasses := framework.STOCK_SUBCLASSES.get(held.name):
            self._draft.stock.update(framework.STOCK[each] for each in subclasses)
            return ANY
        if self._is_builtin(held):
            return self._bare(held, place)
        layouts = self._layouts.of(held) if held.is_settled or not held.arguments else []
        if held.kind in ("class", "interface") and held.is_settled:
            self._add_family(held)
            if held.kind == "interface" or not self._layouts.is_uniform(held):
                if not held.is_abstract:
                    for layout in layouts:
                        self.entry(layout)
                return ANY
        is_collection = held.name in _FORMS or held.name == framework.NULLABLE
        if len(layouts) + is_collection + (held.kind == "enum") == 1:
            missing = held.first_with("missing") if is_collection else None
            if not missing:
                return (
                    self._collection(held, place)
                    if held.name in _FORMS
                    else self._bare(held, place)
                )
        for layout in layouts:
            self.entry(layout)
        if held.first_with("parameter"):
            raise UnclearError(place, f"the arguments of {held} are not written out")
        if held.origin == "missing" or (held.declared and not held.is_settled):
            missing = held.first_with("missing")
            self._draft.warn(
                place, f"{missing} is not in the source, so a file that holds one will not load"
            )
        for each in held.arguments:
            self._indexed(each, place)
        return ANY

    def _add_family(self, held: Type) -> None:
        """A generic subclass joins only where the source names it with its arguments."""
        if held not in self._families:
            self._families.add(held)
            for each in self._layouts.subtypes(held) if held.declared else ():
                if not each.arguments and not each.is_abstract:
                    for layout in self._layouts.of(self._layouts.at_run_time(each)):
                        self.entry(layout)

    @staticmethod
    def _check_size(held: Type, place: Place) -> None:
        if held.size > MAX_TYPE_SIZE:
            raise UnclearError(place, f"a type is made of more than {MAX_TYPE_SIZE} names")

    def _collection(self, held: Type, place: Place) -> Spelling:
        """One that a reader index selects, by a name that includes those of its items."""
        bare = self._bare(held, place)
        items = ((each, self._slot(each, place)) for each in held.arguments)
        if all(item != ANY or each.name == framework.OBJECT for each, item in items):
            return bare
        if held not in self._wrappers:
            reader = replace(held, name=XNA_READER + _READERS[_FORMS[held.name]])
            declared = next((each for each in held.arguments if each.declared), held)
            self._wrappers[held] = entry = self._entries.add(held, declared)
            entry.doc = f"A {held}, whose items have no layout in common."
            entry.fields = [Field("values", generic("raw", bare))]
            entry.content = {"reader": reader.dotnet, "class": held.dotnet}
        return (self._wrappers[held],)

    def _bare(self, held: Type, place: Place) -> Spelling:
        """Exactly this type, with nothing before it."""
        held = self._layouts.at_run_time(held)
        self._check_size(held, place)
        if name := framework.VALUES.get(held.name) or framework.STOCK.get(held.name):
            return (name,)
        layouts = self._layouts.of(held) if held.is_settled or not held.arguments else []
        if len(layouts) > 1:
            raise UnclearError(place, f"{held} has several readers, and no index says which")
        if layouts:
            return (self.entry(layouts[0]),)
        if held.kind == "enum":
            return (self._entries.enum(held, True),)
        if held.dotnet == "System.Byte[]":
            return ("bytes",)
        if form := "optional" if held.name == framework.NULLABLE else _FORMS.get(held.name):
            return generic(form, *(self._slot(each, place) for each in held.arguments))
        missing = held.first_with("missing")
        raise UnclearError(
            place, f"{missing} is not in the source" if missing else f"no field reads a bare {held}"
        )

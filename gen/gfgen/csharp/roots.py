"""Finds what the schema starts from: readers, calls of Load<T>, and the types asked for."""

import re
from collections.abc import Iterator
from contextlib import suppress

from tree_sitter import Node

from gfgen.csharp.content import Content
from gfgen.csharp.draft import Draft
from gfgen.csharp.layouts import Layouts
from gfgen.csharp.source import framework, syntax
from gfgen.csharp.source.declarations import Namespace, with_arity
from gfgen.csharp.source.files import File
from gfgen.csharp.source.program import Program
from gfgen.csharp.source.syntax import UnclearError
from gfgen.csharp.source.types import Context, Type, open_type
from gfgen.errors import InputError, did_you_mean, quote

_CALL = re.compile(
    rb"\b(Load(?:Localized)?|Read(?:Object|RawObject|SharedResource|ExternalReference))\s*<"
)


def _context(program: Program, file: File, node: Node) -> Context:
    part = program.declarations.part_around(file, node)
    top_level = Context(program.declarations.top_levels[file])
    context = Context.inside(part, open_type(part.declared)) if part else top_level
    names, around = [], node.parent
    while around and not (part and around == part.node):
        names += syntax.type_parameters(around) if around.type != "block" else []
        around = around.parent
    own = ((name, Type(name, origin="parameter")) for name in names)
    return Context(context.namespace, part, (*context.bindings, *own))


def _calls(program: Program, file: File) -> Iterator[tuple[str, Type, Node]]:
    for found in _CALL.finditer(file.code):
        name = file.root.descendant_for_byte_range(*found.span(1))
        node = name.parent if name and name.type == "identifier" else None
        if node and node.type == "generic_name" and len(given := syntax.type_arguments(node)) == 1:
            holder = node.parent.child_by_field_name("expression") if node.parent else None
            # Unity's Resources.Load reads no content file.
            if syntax.simple_name(holder) != "Resources":
                yield found[1].decode(), program.type(given[0], _context(program, file, node)), node


def _asked(program: Program, node: Node, written: str) -> Type:
    """A type on the command line: no `using` applies, and any unique ending of a name will do."""
    if node.type == "array_type":
        return Type("[]", (_asked(program, syntax.field(node, "type"), written),))
    arguments = tuple(_asked(program, each, written) for each in syntax.type_arguments(node))
    qualifier = syntax.text(node.child_by_field_name("qualifier"))
    ending = f".{qualifier}.{with_arity(syntax.simple_name(node), len(arguments))}".replace(
        "..", "."
    )
    types = program.declarations.types
    found = [each for name, each in types.items() if f".{name.replace('+', '.')}".endswith(ending)]
    found = [each for each in found if f".{each.name.replace('+', '.')}" == ending] or found
    if len(found) > 1:
        names = " or ".join(each.name for each in found)
        raise InputError(f"gfgen import: error: --type {quote(written)} may be {names}")
    if found and len(found[0].parameters) == len(arguments):
        return Type(found[0].name, arguments, declared=found[0])
    known = program.type(node, Context(Namespace("", None)))
    if found or known.origin != "found":
        short = syntax.simple_name(node)
        is_generic = any(each.simple_name == short and each.parameters for each in types.values())
        advice = did_you_mean(short, (each.simple_name for each in types.values()))
        advice = f"; give its arguments, as in '{short}<int>'" if is_generic else advice
        shown = quote(syntax.text(node))
        raise InputError(f"gfgen import: error: --type: the source has no type {shown}{advice}")
    return Type(known.name, arguments)


def asked_type(program: Program, written: str) -> Type:
    root = syntax.parse(f"_ = typeof({written.replace('+', '.')});")
    found = [each for each in syntax.descendants(root) if each.type == "typeof_expression"]
    if root.has_error or len(found) != 1 or len(syntax.parts(root)) != 1:
        raise InputError(f"gfgen import: error: --type {quote(written)} is not a C# type")
    return _asked(program, syntax.parts(found[0])[0], written)


def add_roots(layouts: Layouts, content: Content, draft: Draft, asked: list[str]) -> None:
    program, catalog = layouts.program, layouts.catalog
    wanted = [asked_type(program, each) for each in sorted(set(asked))]
    for reader in catalog.readers + [each for each in wanted if catalog.target(each)]:
        if not reader.first_with("parameter"):
            content.entry(layouts.of_reader(reader))
    for held in wanted:
        if not catalog.target(held):
            content.add_root(held, held.declared.place if held.declared else None)
    for file in program.files:
        for name, held, node in _calls(program, file):
            if held.first_with("parameter") or held.name in framework.OTHER_CLASSES:
                continue
            if name.startswith("Load"):
                content.add_root(held, file.place(node))
            elif name != "ReadRawObject" or held.is_settled:
                # So that a custom reader has the types that it needs.
                with suppress(UnclearError):
                    content.add_part(held, file.place(node))
    content.finish()

    used = {layout.reader.name for layout in content.by_layout if layout.reader}
    used |= {
        b.name
        for name in used
        for b in program.lineage(open_type(program.declarations.types[name]))
    }
    for reader in catalog.readers:
        if reader.declared and reader.name not in used:
            advice = "nothing in the source gives its type arguments; name them with --type"
            draft.warn(reader.declared.place, f"{reader} is left out: {advice}")

"""Runs one reader."""

from dataclasses import dataclass

from gfgen.csharp.readers.calls import parameters
from gfgen.csharp.readers.machine import JumpError
from gfgen.csharp.readers.outline import Field, outline
from gfgen.csharp.readers.statements import Statements
from gfgen.csharp.readers.storage import forget_numbers
from gfgen.csharp.readers.stream import Argument
from gfgen.csharp.readers.values import NULL, STREAM, Frame, Instance, Load, Service, Value
from gfgen.csharp.source import syntax
from gfgen.csharp.source.constants import Constants
from gfgen.csharp.source.program import Program
from gfgen.csharp.source.syntax import UnclearError
from gfgen.csharp.source.types import Context, Type


@dataclass
class Followed:
    base: Type | None  # The class that it reads first, with ReadRawObject.
    fields: list[Field]
    loose_loads: list[Load]


def _run(
    program: Program, constants: Constants, reader: Type, target: Type, existing: Value
) -> Followed:
    assert reader.declared
    part, this = reader.declared.parts[0], Instance(reader, 0, is_new=True)
    machine = Statements(
        program, constants, Frame(Context.inside(part, reader), part.file, this, frozenset())
    )
    for each in machine.methods(reader, "Initialize", this):
        if len(parameters(each.node)) == 1:
            machine.call(each, [Argument(Service("readers"), None, each.node)], each.node)
    forget_numbers(this)  # One reader reads many objects, and each may change its fields.
    reads = [
        each
        for each in machine.methods(reader, "Read", this)
        if "override" in syntax.modifiers(each.node) and len(parameters(each.node)) == 2
    ]
    if not reads:
        raise UnclearError(reader.declared.place, "its Read method is not in the source")
    # The framework calls the overload for `object`, which by default calls the other.
    read = min(
        reads, key=lambda each: "object" not in syntax.text(parameters(each.node)[1]).split()
    )
    arguments = [Argument(STREAM, None, read.node), Argument(existing, target, read.node)]
    result = machine.run(read, arguments)

    root, base = result if isinstance(result, Instance) else None, None
    first = next(iter(machine.reads), None)
    fills_root = root and first and first.form == "raw" and first.into is root
    if first and fills_root and first.type in program.lineage(target)[1:]:
        base = machine.reads.pop(0).type
    return Followed(base, outline(machine.reads, root), machine.loose_loads)


def follow(program: Program, constants: Constants, reader: Type, target: Type) -> Followed:
    """Raises UnclearError if fields cannot describe what it reads."""
    assert reader.declared
    for each in program.lineage(reader):
        if each.declared:
            program.check_whole(each.declared)
    try:
        try:
            return _run(
                program,
                constants,
                reader,
                target,
                NULL if target.kind != "struct" else Instance(target, 0),
            )
        except JumpError:
            # The reader of a base class may insist on an object to fill.
            return _run(program, constants, reader, target, Instance(target, 0))
    except JumpError as jump:
        raise UnclearError(jump.place, "it always throws") from None
    except RecursionError:
        raise UnclearError(reader.declared.place, "its code nests too deeply") from None

"""All that a schema says about data: what the types header holds."""

import re
from dataclasses import dataclass

from gfgen.errors import quote
from gfgen.model.checks import TypeCheck, build_checks
from gfgen.model.constants import NamedNumber
from gfgen.model.defaults import Assigner, Defaults, build_defaults
from gfgen.model.enums import Enum, build_enum
from gfgen.model.field_types import FieldType, StockAsset, StructType
from gfgen.model.lookups import Lookup, build_lookups
from gfgen.model.naming import snake_case
from gfgen.model.records import Record, order_records
from gfgen.model.renames import check_renames
from gfgen.model.reserved import can_name_variable
from gfgen.model.scope import Scope
from gfgen.model.steps import Step
from gfgen.model.structs import Field, Struct, build_field, build_struct, declare_struct

# The type of a state's field that holds objects. The states' own model resolves it.
STATE_MEMBER = re.compile(r"\s*(pool|cache|tasks)\s*<\s*(.*?)\s*>\s*")


@dataclass(frozen=True)
class HandleType:
    c_name: str
    target: str
    bits: str
    from_bits: str


@dataclass(frozen=True)
class PlainFields:
    """A state's fields, other than its pools, caches and task pools."""

    fields: tuple[Field, ...]
    defaults: tuple[Step, ...]


@dataclass(frozen=True)
class Types:
    constants: tuple[NamedNumber, ...]
    enums: dict[str, Enum]
    structs: dict[str, Struct]  # Each after those that it holds.
    roots: dict[str, FieldType]  # The content entries that have `is`.
    records: tuple[Record, ...]
    handles: dict[str, HandleType]  # By C name.
    defaults: tuple[Defaults, ...]
    checks: tuple[TypeCheck, ...]
    plain_fields: dict[str, PlainFields]  # By state.
    lookups: tuple[Lookup, ...]
    stock_assets: tuple[StockAsset, ...]  # Those that a field or a root mentions.
    includes: tuple[str, ...]
    uses_any: bool
    is_sound: bool  # False after an error for a type that holds itself or nests too deep.


def _declare(scope: Scope) -> dict[str, Enum]:
    enums = {}
    for name, enum_table in scope.document.enum.items():
        if scope.namer.check_spelling(name, ("enum", name)):
            enums[name] = build_enum(scope, name, enum_table)
            scope.declared[name] = enums[name].type
        else:
            scope.mark_unusable(name)
    for name, table in scope.document.type.items():
        if name in enums:
            other = scope.diagnostics.cite(("enum", name))
            scope.error(("type", name), f"{quote(name)} is also the name of the enum at {other}")
        elif scope.namer.check_spelling(name, ("type", name)):
            scope.declared[name] = declare_struct(scope, name, table)
        else:
            scope.mark_unusable(name)
    return enums


def _build_structs(scope: Scope) -> dict[str, Struct]:
    declared = [each for each in scope.declared.values() if isinstance(each, StructType)]
    c_names = {each.c_name for each in declared}
    structs = {}
    for struct_type in declared:
        # Generated functions have two or more words, so one word cannot hide any of them.
        variable = snake_case(struct_type.spelling).split("_")[-1]
        if variable in c_names or not can_name_variable(variable):
            variable = "object"
        structs[struct_type.spelling] = build_struct(scope, struct_type, variable)
    return structs


def _handles(scope: Scope, structs: dict[str, Struct]) -> dict[str, HandleType]:
    document, handles = scope.document, {}
    stems = {name: struct.type.stem for name, struct in structs.items()}
    for name, task in document.task.items():
        if task.agent and name not in stems and scope.namer.check_spelling(name, ("task", name)):
            stems[name] = scope.namer.stem(name)
    for name, stem in stems.items():
        issuers = []
        if name in document.pool or name in document.cache:
            issuers.append(("pool" if name in document.pool else "cache", stem))
        if name in document.task:
            issuers.append(("task", stem.task))
        for table, issued in issuers:
            names = scope.namer.claim_all(
                (table, name),
                issued,
                type=issued.handle,
                bits="{t}_handle_bits",
                from_bits="{t}_handle_from_bits",
            )
            handles[names.type] = HandleType(names.type, issued.pascal, names.bits, names.from_bits)
    return handles


def _plain_fields(scope: Scope, state: str) -> tuple[Field, ...]:
    fields = (
        build_field(scope, ("state", state, "fields", name), table)
        for name, table in scope.document.state[state].fields.items()
        if not STATE_MEMBER.fullmatch(table.type)
    )
    return tuple(filter(None, fields))


def build_types(scope: Scope) -> Types:
    if not scope.document.model_fields_set:
        scope.diagnostics.warning((), "the schema is empty, so the code has no types")
    check_renames(scope)
    enums = _declare(scope)
    structs = _build_structs(scope)
    roots = {
        name: root
        for name, table in scope.document.content.items()
        if table.is_ is not None and name not in structs and name not in enums
        if (root := scope.root(name))
    }
    plain = {state: _plain_fields(scope, state) for state in scope.document.state}
    ordered = order_records(scope, structs)
    records, structs = ordered or ((), structs)
    assigner = Assigner(scope, enums, structs)
    defaults = build_defaults(assigner, structs)
    return Types(
        constants=tuple(scope.constants.values()),
        enums=enums,
        structs=structs,
        roots=roots,
        records=records,
        handles=_handles(scope, structs),
        defaults=defaults,
        checks=build_checks(scope, enums, structs, defaults),
        plain_fields={
            state: PlainFields(fields, assigner.steps(state, fields))
            for state, fields in plain.items()
        },
        lookups=build_lookups(scope),
        stock_assets=tuple(scope.stock_assets.values()),
        includes=tuple(dict.fromkeys(each.include for each in structs.values() if each.include)),
        uses_any=scope.uses_any,
        is_sound=ordered is not None,
    )

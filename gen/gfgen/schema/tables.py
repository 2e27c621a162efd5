"""The tables and keys of a schema. Each docstring is also the help that editors show."""

from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetJsonSchemaHandler,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)
from pydantic_core import CoreSchema, PydanticCustomError

MAX_OBJECTS = 1 << 27
MAX_ALIGN = 4096
CONSTANT_NAME = "^[A-Za-z][A-Za-z0-9_]*$"


def _expecting(description: str) -> WrapValidator:
    """Gives a union one plain error, in place of one for each of its branches."""

    def validate(value: object, handler: ValidatorFunctionWrapHandler) -> object:
        try:
            return handler(value)
        except ValidationError:
            raise PydanticCustomError("expected", description) from None

    return WrapValidator(validate)


class _OrConstant:
    """Tells editors that a constant's name will do. `counts.py` has replaced it before this."""

    @classmethod
    def __get_pydantic_json_schema__(
        cls, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        return {"anyOf": [handler(schema), {"type": "string", "pattern": CONSTANT_NAME}]}


Count = Annotated[int, Field(ge=1, le=MAX_OBJECTS), _OrConstant]
Names = Annotated[str | list[str], _expecting("a name or a list of names")]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)


class ProjectTable(Table):
    """Names for the generated code as a whole."""

    name: str | None = Field(
        None, description="Starts each file's name. Default: the schema file's stem."
    )
    prefix: str | None = Field(
        None, description="Goes on every generated name and hook: ShBullet, sh_bullet_acquire."
    )
    output: Literal["files", "single"] = Field(
        "files", description="single writes only NAME.h and NAME.c, with the runtime inside."
    )
    include: list[str] = Field([], description="Files with more tables, relative to this one.")
    handles: bool = Field(
        False, description="Also writes NAME_handles.h, which the game's own headers may include."
    )
    cpp: bool = Field(False, description="Also writes NAME.hpp, with range loops for C++17.")


class EnumTable(Table):
    """An integer type with named constants."""

    values: Annotated[
        list[str] | dict[str, int], _expecting("a list of names, or a table of name = integer")
    ] = Field(description="Names numbered from 0, or a table of name = integer.")
    type: str = Field("i32", description="The integer type: i8 to i64, or u8 to u64.")
    doc: str = Field("", description="Becomes the enum's comment.")
    dotnet: Names | None = Field(None, description="The enum's full .NET name, for content files.")
    was: dict[str, str] = Field({}, description='Values renamed since a save, as Old = "New".')


class FieldTable(Table):
    """A field, with more than its type."""

    type: str = Field(description="The field's type, such as f32, vec2 or list<Item>.")
    default: Any = Field(None, description="The value in a new object. Default: zero.")
    doc: str = Field("", description="Becomes the field's comment.")
    keep: bool = Field(
        False, description="In a cache, holds what the create hook made through every get."
    )
    stored: bool = Field(True, description="False for a field that content files do not hold.")
    c_default: str | None = Field(
        None, description="The default as a C constant expression, for a pointer or a header type."
    )
    bits: Annotated[int, Field(ge=1, le=64), _OrConstant] | None = Field(
        None, description="In a header type: the member is a bit-field of this width."
    )
    saved: bool = Field(True, description="False for a field that saves and checksums leave out.")
    was: Names | None = Field(None, description="The field's earlier names, for old saves.")
    folder: str | None = Field(
        None, description="For asset<T>: the file holds a plain name under this folder of the root."
    )


def _field_table(value: object) -> object:
    if isinstance(value, str):
        return {"type": value}
    if not isinstance(value, dict):
        raise PydanticCustomError("expected", 'a type in quotes, or a table with type = "..."')
    return value


FieldEntry = Annotated[
    FieldTable, BeforeValidator(_field_table, json_schema_input_type=str | FieldTable)
]


class TypeTable(Table):
    """A struct."""

    doc: str = Field("", description="Becomes the struct's comment.")
    fields: dict[str, FieldEntry] = Field(
        {}, description="name = type, in the order of the struct and of content files."
    )
    base: str | None = Field(None, description="A type to embed as a first member named base.")
    align: Annotated[int, Field(ge=1, le=MAX_ALIGN), _OrConstant] | None = Field(
        None, description="The least alignment in bytes, a power of two."
    )
    c_name: str | None = Field(None, description="The struct's name in C.")
    header: str | None = Field(
        None, description="The game's header that defines this struct: it is included instead."
    )
    is_: str | None = Field(
        None,
        alias="is",
        description="With header: the fixed-size built-in that this struct stands for.",
    )
    partial: bool = Field(
        False, description="With header: saves hold the listed fields, and nothing else of it."
    )
    was: Names | None = Field(None, description="The type's earlier names, for old saves.")
    reflect: bool = Field(
        False, description="Adds a table of the fields, and a function that writes them as JSON."
    )


class PoolTable(Table):
    """A pool of the type with this name."""

    capacity: Count | None = Field(
        None, description="Slots made at init. Default: 256, or the limit if that is less."
    )
    limit: Count | None = Field(
        None, description="The most live objects. Equal to capacity: never allocates again."
    )
    layout: Literal["stable", "compact", "soa"] = Field(
        "stable",
        description="stable acquires fastest; compact iterates fastest; soa is an array per field.",
    )
    threads: bool = Field(
        False, description="Makes acquire, release and resolve safe from any thread (stable only)."
    )
    hooks: list[Literal["acquire", "release"]] = Field(
        [], description="Functions that the game defines and the pool calls."
    )
    deferred: bool = Field(
        False, description="Adds release_later, whose objects stay readable until a flush."
    )


class CacheTable(Table):
    """Named pools of the type with this name, each cloned from a prefab."""

    max_idle: Count = Field(32, description="The most idle objects that a named pool keeps.")
    hooks: list[Literal["create", "get", "put", "destroy"]] = Field(
        [], description="Functions that the game defines and the cache calls."
    )


class TaskTable(Table):
    """A task pool whose payload is the type with this name, or one with a stock agent."""

    agent: Literal["download", "web_request", "load"] | None = Field(
        None, description="A stock agent, which needs no payload type and no agent code."
    )
    agents: Annotated[int, Field(ge=0, le=MAX_OBJECTS), _OrConstant] | None = Field(
        None, description="Agents made at init. Default: 1; for download and load, 3."
    )
    max_agents: (
        Annotated[
            Count | Literal["unlimited"],
            _expecting(f'a number from 1 to {MAX_OBJECTS}, or "unlimited"'),
        ]
        | None
    ) = Field(None, description="Update adds agents up to this when tasks wait. Default: never.")
    state: str | None = Field(None, description="A type that each agent holds as agent->state.")
    hooks: list[
        Literal["init", "reset", "shutdown", "finish", "start", "progress", "success", "failure"]
    ] = Field(
        [],
        description="Optional functions that the game defines and the task pool calls. The first "
        "three are for the game's own agents, and the last four for stock agents.",
    )
    delays: bool = Field(False, description="Adds add_delayed, for tasks that start after a time.")


class ContentTable(Table):
    """A content reader for the type or stock asset with this name."""

    reader: Names | None = Field(
        None, description="The .NET name of a hand-written reader, whose layout the fields give."
    )
    class_: Names | None = Field(
        None, alias="class", description="The full name of the .NET class that this type reads."
    )
    struct: Names | None = Field(
        None, description="The full name of the .NET struct that this type reads."
    )
    is_: str | None = Field(
        None, alias="is", description="A collection or a primitive that is a file's root."
    )
    custom: bool = Field(False, description="The game writes the read function itself.")
    hooks: list[Literal["load", "unload"]] = Field(
        [], description="Functions that the game defines, run for every instance."
    )


class MemberTable(FieldTable):
    """A state's field, which may also be a pool<T>, a cache<T> or a tasks<T>."""

    capacity: Count | None = Field(
        None, description="For pool<T>: slots made at init. Default: as [pool.T] says."
    )


MemberEntry = Annotated[
    MemberTable, BeforeValidator(_field_table, json_schema_input_type=str | MemberTable)
]


class StateTable(Table):
    """All that a game simulates, so that one call rolls it back, checksums it or saves it."""

    doc: str = Field("", description="Becomes the struct's comment.")
    version: Annotated[int, Field(ge=0, le=0xFFFFFFFF), _OrConstant] = Field(
        0, description="The game's own number, stored in saves. A higher one is refused."
    )
    hooks: list[Literal["check", "load"]] = Field(
        [], description="Functions that the game defines and a load calls."
    )
    fields: dict[str, MemberEntry] = Field(
        {}, description="name = type: plain fields, pools, caches and task pools."
    )
    was: Names | None = Field(None, description="The state's earlier names, for old saves.")


class Document(Table):
    """A gfgen schema."""

    project: ProjectTable = Field(
        default_factory=lambda: ProjectTable.model_validate({}), description=ProjectTable.__doc__
    )
    const: dict[str, int] = Field({}, description="C constants, usable wherever a count goes.")
    enum: dict[str, EnumTable] = Field({}, description="Enums, by name.")
    type: dict[str, TypeTable] = Field({}, description="Structs, by name.")
    pool: dict[str, PoolTable] = Field({}, description="Pools, by their type's name.")
    cache: dict[str, CacheTable] = Field({}, description="Caches, by their type's name.")
    task: dict[str, TaskTable] = Field({}, description="Task pools, by their payload's name.")
    content: dict[str, ContentTable] = Field({}, description="Readers, by their type's name.")
    state: dict[str, StateTable] = Field({}, description="States, by name.")

"""What operators give for symbols."""

from gfgen.csharp.readers.stream import join_text
from gfgen.csharp.readers.values import (
    NULL,
    Constant,
    Datum,
    Function,
    Instance,
    IsFilled,
    Name,
    Reflected,
    Service,
    Unknown,
    Value,
    blurred,
    sources,
)
from gfgen.csharp.source import constants, framework


def is_null(value: Value) -> Value:
    match value:
        case Constant():
            return Constant(value == NULL)
        case Instance(may_be_null=False) | Service() | Function() | Reflected():
            return Constant(False)
        case Datum(read) if read.form == "raw":
            return Constant(False)
        case Datum(read) | Name("", read) if framework.STRING in read.type.dotnet:
            return IsFilled(read, False)
    return Unknown()


def negate(value: Value) -> Value:
    match value:
        case Constant(bool(truth)):
            return Constant(not truth)
        case IsFilled(read, expected):
            return IsFilled(read, not expected)
        case Datum(read) if read.type.name == framework.BOOLEAN:
            return IsFilled(read, False)
    return blurred(value)


def binary(sign: str, left: Value, right: Value) -> Value:
    if sign == "!=":
        return negate(binary("==", left, right))
    match sign, left, right:
        case ("==", other, Constant(None)) | ("==", Constant(None), other):
            return is_null(other)
        case _, Constant(a), Constant(b):
            result = constants.operate(sign, a, b)
            return Unknown() if result is None else Constant(result)
        case "==", Reflected(), Reflected():
            return Constant(left == right)
        case "==", Datum(read), Constant(bool(truth)):
            return IsFilled(read, truth)
        case "==" | ">", IsFilled(read, True) | Datum(read) | Name("", read), Constant(0 | ""):
            return IsFilled(read, sign == ">")
        case "+", _, _:
            return join_text([left, right])
    return Unknown(None, sources(left, right))

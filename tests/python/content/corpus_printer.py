"""Writes C that prints a schema's own types as JSON, on top of xnbdump's code."""

from gfgen.model.wire import Anything, Enumeration, Items, Maybe, Pairs, Primitive, Record, Stock


def _builtin(spelling, address, key):
    return f"dump_any(dump, {key}, (GfAny){{&gfi_type_{spelling}, {address}}});"


def _value(shape, place, key, depth=0):
    i = f"i{depth}"

    def unless_null(pointer, statements):
        return f"if ({pointer}) {{ {statements} }} else {{ json_null(json, {key}); }}"

    def each_item(statements):
        loop = f"for (size_t {i} = 0; {i} < {place}.count; {i}++) {{ {statements} }}"
        array = f"json_open(json, {key}, '['); {loop} json_close(json, ']');"
        return unless_null(f"{place}.items", array)

    def inner(slot, member=""):
        return _value(slot.shape, f"{place}.items[{i}]{member}", "NULL", depth + 1)

    match shape:
        case Anything():
            return f"dump_any(dump, {key}, {place});"
        case Record() if not shape.is_reference:
            members = f"members_{shape.type.spelling}(dump, json, &{place});"
            return f"json_open(json, {key}, '{{'); {members} json_close(json, '}}');"
        case Record() | Stock() | Primitive() if shape.type.by_pointer:
            return f"dump_any(dump, {key}, gfi_object_any({place}));"
        case Primitive(builtin=builtin) | Enumeration(integer=builtin):
            printed = _builtin(builtin.spelling, f"&{place}", key)
            return unless_null(f"{place}.data", printed) if shape.is_reference else printed
        case Maybe():
            value = _value(shape.value.shape, f"{place}.value", key, depth)
            return unless_null(f"{place}.has_value", value)
        case Items():
            return each_item(inner(shape.item))
        case Pairs():
            pair = inner(shape.key, ".key") + inner(shape.value, ".value")
            return each_item(f"json_open(json, NULL, '['); {pair} json_close(json, ']');")
    raise NotImplementedError(shape)


def printer_source(wire):
    """Defines dump_asset. Build xnbdump's own with -Ddump_asset=dump_stock."""
    lines = ['#include "stock.h"', '#include "values.h"', '#include "gf_builtins.h"']
    lines.append("void dump_stock(Dump *dump, const char *key, GfAny any);")
    for name, layout in wire.layouts.items():
        lines.append(f"static void members_{name}(Dump *dump, Json *json, {name} *it) {{")
        lines.append(f"members_{layout.base}(dump, json, &it->base);" if layout.base else "")
        for member in layout.members:
            field = member.field.name
            lines.append(_value(member.slot.shape, f"it->{field}", f'"{field}"'))
        lines.append("(void)json; }")
    lines.append("void dump_asset(Dump *dump, const char *key, GfAny any) {")
    for name in (name for name in wire.layouts if name in wire.entries):
        lines.append(
            f'if (strcmp(gf_any_type_name(any), "{name}") == 0) {{'
            f'  if (dump_open(dump, key, any.value_, "{name}")) {{'
            f"    members_{name}(dump, &dump->json, any.value_); json_close(&dump->json, '}}');"
            "} return; }"
        )
    return "\n".join([*lines, "dump_stock(dump, key, any); }\n"])

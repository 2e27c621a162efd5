"""Writes and reads saves as docs/save-format.md describes them, without gfgen's help."""

import struct
import zlib

import cbor2

from harness import build, generate, run

NUMBERS = {
    "u8": (64, "B"),
    "u16": (69, "H"),
    "u32": (70, "I"),
    "u64": (71, "Q"),
    "i8": (72, "b"),
    "i16": (77, "h"),
    "i32": (78, "i"),
    "i64": (79, "q"),
    "f32": (85, "f"),
    "f64": (86, "d"),
}


def typed(kind, values):
    tag, letter = NUMBERS[kind]
    return cbor2.CBORTag(tag, struct.pack(f"<{len(values)}{letter}", *values))


def untyped(array):
    letter = next(letter for tag, letter in NUMBERS.values() if tag == array.tag)
    return [value for (value,) in struct.iter_unpack(f"<{letter}", array.value)]


def numbers(kind, *values):
    return {"type": kind, "data": typed(kind, values)}


def bools(*values):
    return {"type": "bool", "data": typed("u8", values)}


def enum(name, kind, *values):
    return {"type": "enum", "name": name, "data": typed(kind, values)}


def text(length, *values):
    data = b"".join(value.ljust(length, b"\0") for value in values)
    return {"type": "string", "length": length, "data": data}


def array(length, items):
    return {"type": "array", "length": length, "items": items}


def record(name, /, **fields):
    return {"type": "struct", "name": name, "fields": fields}


def optional(flags, value):
    return {"type": "optional", "fields": {"has_value": bools(*flags), "value": value}}


def pool(objects, generations, live, free, /, **changes):
    lists = {"generations": generations, "live": live, "free": free}
    return {
        "type": "pool",
        "used": len(generations),
        "first_generation": 10,
        **{key: typed("u32", values) for key, values in lists.items()},
        "objects": objects,
        **changes,
    }


def sealed(body):
    return body + zlib.crc32(body).to_bytes(4, "big")


def encoded(fields, /, **changes):
    save = {"gfgen": "save", "format": 1, "state": "World", "version": 0, "enums": {}}
    save |= {"fields": fields, "assets": [], **changes, "crc32": 0xFFFFFFFF}
    return sealed(cbor2.dumps(save)[:-4])


def decoded(data):
    save = cbor2.loads(data)
    assert save["crc32"] == zlib.crc32(data[:-4])
    return save


def values(column):
    """A column's data as plain lists."""
    if "fields" in column:
        return {name: values(field) for name, field in column["fields"].items()}
    if "items" in column:
        return values(column["items"])
    if column["type"] == "string":
        data, length = column["data"], column["length"]
        return [data[at : at + length].rstrip(b"\0") for at in range(0, len(data), length)]
    return untyped(column["data"])


RESAVER = """
    #include <stdio.h>

    #include "game.h"

    %s

    int main(void) {
        static World world, fields;
        GfError error;
        world_init(&world, NULL);
        set_up(&world);
        GfResult peeked = world_peek_file(&fields, "in.sav", NULL);
        if (world_load_file(&world, "in.sav", &error) == GF_OK) {
            world_save_file(&world, "out.sav", &error);
        }
        puts(gf_result_name(peeked));
        puts(gf_result_name(error.code));
        fputs(error.message, stdout);
        world_destroy(&world);
        return 0;
    }
"""


class Resaver:
    """A game that loads a save and saves it again, which shows what the load made of it."""

    def __init__(self, folder, schema, code="static void set_up(World *world) { (void)world; }"):
        self.folder = folder
        self.program = build(generate(folder, schema), RESAVER % code)

    def _run(self, data):
        (self.folder / "in.sav").write_bytes(data)
        done = run([self.program], cwd=self.folder, timeout=60)
        assert (done.returncode, done.stderr) == (0, "")
        self.peeked, code, message = done.stdout.split("\n", 2)
        return code, message

    def load(self, data):
        assert self._run(data) == ("GF_OK", "")
        assert self.peeked == "GF_OK"
        return decoded((self.folder / "out.sav").read_bytes())["fields"]

    def refusal(self, data):
        return "{}: {}".format(*self._run(data))

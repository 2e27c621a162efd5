"""Random schemas with awkward names. Most are valid, and the rest nearly so."""

import json
import random

from gfgen.model.builtins import ALIASES, BUILTINS, STOCK_ASSETS

TYPE_NAMES = """
    Bullet Enemy HeavyBullet heavy_shell Pool Task Handle Data Object Item Count Index Time Reader
    Content Cache Agent Int Class Default Game Color Vector2 Texture2D List Map HTTPServer A x I2
    Vec_2 UserInterface FILE Main String Base Value Type Error Size Log Prefab Out Columns Field
    vec3 any string ptr list bytes Any Name Local Desc Types Pools Entry Key Linux Assert
"""
FIELD_NAMES = """
    a pool start data handle value items key object i out reader field user size_t uint32_t int32_t
    GfVec2 GfString GfAny Bullet Enemy Pool A x Game class_ _hidden core_ unused_ has_value prefab
    offsetof assert memcpy main index time min max type final override import defaults columns row
"""
C_NAMES = "thing thing_t Thing THING bullet enemy item_s sprite node t T u i x0 Bullet state_ log"
ENUM_VALUES = "None Max Min Count Name Each A a1 HTTPError lower_case Null Default True Handle H X2"
PROJECT_NAMES = "game Game my_game a bullet Pool types x2 content int main data"
PREFIXES = "sh SH Sh my_lib g x2 int u"
TEXTS = ["", "plain", "*/ /* //", "??/", "ends in \\", '"quoted" %s', "子弹\n\n\ttwo", "\0\u202e"]
FLOATS = [0, -0.0, 1, 0.1, 1e-45, 1e-60, 3.4028235e38, 16777217, float("inf"), float("nan")]
STOCK_HOOKS = ["start", "progress", "success", "failure", "finish"]
PLAIN = [name for name, each in BUILTINS.items() if each.kind not in ("class", "view")]


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{toml(key)} = {toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(toml, value))}]"
    return repr(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


class RandomSchema:
    """`text` is the schema, and `header` the game's own "own.h"."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        names = rng.sample(TYPE_NAMES.split(), rng.randint(3, 14))
        self.tables = {kind: {} for kind in ("enum", "type", "pool", "cache", "task", "content")}
        self.declared, self.header = set(names), "#pragma once\n"
        self.held = {}  # Each finished type, with a function that makes a default for it, or None.
        self.reads_content = self.chance(0.6)
        stock_task, enums, self.structs = names[0], names[1:3], names[3:]
        self.project = rng.choice(PROJECT_NAMES.split())
        if self.chance(0.4):
            agent = rng.choice(["download", "web_request", "load"])
            self.tables["task"][stock_task] = {"agent": agent, "hooks": self.some(STOCK_HOOKS)}
        for name in enums:
            self.add_enum(name)
        for name in self.structs:
            self.add_uses(name)
        for name in self.structs:
            self.add_struct(name)
        if self.reads_content:
            self.add_roots()
        project = {"name": self.project} | self.maybe(0.4, prefix=rng.choice(PREFIXES.split()))
        lines = [f"project = {toml(project)}"]
        for kind, tables in self.tables.items():
            lines += [f"{kind}.{name} = {toml(table)}" for name, table in tables.items()]
        self.text = "\n".join(rng.sample(lines, len(lines))) + "\n"

    def chance(self, probability):
        return self.rng.random() < probability

    def maybe(self, probability, **keys):
        return keys if self.chance(probability) else {}

    def some(self, choices):
        return self.rng.sample(choices, self.rng.randint(0, len(choices)))

    def add_enum(self, name):
        integer = self.rng.choice(["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"])
        labels = self.rng.sample(ENUM_VALUES.split(), self.rng.randint(0, 4))
        numbered = {label: self.number(BUILTINS[integer]) for label in labels}
        self.tables["enum"][name] = {
            "values": self.rng.choice([labels, numbered]),
            "type": BUILTINS[integer].c_name if integer in self.declared else integer,
            "doc": self.rng.choice(TEXTS),
            "dotnet": f"N.{name}",
        }
        self.held[name] = lambda: self.rng.choice([*labels, 1])

    def add_uses(self, name):
        rng, tables = self.rng, self.tables
        match rng.choice(["stable", "compact", "soa", "threads", "cache", None]):
            case "cache":
                tables["cache"][name] = {"hooks": self.some(["create", "get", "put", "destroy"])}
            case "soa":
                tables["pool"][name] = {"layout": "soa"} | self.maybe(0.3, limit=1)
            case str(layout):
                keys = {"threads": True} if layout == "threads" else {"layout": layout}
                tables["pool"][name] = keys | {"hooks": self.some(["acquire", "release"])}
        if self.chance(0.3):
            tables["task"][name] = (
                {"hooks": self.some(["init", "reset", "shutdown", "finish"])}
                | self.maybe(0.5, state=rng.choice(self.structs))
                | self.maybe(0.5, agents=0, max_agents=rng.choice([1, "unlimited"]))
            )
        if self.reads_content:
            tables["content"][name] = {
                rng.choice(["class", "struct", "reader"]): f"N.{name}",
                "hooks": self.some(["load", "unload"]),
            } | self.maybe(0.1, custom=True)

    def add_struct(self, name):
        rng, makers = self.rng, {}
        table = {"doc": rng.choice(TEXTS), "fields": {}}
        if self.chance(0.15):
            c_name = rng.choice([f"struct own_{name}", f"Own{name}"])
            tag = c_name.removeprefix("struct ")
            self.header += f"typedef struct {tag} {{ float x, y; }} {tag};\n"
            table |= {"header": "own.h", "c_name": c_name}
            if self.chance(0.5):
                table["is"] = "vec2"
            else:
                table["fields"]["y"] = {"type": "float", "default": 2, "keep": self.chance(0.5)}
        else:
            table |= self.maybe(0.2, c_name=rng.choice(C_NAMES.split()))
            table |= self.maybe(0.3, align=rng.choice([1, 2, 8, 64]))
            if self.tables["type"] and self.chance(0.2):
                table["base"] = rng.choice(list(self.tables["type"]))
            for field in rng.sample(FIELD_NAMES.split(), rng.randint(0, 6)):
                spelling, make = self.field_type(rng.randint(0, 3))
                entry = {"type": spelling, "keep": self.chance(0.1), "doc": rng.choice(TEXTS)}
                if make:
                    makers[field] = make
                    entry |= self.maybe(0.6, default=make())
                if any(word in spelling for word in ("ptr", "handle", "raw", "shared", "asset")):
                    entry |= self.maybe(0.7, stored=False)
                table["fields"][field] = entry
        self.tables["type"][name] = table
        if self.tables["content"].get(name, {}).keys() & {"class", "reader"}:
            self.held[name] = None
        elif "is" in table:
            self.held[name] = lambda: [1, 2]
        else:
            self.held[name] = lambda: {key: makers[key]() for key in self.some(list(makers))}

    def add_roots(self):
        hooks = {"hooks": self.some(["load", "unload"])}
        root = self.rng.choice(["list<{}>", "array<{}>", "map<u8, {}>", "optional<{}>", "f64"])
        self.tables["content"]["Root"] = {"is": root.format(self.leaf()[0])} | hooks
        self.tables["content"][self.rng.choice(list(STOCK_ASSETS))] = hooks

    def number(self, builtin):
        if builtin.parts:
            return [self.number(part) for _, part in builtin.parts]
        if builtin.kind in ("bool", "float"):
            return self.rng.choice(FLOATS if builtin.kind == "float" else [True, False])
        return self.rng.choice([builtin.range[0], builtin.range[-1], 1])

    def leaf(self):
        if self.chance(0.4):
            return self.rng.choice(list(self.held.items()))
        spellings = self.rng.choice([BUILTINS, BUILTINS, ALIASES, ["string", "any"]])
        name = self.rng.choice(list(spellings))
        canonical = ALIASES.get(name, name)
        if name in self.declared or canonical in ("list", "map", "optional"):
            return self.leaf()
        if canonical in PLAIN:
            return name, lambda: self.number(BUILTINS[canonical])
        return name, (lambda: self.rng.choice(TEXTS)) if canonical == "string" else None

    def field_type(self, depth):
        """A type's spelling, and a function that makes a default for it, or None."""
        if not depth:
            return self.leaf()
        rng, (inner, make) = self.rng, self.field_type(depth - 1)
        issuers = [*self.tables["pool"], *self.tables["cache"], *self.tables["task"]]
        forms = [
            (f"raw<{inner}>[2]" if "[" in inner else f"{inner}[2]", make and (lambda: [make()])),
            ("string<24>", lambda: rng.choice(TEXTS)),
            (f"{rng.choice(['optional', 'object', 'raw'])}<{inner}>", make),
            (f"{rng.choice(['list', 'array', 'ptr', 'shared', 'asset'])}<{inner}>", None),
            (f"{rng.choice(['list', 'ptr', 'shared'])}<{rng.choice(self.structs)}>", None),
            (f"map<{self.field_type(depth - 1)[0]}, {inner}>", None),
            (f"handle<{rng.choice(issuers or [None])}>", None),
        ]
        return rng.choice(forms if issuers else forms[:-1])

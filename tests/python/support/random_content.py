"""Makes a random schema, random data for it, and the C conditions that hold once that is loaded.

It knows C and the data format, and nothing of the wire model that it tests.
"""

import json
from dataclasses import dataclass, field

from gfgen.model.builtins import BUILTINS
from packing import dot

VALUES = [name for name, each in BUILTINS.items() if each.kind not in ("class", "view")]
INTEGERS = [name for name, each in BUILTINS.items() if each.kind in ("signed", "unsigned")]
POINTERS = ("class", "curve", "frustum", "GfTexture2D")
VIEWS = {"string": ".data", "bytes": ".data", "list": ".items", "array": ".items", "map": ".items"}
TEXTS = ["", "a", "$type", 'é"\\\n', "世界😀", "x" * 200]
DEEPEST = 5


@dataclass(frozen=True)
class Type:
    kind: str
    spelling: str
    inner: tuple = ()
    length: int = 0


@dataclass
class Declared:
    type: Type
    has_entry: bool
    base: "Declared | None" = None
    fields: list = field(default_factory=list)  # Of (name, type, default or None).

    def lineage(self):
        return [self, *(self.base.lineage() if self.base else [])]


def plain(name):
    return Type(name, name)


def generic(kind, *inner):
    if kind == "array" and inner[0].kind == "u8":
        return plain("bytes")
    return Type(kind, f"{kind}<{', '.join(each.spelling for each in inner)}>", inner)


def literal(number):
    if isinstance(number, bool | float):
        return json.dumps(number)
    return f"{number}u" if number >= 0 else f"({number + 1} - 1)"


class RandomSchema:
    def __init__(self, random):
        self.random = random
        self.enums = [
            Type("enum", f"E{i}", (plain(random.choice(INTEGERS)),)) for i in range(3)
        ]  # E0 has no .NET name.
        kinds = ["class", *random.choices(["class", "struct"], k=9)]
        self.types = {
            f"T{i}": Declared(Type(kind, f"T{i}"), kind == "class" or random.random() < 0.7)
            for i, kind in enumerate(kinds)
        }
        self._earlier = []
        for declared in self.types.values():
            bases = [each for each in self._earlier if each.type.kind == declared.type.kind]
            declared.base = random.choice(bases) if bases and random.random() < 0.4 else None
            for i in range(random.randrange(7)):
                chosen = self._field_type(3)
                default = self.value(chosen.kind) if chosen.kind in VALUES else None
                name = f"{declared.type.spelling.lower()}_{i}"
                declared.fields.append((name, chosen, random.choice([default, None])))
            self._earlier.append(declared)

    def named_type(self):
        """One that a reader index can select."""
        entries = [each.type for each in self.types.values() if each.has_entry]
        others = [plain(name) for name in ("string", "bytes", "curve", "frustum", "GfTexture2D")]
        groups = [entries, entries, self.enums[1:], others, [plain(name) for name in VALUES]]
        return self.random.choice(self.random.choice(groups))

    def _field_type(self, depth):
        choose = self.random.choice
        kinds = "list array fixed map optional shared asset object raw" if depth else ""
        kind = choose([*kinds.split(), "value", "value", "named", "named", "held", "any", "chars"])
        held = [*self.enums, *(each.type for each in self._earlier)]
        if kind in ("list", "array", "optional"):
            return generic(kind, self._field_type(depth - 1))
        if kind == "fixed":
            item, length = self._field_type(depth - 1), self.random.randint(1, 3)
            is_nested = item.spelling.endswith("]")
            return item if is_nested else Type(kind, f"{item.spelling}[{length}]", (item,), length)
        if kind == "map":
            keys = [plain(choose(VALUES)), plain("string"), plain("string"), choose(self.enums)]
            return generic(kind, choose(keys), self._field_type(depth - 1))
        if kind in ("shared", "asset"):
            targets = [self.named_type(), self.named_type(), generic("list", plain("i16"))]
            return generic(kind, choose([*targets, plain("any"), self.types["T0"].type]))
        if kind == "raw":
            return generic(kind, choose([*held, plain("string"), generic("list", choose(held))]))
        if kind in ("named", "object"):
            chosen = self.named_type()
            chosen = chosen if chosen.kind != "struct" or chosen in held else plain("i32")
            return chosen if kind == "named" else generic(kind, chosen)
        if kind == "chars":
            return Type(kind, "string<201>")
        return choose(held) if kind == "held" else plain("any" if kind == "any" else choose(VALUES))

    def value(self, name):
        builtin, random = BUILTINS[name], self.random
        if name == "datetime":
            return [random.randrange(3 * 10**18), random.randrange(3)]
        if builtin.parts:
            numbers = [self.value(part.spelling) for _, part in builtin.parts]
            return [*numbers[:3], numbers[3] % 29, numbers[4]] if name == "decimal" else numbers
        if builtin.kind in ("bool", "float", "char"):
            options = {"bool": [False, True], "char": [0, 127, 128, 0x7FF, 0x800, 0xFFFF]}
            return random.choice(options.get(name, [random.randint(-9999, 9999) / 8]))
        low, high = builtin.range[0], builtin.range[-1]
        return random.choice([low, high, random.randint(low, high)])

    def text(self):
        lines = ["[content.GfTexture2D]"]
        for i, enum in enumerate(self.enums):
            lines += [f"[enum.E{i}]", f'type = "{enum.inner[0].spelling}"', 'values = ["A", "B"]']
            lines += [f'dotnet = "Game.E{i}"'] * (i > 0)
        for name, declared in self.types.items():
            if declared.has_entry:
                lines += [f"[content.{name}]", f'{declared.type.kind} = "Game.{name}"']
                lines += [f'reader = "Game.{name}Reader"'] * (self.random.random() < 0.3)
            lines += [f"[type.{name}]"]
            lines += [f'base = "{declared.base.type.spelling}"'] if declared.base else []
            for member, each, default in declared.fields:
                given = "" if default is None else f", default = {json.dumps(default)}"
                lines += [f'fields.{member} = {{ type = "{each.spelling}"{given} }}']
        return "\n".join(lines)


class RandomData:
    """`make` returns a value for a data file, and adds the conditions on its C expression."""

    def __init__(self, schema):
        self.schema, self.random = schema, schema.random
        self.files = {"dot.png": dot(1, 2, 3, 255)}
        self.conditions = []
        self._shared = []  # In the file at hand: (type, id, C expression).

    def file(self, held, at, depth=0):
        name, outer = f"asset{len(self.files)}", self._shared
        self.files[f"{name}.json"], self._shared = None, []
        value = self.make(held, at, depth, nullable=False)
        self.files[f"{name}.json"], self._shared = self._marked(held, value, {}), outer
        return name

    def _marked(self, held, value, marks):
        is_boxed = held.kind in ("any", "class", "struct")
        return {"$type": held.spelling, **marks, **(value if is_boxed else {"$value": value})}

    def _null(self, held, at):
        if held.kind == "any" or (held.kind in ("shared", "asset") and held.inner[0].kind == "any"):
            self.conditions.append(f"gf_any_kind({at}) == GF_ANY_NULL")
        else:
            member = ".has_value" if held.kind == "optional" else VIEWS.get(held.kind, "")
            self.conditions.append(f"!{at}{member}")

    def make(self, held, at, depth, nullable=True):
        kind, check = held.kind, self.conditions.append
        can_be_null = kind in (*POINTERS, *VIEWS, "any", "optional", "shared", "asset")
        if nullable and can_be_null and (depth > DEEPEST or self.random.random() < 0.15):
            return self._null(held, at)
        if kind in POINTERS or kind in VIEWS:
            check(f"{at}{VIEWS.get(kind, '')} != NULL")
        if kind in VALUES:
            return self._expect(kind, self.schema.value(kind), at)
        if kind in ("object", "raw"):
            return (
                self._exact(held.inner[0], at, depth)
                if kind == "raw"
                else self.make(held.inner[0], at, depth, nullable)
            )
        if kind == "optional":
            check(f"{at}.has_value")
            return self.make(held.inner[0], f"{at}.value", depth, nullable=False)
        if kind in ("shared", "asset"):
            return self._reference(kind, held.inner[0], at, depth + 1)
        if kind in ("list", "array", "fixed", "map"):
            return self._collection(held, at, depth + 1)
        if kind == "class":
            name = held.spelling
            family = [
                d for d in self.schema.types.values() if self.schema.types[name] in d.lineage()
            ]
            actual = self.random.choice(family).type.spelling
            if actual != name:
                at = f"{name.lower()}_as_{actual.lower()}({at})"
                check(f"{at} != NULL")
            return {"$type": actual, **self._fields(self.schema.types[actual], f"(*{at})", depth)}
        if kind == "struct":
            return self._fields(self.schema.types[held.spelling], at, depth)
        return self._any(at, depth + 1) if kind == "any" else self._leaf(held, at)

    def _exact(self, held, at, depth):
        if held.kind == "class":
            return self._fields(self.schema.types[held.spelling], f"(*{at})", depth)
        return self.make(held, at, depth, nullable=False)

    def _expect(self, name, value, at):
        parts = BUILTINS[name].parts
        for (path, _), number in zip(parts, value, strict=True) if parts else ():
            self.conditions.append(f"{at}.{path} == {literal(number)}")
        if not parts:
            self.conditions.append(f"{at} == {literal(value)}")
        return value

    def _leaf(self, held, at):
        check = self.conditions.append
        if held.kind == "enum":
            number = self.random.choice([0, 1, self.schema.value(held.inner[0].kind)])
            return {0: "A", 1: "B"}.get(self._expect(held.inner[0].kind, number, at), number)
        if held.kind == "frustum":
            return self.make(plain("mat4"), f"{at}->matrix", 0)
        if held.kind == "curve":
            check(f"{at}->post_loop == GF_CURVE_LOOP_CYCLE && {at}->keys.items[1].value == 4")
            return {"post_loop": "cycle", "keys": [[1, 2, 0, 0, 0], [3, 4, 0, 0, 1]]}
        if held.kind == "GfTexture2D":
            check(f"{at}->width == 1 && {at}->levels.items[0].data[2] == 3")
            return "dot.png"
        text = self.random.choice(TEXTS)
        data = text.encode()
        quoted = '"' + "".join(f"\\{byte:03o}" for byte in data) + '"'
        if held.kind == "chars":
            check(f"strcmp({at}, {quoted}) == 0")
        else:
            check(f"{at}.size == {len(data)} && memcmp({at}.data, {quoted}, {len(data)}) == 0")
        return list(data) if held.kind == "bytes" else text

    def _fields(self, declared, at, depth):
        table = self._fields(declared.base, f"{at}.base", depth) if declared.base else {}
        for name, held, default in declared.fields:
            if default is not None and self.random.random() < 0.5:
                self._expect(held.kind, default, f"{at}.{name}")
            elif (value := self.make(held, f"{at}.{name}", depth + 1)) is not None or depth % 2:
                table[name] = value
        return dict(self.random.sample(list(table.items()), len(table)))

    def _collection(self, held, at, depth):
        if held.kind == "fixed":
            return [self.make(held.inner[0], f"{at}[{i}]", depth) for i in range(held.length)]
        items, mark = [], len(self.conditions)
        for _ in range(self.random.randrange(4)):
            item, start = f"{at}.items[{len(items)}]", len(self.conditions)
            if held.kind != "map":
                items.append(self.make(held.inner[0], item, depth))
            elif (key := self.make(held.inner[0], f"{item}.key", 0, False)) in [
                k for k, _ in items
            ]:
                del self.conditions[start:]
            else:
                items.append([key, self.make(held.inner[1], f"{item}.value", depth)])
        self.conditions.insert(mark, f"{at}.count == {len(items)}")
        return items

    def _reference(self, kind, target, at, depth):
        value_at = at if target.kind in (*POINTERS, "any") else f"(*{at})"
        if target.kind != "any":
            self.conditions.append(f"{at} != NULL")
        if kind == "asset":
            return self.file(target, value_at, depth)
        earlier = [each for each in self._shared if each[0] == target and target.kind != "any"]
        if earlier and self.random.random() < 0.6:
            _, name, first_at = self.random.choice(earlier)
            self.conditions.append(f"{at} == {first_at}")
            return {"$ref": name}
        name = len(self._shared)
        self._shared.append((target, name, at))
        return self._marked(target, self.make(target, value_at, depth, False), {"$id": name})

    def _any(self, at, depth):
        held = self.schema.named_type()
        if self.random.random() < 0.2:
            self.conditions.append(f"gf_any_count({at}) == 1")
            item = self.make(held, self._unwrapped(held, f"gf_any_item({at}, 0)"), depth, False)
            spelling = "list" if held.kind == "u8" else self.random.choice(["list", "array"])
            return {"$type": f"{spelling}<{held.spelling}>", "$value": [item]}
        return self._marked(held, self.make(held, self._unwrapped(held, at), depth, False), {})

    def _unwrapped(self, held, at):
        name = held.spelling.lower().replace("gf", "gf_")
        pointer = f"gf_any_{name}({at})" if name in BUILTINS else f"{name}_from_any({at})"
        self.conditions.append(f"{pointer} != NULL")
        return pointer if held.kind in POINTERS else f"(*{pointer})"

"""A wrong schema gives one error for each mistake, with its place, its cause and a way out."""

import pytest

from harness import gfgen, schema_errors, write

A = "[type.A.fields]\n"
TEAM = '[enum.Team]\nvalues = ["Player", "Enemy"]\n'
USES_A = '[type.Z.fields]\na = "A"\nh = "handle<A>"\n[pool.A]\n'

# Each schema has one mistake: its place, and the parts of its message, between `...`.
SYNTAX = {
    A + "x = f32": "2:5 not valid TOML: invalid value; text needs quotes",
    "[pool.A]\nthreads = True": "2:11 true and false are in lower case",
    A + "x = \u201cf32\u201d": "2:5 found U+201C",
    A + 'x\u00a0= "f32"': "2:2 found U+00A0",
    A + 'x = {\n type = "f32" }': "2:6 goes on one line",
    A + 'x = { type = "f32", }': "2:21 no comma after its last key",
    A + 'x = "f32"\n  x = "i32"\n': "3:3 type.A.fields.x is already given at 2:1",
    "[type.A]\n[type.B]\n[type.A]\n": "3:1 type.A is already given at 1:1",
    '[type.A]\ndoc = """open': "2:14 unterminated string",
    '[type.A]\nheader = "src\\game.h"': "2:16 not valid TOML",
}
SHAPE = {
    '[type.A]\n[pool.A]\ncapacity = "4096"': "3:1 a whole number, not '4096'; write it without",
    '[type.A]\nreflect = "true"': "2:1 write it without quotes",
    A + 'x = { type = "u8", folder = "Art" }': "2:20 A.x holds no asset<T>",
    A + 'x = { type = "asset<any>", stored = false, folder = "" }': "2:44 is not stored in files",
    '[types.A.fields]\nx = "f32"\n' + USES_A: "1:1 unknown key 'types' ... did you mean 'type'?",
    "[struct.A]\n" + USES_A: "1:1 did you mean 'type'?",
    A + 'h = "handle<A>"\n[pools.A]': "3:1 did you mean 'pool'?",
    "[scene.A]": "1:1 the keys are project, const, enum, type, pool, cache, task, content",
    "[type.A]\n[pool.A]\ncapcity = 4": "3:1 'capcity' in [pool.A]; did you mean 'capacity'?",
    '[type.A]\nspeed = "f32"': "2:1 a field goes under [type.A.fields]",
    '[type.A]\nname = "string"': "2:1 field goes under [type.A.fields]",
    A + 'x = { typ = "f32" }': "2:7 did you mean 'type'?",
    A + "x = { default = 1 }": "2:1 type.A.fields.x needs the key 'type'",
    A + "x = 5": "2:1 must be a type in quotes ... not 5",
    '[enum.A]\nvalue = ["X"]\n[type.B.fields]\na = "A"': "2:1 did you mean 'values'?",
    "[enum.A]\nvalues = [1]": "2:1 a list of names, or a table of name = integer",
    '[enum]\nA = ["X"]\n[type.B.fields]\na = "A"': "2:1 enum.A must be a table, not this list",
    '[[type]]\nname = "A"\n[pool.A]': "1:1 type must be a table, not this list",
    "[pool]\ncapacity = 4": "2:1 heading needs a name, as in [pool.Name]",
    '[type.A]\n[pool.A]\ncapacity = "4"': "3:1 must be a whole number, not '4'",
    "[type.A]\n[pool.A]\ncapacity = 0": "3:1 must be at least 1, not 0",
    "[type.A]\n[pool.A]\nlimit = 0x1_0000_0000": "3:1 must be at most 134217728",
    '[type.A]\n[pool.A]\nlayout = "SoA"': "3:1 did you mean 'soa'?",
    '[type.A]\n[pool.A]\nhooks = ["acquire", "relase"]': "3:21 did you mean 'release'?",
    '[type.A]\n[pool.A]\nhooks = "acquire"': "3:1 must be a list",
    A + 'h = "handle<P>"\n[task.P]\nagent = "downlod"': "4:1 did you mean 'download'?",
}
TYPES = {
    A + 'x = "vec5"': "2:1 unknown type 'vec5' in A.x; did you mean 'vec4'?",
    TEAM + A + 'x = "list<team>"': "4:1 did you mean 'Team'?",
    A + 'x = "size_t"': "2:1 use a fixed size",
    A + 'x = "unsigned char"': "2:1 by its size, such as u8",
    A + 'x = "long long[4]"': "2:1 by its size, such as u8",
    A + 'x = "i32[MAX * 2]"': "2:1 one number or one constant",
    A + 'x = "string<MAX+1>"': "2:1 one number or one constant",
    A + 'x = "A *"': "2:1 a pointer is ptr or ptr<T>",
    A + 'x = "const char *"': "2:1 text is string, string<N> or cstring",
    A + 'x = ""': "2:1 expected a type's name",
    A + 'x = "list"': "2:1 write list<T>",
    A + 'x = "list<i32"': "2:1 expected '>' at the end",
    A + 'x = "map<i32>"': "2:1 write map<K, V>",
    A + 'x = "Handle<A>"': "2:1 did you mean 'handle'?",
    A + 'x = "i32[MAX]"': "2:1 unknown constant 'MAX' in A.x; write a number, or a [const]",
    A + 'x = "i32[-1]"': "2:1 expected a number, a constant or ']' at '-'",
    A + 'x = "string<0>"': "2:1 length 0 is out of range",
    A + 'x = "handle<A>"': "2:1 A needs a [pool], [cache] or [task]",
    A + 'x = "A"': "2:1 A holds itself (A -> A)",
    A + 'x = "B[2]"\n[type.B]\nbase = "A"': "4:1 A holds itself (A -> B -> A)",
    A + 'x = "optional<A>"': "2:1 (A -> optional<A> -> A)",
    '[type.Item]\n[type.A]\nbase = "Iten"': "3:1 did you mean 'Item'?",
    '[type.B]\n[type.A]\nbase = "B"\nfields.base = "i32"': "4:8 takes the name 'base'",
    "[type.A]\nalign = 24": "2:1 power of two",
    '[type.A]\nheader = "a.h"\nalign = 8': "3:1 align it in its header",
    '[type.A]\nheader = "a.h\\"\\n#error"': "2:1 cannot follow #include",
    '[type.A]\nheader = "Game.h"': "2:1 would hide the game's own 'Game.h'",
    '[type.A]\nis = "vec2"': "2:1 A needs a 'header'",
    '[type.A]\nheader = "a.h"\nis = "string"': "3:1 a number or a math type",
    '[enum.E]\nvalues = { X = 0x1_0000_0000 }\ntype = "f32"': "3:1 must be an integer type",
    '[enum.E]\nvalues = { X = 256 }\ntype = "u8"\n' + A + 'e = { type = "E", default = "X" }': (
        "2:12 'X' in enum E is 256, but u8 holds 0 to 255"
    ),
    '[content.L]\nis = "list<L>"': "2:1 defined by itself",
}
DEFAULTS = {
    ("u8", "256"): "within the range of u8, 0 to 255, not 256",
    ("u64", "-1"): "0 to 18446744073709551615, not -1",
    ("i32", "1.5"): "a whole number, not 1.5",
    ("i32", "true"): "a whole number, not true",
    ("i32", "0x" + "f" * 5000): "not a number this large",
    ("f32", "1e39"): "within the range of f32",
    ("f64", "1979-05-27"): "a number, not 1979-05-27",
    ("bool", "1"): "true or false, not 1",
    ("char", '"ab"'): "one character",
    ("char[8]", '"ab"'): "needs string<8>",
    ("vec2", "0"): "a list of [x, y], not 0",
    ("vec2", "{ x = 1, y = 2 }"): "a list of [x, y], not a table",
    ("color", "[1, 2, 3]"): "a list of [r, g, b, a], not of 3 values",
    ("color", "[1.0, 1.0, 1.0, 1.0]"): "a whole number, not 1.0",
    ("string<6>", '"子弹"'): "takes 6 bytes as UTF-8, but at most 5 fit",
    ("string", f'"{"x" * 4096}"'): "at most 4095 fit",
    ("i32[2]", "[1, 2, 3]"): "has 3 values, but only 2 fit",
    ("Team", '"enemy"'): "did you mean 'Enemy'?",
    ("Team", '"Wolf"'): "use 'Player' or 'Enemy'",
    ("Stat", "{ vaule = 1 }"): "did you mean 'value'?",
    ("list<i32>", "[1]"): "always starts empty",
}
NAMES = {
    A + 'const = "i32"': "2:1 the field name 'const' in A is a C or C++ keyword",
    A + 'class = "i32"': "2:1 'class' in A is a C or C++ keyword",
    A + 'float = "i32"': "2:1 'float' in A is a C or C++ keyword",
    A + 'max-speed = "i32"': "2:1 is not a C identifier",
    A + '"速度" = "i32"': "2:1 is not a C identifier",
    A + 'errno = "i32"': "2:1 is a macro",
    "[enum.E]\nvalues = { X = 0x8000_0000 }\ntype = 'u32'\n" + A + 'E_X = "i32"': "5:1 at 2:12",
    "[type.new]\n[pool.new]": "1:1 is a C or C++ keyword",
    '[type."Big Gun"]': "1:1 did you mean 'Big_Gun'?",
    "[type.GfThing]\n[pool.GfThing]": "1:1 starts like the names of gfgen's runtime",
    '[type.A]\nc_name = "FILE"': "2:1 belongs to the system's headers",
    '[type.A]\nc_name = "pool"': "2:1 is a variable in generated code",
    '[enum.Size]\nvalues = ["Min", "Max"]': "2:18 the C name 'SIZE_MAX' is a macro",
    '[enum.E]\nvalues = ["X", "X"]': "2:16 values[1] needs the C name 'E_X' ... [0] at 2:11",
    "[type.BigGun]\n[type.big_gun]\n[pool.BigGun]\n[pool.big_gun]": (
        "2:1 type.big_gun needs the C name 'BigGun', and so does type.BigGun at 1:1"
    ),
    "[type.A]\n[pool.A]\n[type.APool]": "3:1 'APool', and so does pool.A at 2:1",
    "[type.A]\n[pool.A]\n[type.GamePools]": "3:1 and so does the project",
    TEAM + "[type.Team]\n[pool.Team]": "3:1 also the name of the enum at 1:1",
    "[type.Color]\n" + A + 'x = "list<Color>"\ny = "list<color>"': "4:1 'list<Color>' at 3:1",
    '[project]\nname = "my-game"': "2:1 did you mean 'my_game'?",
    '[project]\nname = "string"': "2:1 would hide a file of the system",
    '[project]\nprefix = "sh_"': "2:1 cannot end in _",
    '[project]\nprefix = "gf"\n[type.A]': "2:1 is the runtime's",
}
USES = {
    "[type.Bullet]\n[pool.Bulet]": "2:1 did you mean 'Bullet'?",
    TEAM + "[pool.Team]": "3:1 needs a [type]",
    "[type.A]\n[pool.A]\n[cache.A]": "3:1 A has a pool at 2:1",
    "[type.A]\n[pool.A]\ncapacity = 9\nlimit = 8": "3:1 over its limit of 8",
    '[type.A]\n[pool.A]\nlayout = "compact"\nthreads = true': "4:1 need the stable layout",
    '[type.A]\n[pool.A]\nlayout = "soa"\nhooks = ["acquire"]': "4:1 no objects to pass to hooks",
    A + 'count = "i32"\n[pool.A]\nlayout = "soa"': "2:1 take the name 'count'",
    "[type.A]\n[task.A]\nagents = 4\nmax_agents = 2": "4:1 max_agents cannot be 2",
    '[type.A]\n[task.A]\nstate = "S"': "3:1 unknown type 'S' in task.A.state",
    '[type.B.fields]\nx = "vec5"\n' + A + 'b = { type = "B", default = { x = 1 } }': "2:1 'vec5'",
}


def chain(length, fields):
    types = (f"[type.T{n}.fields]\n{fields.format(f'T{n + 1}')}\n" for n in range(length))
    return "".join(types) + f'[type.T{length}.fields]\nx = {{ type = "u8", keep = true }}\n'


LIMITS = {
    "x = " + "[" * 100_000: "1:68 may nest at most 64 deep",
    "a." * 100_000 + "a = 1": "1:129 may nest at most 64 deep",
    A + f'x = "{"list<" * 100_000}"': "2:1 nested more than 16 deep",
    A + f'x = "u8{"[1]" * 16}"': "2:1 nested more than 16 deep",
    A + 'x = "u8[16777217]"': "2:1 use 1 to 16777216",
    A + 'x = "mat4[16777216]"': "1:1 A is larger than 256 MiB",
    A + 'x = "list<u8[16777216][16777216]>"': "2:1 is larger than 256 MiB",
    '[type.B]\nalign = 4096\n[type.C.fields]\nx = "u8"\nb = "B"\n' + A + 'c = "C[40000]"': (
        "6:1 A is larger than 256 MiB"
    ),
    f"[type.{'A' * 129}]": "1:1 longer than 128 characters",
    chain(3000, 'x = "{}"'): "5937:1 T2968 nests types more than 32 deep",
    "[cache.T0]\n" + chain(27, 'x = "{0}"\ny = "{0}"'): "1:1 more than 4096 nested",
}
CASES = SYNTAX | SHAPE | TYPES | NAMES | USES | LIMITS


@pytest.mark.parametrize("schema", CASES, ids=[text[:60] for text in CASES.values()])
def test_one_mistake_gives_one_error(tmp_path, schema):
    place, parts = CASES[schema].split(" ", 1)
    (error,) = schema_errors(tmp_path, schema)
    assert error.startswith(f"{place}: error: "), error
    for part in parts.split(" ... "):
        assert part in error
    assert len(error) < 300


@pytest.mark.parametrize("case", DEFAULTS, ids=DEFAULTS.values())
def test_a_bad_default(tmp_path, case):
    field = '[type.A.fields.x]\ntype = "{}"\ndefault = {}\n'.format(*case)
    (error,) = schema_errors(tmp_path, field + TEAM + '[type.Stat.fields]\nvalue = "i32"')
    assert error.startswith("3:1: error: the default of A.x ")
    assert DEFAULTS[case] in error


def test_every_error_comes_at_once_in_file_order(tmp_path):
    write(
        tmp_path / "game.toml",
        """
        [pool.Bullet]
        capacty = 4
        [type.Bullet.fields]
        class = "i32"
        position = "vec5"
        ammo = { type = "u8", default = 300 }
        """,
    )
    done = gfgen("game.toml", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.splitlines() == [
        "game.toml:2:1: error: unknown key 'capacty' in [pool.Bullet]; did you mean 'capacity'?",
        "game.toml:4:1: error: the field name 'class' in Bullet is a C or C++ keyword",
        "game.toml:5:1: error: unknown type 'vec5' in Bullet.position; did you mean 'vec4'?",
        "game.toml:6:23: error: the default of Bullet.ammo must be within the range of u8, "
        "0 to 255, not 300",
    ]
    assert not (tmp_path / "generated").exists()


def test_places_survive_strings_comments_and_quoted_keys(tmp_path):
    schema = """
        [type.A] # [type.B] {
        doc = '''
        [type.C]
        x = "'''
        [ type . "A" . 'fields' ]
        a = { doc = "子弹, \\"}", type = "u8[2]", default = [
            1, # ]
        ], kep = true }
        "\\u0062" = "vec5"
        """
    assert [error.split(": ")[0] for error in schema_errors(tmp_path, schema)] == ["8:4", "9:1"]


def test_a_flood_of_errors_stops_and_still_suggests(tmp_path):
    schema = "".join(f'[type.Thing{n}.fields]\nx = "hing{n}"\n' for n in range(1000, 2000))
    errors = schema_errors(tmp_path, schema)
    assert errors[199].endswith("did you mean 'Thing1199'?")
    assert errors[200:] == [" stopped after 200 errors"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (None, "game.toml: error: cannot read the schema: No such file or directory"),
        ("[type.A]\ndoc = 'é'".encode("latin-1"), "game.toml:2:8: error: byte 0xE9 is not UTF-8"),
        ("[type.A]".encode("utf-16"), "game.toml:1:1: error: byte 0xFF is not UTF-8"),
        (b"#" * (4 << 20) + b"\n", "game.toml: error: a schema may be at most 4 MiB"),
        (b"x = " + b"9" * 5000, "game.toml: error: a number has thousands of digits"),
    ],
    ids=["missing", "latin-1", "utf-16", "large", "digits"],
)
def test_an_unreadable_file(tmp_path, data, message):
    if data:
        (tmp_path / "game.toml").write_bytes(data)
    done = gfgen("game.toml", cwd=tmp_path)
    assert done.returncode == 2
    assert done.stderr.startswith(message)
    assert done.stderr.count("\n") == 1


def test_an_empty_file_is_pointed_out(tmp_path):
    write(tmp_path / "game.toml", "# Nothing yet.")
    done = gfgen("game.toml", cwd=tmp_path)
    assert done.returncode == 0
    assert done.stderr.startswith("game.toml:1:1: warning: the schema is empty")

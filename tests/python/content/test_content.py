"""The [content] tables: what is refused, and that all the rest compiles."""

import random
import re
import struct

import pytest

from gfgen.errors import InputError
from gfgen.model.build import load_model
from gfgen.model.wire_names import from_schema
from harness import ROOT, assert_compiles, build, check, generate, schema_errors, write

HOLDER = '[content.A]\nclass = "G.A"\n[type.B]\n[type.A.fields]\n'


@pytest.mark.parametrize(
    ("schema", "error"),
    [
        ("[type.A]\n[content.A]", "2:.*needs its .NET name"),
        ("[content.GfTextur2D]", "1:.*unknown type 'GfTextur2D'.*did you mean 'GfTexture2D'"),
        ('[content.Nope]\nclass = "A"', "1:.*unknown type 'Nope'"),
        ("[content.vec3]", '1:.*is = "vec3"'),
        ('[content.GfModel]\nreader = "A"', "2:.*a stock asset cannot have 'reader'"),
        ("[content.Model]\n[content.GfModel]", "1:.*two entries"),
        ('[type.A]\n[content.A]\nclass = "A"\nstruct = "B"', "4:.*not both"),
        ('[type.A]\n[content.A]\nclass = "A"\nis = "i32"', "4:.*cannot have 'is'"),
        ('[content.A]\nis = "i32"\ncustom = true', "3:.*cannot have 'custom'"),
        ('[content.A]\nis = "i32[4]"', "2:.*takes a built-in type or a collection"),
        ('[content.A]\nis = "list<ptr>"', "2:.*cannot hold 'ptr'"),
        ("[enum.E]\nvalues = []\n[content.E]", "3:.*needs its .NET name"),
        ('[type.A]\n[content.A]\nclass = ""', "3:.*not a .NET type name"),
        ("[type.A]\n[content.A]\nclass = []", "3:.*from 1 to 4 names"),
        ('[type.A]\n[content.A]\nclass = "Box<int>"', "3:.*written as in C#"),
        ('[type]\nA = {}\nB = {}\n[content]\nA.class = "X"\nB.class = "X, Y"', "6:.*named at 5:"),
        (HOLDER + 'x = "shared<B>"', r"5:.*A.x cannot be read.*\[content.B\]"),
        (HOLDER + 'x = "raw<any>"', "5:.*nothing says what"),
        (HOLDER + 'x = "object<shared<A>>"', "5:.*has no reader index"),
        (HOLDER + 'x = "asset<object<any>>"', "5:.*cannot hold 'object<any>' there"),
        (HOLDER + 'x = "asset<string<4>>"', "5:.*not a fixed size"),
        (HOLDER + 'x = { type = "string", folder = "a" }', "5:.*A.x holds no asset<T>"),
        (HOLDER + 'x = { type = "asset<A>", folder = "a/../.." }', "5:.*under the content root"),
        (HOLDER + 'x = { type = "asset<A>", folder = "/a" }', "5:.*under the content root"),
        (HOLDER + 'x = { type = "asset<A>", folder = "C:/a" }', "5:.*holds a colon"),
        (HOLDER + 'x = { type = "asset<A>", folder = "a/..." }', "5:.*only dots and spaces"),
        (HOLDER + 'x = "list<ptr>"', "5:.*stored = false"),
        (HOLDER + 'x = "H"\n[type.H]\nheader = "h.h"', "6:.*needs fields"),
        (HOLDER + '[type.C]\nc_name = "a_load"', "6:.*'a_load'.* at 1:"),
    ],
)
def test_a_wrong_entry_gets_one_error_at_its_line(tmp_path, schema, error):
    (line,) = schema_errors(tmp_path, schema)
    assert re.match(error, line), line


LEAVES = """bool i8 u16 i32 u64 f32 f64 char vec3 mat4 color timespan datetime decimal curve frustum
    string bytes any string<5> Mood Plain T0 T1 T2 T3 Root GfTexture2D GfModel"""
FORMS = "list<{}> array<{}> map<{},{}> optional<{}> {}[2] shared<{}> asset<{}> object<{}> raw<{}>"


def random_type(chance, depth=0):
    if depth == 3 or chance.random() < 0.35:
        return chance.choice(LEAVES.split())
    return chance.choice(FORMS.split()).format(*(random_type(chance, depth + 1) for _ in "kv"))


def random_schema(chance, folder):
    """Adds fields at random, and keeps each that gfgen accepts."""

    def hooks():
        return f"hooks = {chance.sample(['load', 'unload'], chance.randrange(3))}"

    schema = "\n".join(
        [
            chance.choice(["", 'project.prefix = "my"']),
            'enum.Mood = { values = ["Calm"], type = "u8", dotnet = "G.Mood" }',
            "enum.Plain.values = []",
            f"content.Mood = {{ {hooks()} }}",
            f"content.Texture2D = {{ {hooks()} }}",
            f"content.Root = {{ is = {chance.choice(['bytes', 'f32', 'list<T0>'])!r}, {hooks()} }}",
            'type.T3.base = "T2"',
            'type.T0.fields.kept = { type = "i32", default = 3, stored = false }',
        ]
    )
    for index in range(4):
        kind = chance.choice(["class", "class", "struct", "reader"])
        custom = str(chance.random() < 0.15).lower()
        names = [f"G.T{index}", f'G.老??/"{index}'][: chance.randint(1, 2)]
        schema += f"\ncontent.T{index} = {{ {kind} = {names}, custom = {custom}, {hooks()} }}"
        schema += f'\ntype.T{index}.doc = ""'
    for index in range(30):
        longer = f'{schema}\ntype.T{chance.randrange(4)}.fields.f{index} = "{random_type(chance)}"'
        try:
            load_model(write(folder / "game.toml", longer))
        except InputError:
            continue
        schema = longer
    return schema


@pytest.mark.parametrize("seed", range(12))
def test_whatever_is_accepted_compiles(tmp_path, seed):
    schema = random_schema(random.Random(seed), tmp_path)
    assert schema.count(".fields.") > 10
    assert_compiles(generate(tmp_path, schema))


def test_a_schema_gets_only_the_runtime_that_it_needs(tmp_path):
    def runtime(name, schema):
        generated = generate(tmp_path / name, schema)
        assert_compiles(generated)
        return {path.stem for path in generated.glob("gf_*.c")}

    assert runtime("any", '[type.A.fields]\nx = "any"') == {"gf_any", "gf_core"}
    stock = {"gf_texture", "gf_pixels", "gf_font", "gf_media", "gf_effect", "gf_model"}
    assert not runtime("lines", '[content.Lines]\nis = "string[]"') & stock
    assert runtime("font", "[content.SpriteFont]") & stock == {"gf_texture", "gf_pixels", "gf_font"}


def test_lz4_without_the_library_says_what_to_do(tmp_path):
    (tmp_path / "a.xnb").write_bytes(b"XNBd\5\x40" + struct.pack("<II", 16, 1) + b"\x10\0")
    main = """
        #include "game.h"
        int main(void) {
            GfContent content;
            game_content_init(&content, NULL);
            printf("%d %s", !gf_song_load(&content, "a"), gf_content_error(&content)->message);
            gf_content_destroy(&content);
        }
    """
    output = check([build(generate(tmp_path, "[content.GfSong]"), main)], cwd=tmp_path)
    assert re.fullmatch("1 'a': .*LZ4.*-DGF_WITH_LZ4 -llz4", output)


def test_the_manual_compiles_and_names_every_call(tmp_path):
    manual = (ROOT / "docs" / "content.md").read_text(encoding="utf-8")
    schema, source = (
        "\n".join(re.findall(rf"```{language}\n(.*?)```", manual, re.DOTALL))
        for language in ("toml", "c")
    )
    assert check([build(generate(tmp_path, schema), source)], cwd=tmp_path) == ""
    manual += (ROOT / "docs" / "loading.md").read_text(encoding="utf-8")
    header = (ROOT / "runtime/content/gf_content.h").read_text(encoding="utf-8")
    assert [call for call in re.findall(r"\bgf_\w+(?=\()", header) if call not in manual] == []


def test_spaces_beside_brackets_and_commas_do_not_change_a_name():
    name = from_schema("G.Pair`2[[System.Int32, mscorlib], [ G.A , G]] , G, Version=1.0")
    assert str(name) == "G.Pair`2[[System.Int32],[G.A]]"


def test_generated_readers_are_named_for_what_they_read(tmp_path):
    schema = HOLDER + 'x = "list<string>"\ny = "string[]"\n'
    schema += '[content.DualTextureEffect]\nhooks = ["load"]\n[content.B]\nclass = "G.B"\n'
    generated = generate(tmp_path, schema + 'hooks = ["load", "unload"]')
    source, header = ((generated / f"game_content.{kind}").read_text() for kind in "ch")
    assert "game_string_list_read(" in source
    assert "game_string_array_read(" in source
    assert max(map(len, source.splitlines())) <= 100
    assert "dual_texture_effect_on_load(GfDualTextureEffect *effect," in header
    assert "b_on_unload(B *b," in header

"""Types with no reader, inheritance, enums, pools and tasks, and C#'s rules for names."""

import pytest

from importing import USINGS, import_code, import_files

# A member of a class with no reader, and its field; empty if ReflectiveReader skips it.
MEMBERS = {
    "public int A, B;": "a: i32; b: i32",
    "public int A; public float B { get; set; }": "b: f32; a: i32",
    "public int A { get; init; }": "a: i32",
    "int a; internal int B; protected int C { get; set; }": "",
    "public static int A; public const int B = 1; public event Action C;": "",
    "public int this[int i] { get => 0; set { } }": "",
    "public int A { set { } } public int B => 1; public string C { get; }": "",
    "public int[] A { get; } public readonly int B;": "",
    "public List<int> A { get; } = new();": "a: list<i32>",
    "[ContentSerializerIgnore] public int A;": "",
    "[Microsoft.Xna.Framework.Content.ContentSerializerIgnoreAttribute()] public int A;": "",
    "[ContentSerializer] int m_speed;": "speed: i32",
    '[ContentSerializer(ElementName = "x")] public int A { get; private set; }': "a: i32",
    "[ContentSerializer(SharedResource = true)] public Thing A;": "a: shared<Thing>",
    "[ContentSerializer(SharedResource = false)] public Thing A;": "a: Thing",
    "public int? A; public string? B; public Nullable<Point> C;": (
        "a: optional<i32>; b: string; c: optional<point>"
    ),
    "public byte[] A; public int[][] B; public int[,] C;": "a: bytes; b: array<array<i32>>; c: any",
    "public Dictionary<string, List<Vector3>> A;": "a: map<string, list<vec3>>",
    "public object A; public Texture2D B; public TimeSpan C;": (
        "a: any; b: GfTexture2D; c: timespan"
    ),
    "public int @int, Default, Größe, _1st, HP, Hp;": (
        "int_: i32; default_: i32; gro_u00df_e: i32; value_1st: i32; hp: i32; hp_2: i32"
    ),
}


@pytest.mark.parametrize("members", MEMBERS)
def test_what_reflection_stores(tmp_path, members):
    found = import_code(tmp_path, f"class Thing {{ {members} }}", "Thing")
    assert (found.warnings, found.fields("Thing")) == ([], MEMBERS[members])
    assert found.schema["content"]["Thing"] == {"class": "Game.Thing"}


@pytest.mark.parametrize(
    ("pipeline", "fields"), [("xna", "b: list<i32>"), ("monogame", "a: i32"), (None, "")]
)
def test_where_the_pipelines_differ(tmp_path, pipeline, fields):
    code = "class Thing { public int A { get; private set; }\npublic readonly List<int> B; }"
    found = import_code(tmp_path, code, "Thing", pipeline=pipeline)
    assert found.fields("Thing") == fields
    advice = [each.rpartition(" ")[2] for each in found.warnings]
    assert advice == ([] if pipeline else ["monogame", "xna"])


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("class Thing { public Missing A; }", "Missing is not in the source"),
        ("class Thing : Missing { public int A; }", "its base class Missing is not in the source"),
        ("class Thing { public int A; } class Thing { public byte A; }", "also declared at"),
        ("class Thing { public int A; void F() { if } }", "does not parse"),
        ("class Thing { public (int, int) A; }", "not in the source"),
        ("class Thing : Thing { public int A; }", "its base class"),
    ],
)
def test_a_type_whose_layout_is_not_known(tmp_path, code, reason):
    found = import_code(tmp_path, code, "Thing")
    assert found.is_custom("Thing")
    assert any(each.startswith("Game.cs:1: ") and reason in each for each in found.warnings)


def test_load_names_the_roots_and_they_bring_what_they_hold(tmp_path):
    found = import_code(
        tmp_path,
        """class Unused { public int A; }
        class Shape { public virtual int Sides { get; set; } }
        class Disc : Shape { public override int Sides { get; set; } public float Radius; }
        interface ITool { } class Axe : ITool { public int Edge; }
        class Level { public List<Shape> Shapes; public ITool Tool; }
        class Box<T> { public T Item; }
        class Play { void Start(ContentManager content) {
            content.Load<Level>("a"); content.Load<SpriteFont>("b"); content.Load<Box<Point>>("c");
            content.Load<string[]>("d"); /* content.Load<Unused>("e"); */ } }""",
    )
    assert list(found.schema["type"]) == ["Shape", "Disc", "Axe", "Level", "BoxPoint"]
    assert (found.schema["type"]["Disc"]["base"], found.fields("Disc")) == ("Shape", "radius: f32")
    assert found.fields("Level") == "shapes: list<Shape>; tool: any"
    content = found.schema["content"]
    assert content["BoxPoint"] == {"class": "Game.Box`1[[Microsoft.Xna.Framework.Point]]"}
    assert (content["GfSpriteFont"], content["StringArray"]) == ({}, {"is": "array<string>"})


def test_nested_generic_readers_that_call_their_bases(tmp_path):
    found = import_code(
        tmp_path,
        """class Slot<T> { public T Item;
            public class Reader : ContentTypeReader<Slot<T>> {
                protected override Slot<T> Read(ContentReader r, Slot<T> slot) {
                    if (slot == null) slot = new Slot<T>();
                    slot.Item = r.ReadObject<T>(); return slot; } } }
        class Stack<T> : Slot<T> { public int Height;
            public new class Reader : ContentTypeReader<Stack<T>> {
                protected override Stack<T> Read(ContentReader r, Stack<T> stack) {
                    stack ??= new Stack<T>();
                    r.ReadRawObject<Slot<T>>(stack); stack.Height = r.ReadByte();
                    return stack; } } }""",
        "Stack<int>",
    )
    assert found.schema["type"]["StackInt32"]["base"] == "SlotInt32"
    assert (found.fields("SlotInt32"), found.fields("StackInt32")) == (
        "item: object<i32>",
        "height: u8",
    )
    assert found.schema["content"]["SlotInt32"]["reader"] == "Game.Slot`1+Reader[[System.Int32]]"


def test_enums(tmp_path):
    found = import_code(
        tmp_path,
        """class Bits { public const int First = 1 << 2; }
        [Flags] enum Mask : ushort { None, A = Bits.First, B, Both = A | B, All = ushort.MaxValue }
        enum Side : System.SByte { Left = -1, Middle, Right = 'a' }
        class Thing { public Mask Mask; public Side Side; }""",
        "Thing",
    )
    mask, side = found.schema["enum"].values()
    assert (mask["type"], side["type"], side["dotnet"]) == ("u16", "i8", "Game.Side")
    assert mask["values"] == {"None": 0, "A": 4, "B": 5, "Both": 5, "All": 65535}
    assert side["values"] == {"Left": -1, "Middle": 0, "Right": 97}


def test_the_comments_of_an_enums_values_are_kept(tmp_path):
    code = """enum Side { /** <summary>The near one.</summary> */ Left, Right }
        enum Mask { A = 1, /** <summary>The second bit.</summary> */ B = 2 }"""
    found = import_code(tmp_path, code, "Side", "Mask")
    assert 'values = [\n    # The near one.\n    "Left",\n    "Right",\n]' in found.text
    assert "A = 1\n# The second bit.\nB = 2\n" in found.text


def test_a_public_field_keeps_its_name_though_a_property_returns_it(tmp_path):
    code = "class Thing { public int Gold; public int Price => Gold; }"
    assert import_code(tmp_path, code, "Thing").fields("Thing") == "gold: i32"


def test_a_value_far_into_another_enum(tmp_path):
    names = ", ".join(f"N{number}" for number in range(3000))
    code = f"enum Short {{ Last = Long.N2999 }} enum Long {{ First = 5, {names} }}"
    assert import_code(tmp_path, code, "Short").schema["enum"]["Short"]["values"] == {"Last": 3005}


def test_names_are_looked_up_as_in_csharp(tmp_path):
    files = {
        "Global.cs": "global using Number = System.UInt16;",
        "Own.cs": "namespace Game; public struct Point { public byte X; }",
        "Other.cs": "namespace Other { public class Thing { public long Y; } }",
        "Thing.cs": f"""{USINGS} using X = Microsoft.Xna.Framework;
            using Row = System.Collections.Generic.List<float>;
            namespace Game.Data {{ public class Thing {{
                public Point Own; public X.Point Theirs; public Row Row; public Number Number;
                public global::Other.Thing Other; public Color Inner;
                public enum Color {{ Red }} }} }}""",
    }
    found = import_files(tmp_path, files, "Data.Thing")
    assert found.fields("DataThing") == (
        "own: Point; theirs: point; row: list<f32>; number: u16; other: OtherThing; inner: Color"
    )


def test_partial_classes(tmp_path):
    files = {
        "A.cs": "partial class Thing { public int A; } partial class Split { public int A; }",
        "B.cs": "partial class Thing { public int B { get; set; } }\n"
        "partial class Split { public int B; }",
    }
    found = import_files(tmp_path, files, "Thing", "Split")
    assert (found.fields("Thing"), found.is_custom("Thing")) == ("b: i32; a: i32", False)
    assert found.is_custom("Split")
    assert found.warnings[0].startswith("B.cs:2: ") and "several files" in found.warnings[0]


@pytest.mark.parametrize(
    ("defined", "fields"), [("", "c: i32"), ("PHONE", "a: u8"), ("PHONE DEBUG", "b: i16")]
)
def test_conditional_code(tmp_path, defined, fields):
    code = """#define OWN
        class Thing { public
        #if PHONE && !(DEBUG || false) // A remark.
            byte A;
        #elif PHONE == OWN
            short B; const string Text = @"
        ";
        #else
            #region Ints
            int C; /*
        #if IN_A_COMMENT
            */
            #endregion
        #endif
        }"""
    code = code.replace("/*\n        #if IN_A_COMMENT\n            */", "") + "\n/*\n#if TEXT\n*/"
    found = import_files(tmp_path, {"Thing.cs": code}, "Thing", defined=defined.split())
    assert (found.warnings, found.fields("Thing")) == ([], fields)


def test_doc_comments_become_plain_text(tmp_path):
    found = import_code(
        tmp_path,
        """
        /// <summary>
        /// A "thing" of a <see cref="T:Level"/>, with a &lt; b \\ c.
        /// </summary>
        /// <remarks>Not this.</remarks>
        [Serializable] class Thing {
            /// <summary>In metres.</summary>
            private float width;
            public float Width { get { return width; } set { width = value; } }
            // Not this either.
            public int A;
        }""",
        "Thing",
    )
    assert found.schema["type"]["Thing"] == {
        "doc": 'A "thing" of a Level, with a < b \\ c.',
        "fields": {"width": {"type": "f32", "doc": "In metres."}, "a": "i32"},
    }


def test_pools_and_tasks(tmp_path):
    found = import_code(
        tmp_path,
        """enum Team { Red, Blue }
        abstract class Shot : GameFramework.IReference { protected float m_Speed = 2; }
        class Rocket : Shot { public Rocket() { Team = Team.Blue; }
            public Team Team { get; private set; } public int Twice => 2;
            Rocket m_Next; Action m_Done; }
        class Fetch : TaskBase { static int s_Serial; string m_Url; }
        class Holder<T> : GameFramework.IReference { T item; }""",
    )
    assert (found.schema["pool"], found.schema["task"]) == ({"Rocket": {}}, {"Fetch": {}})
    assert found.schema["type"]["Rocket"]["fields"] == {
        "speed": {"type": "f32", "default": 2.0},
        "team": {"type": "Team", "default": "Blue"},
        "next": "handle<Rocket>",
        "done": "ptr",
    }
    assert found.fields("Fetch") == "url: string"
    assert found.warnings == ["Game.cs:7: warning: Holder<T> gets no [pool]: it is generic"]


def test_the_frameworks_own_source_adds_nothing(tmp_path):
    framework = """namespace Microsoft.Xna.Framework.Content {
        class ContentManager { T Again<T>(string name) => Load<T>(name); }
        class PointReader : ContentTypeReader<Point> {
            protected override Point Read(ContentReader r, Point p) => new Point(r.ReadByte()); }
        class ListReader<T> : ContentTypeReader<List<T>> { } }"""
    game = "class Thing { public List<Point> Stops; }"
    found = import_files(tmp_path, {"F.cs": USINGS + framework, "G.cs": USINGS + game}, "Thing")
    assert (found.warnings, list(found.schema["content"])) == ([], ["Thing"])
    assert found.fields("Thing") == "stops: list<point>"


def test_a_class_that_is_its_own_reader(tmp_path):
    found = import_code(
        tmp_path,
        """class Thing : ContentTypeReader<Thing> { public int A;
            protected override Thing Read(ContentReader r, Thing t) => new() { A = r.ReadByte() }; }
        class Bag { public List<Thing> Things; }""",
        "Bag",
    )
    assert (found.warnings, found.schema["content"]["Thing"]) == ([], {"reader": "Game.Thing"})
    assert (found.fields("Thing"), found.fields("Bag")) == ("a: u8", "things: list<Thing>")

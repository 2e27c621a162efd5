"""A hand-written reader becomes the fields that it reads, or else custom: never a guess."""

import pytest

from importing import import_code

GAME = """
enum Kind {{ Near, Far }} enum Tiny : byte {{ Up, Down }}
class Gear {{ public int Weight; }}
struct Span {{ public int From, To; }}
class Thing {{
    public int A, B, Count; public bool Flag; public string Name;
    public Kind Kind; public Tiny Tiny;
    public Vector2 At; public Color Tint; public Span Span; public Gear Gear; public object Tag;
    public Texture2D Icon; public byte[] Blob; public int[] Row; public int[][] Rows;
    public List<int> Numbers = new List<int>(); public List<Span> Spans = new List<Span>();
    public List<Gear> Kit = new List<Gear>(); public Dictionary<string, int> Scores = new();
}}
static class Extensions {{
    public static int Number(this ContentReader from) => from.ReadInt32();
    public static List<T> Many<T>(this BinaryReader from, Func<T> one) {{
        var all = new List<T>();
        for (int left = from.ReadInt32(); left > 0; left--) all.Add(one());
        return all;
    }}
}}
class ThingReader : ContentTypeReader<Thing> {{
    const int Version = 2; static int mode; ContentReader kept;
    protected override Thing Read(ContentReader r, Thing existing) {{
        var t = existing ?? new Thing();
        {body}
        return t;
    }}
    {members}
}}"""
BODY_LINE = GAME[: GAME.index("{body}")].count("\n") + 1
LOOP = "int n = r.ReadInt32(); for (int i = 0; i < n; i++)"
NUMBERS = "numbers: raw<list<i32>>"
ADD = "t.Numbers.Add(r.ReadInt32());"
LOAD = "r.ContentManager.Load"

FOLLOWED = {
    # Values.
    "t.B = r.ReadInt16(); t.A = r.ReadByte();": "b: i16; a: u8",
    "t.Name = r.ReadString();": "name: raw<string>",
    "t.Name = r.ReadObject<string>();": "name: string",
    "t.At = r.ReadVector2();": "at: vec2",
    "t.At = r.ReadObject<Vector2>();": "at: object<vec2>",
    "t.At = r.ReadRawObject<Vector2>();": "at: vec2",
    "t.At = new Vector2(r.ReadSingle(), r.ReadSingle());": "at: vec2",
    "t.At = new Vector2(y: r.ReadSingle(), x: r.ReadSingle());": "at_y: f32; at_x: f32",
    "t.At = new Vector2(r.ReadInt32(), r.ReadInt16());": "at_x: i32; at_y: i16",
    "t.Tint = new Color(r.ReadByte(), 0, r.ReadByte());": "tint_r: u8; tint_b: u8",
    "t.A = r.ReadByte() switch { 1 => 2, _ => 3 };": "a: u8",
    "t.Icon = r.ContentManager.Load<Texture2D>(r.ReadString().Trim());": "icon: raw<string>",
    "t.At.Y = r.ReadSingle(); t.At.X = r.ReadSingle();": "at_y: f32; at_x: f32",
    "t.Kind = (Kind)r.ReadInt32();": "kind: Kind",
    "t.Kind = (Kind)r.ReadByte();": "kind: u8",
    "t.Tiny = (Tiny)r.ReadByte();": "tiny: Tiny",
    "t.Kind = r.ReadObject<Kind>();": "kind: object<Kind>",
    "t.Span = r.ReadObject<Span>();": "span: object<Span>",
    "t.Gear = r.ReadObject<Gear>();": "gear: Gear",
    "t.Gear = r.ReadRawObject<Gear>();": "gear: raw<Gear>",
    "t.Tag = r.ReadObject<object>();": "tag: any",
    "t.A = r.ReadObject<int?>() ?? 0;": "a: object<optional<i32>>",
    "t.Blob = r.ReadBytes(r.ReadInt32());": "blob: raw<bytes>",
    "r.ReadSharedResource<Gear>(g => t.Gear = g);": "gear: shared<Gear>",
    "r.ReadSharedResource(delegate(Gear g) { t.Gear = g; });": "gear: shared<Gear>",
    "t.Icon = r.ReadExternalReference<Texture2D>();": "icon: asset<GfTexture2D>",
    "r.ReadInt32(); _ = r.ReadByte();": "value: i32; value_2: u8",
    # The order of evaluation.
    "t = new Thing { B = r.ReadInt16(), A = r.ReadInt32() };": "b: i16; a: i32",
    "int b = r.ReadInt16(), a = r.ReadInt32(); t.A = a; t.B = b;": "b: i16; a: i32",
    "(t.B, t.A) = (r.ReadInt16(), r.ReadInt32());": "b: i16; a: i32",
    f"{LOOP} t.Scores.Add(r.ReadString(), i);": "scores: raw<list<raw<string>>>",
    "t.Scores[r.ReadString()] = r.ReadInt32();": "key: raw<string>; value: i32",
    # Loops.
    f"{LOOP} {ADD}": NUMBERS,
    f"int n = r.ReadInt32(); for (int i = 1; i <= n; ++i) {ADD}": NUMBERS,
    f"int n = r.ReadInt32(); while (n-- > 0) {ADD}": NUMBERS,
    f"int n = r.ReadInt32(), i = 0; while (i < n) {{ {ADD} i++; }}": NUMBERS,
    f"int n = r.ReadInt32(); while (n > 0) {{ {ADD} n--; }}": NUMBERS,
    f"int n = r.ReadInt32(); for (int i = n - 1; i >= 0; i--) {ADD}": NUMBERS,
    f"int n = r.ReadInt32(); for (int i = 0; i <= n - 1; i++) {ADD}": NUMBERS,
    f"int n = r.ReadInt32(); foreach (var i in Enumerable.Range(0, n)) {ADD}": NUMBERS,
    f"int n = r.ReadInt32(); if (n > 0) for (int i = 0; i < n; i++) {ADD}": NUMBERS,
    f"t.Count = r.ReadInt32(); for (int i = 0; i < t.Count; i++) {ADD}": NUMBERS,
    f"{LOOP} {{ int x = r.ReadInt32(); if (x < 0) continue; t.Numbers.Add(x); }}": NUMBERS,
    "t.Row = new int[r.ReadInt32()]; for (int i = 0; i < t.Row.Length; i++) "
    "t.Row[i] = r.ReadInt32();": "row: raw<list<i32>>",
    "t.Rows = new int[r.ReadInt32()][]; for (int i = 0; i < t.Rows.Length; i++) { "
    "int m = r.ReadInt32(); t.Rows[i] = new int[m]; for (int j = 0; j < m; j++) "
    "t.Rows[i][j] = r.ReadInt32(); }": "rows: raw<list<raw<list<i32>>>>",
    f"{LOOP} t.Scores.Add(r.ReadString(), r.ReadInt32());": "scores: raw<map<raw<string>, i32>>",
    f"{LOOP} t.Kit.Add(r.ReadObject<Gear>());": "kit: raw<list<Gear>>",
    f"{LOOP} t.Spans.Add(new Span {{ To = r.ReadByte(), From = r.ReadByte() }});": (
        "spans: raw<list<Span>>"
    ),
    "t.Row = new int[2]; for (int i = 0; i < 2; i++) t.Row[i] = r.ReadInt32();": (
        "row_0: i32; row_1: i32"
    ),
    # Branches.
    "if (r.ReadBoolean()) t.A = r.ReadInt32();": "a: optional<i32>",
    "t.Name = r.ReadBoolean() ? r.ReadString() : null;": "name: optional<raw<string>>",
    "if (Version > 1) t.A = r.ReadInt32(); else t.B = r.ReadByte();": "a: i32",
    "t.A = r.ReadInt32(); if (t.A != 1) throw new Exception(); t.B = r.ReadByte();": (
        "a: i32; b: u8"
    ),
    "try { t.A = r.ReadInt32(); } catch (Exception e) { throw new ContentLoadException(); }": (
        "a: i32"
    ),
    "byte b = 255; b++; if (b == 0) t.A = r.ReadInt32();": "a: i32",
    # Other code.
    "t.A = r.Number();": "a: i32",
    "var other = r; t.A = other.ReadInt32();": "a: i32",
    "int Next() => r.ReadInt32(); t.A = Next(); t.B = Next();": "a: i32; b: i32",
    "t.Numbers = r.Many(() => r.ReadInt32());": NUMBERS,
    "t.Numbers = Enumerable.Range(0, r.ReadInt32()).Select(_ => r.ReadInt32()).ToList();": NUMBERS,
    # Other assets.
    f"t.Gear = {LOAD}<Gear>(r.ReadString());": "gear: asset<Gear> @",
    f't.Gear = {LOAD}<Gear>(Path.Combine(@"A\\B", "C", r.ReadString()));': (
        "gear: asset<Gear> @A/B/C"
    ),
    f't.Gear = {LOAD}<Gear>("A/" + r.ReadString());': "gear: asset<Gear> @A",
    f't.Gear = {LOAD}<Gear>($"A/{{r.ReadString()}}");': "gear: asset<Gear> @A",
    f"t.Name = r.ReadString(); if (!string.IsNullOrEmpty(t.Name)) t.Gear = {LOAD}<Gear>(t.Name);": (
        "gear: asset<Gear> @"
    ),
    f"foreach (var e in r.ReadObject<List<string>>()) t.Kit.Add({LOAD}<Gear>(e));": (
        "kit: list<asset<Gear>> @"
    ),
    f'{LOOP} t.Kit.Add({LOAD}<Gear>("A/" + r.ReadString()));': (
        "kit: raw<list<raw<asset<Gear>>>> @A"
    ),
}

# A name that is loaded in a way that `folder` cannot say stays a string.
LEFT_TO_A_HOOK = [
    f'{LOAD}<Gear>("big_" + t.Name);',
    f'{LOAD}<Gear>(t.Name + "_big");',
    f'{LOAD}<Gear>(Path.Combine("..", t.Name));',
    f"{LOAD}<Gear>(Path.Combine(Path.GetDirectoryName(r.AssetName), t.Name));",
    f"{LOAD}<Gear>(t.Name.Trim());",
    f"if (mode == 1) {LOAD}<Gear>(t.Name);",
    f'if (t.Name != "none") {LOAD}<Gear>(t.Name);',
    f'if (mode == 1) t.Name = "other"; {LOAD}<Gear>(t.Name);',
    f'{LOAD}<Gear>(t.Name); {LOAD}<Texture2D>("Icons/" + t.Name);',
    f"try {{ {LOAD}<Gear>(t.Name); }} catch (ContentLoadException) {{ }}",
    f"if (r.ReadBoolean()) {LOAD}<Gear>(t.Name);",
]

CUSTOM = {
    "t.A = r.ReadByte() switch { 1 => r.ReadInt32(), _ => 3 };": "in a switch on r.ReadByte()",
    "if (r.ReadInt32() > 1) t.A = r.ReadInt32();": "depending on",
    "if (r.ReadBoolean()) t.A = r.ReadInt32(); else t.B = r.ReadByte();": "depending on",
    "if (!r.ReadBoolean()) t.A = r.ReadInt32();": "depending on",
    "if (mode == 1) t.A = r.ReadInt32();": "depending on mode == 1",
    "bool has = r.ReadBoolean(); t.B = r.ReadByte(); if (has) t.A = r.ReadInt32();": "depending on",
    "bool has = r.ReadBoolean(); if (mode == 1) has = true; if (has) r.ReadByte();": "depending on",
    "bool has = r.ReadBoolean(); if (has) r.ReadByte(); if (has) r.ReadByte();": "depending on",
    "t.Flag = r.ReadBoolean() && r.ReadBoolean();": "on the right of &&",
    "t.Name = r.ReadObject<string>() ?? r.ReadString();": "another value is null",
    "t.Gear = r.ReadObject<Gear>(); t.Gear?.Equals(r.ReadByte());": "it reads in",
    "if (r.ReadBoolean()) return t; t.A = r.ReadInt32();": "may skip a read",
    "switch (r.ReadByte()) { case 1: t.A = r.ReadInt32(); break; }": "in a switch",
    "t.A = r.ReadByte() switch { 1 => r.ReadInt32(), _ => 0 };": "it reads in",
    "try { t.A = r.ReadInt32(); } catch (EndOfStreamException) { }": "if the file ends",
    "try { t.A = r.ReadInt32(); } catch { t.A = 1; }": "if the file ends",
    "again: if (r.ReadBoolean()) goto again;": "labeled",
    f"while (r.ReadBoolean()) {ADD}": "loop",
    f"do {ADD} while (t.Numbers.Count < 3);": "in a do statement",
    f"for (int i = 0; i < r.ReadInt32(); i++) {ADD}": "in the condition of a loop",
    f"int n = r.ReadByte(); for (int i = 0; i < n; i++) {ADD}": "its count is a byte",
    f"int n = (short)r.ReadInt32(); for (int i = 0; i < n; i++) {ADD}": "computed",
    f"int n = r.ReadInt32(); for (int i = 0; i <= n; i++) {ADD}": "loop",
    f"int n = r.ReadInt32(); for (int i = 1; i < n; i++) {ADD}": "loop",
    f"int n = r.ReadInt32(); for (int i = n; i >= 0; i--) {ADD}": "loop",
    f"int n = r.ReadInt32(); for (int i = 0; i < n; i += 2) {ADD}": "loop",
    f"int n = r.ReadInt32(); for (int i = 0; i < n * 2; i++) {ADD}": "computed",
    f"int n = r.ReadInt32(); n++; for (int i = 0; i < n; i++) {ADD}": "computed",
    f"int n = r.ReadInt32(); if (n > 9) n = 9; for (int i = 0; i < n; i++) {ADD}": "computed",
    f"int n = r.ReadInt32(); r.ReadByte(); for (int i = 0; i < n; i++) {ADD}": "just before",
    f"int n = r.ReadInt32(), i = 0; while (i < n) {{ {ADD} if (mode == 1) continue; i++; }}": (
        "loop"
    ),
    f"int n = r.ReadInt32(); for (int i = n; i > 0; i--) {{ {ADD} i--; }}": "loop",
    f"{LOOP} {{ {ADD} n--; }}": "changes in the loop",
    f"{LOOP} {{ {ADD} if (mode == 1) break; }}": "break",
    f"{LOOP} {{ if (i == 0) continue; {ADD} }}": "continue",
    f"{LOOP} {{ if (i > 0) {ADD} }}": "depending on",
    f"{LOOP} {ADD} for (int i = 0; i < n; i++) r.ReadByte();": "just before",
    f"{LOOP} for (int j = 0; j < n; j++) {ADD}": "just before",
    f"bool first = true; {LOOP} {{ if (first) r.ReadByte(); first = false; {ADD} }}": (
        "depending on"
    ),
    f"bool first = true; void Seen() {{ first = false; "
    f"}} {LOOP} {{ if (first) r.ReadByte(); Seen(); }}": "depending on",
    f"int n = r.ReadInt32(); void Skip() {{ n--; }} for (int i = 0; i < n; "
    f"i++) {{ {ADD} Skip(); }}": "loop",
    f"int n = r.ReadInt32(), i = 0; void Skip() {{ i++; }} for (; i < n; "
    f"i++) {{ {ADD} Skip(); }}": "loop",
    f"int n = r.ReadInt32(); ref int m = ref n; m++; for (int i = 0; i < n; i++) {ADD}": (
        "two names"
    ),
    f"int n = r.ReadInt32(); t.Numbers = new List<int>(n); for (int i = 0; "
    f"i < t.Numbers.Count; i++) {ADD}": "computed",
    f"Span s; s.To = r.ReadInt32(); Span copy = s; s.To = 2; for (int i = 0; "
    f"i < copy.To; i++) {ADD}": "computed",
    "if (r.PeekChar() > 0) t.A = r.ReadInt32();": "PeekChar",
    "foreach (var e in t.Kit) e.Weight = r.ReadInt32();": "once for each item",
    "t.Kit.ForEach(e => e.Weight = r.ReadInt32());": "other code calls",
    "t.Row = Enumerable.Range(0, 3).Where(e => e > mode).Select(e => "
    "r.ReadInt32()).ToArray();": "other code",
    "t.A = r.Read7BitEncodedInt();": "Read7BitEncodedInt",
    "r.BaseStream.Position += 4;": "BaseStream",
    "t.A = Library.Parse(r);": "not in the source",
    "t.A = r.ReadPacked();": "not in the source",
    "t.Tag = new Parser(r);": "unknown constructor",
    "t.Tag = new { r };": "ContentReader",
    "t.Tag = new object[] { r };": "ContentReader",
    "kept = r;": "keeps the ContentReader",
    "t.A = r?.ReadInt32() ?? 0;": "ContentReader",
    "if (r is BinaryReader other) other.ReadByte();": "ContentReader",
    "t.Numbers = r.Many<int>(r.ReadInt32);": "ContentReader.ReadInt32",
    "t.Tag = Enumerable.Range(0, r.ReadInt32()).Select(_ => r.ReadInt32());": "other code calls",
    "t.Tag = r.ReadRawObject<Missing>();": "Missing is not in the source",
    "System.Diagnostics.Debug.Assert(r.ReadInt32() == 1);": "DEBUG",
}

# Members of the reader, its body, and the fields; None for custom.
WITH_METHODS = [
    ("static void Fill(ContentReader r, out int x) { x = r.ReadInt32(); }",
     "Fill(r, out t.A);", "a: i32"),
    ("int Get(ContentReader r, bool wide = false) => wide ? r.ReadInt32() : r.ReadByte();",
     "t.A = Get(r); t.B = Get(wide: true, r: r);", "a: u8; b: i32"),
    ("T Get<T>(ContentReader r) => r.ReadObject<T>();", "t.Gear = Get<Gear>(r);", "gear: Gear"),
    ("int Get(ContentReader r, Gear g) => r.ReadByte(); "
     "int Get(ContentReader r, Thing g) => r.ReadInt16();",
     "t.A = Get(r, t);", "a: i16"),
    ("int Get(ContentReader r) => r.ReadBoolean() ? Get(r) : 0;", "t.A = Get(r);", None),
    ("IEnumerable<int> All(ContentReader r) { r.ReadByte(); if (mode == 1) yield break; }",
     "All(r);", None),
    ("void Twice(Thing t) { t.Count *= 2; }",
     f"t.Count = r.ReadInt32(); Twice(t); for (int i = 0; i < t.Count; i++) {ADD}", None),
    ("int left; void Halve() { left /= 2; }",
     f"left = r.ReadInt32(); Halve(); for (int i = 0; i < left; i++) {ADD}", None),
    ("int left; int Half => left /= 2;",
     f"left = r.ReadInt32(); t.A = Half; for (int i = 0; i < left; i++) {ADD}", None),
    ("void Bump(ref int n) { n++; }",
     f"int n = r.ReadInt32(); Bump(ref n); for (int i = 0; i < n; i++) {ADD}", None),
    ("bool seen;", "if (!seen) t.A = r.ReadInt32(); seen = true;", None),
    ("bool seen; public override void Initialize(ContentTypeReaderManager m) { seen = false; }",
     "if (!seen) t.A = r.ReadInt32(); seen = true;", None),
    ("ContentTypeReader item; protected override void Initialize(ContentTypeReaderManager m) "
     "{ item = m.GetTypeReader(typeof(Span)); }",
     "t.Span = r.ReadObject<Span>(item);", "span: Span"),
    ('[System.Diagnostics.Conditional("DEBUG")] void Check(ContentReader r) { r.ReadInt32(); }',
     "Check(r);", None),
]  # fmt: skip


def thing(folder, body, members=""):
    return import_code(folder, GAME.format(body=body, members=members))


@pytest.mark.parametrize("body", FOLLOWED)
def test_a_reader_that_can_be_followed(tmp_path, body):
    found = thing(tmp_path, body)
    assert (found.warnings, found.fields("Thing")) == ([], FOLLOWED[body])
    assert found.schema["content"]["Thing"] == {"reader": "Game.ThingReader", "class": "Game.Thing"}


@pytest.mark.parametrize("load", LEFT_TO_A_HOOK)
def test_a_load_that_no_field_describes(tmp_path, load):
    found = thing(tmp_path, f"t.Name = r.ReadString(); {load}")
    assert found.fields("Thing").startswith("name: raw<string>")
    assert f"# For a load hook: Game.cs:{BODY_LINE} calls Load<Gear>(" in found.text
    assert not found.is_custom("Thing") and "Gear" in found.schema["content"]


@pytest.mark.parametrize("body", CUSTOM)
def test_a_reader_that_cannot_be_followed(tmp_path, body):
    found = thing(tmp_path, body)
    assert found.is_custom("Thing"), found.fields("Thing")
    start = f"Game.cs:{BODY_LINE}: warning: Thing needs a custom reader: "
    assert [each for each in found.warnings if each.startswith(start) and CUSTOM[body] in each], (
        found.warnings
    )
    assert f"# Custom, because of Game.cs:{BODY_LINE}: " in found.text


@pytest.mark.parametrize(("members", "body", "fields"), WITH_METHODS)
def test_a_reader_with_methods(tmp_path, members, body, fields):
    found = thing(tmp_path, body, members)
    assert (None if found.is_custom("Thing") else found.fields("Thing")) == fields


@pytest.mark.parametrize(
    "statement",
    [
        "Part = new Part(this, r);",
        "Part = new Part(owner: (this), r: r);",
        "var self = this; self.Part = new Part(self, r);",
        "Whole self; self = this; Part = new Part(Part == null ? this : self, r);",
        "var all = new[] { this }; lock (this) Part = new Part(this as Whole, r);",
        "Part = new Part(this is Whole ? (Whole)this : null, r); Self();",
        "Part = this.Own(r);",
    ],
)
def test_this_as_a_value(tmp_path, statement):
    code = f"""class Part {{ public int Size;
            public Part(Whole owner, ContentReader r) : base() {{ Size = r.ReadInt16(); }} }}
        static class Tools {{ public static Part Own(this Whole w, ContentReader r) => new(w, r); }}
        class Whole {{ public Part Part; Whole Self() => this; int this[int i] => i;
            public void Fill(ContentReader r) {{ {statement} }} }}
        class Reader : ContentTypeReader<Whole> {{
            protected override Whole Read(ContentReader r, Whole existing) {{
                var whole = new Whole(); whole.Fill(r); return whole; }} }}"""
    found = import_code(tmp_path, code)
    assert (found.warnings, found.fields("Whole")) == ([], "part_size: i16")

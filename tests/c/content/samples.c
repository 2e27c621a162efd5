/* A valid file of every kind. The suites assert the values written here. */
#include "files.h"

#define LIST_OF(type) "$ListReader`1[[" type "]]"
#define ARRAY_OF(type) "$ArrayReader`1[[" type "]]"
#define STRING_MAP_OF(type) "$DictionaryReader`2[[System.String],[" type "]]"

static File *put_matrix(File *file) {
    for (int i = 1; i <= 16; i++) {
        put(file, "f", (double)i);
    }
    return file;
}

static File *put_vec3(File *file, double first) {
    return put(file, "fff", first, first + 1, first + 2);
}

static void add_scalars(World *world) {
    File *file = new_file(
        world, "scalars",
        REFLECTIVE("Scalars") ";$StringReader;" ARRAY_OF("System.Int16[]") ";" ARRAY_OF(
            "System.Int16") ";" ARRAY_OF("System.Byte") ";$CurveReader;$BoundingFrustumReader",
        0);
    put(file, "v b b q d bbb", 1, 2, -100, UINT64_C(18000000000000000000), -0.1, 0xE2, 0x82, 0xAC);
    put(file, "iiii q q", 123456789, 2, 3, (int)0x80040000, (uint64_t)-15000000,
        UINT64_C(1) << 62 | 99);
    put(file, "b bff vs s vs", 200, 1, 1.0, 2.0, 2, "h\303\251", "bare", 2, "abc");
    put(file, "vi vihh vih", 3, 2, 4, 2, -1, 2, 4, 1, 3);
    put(file, "vin", 5, 3, 3);
    put(file, "viii ffffi v", 6, 1, 4, 1, 4.0, 5.0, 6.0, 7.0, 1, 7);
    put_matrix(file);
}

static void add_bag(World *world) {
    static const char readers[] = REFLECTIVE("Bag") ";" LIST_OF("Sample.Item") ";" REFLECTIVE(
        "Item") ";$StringReader;" /* 1-4 */
        REFLECTIVE("Weapon") ";" ARRAY_OF("Sample.Slot") ";" ARRAY_OF(
            "System.Int32[]") ";"                                                      /* 5-7 */
        ARRAY_OF("System.Int32") ";" STRING_MAP_OF("Sample.Item") ";"                  /* 8-9 */
        LIST_OF("System.Nullable`1[[System.Int32]]") ";$Vector2Reader;Never.Selected"; /* 10-12 */
    File *file = new_file(world, "bag", readers, 1);
    put(file, "v vi", 1, 2, 3);
    put(file, "vvsi v vvsiif", 3, 4, "rope", 1, 0, 5, 4, "axe", 2, 7, 7.5);
    put(file, "vi hv hv hv", 6, 3, 10, 1, 20, 0, 30, 1);
    put(file, "vi viii v vi", 7, 3, 8, 2, 1, 2, 0, 8, 0);
    put(file, "vi vs v", 9, 1, 4, "none", 0);
    put(file, "vi bi b", 10, 2, 1, 42, 0);
    put(file, "vff", 11, 8.0, 9.0);
    put(file, "vvsiif", 5, 4, "bow", 9, -2, 1.0);
}

static void add_game_types(World *world) {
    add_scalars(world);
    add_bag(world);
    File *file = new_file(world, "triangle", "Shapes.TriangleTypeReader, Shapes;$Vector3Reader", 0);
    put_vec3(put(put_vec3(put(put_vec3(put(file, "vv", 1, 2), 1), "v", 2), 4), "v", 2), 7);
    file = new_file(world, "ring", NODE_READERS, 3);
    put(file, "vvsvvv", 1, 2, "root", 1, 0, 0);
    put(file, "vvsvvv", 1, 2, "a", 2, 0, 0);
    put(file, "vvsvvv", 1, 2, "b", 3, 0, 0);
    put(file, "vvsvvv", 1, 2, "c", 2, 0, 0);
    node_file(world, "chain", "chain", "ring");
    file = new_file(world, "maps/level", "Sample.LevelReader", 0);
    put_vec3(put(file, "v s s i", 1, "..\\tex", "../count", 1), 1);
    file = new_file(world, "path", "Sample.PathReader;" REFLECTIVE("Item") ";$StringReader", 1);
    put(file, "v ivv hv v vvsi", 1, 2, 5, 300, 6, 1, 1, 2, 3, "key", 4);
    file = new_file(world, "lines", ARRAY_OF("System.String") ";$StringReader", 0);
    put(file, "v i vs v vs", 1, 3, 2, "one", 0, 2, "");
    put(new_file(world, "count", "$Int32Reader", 0), "vi", 1, -7);
    put(new_file(world, "nothings", LIST_OF("Sample.Nothing"), 0), "vi", 1, 1000);
    file = new_file(world, "grids",
                    LIST_OF("System.Int16[,]") ";$MultiArrayReader`1[[System.Int16]]", 0);
    put(file, "vi v iii hhhhhh v", 1, 2, 2, 2, 3, 2, 1, 2, 3, 4, 5, 6, 0);
    file = new_file(world, "loose",
                    "$DictionaryReader`2[[Sample.Kind],[System.Collections.Generic.List`1[[System."
                    "Nullable`1[[Sample.Slot]]]]]];" LIST_OF("System.Nullable`1[[Sample.Slot]]"),
                    0);
    put(file, "vi i vi bhv b i v", 1, 2, 7, 2, 2, 1, 5, 0, 0, -2, 0);
}

static void add_textures_and_font(World *world) {
    texture_file(world, "tex", 2);
    put(new_file(world, "mips", "$Texture2DReader", 0), "v iiii in in in", 1, 0, 4, 2, 3, 32, 32, 8,
        8, 4, 4);
    put(new_file(world, "dxt", "$Texture2DReader", 0), "v iiii in in in", 1, 4, 5, 3, 3, 16, 16, 8,
        8, 8, 8);
    put(new_file(world, "volume", "$Texture3DReader", 0), "v iiiii in in", 1, 12, 2, 2, 2, 2, 8, 8,
        1, 1);
    File *file = put(new_file(world, "cube", "$TextureCubeReader", 0), "v iii", 1, 1, 2, 2);
    for (int face = 0; face < 6; face++) {
        put(file, "in ih", 8, 8, 2, face);
    }
    file = new_file(world, "font",
                    "$SpriteFontReader;$Texture2DReader;" LIST_OF("%Rectangle") ";" LIST_OF(
                        "System.Char") ";" LIST_OF("%Vector3"),
                    0);
    put(file, "v v iiii in", 1, 2, 0, 3, 1, 1, 12, 12);
    put(file, "vi iiii iiii iiii", 3, 3, 0, 0, 1, 1, 1, 0, 1, 1, 2, 0, 1, 1);
    put(file, "vi iiii iiii iiii", 3, 3, 0, 0, 5, 10, 0, 1, 8, 10, 0, 2, 6, 14);
    put(file, "vi bb bb if", 4, 3, '?', 'A', 0xC3, 0xA9, 12, 1.0);
    put(file, "vi fff fff fff bb", 5, 3, 0.0, 5.0, 0.0, -1.0, 8.0, -2.0, 1.0, 6.0, 3.0, 1, '?');
}

static void add_media(World *world) {
    File *file = new_file(world, "sound", "$SoundEffectReader", 0);
    put(file, "v i hhiihhh in iii", 1, 18, 1, 1, 44100, 88200, 2, 16, 0, 6, 6, 0, 3, 500);
    put(new_file(world, "music/song", "$SongReader;$Int32Reader", 0), "v s vi", 1, "..\\a.wma", 2,
        39315);
    file = new_file(world, "video", "$VideoReader;$StringReader;$Int32Reader;$SingleReader", 0);
    put(file, "v vs vi vi vi vf vi", 1, 2, "intro.wmv", 3, 12345, 3, 640, 3, 360, 4, 25.0, 3, 2);
}

static void add_effects(World *world) {
    put(new_file(world, "effect", "$EffectReader", 0), "v in", 1, 5, 5);
    File *file = new_file(
        world, "material",
        "$EffectMaterialReader;" STRING_MAP_OF(
            "System.Object") ";$StringReader;$ExternalReferenceReader;" ARRAY_OF("System.Single"),
        0);
    put(file, "v s vi vs vs vs viff", 1, "effect", 2, 2, 3, "Diffuse", 4, "tex", 3, "Weights", 5, 2,
        1.0, 2.0);
    file = put(new_file(world, "alpha", "$AlphaTestEffectReader", 0), "vsii", 1, "tex", 6, 128);
    put(put_vec3(file, 1), "fb", 0.5, 1);
    file = put(new_file(world, "dual", "$DualTextureEffectReader", 0), "vss", 1, "", "tex");
    put(put_vec3(file, 1), "fb", 0.5, 1);
    file = new_file(world, "mirror", "$EnvironmentMapEffectReader", 0);
    put(put_vec3(put(file, "vssf", 1, "tex", "cube", 0.25), 1), "f", 4.0);
    put(put_vec3(put_vec3(file, 5), 8), "f", 0.5);
    file = put(new_file(world, "skinned", "$SkinnedEffectReader", 0), "vsi", 1, "tex", 2);
    put(put_vec3(put_vec3(put_vec3(file, 1), 4), 7), "ff", 16.0, 0.5);
}

/* Two bones, and the basic effect that follows the model. Readers: 2 string, 5 BasicEffect. */
static File *put_bones(File *file) {
    put_matrix(put(put_matrix(put(file, "v i vs", 1, 2, 2, "root")), "v", 0));
    return put(file, "b ib b i", 0, 1, 2, 1, 0);
}

static void put_basic_effect(File *file) {
    put(put_vec3(put_vec3(put_vec3(put(file, "vs", 5, "tex"), 1), 4), 7), "ffb", 16.0, 0.5, 1);
}

static void add_models(World *world) {
    static const char readers[] =
        "$ModelReader;$StringReader;$VertexBufferReader;$IndexBufferReader;$BasicEffectReader;"
        "$VertexDeclarationReader;" REFLECTIVE("Item");
    File *file = put_bones(new_file(world, "model", readers, 3));
    put(file, "i vs b ffff v i", 1, 2, "mesh", 2, 1.0, 2.0, 3.0, 4.0, 0, 2);
    put(file, "iiii v vvv", 0, 3, 0, 1, 0, 1, 2, 3);
    put(file, "iiii v vvv", 1, 2, 3, 1, 0, 1, 2, 3);
    put(file, "b vvsi", 1, 7, 2, "skin", 5);
    put(file, "v ii iiii iiii in", 3, 16, 2, 0, 2, 0, 0, 12, 4, 1, 0, 3, 48);
    put(file, "v bin", 4, 1, 12, 12);
    put_basic_effect(file);

    file = put_bones(new_file(world, "old_model", readers, 1));
    put(file, "i vi hhbbbb hhbbbb", 2, 6, 2, 0, 0, 2, 0, 0, 0, 0, 12, 1, 0, 5, 1);
    put(file, "vi hhbbbb", 6, 1, 0, 0, 4, 0, 10, 0);
    put(file, "i vs b ffff vin vbin v i", 1, 2, "mesh", 2, 1.0, 2.0, 3.0, 4.0, 3, 72, 72, 4, 0, 12,
        12, 0, 2);
    put(file, "iiiiii v v", 0, 0, 3, 0, 1, 0, 0, 1);
    put(file, "iiiiii v v", 60, 0, 3, 0, 1, 1, 0, 1);
    put_basic_effect(put(file, "b v", 1, 0));
    file->data[4] = 4;
}

void add_samples(World *world) {
    add_game_types(world);
    add_textures_and_font(world);
    add_media(world);
    add_effects(world);
    add_models(world);
}

#include "gf_manifest.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "gf_builtins.h"

enum {
    GFI_SMALLEST_ENTRY = 5,
    GFI_LONGEST_NAME = 16384,
    GFI_DEEPEST_NAME = 16,
    GFI_MOST_TYPES_MADE = 4096
};

/* A stretch of a reader's name. */
typedef struct GfiManifestSpan {
    const char *text;
    size_t length;
} GfiManifestSpan;

/* One lookup. `unknown` is the data type that it failed on, if it got that far. */
typedef struct GfiManifestSearch {
    GfReader *reader;
    GfiArena *arena;
    const char *field;
    size_t depth;
    GfiManifestSpan unknown;
} GfiManifestSearch;

void gfi_manifest_read(GfReader *reader) {
    static const char field[] = "the readers";
    const uint8_t *at = reader->at_;
    size_t count = gf_read_varint(reader, field);
    count = gfi_reader_claim(reader, at, count, GFI_SMALLEST_ENTRY, field);
    reader->manifest_ = gfi_reader_scratch(reader, count, sizeof *reader->manifest_, field);
    for (size_t i = 0; i < count && gf_reader_ok(reader); i++) {
        GfiManifestEntry *entry = &reader->manifest_[i];
        at = reader->at_;
        entry->stored = gfi_read_text(reader, field);
        entry->version = gf_read_i32(reader, field);
        if (entry->stored.size > GFI_LONGEST_NAME) {
            gfi_reader_fail_at(reader, at, GF_ERR_LIMIT, field, "a name is longer than %d bytes",
                               GFI_LONGEST_NAME);
        }
        char *name = gfi_reader_scratch(reader, entry->stored.size + 1, 1, field);
        if (name) {
            gfi_strip_assemblies(name, entry->stored.data, entry->stored.size);
            entry->name = name;
            entry->external = strcmp(name, GFI_XNA_READER "ExternalReferenceReader") == 0;
            reader->has_external_reader_ |= entry->external;
            reader->has_string_reader_ |= strcmp(name, gfi_type_string.readers) == 0;
            reader->manifest_count_++;
        }
    }
    at = reader->at_;
    count = gf_read_varint(reader, "the shared resources");
    reader->shared_count_ = gfi_reader_claim(reader, at, count, 1, "the shared resources");
}

GfiManifestEntry *gfi_manifest_select(GfReader *reader, const char *field) {
    const uint8_t *at = reader->at_;
    uint32_t index = gf_read_varint(reader, field);
    if (index > reader->manifest_count_) {
        gfi_reader_fail_at(reader, at, GF_ERR_CORRUPT, field,
                           "reader index %" PRIu32 " is out of range; the file lists %zu", index,
                           reader->manifest_count_);
        return NULL;
    }
    return index ? &reader->manifest_[index - 1] : NULL;
}

/* ---- Collections, put together from the types of their items. ---- */

static bool gfi_manifest_skip(GfiManifestSpan *span, const char *prefix) {
    size_t length = strlen(prefix);
    if (span->length < length || memcmp(span->text, prefix, length) != 0) {
        return false;
    }
    *span = (GfiManifestSpan){span->text + length, span->length - length};
    return true;
}

static GfiManifestSpan gfi_skip_argument(GfiManifestSpan *span) {
    size_t length = gfi_argument_length(span->text);
    GfiManifestSpan argument = {span->text, length < span->length ? length : span->length};
    *span = (GfiManifestSpan){span->text + argument.length, span->length - argument.length};
    return argument;
}

static const GfiType *gfi_find_data_type(GfiManifestSearch *search, GfiManifestSpan name);

static GfiType *gfi_manifest_make_collection(GfiManifestSearch *search, GfAnyKind kind,
                                             GfiManifestSpan key_name, GfiManifestSpan item_name) {
    if (search->depth == GFI_DEEPEST_NAME || ++search->reader->types_made_ > GFI_MOST_TYPES_MADE) {
        gf_reader_fail(search->reader, GF_ERR_LIMIT, search->field,
                       "collection types nest deeper than %d, or number more than %d",
                       GFI_DEEPEST_NAME, GFI_MOST_TYPES_MADE);
        return NULL;
    }
    search->depth++;
    const GfiType *key = key_name.text ? gfi_find_data_type(search, key_name) : NULL;
    const GfiType *item = key || !key_name.text ? gfi_find_data_type(search, item_name) : NULL;
    search->depth--;
    return item ? gfi_make_collection(search->reader, search->arena, kind, key, item, search->field)
                : NULL;
}

/* `name` is a reader's or a data type's. NULL if it is neither a collection nor made of known
 * types. */
static GfiType *gfi_find_collection(GfiManifestSearch *search, GfiManifestSpan name) {
    static const struct {
        const char *prefix;
        GfAnyKind kind;
    } generics[] = {
        {GFI_XNA_READER "ListReader`1[[", GF_ANY_LIST},
        {GFI_XNA_READER "ArrayReader`1[[", GF_ANY_ARRAY},
        {GFI_XNA_READER "DictionaryReader`2[[", GF_ANY_MAP},
        {GFI_XNA_READER "NullableReader`1[[", GF_ANY_OPTIONAL},
        {GFI_XNA_READER "MultiArrayReader`1[[", GF_ANY_MULTI_ARRAY},
        {"System.Collections.Generic.List`1[[", GF_ANY_LIST},
        {"System.Collections.Generic.Dictionary`2[[", GF_ANY_MAP},
        {"System.Nullable`1[[", GF_ANY_OPTIONAL},
    };
    GfiManifestSpan key = {NULL, 0};
    /* An array's name ends in "[]", or in "[,]" with a comma for each further axis. */
    size_t end = name.length > 2 && name.text[name.length - 1] == ']' ? name.length - 2 : 0;
    while (end > 0 && name.text[end] == ',') {
        end--;
    }
    if (end > 0 && name.text[end] == '[') {
        GfAnyKind kind = end == name.length - 2 ? GF_ANY_ARRAY : GF_ANY_MULTI_ARRAY;
        return gfi_manifest_make_collection(search, kind, key, (GfiManifestSpan){name.text, end});
    }
    for (size_t i = 0; i < sizeof generics / sizeof *generics; i++) {
        if (!gfi_manifest_skip(&name, generics[i].prefix)) {
            continue;
        }
        if (generics[i].kind == GF_ANY_MAP) {
            key = gfi_skip_argument(&name);
            gfi_manifest_skip(&name, "],[");
        }
        GfiManifestSpan item = gfi_skip_argument(&name);
        bool whole = gfi_manifest_skip(&name, "]]") && name.length == 0;
        return whole ? gfi_manifest_make_collection(search, generics[i].kind, key, item) : NULL;
    }
    return NULL;
}

static const GfiType *gfi_find_data_type(GfiManifestSearch *search, GfiManifestSpan name) {
    const GfContent *content = search->reader->content_;
    for (const GfiType *const *type = gfi_builtin_types; *type; type++) {
        if (gfi_name_matches((*type)->dotnet, name.text, name.length)) {
            return *type;
        }
    }
    for (size_t i = 0; i < content->schema_count_; i++) {
        for (size_t k = 0; k < content->schemas_[i]->reader_count; k++) {
            const GfiType *type = content->schemas_[i]->readers[k].type;
            if (gfi_name_matches(type->dotnet, name.text, name.length)) {
                return type;
            }
        }
    }
    search->unknown = name;
    return gfi_find_collection(search, name);
}

/* ---- Readers. ---- */

static int gfi_compare_reader(const void *name, const void *reader) {
    return strcmp(name, ((const GfiSchemaReader *)reader)->name);
}

/* The first schema with a `wanted` by that name wins, then a built-in type. */
static const GfiType *gfi_find_reader(GfiManifestSearch *search, const char *name,
                                      const GfiType *wanted) {
    const GfContent *content = search->reader->content_;
    size_t length = strlen(name);
    const GfiType *other = NULL;
    for (size_t i = 0; i < content->schema_count_; i++) {
        const GfiSchema *schema = content->schemas_[i];
        const GfiSchemaReader *found = schema->reader_count
                                           ? bsearch(name, schema->readers, schema->reader_count,
                                                     sizeof *schema->readers, gfi_compare_reader)
                                           : NULL;
        if (found && (!wanted || gfi_type_is(found->type, wanted))) {
            return found->type;
        }
        other = found ? found->type : other;
    }
    for (const GfiType *const *type = gfi_builtin_types; *type; type++) {
        if (gfi_name_matches((*type)->readers, name, length)) {
            return *type;
        }
    }
    if (strncmp(name, GFI_XNA_READER, strlen(GFI_XNA_READER)) != 0) {
        return other;
    }
    GfiType *made = gfi_find_collection(search, (GfiManifestSpan){name, length});
    char *readers =
        made ? gfi_reader_take(search->reader, search->arena, 0, 1, length + 1, 1, search->field)
             : NULL;
    if (!readers) {
        return other;
    }
    made->readers = memcpy(readers, name, length + 1);
    return made;
}

/* The last identifier before any generic arguments, without "Reader". */
static GfiManifestSpan gfi_short_name(GfiManifestSpan name) {
    size_t end = strcspn(name.text, "`[]");
    size_t start = end = end < name.length ? end : name.length;
    while (start > 0 &&
           (isalnum((unsigned char)name.text[start - 1]) || name.text[start - 1] == '_')) {
        start--;
    }
    if (end - start > 6 && memcmp(name.text + end - 6, "Reader", 6) == 0) {
        end -= 6;
    }
    return (GfiManifestSpan){name.text + start, end - start};
}

static bool gfi_is_stock(GfiManifestSpan name) {
    return gfi_name_matches("Texture2D|Texture3D|TextureCube|SpriteFont|SoundEffect|Song|Video|"
                            "Effect|BasicEffect|AlphaTestEffect|DualTextureEffect|SkinnedEffect|"
                            "EnvironmentMapEffect|EffectMaterial|VertexDeclaration|VertexBuffer|"
                            "IndexBuffer|Model",
                            name.text, name.length);
}

/* A collection's name does not say that its items are enums, but their own reader is listed too. */
static bool gfi_lists_enum(const GfReader *reader, GfiManifestSpan name) {
    for (size_t i = 0; i < reader->manifest_count_; i++) {
        GfiManifestSpan listed = {reader->manifest_[i].name, strlen(reader->manifest_[i].name)};
        if (gfi_manifest_skip(&listed, GFI_XNA_READER "EnumReader`1[[") &&
            listed.length == name.length + 2 && memcmp(listed.text, name.text, name.length) == 0) {
            return true;
        }
    }
    return false;
}

static void gfi_suggest_entry(char *out, size_t size, const char *reader_name,
                              const GfiManifestSearch *search) {
    GfiManifestSpan unknown = search->unknown;
    GfiManifestSpan name =
        unknown.text ? unknown : (GfiManifestSpan){reader_name, strlen(reader_name)};
    bool is_enum = gfi_manifest_skip(&name, GFI_XNA_READER "EnumReader`1[[");
    bool is_data = is_enum || gfi_manifest_skip(&name, GFI_XNA_READER "ReflectiveReader`1[[");
    name = is_data ? gfi_skip_argument(&name) : name;
    GfiManifestSpan entry = gfi_short_name(name), rest = name;
    if (gfi_manifest_skip(&rest, GFI_XNA) && gfi_is_stock(entry)) {
        snprintf(out, size, "[content.Gf%.*s]", (int)entry.length, entry.text);
        return;
    }
    is_data = is_data || unknown.text;
    is_enum = is_enum || gfi_lists_enum(search->reader, name);
    snprintf(out, size, "[%s.%.*s] %s = \"%.*s\"%s", is_enum ? "enum" : "content",
             (int)entry.length, entry.text,
             is_enum   ? "dotnet"
             : is_data ? "class"
                       : "reader",
             (int)name.length, name.text, is_data && !is_enum ? " (or struct = ...)" : "");
}

GFI_NOINLINE static void gfi_manifest_refuse(const GfiManifestSearch *search, const uint8_t *at,
                                             const char *name, const GfiType *found,
                                             const GfiType *wanted) {
    if (found) {
        gfi_reader_fail_at(search->reader, at, GF_ERR_WRONG_TYPE, search->field,
                           "the file holds %s, not %s; its reader is %s", found->name, wanted->name,
                           name);
        return;
    }
    char entry[512];
    gfi_suggest_entry(entry, sizeof entry, name, search);
    gfi_reader_fail_at(search->reader, at, GF_ERR_UNKNOWN_READER, search->field,
                       "unknown reader %.300s%s%s; add to the schema: %s", name,
                       wanted ? " in place of " : "", wanted ? wanted->name : "", entry);
}

static bool gfi_manifest_reads(GfiManifestEntry *entry, const GfiType *type) {
    if (entry->wanted == type) {
        return entry->type == type;
    }
    if (!gfi_name_matches(type->readers, entry->name, strlen(entry->name))) {
        return false;
    }
    entry->wanted = entry->type = type;
    return true;
}

const GfiType *gfi_manifest_type(GfReader *reader, const uint8_t *at, GfiManifestEntry *entry,
                                 const GfiType *wanted, GfiArena *arena, const char *field) {
    if (wanted ? entry->wanted == wanted || gfi_manifest_reads(entry, wanted)
               : entry->any_type != NULL) {
        return wanted ? entry->type : entry->any_type;
    }
    if (wanted && gfi_type_is(entry->type, wanted)) {
        return entry->type;
    }
    GfiManifestSearch search = {.reader = reader, .arena = arena, .field = field};
    const GfiType *type = gfi_find_reader(&search, entry->name, wanted);
    if (!type || (wanted && !gfi_type_is(type, wanted))) {
        gfi_manifest_refuse(&search, at, entry->name, type, wanted);
        return NULL;
    }
    if (!wanted) {
        return entry->any_type = type;
    }
    entry->wanted = wanted;
    return entry->type = type;
}

bool gfi_manifest_is(GfReader *reader, const uint8_t *at, GfiManifestEntry *entry,
                     const GfiType *type, const char *field) {
    if (gfi_manifest_reads(entry, type)) {
        return true;
    }
    gfi_reader_fail_at(reader, at, GF_ERR_WRONG_TYPE, field,
                       "the file does not hold %s: its reader is %.400s, not %s", type->name,
                       entry->name, type->readers);
    return false;
}

static bool gfi_has_schema_layout(const GfiType *type) {
    return type && (type->kind == GF_ANY_OBJECT
                        ? !type->stock && type->storage != GFI_ANY
                        : gfi_has_schema_layout(type->key) || gfi_has_schema_layout(type->item));
}

bool gfi_manifest_used_schema(const GfReader *reader) {
    for (size_t i = 0; i < reader->manifest_count_; i++) {
        const GfiManifestEntry *entry = &reader->manifest_[i];
        if (gfi_has_schema_layout(entry->type) || gfi_has_schema_layout(entry->any_type)) {
            return true;
        }
    }
    return false;
}

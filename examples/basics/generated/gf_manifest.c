/* gf_manifest.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_manifest.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "gf_builtins.h"
#include "gf_type_name.h"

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

/* Lays the type out as generated code would. It has no readers. */
static GfiType *gfi_make_collection(GfReader *reader, GfiArena *arena, GfAnyKind kind,
                                    const GfiType *key, const GfiType *item, const char *field) {
    static const char *const words[] = {"list", "array", "map", "optional", "multi_array"};
    size_t name_size =
        sizeof "multi_array<, >" + (key ? strlen(key->name) : 0) + strlen(item->name);
    GfiType *type =
        gfi_reader_take(reader, arena, 0, 1, sizeof *type + name_size, _Alignof(GfiType), field);
    if (!type) {
        return NULL;
    }
    char *name = (char *)(type + 1);
    snprintf(name, name_size, "%s<%s%s%s>", words[kind - GF_ANY_LIST], key ? key->name : "",
             key ? ", " : "", item->name);
    bool optional = kind == GF_ANY_OPTIONAL;
    size_t view_size = kind == GF_ANY_MULTI_ARRAY ? sizeof(GfiMultiArray) : sizeof(GfiItems);
    GfiPairLayout layout = gfi_item_layout(kind, key, item);
    *type = (GfiType){
        .name = name,
        .kind = kind,
        .storage = optional ? GFI_VALUE : GFI_VIEW,
        .size = optional ? layout.size : view_size,
        .align = optional ? layout.align : _Alignof(GfiItems),
        .min_bytes = 1,
        .key = key,
        .item = item,
    };
    return type;
}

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
    const GfiRules *rules = search->reader->parse_->rules;
    for (const GfiType *const *type = gfi_builtin_types; *type; type++) {
        if (gfi_name_matches((*type)->dotnet, name.text, name.length)) {
            return *type;
        }
    }
    for (size_t i = 0; i < rules->schema_count; i++) {
        for (size_t k = 0; k < rules->schemas[i]->reader_count; k++) {
            const GfiType *type = rules->schemas[i]->readers[k].type;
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

static const GfiType *gfi_listed_reader(const GfiSchema *schema, const char *name) {
    const GfiSchemaReader *found = schema->reader_count
                                       ? bsearch(name, schema->readers, schema->reader_count,
                                                 sizeof *schema->readers, gfi_compare_reader)
                                       : NULL;
    return found ? found->type : NULL;
}

/* A built-in type, or a collection of known types. */
static const GfiType *gfi_unlisted_reader(GfiManifestSearch *search, const char *name) {
    size_t length = strlen(name);
    for (const GfiType *const *type = gfi_builtin_types; *type; type++) {
        if (gfi_name_matches((*type)->readers, name, length)) {
            return *type;
        }
    }
    if (strncmp(name, GFI_XNA_READER, strlen(GFI_XNA_READER)) != 0) {
        return NULL;
    }
    GfiType *made = gfi_find_collection(search, (GfiManifestSpan){name, length});
    char *readers =
        made ? gfi_reader_take(search->reader, search->arena, 0, 1, length + 1, 1, search->field)
             : NULL;
    if (!readers) {
        return NULL;
    }
    made->readers = memcpy(readers, name, length + 1);
    return made;
}

/* The first schema with a `wanted` by that name wins. Any other type is for the message. */
static const GfiType *gfi_find_wanted(GfiManifestSearch *search, const char *name,
                                      const GfiType *wanted) {
    const GfiRules *rules = search->reader->parse_->rules;
    const GfiType *other = NULL;
    for (size_t i = 0; i < rules->schema_count; i++) {
        const GfiType *found = gfi_listed_reader(rules->schemas[i], name);
        if (found && gfi_type_is(found, wanted)) {
            return found;
        }
        other = found ? found : other;
    }
    const GfiType *unlisted = gfi_unlisted_reader(search, name);
    return unlisted ? unlisted : other;
}

/* ---- Choosing, where no type is wanted and a name may fit several. ---- */

/* Keeps the candidate with the number `choice`, or else the last. */
typedef struct GfiChooser {
    size_t choice, count;
    const GfiType *type;
} GfiChooser;

/* How a lookalike fits a reader's name. */
typedef enum GfiFit { GFI_FIT_EXACT, GFI_FIT_NAMESAKE, GFI_FIT_WILDCARD } GfiFit;

static void gfi_offer(GfiChooser *chooser, const GfiType *type) {
    if (type && chooser->count++ <= chooser->choice) {
        chooser->type = type;
    }
}

/* Whether a word of the schema's spelling, as Stat in list<Stat>, ends a type name in `name`. */
static bool gfi_is_namesake(const char *spelling, const char *name) {
    for (size_t length; *spelling; spelling += length ? length : 1) {
        length = strcspn(spelling, "<>[], ");
        for (const char *at = name; length > 0 && (at = strpbrk(at, ".+[")) != NULL;) {
            if (strncmp(++at, spelling, length) == 0 && strchr("[]", at[length])) {
                return true;
            }
        }
    }
    return false;
}

static void gfi_offer_lookalikes(GfiChooser *chooser, const GfiRules *rules, const char *name,
                                 GfiFit fit) {
    for (size_t i = 0; i < rules->schema_count; i++) {
        for (size_t k = 0; k < rules->schemas[i]->lookalike_count; k++) {
            const GfiType *type = rules->schemas[i]->lookalikes[k];
            if (gfi_name_matches(type->readers, name, strlen(name)) &&
                fit == (!strchr(type->readers, '*')         ? GFI_FIT_EXACT
                        : gfi_is_namesake(type->name, name) ? GFI_FIT_NAMESAKE
                                                            : GFI_FIT_WILDCARD)) {
                gfi_offer(chooser, type);
            }
        }
    }
}

/* An `is` entry describes a file's root. So a lookalike comes before the plain meaning of the name
 * there, and after it in an `any`. */
static const GfiType *gfi_choose_type(GfiManifestSearch *search, const char *name, bool is_root) {
    GfReader *reader = search->reader;
    const GfiRules *rules = reader->parse_->rules;
    GfiChooser chooser = {.choice = reader->choice_};
    for (size_t i = 0; i < rules->schema_count; i++) {
        gfi_offer(&chooser, gfi_listed_reader(rules->schemas[i], name));
    }
    const GfiType *unlisted = chooser.count ? NULL : gfi_unlisted_reader(search, name);
    gfi_offer(&chooser, is_root ? NULL : unlisted);
    gfi_offer_lookalikes(&chooser, rules, name, GFI_FIT_EXACT);
    size_t choices = chooser.count;
    if (is_root) {
        gfi_offer(&chooser, unlisted);
        choices = chooser.count;
        /* A wildcard fits too much to be tried on a name that is known. */
        chooser.choice = choices && chooser.choice >= choices ? choices - 1 : chooser.choice;
        gfi_offer_lookalikes(&chooser, rules, name, GFI_FIT_NAMESAKE);
        gfi_offer_lookalikes(&chooser, rules, name, GFI_FIT_WILDCARD);
        choices = choices ? choices : chooser.count;
        reader->parse_->guessed = chooser.count > 1;
    }
    reader->has_next_choice_ |= reader->choice_ + 1 < choices;
    return chooser.type;
}

/* ---- Saying what the schema lacks. ---- */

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

/* ---- Entries. ---- */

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
                                 const GfiType *wanted, bool is_root, const char *field) {
    if (wanted ? entry->wanted == wanted || gfi_manifest_reads(entry, wanted)
               : entry->any_type != NULL) {
        return wanted ? entry->type : entry->any_type;
    }
    if (wanted && gfi_type_is(entry->type, wanted)) {
        return entry->type;
    }
    GfiArena *arena = is_root ? reader->parse_->root_arena : reader->parse_->arena;
    GfiManifestSearch search = {.reader = reader, .arena = arena, .field = field};
    const GfiType *type = wanted ? gfi_find_wanted(&search, entry->name, wanted)
                                 : gfi_choose_type(&search, entry->name, is_root);
    if (!type || (wanted && !gfi_type_is(type, wanted))) {
        gfi_manifest_refuse(&search, at, entry->name, type, wanted);
        return NULL;
    }
    if (!wanted && !is_root) {
        return entry->any_type = type;
    }
    entry->wanted = wanted ? wanted : type;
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

/* Frozen: reflect = true. */
#include <assert.h>

#include "reflection.h"

static const GfKind KINDS[] = {
    GF_KIND_BOOL,         GF_KIND_I8,       GF_KIND_I16,    GF_KIND_I32,     GF_KIND_I64,
    GF_KIND_U8,           GF_KIND_U16,      GF_KIND_U32,    GF_KIND_U64,     GF_KIND_F32,
    GF_KIND_F64,          GF_KIND_CHAR,     GF_KIND_ENUM,   GF_KIND_STRUCT,  GF_KIND_HANDLE,
    GF_KIND_FIXED_STRING, GF_KIND_CSTRING,  GF_KIND_STRING, GF_KIND_ARRAY,   GF_KIND_LIST,
    GF_KIND_MAP,          GF_KIND_OPTIONAL, GF_KIND_CLASS,  GF_KIND_POINTER, GF_KIND_ANY};

static void read_the_tables(void) {
    for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++) {
        assert((size_t)KINDS[i] == i);
    }
    const GfTypeInfo *type = &ar_unit_type_info;
    assert(strcmp(type->name, "Unit") == 0 && strcmp(type->doc, "A soldier.") == 0);
    assert(type->kind == GF_KIND_STRUCT && type->size == sizeof(ArUnit) && type->field_count == 6);

    const GfFieldInfo *health = &type->fields[0], *slots = gf_type_field(type, "slots");
    assert(strcmp(health->name, "health") == 0 && strcmp(health->doc, "Hit points.") == 0);
    assert(health->kind == GF_KIND_I32 && health->count == 1 && !health->bits);
    assert(slots->offset == offsetof(ArUnit, slots) && slots->count == 2 && slots->is_array);
    assert(strcmp(gf_type_field(type, "at")->type->builtin, "vec2") == 0);

    const GfTypeInfo *team = gf_type_field(type, "team")->type;
    const GfEnumValue *blue = &team->values[1];
    assert(team == &ar_team_type_info && team->value_count == 2);
    assert(strcmp(blue->name, "Blue") == 0 && blue->value == AR_TEAM_BLUE);
    assert(team->element->kind == GF_KIND_I32 && strcmp(gf_enum_name(team, 0), "Red") == 0);
}

static void edit(ArUnit *unit) {
    const GfFieldInfo *slots = gf_type_field(&ar_unit_type_info, "slots");
    uint8_t slot = 0;
    bool copied = gf_field_get(slots, unit, 1, &slot) && gf_field_set(slots, unit, 0, &slot);
    bool stored = gf_value_set_integer(slots->type, gf_field_at(slots, unit, 1), 9);
    assert(copied && stored && gf_value_integer(slots->type, &unit->slots[0]) == 4);

    void *item;
    const GfTypeInfo *range = gf_type_field(&ar_unit_type_info, "range")->type;
    size_t count = gf_value_items(range, &unit->range, &item);
    assert(count == 1 && item == &unit->range.value);
}

int main(void) {
    ArUnit unit;
    ar_unit_set_defaults(&unit);
    read_the_tables();
    edit(&unit);

    char text[256];
    size_t length = ar_unit_format(&unit, text, sizeof text);
    assert(strcmp(text, "{\"health\": 100, \"team\": \"Blue\", \"at\": {\"x\": 1.5, \"y\": 2}, "
                        "\"slots\": [4, 9], \"range\": 0.25, \"name\": \"Ann\"}") == 0);
    assert(length == strlen(text) && gf_value_format(&ar_unit_type_info, &unit, NULL, 0) == length);
    ArF32Optional range = unit.range;
    assert(range.has_value);
    return 0;
}

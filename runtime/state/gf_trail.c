#include "gf_trail.h"

#include <stdarg.h>
#include <stdio.h>

#include "gf_text.h"

void gfi_trail_begin(GfiTrail *trail, const char *action, const char *state, GfError *error) {
    trail->action = action;
    trail->result = GF_OK;
    trail->error = error;
    trail->names[0] = state;
    trail->depth = 1;
    if (error) {
        error->code = GF_OK;
        error->message[0] = '\0';
    }
}

bool gfi_trail_fail(GfiTrail *trail, GfResult code, const char *format, ...) {
    if (trail->result != GF_OK) {
        return false;
    }
    trail->result = code;
    if (!trail->error) {
        return false;
    }
    char place[400], cause[600];
    size_t length = 0;
    for (size_t i = 0; i < trail->depth && length < sizeof place; i++) {
        length += (size_t)snprintf(place + length, sizeof place - length, "%s%s", i ? "." : "",
                                   trail->names[i]);
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    gfi_make_printable(cause);
    gfi_fail(trail->error, code, "cannot %s %s: %s", trail->action, place, cause);
    return false;
}

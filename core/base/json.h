/*
 * Building JSON piece by piece. These take over the value. When memory runs out they free the
 * container and leave NULL, so no step needs a test of its own.
 */
#ifndef HF_BASE_JSON_H
#define HF_BASE_JSON_H

#include <jansson.h>

#include "core/base/bytes.h"
#include "core/base/error.h"

/* Whether the first object or array holds more than this many values, at any depth. */
bool hf_json_has_more_values(hf_bytes text, size_t most);
/* Fails only for memory. *out is NULL if the text is no JSON, and `fault`, if given, says why. */
hf_status hf_json_parse(json_t **out, hf_bytes text, size_t flags, json_error_t *fault,
                        hf_error *err);

/* Strings: bytes in \xHH form; a path or message, escaped only where it is not UTF-8. */
json_t *hf_json_of_bytes(hf_bytes bytes);
json_t *hf_json_of_text(const char *text);

static inline void hf_json_put(json_t **object, const char *name, json_t *value)
{
    if (json_object_set_new(*object, name, value) != 0) {
        json_decref(*object);
        *object = NULL;
    }
}

static inline void hf_json_push(json_t **list, json_t *value)
{
    if (json_array_append_new(*list, value) != 0) {
        json_decref(*list);
        *list = NULL;
    }
}

#endif

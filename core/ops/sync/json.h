/* Small questions about JSON. Any value may be NULL. */
#ifndef HF_OPS_SYNC_JSON_H
#define HF_OPS_SYNC_JSON_H

#include <jansson.h>

#include "core/base/bytes.h"

static inline hf_bytes hf_json_bytes(const json_t *string)
{
    return hf_bytes_at(json_string_value(string), json_string_length(string));
}

static inline bool hf_json_is(const json_t *string, const char *text)
{
    return json_is_string(string) && hf_bytes_equal(hf_json_bytes(string), hf_bytes_of(text));
}

/* Whether it is there, and is not this text. */
static inline bool hf_json_differs(const json_t *string, hf_bytes text)
{
    return string && !hf_bytes_equal(hf_json_bytes(string), text);
}

static inline json_t *hf_json_member(const json_t *object, const char *name, const char *inner)
{
    return json_object_get(json_object_get(object, name), inner);
}

#endif

/* Gathering split keys, from each of the forms in which HBase's shell takes or prints them. */
#ifndef HF_SCHEMA_SPLIT_KEYS_H
#define HF_SCHEMA_SPLIT_KEYS_H

#include "core/base/array.h"
#include "core/io/lines.h"
#include "core/schema/splits.h"

/* Start from {.arena = arena}, and end with hf_split_keys_finish whatever happens. */
typedef struct {
    hf_arena *arena;
    HF_ARRAY(hf_bytes) keys;
    hf_buffer scratch;
} hf_split_keys;

/* Adds the key that the shell would read from the text, which has \xHH escapes. */
hf_status hf_split_keys_add(hf_split_keys *keys, hf_bytes text, hf_error *err);
/* Passes the status through. With HF_OK, it gives the keys in order and without repeats. */
hf_status hf_split_keys_finish(hf_splits *splits, hf_split_keys *keys, hf_status status,
                               hf_error *err);

hf_status hf_split_keys_of_array(hf_split_keys *keys, const hf_ruby_value *array, hf_error *err);
/* These leave `lines` after what they have read, and give HF_END if there is no such listing. */
hf_status hf_split_keys_of_get_splits(hf_split_keys *keys, hf_lines *lines, hf_error *err);
hf_status hf_split_keys_of_list_regions(hf_split_keys *keys, hf_lines *lines, hf_error *err);

/* Whether it is a prompt, or what the shell prints around an answer. */
bool hf_is_shell_line(hf_bytes line);

#endif

/* Split keys: N keys make N + 1 regions, each key starting one. */
#ifndef HF_SCHEMA_SPLITS_H
#define HF_SCHEMA_SPLITS_H

#include "core/base/context.h"
#include "core/cell/selection.h"
#include "core/schema/ruby.h"

/* {0} is a table of one region. */
typedef struct {
    const hf_bytes *keys; /* ascending, distinct and not empty */
    size_t count;
} hf_splits;

/*
 * A key a line, as in the shell's SPLITS_FILE; what `get_splits` or `list_regions` prints; a
 * `create` statement, or just its SPLITS. What HBase would read otherwise than it looks, such as
 * \xab or non-ASCII text, is refused. The keys lie in the arena. Without a context, the text may
 * name no file.
 */
hf_status hf_splits_parse(hf_splits *splits, hf_context *context, hf_bytes text, hf_arena *arena,
                          hf_error *err);
hf_status hf_splits_read(hf_splits *splits, hf_context *context, const char *path, hf_arena *arena,
                         hf_error *err);

/* What a `create` statement says of them. The file is read only when the keys are needed. */
typedef struct {
    bool are_stated;
    hf_splits splits;
    const char *file; /* SPLITS_FILE, or NULL */
} hf_stated_splits;

/* Takes SPLITS, SPLITS_FILE, or NUMREGIONS with SPLITALGO, if the hash has them. */
hf_status hf_splits_of_hash(hf_stated_splits *stated, const hf_ruby_value *hash, hf_arena *arena,
                            hf_error *err);
hf_status hf_splits_resolve(hf_splits *splits, hf_context *context, const hf_stated_splits *stated,
                            hf_arena *arena, hf_error *err);

/* The number of the region that holds the row, from 0 to splits->count. */
size_t hf_splits_region_of(const hf_splits *splits, hf_bytes row);
hf_row_range hf_splits_region_rows(const hf_splits *splits, size_t region);

#endif

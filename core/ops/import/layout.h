/*
 * How a file is laid out: lines to skip, a title, a header, the separator. That follows from its
 * start alone, so every slice of a file is read as the whole is.
 */
#ifndef HF_OPS_IMPORT_LAYOUT_H
#define HF_OPS_IMPORT_LAYOUT_H

#include "core/ops/import/rows.h"

/*
 * Takes what stands above the data off a file that has just been opened. While the rules lack
 * columns, a header gives them; later headers must then be the same. All results lie in the arena.
 */
hf_status hf_row_layout_read(hf_row_layout *layout, hf_row_rules *rules, hf_chunks *chunks,
                             hf_arena *arena, hf_error *err);

#endif

/* The order in which to dump files, so that the text does not mislead about a tie. */
#ifndef HF_VIEW_DUMP_ORDER_H
#define HF_VIEW_DUMP_ORDER_H

#include "core/dataset/dataset.h"

/*
 * The dataset's files, in the arena. Where the selected cells of one end with the key that starts
 * those of the next, their lines look like those of one file, in which the first wins; so of two
 * such files the winner moves ahead. Without a selection, none moves; with one, a directory must
 * have been opened with ranks_directories.
 */
hf_status hf_order_for_dump(const hf_store_file ***out, const hf_dataset *dataset,
                            const hf_selection *selection, hf_arena *arena, hf_error *err);

#endif

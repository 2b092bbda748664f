/*
 * The cells of a copy: selected, changed and thinned as was asked, and so that a reader otherwise
 * sees what the source showed. Every cell stays, unless the copy would then show something else.
 */
#ifndef HF_OPS_WRITE_COPY_H
#define HF_OPS_WRITE_COPY_H

#include "core/cell/retime.h"
#include "core/sort/duplicates.h"
#include "core/view/view.h"

/* What it points to is borrowed, and it must itself outlive its cursors. */
typedef struct {
    hf_selection selection;
    hf_as_of as_of;
    bool has_limit;
    uint64_t limit;
    hf_changes changes;
    hf_duplicates duplicates;
    bool settles_ties; /* `duplicates` was chosen; otherwise a tie that is in doubt is an error */
    bool compacts;
    int64_t now;

    hf_policies source, target;
    bool is_one_load;   /* the source's cells share a sequence id, as the copy's will */
    bool clears_seqids; /* the output does */
    bool is_dump;       /* a sequence id of 0 is unknown */

    /* What was left out. */
    uint64_t equal_keys, applied_markers, hidden_puts;
    size_t historical_files;
} hf_copy;

/*
 * The input has, in key order and with the winners of ties first, the selected rows and families.
 * It fails with HF_EDATA and the id write.tie, write.timestamp or write.seqid if no copy
 * would show what the source showed.
 */
hf_status hf_copy_cells(hf_cursor **out, hf_cursor *input, hf_copy *copy, hf_context *context,
                        hf_error *err);

/* Drains the cursor, which it does not free, and fails with HF_EORDER if the cells are unsorted. */
typedef hf_status hf_copy_writer(hf_cursor *cells, bool is_sorted_here, void *state, hf_error *err);

/* Streams the view's cells if they turn out to be in order, and otherwise starts again and sorts.
 */
hf_status hf_copy_view(hf_copy *copy, const hf_view *view, hf_copy_writer *write, void *state,
                       hf_error *err);

/* Whether the dataset is read as HBase reads it after loading all of it at once. */
static inline bool hf_dataset_is_one_load(const hf_dataset *dataset)
{
    size_t extras = dataset->extras.count;
    return extras == 0
               ? dataset->layout == HF_LAYOUT_STAGING
               : extras == 1 && dataset->files.count == 0 && !dataset->extras.items->own_seqids;
}

#endif

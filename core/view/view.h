/* Datasets, or dumps, as one cursor over their stored cells in key order. */
#ifndef HF_VIEW_VIEW_H
#define HF_VIEW_VIEW_H

#include "core/text/dump_input.h"
#include "core/view/gather.h"
#include "core/view/read.h"

/* All that it points to is borrowed. It has either datasets or dumps. */
typedef struct {
    hf_context *context;
    hf_order order;
    const hf_dataset *const *datasets;
    size_t dataset_count;
    const char *const *dumps;
    size_t dump_count;
    hf_dump_options dump_options;
    bool once_only; /* a pipe is among the dumps */

    /* NULL, or where to find the MOB values of cells that lie in no table. */
    const hf_dataset *mob_table;
    bool keeps_references; /* those that no table answers for pass as they are */
} hf_view;

typedef struct {
    hf_selection selection;
    hf_as_of as_of;
    /* BY_PART is the order of the datasets and then of their paths; a table keeps its own. */
    hf_tie_rule ties;
    bool sorts; /* no order or index is trusted; otherwise disorder is HF_EORDER */
    bool reader_checks_order;
    bool skips_historical; /* files */
} hf_view_request;

/* Cells have the sequence ids that HBase gives them, and MOB values in place of references. */
hf_status hf_view_read(hf_cursor **out, const hf_view *view, const hf_view_request *request,
                       hf_error *err);

/* Gives the cells of one file what they have in HBase. The file and the table may be NULL. */
hf_status hf_cursor_as_in_store(hf_cursor **out, hf_cursor *input, const hf_store_file *file,
                                const hf_dataset *table, hf_error *err);

/* The dataset, if it can find MOB files; otherwise the fallback. */
static inline const hf_dataset *hf_mob_table_of(const hf_dataset *dataset,
                                                const hf_dataset *fallback)
{
    return dataset && (dataset->root || (!fallback && hf_layout_has_stores(dataset->layout)))
               ? dataset
               : fallback;
}

#endif

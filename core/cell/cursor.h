/*
 * Any stream of cells is a cursor over batches. A constructor takes over the cursors that it is
 * given, even when it fails.
 */
#ifndef HF_CELL_CURSOR_H
#define HF_CELL_CURSOR_H

#include "core/cell/cell.h"

/*
 * What has been found to hold within a padded batch, by HF_ORDER_CELL. Dropping cells keeps it
 * true. Whoever changes keys or tags, or moves cells, must set it back.
 */
typedef enum {
    HF_BATCH_UNCHECKED,
    HF_BATCH_SORTED,
    HF_BATCH_PLAIN, /* only Puts without tags, each in a later column than the one before */
} hf_batch_checks;

/* The cursor over a file's blocks that a batch came from. */
typedef struct hf_lender {
    size_t memory;                        /* that it and its reader hold */
    void (*shed)(struct hf_lender *self); /* ends the batch's life early, to free most of that */
} hf_lender;

/* Lent until the next call on its cursor. The borrower may rewrite the array, but not the bytes. */
typedef struct {
    hf_cell *cells;
    size_t count;
    const char *path; /* the file that the cells come from, or NULL */
    int64_t offset;   /* their block's, or -1 */
    uint32_t *inputs; /* straight from a merge, which input gave each cell; otherwise NULL */
    bool padded;      /* HF_SLACK readable bytes follow every field, as in a buffer or an arena */
    hf_batch_checks known;
    hf_lender *lender; /* or NULL. Whoever keeps back cells of it for later must clear this */
} hf_batch;

typedef struct {
    /* Fills the batch, which comes in empty and may stay so, or returns HF_END. */
    hf_status (*next)(hf_cursor *self, hf_batch *batch, hf_error *err);
    void (*free)(hf_cursor *self);
} hf_cursor_ops;

/* The first member of each implementation, zeroed but for `ops`. */
struct hf_cursor {
    const hf_cursor_ops *ops;
    hf_batch unread; /* what hf_cursor_next has yet to hand out */
    bool ended;
};

/* Lends at least one cell, or returns HF_END, now and ever after. */
hf_status hf_cursor_next_batch(hf_batch *batch, hf_cursor *cursor, hf_error *err);

/* Yields cells that the caller keeps alive, and does not change them. */
hf_status hf_cursor_over_cells(hf_cursor **out, const hf_cell *cells, size_t count, hf_error *err);

/* Rewrites each batch in place. Returning HF_END makes that batch the last. */
typedef hf_status hf_batch_rewrite(hf_batch *batch, void *state, hf_error *err);
/* Takes over `state` too, and ends it with free_state, which may be NULL. */
hf_status hf_cursor_rewrite(hf_cursor **out, hf_cursor *input, hf_batch_rewrite *rewrite,
                            void *state, void (*free_state)(void *state), hf_error *err);
/* The same with a copy of the state on the heap, which free_state (by default, free) frees. */
hf_status hf_cursor_rewrite_with(hf_cursor **out, hf_cursor *input, hf_batch_rewrite *rewrite,
                                 const void *state, size_t size, void (*free_state)(void *state),
                                 hf_error *err);

/* For a cursor of those two that changes no key and no tags, and so keeps what is known. */
void hf_cursor_keep_checks(hf_cursor *rewriting);

/* Opens cursor number `index` of several, when its turn comes. */
typedef hf_status hf_cursor_opener(hf_cursor **out, size_t index, void *state, hf_error *err);
/* One cursor after another, with one open at a time. Takes over `state` as above. */
hf_status hf_cursor_chain(hf_cursor **out, size_t count, hf_cursor_opener *open, void *state,
                          void (*free_state)(void *state), hf_error *err);

/* Ends after `limit` cells. */
hf_status hf_cursor_limit(hf_cursor **out, hf_cursor *input, uint64_t limit, hf_error *err);

#endif

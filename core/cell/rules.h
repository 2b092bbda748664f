/*
 * HBase's read rules. Given the merged cells of a table in order, the winner of each tie first, a
 * judge gives each cell a verdict: shown, or why not.
 */
#ifndef HF_CELL_RULES_H
#define HF_CELL_RULES_H

#include "core/cell/as_of.h"
#include "core/cell/policy.h"
#include "core/cell/row_ranges.h"

typedef enum {
    HF_READ_STORED,    /* every cell that the selection holds; no rule applies */
    HF_READ_VISIBLE,   /* a Get or a Scan */
    HF_READ_RAW,       /* a raw Scan: markers and masked Puts too */
    HF_READ_COMPACTED, /* what a major compaction keeps, of the cells that the selection holds */
} hf_read_mode;

/* {0} asks for every stored cell. It borrows its bytes, which must outlive its cursors. */
typedef struct {
    hf_read_mode mode;
    hf_selection selection;
    uint32_t versions;      /* of a Get or Scan, up to HF_ALL_VERSIONS; 0 means 1 */
    int64_t now;            /* in ms, for TTLs */
    hf_as_of as_of;         /* a view applies it before the rules do */
    const size_t *left_out; /* the ranks, ascending, of files that a view is not to read */
    size_t left_out_count;

    /* Of a Get or Scan. See core/view/scan.h. */
    const struct hf_filter *filter; /* a judge then shows every version that the filter sees */
    bool reversed;                  /* the rows come last first, each with its cells in order */
    const hf_row_ranges *ranges;    /* only the selected rows that lie in these; or NULL */
    bool reads_in_turn;             /* the filter must see each region's rows one after another */
    bool has_large_parts;           /* which cost fewer seeks, where little of each is kept */
    bool shows_start_row;           /* to the filter, even if it is not stored */
    bool *filter_ends_scan;         /* if not NULL, set when no later region is to be read */
} hf_query;

static inline bool hf_query_is_clients(const hf_query *query)
{
    return query->mode == HF_READ_VISIBLE || query->mode == HF_READ_RAW;
}

typedef enum {
    HF_VERDICT_SHOWN,
    HF_VERDICT_MARKER,          /* in force, and never returned */
    HF_VERDICT_MASKED,          /* by the marker that the verdict describes */
    HF_VERDICT_DUPLICATE,       /* a cell with the same key came first */
    HF_VERDICT_BEYOND_VERSIONS, /* of the family */
    HF_VERDICT_BEYOND_REQUEST,  /* the query asks for fewer versions */
    HF_VERDICT_EXPIRED,         /* by the family's TTL */
    HF_VERDICT_EXPIRED_BY_TAG,
    HF_VERDICT_OUTSIDE_TIME_RANGE,
    HF_VERDICT_NOT_SELECTED,
    HF_VERDICT_LATER, /* than query.as_of; no judge sees such a cell */
} hf_verdict_kind;

typedef struct {
    hf_verdict_kind kind;
    uint8_t marker_type; /* MASKED */
    /* MASKED: the marker's timestamp. EXPIRED and EXPIRED_BY_TAG: when, in ms. */
    int64_t time;
    uint32_t source; /* MASKED: the marker's. DUPLICATE: the winner's. */
} hf_verdict;

/* A cell with a lower timestamp than this has outlived the family's TTL. */
int64_t hf_policy_cutoff(const hf_policy *policy, int64_t now);
/* Whether the selection picks single columns of the family, and not all of it. */
bool hf_selection_names_columns(const hf_selection *selection, hf_bytes family);

typedef struct hf_judge hf_judge;

/* Copies the query, which must not be HF_READ_STORED. The policies are borrowed. */
hf_status hf_judge_create(hf_judge **out, const hf_query *query, hf_policies policies,
                          hf_error *err);
/*
 * A verdict for each cell of the next batch; a cell's source is its batch->inputs. The stream must
 * hold whole families of whole rows, whatever columns and times the query selects.
 */
hf_status hf_judge_batch(hf_verdict *verdicts, hf_judge *judge, const hf_batch *batch,
                         hf_error *err);
/* Forgets the cells so far, so that another stream can follow. */
void hf_judge_restart(hf_judge *judge);
void hf_judge_free(hf_judge *judge);

/* The cells of such a stream that the query shows. Its rows are the caller's to select. */
hf_status hf_cursor_apply_rules(hf_cursor **out, hf_cursor *input, const hf_query *query,
                                hf_policies policies, hf_error *err);

#endif

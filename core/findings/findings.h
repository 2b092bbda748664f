/* The one table of findings. It feeds verify, explain, completion and hfsh-findings(7). */
#ifndef HF_FINDINGS_FINDINGS_H
#define HF_FINDINGS_FINDINGS_H

#include "core/base/bytes.h"

const char *hf_severity_name(hf_severity severity);

/* What has to be done about a store file that has the finding, from the least to the most. */
typedef enum {
    HF_TREAT_NO_FILE,     /* the finding is about something else */
    HF_TREAT_AS_ANY_FILE, /* the catalogue's fix holds */
    HF_TREAT_BY_HAND,
    HF_TREAT_BY_COMPACTION,
    HF_TREAT_BY_REWRITING,
    HF_TREAT_BY_REMOVAL, /* of no kind, but of a file without a cell that a read needs */
} hf_treatment;

/* What commands do about a kind of finding. The spelling of its id decides nothing. */
enum {
    /* The cells are whole, so `repair` salvages nothing. It sorts them, and so does `diff`. */
    HF_IS_DISORDER = 1 << 0,
    /* No merge may seek in the file, and `diff` reads it from end to end. */
    HF_IS_BAD_INDEX = 1 << 1,
    /* No merge may seek in the file, and its split cannot be predicted. `hfile` scans it. */
    HF_IS_BAD_TRAILER = 1 << 2,
    /* `hfile` exits as HBase's tool does on a cell that it cannot decode. */
    HF_IS_BAD_CELL = 1 << 3,
    /* A live table may be so only for a moment, so `sync` tries again. */
    HF_IS_OF_TABLE = 1 << 4,
    /* These two do as a bad index does to `diff`, and as a bad trailer does to a split. */
    HF_MISLEADS_READS = 1 << 5,
    HF_MISLEADS_SPLITS = 1 << 6,
    /* `load` stops even at a warning: nothing later can undo it, or it could not be checked. */
    HF_STOPS_LOAD = 1 << 7,
    /* Only a note in a directory from `restore`, which chose its timestamps against the table. */
    HF_MEANT_BY_RESTORE = 1 << 8,
};

typedef struct {
    const char *id; /* stable, and shared with the hf_error that reports the same fault */
    hf_severity in_load;
    hf_severity at_rest; /* in a file that is not on its way into a table */
    hf_treatment in_store;
    unsigned properties;
    const char *title;  /* the cause, as a phrase */
    const char *effect; /* what it does to the data, in sentences */
    const char *fix;    /* in sentences */
    const char *repair; /* the options with which `repair` fixes it, or NULL if it cannot */
} hf_finding_kind;

/* In the manual's order; the last has a NULL id. */
extern const hf_finding_kind hf_finding_kinds[];

/* NULL for an unknown id, and for NULL. */
const hf_finding_kind *hf_finding_kind_of(const char *id);
/* Whether its kind has one of these properties. False for an unknown id, and for NULL. */
bool hf_id_has(const char *id, unsigned properties);
/* The id that was probably meant by a word that is none, or NULL. */
const char *hf_nearest_finding(const char *word);

#endif

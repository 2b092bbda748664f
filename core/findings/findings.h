/* The one table of findings. It feeds verify, explain, completion and hfsh-findings(7). */
#ifndef HF_FINDINGS_FINDINGS_H
#define HF_FINDINGS_FINDINGS_H

#include "core/base/bytes.h"

const char *hf_severity_name(hf_severity severity);

typedef struct {
    const char *id; /* stable, and shared with the hf_error that reports the same fault */
    hf_severity in_load;
    hf_severity at_rest; /* in a file that is not on its way into a table */
    const char *title;   /* the cause, as a phrase */
    const char *effect;  /* what it does to the data, in sentences */
    const char *fix;     /* in sentences */
    const char *repair;  /* the options with which `repair` fixes it, or NULL if it cannot */
} hf_finding_kind;

/* In the manual's order; the last has a NULL id. */
extern const hf_finding_kind hf_finding_kinds[];

/* NULL for an unknown id, and for NULL. */
const hf_finding_kind *hf_finding_kind_of(const char *id);
/* The id that was probably meant by a word that is none, or NULL. */
const char *hf_nearest_finding(const char *word);

#endif

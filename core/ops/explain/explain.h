/* Finding the cause of a failure in what HBase said: pasted text or a log. */
#ifndef HF_OPS_EXPLAIN_EXPLAIN_H
#define HF_OPS_EXPLAIN_EXPLAIN_H

#include "core/ops/explain/patterns.h"
#include "core/ops/explain/trace.h"

#define HF_QUOTE_SIZE 320

typedef struct {
    const hf_finding_kind *kind;
    hf_role role;
    hf_severity severity;
    uint64_t count;            /* of lines */
    uint64_t line;             /* of the quote, from 1 */
    char quote[HF_QUOTE_SIZE]; /* not escaped */
    /* The innermost exception of the quote's trace, if that has no known message. Else 0 and "". */
    uint64_t unknown_line;
    char unknown[HF_QUOTE_SIZE];
    unsigned rank; /* the lowest leads */
} hf_symptom;

/* A finding's messages in the trace at hand. */
typedef struct {
    const hf_message_set *set;
    size_t offset; /* of the innermost, in the trace's text */
    size_t depth;  /* the exceptions that are named up to there */
    uint64_t count, last_line;
    bool is_guess; /* made from frames */
} hf_sighting;

/* {0} is ready. */
typedef struct {
    HF_ARRAY(hf_symptom) symptoms;
    uint64_t lines;
    hf_patterns patterns;
    hf_trace trace;
    HF_ARRAY(hf_sighting) sightings;
    hf_buffer pending;      /* the end of the text so far */
    hf_buffer opening;      /* its start, which may be a piece of a message */
    uint8_t line_end;       /* of this file; 0 until one is seen */
    bool has_whole_message; /* if only a harmless one */
} hf_explainer;

/* Takes the next piece of text, cut anywhere. */
hf_status hf_explainer_feed(hf_explainer *explainer, hf_bytes text, hf_error *err);
/* Ends a line and its trace, so that the next text is no part of them. */
hf_status hf_explainer_break(hf_explainer *explainer, hf_error *err);
/* Ends the text, and sorts the symptoms: causes, then their consequences, then notices. */
hf_status hf_explainer_finish(hf_explainer *explainer, hf_error *err);
void hf_explainer_release(hf_explainer *explainer);

#endif

/* What two paths say about themselves and what checking them finds, set side by side. */
#ifndef HF_OPS_DIFF_PROFILE_H
#define HF_OPS_DIFF_PROFILE_H

#include "core/ops/verify/state/report.h"

typedef enum {
    HF_BEARS_ON_LOAD, /* whether a load succeeds, and what it then shows */
    HF_BEARS_ON_STORAGE,
    HF_BEARS_ON_CONTENT,
} hf_bearing;

/* The text is safe for a terminal. Over many files, a side lists its distinct values. */
typedef struct {
    hf_bearing bearing;
    const char *name;
    const char *values[2]; /* NULL where a side has no such property */
} hf_contrast;

/* {0} is ready. */
typedef struct {
    HF_ARRAY(hf_contrast) differences; /* by bearing, the weightiest first */
    size_t same;
    hf_arena arena;
} hf_contrasts;

/* The particulars of a file, such as its offsets, count only if each side is a single file. */
hf_status hf_contrast_reports(hf_contrasts *contrasts, hf_context *context,
                              const hf_report *const reports[2], hf_error *err);
void hf_contrasts_release(hf_contrasts *contrasts);

#endif

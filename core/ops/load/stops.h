/* Which findings of a verified staging directory keep `load` from running the loader. */
#ifndef HF_OPS_LOAD_STOPS_H
#define HF_OPS_LOAD_STOPS_H

#include "core/ops/verify/state/report.h"

typedef struct {
    const hf_finding_kind *kind; /* allowing this lifts it */
    const char *reason;          /* a phrase: "timestamps are in seconds" */
} hf_load_stop;

typedef HF_ARRAY(hf_load_stop) hf_load_stops;

/* One stop for each kind, in the report's order. The reasons lie in its arena. `load` may be NULL.
 */
hf_status hf_find_load_stops(hf_load_stops *stops, hf_report *report, const hf_load *load,
                             bool on_any_warning, hf_error *err);

#endif

/* One import in steps, which a cluster runs on many machines. hfsh-spark(7) has the protocol. */
#ifndef CLI_COMMANDS_IMPORT_STEPS_H
#define CLI_COMMANDS_IMPORT_STEPS_H

#include "cli/options/destination.h"
#include "core/ops/import/import.h"

enum import_step {
    STEP_PLAN,
    STEP_MAP,
    STEP_REDUCE,
    STEP_COMMIT,
    STEP_CLEAN,
    STEP_ALL,
};

/* --shuffle --part --work */
extern const struct option_spec step_options[];

struct import_job {
    hf_import import;
    struct invocation *call;
    hf_destination to;
    const char *table; /* its name, or NULL */
    hf_dataset *existing;
    enum import_step step;
    uint64_t region; /* of STEP_REDUCE */
};

/* Runs the step if it is one that only moves or removes files, and otherwise gives HF_END. */
hf_status run_closing_step(struct invocation *call, hf_error *err);
/* Reads --shuffle and --part, and narrows an import that is not yet open to that step. */
hf_status read_import_step(struct import_job *job, hf_error *err);
/* Runs the step of an open import, and reports on it. */
hf_status run_import_step(struct import_job *job, hf_error *err);

#endif

/* A faulty file of a table, a snapshot or the archive: its readers, effect and fix. */
#ifndef HF_OPS_VERIFY_STORE_FAULTY_FILE_H
#define HF_OPS_VERIFY_STORE_FAULTY_FILE_H

#include "core/ops/verify/state/verifier.h"

/* A store that opens the file. */
typedef struct {
    const char *path; /* of its entry: the file itself, a link or a reference */
    hf_location location;
    const char *table;
    const hf_region *region; /* NULL if its keys are unknown */
    bool is_tracked;         /* a list names the entry, so it may not just go */
    hf_policy policy;
} hf_reading_store;

typedef struct {
    const char *path;
    hf_location location;
    const hf_file_summary *summary; /* NULL if it was not checked whole */
    hf_finding **findings;
    size_t finding_count;

    bool stops_store, is_misnamed, is_compacted;
    hf_reading_store *stores;
    size_t store_count;
    hf_holders holders; /* for its snapshots */
    hf_treatment treatment;

    const char *fix, *command; /* either may be NULL */
} hf_faulty_file;

/* effects.c */
/* The effect and HBase's message, in the arena. */
hf_advice hf_effect_in_store(const hf_faulty_file *file, const hf_finding *finding,
                             hf_arena *arena);

/* fixes.c: sets each file's fix and command. Files that share a store get the same command. */
hf_status hf_suggest_for_stores(hf_verifier *verifier, hf_faulty_file *files, size_t count,
                                hf_error *err);

#endif

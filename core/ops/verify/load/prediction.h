/* Predicting what HBase's loader does with one staging directory, in the order of its steps. */
#ifndef HF_OPS_VERIFY_LOAD_PREDICTION_H
#define HF_OPS_VERIFY_LOAD_PREDICTION_H

#include "core/ops/verify/state/verifier.h"

/* The step at which a file brings the load down. */
typedef enum {
    HF_PASSES,
    HF_STOPS_SERVER,  /* its region's files are refused, time and again */
    HF_STOPS_OPENING, /* the first round ends before anything is loaded */
    HF_STOPS_START,   /* there is no first round */
    HF_STOPS_LISTING, /* and no file has been passed over */
} hf_obstacle;

typedef struct {
    hf_verifier *verifier;
    const hf_node *top; /* the loader's DIR, or a single file */
    /* The table. Each part may be NULL. */
    const hf_schema *schema;
    const hf_splits *splits;
    const hf_dataset *table;
    bool table_is_missing;
    bool is_a_guess;   /* nothing says for sure that the directory is meant for the loader */
    bool is_committed; /* its job wrote _SUCCESS */

    hf_load load;
    hf_obstacle *obstacles; /* for each of its files */
    bool fails;
    bool by_superuser;   /* of HDFS; false until that has been asked */
    hf_buffer renamings; /* options for `repair`, for families that are only spelt wrongly */
} hf_prediction;

/* Fills the load. Release it afterwards, even after a failure. */
hf_status hf_predict_load(hf_prediction *prediction, hf_error *err);

/* listing.c: the load's files. Those that the loader queues have the fate HF_FATE_REFUSED. */
hf_status hf_predict_listing(hf_prediction *prediction, hf_error *err);
/* compatibility.c: holds each file to the release and the schema. */
hf_status hf_predict_compatibility(hf_prediction *prediction, hf_error *err);
/* store_files.c: a part of that, for a file that was taken from a table. */
hf_status hf_predict_store_file(hf_prediction *prediction, const hf_load_file *file, hf_error *err);
/* regions.c: the split keys, and each file's pieces. */
hf_status hf_predict_regions(hf_prediction *prediction, hf_error *err);
/* access.c: holds each queued file to the acting user. */
hf_status hf_predict_access(hf_prediction *prediction, hf_error *err);
/* rounds.c: the fates. */
hf_status hf_predict_rounds(hf_prediction *prediction, hf_error *err);
/* overlap_search.c: what the cells do to each other, and to those of the table. */
hf_status hf_predict_overlaps(hf_prediction *prediction, hf_error *err);
/* restore.c: for a directory from `restore`, whose findings start at this number. */
hf_status hf_predict_restore(hf_prediction *prediction, size_t first_finding, hf_error *err);

/* A finding on a file of the load, where `prediction` is in scope. */
#define HF_ABOUT(file, id, ...)                                                                    \
    HF_FOUND(prediction->verifier, id, (file)->summary->path, __VA_ARGS__)

/* Whether the loader cannot make the bloom filters of this file's halves. */
bool hf_prediction_lacks_prefix(const hf_prediction *prediction, const hf_load_file *file);

/* Makes the file stop the load there, unless it does so sooner. `cause` may be NULL. */
void hf_prediction_obstruct(hf_prediction *prediction, hf_load_file *file, hf_obstacle obstacle,
                            const hf_finding *cause);
/* Makes the outcome unknown, unless the load fails anyway. */
void hf_prediction_provided(hf_prediction *prediction, const char *proviso);

/* Whether the acting user has a set of hf_access. An owner is held to the mode, even root. */
hf_status hf_node_allows(bool *allowed, hf_verifier *verifier, const hf_node *node, int access,
                         hf_error *err);

/*
 * fixes.c: gives a command to the report's findings from number `first` on, all about `top`. The
 * prediction may be NULL.
 */
void hf_suggest_commands(hf_verifier *verifier, const hf_node *top, size_t first,
                         const hf_prediction *prediction);
/* The command that verifies the directory that was meant. */
void hf_suggest_path(hf_verifier *verifier, hf_finding *finding, const char *path);

#endif

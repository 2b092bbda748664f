/*
 * NEW_VERSION_BEHAVIOR: which Puts of one row and family survive when the order of writing counts.
 * A marker removes only what was written before it, and a version that was once pushed out stays
 * out. Cells come in key order, so this keeps, for each moment at which a marker was written, the
 * versions that the column held just before. Cells that share a sequence id, as those of one bulk
 * load do, count as one version, as they do in HBase.
 */
#ifndef HF_CELL_NEW_VERSION_BEHAVIOR_H
#define HF_CELL_NEW_VERSION_BEHAVIOR_H

#include "core/cell/moments.h"

#define HF_NO_SEQID UINT64_MAX

typedef struct {
    hf_moment *spans;   /* their moments; NULL until it is first used */
    hf_moment *deletes; /* the markers of one version, by timestamp */
    hf_moment_editor editor;
} hf_timeline;

/* {0} is empty. */
typedef struct {
    hf_timeline row, column;
    uint64_t last_number; /* given to an arrival or an owner */
    bool has_failed;
} hf_version_history;

void hf_version_history_begin_row(hf_version_history *history);
void hf_version_history_begin_column(hf_version_history *history);
hf_status hf_version_history_add_marker(hf_version_history *history, hf_marker marker,
                                        hf_error *err);

typedef struct {
    int64_t timestamp;
    uint64_t seqid;
    uint64_t overwritten_at; /* the id of the column's first Put at this time, or HF_NO_SEQID */
    uint32_t max_versions;
    uint64_t labels;
} hf_version_history_put;

typedef struct {
    const hf_marker *marker; /* the one that removed it, until the next call; or NULL */
    bool pushed_out;
} hf_version_history_fate;

hf_status hf_version_history_add_put(hf_version_history_fate *fate, hf_version_history *history,
                                     const hf_version_history_put *put, hf_error *err);
void hf_version_history_release(hf_version_history *history);

#endif

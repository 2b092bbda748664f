/* Giving cells other timestamps or another family. Either may leave a row out of order. */
#ifndef HF_CELL_RETIME_H
#define HF_CELL_RETIME_H

#include "core/cell/cell.h"
#include "core/time/timestamp.h"

/*
 * First a change of unit, which for an inverted timestamp applies to the time behind it; then an
 * inversion, which turns an inverted timestamp back. A date that has the new unit keeps it, so that
 * data which mixes the two is mended at once. {0} changes nothing.
 */
typedef struct {
    hf_time_unit from, to;
    bool invert;
} hf_retiming;

/* Adds "invert", or "FROM:TO" such as "s:ms", to the retiming. Each may be given once. */
hf_status hf_retiming_parse(hf_retiming *retiming, const char *text, hf_error *err);

static inline bool hf_retiming_changes(const hf_retiming *retiming)
{
    return retiming->invert || retiming->from != retiming->to;
}

typedef struct {
    hf_bytes from, to;
} hf_renaming;

/* {0} changes nothing. It borrows its bytes. */
typedef struct {
    hf_bytes family; /* unless empty, that of every cell */
    const hf_renaming *renamings;
    size_t renaming_count;

    hf_retiming retiming;
    bool spares_strays; /* dates in a third unit, and what is no time, are no error */
    bool restamps;
    int64_t stamp; /* for timestamps that are no time */
} hf_changes;

static inline bool hf_changes_times(const hf_changes *changes)
{
    return changes->restamps || hf_retiming_changes(&changes->retiming);
}

static inline bool hf_changes_any(const hf_changes *changes)
{
    return changes->family.len || changes->renaming_count || hf_changes_times(changes);
}

static inline bool hf_timestamp_is_no_time(int64_t timestamp)
{
    return timestamp < 0 || timestamp == INT64_MAX;
}

/* NULL if there is none for the family. */
const hf_renaming *hf_renaming_of(const hf_changes *changes, hf_bytes family);
hf_bytes hf_changed_family(const hf_changes *changes, hf_bytes family);
/* A timestamp that has no counterpart is HF_EDATA, "write.timestamp". */
hf_status hf_change_time(hf_key *key, const hf_changes *changes, hf_error *err);

#endif

/* Reading as if nothing stamped after some time had been written. */
#ifndef HF_CELL_AS_OF_H
#define HF_CELL_AS_OF_H

#include "core/cell/cursor.h"
#include "core/time/timestamp.h"

/* {0} leaves out nothing. */
typedef struct {
    bool is_set, is_date;
    int64_t time;
    int64_t in_unit[HF_TIME_UNIT_COUNT]; /* the same moment, for cells that are stamped so */
    unsigned *gaps;                      /* NULL, or where reads on any thread add HF_GAP_* */
    bool refuses_gaps;                   /* a read fails at any but HF_GAP_FLUSH */
} hf_as_of;

/* An inverted time stands for its real one. */
hf_as_of hf_as_of_time(int64_t time);

/* An inverted timestamp counts by its real time, and two dates compare whatever their units. */
bool hf_as_of_excludes(const hf_as_of *as_of, int64_t timestamp);

/* Drops the later cells, markers too, and keeps batch.inputs. */
hf_status hf_cursor_as_of(hf_cursor **out, hf_cursor *input, const hf_as_of *as_of, hf_error *err);

#endif

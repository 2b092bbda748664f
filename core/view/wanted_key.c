/* Where a read that names its columns can go on, to pass over the others of a wide row. */
#include "core/view/file_rows.h"

hf_status hf_next_wanted_key(hf_key *wanted, const hf_selection *selection, const hf_key *key)
{
    hf_key here = hf_key_first_of_row(selection->row);
    here.family = key->family;
    here.qualifier = key->qualifier;
    bool found = false;
    for (size_t i = 0; i < 2 * selection->column_count; i++) {
        const hf_column *column = &selection->columns[i / 2];
        hf_key start = here;
        start.family = column->family;
        start.qualifier = i % 2 ? column->qualifier : HF_NO_BYTES;
        if (hf_key_compare_in_row(&start, &here) >= 0 &&
            (!found || hf_key_compare_in_row(&start, wanted) < 0)) {
            *wanted = start;
            found = true;
        }
    }
    return found ? HF_OK : HF_END;
}

/* Where a read that names its columns can go on, to pass over the others of a wide row. */
#ifndef HF_VIEW_WANTED_KEY_H
#define HF_VIEW_WANTED_KEY_H

#include "core/cell/selection.h"

/*
 * In the selection's one row, the start of the first column from that of `key` on which the read
 * needs: one that it names, or the empty one of such a family, which has the family's markers.
 * It borrows from the selection. HF_END if there is none.
 */
hf_status hf_next_wanted_key(hf_key *wanted, const hf_selection *selection, const hf_key *key);

#endif

/*
 * Documents whose id is the hash of a key that they do not show, as where the index keeps only a
 * part of its sources. Only the table can tell which row they are of. A list of them is an object
 * from id to hf_mark_kind, or NULL while it is empty.
 */
#ifndef HF_OPS_SYNC_KEYLESS_H
#define HF_OPS_SYNC_KEYLESS_H

#include "core/ops/sync/marks.h"
#include "core/ops/sync/rows.h"

hf_status hf_keyless_add(json_t **keyless, const char *id, hf_mark_kind kind, hf_error *err);
/* Reads the whole table. Their rows are dealt with as marked, and those of no row are deleted. */
hf_status hf_keyless_send(json_t *keyless, const hf_row_sender *sender, hf_error *err);

#endif

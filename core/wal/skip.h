/* Passing over the entries of a log without dictionaries that have none of the wanted rows. */
#ifndef HF_WAL_SKIP_H
#define HF_WAL_SKIP_H

#include "core/cell/selection.h"

/*
 * How many bytes at the start are such entries. It stops at any that is wanted, a marker, cut
 * short or unusual, and so leaves every fault for the decoder to name.
 */
size_t hf_wal_skip(hf_bytes input, hf_row_range wanted);

#endif

/*
 * Appends to a local file straight to the disk, while the caller makes the next bytes. For a large
 * file the page cache costs more than encoding does, and pushes out what others are reading.
 */
#ifndef HF_IO_LOCAL_WRITE_BEHIND_H
#define HF_IO_LOCAL_WRITE_BEHIND_H

#include <sys/types.h>

#include "core/io/io.h"

typedef struct hf_write_behind hf_write_behind;

/* `offset` is the file's size, a whole number of MiB. The descriptor stays the caller's. */
hf_status hf_write_behind_start(hf_write_behind **out, int descriptor, off_t offset, hf_error *err);
/* A failure may be that of earlier bytes. */
hf_status hf_write_behind_add(hf_write_behind *behind, hf_bytes bytes, hf_error *err);
hf_status hf_write_behind_finish(hf_write_behind *behind, hf_error *err);
/* Call it before closing the descriptor. */
void hf_write_behind_free(hf_write_behind *behind);

#endif

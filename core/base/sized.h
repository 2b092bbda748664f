/* The public structs that start with their size, so that a program and a library of different
 * releases can share them. Each ends in a field of eight bytes, so none grows into its padding. */
#ifndef HF_BASE_SIZED_H
#define HF_BASE_SIZED_H

#include "core/base/error.h"

/* Fields that the caller's release lacks become 0, as all do if `given` is NULL. */
#define HF_SIZED_READ(own, given, err) hf_sized_read(own, sizeof *(own), given, err)
/* Fills as much as the caller has room for, and zeroes what this release lacks. */
#define HF_SIZED_WRITE(given, own, err) hf_sized_write(given, own, sizeof *(own), err)

hf_status hf_sized_read(void *own, size_t own_size, const void *given, hf_error *err);
hf_status hf_sized_write(void *given, const void *own, size_t own_size, hf_error *err);

#endif

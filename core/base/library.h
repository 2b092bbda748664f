/* Functions of a library that is loaded at run time. */
#ifndef HF_BASE_LIBRARY_H
#define HF_BASE_LIBRARY_H

#include <stdatomic.h>

#include "core/base/error.h"

#define HF_DUCKDB_VARIABLE "HFSH_DUCKDB"

typedef struct {
    const char *name;
    size_t offset; /* of its pointer in a structure */
} hf_function_place;

/* Calls `load`, on one thread at a time, unless an earlier call has succeeded. */
hf_status hf_library_load_once(atomic_bool *is_loaded, hf_status (*load)(hf_error *err),
                               hf_error *err);
/* Fills the structure from what dlopen gave. Returns how many were found before one was missing. */
size_t hf_library_find(void *functions, void *library, const hf_function_place *places,
                       size_t count);
/*
 * Call it before loading C++ code. A process keeps the first libstdc++ that it loads, and DuckDB
 * may need the newer one that lies beside it.
 */
void hf_library_prefer_duckdbs_runtime(void);

#endif

#include "core/base/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RUNTIME "libstdc++.so.6"

hf_status hf_library_load_once(atomic_bool *is_loaded, hf_status (*load)(hf_error *err),
                               hf_error *err)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (*is_loaded)
        return HF_OK;
    pthread_mutex_lock(&lock);
    hf_status status = *is_loaded ? HF_OK : load(err);
    *is_loaded = status == HF_OK;
    pthread_mutex_unlock(&lock);
    return status;
}

size_t hf_library_find(void *functions, void *library, const hf_function_place *places,
                       size_t count)
{
    for (size_t i = 0; i < count; i++) {
        void *function = dlsym(library, places[i].name);
        if (!function)
            return i;
        memcpy((char *)functions + places[i].offset, &function, sizeof function);
    }
    return count;
}

void hf_library_prefer_duckdbs_runtime(void)
{
    const char *duckdb = getenv(HF_DUCKDB_VARIABLE), *name = duckdb ? strrchr(duckdb, '/') : NULL;
    char path[PATH_MAX];
    if (!name || dlopen(RUNTIME, RTLD_LAZY | RTLD_NOLOAD))
        return;
    if (snprintf(path, sizeof path, "%.*s/" RUNTIME, (int)(name - duckdb), duckdb) < PATH_MAX)
        (void)dlopen(path, RTLD_LAZY | RTLD_LOCAL);
}

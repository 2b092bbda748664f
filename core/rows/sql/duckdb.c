#include "core/rows/sql/duckdb.h"

#include <dlfcn.h>
#include <stddef.h>
#include <stdlib.h>

#include "core/base/library.h"

#define HOW_TO_GET_IT                                                                              \
    "get libduckdb 1.4 or later, from duckdb.org or with `conda install -c conda-forge "           \
    "libduckdb`, and put libduckdb.so on the library path or name that file "                      \
    "in " HF_DUCKDB_VARIABLE

#define DUCK_PLACE(result, name, ...) {"duckdb_" #name, offsetof(struct hf_duckdb, name)},

struct hf_duckdb hf_duck;

static hf_status find_functions(void *library, const char *path, hf_error *err)
{
    static const hf_function_place places[] = {DUCK_FUNCTIONS(DUCK_PLACE)};
    struct hf_duckdb found;
    size_t count = hf_library_find(&found, library, places, HF_COUNT(places));
    if (count < HF_COUNT(places))
        return hf_in_file(hf_fail_fix(err, HF_EUNSUPPORTED, HOW_TO_GET_IT, "this is %s DuckDB",
                                      count ? "too old a release of" : "no library of"),
                          path, err);
    hf_duck = found;
    return HF_OK;
}

static hf_status load(hf_error *err)
{
    const char *named = getenv(HF_DUCKDB_VARIABLE),
               *path = named && *named ? named : "libduckdb.so";
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return hf_fail_fix(err, HF_EUNSUPPORTED, HOW_TO_GET_IT,
                           "SQL and Parquet need DuckDB's library: %s", dlerror());
    return find_functions(library, path, err);
}

hf_status hf_duckdb_load(hf_error *err)
{
    static atomic_bool is_loaded;
    return hf_library_load_once(&is_loaded, load, err);
}

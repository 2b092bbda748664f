/*
 * libsnappy is loaded when it is first needed. Linked as a shared library, it would settle the
 * process's libstdc++ before DuckDB is known; and Debian's archive compresses a third slower.
 */
#include <dlfcn.h>
#include <snappy-c.h>

#include "core/base/library.h"
#include "core/codec/engines.h"

#define FUNCTIONS(X) X(compress) X(max_compressed_length) X(uncompress)
#define MEMBER(name) __typeof__(snappy_##name) *name;
#define PLACE(name) {"snappy_" #name, offsetof(struct snappy, name)},

static struct snappy {
    FUNCTIONS(MEMBER)
} snappy;
static atomic_bool is_loaded;

/* Not HF_EUNSUPPORTED, which a salvage would take for the block's fault. */
static hf_status load(hf_error *err)
{
    static const hf_function_place places[] = {FUNCTIONS(PLACE)};
    hf_library_prefer_duckdbs_runtime();
    void *library = dlopen("libsnappy.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (!library || hf_library_find(&snappy, library, places, HF_COUNT(places)) < HF_COUNT(places))
        return hf_fail_fix(err, HF_EIO, "install libsnappy", "cannot load Snappy's library: %s",
                           dlerror());
    return HF_OK;
}

static hf_status snappy_expand(uint8_t *to, size_t *size, hf_codec *codec, hf_bytes dictionary,
                               hf_bytes stored, hf_error *err)
{
    (void)codec, (void)dictionary;
    HF_TRY(hf_library_load_once(&is_loaded, load, err));
    if (snappy.uncompress((const char *)stored.ptr, stored.len, (char *)to, size) != SNAPPY_OK)
        return hf_fail_expand(err, HF_MALFORMED_STREAM);
    return HF_OK;
}

static hf_status snappy_shrink(hf_buffer *out, hf_codec *codec, hf_bytes dictionary, hf_bytes plain,
                               hf_error *err)
{
    (void)codec, (void)dictionary;
    HF_TRY(hf_library_load_once(&is_loaded, load, err));
    size_t size = snappy.max_compressed_length(plain.len);
    char *to = (char *)hf_buffer_reserve(out, size);
    if (!to)
        return hf_fail_memory(err);
    if (snappy.compress((const char *)plain.ptr, plain.len, to, &size) != SNAPPY_OK)
        return hf_fail_shrink(err, "Snappy");
    out->len += size;
    return HF_OK;
}

const hf_engine hf_snappy_engine = {snappy_expand, snappy_shrink};

#include "core/base/sized.h"

#define LARGEST_STRUCT 4096

static hf_status read_size(size_t *size, const void *given, hf_error *err)
{
    memcpy(size, given, sizeof *size);
    if (*size >= sizeof *size && *size <= LARGEST_STRUCT && *size % sizeof *size == 0)
        return HF_OK;
    return hf_fail_fix(err, HF_EUSAGE, "set its field `size` to its sizeof",
                       "a struct gives its size as %zu", *size);
}

hf_status hf_sized_read(void *own, size_t own_size, const void *given, hf_error *err)
{
    size_t size = 0;
    memset(own, 0, own_size);
    if (given) {
        HF_TRY(read_size(&size, given, err));
        memcpy(own, given, HF_MIN(size, own_size));
    }
    memcpy(own, &own_size, sizeof own_size);
    /* To pass over an option would give another answer than was asked for. */
    for (size_t at = own_size; at < size; at++) {
        if (((const uint8_t *)given)[at])
            return hf_fail_fix(err, HF_EUNSUPPORTED, "upgrade libhfsh",
                               "an option is set that libhfsh " HF_VERSION " does not have");
    }
    return HF_OK;
}

hf_status hf_sized_write(void *given, const void *own, size_t own_size, hf_error *err)
{
    size_t size;
    HF_TRY(read_size(&size, given, err));
    memset(given, 0, size);
    memcpy(given, own, HF_MIN(size, own_size));
    memcpy(given, &size, sizeof size);
    return HF_OK;
}

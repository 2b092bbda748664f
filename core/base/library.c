#include "core/base/library.h"

#include <dlfcn.h>
#include <string.h>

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

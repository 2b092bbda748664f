/* Functions of a library that is loaded at run time. */
#ifndef HF_BASE_LIBRARY_H
#define HF_BASE_LIBRARY_H

#include <stddef.h>

typedef struct {
    const char *name;
    size_t offset; /* of its pointer in a structure */
} hf_function_place;

/* Fills the structure from what dlopen gave. Returns how many were found before one was missing. */
size_t hf_library_find(void *functions, void *library, const hf_function_place *places,
                       size_t count);

#endif

/* Which store a file belongs to, from its path. */
#ifndef HF_DATASET_LOCATION_H
#define HF_DATASET_LOCATION_H

#include "core/io/io.h"

typedef enum {
    HF_AREA_NONE,
    HF_AREA_TABLE,   /* a region's directory */
    HF_AREA_ARCHIVE, /* where only links and snapshots still lead */
    HF_AREA_MOB,     /* a MOB file, archived or not */
} hf_area;

/* The texts lie in the arena that was given, and the paths are spelt as the file's was. */
typedef struct {
    hf_area area;
    const char *root;  /* NULL if the table lies in none */
    const char *table; /* "name" or "namespace:name", by its directory */
    const char *table_directory, *store_directory;
    const char *region, *family, *name;
} hf_location;

/* A place that cannot be looked at is in no area. It fails only for want of memory. */
hf_status hf_locate_file(hf_location *location, hf_context *context, const char *path,
                         hf_arena *arena, hf_error *err);

#endif

/* The links, references and snapshots that lead to a store file, found without opening one. */
#ifndef HF_DATASET_OPEN_HOLDERS_H
#define HF_DATASET_OPEN_HOLDERS_H

#include "core/dataset/location.h"

typedef struct {
    hf_bytes file, region; /* the names of the HFile, and of the region that wrote it */
    const char *path;      /* of the link or reference, or of the snapshot's directory */
    const char *snapshot;  /* its name, or NULL */
} hf_holder;

typedef struct {
    const char *scope; /* the root, or else the table's directory */
    const hf_holder *items;
    size_t count;
    bool is_partial; /* some directory or manifest could not be read */
} hf_holders;

static inline const char *hf_holders_scope(const hf_location *file)
{
    return file->root ? file->root : file->table_directory;
}

/* Lists every store and reads every manifest in the file's scope. The result lies in the arena. */
hf_status hf_holders_list(hf_holders *all, hf_context *context, const hf_location *file,
                          hf_arena *arena, hf_error *err);
/* Those of one file, by path. A snapshot may come more than once. */
hf_holders hf_holders_of(const hf_holders *all, const hf_location *file);

#endif

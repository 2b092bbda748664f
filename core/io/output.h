/* What single outputs and output directories share. */
#ifndef HF_IO_OUTPUT_H
#define HF_IO_OUTPUT_H

#include "core/io/backend.h"

/* Hadoop and HBase's loader pass over names that start with an underscore. */
#define HF_TEMPORARY_PREFIX "_hfsh-"
/* No process holds a work directory, so its name must say that it may be in use. */
#define HF_WORK_PREFIX HF_TEMPORARY_PREFIX "work-"
#define HF_SUCCESS_MARKER "_SUCCESS"

/* A new path in the directory; NULL if the arena fails. */
char *hf_temporary_path(hf_arena *arena, const char *directory, const char *prefix);
/* Checks that the path can name an output, and says whether something is there. */
hf_status hf_output_inspect(const hf_backend **backend, hf_entry *entry, bool *exists,
                            hf_context *context, const char *path, hf_arena *arena, hf_error *err);
/*
 * The same for a directory, which must be absent, or empty but for the entry named `own` (or NULL).
 * What a run that is known to be dead has left there is removed.
 */
hf_status hf_output_directory_inspect(const hf_backend **backend, bool *exists, hf_context *context,
                                      const char *path, const char *own, hf_arena *arena,
                                      hf_error *err);
/* Passes through the status of making an output at `path`, with the advice that fits. */
hf_status hf_output_explain(hf_status status, const char *path, hf_error *err);

/* ---- Modes. Those of directories, from which hf_file_mode gives a file's. ---- */

static inline int hf_file_mode(int mode)
{
    return mode & 0666;
}

hf_status hf_output_set_mode(hf_context *context, const char *path, int mode, hf_error *err);
/* To make something temporary with. */
hf_status hf_output_first_mode(int *mode, hf_context *context, const char *path, hf_error *err);
/*
 * To give it once its inputs are read: that of anything new there, as far as they allow. HF_END if
 * it has that already, from being made with `first` (which may be -1), or if there are no modes.
 */
hf_status hf_output_last_mode(int *mode, int first, hf_context *context, const char *written_at,
                              hf_arena *arena, hf_error *err);
/* The same for a file that replaces another. It is given that one's group too, if it can be. */
hf_status hf_output_keep_mode(int *mode, hf_context *context, const hf_entry *replaced,
                              const char *written_at, hf_arena *arena, hf_error *err);

/* ---- Output directories ---- */

/* A file of an output directory, which owns this and takes care of syncing and publishing. */
typedef struct {
    const char *path;       /* where it will appear */
    const char *written_at; /* where it is until then */
    int mode;               /* to make it with; -1 if it is adopted, and keeps its own */
    bool committed;
} hf_output_member;

hf_status hf_output_create_member(hf_output **out, hf_context *context, hf_output_member *member,
                                  hf_error *err);

/* As hf_output_directory_create, for an output that may hold the work directory of this name. */
hf_status hf_output_directory_create_for(hf_output_directory **out, hf_context *context,
                                         const char *path, const char *work, hf_error *err);
/* Takes in a finished file of the same storage, which may then be gone from `path`. One thread. */
hf_status hf_output_directory_adopt(hf_output_directory *directory, const char *subdirectory,
                                    const hf_entry *file, const char *path, hf_error *err);

#endif

/*
 * What each kind of storage provides. The rest of core/io builds sources, streams and atomic
 * outputs from it, and names the path in a failure that does not.
 */
#ifndef HF_IO_BACKEND_H
#define HF_IO_BACKEND_H

#include "core/io/io.h"

typedef HF_ARRAY(hf_entry) hf_entries;

/* A file open for reading: the first member of each backend's own struct. */
typedef struct hf_file {
    hf_context *context;
    uint64_t size;
    int mode; /* permission bits, or -1 where they say nothing */

    /* For moves.h. A backend leaves these zero. */
    char *path;
    bool growing;
    _Atomic(struct hf_file *) successor; /* the same file in its new place */
} hf_file;

typedef struct {
    const char *path; /* outlives the file */
    bool growing;
    bool is_setting;              /* a key, a schema or the like, from which no cells come */
    size_t tail_size;             /* how many of its last bytes to read at once */
    const atomic_bool *abandoned; /* as for `read` */
} hf_open_request;

/* A file being written: the first member of each backend's own struct. */
typedef struct {
    hf_context *context;
} hf_upload;

struct hf_hadoop_conf;

/* A member that is left out means that the storage lacks it. */
typedef struct hf_backend {
    bool is_remote;
    bool has_sidecars, loader_moves_files; /* see the functions of those names in io.h */

    /* Fails if a path cannot be sent where it is meant to go. Contacts nothing. May be NULL. */
    hf_status (*check_cluster)(hf_context *context, const char *path, hf_error *err);
    /*
     * Only where one cluster goes by many hosts and ports, so that those do not tell paths apart:
     * the name that they share, or NULL if this path does not tell.
     */
    const char *(*cluster_name)(const char *path, const struct hf_hadoop_conf *conf,
                                hf_arena *arena);

    /* Leaves the name unset. */
    hf_status (*stat)(hf_entry *entry, hf_context *context, const char *path, hf_arena *arena,
                      hf_error *err);
    /* In any order, and with names that are not yet trusted. */
    hf_status (*list)(hf_entries *entries, hf_context *context, const char *path, hf_arena *arena,
                      hf_error *err);
    /* These two are NULL where there are no users. */
    hf_status (*allows)(bool *allowed, hf_context *context, const char *path, int access,
                        hf_error *err);
    hf_status (*user)(const char **user, hf_context *context, const char *path, hf_arena *arena,
                      hf_error *err);
    /* Only for an entry that has an ACL: any of its named entries that grants all of `access`. */
    hf_status (*named_grant)(const char **grant, hf_context *context, const char *path, int access,
                             hf_arena *arena, hf_error *err);

    /* May set *out even when it fails. */
    hf_status (*open)(hf_file **out, hf_buffer *tail, hf_context *context,
                      const hf_open_request *request, hf_error *err);
    /* From any thread. It may give up, with HF_ECANCELLED, once *abandoned is set. */
    hf_status (*read)(hf_file *file, uint64_t offset, void *into, size_t size,
                      const atomic_bool *abandoned, hf_error *err);
    /* For a file that may be a pipe. NULL where a stream is a source, read in order. */
    hf_status (*open_stream)(hf_file **out, hf_context *context, const char *path, hf_error *err);
    hf_status (*read_stream)(size_t *got, hf_file *file, void *into, size_t size, hf_error *err);
    /* Before the file is freed. May be NULL. */
    void (*close)(hf_file *file);

    /*
     * The path outlives the upload. May set *out even when it fails. As for a directory, the umask
     * or a default ACL takes its part from the mode.
     */
    hf_status (*create)(hf_upload **out, hf_context *context, const char *path, bool replace,
                        int mode, hf_error *err);
    hf_status (*write)(hf_upload *upload, hf_bytes bytes, hf_error *err);
    hf_status (*finish)(hf_upload *upload, hf_error *err);
    void (*release)(hf_upload *upload);
    /* Makes a finished file, or a directory's entries, durable. NULL where they already are. */
    hf_status (*sync)(const char *path, hf_error *err);
    /*
     * A descriptor that marks a temporary file or directory as in use until it is closed, or its
     * process dies. -1 if it is marked already, or cannot be. NULL where there are no such marks.
     */
    int (*lock)(const char *path);

    /* These two are NULL where there are no modes. */
    hf_status (*set_mode)(hf_context *context, const char *path, int mode, hf_error *err);
    hf_status (*set_group)(hf_context *context, const char *path, const char *group, hf_error *err);
    /* These two are NULL on an object store, where finishing an upload makes it appear whole. */
    hf_status (*make_directory)(hf_context *context, const char *path, int mode, hf_error *err);
    hf_status (*rename)(hf_context *context, const char *from, const char *to, bool replace,
                        hf_error *err);
    /* Only on an object store, which makes the copy by itself. */
    hf_status (*copy)(hf_context *context, const char *from, uint64_t size, const char *to,
                      hf_error *err);
    /* A file, or a directory with all it holds. Works after a cancellation. */
    hf_status (*remove)(hf_context *context, const char *path, hf_error *err);
} hf_backend;

/* For using a path. Fails on an empty one, and on a URL with credentials or an unknown scheme. */
hf_status hf_backend_find(const hf_backend **backend, const char *path, hf_error *err);

/* As hf_source_open, past any queue. The size of the tail is not the caller's to choose. */
hf_status hf_source_open_as(hf_source **out, hf_context *context, hf_open_request request,
                            hf_error *err);
/* The source that a queue has opened for this path, or HF_END if none has. */
hf_status hf_source_queue_claim(hf_source **out, hf_context *context, const char *path,
                                hf_error *err);
/* For names that no other writer will choose. */
uint64_t hf_unique_number(void);

#define HF_FILE_CHANGED "the file changed while it was being read"

/* The failure of a read that finds its file shortened or replaced. */
static inline hf_status hf_fail_changed(hf_error *err)
{
    return hf_fail_fix(err, HF_EIO, "run the command again once nothing is writing to it",
                       HF_FILE_CHANGED);
}

static inline bool hf_says_changed(const hf_error *err)
{
    return err->status == HF_EIO && strstr(err->message, HF_FILE_CHANGED);
}

#endif

/*
 * libhfsh: read and write Apache HBase HFiles. See libhfsh(3).
 *
 * Outputs come first in an argument list. An object delivered through ** is the caller's to free;
 * any other pointer is borrowed. Every free function accepts NULL. The library never prints or
 * exits. An object serves one thread at a time unless its comment says otherwise.
 */
#ifndef HFSH_HFSH_H
#define HFSH_HFSH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HF_VERSION "0.1.0"
#define HF_API __attribute__((visibility("default")))

/* ---- Errors ---- */

/* A negative status is a failure, and the hf_error that was passed in then describes it. */
typedef enum {
    HF_OK = 0,
    HF_END = 1,           /* a cursor has no more cells */
    HF_EIO = -1,          /* the file system or the network failed */
    HF_ENOMEM = -2,       /* out of memory */
    HF_EDATA = -3,        /* the input is damaged or malformed */
    HF_EORDER = -4,       /* cells are out of order */
    HF_ELIMIT = -5,       /* the input exceeds a stated limit */
    HF_EUNSUPPORTED = -6, /* sound input that this build cannot handle */
    HF_EKEY = -7,         /* a master key or dictionary is missing or wrong */
    HF_EUSAGE = -8,       /* the request makes no sense */
    HF_ENOTFOUND = -9,    /* no such file or directory */
    HF_EEXISTS = -10,     /* the output is already there */
    HF_ECANCELLED = -11,  /* hf_context_cancel was called */
} hf_status;

typedef struct {
    hf_status status;
    const char *id;     /* a static, stable name such as "block.checksum", or NULL */
    int64_t offset;     /* byte position in the file, or -1 */
    int64_t line;       /* line of a text file, counted from 1, or 0 */
    char path[1024];    /* the file at fault, or "" */
    char message[1024]; /* the cause */
    char fix[512];      /* what to do about it, or "" */
} hf_error;

/* ---- Cells ---- */

typedef struct {
    const uint8_t *ptr; /* may be NULL when len is 0 */
    size_t len;
} hf_bytes;

enum {
    HF_TYPE_MINIMUM = 0, /* in search keys only */
    HF_TYPE_PUT = 4,
    HF_TYPE_DELETE = 8,
    HF_TYPE_DELETE_FAMILY_VERSION = 10,
    HF_TYPE_DELETE_COLUMN = 12,
    HF_TYPE_DELETE_FAMILY = 14,
    HF_TYPE_MAXIMUM = 255, /* in search, index and bloom keys only */
};

typedef struct {
    hf_bytes row, family, qualifier;
    int64_t timestamp;
    uint8_t type;
} hf_key;

typedef struct {
    hf_key key;
    hf_bytes value;
    hf_bytes tags; /* as stored: each tag is a big-endian u16 length, a type byte and data */
    uint64_t seqid;
} hf_cell;

/* HBase's order: row, family and qualifier ascending, then timestamp and type descending. */
HF_API int hf_key_compare(const hf_key *a, const hf_key *b);

/* ---- Context: the threads, limits and secrets that readers and writers share ---- */

typedef struct hf_context hf_context;

/* A zero field takes its default. */
typedef struct {
    unsigned threads;      /* default: one for each core */
    size_t memory;         /* for sorting; default 512 MiB */
    size_t max_block_size; /* a block that claims more is refused; default 512 MiB */
    hf_bytes master_key;   /* for encrypted files; copied */
    hf_bytes dictionary;   /* for ZSTD; copied */
} hf_context_options;

/* options may be NULL. Threads may share a context. It must outlive all that is made with it. */
HF_API hf_status hf_context_create(hf_context **out, const hf_context_options *options,
                                   hf_error *err);
/* Makes work under this context fail with HF_ECANCELLED. Safe in a signal handler. */
HF_API void hf_context_cancel(hf_context *context);
HF_API void hf_context_free(hf_context *context);

/* ---- Reading ---- */

typedef struct hf_reader hf_reader;
typedef struct hf_cursor hf_cursor;

/* path is a local path, a URL, or "-" for standard input. Threads may share a reader. */
HF_API hf_status hf_reader_open(hf_reader **out, hf_context *context, const char *path,
                                hf_error *err);
/*
 * The stored cells of rows in [start, stop), found through the index; an empty bound is open.
 * Every block's checksums are verified. The reader must outlive the cursor.
 */
HF_API hf_status hf_reader_rows(hf_cursor **out, const hf_reader *reader, hf_bytes start,
                                hf_bytes stop, hf_error *err);
HF_API void hf_reader_free(hf_reader *reader);

/* Lends the next cell until the next call on this cursor, or returns HF_END. */
HF_API hf_status hf_cursor_next(const hf_cell **cell, hf_cursor *cursor, hf_error *err);
HF_API void hf_cursor_free(hf_cursor *cursor);

/* ---- Writing ---- */

typedef struct hf_writer hf_writer;

/* A zero field takes HBase's default. Names are HBase's, in any letter case. */
typedef struct {
    const char *compression; /* NONE, GZ, SNAPPY, LZ4, ZSTD, ZSTD-FRAMED, BZIP2, LZO */
    const char *encoding;    /* NONE, PREFIX, DIFF, FAST_DIFF, ROW_INDEX_V1 */
    const char *bloom;       /* NONE, ROW, ROWCOL, ROWPREFIX_FIXED_LENGTH */
    uint32_t bloom_prefix_length;
    uint32_t block_size;
    bool fast;    /* GZ at a faster level, for a somewhat larger file */
    bool encrypt; /* AES, under the context's master key */
    bool replace; /* replace a regular file that is already at the path */
} hf_writer_options;

/* options may be NULL. Nothing appears at path before hf_writer_commit succeeds. */
HF_API hf_status hf_writer_create(hf_writer **out, hf_context *context, const char *path,
                                  const hf_writer_options *options, hf_error *err);
/* Copies the cell. One that sorts before the last fails with HF_EORDER, naming both keys. */
HF_API hf_status hf_writer_append(hf_writer *writer, const hf_cell *cell, hf_error *err);
/* Finishes the file, syncs it and gives it its name. */
HF_API hf_status hf_writer_commit(hf_writer *writer, hf_error *err);
/* Without a commit, discards what was written. */
HF_API void hf_writer_free(hf_writer *writer);

#ifdef __cplusplus
}
#endif

#endif

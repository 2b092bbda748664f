/* Any path as one set of cells: a file, a directory, a region, a table or a snapshot. */
#ifndef HFSH_DATASET_H
#define HFSH_DATASET_H

#include <hfsh/table.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    HF_LAYOUT_AUTO,
    HF_LAYOUT_FILE,
    HF_LAYOUT_DIRECTORY, /* HFiles of any name, at any depth */
    HF_LAYOUT_STAGING,   /* FAMILY/FILE of any name. Detected only if no HFile lies elsewhere */
    HF_LAYOUT_FAMILY,    /* a family directory of a region */
    HF_LAYOUT_REGION,
    HF_LAYOUT_TABLE,
    HF_LAYOUT_SNAPSHOT,
    HF_LAYOUT_ROOT, /* or its data directory, or a namespace: members, and no files */
} hf_layout;

typedef struct hf_dataset hf_dataset;

typedef struct {
    size_t size;
    const char *name;      /* of a table ("name" or "namespace:name") or a snapshot, in a root */
    hf_layout layout;      /* default: told from what the path holds */
    const hf_table *table; /* its schema replaces the dataset's own */

    /* By default, the edits that are only in a table's write-ahead logs count too. */
    bool no_wal, requires_wal;
    const char *wal_dir; /* hbase.wal.dir, if that is neither configured nor the root */

    /* A missing part fails only the reads that need it, and a root stays a root. */
    bool lenient;

    /* These spare work. A read that needs more than they allow fails with HF_EUSAGE. */
    bool regions_only;             /* no store is listed */
    hf_row_range rows;             /* only the regions of these rows are listed; copied */
    const hf_selection *selection; /* only its rows and families are kept from the logs; copied */

} hf_open_options;

/*
 * The path is local, or a URL. NULL stands for hbase.rootdir in $HBASE_CONF_DIR. A root gives the
 * member that is named, or else its only one, or else itself, which has members and no cells.
 * Threads may share a dataset. It must outlive its cursors.
 */
HF_API hf_status hf_dataset_open(hf_dataset **out, hf_context *context, const char *path,
                                 const hf_open_options *options, hf_error *err);
HF_API void hf_dataset_free(hf_dataset *dataset);

/* The pointers in what follows last as long as the dataset. */

typedef struct {
    size_t size;
    const char *path;
    hf_layout layout;
    const char *table;          /* its name, or NULL */
    const hf_bytes *split_keys; /* of a table or a snapshot */
    size_t split_count, file_count, member_count, ignored_count;
} hf_dataset_info;

HF_API hf_status hf_dataset_describe(hf_dataset_info *info, const hf_dataset *dataset,
                                     hf_error *err);

typedef struct {
    size_t size;
    const char *path;   /* the entry in the store, which may be a link or a reference */
    const char *target; /* the HFile that holds its cells, for hf_reader_open */
    hf_row_range rows;  /* those of the target that count */
    const char *region; /* its encoded name; "" outside a table */
    hf_bytes family;    /* empty in a layout that has none */
    uint64_t file_size;
} hf_dataset_file_info;

/* By region, family and name; HF_END past the last. */
HF_API hf_status hf_dataset_file(hf_dataset_file_info *info, const hf_dataset *dataset,
                                 size_t index, hf_error *err);
/* The tables of a root, and then its snapshots; false past the last. */
HF_API bool hf_dataset_member(const char **name, bool *is_snapshot, const hf_dataset *dataset,
                              size_t index);
/* The entries that do not count, each with a stable word such as "not-hfile". */
HF_API bool hf_dataset_ignored(const char **path, const char **reason, const hf_dataset *dataset,
                               size_t index);

#ifdef __cplusplus
}
#endif

#endif

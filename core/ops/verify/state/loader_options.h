/* The release of HBase's loader, and those of its -D options that change what it does. */
#ifndef HF_OPS_VERIFY_STATE_LOADER_OPTIONS_H
#define HF_OPS_VERIFY_STATE_LOADER_OPTIONS_H

#include "core/base/arena.h"
#include "core/base/buffer.h"

#define HF_MAX_FILES_KEY "hbase.mapreduce.bulkload.max.hfiles.perRegion.perFamily"
#define HF_MAX_FILE_SIZE_KEY "hbase.hregion.max.filesize"
#define HF_MAX_ROW_SIZE_KEY "hbase.table.max.rowsize"
#define HF_SERVER_VERIFIES_KEY "hbase.hstore.bulkload.verify"

#define HF_LAST_RELEASE 3

typedef struct {
    unsigned release; /* 1, 2 or 3 */
    uint64_t max_files, max_file_size, max_row_size;
    uint64_t prefix_length; /* for the ROWPREFIX filters of halves; 0 if not given */
    bool create_table, ignore_unmatched_families;
    bool validate_hfiles, refuse_to_split, by_family;
    bool assigns_seqids, server_verifies, copies_files;
    bool reads_in_place; /* it gets this very directory, and not one that this is a copy of */
} hf_loader_options;

/* Those of HBase 2. */
hf_loader_options hf_loader_defaults(void);

/*
 * A key that the loader does not read gives HF_END; *meant is then one that is spelled much like
 * it, or NULL. A value that HBase would not read as it looks is HF_EUSAGE.
 */
hf_status hf_loader_options_set(const char **meant, hf_loader_options *options, const char *key,
                                const char *value, hf_error *err);
/* The same for KEY=VALUE. *key lies in the arena. */
hf_status hf_loader_options_define(const char **key, const char **meant, hf_loader_options *options,
                                   const char *setting, hf_arena *arena, hf_error *err);

/* Turns off the options that the release's loader does not read, and appends their keys. */
void hf_loader_options_fit_release(hf_buffer *keys, hf_loader_options *options);

#endif

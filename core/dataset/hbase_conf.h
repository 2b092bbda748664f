/* Where HBase's configuration says that its tables and its logs lie. */
#ifndef HF_DATASET_HBASE_CONF_H
#define HF_DATASET_HBASE_CONF_H

#include "core/base/arena.h"
#include "core/base/context.h"

/*
 * hbase.rootdir from the hbase-site.xml in hf_hbase_conf_directory, made whole with fs.defaultFS.
 * When it cannot be found, HF_EUSAGE says what to set.
 */
hf_status hf_hbase_root_directory(const char **root, hf_context *context, hf_arena *arena,
                                  hf_error *err);
/* hbase.wal.dir from the same file, if that sets it and describes this root; otherwise NULL. */
hf_status hf_hbase_log_directory(const char **directory, hf_context *context, const char *root,
                                 hf_arena *arena, hf_error *err);

#endif

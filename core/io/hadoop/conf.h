/* Hadoop's and HBase's XML configuration: core-site.xml, hdfs-site.xml, hbase-site.xml. */
#ifndef HF_IO_HADOOP_CONF_H
#define HF_IO_HADOOP_CONF_H

#include "core/base/arena.h"
#include "core/base/array.h"
#include "core/base/context.h"

typedef struct {
    const char *name, *value; /* the value is NULL if the file gives none */
    bool final;
} hf_hadoop_property;

/* {0} is an empty one. */
typedef struct hf_hadoop_conf {
    hf_arena arena;
    HF_ARRAY(hf_hadoop_property) properties;
} hf_hadoop_conf;

/* Adds a file's properties over those so far. A file that is absent is HF_ENOTFOUND. */
hf_status hf_hadoop_conf_read(hf_hadoop_conf *conf, hf_context *context, const char *path,
                              hf_error *err);
/* Adds whichever exist of core-site.xml and hdfs-site.xml, in $HADOOP_CONF_DIR or its like. */
hf_status hf_hadoop_conf_read_hdfs(hf_hadoop_conf *conf, hf_context *context, hf_error *err);
/* Trimmed, with ${name} and ${env.NAME} expanded, in the arena. NULL if unset or empty. */
const char *hf_hadoop_conf_get(const hf_hadoop_conf *conf, const char *name, hf_arena *arena);
/* fs.defaultFS, under either of its names. */
const char *hf_hadoop_default_file_system(const hf_hadoop_conf *conf, hf_arena *arena);
/* fs.permissions.umask-mode. */
hf_status hf_hadoop_umask(int *umask, const hf_hadoop_conf *conf, hf_arena *arena, hf_error *err);
void hf_hadoop_conf_release(hf_hadoop_conf *conf);
/* $HBASE_CONF_DIR, $HBASE_HOME/conf, /etc/hbase/conf if it is in use, or NULL. */
const char *hf_hbase_conf_directory(hf_arena *arena);

#endif

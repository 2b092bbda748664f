#include "core/dataset/hbase_conf.h"

#include "core/io/backend.h"
#include "core/io/hadoop/conf.h"
#include "core/io/path.h"
#include "core/io/schemes.h"

/* A path without a scheme lies in fs.defaultFS. Takes NULL too. */
static const char *made_whole(const char *path, const hf_hadoop_conf *conf, hf_arena *arena)
{
    const char *file_system = hf_hadoop_default_file_system(conf, arena);
    return path && *path == '/' && file_system && hf_path_is_remote(file_system)
               ? hf_path_join(arena, file_system, path + 1)
               : path;
}

static const char *root_of(const hf_hadoop_conf *conf, hf_arena *arena)
{
    const char *root = hf_hadoop_conf_get(conf, "hbase.rootdir", arena);
    if (!root) /* HBase's own default lies under this */
        root = hf_path_join(arena, hf_hadoop_conf_get(conf, "hbase.tmp.dir", arena), "hbase");
    return made_whole(root, conf, arena);
}

static hf_status find_root(const char **root, hf_hadoop_conf *conf, hf_context *context,
                           hf_arena *arena, hf_error *err)
{
    static const char advice[] = "set HBASE_CONF_DIR to the directory of the cluster's "
                                 "hbase-site.xml, or name the table's directory instead";
    const char *site = hf_path_join(arena, hf_hbase_conf_directory(arena), "hbase-site.xml");
    HF_TRY(hf_arena_check(arena, err));
    if (!site)
        return hf_fail_fix(err, HF_EUSAGE, advice, "cannot tell where HBase keeps its tables");

    HF_TRY(hf_hadoop_conf_read_hdfs(conf, context, err));
    hf_status status = hf_hadoop_conf_read(conf, context, site, err);
    if (status == HF_ENOTFOUND) {
        hf_error_advise(err, "%s", advice);
        status = err->status = HF_EUSAGE;
    }
    HF_TRY(status);

    *root = root_of(conf, arena);
    HF_TRY(hf_arena_check(arena, err));
    if (!*root)
        return hf_in_file(hf_fail_fix(err, HF_EUSAGE, advice, "hbase.rootdir is not set"), site,
                          err);
    return HF_OK;
}

hf_status hf_hbase_root_directory(const char **root, hf_context *context, hf_arena *arena,
                                  hf_error *err)
{
    hf_hadoop_conf conf = {0};
    hf_status status = find_root(root, &conf, context, arena, err);
    hf_hadoop_conf_release(&conf);
    return status;
}

/*
 * One HDFS goes by several names, such as that of its service and a NameNode's HTTP address. So may
 * a scheme that hfsh lacks, such as viewfs, be one of them.
 */
static bool is_same_root(const char *configured, const char *root, const hf_hadoop_conf *conf,
                         hf_arena *arena)
{
    const hf_backend *backend = hf_backend_of(root);
    hf_url url = hf_url_split(configured);
    const hf_scheme *scheme = hf_scheme_find(url.scheme);
    if (backend->cluster_name && scheme->backend == backend) {
        const char *first = backend->cluster_name(configured, conf, arena);
        const char *second = backend->cluster_name(root, conf, arena);
        if (first && second && strcmp(first, second) != 0)
            return false;
    } else if (backend->cluster_name && !scheme->name) {
        int origin = (int)(hf_url_split(root).path - root);
        configured = hf_arena_printf(arena, "%.*s%s", origin, root, url.path);
    }
    return configured && hf_path_within(configured, root) && hf_path_within(root, configured);
}

static hf_status find_logs(const char **directory, hf_hadoop_conf *conf, hf_context *context,
                           const char *root, hf_arena *arena, hf_error *err)
{
    const char *site = hf_path_join(arena, hf_hbase_conf_directory(arena), "hbase-site.xml");
    if (!site)
        return hf_arena_check(arena, err);
    HF_TRY(hf_hadoop_conf_read_hdfs(conf, context, err));
    hf_status status = hf_hadoop_conf_read(conf, context, site, err);
    if (status < 0)
        return status == HF_ENOTFOUND ? HF_OK : status;
    const char *configured = root_of(conf, arena);
    if (configured && is_same_root(configured, root, conf, arena))
        *directory = made_whole(hf_hadoop_conf_get(conf, "hbase.wal.dir", arena), conf, arena);
    return hf_arena_check(arena, err);
}

hf_status hf_hbase_log_directory(const char **directory, hf_context *context, const char *root,
                                 hf_arena *arena, hf_error *err)
{
    hf_hadoop_conf conf = {0};
    *directory = NULL;
    hf_status status = find_logs(directory, &conf, context, root, arena, err);
    hf_hadoop_conf_release(&conf);
    return status;
}

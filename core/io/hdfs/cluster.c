#include "core/io/hdfs/cluster.h"

#include "core/io/hdfs/webhdfs.h"
#include "core/io/local/local.h"
#include "core/io/state.h"

typedef struct {
    hf_context *context;
    pthread_mutex_t lock;
    hf_hadoop_conf conf;
    hf_arena arena;
    hf_hdfs *clusters;
} cluster_list;

/* An address that was given or guessed, and the cluster that it has been taken for. */
typedef struct claim {
    const struct claim *earlier;
    const char *address, *name;
} claim;

/* These are the process's, since one command, or one shell, has several contexts. */
static struct {
    pthread_mutex_t lock;
    hf_arena arena;
    const claim *last;
} claims = {.lock = PTHREAD_MUTEX_INITIALIZER};

static hf_status init_clusters(void *part, hf_context *context, hf_error *err)
{
    cluster_list *list = part;
    list->context = context;
    pthread_mutex_init(&list->lock, NULL);
    return hf_hadoop_conf_read_hdfs(&list->conf, context, err);
}

static void release_clusters(void *part)
{
    cluster_list *list = part;
    for (hf_hdfs *hdfs = list->clusters; hdfs; hdfs = hdfs->next) {
        hf_webhdfs_cancel_token(hdfs, list->context);
        hf_buffer_release(&hdfs->own_token);
        pthread_mutex_destroy(&hdfs->lock);
    }
    hf_hadoop_conf_release(&list->conf);
    hf_arena_release(&list->arena);
    pthread_mutex_destroy(&list->lock);
}

static hf_status add_claim(const char *address, const char *name, bool was_given, hf_error *err)
{
    for (const claim *other = claims.last; other; other = other->earlier) {
        if (strcmp(other->address, address) != 0)
            continue;
        if (strcmp(other->name, name) == 0)
            return HF_OK;
        return hf_fail_fix(
            err, HF_EUSAGE,
            "in place of --webhdfs, write each path as webhdfs://HOST:HTTP-PORT/PATH",
            "%s and %s are two clusters, but %s", hf_show(hf_bytes_of(other->name)).text,
            hf_show(hf_bytes_of(name)).text,
            was_given ? "--webhdfs is the address of one" : "nothing tells their HTTP ports apart");
    }
    claim *added = hf_arena_array(&claims.arena, 1, sizeof *added);
    if (added)
        *added = (claim){claims.last, hf_arena_printf(&claims.arena, "%s", address),
                         hf_arena_printf(&claims.arena, "%s", name)};
    if (!added || !added->address || !added->name)
        return hf_fail_memory(err);
    claims.last = added;
    return HF_OK;
}

static hf_status claim_address(const hf_name_nodes *nodes, hf_error *err)
{
    if (!nodes->name || !(nodes->given || nodes->guessed))
        return HF_OK;
    pthread_mutex_lock(&claims.lock);
    hf_status status = add_claim(nodes->items[0], nodes->name, nodes->given, err);
    pthread_mutex_unlock(&claims.lock);
    return status;
}

static hf_status find_or_add(hf_hdfs **out, cluster_list *list, const char *path, hf_error *err)
{
    hf_url url = hf_url_split(path);
    hf_bytes root = hf_bytes_at(path, (size_t)(url.path - path));
    for (*out = list->clusters; *out; *out = (*out)->next) {
        if (hf_bytes_equal(hf_bytes_at((*out)->root, strlen((*out)->root) - 1), root))
            return HF_OK;
    }
    hf_arena *arena = &list->arena;
    hf_hdfs *added = hf_arena_array(arena, 1, sizeof *added);
    if (!added)
        return hf_fail_memory(err);
    added->root = hf_arena_printf(arena, "%.*s/", (int)root.len, path);
    added->user = hf_either(hf_environment("HADOOP_USER_NAME"), hf_local_user_name(arena));
    HF_TRY(
        hf_name_nodes_find(&added->nodes, &url, &list->conf, list->context->webhdfs, arena, err));
    HF_TRY(claim_address(&added->nodes, err));
    HF_TRY(hf_hadoop_umask(&added->umask, &list->conf, arena, err));
    HF_TRY(hf_hadoop_token_find(&added->given_token, list->context, &added->nodes, arena, err));
    pthread_mutex_init(&added->lock, NULL);
    added->next = list->clusters;
    *out = list->clusters = added;
    return HF_OK;
}

hf_status hf_hdfs_find(hf_hdfs **out, hf_context *context, const char *path, hf_error *err)
{
    static const hf_io_part part = {HF_IO_BACKENDS, sizeof(cluster_list), init_clusters,
                                    release_clusters};
    cluster_list *list;
    HF_TRY(hf_io_part_get((void **)&list, context, &part, err));
    pthread_mutex_lock(&list->lock);
    hf_status status = find_or_add(out, list, path, err);
    pthread_mutex_unlock(&list->lock);
    return status;
}

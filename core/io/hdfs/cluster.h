/* What a context knows of each HDFS that its paths name. */
#ifndef HF_IO_HDFS_CLUSTER_H
#define HF_IO_HDFS_CLUSTER_H

#include <pthread.h>

#include "core/io/hdfs/address.h"

#define HF_HDFS_KNOWN_SIZES 64

/* How far a file that is still being written has been seen to reach. */
typedef struct {
    int64_t id;
    uint64_t size;
} hf_hdfs_known_size;

typedef struct hf_hdfs {
    struct hf_hdfs *next;
    const char *root; /* the path's scheme and authority, and a slash */
    hf_name_nodes nodes;
    int umask;
    const char *user;
    const char *given_token; /* or NULL */

    atomic_size_t active;
    atomic_int_least64_t trusted_until_ms[HF_MAX_NAME_NODES]; /* to be active; monotonic */
    atomic_bool wants_kerberos;

    pthread_mutex_t lock; /* for what follows */
    hf_buffer own_token;  /* which a NameNode has made for us, or empty */
    bool makes_no_tokens;
    hf_hdfs_known_size sizes[HF_HDFS_KNOWN_SIZES];
} hf_hdfs;

/* Contacts nothing. It lasts as long as the context. */
hf_status hf_hdfs_find(hf_hdfs **out, hf_context *context, const char *path, hf_error *err);

/* ---- token.c ---- */

/* Delegation tokens, which stand in for a Kerberos ticket where a job has none, as on YARN. */

/*
 * The token that the files of $HADOOP_TOKEN_FILE_LOCATION hold for a cluster, as a URL carries it.
 * It lies in the arena, and is NULL if there is none.
 */
hf_status hf_hadoop_token_find(const char **token, hf_context *context, const hf_name_nodes *nodes,
                               hf_arena *arena, hf_error *err);

#endif

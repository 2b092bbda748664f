/* Where the NameNodes behind an HDFS path answer HTTP. */
#ifndef HF_IO_HDFS_ADDRESS_H
#define HF_IO_HDFS_ADDRESS_H

#include "core/io/hadoop/conf.h"
#include "core/io/path.h"

#define HF_MAX_NAME_NODES 8

typedef struct {
    const char *items[HF_MAX_NAME_NODES]; /* "http://host:9870"; several under high availability */
    size_t count;
    const char *host, *port; /* as the path or fs.defaultFS names them; the host may be NULL */
    const char *name; /* the nameservice, or HOST:PORT of its RPC; NULL if the path does not say */
    bool given;       /* by the user */
    bool guessed;     /* nothing said so: it is the path's host at the default port */
} hf_name_nodes;

/* `given` is the user's own list of addresses, with commas between them, or NULL. */
hf_status hf_name_nodes_find(hf_name_nodes *nodes, const hf_url *url, const hf_hadoop_conf *conf,
                             const char *given, hf_arena *arena, hf_error *err);

#endif

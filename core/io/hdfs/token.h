/* Delegation tokens, which stand in for a Kerberos ticket where a job has none, as on YARN. */
#ifndef HF_IO_HDFS_TOKEN_H
#define HF_IO_HDFS_TOKEN_H

#include "core/io/hdfs/address.h"

/*
 * The token that the files of $HADOOP_TOKEN_FILE_LOCATION hold for a cluster, as a URL carries it.
 * It lies in the arena, and is NULL if there is none.
 */
hf_status hf_hadoop_token_find(const char **token, hf_context *context, const hf_name_nodes *nodes,
                               hf_arena *arena, hf_error *err);

#endif

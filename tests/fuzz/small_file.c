/*
 * The records that hfsh keeps, the settings of Hadoop and AWS, and the frame of a Parquet file. The
 * first byte says which.
 */
#include <stdlib.h>

#include "core/io/aws/profile.h"
#include "core/io/hdfs/cluster.h"
#include "core/ops/sync/checkpoint.h"
#include "core/ops/verify/file/summary_json.h"
#include "core/ops/verify/state/manifest.h"
#include "core/rows/sql/parquet_checksums.h"
#include "tests/fuzz/targets.h"

static hf_status read_manifest(fuzz_case *each)
{
    hf_manifest manifest;
    return hf_manifest_read(&manifest, each->context, fuzz_input_file(each), &each->arena,
                            &each->err);
}

static hf_status read_checkpoint(fuzz_case *each)
{
    hf_checkpoint checkpoint = {0};
    hf_status status =
        hf_checkpoint_load(&checkpoint, each->context, fuzz_input_file(each), &each->err);
    hf_checkpoint_release(&checkpoint);
    return status;
}

static hf_file_summary *only_summary(const char *path, void *summary)
{
    (void)path;
    return summary;
}

static hf_status read_summaries(fuzz_case *each)
{
    hf_file_summary file = {.path = "file", .entry = {.size = 1, .modified_ms = 1}};
    hf_buffer line = {0};
    hf_status status = hf_summaries_parse(each->input, only_summary, &file, &each->err);
    if (status == HF_OK && file.known)
        status = hf_summary_append_json(&line, &file, &each->err);
    hf_buffer_release(&line);
    hf_summary_release(&file);
    return status;
}

static hf_status read_hadoop_conf(fuzz_case *each)
{
    hf_hadoop_conf conf = {0};
    hf_url url = hf_url_split("hdfs:///a");
    hf_name_nodes nodes;
    int umask;
    hf_status status = hf_hadoop_conf_read(&conf, each->context, fuzz_input_file(each), &each->err);
    for (size_t i = 0; status == HF_OK && i < conf.properties.count; i++)
        hf_hadoop_conf_get(&conf, conf.properties.items[i].name, &each->arena);
    if (status == HF_OK)
        status = hf_hadoop_umask(&umask, &conf, &each->arena, &each->err);
    if (status == HF_OK)
        status = hf_name_nodes_find(&nodes, &url, &conf, NULL, &each->arena, &each->err);
    hf_hadoop_conf_release(&conf);
    /* An include may name a directory. */
    return status == HF_EIO ? HF_OK : status;
}

static hf_status read_tokens(fuzz_case *each)
{
    hf_name_nodes nodes = {.host = "127.0.0.1", .port = "8020", .name = "cluster"};
    const char *token;
    setenv("HADOOP_TOKEN_FILE_LOCATION", fuzz_input_file(each), 1);
    hf_status status =
        hf_hadoop_token_find(&token, each->context, &nodes, &each->arena, &each->err);
    unsetenv("HADOOP_TOKEN_FILE_LOCATION");
    return status;
}

/* Only read: no program that a profile names is run. */
static hf_status read_aws_profile(fuzz_case *each)
{
    hf_aws_profile profile;
    setenv("AWS_CONFIG_FILE", fuzz_input_file(each), 1);
    setenv("AWS_SHARED_CREDENTIALS_FILE", fuzz_input_file(each), 1);
    HF_TRY(hf_aws_profile_read(&profile, each->context, &each->arena, &each->err));
    hf_aws_profile_value(&profile, "s3.endpoint_url");
    return HF_OK;
}

static hf_status read_parquet_pages(fuzz_case *each)
{
    return hf_parquet_check_pages(each->context, fuzz_input_file(each), "file", &each->err);
}

hf_status fuzz_small_file(fuzz_case *each)
{
    static hf_status (*const readers[])(fuzz_case *) = {
        read_manifest, read_checkpoint,  read_summaries,    read_hadoop_conf,
        read_tokens,   read_aws_profile, read_parquet_pages};
    if (each->input.len == 0)
        return HF_OK;
    size_t choice = each->input.ptr[0] % HF_COUNT(readers);
    each->input = hf_bytes_after(each->input, 1);
    return readers[choice](each);
}

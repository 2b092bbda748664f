/* Prints the sizes, offsets and numbers that a program built for release 0.1.0 relies on. */
#include <stdio.h>

#include <hfsh/hfsh.h>

#define SHOW(value) printf("%s %lld\n", #value, (long long)(value))
#define FIELD(type, name) SHOW(offsetof(type, name))

int main(void)
{
    SHOW(sizeof(hf_error));
    FIELD(hf_error, status);
    FIELD(hf_error, id);
    FIELD(hf_error, offset);
    FIELD(hf_error, line);
    FIELD(hf_error, path);
    FIELD(hf_error, message);
    FIELD(hf_error, fix);
    SHOW(sizeof(hf_bytes));
    FIELD(hf_bytes, ptr);
    FIELD(hf_bytes, len);
    SHOW(sizeof(hf_key));
    FIELD(hf_key, row);
    FIELD(hf_key, family);
    FIELD(hf_key, qualifier);
    FIELD(hf_key, timestamp);
    FIELD(hf_key, type);
    SHOW(sizeof(hf_cell));
    FIELD(hf_cell, key);
    FIELD(hf_cell, value);
    FIELD(hf_cell, tags);
    FIELD(hf_cell, seqid);
    SHOW(sizeof(hf_context_options));
    FIELD(hf_context_options, threads);
    FIELD(hf_context_options, memory);
    FIELD(hf_context_options, max_block_size);
    FIELD(hf_context_options, master_key);
    FIELD(hf_context_options, dictionary);
    SHOW(sizeof(hf_writer_options));
    FIELD(hf_writer_options, compression);
    FIELD(hf_writer_options, encoding);
    FIELD(hf_writer_options, bloom);
    FIELD(hf_writer_options, bloom_prefix_length);
    FIELD(hf_writer_options, block_size);
    FIELD(hf_writer_options, fast);
    FIELD(hf_writer_options, encrypt);
    FIELD(hf_writer_options, replace);
    SHOW(HF_OK);
    SHOW(HF_END);
    SHOW(HF_EIO);
    SHOW(HF_ENOMEM);
    SHOW(HF_EDATA);
    SHOW(HF_EORDER);
    SHOW(HF_ELIMIT);
    SHOW(HF_EUNSUPPORTED);
    SHOW(HF_EKEY);
    SHOW(HF_EUSAGE);
    SHOW(HF_ENOTFOUND);
    SHOW(HF_EEXISTS);
    SHOW(HF_ECANCELLED);
    SHOW(HF_TYPE_MINIMUM);
    SHOW(HF_TYPE_PUT);
    SHOW(HF_TYPE_DELETE);
    SHOW(HF_TYPE_DELETE_FAMILY_VERSION);
    SHOW(HF_TYPE_DELETE_COLUMN);
    SHOW(HF_TYPE_DELETE_FAMILY);
    SHOW(HF_TYPE_MAXIMUM);
    return 0;
}

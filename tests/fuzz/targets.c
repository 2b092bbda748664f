#include "tests/fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/hfile/encoding/encoding.h"
#include "core/text/format.h"

/* Low enough that libFuzzer's limits on memory and time catch whatever outgrows it. */
#define BLOCK_LIMIT HF_MIB

static const fuzz_target targets[] = {
    {"file", fuzz_file, 0},
    {"codec", fuzz_codec, 0},
    {"encoding-none", fuzz_encoding, HF_ENCODING_NONE},
    {"encoding-prefix", fuzz_encoding, HF_ENCODING_PREFIX},
    {"encoding-diff", fuzz_encoding, HF_ENCODING_DIFF},
    {"encoding-fast_diff", fuzz_encoding, HF_ENCODING_FAST_DIFF},
    {"encoding-row_index_v1", fuzz_encoding, HF_ENCODING_ROW_INDEX_V1},
    {"encoding-prefix_tree", fuzz_encoding, HF_ENCODING_PREFIX_TREE},
    {"wal", fuzz_wal, 0},
    {"schema", fuzz_schema, 0},
    {"splits", fuzz_splits, 0},
    {"restore", fuzz_restore_record, 0},
    {"dump-hbase", fuzz_dump, HF_FORMAT_HBASE},
    {"dump-tsv", fuzz_dump, HF_FORMAT_TSV},
    {"dump-csv", fuzz_dump, HF_FORMAT_CSV},
    {"dump-jsonl", fuzz_dump, HF_FORMAT_JSONL},
    {"rows", fuzz_rows, 0},
    {"filter", fuzz_filter, 0},
    {"catalog", fuzz_catalog, 0},
    {"value", fuzz_value, 0},
    {"word", fuzz_word, 0},
    {"shell", fuzz_shell, 0},
    {"root", fuzz_root, 0},
    {"root-phoenix", fuzz_root, 0},
    {"explain", fuzz_explain, 0},
    {"small", fuzz_small_file, 0},
    {"reply", fuzz_reply, 0},
    {"arrow", fuzz_arrow, 0},
};

const fuzz_target *fuzz_target_named(const char *name)
{
    for (size_t i = 0; i < HF_COUNT(targets); i++) {
        if (strcmp(targets[i].name, name) == 0)
            return &targets[i];
    }
    return NULL;
}

bool fuzz_run(const fuzz_target *target, hf_bytes input)
{
    uint8_t *copy = calloc(input.len + HF_SLACK, 1);
    fuzz_case each = {.input = {copy, input.len}, .variant = target->variant};
    hf_context_options options = {.threads = 1, .max_block_size = BLOCK_LIMIT};
    if (!copy || hf_context_create(&each.context, &options, &each.err) < 0)
        abort();
    hf_bytes_put(copy, input);
    hf_status status = target->run(&each);
    hf_arena_release(&each.arena);
    hf_context_free(each.context);
    free(copy);

    bool excused = status >= 0 || (status != HF_ENOMEM && status != HF_EIO &&
                                   status == each.err.status && each.err.message[0]);
    if (!excused)
        fprintf(stderr, "%s fails with status %d: %s\n", target->name, status, each.err.message);
    return excused;
}

static char input_path[4096];

static void remove_input_file(void)
{
    unlink(input_path);
}

hf_bytes fuzz_cut(hf_bytes *rest, const char *mark)
{
    const uint8_t *end = rest->len ? memmem(rest->ptr, rest->len, mark, strlen(mark)) : NULL;
    hf_bytes part = hf_bytes_at(rest->ptr, end ? (size_t)(end - rest->ptr) : rest->len);
    *rest = hf_bytes_after(*rest, end ? part.len + strlen(mark) : part.len);
    return part;
}

const char *fuzz_input_file(const fuzz_case *each)
{
    static int descriptor = -1;
    if (descriptor < 0) {
        const char *folder = getenv("TMPDIR");
        snprintf(input_path, sizeof input_path, "%s/hfsh-fuzz-XXXXXX", folder ? folder : "/tmp");
        descriptor = mkstemp(input_path);
        atexit(remove_input_file);
    }
    ssize_t size = (ssize_t)each->input.len;
    if (descriptor < 0 || pwrite(descriptor, each->input.ptr, each->input.len, 0) != size ||
        ftruncate(descriptor, size) != 0)
        abort();
    return input_path;
}

hf_status fuzz_use_batch(fuzz_case *each, const hf_batch *batch)
{
    hf_cell_style style = {.format = (hf_format)(each->input.len % HF_FORMAT_COUNT),
                           .utf8 = each->input.len % 2};
    hf_buffer text = {0};
    hf_status status = hf_format_batch(&text, &style, batch, &each->err);
    hf_buffer_release(&text);
    return status;
}

hf_status fuzz_use_cursor(fuzz_case *each, hf_cursor *cursor)
{
    hf_batch batch;
    hf_status status;
    while ((status = hf_cursor_next_batch(&batch, cursor, &each->err)) == HF_OK &&
           (status = fuzz_use_batch(each, &batch)) == HF_OK)
        continue;
    hf_cursor_free(cursor);
    return status;
}

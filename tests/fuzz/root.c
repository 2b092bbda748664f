/*
 * A root directory, with its metadata, its logs and Phoenix's catalog. The input is its files, each
 * as a line with its path and then its content. Content that starts with '@' is the cells of an
 * HFile in TSV, and with '#' a store's file list that lacks its frame and checksum.
 */
#include <fcntl.h>
#include <ftw.h>
#include <hfsh/hfsh.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/codec/checksum.h"
#include "core/schema/names.h"
#include "core/text/dump_input.h"
#include "tests/fuzz/targets.h"

#define MOST_FILES 40

static void write_bytes(const char *path, hf_bytes content)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return;
    if (content.len)
        fwrite(content.ptr, 1, content.len, file);
    fclose(file);
}

static void write_hfile(const fuzz_case *each, const char *path, hf_bytes lines)
{
    fuzz_case text = {.input = lines};
    hf_dump_options options = {.format = HF_FORMAT_TSV};
    hf_cursor *cursor = NULL;
    hf_writer *writer = NULL;
    const hf_cell *cell;
    hf_error *err = &text.err;
    if (hf_cursor_over_dump(&cursor, each->context, fuzz_input_file(&text), &options, err) >= 0 &&
        hf_writer_create(&writer, each->context, path, NULL, err) >= 0) {
        while (hf_cursor_next(&cell, cursor, err) == HF_OK &&
               hf_writer_append(writer, cell, err) == HF_OK)
            continue;
        hf_writer_commit(writer, err);
    }
    hf_writer_free(writer);
    hf_cursor_free(cursor);
}

static void write_file_list(fuzz_case *each, const char *path, hf_bytes message)
{
    uint8_t *list = hf_arena_bytes(&each->arena, message.len + 8);
    hf_store_be32(list, (uint32_t)message.len);
    hf_store_be32(hf_bytes_put(list + 4, message), hf_checksum(HF_CHECKSUM_CRC32, message));
    write_bytes(path, hf_bytes_at(list, message.len + 8));
}

static void add_file(fuzz_case *each, const char *root, hf_bytes content)
{
    hf_bytes name = fuzz_cut(&content, "\n");
    char *path = hf_arena_printf(&each->arena, "%s/%.*s", root, HF_SPAN(name));
    if (name.len > 200 || strstr(path + strlen(root), ".."))
        return;
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    if (hf_bytes_starts_with(content, HF_LITERAL("@")))
        write_hfile(each, path, hf_bytes_after(content, 1));
    else if (hf_bytes_starts_with(content, HF_LITERAL("#")))
        write_file_list(each, path, hf_bytes_after(content, 1));
    else
        write_bytes(path, content);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about, (void)kind, (void)place;
    return remove(path);
}

static void read_records(fuzz_case *each, const hf_dataset *dataset)
{
    hf_rowset *rows;
    struct ArrowArrayStream stream;
    struct ArrowArray batch;
    if (hf_dataset_rows(&rows, dataset, NULL, &each->err) < 0)
        return;
    if (hf_rowset_stream(&stream, rows, NULL, &each->err) == HF_OK) {
        while (stream.get_next(&stream, &batch) == 0 && batch.release)
            batch.release(&batch);
        stream.release(&stream);
    }
    hf_rowset_free(rows);
}

static hf_status read_member(fuzz_case *each, const char *root, const char *name, bool as_records)
{
    hf_dataset *dataset;
    hf_cursor *cursor;
    hf_open_options how = {sizeof how, name, .lenient = each->input.len / 3 & 1};
    HF_TRY(hf_dataset_open(&dataset, each->context, root, &how, &each->err));
    if (as_records)
        read_records(each, dataset);
    else if (hf_dataset_scan(&cursor, dataset, NULL, &each->err) == HF_OK)
        fuzz_use_cursor(each, cursor);
    hf_dataset_free(dataset);
    return HF_OK;
}

static hf_status verify_root(fuzz_case *each, const char *root)
{
    hf_report *report;
    const char *text;
    HF_TRY(hf_verify(&report, each->context, &root, 1, NULL, &each->err));
    hf_status status = hf_report_json(&text, report, &each->err);
    hf_report_free(report);
    return status;
}

/* The input's length picks one use, and a snapshot or else the first table is read. */
static hf_status use_root(fuzz_case *each, const char *root)
{
    size_t use = each->input.len % 3;
    if (use == 0)
        return verify_root(each, root);
    hf_dataset *members;
    hf_open_options how = {sizeof how, .layout = HF_LAYOUT_ROOT, .lenient = true};
    HF_TRY(hf_dataset_open(&members, each->context, root, &how, &each->err));
    const char *name = NULL, *next;
    bool is_snapshot;
    for (size_t i = 0; hf_dataset_member(&next, &is_snapshot, members, i); i++)
        name = !name || is_snapshot ? next : name;
    hf_status status = read_member(each, root, name, use == 2);
    hf_dataset_free(members);
    return status;
}

hf_status fuzz_root(fuzz_case *each)
{
    char *root = hf_arena_printf(&each->arena, "%s-XXXXXX", fuzz_input_file(each));
    if (!root || !mkdtemp(root))
        abort();
    hf_bytes rest = each->input;
    for (size_t i = 0; i < MOST_FILES && rest.len; i++)
        add_file(each, root, fuzz_cut(&rest, FUZZ_NEXT));
    hf_status status = use_root(each, root);
    nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    /* A directory in the place of a file is a fault of reading. */
    return status == HF_EIO ? HF_OK : status;
}

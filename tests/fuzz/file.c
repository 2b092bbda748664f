/* A whole HFile, through everything that reads one. */
#include "core/hfile/inspect/annotate.h"
#include "core/hfile/read/scan.h"
#include "core/hfile/read/seek.h"
#include "core/hfile/salvage/salvage.h"
#include "core/ops/stats/stats.h"
#include "core/ops/verify/verify.h"
#include "tests/fuzz/targets.h"

/* Makes each block's checksums right, so that a change to it reaches the code behind them. */
static void recompute_checksums(hf_bytes file)
{
    bool lacks_them = file.len < 4 || hf_load_be32(file.ptr + file.len - 4) <= 2;
    for (size_t at = 0; at + HF_BLOCK_HEADER_SIZE <= file.len && !lacks_them;) {
        hf_bytes rest = hf_bytes_after(file, at);
        hf_block block;
        hf_error unsound;
        if (rest.ptr[0] < 'B' || rest.ptr[0] > 'M' || !hf_block_type_of(&block.type, rest) ||
            hf_block_parse_header(&block, HF_CURRENT_VERSION, rest, at, file.len, &unsound) < 0) {
            at++;
            continue;
        }
        rest.len = block.header_size + block.payload_size;
        if (rest.len < block.size)
            hf_checksums_store((uint8_t *)rest.ptr + rest.len, block.checksum_type, rest,
                               block.bytes_per_checksum);
        at += block.size;
    }
}

static hf_status ignore_field(const hf_stored_field *field, void *state, hf_error *err)
{
    (void)state, (void)err;
    hf_show(field->bytes);
    return HF_OK;
}

static hf_status pieces(fuzz_case *each, const char *path)
{
    hf_pieces pieces;
    hf_piece piece;
    hf_stats part = {0};
    hf_status status = hf_pieces_open(&pieces, each->context, path, &each->err);
    while (status == HF_OK && (status = hf_pieces_next(&piece, &pieces, &each->err)) == HF_OK) {
        status = hf_pieces_examine(&piece, &pieces, &each->err);
        /* Naming a field is slow, so only the first cells are named. */
        hf_piece start = piece;
        start.cells.count = HF_MIN(piece.cells.count, 3);
        if (status == HF_OK)
            status = hf_annotate(&start, &pieces, ignore_field, NULL, &each->err);
        if (status == HF_OK)
            status = hf_stats_add(&part, &piece.cells, HF_ORDER_CELL, &each->err);
    }
    hf_stats_release(&part);
    hf_pieces_release(&pieces);
    return status;
}

static hf_status salvage(fuzz_case *each, const char *path)
{
    hf_salvage_account account = {0};
    hf_cursor *cursor;
    hf_status status = hf_salvage_open(&cursor, &account, each->context, path, &each->err);
    if (status == HF_OK)
        status = fuzz_use_cursor(each, cursor);
    hf_salvage_account_release(&account);
    return status;
}

static hf_status verify(fuzz_case *each, const char *path)
{
    hf_report *report;
    HF_TRY(hf_verify(&report, each->context, &path, 1, NULL, &each->err));
    hf_report_free(report);
    return HF_OK;
}

static hf_status scan(fuzz_case *each, const hf_reader *reader)
{
    hf_cursor *cursor;
    HF_TRY(hf_reader_parallel_cursor(&cursor, reader, &(hf_cursor_options){0}, &each->err));
    return fuzz_use_cursor(each, cursor);
}

static hf_status seek(fuzz_case *each, const hf_reader *reader)
{
    hf_key middle = reader->last_key;
    HF_TRY(hf_reader_mid_key(&middle, reader, &each->arena, &each->err));
    hf_selection selection = {0};
    HF_TRY(hf_selection_set_row(&selection, middle.row, &each->arena, &each->err));
    hf_cursor_options options = {.selection = &selection};
    hf_cursor *cursor;
    HF_TRY(hf_reader_cursor(&cursor, reader, &options, &each->err));
    return fuzz_use_cursor(each, cursor);
}

static hf_status probe(fuzz_case *each, const hf_reader *reader)
{
    hf_read_scratch scratch = {0};
    const hf_key *key = &reader->first_key;
    bool present;
    hf_status status = hf_reader_probe(&present, reader, &reader->bloom, key, &scratch, &each->err);
    if (status == HF_OK)
        status =
            hf_reader_probe(&present, reader, &reader->delete_bloom, key, &scratch, &each->err);
    hf_read_scratch_release(&scratch);
    return status;
}

static hf_status cut(fuzz_case *each, const hf_reader *reader)
{
    hf_row_list rows = {0};
    hf_status status = hf_reader_cut_rows(&rows, reader, 1, 64, &each->arena, &each->err);
    free(rows.items);
    return status;
}

/* The file's own faults do not keep the next reader from it. */
static hf_status unless_bad_data(hf_status status)
{
    return hf_is_data_fault(status) || status > 0 ? HF_OK : status;
}

hf_status fuzz_file(fuzz_case *each)
{
    static hf_status (*const readers[])(fuzz_case *, const hf_reader *) = {scan, seek, probe, cut};
    recompute_checksums(each->input);
    const char *path = fuzz_input_file(each);
    HF_TRY(unless_bad_data(pieces(each, path)));
    HF_TRY(unless_bad_data(salvage(each, path)));
    HF_TRY(unless_bad_data(verify(each, path)));
    hf_reader *reader;
    HF_TRY(hf_reader_open(&reader, each->context, path, &each->err));
    hf_status status = HF_OK;
    for (size_t i = 0; i < HF_COUNT(readers) && status == HF_OK; i++)
        status = unless_bad_data(readers[i](each, reader));
    hf_reader_free(reader);
    return status;
}

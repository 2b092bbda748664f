/* The regions that a load meets, and which of them hold rows of each file. */
#include "core/base/number.h"
#include "core/base/pipeline.h"
#include "core/hfile/read/reader.h"
#include "core/ops/verify/load/prediction.h"

static bool has_range(const hf_load_file *file)
{
    const hf_file_summary *summary = file->summary;
    return summary->has_rows && hf_bytes_compare(summary->first_row, summary->last_row) <= 0;
}

/* ---- Without split keys ---- */

typedef struct {
    hf_bytes row;
    bool is_last;
} row_end;

static int compare_ends(const void *a, const void *b)
{
    const row_end *left = a;
    const row_end *right = b;
    int order = hf_bytes_compare(left->row, right->row);
    return order != 0 ? order : left->is_last - right->is_last;
}

/* The first and last rows of those of these files that are queued, in order. */
static row_end *sorted_ends(size_t *count, hf_prediction *prediction, const hf_load_file *files,
                            size_t file_count)
{
    row_end *ends =
        hf_arena_array(&prediction->verifier->report->arena, file_count, 2 * sizeof *ends);
    *count = 0;
    for (size_t i = 0; ends && i < file_count; i++) {
        if (files[i].fate != HF_FATE_REFUSED || !has_range(&files[i]))
            continue;
        ends[(*count)++] = (row_end){files[i].summary->first_row, false};
        ends[(*count)++] = (row_end){files[i].summary->last_row, true};
    }
    if (*count > 0)
        qsort(ends, *count, sizeof *ends, compare_ends);
    return ends;
}

/* A table that the loader creates has a region for each group of overlapping files. */
static hf_status infer_splits(hf_prediction *prediction, hf_error *err)
{
    hf_load *load = &prediction->load;
    size_t count;
    const row_end *ends = sorted_ends(&count, prediction, load->files.items, load->files.count);
    hf_bytes *keys = hf_arena_array(&prediction->verifier->report->arena, count, sizeof *keys);
    if (!keys)
        return hf_fail_memory(err);
    load->splits = (hf_splits){.keys = keys};
    for (size_t i = 0, depth = 0; i < count; i++) {
        if (depth == 0 && i > 0)
            keys[load->splits.count++] = ends[i].row;
        depth = ends[i].is_last ? depth - 1 : depth + 1;
    }
    return HF_OK;
}

/* Files that all span one row all have a part in its region, wherever the regions lie. */
static void check_crowding(hf_prediction *prediction, const hf_load_file *files, size_t file_count)
{
    uint64_t limit = prediction->load.loader.max_files;
    size_t count, most = 0, busiest = 0;
    const row_end *ends = sorted_ends(&count, prediction, files, file_count);
    if (count / 2 <= limit)
        return;
    hf_prediction_provided(prediction, "if no region gets too many files");
    for (size_t i = 0, depth = 0; i < count; i++) {
        depth = ends[i].is_last ? depth - 1 : depth + 1;
        if (depth > most) {
            most = depth;
            busiest = i;
        }
    }
    if (most > limit)
        hf_soften(HF_FOUND(prediction->verifier, "load.too_many_files", files->node->parent->path,
                           "%s span row %s, and a region takes %s at a time",
                           hf_show_amount(most, "file").text, hf_show(ends[busiest].row).text,
                           hf_show_count(limit).text),
                  HF_WARNING);
}

static void doubt_without_splits(hf_prediction *prediction)
{
    const hf_load *load = &prediction->load;
    for (size_t first = 0, i = 0; i < load->files.count; i++) {
        const hf_load_file *file = &load->files.items[i];
        if (file->fate == HF_FATE_REFUSED && file->summary->has_rows) {
            const hf_family *family = hf_schema_family(prediction->schema, file->family);
            if (load->loader.refuse_to_split || hf_prediction_lacks_prefix(prediction, file) ||
                (family && family->encrypted))
                hf_prediction_provided(prediction, "if no file spans regions");
            else if (hf_summary_stops_a_split(file->summary))
                hf_prediction_provided(prediction, "if no faulty file spans regions");
        }
        if (i + 1 < load->files.count &&
            (file[1].family.len == 0 ||
             file[1].node->parent == load->files.items[first].node->parent))
            continue;
        if (hf_node_is_directory(prediction->top))
            check_crowding(prediction, &load->files.items[first], i + 1 - first);
        first = i + 1;
    }
}

/* ---- Pieces ---- */

typedef HF_ARRAY(hf_load_piece) piece_list;

static hf_status add_piece(piece_list *pieces, size_t region, hf_error *err)
{
    if (pieces->count > 0 && pieces->items[pieces->count - 1].region >= region)
        return HF_OK;
    return HF_ARRAY_PUSH(pieces, ((hf_load_piece){.region = (uint32_t)region}), err);
}

/* Adds the regions of the first block that has rows after the latest piece, or returns HF_END. */
static hf_status read_next_regions(piece_list *pieces, const hf_reader *reader,
                                   const hf_splits *splits, size_t last, hf_error *err)
{
    size_t region = pieces->items[pieces->count - 1].region;
    hf_cursor *cursor;
    HF_TRY(hf_reader_rows(&cursor, reader, splits->keys[region], HF_NO_BYTES, err));
    hf_batch batch;
    hf_status status = hf_cursor_next_batch(&batch, cursor, err);
    for (size_t i = 0; status == HF_OK && i < batch.count && region < last; i++) {
        hf_bytes row = batch.cells[i].key.row;
        if (hf_bytes_compare(row, splits->keys[region]) < 0)
            continue;
        /* Most often the next one, which spares a search. */
        if (++region < last && hf_bytes_compare(row, splits->keys[region]) >= 0)
            region = HF_MIN(hf_splits_region_of(splits, row), last);
        status = add_piece(pieces, region, err);
    }
    hf_cursor_free(cursor);
    return status == HF_OK && region == last ? HF_END : status;
}

struct locator {
    const hf_prediction *prediction;
    piece_list *pieces; /* for each file */
};

/* The halves of a split begin and end at rows that exist, so regions without one drop out. */
static hf_status locate_file(size_t index, void *owner, hf_error *err)
{
    const struct locator *locator = owner;
    const hf_load *load = &locator->prediction->load;
    const hf_file_summary *summary = load->files.items[index].summary;
    piece_list *pieces = &locator->pieces[index];
    if (!has_range(&load->files.items[index]))
        return HF_OK;
    size_t first = hf_splits_region_of(&load->splits, summary->first_row);
    size_t last = hf_splits_region_of(&load->splits, summary->last_row);
    HF_TRY(add_piece(pieces, first, err));
    if (last > first + 1 && hf_summary_is_mergeable(summary)) {
        hf_reader *reader;
        hf_status status =
            hf_reader_open(&reader, locator->prediction->verifier->context, summary->path, err);
        while (status == HF_OK)
            status = read_next_regions(pieces, reader, &load->splits, last, err);
        hf_reader_free(reader);
        HF_TRY(status);
    } else {
        for (size_t region = first + 1; region < last; region++)
            HF_TRY(add_piece(pieces, region, err));
    }
    return add_piece(pieces, last, err);
}

hf_status hf_predict_regions(hf_prediction *prediction, hf_error *err)
{
    hf_load *load = &prediction->load;
    load->has_splits = prediction->splits || prediction->table_is_missing;
    if (prediction->table_is_missing)
        HF_TRY(infer_splits(prediction, err));
    else if (prediction->splits)
        load->splits = *prediction->splits;
    else
        doubt_without_splits(prediction);

    struct locator locator = {prediction, calloc(load->files.count + 1, sizeof(piece_list))};
    if (!locator.pieces)
        return hf_fail_memory(err);
    hf_status status = hf_parallel_for(prediction->verifier->context, load->files.count,
                                       locate_file, &locator, err);
    for (size_t i = 0; i < load->files.count; i++) {
        load->files.items[i].pieces = locator.pieces[i].items;
        load->files.items[i].piece_count = locator.pieces[i].count;
    }
    free(locator.pieces);
    return status;
}

/* Opening a file as far as it can be, and noting what the loader would see of it. */
#include "core/ops/verify/file/file_check.h"

/* The loader takes a file for an HFile by its last three bytes alone. */
static hf_status read_version(hf_file_summary *summary, hf_source *source, hf_error *err)
{
    uint64_t size = hf_source_size(source);
    uint8_t last[4] = {0};
    if (size >= sizeof last)
        HF_TRY(hf_source_read(source, size - sizeof last, last, sizeof last, err));
    uint32_t major = hf_load_be32(last) & 0xFFFFFF;
    if (major >= 1 && major <= HF_CURRENT_VERSION.major) {
        summary->state = HF_FILE_NO_TRAILER;
        summary->major = major;
        summary->minor = last[0];
    }
    return HF_OK;
}

static hf_status read_trailer(hf_file_check *check, hf_context *context, hf_error *err)
{
    hf_file_summary *summary = check->summary;
    HF_TRY(hf_source_open(&check->source, context, summary->path, err));
    HF_TRY(read_version(summary, check->source, err));
    hf_status status = hf_reader_begin(&check->reader, context, check->source, err);
    if (status == HF_OK)
        return HF_OK;
    check->source = NULL;
    HF_TRY(hf_absorb(&summary->findings, summary->path,
                     status == HF_EUNSUPPORTED ? HF_EDATA : status, err));
    return check->sidecar.source ? hf_source_open(&check->source, context, summary->path, err)
                                 : HF_OK;
}

/* A key or dictionary that is merely lacking leaves the checksums to verify. A wrong one stops. */
static hf_status note_lock(hf_file_check *check, hf_status status, hf_error *err)
{
    const hf_context *context = check->reader->context;
    const char *id = "codec.unsupported";
    if (status == HF_EKEY) {
        bool lacks_key = check->reader->format.encrypted && !check->has_format;
        if ((lacks_key ? &context->master_key : &context->dictionary)->len > 0)
            return status;
        id = lacks_key ? "cipher.no_key" : "codec.dictionary";
    } else if (err->id && strcmp(err->id, "trailer.codec") == 0) {
        id = err->id;
    }
    hf_file_summary *summary = check->summary;
    hf_found(&summary->findings, id, summary->path, -1, 1, "%s", err->message);
    summary->state = strcmp(id, "trailer.codec") == 0 ? HF_FILE_UNOPENED : HF_FILE_LOCKED;
    check->has_format = false;
    return HF_END;
}

/* HBase opens a file whose checksums are wrong. So does this, but it then trusts nothing it read.
 */
static hf_status load(bool *sound, hf_file_check *check, hf_load_step step, hf_error *err)
{
    hf_reader *reader = check->reader;
    hf_status status = hf_reader_load(reader, step, err);
    *sound = status == HF_OK;
    if (status == HF_EKEY || status == HF_EUNSUPPORTED)
        return note_lock(check, status, err);
    if (!hf_is_data_fault(status))
        return status;
    hf_found_error(&check->met_elsewhere, reader->path, err);
    if (err->id && strcmp(err->id, "block.checksum") == 0) {
        reader->ignore_checksums = true;
        status = hf_reader_load(reader, step, err);
        reader->ignore_checksums = false;
        if (status == HF_ENOMEM || status == HF_EIO || status == HF_ECANCELLED)
            return status;
    }
    if (status < 0 && !(err->id && strcmp(err->id, "bloom.meta") == 0))
        check->summary->state = HF_FILE_UNOPENED;
    return HF_OK;
}

static hf_status load_all(hf_file_check *check, hf_error *err)
{
    check->summary->state = HF_FILE_OPENED;
    hf_status status = load(&check->has_format, check, HF_LOAD_FORMAT, err);
    if (status == HF_OK && check->has_format)
        status = load(&check->has_index, check, HF_LOAD_INDEXES, err);
    if (status == HF_OK && check->has_format)
        status = load(&check->has_info, check, HF_LOAD_FILE_INFO, err);
    if (status == HF_OK && check->has_info)
        status = load(&check->has_blooms, check, HF_LOAD_BLOOMS, err);
    return status < 0 ? status : HF_OK;
}

/* HBase reads the length of each key's row as it loads the root. */
static bool root_keys_open(const hf_reader *reader)
{
    for (size_t i = 0; reader->order != HF_ORDER_RAW && i < reader->root.count; i++) {
        if (reader->root.items[i].key.len < 2)
            return false;
    }
    return true;
}

static void describe_rows(hf_file_summary *summary, const hf_reader *reader)
{
    hf_arena *arena = &summary->findings.arena;
    hf_bytes first, last_key, last;
    summary->has_index = reader->root.count > 0;
    summary->has_last_key = hf_file_info_get(&last_key, &reader->info, HF_INFO_LAST_KEY);
    summary->has_rows = summary->has_index && summary->has_last_key &&
                        hf_stored_key_row(&first, reader->order, reader->root.items[0].key) &&
                        hf_stored_key_row(&last, reader->order, last_key);
    if (!summary->has_rows)
        return;
    summary->first_row = hf_arena_copy(arena, first);
    summary->last_row = hf_arena_copy(arena, last);
    if (reader->has_first_key)
        summary->family = hf_arena_copy(arena, reader->first_key.family);
}

static void describe(hf_file_summary *summary, const hf_reader *reader)
{
    hf_arena *arena = &summary->findings.arena;
    const hf_trailer *trailer = &reader->trailer;
    hf_bytes comparator = reader->comparator.len ? reader->comparator : trailer->comparator;
    summary->comparator =
        trailer->has_blank_comparator ? HF_LITERAL("''") : hf_arena_copy(arena, comparator);
    summary->declared_cells = trailer->cell_count;
    summary->encrypted = reader->format.encrypted;
    summary->order = reader->order;
    hf_compression compression;
    hf_error ignored;
    if (hf_compression_from_ordinal(&compression, trailer->codec, &ignored) == HF_OK)
        summary->compression = compression;
    if (summary->state == HF_FILE_OPENED && !root_keys_open(reader))
        summary->state = HF_FILE_UNOPENED;
    if (summary->state != HF_FILE_OPENED)
        return;

    summary->encoding = reader->layout.encoding;
    summary->for_bulk_load =
        hf_file_info_get_i64(&summary->bulkload_time, &reader->info, HF_INFO_BULKLOAD_TIME);
    hf_file_info_get_bool(&summary->keeps_seqids, &reader->info, HF_INFO_SKIP_RESET_SEQ_ID);
    hf_file_info_get_bool(&summary->historical, &reader->info, HF_INFO_HISTORICAL);
    hf_bytes event;
    if (hf_file_info_get(&event, &reader->info, HF_INFO_COMPACTION_EVENT))
        summary->compaction_event = hf_arena_copy(arena, event);
    describe_rows(summary, reader);
}

hf_status hf_file_check_open(hf_file_check *check, hf_context *context, hf_file_summary *summary,
                             uint64_t serial, int64_t now, hf_error *err)
{
    *check = (hf_file_check){.summary = summary, .serial = serial, .now = now};
    check->trail = (hf_block_trail){.first = -1, .last = -1};

    summary->bulkload_time = INT64_MAX;
    HF_TRY(hf_sidecar_open(&check->sidecar, context, summary->path, err));
    HF_TRY(read_trailer(check, context, err));
    if (check->reader) {
        HF_TRY(hf_in_file(load_all(check, err), summary->path, err));
        describe(summary, check->reader);
    }
    hf_cell_checks_begin(&check->cells, summary->order, now);
    return hf_finding_list_check(&summary->findings, err);
}

void hf_file_check_release(hf_file_check *check)
{
    if (check->reader)
        hf_reader_free(check->reader);
    else
        hf_source_free(check->source);
    hf_source_free(check->sidecar.source);
    hf_cell_checks_release(&check->cells);
    hf_finding_list_release(&check->met_elsewhere);
    *check = (hf_file_check){0};
}

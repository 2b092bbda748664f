#include "core/hfile/inspect/pieces.h"

#include "core/hfile/format/foreign.h"

#define UNREADABLE_SHOWN 256

/* Keeps a failure that is the file's own, and passes on any other. */
static hf_status keep_fault(hf_error *fault, hf_status status, const hf_error *err)
{
    if (!hf_is_data_fault(status) && status != HF_EKEY && status != HF_EUNSUPPORTED)
        return status;
    if (fault->status == HF_OK)
        *fault = *err;
    return HF_OK;
}

/* The headers still chain, if the file is of a version that has the usual ones. */
static hf_status open_without_trailer(hf_pieces *pieces, hf_context *context, hf_error *err)
{
    if (err->status != HF_EDATA || !err->id || hf_id_is_foreign(err->id) ||
        strcmp(err->id, "file.empty") == 0)
        return hf_error_status(err);
    pieces->fault = *err;

    pieces->bare_format = (hf_block_format){.context = context, .version = HF_CURRENT_VERSION};
    pieces->walk = (hf_walk){.source = pieces->bare_source,
                             .format = &pieces->bare_format,
                             .end = hf_source_size(pieces->bare_source)};
    return HF_OK;
}

hf_status hf_pieces_open(hf_pieces *pieces, hf_context *context, const char *path, hf_error *err)
{
    *pieces = (hf_pieces){0};
    HF_TRY(hf_source_open(&pieces->bare_source, context, path, err));
    if (hf_reader_try_begin(&pieces->reader, context, pieces->bare_source, err) < 0)
        return open_without_trailer(pieces, context, err);
    pieces->bare_source = NULL;
    for (; pieces->loaded < HF_LOAD_STEP_COUNT; pieces->loaded++) {
        HF_TRY(
            keep_fault(&pieces->fault, hf_reader_load(pieces->reader, pieces->loaded, err), err));
        if (pieces->fault.status < 0)
            break;
    }
    pieces->walk = hf_reader_walk(pieces->reader, 0);
    return HF_OK;
}

/* What follows the blocks. */
static hf_status next_of_tail(hf_piece *piece, const hf_reader *reader)
{
    if (!reader || piece->offset >= reader->size)
        return HF_END;
    const hf_trailer *trailer = &reader->trailer;
    uint64_t end = reader->trailer_offset;
    if (piece->offset >= reader->trailer_offset) {
        piece->kind = HF_PIECE_TRAILER;
        end = reader->size;
    } else if (piece->offset < trailer->file_info_offset) {
        piece->kind = HF_PIECE_UNREADABLE;
        end = trailer->file_info_offset;
    } else if (piece->offset < trailer->load_on_open_offset) {
        piece->kind = HF_PIECE_BARE;
        piece->block.type = HF_BLOCK_FILE_INFO;
        end = trailer->load_on_open_offset;
    } else {
        piece->kind = HF_PIECE_BARE;
        piece->block.type = HF_BLOCK_ROOT_INDEX;
    }
    piece->size = end - piece->offset;
    return HF_OK;
}

hf_status hf_pieces_next(hf_piece *piece, hf_pieces *pieces, hf_error *err)
{
    hf_walk *walk = &pieces->walk;
    HF_TRY(hf_context_check(walk->format->context, err));
    *piece = (hf_piece){.offset = walk->offset};
    hf_status status = hf_walk_next(&piece->block, walk, err);
    if (status == HF_END) {
        status = next_of_tail(piece, pieces->reader);
        walk->offset += piece->size;
        return status;
    }
    if (status == HF_OK) {
        piece->offset = piece->block.offset;
    } else {
        HF_TRY(keep_fault(&piece->fault, status, err));
        piece->kind = HF_PIECE_UNREADABLE;
        HF_TRY(hf_walk_resync(walk, err));
    }
    piece->size = walk->offset - piece->offset;
    return HF_OK;
}

static hf_status examine_block(hf_piece *piece, hf_pieces *pieces, hf_error *err)
{
    const hf_block *block = &piece->block;
    HF_TRY(hf_walk_read(&piece->stored, &pieces->walk, block, err));
    hf_status status = hf_block_verify(block, piece->stored, err);
    piece->verified = status == HF_OK;
    HF_TRY(keep_fault(&piece->fault, status, err));
    /* Without its key or its dictionary no block would unpack, and that has been said once. */
    if (pieces->loaded == HF_LOAD_FORMAT || pieces->fault.status == HF_EKEY)
        return HF_OK;
    const hf_reader *reader = pieces->reader;
    HF_TRY(hf_block_unpack(&piece->payload, block, piece->stored, &reader->format,
                           &pieces->scratch.unpacking, err));
    piece->unpacked = true;
    if (!piece->verified || !hf_block_holds_cells(block->type) ||
        pieces->loaded <= HF_LOAD_FILE_INFO)
        return HF_OK;
    HF_TRY(hf_reader_decode(&piece->cells, reader, block, piece->payload, &pieces->scratch.decoder,
                            err));
    piece->decoded = true;
    return HF_OK;
}

hf_status hf_pieces_examine(hf_piece *piece, hf_pieces *pieces, hf_error *err)
{
    hf_walk *walk = &pieces->walk;
    if (piece->kind == HF_PIECE_BLOCK) {
        HF_TRY(keep_fault(&piece->fault, examine_block(piece, pieces, err), err));
        if (piece->fault.status < 0)
            hf_error_locate(&piece->fault, hf_source_path(walk->source), (int64_t)piece->offset);
        return HF_OK;
    }
    size_t most = piece->kind == HF_PIECE_UNREADABLE ? UNREADABLE_SHOWN
                                                     : walk->format->context->max_block_size;
    HF_TRY(hf_window_view(&piece->stored, &walk->window, walk->source, piece->offset,
                          (size_t)HF_MIN(piece->size, most), 0, err));
    piece->payload = piece->stored;
    piece->unpacked = true;
    return HF_OK;
}

void hf_pieces_release(hf_pieces *pieces)
{
    hf_walk_release(&pieces->walk);
    hf_read_scratch_release(&pieces->scratch);
    hf_source_free(pieces->bare_source);
    hf_reader_free(pieces->reader);
}

const char *hf_piece_label(const hf_piece *piece)
{
    if (piece->kind == HF_PIECE_TRAILER)
        return "trailer";
    return piece->kind == HF_PIECE_UNREADABLE ? "unreadable"
                                              : hf_block_type_label(piece->block.type);
}

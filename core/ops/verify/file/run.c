/* Checking a run of blocks, and the seam between it and the run before. */
#include <inttypes.h>

#include "core/ops/verify/file/cell_checks.h"
#include "core/ops/verify/file/file_check.h"

/* After this many, the rest of a run is decoded without trying the fast path. */
#define MOST_FAST_PATH_MISSES 2

struct walker {
    hf_block_run *run;
    const hf_file_check *check;
    const hf_reader *reader;
    hf_run_scratch *scratch;
    size_t next_claim;
    bool after_gap; /* a header since the last data block could not be read */
    bool layout_tried, layout_is_wrong;
    unsigned fast_path_misses; /* in a row */
};

static hf_status absorb_damage(struct walker *walker, hf_status status, hf_error *err)
{
    walker->run->trail.damaged |= status < 0;
    return hf_absorb(&walker->run->findings, walker->reader->path, status, err);
}

/* ---- The index ---- */

static void pass_stray_claims(struct walker *walker, uint64_t offset)
{
    hf_block_run *run = walker->run;
    for (; walker->next_claim < run->claims.count; walker->next_claim++) {
        const hf_claim *claim = &run->claims.items[walker->next_claim];
        /* An offset beyond the run must not hold up the claims that follow it. */
        if (claim->entry.offset >= offset && claim->entry.offset < run->end)
            break;
        if (!walker->after_gap)
            hf_found(&run->findings, "index.entry", walker->reader->path, (int64_t)claim->holder, 1,
                     "an index entry points at offset %" PRIu64
                     ", which is not where the next data block starts",
                     claim->entry.offset);
    }
}

/* Moves past the block's claims, and returns how many there are. */
static size_t take_claims(struct walker *walker, const hf_block *block)
{
    hf_block_run *run = walker->run;
    const char *path = walker->reader->path;
    pass_stray_claims(walker, block->offset);
    size_t first = walker->next_claim;
    while (walker->next_claim < run->claims.count &&
           run->claims.items[walker->next_claim].entry.offset == block->offset)
        walker->next_claim++;
    if (walker->next_claim == first) {
        if (run->fully_indexed || first < run->claims.count)
            hf_found(&run->findings, "index.entry", path, (int64_t)block->offset, 1,
                     "no index entry points at this data block");
        return 0;
    }
    const hf_claim *claim = &run->claims.items[first];
    if (walker->reader->trailer.version.major > 1 && claim->entry.size != block->size)
        hf_found(&run->findings, "index.entry", path, (int64_t)claim->holder, 1,
                 "the index gives the data block at offset %" PRIu64 " a size of %" PRIu32
                 ", but it takes %" PRIu32 " bytes",
                 block->offset, claim->entry.size, block->size);
    return walker->next_claim - first;
}

/* A seek follows the last key that is not above its target, so it never finds cells before that. */
static void check_key_not_low(hf_cell_checks *cells, const hf_claim *claim, const hf_key *first)
{
    hf_key key;
    const hf_key *before = &cells->last.held.cell.key;
    if (cells->totals.cells == 0 || !hf_stored_key_parse(&key, cells->order, claim->entry.key))
        return;
    /* Equal keys on both sides of a boundary leave the writer no better choice. */
    if (hf_key_compare_by(cells->order, &key, before) <= 0 &&
        hf_key_compare_by(cells->order, before, first) != 0)
        hf_cell_counts_add(&cells->counts, HF_FAULT_INDEX_KEY_LOW, (int64_t)claim->entry.offset,
                           &key, before);
}

static void check_claim(struct walker *walker, const hf_claim *claim, const hf_key *first)
{
    hf_cell_checks *cells = &walker->run->cells;
    int64_t offset = (int64_t)claim->entry.offset;
    hf_key key;
    if (!hf_stored_key_parse(&key, cells->order, claim->entry.key)) {
        hf_bytes row;
        bool is_bare = hf_stored_key_row(&row, cells->order, claim->entry.key) &&
                       row.len + 2 == claim->entry.key.len;
        hf_found(&walker->run->findings, is_bare ? "index.bare_keys" : "index.malformed",
                 walker->reader->path, (int64_t)claim->holder, 1,
                 "the index key of the data block at offset %" PRId64 " is %s", offset,
                 is_bare ? "only a row" : "no key");
        return;
    }
    check_key_not_low(cells, claim, first);
    if (hf_key_compare_by(cells->order, &key, first) <= 0)
        return;
    bool starts_file = walker->run->start == 0 && offset == walker->run->trail.first;
    hf_cell_counts_add(&cells->counts,
                       starts_file ? HF_FAULT_FIRST_KEY_HIGH : HF_FAULT_INDEX_KEY_HIGH, offset,
                       &key, first);
}

/* ---- Blocks ---- */

static void check_back_link(hf_finding_list *findings, const char *path, int64_t offset,
                            int64_t stated, int64_t actual)
{
    if (stated != actual)
        hf_found(findings, "block.previous", path, offset, 1,
                 "its header puts the data block before it at %" PRId64 ", not at %" PRId64, stated,
                 actual);
}

static void extend_trail(struct walker *walker, const hf_block *block, bool verified)
{
    hf_block_trail *trail = &walker->run->trail;
    if (trail->first < 0) {
        trail->first = (int64_t)block->offset;
        trail->before_first = block->previous;
    } else if (verified && !walker->after_gap && walker->reader->trailer.version.major > 1) {
        check_back_link(&walker->run->findings, walker->reader->path, (int64_t)block->offset,
                        block->previous, trail->last);
    }
    trail->last = (int64_t)block->offset;
    walker->after_gap = false;
}

/* A sound block that does not decode may only be described wrongly by the file info. */
static hf_status try_other_layouts(struct walker *walker, const hf_block *block, hf_bytes payload,
                                   hf_error *err)
{
    const hf_reader *reader = walker->reader;
    walker->layout_tried = true;
    for (unsigned changes = 1; changes < 4; changes++) {
        hf_cell_layout layout = reader->layout;
        layout.tags ^= changes & 1;
        layout.seqids ^= changes >> 1;
        layout.skip_seqids = false;
        hf_batch batch;
        hf_error failure;
        hf_status status = hf_decode_block(&batch, &walker->scratch->read.decoder, &layout, payload,
                                           reader->context->max_block_size, &failure);
        if (status == HF_ENOMEM)
            return hf_fail_memory(err);
        if (status != HF_OK)
            continue;
        walker->layout_is_wrong = true;
        bool is_tags = changes & 1;
        bool present = is_tags ? layout.tags : layout.seqids;
        hf_found(&walker->run->findings, "fileinfo.layout", reader->path, (int64_t)block->offset, 1,
                 "the cells have %s %s field, but the file info %s %s", present ? "a" : "no",
                 is_tags ? "tags" : "sequence id", present ? "lacks" : "has",
                 is_tags ? HF_INFO_MAX_TAGS_LEN : HF_INFO_KEY_VALUE_VERSION);
        break;
    }
    return HF_OK;
}

static void check_claims(struct walker *walker, size_t count, const hf_key *first)
{
    for (size_t i = walker->next_claim - count; i < walker->next_claim; i++)
        check_claim(walker, &walker->run->claims.items[i], first);
}

/* HF_END if the block must be decoded. */
static hf_status try_fast_path(struct walker *walker, const hf_block *block, hf_bytes payload,
                               size_t claim_count, hf_error *err)
{
    hf_cell_checks *cells = &walker->run->cells, *one_block = &walker->scratch->one_block;
    if (block->type != HF_BLOCK_DATA || walker->fast_path_misses++ >= MOST_FAST_PATH_MISSES ||
        !hf_cell_counts_sorted(&cells->counts))
        return HF_END;
    hf_cell_checks_begin(one_block, cells->order, walker->check->now);
    hf_status status =
        hf_check_block_in_place(one_block, &walker->reader->layout, payload, (int64_t)block->offset,
                                &walker->scratch->probes.general, err);
    if (status != HF_OK)
        return status;
    walker->fast_path_misses = 0;
    check_claims(walker, claim_count, &one_block->first.held.cell.key);
    return hf_cell_checks_join(cells, one_block, err);
}

static hf_status check_data(struct walker *walker, const hf_block *block, hf_bytes payload,
                            size_t claim_count, hf_error *err)
{
    const hf_reader *reader = walker->reader;
    hf_block_run *run = walker->run;
    hf_batch batch;
    hf_status status =
        hf_reader_decode(&batch, reader, block, payload, &walker->scratch->read.decoder, err);
    if (status == HF_EDATA && !walker->layout_tried && block->checksum_type != HF_CHECKSUM_NONE)
        HF_TRY(try_other_layouts(walker, block, payload, err));
    run->trail.undecodable |= status < 0;
    run->trail.damaged |= status < 0;
    if (status == HF_EDATA && walker->layout_is_wrong)
        return HF_OK;
    if (status < 0)
        return absorb_damage(walker, status, err);

    status = hf_check_block_summary(&reader->layout, payload, &batch, err);
    if (status < 0)
        hf_error_locate(err, NULL, (int64_t)block->offset);
    HF_TRY(hf_absorb(&run->findings, reader->path, status, err));
    if (batch.count > 0)
        check_claims(walker, claim_count, &batch.cells[0].key);
    return hf_cell_checks_add(&run->cells, &batch, &walker->scratch->probes, err);
}

/* As HBase would read the block. No cell of it is looked at. */
static bool decodes_unverified(struct walker *walker, const hf_block *block, hf_bytes stored)
{
    const hf_reader *reader = walker->reader;
    hf_read_scratch *scratch = &walker->scratch->read;
    hf_bytes payload;
    hf_batch batch;
    hf_error fault;
    return !walker->check->has_info ||
           (hf_block_unpack(&payload, block, stored, &reader->format, &scratch->unpacking,
                            &fault) == HF_OK &&
            hf_reader_decode(&batch, reader, block, payload, &scratch->decoder, &fault) == HF_OK);
}

static hf_status check_block(struct walker *walker, hf_walk *walk, const hf_block *block,
                             hf_error *err)
{
    hf_bytes stored, payload = HF_NO_BYTES;
    hf_status status = hf_walk_read(&stored, walk, block, err);
    bool was_read = status == HF_OK;
    if (was_read)
        status = hf_block_verify(block, stored, err);
    bool has_cells = hf_block_holds_cells(block->type);
    size_t claim_count = 0;
    if (has_cells) {
        /* Nothing in the header of a damaged block can be held against the index. */
        walker->after_gap |= status < 0;
        if (status == HF_OK)
            claim_count = take_claims(walker, block);
        extend_trail(walker, block, status == HF_OK);
    }
    if (status == HF_OK && walker->check->has_format)
        status = hf_block_unpack(&payload, block, stored, &walker->reader->format,
                                 &walker->scratch->read.unpacking, err);
    if (status < 0) {
        walker->after_gap = true;
        if (has_cells && !walker->run->trail.undecodable)
            walker->run->trail.undecodable =
                !was_read || !decodes_unverified(walker, block, stored);
        return absorb_damage(walker, status, err);
    }
    if (!has_cells || !walker->check->has_info)
        return HF_OK;
    status = try_fast_path(walker, block, payload, claim_count, err);
    return status == HF_END ? check_data(walker, block, payload, claim_count, err) : status;
}

static hf_status walk_blocks(struct walker *walker, hf_walk *walk, hf_error *err)
{
    for (;;) {
        HF_TRY(hf_context_check(walker->reader->context, err));
        hf_block block;
        hf_status status = hf_walk_next(&block, walk, err);
        if (status == HF_END)
            break;
        if (status == HF_OK) {
            HF_TRY(check_block(walker, walk, &block, err));
            continue;
        }
        walker->after_gap = walker->run->trail.undecodable = true;
        HF_TRY(absorb_damage(walker, status, err));
        HF_TRY(hf_walk_resync(walk, err));
    }
    pass_stray_claims(walker, UINT64_MAX);
    return HF_OK;
}

static hf_status absorb_probe(hf_block_run *run, const hf_bloom_probe *probe, hf_error *err)
{
    const hf_error *failure = &probe->failure;
    if (failure->status == HF_OK)
        return HF_OK;
    *err = *failure;
    if (!hf_is_data_fault(failure->status))
        return hf_error_status(err);
    hf_found(&run->met_elsewhere, "bloom.chunk", probe->reader->path, failure->offset, 1, "%s",
             failure->message);
    return HF_OK;
}

static hf_status check_blocks(hf_block_run *run, const hf_file_check *check,
                              hf_run_scratch *scratch, hf_error *err)
{
    const hf_reader *reader = check->reader;
    hf_bloom_probes *probes = &scratch->probes;
    hf_bloom_probe_aim(&probes->general, reader, check->has_blooms ? &reader->bloom : NULL,
                       check->serial);
    hf_bloom_probe_aim(&probes->deletes, reader, check->has_blooms ? &reader->delete_bloom : NULL,
                       check->serial);
    struct walker walker = {.run = run, .check = check, .reader = reader, .scratch = scratch};
    hf_walk walk = hf_reader_walk(reader, run->start);
    walk.end = HF_MIN(walk.end, run->end);
    walk.window.bytes = scratch->stored;
    walk.window.bytes.len = 0;
    hf_status status = walk_blocks(&walker, &walk, err);
    scratch->stored = walk.window.bytes;
    HF_TRY(status);
    HF_TRY(absorb_probe(run, &probes->general, err));
    return absorb_probe(run, &probes->deletes, err);
}

hf_status hf_block_run_check(hf_block_run *run, const hf_file_check *check, hf_run_scratch *scratch,
                             hf_error *err)
{
    hf_cell_checks_begin(&run->cells, check->summary->order, check->now);
    run->trail = (hf_block_trail){.first = -1, .last = -1};
    run->stale = (hf_stale_chunks){0};
    hf_finding_list_clear(&run->findings);
    hf_finding_list_clear(&run->met_elsewhere);
    if (check->reader)
        HF_TRY(check_blocks(run, check, scratch, err));
    if (check->sidecar.source)
        HF_TRY(hf_sidecar_check(&run->stale, &check->sidecar, check->source, run->start, run->end,
                                &scratch->stored, err));
    HF_TRY(hf_finding_list_check(&run->met_elsewhere, err));
    return hf_finding_list_check(&run->findings, err);
}

/* ---- Seams ---- */

static void fold_trail(hf_file_check *check, const hf_block_trail *more)
{
    hf_block_trail *trail = &check->trail;
    trail->damaged |= more->damaged;
    trail->undecodable |= more->undecodable;
    if (more->first < 0)
        return;
    if (trail->first < 0)
        trail->first = more->first;
    else if (!trail->damaged && check->summary->major > 1)
        check_back_link(&check->summary->findings, check->summary->path, more->first,
                        more->before_first, trail->last);
    trail->last = more->last;
}

static void fold_findings(hf_finding_list *list, const hf_finding_list *more, const char *path)
{
    for (size_t i = 0; i < more->count; i++) {
        hf_finding finding = more->items[i];
        finding.path = path;
        hf_found_again(list, &finding);
    }
}

hf_status hf_file_check_fold(hf_file_check *check, const hf_block_run *run, hf_error *err)
{
    const hf_end_cell *first = &run->cells.first;
    for (size_t i = 0; run->cells.totals.cells > 0 && i < run->claims.count; i++) {
        if ((int64_t)run->claims.items[i].entry.offset == first->offset)
            check_key_not_low(&check->cells, &run->claims.items[i], &first->held.cell.key);
    }
    fold_trail(check, &run->trail);
    fold_findings(&check->summary->findings, &run->findings, check->summary->path);
    fold_findings(&check->met_elsewhere, &run->met_elsewhere, check->summary->path);
    if (run->stale.count > 0) {
        if (check->stale.count == 0)
            check->stale.first = run->stale.first;
        check->stale.count += run->stale.count;
        check->stale.end = run->stale.end;
    }
    return hf_cell_checks_join(&check->cells, &run->cells, err);
}

void hf_block_run_release(hf_block_run *run)
{
    free(run->claims.items);
    hf_arena_release(&run->keys);
    hf_cell_checks_release(&run->cells);
    hf_finding_list_release(&run->findings);
    hf_finding_list_release(&run->met_elsewhere);
}

void hf_run_scratch_release(hf_run_scratch *scratch)
{
    hf_buffer_release(&scratch->stored);
    hf_read_scratch_release(&scratch->read);
    hf_cell_checks_release(&scratch->one_block);
    hf_bloom_probe_release(&scratch->probes.general);
    hf_bloom_probe_release(&scratch->probes.deletes);
}

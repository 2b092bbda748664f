#include "core/view/explain.h"

#include "core/view/file_rows.h"
#include "core/view/mob.h"
#include "core/view/read.h"

typedef struct {
    bool probed;
    const char *skipped_by;
} file_probe;

typedef struct {
    const hf_dataset *dataset;
    const hf_query *query;
    hf_cursor *cells;
    const hf_input *inputs;
    /* HBase never sees the cells of a file that it passes over, so they have a judge of their own.
     */
    hf_judge *judge, *judge_of_skipped;
    file_probe *probes; /* by rank */
    hf_mob_resolver *mob;
    hf_arena values;
    hf_held_cell last_shown;
    uint32_t version;
    uint64_t winner_seqid; /* of the last cell that lost no tie */
} explanation;

static hf_tie_break tie_break(const hf_judged_cell *loser, uint64_t winner_seqid)
{
    const hf_store_file *won = loser->cause.file;
    const hf_store_file *lost = loser->origin.file;
    if (won && won == lost)
        return HF_TIE_SAME_FILE;
    if (!won || !lost || winner_seqid != loser->cell->seqid)
        return HF_TIE_SEQUENCE_ID;
    hf_file_rank ahead = hf_store_file_rank(won), behind = hf_store_file_rank(lost);
    return hf_rank_decided_by(&ahead, &behind);
}

static hf_status probe(const char **skipped_by, explanation *work, const hf_store_file *file,
                       hf_error *err)
{
    file_probe *known = &work->probes[file->rank];
    if (!known->probed)
        HF_TRY(hf_file_skipped_by(&known->skipped_by, work->dataset, file, work->query, err));
    known->probed = true;
    *skipped_by = known->skipped_by;
    return HF_OK;
}

/* The judges count every version, so that one beyond the request gets its number, or its fate. */
static hf_status number_version(hf_judged_cell *judged, explanation *work, hf_cell *cell,
                                hf_error *err)
{
    if (!work->last_shown.present || !hf_key_same_column(&work->last_shown.cell.key, &cell->key)) {
        HF_TRY(hf_hold_key(&work->last_shown, &cell->key, err));
        work->version = 0;
    }
    judged->version = ++work->version;
    if (judged->version > HF_MAX(work->query->versions, 1))
        judged->verdict.kind = HF_VERDICT_BEYOND_REQUEST;
    hf_arena_reset(&work->values);
    return hf_mob_resolve(cell, work->mob, &work->values, err);
}

static hf_status judge_cell(hf_judged_cell *judged, explanation *work, hf_cell *cell,
                            uint32_t input, hf_error *err)
{
    *judged = (hf_judged_cell){.cell = cell, .origin = work->inputs[input].origin};
    if (hf_as_of_excludes(&work->query->as_of, cell->key.timestamp)) {
        const hf_selection *selection = &work->query->selection;
        bool bears = hf_type_is_family_marker(cell->key.type)
                         ? hf_selection_has_family(selection, cell->key.family)
                         : hf_selection_has_column(selection, &cell->key);
        judged->verdict.kind = bears ? HF_VERDICT_LATER : HF_VERDICT_NOT_SELECTED;
        return HF_OK;
    }
    const char *skipped_by = NULL;
    if (judged->origin.file)
        HF_TRY(probe(&skipped_by, work, judged->origin.file, err));
    hf_batch alone = {.cells = cell, .count = 1, .inputs = &input};
    HF_TRY(hf_judge_batch(&judged->verdict, skipped_by ? work->judge_of_skipped : work->judge,
                          &alone, err));
    hf_verdict_kind kind = judged->verdict.kind;
    if (kind == HF_VERDICT_MASKED || kind == HF_VERDICT_DUPLICATE)
        judged->cause = work->inputs[judged->verdict.source].origin;
    if (kind == HF_VERDICT_DUPLICATE)
        judged->tie = tie_break(judged, work->winner_seqid);
    else
        work->winner_seqid = cell->seqid;
    if (kind == HF_VERDICT_SHOWN || kind == HF_VERDICT_MARKER)
        judged->skipped_by = skipped_by;
    bool is_version = kind == HF_VERDICT_SHOWN && !hf_type_is_marker(cell->key.type);
    return is_version && !skipped_by ? number_version(judged, work, cell, err) : HF_OK;
}

static hf_status prepare(explanation *work, hf_error *err)
{
    const hf_dataset *dataset = work->dataset;
    HF_TRY(hf_dataset_require_schema(dataset, err));
    hf_query every_version = *work->query;
    every_version.versions = HF_ALL_VERSIONS;
    hf_policies policies = hf_schema_policies(dataset->schema);
    HF_TRY(hf_judge_create(&work->judge, &every_version, policies, err));
    HF_TRY(hf_judge_create(&work->judge_of_skipped, &every_version, policies, err));
    HF_TRY(hf_mob_resolver_create(&work->mob, dataset, err));
    if (!(work->probes = calloc(dataset->files.count + 1, sizeof *work->probes)))
        return hf_fail_memory(err);
    /* Even the files that HBase passes over are read. */
    hf_query stored = *work->query;
    stored.mode = HF_READ_STORED;
    return hf_dataset_merge(&work->cells, &work->inputs, dataset, &stored, NULL, err);
}

static hf_status visit_all(explanation *work, hf_judged_visitor *visit, void *state, hf_error *err)
{
    hf_status status = prepare(work, err);
    hf_batch batch;
    while (status == HF_OK && (status = hf_cursor_next_batch(&batch, work->cells, err)) == HF_OK) {
        for (size_t i = 0; i < batch.count && status == HF_OK; i++) {
            hf_judged_cell judged;
            HF_TRY(judge_cell(&judged, work, &batch.cells[i], batch.inputs[i], err));
            if (judged.verdict.kind != HF_VERDICT_NOT_SELECTED)
                status = visit(&judged, state, err);
        }
    }
    return status == HF_END ? HF_OK : status;
}

hf_status hf_dataset_explain(const hf_dataset *dataset, const hf_query *query,
                             hf_judged_visitor *visit, void *state, hf_error *err)
{
    explanation work = {.dataset = dataset, .query = query};
    hf_status status = visit_all(&work, visit, state, err);
    hf_cursor_free(work.cells);
    hf_judge_free(work.judge);
    hf_judge_free(work.judge_of_skipped);
    free(work.probes);
    hf_mob_resolver_free(work.mob);
    hf_arena_release(&work.values);
    hf_held_release(&work.last_shown);
    return status;
}

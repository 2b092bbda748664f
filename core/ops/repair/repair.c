#include "core/ops/repair/repair.h"

#include "core/base/number.h"
#include "core/base/pipeline.h"
#include "core/cell/order.h"
#include "core/hfile/read/reader.h"
#include "core/ops/repair/inputs.h"
#include "core/schema/names.h"
#include "core/sort/fold.h"
#include "core/view/ties.h"

/* ---- Reading one input ---- */

typedef struct {
    const hf_repair *repair;
    hf_repair_input *input;
    bool stops_at_needs;
} input_reader;

static hf_status fail_for_needs(const hf_repair_input *input, hf_error *err)
{
    return hf_in_file(hf_fail(err, HF_EDATA, "the repair needs a choice"), input->summary.path,
                      err);
}

static hf_status correct_batch(hf_batch *batch, void *state, hf_error *err)
{
    const input_reader *self = state;
    hf_repair_input *input = self->input;
    if (input->file)
        hf_selection_filter(&(hf_selection){.rows = input->file->rows}, HF_ORDER_CELL, batch);
    /* The files that a read passes over join the load too. */
    for (size_t i = 0; !input->file && self->repair->copy.is_one_load && i < batch->count; i++)
        batch->cells[i].seqid = 0;
    HF_TRY(hf_apply_choices(batch, input, self->repair, err));
    return self->stops_at_needs && hf_input_has_needs(input) ? fail_for_needs(input, err) : HF_OK;
}

static hf_status read_input(hf_cursor **out, input_reader how, size_t open_files, hf_error *err)
{
    const hf_dataset *dataset = how.repair->dataset;
    hf_cursor *cells;
    how.input->counts = (hf_repair_counts){0};
    if (how.input->extra)
        HF_TRY(hf_dataset_read_extra(&cells, how.input->extra, (hf_row_range){0}, err));
    else
        HF_TRY(hf_checked_file_read(&cells, &how.input->salvage, dataset->context,
                                    &how.input->summary, open_files, err));
    HF_TRY(hf_cursor_as_in_store(&cells, cells, how.input->file,
                                 hf_mob_table_of(dataset, how.repair->mob_table), err));
    input_reader *state = malloc(sizeof *state);
    if (!state) {
        hf_cursor_free(cells);
        return hf_fail_memory(err);
    }
    *state = how;
    HF_TRY(hf_cursor_rewrite(out, cells, correct_batch, state, free, err));
    hf_cursor_keep_checks(*out);
    return HF_OK;
}

/* ---- Examining: needs should show before hours of writing, and order can be proved ---- */

static hf_status trace_order(hf_repair_input *input, hf_cursor *cells, hf_held_cell *last,
                             hf_error *err)
{
    hf_arena *arena = &input->summary.findings.arena;
    input->part = (hf_gather_part){.in_order = true};
    hf_batch batch;
    hf_status status;
    while ((status = hf_cursor_next_batch(&batch, cells, err)) == HF_OK) {
        if (!input->part.in_order)
            continue;
        if (!last->present)
            input->part.first_row = hf_arena_copy(arena, batch.cells[0].key.row);
        status = hf_batch_check_order(last, HF_ORDER_CELL, &batch, err);
        input->part.in_order = status == HF_OK;
        if (status != HF_EORDER)
            HF_TRY(status);
    }
    input->last_row = hf_arena_copy(arena, last->cell.key.row);
    return status;
}

/* Something that is named as HBase names its files, or is empty, was meant to hold cells. */
static bool is_foreign(const hf_repair_input *input)
{
    const hf_file_summary *file = &input->summary;
    const char *name = file->entry.name;
    if (file->state != HF_FILE_FOREIGN || input->salvage.is_hfile || !input->node ||
        hf_store_name_parse(name).is_hfile)
        return false;
    return file->entry.size > 0 || name[0] == '_' || name[0] == '.';
}

static void note_damage(hf_repair_input *input)
{
    const hf_salvage_account *account = &input->salvage;
    if (account->losses.count > 0)
        hf_note_need(input, HF_NEED_SALVAGE, NULL, "%s; %s can be read",
                     account->losses.items[0].cause, hf_show_amount(account->cells, "cell").text);
    else if (input->summary.state < HF_FILE_UNOPENED)
        hf_note_need(input, HF_NEED_SALVAGE, NULL,
                     "its trailer is missing or broken, though no block of cells seems lost");
}

static bool is_beyond_doubt(const hf_repair_input *input, const hf_repair *repair)
{
    const hf_file_summary *file = &input->summary;
    for (size_t i = 0; i < file->findings.count; i++) {
        if (file->findings.items[i].severity != HF_NOTE)
            return false;
    }
    return input->part.in_order && !hf_retiming_changes(&repair->choices.changes.retiming);
}

static hf_status examine_input(size_t index, void *owner, hf_error *err)
{
    const hf_repair *repair = owner;
    hf_repair_input *input = &repair->inputs.items[index];
    const hf_file_summary *file = &input->summary;
    if (file->order == HF_ORDER_RAW && file->declared_cells > 0)
        return hf_in_file(hf_fail(err, HF_EUNSUPPORTED,
                                  "its keys are plain bytes, not the cells that HBase stores"),
                          file->path, err);
    input->part = hf_gather_part_of(file);
    input->last_row = file->last_row;
    if (is_beyond_doubt(input, repair)) {
        hf_cell first = {.key = {file->first_row, file->family, .timestamp = file->totals.max_ts}};
        return hf_apply_choices(&(hf_batch){.cells = &first, .count = 1}, input, repair, err);
    }
    hf_cursor *cells;
    hf_held_cell last = {0};
    HF_TRY(read_input(&cells, (input_reader){repair, input, false}, repair->inputs.count, err));
    hf_status status = trace_order(input, cells, &last, err);
    hf_cursor_free(cells);
    hf_held_release(&last);
    if (status < 0 || input->extra)
        return status < 0 ? status : hf_finding_list_check(&file->findings, err);
    input->is_foreign = is_foreign(input);
    if (input->is_foreign)
        hf_salvage_account_release(&input->salvage);
    else if (!repair->choices.salvage)
        note_damage(input);
    return hf_finding_list_check(&file->findings, err);
}

static int compare_ranks(const void *left, const void *right)
{
    const hf_repair_input *a = *(hf_repair_input *const *)left,
                          *b = *(hf_repair_input *const *)right;
    if (a->extra || b->extra)
        return !b->extra || (a->extra && a->extra > b->extra) ? -1 : 1;
    return hf_rank_compare(&a->rank, &b->rank);
}

static uint64_t size_of_inputs(const hf_repair *repair)
{
    uint64_t size = 0;
    for (size_t i = 0; i < repair->inputs.count; i++)
        size += repair->inputs.items[i].summary.entry.size;
    return size;
}

/* "First" and "last" go by the paths. If all stay, HBase's winner must still come first. */
static bool goes_by_rank(const hf_repair *repair)
{
    return repair->choices.duplicates == HF_DUPLICATES_KEEP ||
           hf_layout_has_stores(repair->dataset->layout);
}

hf_status hf_repair_examine(hf_repair *repair, int64_t now, hf_error *err)
{
    hf_context *context = repair->dataset->context;
    repair->choices.changes.spares_strays = true;
    const hf_repair_choices *choices = &repair->choices;
    const hf_schema *own = repair->dataset->schema;
    repair->copy = (hf_copy){.changes = choices->changes,
                             .duplicates = choices->duplicates,
                             .settles_ties = choices->settles_duplicates,
                             .now = now,
                             .source = hf_schema_policies(own ? own : repair->schema),
                             .target = hf_schema_policies(repair->schema),
                             .is_one_load = hf_dataset_is_one_load(repair->dataset)};
    HF_TRY(hf_repair_find_inputs(repair, now, err));
    hf_progress_begin(context, "examining", size_of_inputs(repair));
    HF_TRY(hf_parallel_for(context, repair->inputs.count, examine_input, repair, err));
    for (size_t i = 0; i < repair->inputs.count; i++) {
        if (repair->inputs.items[i].counts.cells > 0)
            HF_TRY(HF_ARRAY_PUSH(&repair->ranked, &repair->inputs.items[i], err));
    }
    if (goes_by_rank(repair))
        HF_ARRAY_SORT(&repair->ranked, compare_ranks);
    return HF_OK;
}

bool hf_repair_has_needs(const hf_repair *repair)
{
    for (size_t i = 0; i < repair->inputs.count; i++) {
        if (hf_input_has_needs(&repair->inputs.items[i]))
            return true;
    }
    return false;
}

/* ---- The cells ---- */

static hf_status open_ranked(hf_cursor **out, size_t index, void *state, hf_error *err)
{
    const hf_repair *repair = state;
    input_reader how = {repair, repair->ranked.items[index], .stops_at_needs = true};
    return read_input(out, how, repair->ranked.count, err);
}

static hf_status note_conflict(hf_repair *repair, const hf_cell *first, const hf_cell *second,
                               uint32_t second_input, hf_error *err)
{
    hf_repair_input *input = repair->ranked.items[repair->last_input];
    const hf_repair_input *other = repair->ranked.items[second_input];
    hf_note_need(input, HF_NEED_DUPLICATES, NULL, "%s is '%s' here, and '%s'%s %s%s",
                 hf_show_key(&first->key).text, hf_show_within(first->value, 40).text,
                 hf_show_within(second->value, 40).text,
                 hf_bytes_equal(first->tags, second->tags) ? "" : " with other tags",
                 other == input ? "further on" : "in ", other == input ? "" : other->summary.path);
    return fail_for_needs(input, err);
}

/* A table has settled its ties, and so has a person who keeps them all. */
static hf_status check_ties(hf_batch *batch, void *state, hf_error *err)
{
    hf_repair *repair = state;
    bool is_settled =
        repair->choices.settles_duplicates || hf_layout_has_stores(repair->dataset->layout);
    const hf_cell *before = repair->last.present ? &repair->last.cell : NULL;
    for (size_t i = 0; i < (batch->known == HF_BATCH_PLAIN ? 1 : batch->count);
         repair->last_input = batch->inputs[i], before = &batch->cells[i++]) {
        const hf_cell *cell = &batch->cells[i];
        if (!before || !hf_key_equal(&before->key, &cell->key))
            continue;
        repair->equal_keys++;
        if (!is_settled && !hf_cells_agree(before, cell))
            return note_conflict(repair, before, cell, batch->inputs[i], err);
    }
    repair->last_input = batch->inputs[batch->count - 1];
    return hf_hold_cell(&repair->last, &batch->cells[batch->count - 1], err);
}

hf_status hf_repair_cells(hf_cursor **out, hf_repair *repair, hf_error *err)
{
    hf_context *context = repair->dataset->context;
    size_t count = repair->ranked.count;
    hf_gather_part *parts = calloc(count + 1, sizeof *parts);
    if (!parts)
        return hf_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        parts[i] = repair->ranked.items[i]->part;
    hf_progress_begin(context, "repairing", size_of_inputs(repair));
    hf_cursor *cells;
    hf_gather_plan plan = {context,
                           .ties = goes_by_rank(repair) ? HF_TIES_BY_SEQID : HF_TIES_BY_PART,
                           .parts = parts,
                           .count = count,
                           .open = open_ranked,
                           .state = repair};
    hf_status status = hf_cursor_gather(&cells, &plan, err);
    free(parts);
    HF_TRY(status);
    if (repair->choices.duplicates == HF_DUPLICATES_KEEP)
        HF_TRY(hf_cursor_rewrite(&cells, cells, check_ties, repair, NULL, err));
    return hf_copy_cells(out, cells, &repair->copy, context, err);
}

void hf_repair_note_failure(hf_repair *repair, const hf_error *failure)
{
    if (failure->id && strcmp(failure->id, "write.tie") == 0)
        hf_note_need(repair->ranked.items[0], HF_NEED_DUPLICATES, NULL, "%s", failure->message);
}

hf_status hf_repair_settings(hf_write_settings *settings, const hf_repair *repair, hf_bytes family,
                             hf_error *err)
{
    const hf_file_summary *model = NULL;
    for (size_t i = 0; i < repair->ranked.count; i++) {
        const hf_repair_input *input = repair->ranked.items[i];
        const hf_file_summary *file = &input->summary;
        if (file->state == HF_FILE_OPENED && (!model || file->entry.size > model->entry.size) &&
            hf_bytes_equal(hf_repaired_family(input, repair, file->family), family))
            model = file;
    }
    *settings = hf_write_defaults();
    hf_reader *reader = NULL;
    hf_status status =
        model ? hf_reader_open(&reader, repair->dataset->context, model->path, err) : HF_OK;
    if (model && status == HF_OK)
        status = hf_write_settings_of(settings, reader, err);
    hf_reader_free(reader);
    settings->order = HF_ORDER_CELL;
    settings->tags = settings->seqids = true;
    return hf_is_data_fault(status) ? HF_OK : status;
}

void hf_repair_release(hf_repair *repair)
{
    for (size_t i = 0; i < repair->inputs.count; i++) {
        hf_summary_release(&repair->inputs.items[i].summary);
        hf_salvage_account_release(&repair->inputs.items[i].salvage);
    }
    free(repair->inputs.items);
    free(repair->ranked.items);
    hf_held_release(&repair->last);
}

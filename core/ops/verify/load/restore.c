/* A directory from `restore` is right only for the rows as they were when it was made. */
#include "core/base/number.h"
#include "core/dataset/bookkeeping.h"
#include "core/dataset/open/open.h"
#include "core/ops/verify/load/prediction.h"
#include "core/staging/restore_record.h"
#include "core/staging/row_sums.h"

typedef struct {
    hf_restore_record record;
    uint64_t rows, sum; /* so far; and of those since the last whole group */
    hf_shown first_row; /* of this group */
    uint64_t changed_groups;
    hf_shown changed_from, changed_to; /* the first of them */
} comparison;

static hf_status open_staged(hf_cursor **out, const void *staged, hf_error *err)
{
    return hf_dataset_read(out, staged, &(hf_query){0}, err);
}

static hf_status compare_row(hf_bytes row, uint64_t sum, void *state, hf_error *err)
{
    comparison *self = state;
    const hf_restore_record *record = &self->record;
    (void)err;
    uint64_t index = self->rows++;
    if (index == record->rows)
        return HF_END;
    if (index % record->rows_per_sum == 0)
        self->first_row = hf_show(row);
    self->sum += sum;
    if (self->rows % record->rows_per_sum != 0 && self->rows < record->rows)
        return HF_OK;
    if (self->sum != record->sums[index / record->rows_per_sum] && self->changed_groups++ == 0) {
        self->changed_from = self->first_row;
        self->changed_to = hf_show(row);
    }
    self->sum = 0;
    return HF_OK;
}

static hf_status compare_rows(comparison *self, const hf_prediction *prediction, hf_error *err)
{
    hf_context *context = prediction->verifier->context;
    hf_dataset *staged;
    HF_TRY(hf_dataset_build(&staged, context, prediction->top->path,
                            &(hf_dataset_options){.layout = HF_LAYOUT_STAGING}, err));
    hf_status status =
        hf_sum_rows(&(hf_loaded_table){.dataset = prediction->table},
                    (hf_load_cells){open_staged, staged}, self->record.now, compare_row, self, err);
    hf_dataset_free(staged);
    return status;
}

static void report_changes(const comparison *self, hf_prediction *prediction)
{
    hf_verifier *verifier = prediction->verifier;
    const char *path = prediction->load.path;
    if (self->rows != self->record.rows)
        HF_FOUND(verifier, "restore.changed", path, "its files do not hold the %s that %s counts",
                 hf_show_amount(self->record.rows, "row").text, HF_RESTORE_RECORD);
    else if (self->changed_groups > 0 && self->record.rows_per_sum == 1)
        HF_FOUND(verifier, "restore.changed", path, "%s of its %s, such as %s",
                 hf_show_count(self->changed_groups).text, hf_show_amount(self->rows, "row").text,
                 self->changed_from.text);
    else if (self->changed_groups > 0)
        HF_FOUND(verifier, "restore.changed", path, "one or more of its rows from %s to %s",
                 self->changed_from.text, self->changed_to.text);
}

hf_status hf_predict_restore(hf_prediction *prediction, size_t first_finding, hf_error *err)
{
    hf_verifier *verifier = prediction->verifier;
    hf_load *load = &prediction->load;
    const hf_node *node = hf_node_child(prediction->top, HF_RESTORE_RECORD);
    if (!node)
        return HF_OK;
    comparison self = {0};
    hf_status status = hf_restore_record_read(&self.record, verifier->context, node->path, err);
    if (hf_is_data_fault(status)) {
        HF_FOUND(verifier, "restore.changed", load->path, "%s cannot tell, as %s",
                 HF_RESTORE_RECORD, err->message);
        return HF_OK;
    }
    HF_TRY(status);
    load->is_restore = true;
    hf_finding_list *findings = &verifier->report->findings;
    for (size_t i = first_finding; i < findings->count; i++) {
        if (findings->items[i].kind->properties & HF_MEANT_BY_RESTORE)
            hf_soften(&findings->items[i], HF_NOTE);
    }
    /* What cannot be read has a finding of its own. */
    status = prediction->table ? compare_rows(&self, prediction, err) : HF_END;
    load->rows_are_checked = status == HF_OK;
    if (load->rows_are_checked)
        report_changes(&self, prediction);
    bool is_reported = status != HF_EIO || verifier->report->lacked[HF_LACKED_TABLE];
    return is_reported ? hf_only_fatal(status) : status;
}

#include "core/ops/write/edits.h"

#include "core/cell/masks.h"
#include "core/cell/tags.h"

/* A cell still counts if markers treat it otherwise, or if it shows once the edit has expired. */
static bool replaces(const hf_cell *edit, const hf_cell *cell)
{
    hf_tag_expiry expiry;
    return hf_labels_of(edit) == hf_labels_of(cell) && !hf_tag_expiry_of(&expiry, edit);
}

static hf_status drop_replaced(hf_cursor *cursor, hf_batch *batch, hf_error *err)
{
    hf_edited_cursor *walk = (hf_edited_cursor *)cursor;
    const hf_cell *edits = walk->edits;
    hf_status status = hf_cursor_next_batch(batch, walk->input, err);
    size_t kept = 0;
    for (size_t i = 0; status == HF_OK && i < batch->count; i++) {
        hf_cell cell = batch->cells[i];
        int order = 1;
        for (; walk->next < walk->edit_count &&
               (order = hf_key_compare(&edits[walk->next].key, &cell.key)) < 0;
             walk->next++)
            walk->is_written = false;
        if (order == 0 && !walk->is_written)
            cell.seqid = edits[walk->next].seqid;
        if (order != 0 || !walk->is_written || !replaces(&edits[walk->next], &cell))
            batch->cells[kept++] = cell;
        walk->is_written |= order == 0;
    }
    batch->count = kept;
    return status;
}

hf_edited_cursor hf_cursor_drop_replaced(hf_cursor *input, const hf_cell *edits, size_t count)
{
    static const hf_cursor_ops ops = {.next = drop_replaced};
    return (hf_edited_cursor){
        .base.ops = &ops, .input = input, .edits = edits, .edit_count = count};
}

hf_status hf_edits_check_order(const hf_cell *edits, size_t count, const hf_schema *schema,
                               hf_error *err)
{
    bool has_both = false, has_order = false; /* in the present row and family */
    for (size_t i = 1; i < count; i++) {
        const hf_key *before = &edits[i - 1].key, *key = &edits[i].key;
        const hf_family *family = hf_schema_family(schema, key->family);
        bool goes_on = hf_key_same_row_and_family(before, key);
        has_both =
            goes_on && (has_both || (before->type == HF_TYPE_PUT) != (key->type == HF_TYPE_PUT));
        has_order = goes_on && (has_order || edits[i - 1].seqid != edits[i].seqid);
        if (family && family->policy.new_version_behavior && has_both && has_order)
            return hf_fail_fix(err, HF_EUSAGE,
                               "save and load the puts and the deletes apart, in their order",
                               "row %s has pending puts and deletes, whose order counts under "
                               "NEW_VERSION_BEHAVIOR, and a file cannot keep it",
                               hf_show(key->row).text);
    }
    return HF_OK;
}

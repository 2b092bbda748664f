/* Applying a person's choices to the cells of one file, and noting where a choice is lacking. */
#include "core/base/names.h"
#include "core/base/padded.h"
#include "core/ops/repair/inputs.h"
#include "core/schema/names.h"

static void note_foreign_bytes(hf_batch *batch)
{
    batch->padded = false;
    batch->known = HF_BATCH_UNCHECKED;
}

/* ---- Families ---- */

static bool is_misfiled(const hf_repair_input *input, hf_bytes family)
{
    return input->directory.len && !hf_bytes_equal(input->directory, family) &&
           !hf_directory_of_family(input->node, family);
}

static hf_bytes true_family(const hf_repair_input *input, const hf_repair *repair, hf_bytes family)
{
    bool is_overruled =
        repair->choices.family_source == HF_FAMILY_FROM_DIRECTORY && is_misfiled(input, family);
    return is_overruled ? input->directory : family;
}

hf_bytes hf_repaired_family(const hf_repair_input *input, const hf_repair *repair, hf_bytes family)
{
    return hf_changed_family(&repair->choices.changes, true_family(input, repair, family));
}

/* OLD:NEW, if the table has one family or one that is spelled much like this. */
static const char *suggest_renaming(hf_repair_input *input, const hf_schema *schema,
                                    hf_bytes family)
{
    hf_shown typed = hf_show(family);
    hf_suggestion suggestion = {.typed = typed.text};
    hf_arena *arena = &input->summary.findings.arena;
    for (size_t i = 0; schema && i < schema->family_count; i++) {
        const char *name = hf_arena_printf(arena, "%s", hf_show(schema->families[i].name).text);
        if (name && schema->family_count == 1)
            suggestion.nearest = name;
        else if (name)
            hf_suggestion_offer(&suggestion, name);
    }
    return hf_arena_printf(arena, "%s:%s", typed.text,
                           suggestion.nearest ? suggestion.nearest : "NEW");
}

static void check_family(hf_repair_input *input, const hf_repair *repair, hf_bytes family,
                         hf_bytes repaired)
{
    const hf_schema *schema = repair->schema;
    const hf_repair_choices *choices = &repair->choices;
    bool is_chosen = choices->changes.family.len || choices->family_source != HF_FAMILY_UNDECIDED ||
                     hf_renaming_of(&choices->changes, family);
    bool knows_cells = hf_schema_family(schema, repaired);
    bool knows_directory = hf_schema_family(schema, input->directory);
    /* A directory that the table does not have does not count against a family that it has. */
    if (!is_chosen && is_misfiled(input, family) && (!schema || knows_directory))
        hf_note_need(input, HF_NEED_FAMILY_SOURCE, schema && !knows_cells ? "directory" : NULL,
                     "its directory says family '%s', and its cells say '%s'",
                     hf_show(input->directory).text, hf_show(family).text);
    else if (schema ? !knows_cells : !hf_is_family_name(repaired))
        hf_note_need(input, HF_NEED_KNOWN_FAMILY, suggest_renaming(input, schema, repaired),
                     "%s no family '%s'", schema ? "the table has" : "HBase allows",
                     hf_show(repaired).text);
}

static void correct_families(hf_batch *batch, hf_repair_input *input, const hf_repair *repair)
{
    for (size_t at = 0; at < batch->count;) {
        hf_bytes family = batch->cells[at].key.family;
        hf_bytes believed = true_family(input, repair, family);
        hf_bytes repaired = hf_repaired_family(input, repair, family);
        check_family(input, repair, family, repaired);
        size_t start = at;
        for (; at < batch->count; at++) {
            hf_bytes *own = &batch->cells[at].key.family;
            if (!(batch->padded ? hf_equal_padded(*own, family) : hf_bytes_same(*own, family)))
                break;
            if (believed.ptr != family.ptr) /* another core still has the cell in its cache */
                *own = believed;
        }
        if (!hf_bytes_equal(family, repaired))
            input->counts.renamed += at - start;
        if (believed.ptr != family.ptr)
            note_foreign_bytes(batch);
    }
}

/* ---- Timestamps ---- */

static void check_stamp(const hf_key *key, hf_repair_input *input, const hf_repair_choices *choices)
{
    if (choices->changes.restamps) {
        input->counts.restamped++;
    } else if (key->timestamp < 0 || !choices->keeps_timestamps) {
        hf_note_need(input, HF_NEED_STAMP, NULL, "the timestamp of %s is %s", hf_show_key(key).text,
                     key->timestamp < 0 ? "negative" : "Long.MAX, which stands for \"now\"");
    }
}

static hf_status check_time(const hf_key *key, hf_repair_input *input,
                            const hf_repair_choices *choices, hf_error *err)
{
    static const char *const to_milliseconds[HF_TIME_UNIT_COUNT] = {
        [HF_TIME_S] = "s:ms", [HF_TIME_US] = "us:ms", [HF_TIME_NS] = "ns:ms"};
    hf_timestamp_class class = hf_timestamp_classify(key->timestamp);
    hf_retiming retiming = choices->changes.retiming;
    bool is_date = class.kind == HF_TIMESTAMP_DATE;
    bool is_named =
        retiming.from != retiming.to && (class.unit == retiming.from || class.unit == retiming.to);
    if (is_date && to_milliseconds[class.unit] && !is_named && !class.inverted &&
        !retiming.invert && !choices->keeps_timestamps)
        hf_note_need(input, HF_NEED_TIME_UNIT, to_milliseconds[class.unit],
                     "the timestamp of %s is in %s", hf_show_key(key).text,
                     hf_time_unit_words[class.unit]);
    if (!hf_retiming_changes(&retiming))
        return HF_OK;
    hf_key changed = *key;
    HF_TRY(hf_change_time(&changed, &choices->changes, err));
    input->counts.retimed += changed.timestamp != key->timestamp;
    return HF_OK;
}

static void give_row(hf_batch *batch, hf_key *key, hf_repair_input *input, hf_bytes row)
{
    if (row.len == 0) {
        hf_note_need(input, HF_NEED_ROW, NULL, "the row of %s is empty, so no Get can read it",
                     hf_show_key(key).text);
        return;
    }
    key->row = row;
    note_foreign_bytes(batch);
    input->counts.given_rows++;
}

hf_status hf_apply_choices(hf_batch *batch, hf_repair_input *input, const hf_repair *repair,
                           hf_error *err)
{
    const hf_repair_choices *choices = &repair->choices;
    input->counts.cells += batch->count;
    correct_families(batch, input, repair);
    bool retimes = hf_retiming_changes(&choices->changes.retiming);
    for (size_t i = 0; i < batch->count; i++) {
        hf_key *key = &batch->cells[i].key;
        if (hf_timestamp_is_no_time(key->timestamp))
            check_stamp(key, input, choices);
        else if (retimes || (!choices->keeps_timestamps &&
                             (i == 0 || key->timestamp != batch->cells[i - 1].key.timestamp)))
            HF_TRY(hf_in_file(check_time(key, input, choices, err), input->summary.path, err));
        if (key->row.len == 0)
            give_row(batch, key, input, choices->empty_row);
    }
    return hf_finding_list_check(&input->summary.findings, err);
}

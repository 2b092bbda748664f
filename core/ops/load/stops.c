#include "core/ops/load/stops.h"

#include "core/base/number.h"

static bool stops_a_load(const hf_finding *finding, bool on_any_warning)
{
    if (finding->severity != HF_WARNING)
        return finding->severity == HF_ERROR;
    return on_any_warning || (finding->kind->properties & HF_STOPS_LOAD);
}

static hf_status add_stop(hf_load_stops *stops, const char *id, const char *reason, hf_error *err)
{
    hf_load_stop stop = {hf_finding_kind_of(id), reason};
    for (size_t i = 0; i < stops->count; i++) {
        if (stops->items[i].kind == stop.kind)
            return HF_OK;
    }
    return HF_ARRAY_PUSH(stops, stop, err);
}

static hf_status stop_on_changes(hf_load_stops *stops, hf_report *report, const hf_load *load,
                                 hf_error *err)
{
    const hf_load_changes *changes = &load->changes;
    if (load->has_changes && changes->hidden > changes->added) {
        const char *reason = hf_arena_printf(&report->arena, "the load hides %s and adds %s",
                                             hf_show_amount(changes->hidden, "visible cell").text,
                                             hf_show_count(changes->added).text);
        return add_stop(stops, "existing.deleted", reason, err);
    }
    const hf_finding *newer = hf_finding_list_find(&report->findings, "existing.newer");
    if (load->has_changes && newer && newer->severity > HF_NOTE &&
        changes->added + changes->replaced + changes->same + changes->hidden == 0)
        return add_stop(stops, "existing.newer", "every cell loses to a newer one of the table",
                        err);
    uint64_t markers = 0, puts = 0;
    for (size_t i = 0; i < load->files.count; i++) {
        markers += load->files.items[i].summary->totals.markers;
        puts += load->files.items[i].summary->totals.puts;
    }
    if (load->has_changes || markers <= puts)
        return HF_OK;
    return add_stop(stops, "marker.present",
                    "the load has more delete markers than Puts, and what they hide is not known",
                    err);
}

static hf_status stop_on_prediction(hf_load_stops *stops, hf_report *report, const hf_load *load,
                                    hf_error *err)
{
    size_t split = 0;
    for (size_t i = 0; i < load->files.count; i++)
        split += load->files.items[i].fate == HF_FATE_SPLIT;
    if (split > 0)
        HF_TRY(add_stop(stops, "load.split",
                        hf_arena_printf(&report->arena, "the loader would split %s%s",
                                        load->loader.release > 1 ? "and delete " : "",
                                        hf_show_amount(split, "file").text),
                        err));
    /* A locked file has a finding of its own. */
    if (load->outcome == HF_OUTCOME_UNKNOWN && report->locked_files == 0)
        HF_TRY(add_stop(stops, "load.unchecked",
                        hf_arena_printf(&report->arena, "the load works only %s", load->proviso),
                        err));
    if (load->is_restore && !load->rows_are_checked)
        return add_stop(stops, "load.unchecked",
                        "the table's files were not read, so its rows may have changed since the "
                        "restore was made",
                        err);
    return load->is_restore ? HF_OK : stop_on_changes(stops, report, load, err);
}

hf_status hf_find_load_stops(hf_load_stops *stops, hf_report *report, const hf_load *load,
                             bool on_any_warning, hf_error *err)
{
    for (size_t i = 0; i < report->findings.count; i++) {
        const hf_finding *finding = &report->findings.items[i];
        if (stops_a_load(finding, on_any_warning))
            HF_TRY(add_stop(stops, finding->kind->id, finding->kind->title, err));
    }
    if (load)
        HF_TRY(stop_on_prediction(stops, report, load, err));
    return hf_arena_check(&report->arena, err);
}

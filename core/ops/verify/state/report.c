#include "core/ops/verify/state/report.h"

const char *hf_fate_name(hf_fate fate)
{
    static const char *const names[] = {"refused", "skipped", "split", "loaded"};
    return names[fate];
}

const char *hf_outcome_name(hf_outcome outcome)
{
    static const char *const names[] = {"complete", "partial", "fails", "nothing", "unknown"};
    return names[outcome];
}

size_t hf_report_count(const hf_report *report, hf_severity severity)
{
    size_t count = 0;
    const hf_finding *findings = report->findings.items;
    for (size_t i = 0; i < report->findings.count; i++)
        count += findings[i].severity == severity &&
                 (count == 0 || findings[i].kind != findings[i - 1].kind);
    return count;
}

void hf_load_release(hf_load *load)
{
    for (size_t i = 0; i < load->files.count; i++)
        free(load->files.items[i].pieces);
    free(load->files.items);
}

void hf_report_free(hf_report *report)
{
    if (!report)
        return;
    for (size_t i = 0; i < report->files.count; i++)
        hf_summary_release(report->files.items[i]);
    for (size_t i = 0; i < report->loads.count; i++)
        hf_load_release(&report->loads.items[i]);
    for (size_t i = 0; i < report->datasets.count; i++)
        hf_dataset_free(report->datasets.items[i]);
    free(report->subjects.items);
    free(report->files.items);
    free(report->loads.items);
    free(report->datasets.items);
    hf_finding_list_release(&report->findings);
    hf_arena_release(&report->arena);
    hf_arena_release(&report->request_arena);
    free(report);
}

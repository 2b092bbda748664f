/* What the public API tells of a report. */
#include "core/base/sized.h"
#include "core/ops/verify/state/report.h"

hf_status hf_report_describe(hf_report_info *info, const hf_report *report, hf_error *err)
{
    hf_report_info own = {.errors = hf_report_count(report, HF_ERROR),
                          .warnings = hf_report_count(report, HF_WARNING),
                          .finding_count = report->findings.count,
                          .load_count = report->loads.count,
                          .files = report->hfile_count,
                          .cells = report->cells,
                          .unchecked = report->unchecked};
    return HF_SIZED_WRITE(info, &own, err);
}

hf_status hf_report_finding(hf_finding_info *info, const hf_report *report, size_t index,
                            hf_error *err)
{
    if (index >= report->findings.count)
        return HF_END;
    const hf_finding *finding = &report->findings.items[index];
    hf_advice advice;
    hf_advice_of(&advice, &report->findings, finding);
    hf_finding_info own = {
        .id = finding->kind->id,
        .severity = finding->severity,
        .path = finding->path,
        .offset = finding->offset,
        .count = finding->count,
        .cause = finding->kind->title,
        .message = finding->message,
        .effect = advice.effect,
        .fix = advice.fix,
        .command = finding->command,
        .hbase = hf_hbase_message_of(finding, &advice),
    };
    return HF_SIZED_WRITE(info, &own, err);
}

hf_status hf_report_load(hf_load_info *info, const hf_report *report, size_t index, hf_error *err)
{
    if (index >= report->loads.count)
        return HF_END;
    const hf_load *load = &report->loads.items[index];
    hf_load_info own = {
        .path = load->path, .outcome = load->outcome, .file_count = load->files.count};
    return HF_SIZED_WRITE(info, &own, err);
}

hf_status hf_report_load_file(hf_load_file_info *info, const hf_report *report, size_t load,
                              size_t index, hf_error *err)
{
    if (load >= report->loads.count || index >= report->loads.items[load].files.count)
        return HF_END;
    const hf_load_file *file = &report->loads.items[load].files.items[index];
    bool arrives = hf_load_file_arrives(file);
    hf_load_file_info own = {.path = file->summary->path,
                             .fate = file->fate,
                             .arrives = arrives,
                             .deleted = file->deleted,
                             .cause = file->cause && !arrives ? file->cause->id : NULL};
    return HF_SIZED_WRITE(info, &own, err);
}

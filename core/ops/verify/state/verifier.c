#include "core/ops/verify/state/verifier.h"

#include <search.h>

#include "core/dataset/open/open.h"
#include "core/ops/verify/file/files.h"

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const hf_file_summary *)a)->path, ((const hf_file_summary *)b)->path);
}

hf_file_summary *hf_verifier_find(const hf_verifier *verifier, const char *path)
{
    hf_file_summary wanted = {.path = path};
    hf_file_summary **found = tfind(&wanted, &verifier->by_path, compare_paths);
    return found ? *found : NULL;
}

hf_status hf_verifier_add_file(hf_file_summary **out, hf_verifier *verifier, const char *path,
                               hf_entry entry, hf_error *err)
{
    *out = hf_verifier_find(verifier, path);
    if (*out)
        return HF_OK;
    hf_file_summary *file = hf_arena_array(&verifier->report->arena, 1, sizeof *file);
    if (!file)
        return hf_fail_memory(err);
    *file = (hf_file_summary){.path = path, .entry = entry};
    if (!tsearch(file, &verifier->by_path, compare_paths))
        return hf_fail_memory(err);
    *out = file;
    return HF_ARRAY_PUSH(&verifier->report->files, file, err);
}

hf_status hf_verifier_check_files(hf_verifier *verifier, hf_error *err)
{
    hf_report *report = verifier->report;
    hf_file_summary **due =
        hf_arena_array(&report->arena, report->files.count - verifier->checked, sizeof *due);
    if (!due)
        return hf_fail_memory(err);
    size_t count = 0;
    for (; verifier->checked < report->files.count; verifier->checked++) {
        if (!report->files.items[verifier->checked]->known)
            due[count++] = report->files.items[verifier->checked];
    }
    return count ? hf_check_files(verifier->context, due, count, verifier->request->now, err)
                 : HF_OK;
}

hf_status hf_verifier_open(hf_dataset **out, hf_verifier *verifier, const char *path,
                           hf_dataset_options options, hf_error *err)
{
    hf_report *report = verifier->report;
    options.lenient = true;
    HF_TRY(HF_ARRAY_RESERVE(&report->datasets, report->datasets.count + 1, err));
    HF_TRY(hf_dataset_build(out, verifier->context, path, &options, err));
    report->datasets.items[report->datasets.count++] = *out;
    return HF_OK;
}

void hf_verifier_report_file(hf_verifier *verifier, hf_file_summary *file, hf_standing standing)
{
    hf_report *report = verifier->report;
    if (file->reported)
        return;
    file->reported = true;
    /* A file that says it is for a load may well be on its way to one. */
    hf_severity most = standing == HF_ON_ITS_OWN && file->for_bulk_load ? HF_WARNING : HF_NOTE;
    for (size_t i = 0; i < file->findings.count; i++) {
        hf_finding finding = file->findings.items[i];
        if (standing != HF_IN_LOAD)
            finding.severity = HF_MAX(finding.kind->at_rest, HF_MIN(finding.severity, most));
        hf_found_again(&report->findings, &finding);
    }
    report->hfile_count++;
    report->cells += file->totals.cells;
    if (file->state != HF_FILE_LOCKED)
        return;
    report->locked_files++;
    report
        ->lacked[hf_finding_list_find(&file->findings, "cipher.no_key")      ? HF_LACKED_KEY
                 : hf_finding_list_find(&file->findings, "codec.dictionary") ? HF_LACKED_DICTIONARY
                                                                             : HF_LACKED_CODEC] =
        true;
}

void hf_verifier_ignore(hf_verifier *verifier, hf_file_summary *file)
{
    if (!file->reported && file->findings.count > 0)
        HF_FOUND(verifier, "file.ignored", file->path, "%s", file->findings.items[0].message);
    file->reported = true;
}

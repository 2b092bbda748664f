#include "core/ops/verify/file/summary.h"

#include "core/hfile/format/comparator.h"
#include "core/view/mob.h"

hf_status hf_mob_references_add(hf_mob_references *references, const hf_cell *cell, hf_arena *arena,
                                hf_error *err)
{
    hf_bytes name;
    if (!hf_mob_file_name(&name, cell))
        return HF_OK;
    size_t low = 0;
    for (size_t high = references->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        hf_bytes other = HF_NO_BYTES;
        hf_mob_file_name(&other, &references->items[middle]);
        int order = hf_bytes_compare(name, other);
        if (order == 0)
            return HF_OK;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    HF_TRY(HF_ARRAY_RESERVE(references, references->count + 1, err));
    hf_cell copy = hf_cell_copy(arena, cell);
    HF_TRY(hf_arena_check(arena, err));
    hf_cell *place = &references->items[low];
    memmove(place + 1, place, (references->count++ - low) * sizeof *place);
    *place = copy;
    return HF_OK;
}

bool hf_summary_is_too_old(const hf_file_summary *file, unsigned release)
{
    return file->major == 1 || (file->major == 2 && file->minor < 3 && release > 1);
}

bool hf_summary_stops_a_store(const hf_file_summary *file, unsigned release)
{
    if (file->state <= HF_FILE_UNOPENED || hf_summary_is_too_old(file, release) ||
        !hf_comparator_loads_in(file->comparator, release) ||
        file->info_fault >= HF_INFO_STOPS_UNSPLIT)
        return true;
    if (release == 1)
        return false;
    return file->encoding == HF_ENCODING_PREFIX_TREE ||
           hf_finding_list_find(&file->findings, "trailer.key") ||
           (file->has_index && !file->has_last_key);
}

bool hf_summary_stops_a_scan(const hf_file_summary *file)
{
    const hf_finding_list *findings = &file->findings;
    bool checks_cells =
        file->encoding == HF_ENCODING_NONE || file->encoding == HF_ENCODING_ROW_INDEX_V1;
    if (checks_cells && (hf_finding_list_find(findings, "time.negative") ||
                         hf_finding_list_find(findings, "tags.too_long")))
        return true;
    return file->undecodable;
}

void hf_summary_release(hf_file_summary *file)
{
    free(file->mob_references.items);
    hf_finding_list_release(&file->findings);
    *file = (hf_file_summary){.path = file->path, .entry = file->entry};
}

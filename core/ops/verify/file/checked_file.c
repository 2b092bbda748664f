#include "core/ops/verify/file/checked_file.h"

#include "core/hfile/read/scan.h"

static bool is_undamaged(const hf_file_summary *file)
{
    for (size_t i = 0; i < file->findings.count; i++) {
        const hf_finding *found = &file->findings.items[i];
        if (found->severity == HF_ERROR && !(found->kind->properties & HF_IS_DISORDER))
            return false;
    }
    return file->complete;
}

hf_status hf_checked_file_read(hf_cursor **out, hf_salvage_account *account, hf_context *context,
                               const hf_file_summary *file, size_t open_files, hf_error *err)
{
    if (!is_undamaged(file))
        return hf_salvage_open(out, account, context, file->path, err);
    hf_reader *reader;
    HF_TRY(hf_reader_open(&reader, context, file->path, err));
    hf_cursor_options options = {.owns_reader = true, .checks_cells = true};
    return open_files <= HF_MAX_PARALLEL_PARTS
               ? hf_reader_parallel_cursor(out, reader, &options, err)
               : hf_reader_cursor(out, reader, &options, err);
}

hf_gather_part hf_gather_part_of(const hf_file_summary *file)
{
    return (hf_gather_part){is_undamaged(file) && hf_summary_is_mergeable(file), file->first_row};
}

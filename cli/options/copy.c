#include "cli/options/copy.h"

#include "cli/options/options.h"
#include "cli/output/output.h"
#include "core/base/number.h"
#include "core/schema/names.h"

const struct option_spec change_options[] = {
    {"set-family", "FAMILY", "give every cell this family", .kind = VALUE_COLUMN},
    {"retime", "HOW", "change the timestamps: invert, or FROM:TO such as s:ms", .repeats = true},
    {"duplicates", "WHICH", "of cells with equal keys, which to keep",
     .choices = hf_duplicates_names},
    {0},
};

hf_status read_changes(hf_copy *copy, struct invocation *call, hf_error *err)
{
    hf_changes *changes = &copy->changes;
    copy->settles_ties = option_given(call, "duplicates");
    copy->duplicates = (hf_duplicates)option_choice(call, "duplicates", HF_DUPLICATES_KEEP);
    HF_TRY(option_bytes(&changes->family, call, "set-family", err));
    if (option_given(call, "set-family") &&
        (!hf_is_family_name(changes->family) || changes->family.len > HF_MAX_FAMILY_LENGTH))
        return hf_fail_fix(err, HF_EUSAGE,
                           "use 1 to 127 bytes, not starting with a dot, and without a colon, a "
                           "slash or a control character",
                           "--set-family: HBase allows no family named '%s'",
                           hf_show(changes->family).text);
    const char *how;
    for (size_t position = 0; (how = option_next(call, "retime", &position));)
        HF_TRY(about_option(hf_retiming_parse(&changes->retiming, how, err), "retime", err));
    return HF_OK;
}

void note_applied(struct invocation *call, const hf_copy *copy)
{
    if (copy->applied_markers + copy->hidden_puts > 0)
        note(call, "left out %s and %s, so that the copy shows what its source shows",
             hf_show_amount(copy->applied_markers, "marker").text,
             hf_show_amount(copy->hidden_puts, "hidden Put").text);
    if (copy->historical_files > 0)
        note(call, "left out %s, which a scan reads only with --max-ts or --as-of",
             hf_show_amount(copy->historical_files, "HISTORICAL file").text);
}

#include "core/findings/findings.h"

#include "core/base/names.h"

const char *hf_severity_name(hf_severity severity)
{
    static const char *const names[] = {"note", "warning", "error"};
    return names[severity];
}

const hf_finding_kind *hf_finding_kind_of(const char *id)
{
    for (const hf_finding_kind *kind = hf_finding_kinds; id && kind->id; kind++) {
        if (strcmp(kind->id, id) == 0)
            return kind;
    }
    return NULL;
}

bool hf_id_has(const char *id, unsigned properties)
{
    const hf_finding_kind *kind = hf_finding_kind_of(id);
    return kind && (kind->properties & properties);
}

const char *hf_nearest_finding(const char *word)
{
    hf_suggestion suggestion = {.typed = word};
    for (const hf_finding_kind *kind = hf_finding_kinds; kind->id; kind++)
        hf_suggestion_offer(&suggestion, kind->id);
    return suggestion.nearest;
}

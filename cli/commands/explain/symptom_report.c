#include "cli/commands/explain/symptom_report.h"

#include "cli/commands/explain/explanation.h"
#include "core/base/number.h"

/* `line` is 0 where the text has only one. */
static void print_quote(struct invocation *call, const char *label, const char *quote,
                        uint64_t line, uint64_t count)
{
    hf_buffer text = {0};
    if (line > 0)
        hf_buffer_printf(&text, "line %s", hf_show_count(line).text);
    if (count > 1)
        hf_buffer_printf(&text, " and %s more", hf_show_count(count - 1).text);
    hf_buffer_printf(&text, "%s%s", text.len ? ": " : "", safe_text(call, quote));
    print_labelled_line(call, label, keep_text(call, &text));
}

void print_symptoms(struct invocation *call, const hf_explainer *explainer)
{
    bool has_lines = explainer->lines > 1;
    for (size_t i = 0; i < explainer->symptoms.count; i++) {
        const hf_symptom *symptom = &explainer->symptoms.items[i];
        print(call, "%s", i ? "\n" : "");
        print_finding_heading(call, symptom->kind, symptom->severity);
        print_quote(call, "seen", symptom->quote, has_lines ? symptom->line : 0, symptom->count);
        if (symptom->unknown_line)
            print_quote(call, "from", symptom->unknown, has_lines ? symptom->unknown_line : 0, 1);
        /* Its fix is mostly to look for the cause, which stands above it. */
        if (i > 0 && symptom->role == HF_CONSEQUENCE) {
            print_labelled_line(call, "", "This may follow from the above.");
            continue;
        }
        print_labelled(call, "effect", symptom->kind->effect);
        print_labelled(call, "fix", symptom->kind->fix);
        print_repair_command(call, symptom->kind);
    }
}

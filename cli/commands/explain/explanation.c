#include "cli/commands/explain/explanation.h"

#include "cli/output/text_table.h"
#include "core/base/number.h"
#include "core/findings/messages.h"

#define LABEL_WIDTH 10
#define WIDEST_PARAGRAPH 100

static void print_line(struct invocation *call, const char *label, const char *text, size_t length)
{
    print(call, "  %s%-*s%s%.*s\n", style_code(call, STYLE_DIM), LABEL_WIDTH - 2, label,
          style_code(call, STYLE_PLAIN), (int)length, text);
}

void print_labelled_line(struct invocation *call, const char *label, const char *text)
{
    print_line(call, label, text, strlen(text));
}

void print_labelled(struct invocation *call, const char *label, const char *text)
{
    size_t width = call->width ? HF_MIN(call->width, WIDEST_PARAGRAPH) : WIDEST_PARAGRAPH;
    while (*text) {
        size_t length = strcspn(text, " ");
        while (text[length]) {
            size_t longer = length + 1 + strcspn(text + length + 1, " ");
            if (LABEL_WIDTH + text_width(hf_bytes_at(text, longer)) > width)
                break;
            length = longer;
        }
        print_line(call, label, text, length);
        label = "";
        text += length + (text[length] != '\0');
    }
}

enum style severity_style(hf_severity severity)
{
    return severity == HF_ERROR ? STYLE_RED : severity == HF_WARNING ? STYLE_YELLOW : STYLE_CYAN;
}

void print_finding_heading(struct invocation *call, const hf_finding_kind *kind,
                           hf_severity severity)
{
    const char *bold = style_code(call, STYLE_BOLD);
    const char *plain = style_code(call, STYLE_PLAIN);
    print(call, "%s%s%s:%s %s%s%s [%s]\n", bold, style_code(call, severity_style(severity)),
          hf_severity_name(severity), plain, bold, kind->title, plain, kind->id);
}

void print_hbase_message(struct invocation *call, const char *label, hf_bytes message)
{
    hf_shown quoted;
    snprintf(quoted.text, sizeof quoted.text, "\"%.*s\"", (int)message.len,
             (const char *)message.ptr);
    print_labelled_line(call, label, quoted.text);
}

void print_finding_advice(struct invocation *call, const hf_finding_kind *kind, bool every_message)
{
    print_labelled(call, "effect", kind->effect);
    const char *label = "HBase";
    hf_bytes message;
    for (const char *rest = hf_messages_of(kind);
         (every_message || *label) && hf_next_message(&message, &rest); label = "")
        print_hbase_message(call, label, message);
    print_labelled(call, "fix", kind->fix);
}

void print_repair_command(struct invocation *call, const hf_finding_kind *kind)
{
    if (kind->repair)
        print(call, "%*shfsh repair DIR -o OUT%s%s\n", LABEL_WIDTH + 2, "",
              kind->repair[0] ? " " : "", kind->repair);
}

void print_finding_kind(struct invocation *call, const hf_finding_kind *kind)
{
    print_finding_heading(call, kind, kind->in_load);
    print_finding_advice(call, kind, true);
    print_repair_command(call, kind);
}

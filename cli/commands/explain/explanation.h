/* A kind of finding in words, for `explain` and `verify`. */
#ifndef CLI_COMMANDS_EXPLAIN_EXPLANATION_H
#define CLI_COMMANDS_EXPLAIN_EXPLANATION_H

#include "cli/output/output.h"
#include "core/findings/findings.h"

enum style severity_style(hf_severity severity);
/* "error: rows are out of order [order.row]" */
void print_finding_heading(struct invocation *call, const hf_finding_kind *kind,
                           hf_severity severity);
void print_hbase_message(struct invocation *call, const char *label, hf_bytes message);
/* Its effect, HBase's likeliest message (or with `every_message`, all of them) and its fix. */
void print_finding_advice(struct invocation *call, const hf_finding_kind *kind, bool every_message);
void print_finding_kind(struct invocation *call, const hf_finding_kind *kind);
/* The command that fixes it, if `repair` does. */
void print_repair_command(struct invocation *call, const hf_finding_kind *kind);

/* A paragraph under a short label, wrapped to the terminal. The text must be safe for one. */
void print_labelled(struct invocation *call, const char *label, const char *text);
/* The same on one line, for what will be searched or pasted. */
void print_labelled_line(struct invocation *call, const char *label, const char *text);

#endif

/* What was recognised in HBase's error or log, in words. */
#ifndef CLI_COMMANDS_EXPLAIN_SYMPTOM_REPORT_H
#define CLI_COMMANDS_EXPLAIN_SYMPTOM_REPORT_H

#include "cli/output/output.h"
#include "core/ops/explain/explain.h"

/* The cause and fix of each symptom that a finished explainer holds. */
void print_symptoms(struct invocation *call, const hf_explainer *explainer);

#endif

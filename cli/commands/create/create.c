#include "cli/output/output.h"
#include "cli/shell/state/state.h"

/* A line of HBase's shell has made a new table the current one, and passes on its Ruby text. */
static hf_status run_create(struct invocation *call, hf_error *err)
{
    struct table_identity *table = &call->shell->table;
    if (!table->name || table->is_named_by_line || call->shell->path)
        return hf_fail_fix(err, HF_EUSAGE, "write it as HBase's shell does: create 't', 'd'",
                           "expected a table in quotes");
    const char *text = hf_arena_printf(&call->arena, "create %s", call->args[0]);
    hf_schema *schema = hf_arena_array(&table->arena, 1, sizeof *schema);
    if (!text || !schema)
        return hf_fail_memory(err);
    const hf_schema *read;
    hf_status status = hf_schema_parse(&read, hf_bytes_of(text), &table->arena, err);
    if (status < 0) {
        err->line = 0; /* the script's line is named already */
        return hf_in_setting(status, NULL, err);
    }
    *schema = *read;
    HF_TRY(hf_splits_resolve(&schema->splits.splits, call->context, &read->splits, &table->arena,
                             err));
    schema->splits.file = NULL;
    table->created = schema;
    note(call, "created table %s, in memory", schema->table);
    return HF_OK;
}

const struct command create_command = {
    .name = "create",
    .group = GROUP_SHELL,
    .arguments = "'TABLE', FAMILY, ...",
    .summary = "Start an empty table in memory, as HBase's shell would create it",
    .details = "Its settings apply to reads, and with its split keys to what `save` writes.\n",
    .examples = "create 'items', 'd', {NAME => 's', VERSIONS => 3}, SPLITS => ['h', 'p']\n",
    .manual = "hfsh-shell(1)",
    .min_args = 1,
    .max_args = ANY_NUMBER,
    .shell_only = true,
    .run = run_create,
};

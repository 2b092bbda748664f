#include <regex.h>

#include "cli/options/dataset.h"
#include "cli/output/output.h"
#include "cli/shell/state/state.h"
#include "core/base/text.h"
#include "core/dataset/open/open.h"

#define DEFAULT_PREFIX "default:"
#define LONGEST_PATTERN 1000

/* Each with its namespace, which is the order that HBase lists them in. */
typedef HF_ARRAY(const char *) name_list;

static hf_status add_name(name_list *names, struct invocation *call, const char *name,
                          hf_error *err)
{
    if (!name || hf_starts_with(name, "hbase:"))
        return HF_OK;
    const char *whole =
        hf_arena_printf(&call->arena, "%s%s", strchr(name, ':') ? "" : DEFAULT_PREFIX, name);
    return whole ? HF_ARRAY_PUSH(names, whole, err) : hf_fail_memory(err);
}

static hf_status gather_names(name_list *names, struct invocation *call, hf_error *err)
{
    const struct shell *shell = call->shell;
    HF_TRY(add_name(names, call, shell->table.name, err));
    for (size_t i = 0; i < shell->aside.count; i++)
        HF_TRY(add_name(names, call, shell->aside.items[i].identity.name, err));
    if (!shell->root)
        return HF_OK;
    hf_dataset *root;
    hf_dataset_options how = {.layout = HF_LAYOUT_ROOT};
    HF_TRY(hf_dataset_build(&root, call->context, shell->root, &how, err));
    hf_status status = HF_OK;
    for (size_t i = 0; status == HF_OK && i < root->members.count; i++)
        if (!root->members.items[i].is_snapshot)
            status = add_name(names, call, root->members.items[i].name, err);
    hf_dataset_free(root);
    return status;
}

/* Only what means the same to Java and to POSIX. */
static hf_status compile(regex_t *compiled, const char *pattern, hf_error *err)
{
    static const char *const differing[] = {"(?", "[:", "[.", "[=", "&&",
                                            "*+", "++", "?+", "+?", "{"};
    bool is_common = strlen(pattern) <= LONGEST_PATTERN;
    for (const char *at = pattern; is_common && (at = strchr(at, '\\')) != NULL; at++)
        is_common = at[1] == '.';
    for (size_t i = 0; i < HF_COUNT(differing); i++)
        is_common &= !strstr(pattern, differing[i]);
    if (!is_common || regcomp(compiled, pattern, REG_EXTENDED) != 0)
        return hf_fail_fix(err, HF_EUSAGE, "use . * + ? | ( ) and [a-z]; .* stands for any text",
                           "the regular expression '%s' is not supported",
                           hf_show(hf_bytes_of(pattern)).text);
    return HF_OK;
}

static bool matches_whole(const regex_t *pattern, const char *name)
{
    regmatch_t match;
    return regexec(pattern, name, 1, &match, 0) == 0 && match.rm_so == 0 && !name[match.rm_eo];
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void print_names(struct invocation *call, const name_list *names, const regex_t *pattern)
{
    size_t count = 0;
    print(call, "TABLE\n");
    for (size_t i = 0; i < names->count; i++) {
        const char *whole = names->items[i];
        const char *name =
            whole + (hf_starts_with(whole, DEFAULT_PREFIX) ? strlen(DEFAULT_PREFIX) : 0);
        if ((i > 0 && strcmp(whole, names->items[i - 1]) == 0) ||
            !(matches_whole(pattern, name) || matches_whole(pattern, whole)))
            continue;
        print(call, "%s\n", safe_text(call, name));
        count++;
    }
    print(call, "%zu row(s)\n", count);
}

static hf_status run_list(struct invocation *call, hf_error *err)
{
    regex_t pattern;
    HF_TRY(compile(&pattern, call->arg_count ? call->args[0] : ".*", err));
    name_list names = {0};
    hf_status status = gather_names(&names, call, err);
    if (status == HF_OK) {
        HF_ARRAY_SORT(&names, compare_names);
        print_names(call, &names, &pattern);
    }
    free(names.items);
    regfree(&pattern);
    return status;
}

const struct command list_command = {
    .name = "list",
    .group = GROUP_SHELL,
    .arguments = "[REGEX]",
    .summary = "Name the tables that are open, created or edited, as HBase's shell does",
    .examples = "list\n"
                "list 'shop:.*'\n",
    .manual = "hfsh-shell(1)",
    .max_args = 1,
    .shell_only = true,
    .run = run_list,
};

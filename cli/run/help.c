#include "cli/run/help.h"

#include "cli/options/arguments.h"
#include "cli/options/options.h"
#include "cli/output/text_table.h"

#define HELP_WIDTH 100

static const struct text_column help_columns[] = {{0}, {.flexible = true, .min_width = 30}};

static struct text_table help_table(struct invocation *call)
{
    return (struct text_table){
        .call = call, .columns = help_columns, .column_count = HF_COUNT(help_columns), .indent = 2};
}

/* Help wraps in a pipe too. */
static hf_status finish_table(struct text_table *table, hf_error *err)
{
    unsigned width = table->call->width;
    table->call->width = width ? width : HELP_WIDTH;
    hf_status status = text_table_finish(table, err);
    table->call->width = width;
    return status;
}

static void print_heading(struct invocation *call, const char *heading)
{
    print(call, "\n%s%s%s\n", style_code(call, STYLE_BOLD), heading, style_code(call, STYLE_PLAIN));
}

hf_status print_overview(struct invocation *call, hf_error *err)
{
    static const char *const headings[] = {
        [GROUP_LOOK] = "Look at files", [GROUP_ASK] = "Ask as HBase would",
        [GROUP_CHECK] = "Check",        [GROUP_MAKE] = "Make",
        [GROUP_SHIP] = "Ship",          [GROUP_SHELL] = "In the shell",
    };
    if (!call->shell)
        print(call, "hfsh reads, checks and writes Apache HBase's HFiles.\n\n"
                    "usage: hfsh COMMAND [ARG...]     run one command\n"
                    "       hfsh [PATH]               open the shell\n"
                    "       hfsh [PATH] -c 'A; B'     run the shell's commands\n"
                    "       hfsh [PATH] SCRIPT        run them from a file\n"
                    "       hfsh --version\n");
    for (size_t group = 0; group < HF_COUNT(headings); group++) {
        struct text_table table = help_table(call);
        print_heading(call, headings[group]);
        for (const struct command *const *command = command_table; *command; command++) {
            if ((*command)->group != group)
                continue;
            text_table_add(&table, "%-8s", (*command)->name);
            text_table_add(&table, "%s", (*command)->summary);
        }
        HF_TRY(finish_table(&table, err));
    }
    print(call, "\n`%shelp COMMAND` gives options and examples. The manual is hfsh(1).\n",
          call->shell ? "" : "hfsh ");
    return HF_OK;
}

static void add_option(struct text_table *table, const struct option_spec *spec)
{
    char letter[] = {'-', spec->letter, ',', ' ', '\0'};
    text_table_add(table, "%s--%s%s%s", spec->letter ? letter : "", spec->name,
                   spec->value ? " " : "", spec->value ? spec->value : "");
    hf_buffer help = {0};
    hf_buffer_append_text(&help, spec->help);
    for (size_t i = 0; spec->choices && spec->choices[i]; i++)
        hf_buffer_printf(&help, "%s%s", i ? ", " : ": ", spec->choices[i]);
    text_table_add(table, "%s%s", keep_text(table->call, &help), spec->repeats ? " (repeats)" : "");
}

static hf_status print_options(struct invocation *call, const struct command *command, bool general,
                               hf_error *err)
{
    struct text_table table = help_table(call);
    struct option_walk walk = {.command = command};
    for (const struct option_spec *spec; (spec = option_walk_next(&walk));)
        if ((walk.list == MAX_OPTION_LISTS) == general)
            add_option(&table, spec);
    if (table.field_count)
        print_heading(call, general ? "General options" : "Options");
    return finish_table(&table, err);
}

hf_status print_command_help(struct invocation *call, const struct command *command, hf_error *err)
{
    const char *program = call->shell || command->shell_only ? "" : "hfsh ";
    print(call, "usage: %s%s%s%s\n\n%s.\n", program, command->name, command->arguments ? " " : "",
          command->arguments ? command->arguments : "", command->summary);
    if (command->details) {
        size_t length = strlen(command->details);
        print(call, "%s%s", command->details, command->details[length - 1] == '\n' ? "" : "\n");
    }
    HF_TRY(print_options(call, command, false, err));
    if (!command->shell_only && !command->raw_arguments)
        HF_TRY(print_options(call, command, true, err));
    print_heading(call, "Examples");
    for (const char *line = command->examples; line && *line;) {
        size_t length = strcspn(line, "\n");
        print(call, "  %s%.*s\n", program, (int)length, line);
        line += length + (line[length] == '\n');
    }
    print(call, "\nThe manual is %s.\n", command->manual);
    return HF_OK;
}

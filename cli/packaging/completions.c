/* Prints the completions for bash, zsh or fish, from the command table. */
#include <ctype.h>

#include "cli/options/arguments.h"
#include "cli/shell/shell.h"
#include "core/findings/findings.h"

/* The command at or after *position that runs outside the shell, or NULL. */
static const struct command *next_command(size_t *position)
{
    while (command_table[*position] && command_table[*position]->shell_only)
        ++*position;
    return command_table[(*position)++];
}

/* What may be typed in one place: any of the words, a path, or text that only the user knows. */
struct value {
    enum value_kind kind;
    const char *const *choices;
};

static struct value value_of(const struct option_spec *spec)
{
    return (struct value){spec->kind, spec->choices};
}

static struct value argument_of(const struct command *command)
{
    return (struct value){.kind = command->raw_arguments ? VALUE_PATH : command->arg_kinds[0]};
}

static bool is_path(struct value value)
{
    return value.kind == VALUE_PATH || value.kind == VALUE_SHELL_PATH;
}

static bool has_words(struct value value)
{
    return value.choices || value.kind == VALUE_COMMAND || value.kind == VALUE_FINDING;
}

static void print_words(struct value value)
{
    for (size_t i = 0; value.choices && value.choices[i]; i++) {
        putchar(' ');
        for (const char *letter = value.choices[i]; *letter; letter++)
            putchar(tolower((unsigned char)*letter));
    }
    for (size_t i = 0; value.kind == VALUE_FINDING && hf_finding_kinds[i].id; i++)
        printf(" %s", hf_finding_kinds[i].id);
    const struct command *command;
    for (size_t at = 0; value.kind == VALUE_COMMAND && (command = next_command(&at));)
        printf(" %s", command->name);
}

/* For use between single quotes. A backslash goes before each of `special`. */
static void print_quoted(const char *text, const char *special)
{
    for (; *text; text++) {
        if (*text == '\'')
            printf("'\\''");
        else
            printf(strchr(special, *text) ? "\\%c" : "%c", *text);
    }
}

/* A command that parses its own arguments has no options to offer. */
static const struct option_spec *next_option(struct option_walk *walk)
{
    const struct option_spec *spec = walk->command->raw_arguments ? NULL : option_walk_next(walk);
    /* Of two with one name, the first counts. */
    while (spec && find_option(walk->command, spec->name) != spec)
        spec = option_walk_next(walk);
    return spec;
}

/* ---- bash ---- */

static void print_bash_answer(struct value value)
{
    if (has_words(value)) {
        printf(") words='");
        print_words(value);
        printf("' ;;\n");
    } else {
        printf(is_path(value) ? ") compopt -o default ;;\n" : ") ;;\n");
    }
}

static void print_bash_command(const struct command *command, const char *name)
{
    const struct option_spec *spec;
    for (struct option_walk walk = {.command = command}; (spec = next_option(&walk));) {
        if (!spec->value)
            continue;
        printf("    %s,--%s,*", name, spec->name);
        if (spec->letter)
            printf(" | %s,-%c,*", name, spec->letter);
        print_bash_answer(value_of(spec));
    }
    printf("    %s,*,-*) words='", name);
    for (struct option_walk walk = {.command = command}; (spec = next_option(&walk));)
        printf(" --%s", spec->name);
    printf("' ;;\n    %s,*", name);
    print_bash_answer(*name ? argument_of(command) : (struct value){.kind = VALUE_COMMAND});
}

static void print_bash(void)
{
    const struct command *command;
    printf("_hfsh() {\n"
           "    local word=$2 previous=$3 command='' each words='' commands='");
    print_words((struct value){.kind = VALUE_COMMAND});
    printf(" '\n"
           "    for each in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
           "        [[ -n $command || $commands != *\" $each \"* ]] || command=$each\n"
           "    done\n"
           "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD-2]}\n"
           "    case $command,$previous,$word in\n");
    for (size_t at = 0; (command = next_command(&at));)
        print_bash_command(command, command->name);
    print_bash_command(shell_launcher(), "");
    printf("    esac\n"
           "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"${word,,}\")\n"
           "    [[ -n $command || ${#COMPREPLY[@]} -gt 0 ]] || compopt -o default\n"
           "}\n"
           "complete -F _hfsh hfsh\n");
}

/* ---- zsh ---- */

static void print_zsh_action(struct value value)
{
    if (has_words(value)) {
        putchar('(');
        print_words(value);
        putchar(')');
    } else {
        printf(is_path(value) ? "_files" : " ");
    }
}

static void print_zsh_options(const struct command *command)
{
    const struct option_spec *spec;
    printf("_arguments -S");
    for (struct option_walk walk = {.command = command}; (spec = next_option(&walk));) {
        const char *joined = !spec->value ? "" : spec->bare ? "=-" : "=";
        printf(" \\\n        %s", spec->repeats ? "'*'" : "");
        if (spec->letter)
            printf("{-%c%s,--%s%s}'[", spec->letter, spec->value ? "+" : "", spec->name, joined);
        else
            printf("'--%s%s[", spec->name, joined);
        print_quoted(spec->help, "[]\\");
        putchar(']');
        if (spec->value) {
            printf(spec->bare ? "::" : ":");
            print_quoted(spec->value, ":");
            putchar(':');
            print_zsh_action(value_of(spec));
        }
        putchar('\'');
    }
}

static void print_zsh(void)
{
    const struct command *command;
    printf("#compdef hfsh\n\nlocal context state state_descr line\ntypeset -A opt_args\n"
           "local -a subcommands=(\n");
    for (size_t at = 0; (command = next_command(&at));) {
        printf("    '%s:", command->name);
        print_quoted(command->summary, "");
        printf("'\n");
    }
    printf(")\n\n");
    print_zsh_options(shell_launcher());
    printf(" \\\n        '(-)1: :->first' '(-)*:: :->rest' && return\n\n"
           "case $state,$line[1] in\n"
           "first,*)\n    _describe command subcommands || _files ;;\n");
    for (size_t at = 0; (command = next_command(&at));) {
        printf("rest,%s)\n    ", command->name);
        print_zsh_options(command);
        printf(" \\\n        '*:argument:");
        print_zsh_action(argument_of(command));
        printf("' ;;\n");
    }
    printf("esac\n");
}

/* ---- fish ---- */

static void begin_fish_line(const struct command *command)
{
    if (command == shell_launcher())
        printf("complete -c hfsh -n __fish_use_subcommand");
    else
        printf("complete -c hfsh -n '__fish_seen_subcommand_from %s'", command->name);
}

static void print_fish_value(struct value value)
{
    printf(is_path(value) ? " -F" : " -f");
    if (has_words(value)) {
        printf(" -a '");
        print_words(value);
        putchar('\'');
    }
}

static void end_fish_line(const char *description)
{
    printf(" -d '");
    print_quoted(description, "\\");
    printf("'\n");
}

static void print_fish_options(const struct command *command)
{
    const struct option_spec *spec;
    for (struct option_walk walk = {.command = command}; (spec = next_option(&walk));) {
        begin_fish_line(command);
        printf(" -l %s%s", spec->name, spec->value && !spec->bare ? " -r" : "");
        if (spec->letter)
            printf(" -s %c", spec->letter);
        if (spec->value)
            print_fish_value(value_of(spec));
        end_fish_line(spec->help);
    }
}

static void print_fish(void)
{
    const struct command *command;
    print_fish_options(shell_launcher());
    for (size_t at = 0; (command = next_command(&at));) {
        begin_fish_line(shell_launcher());
        printf(" -a %s", command->name);
        end_fish_line(command->summary);
        begin_fish_line(command);
        print_fish_value(argument_of(command));
        putchar('\n');
        print_fish_options(command);
    }
}

int main(int argc, char **argv)
{
    const char *shell = argc == 2 ? argv[1] : "";
    if (strcmp(shell, "bash") == 0) {
        print_bash();
    } else if (strcmp(shell, "zsh") == 0) {
        print_zsh();
    } else if (strcmp(shell, "fish") == 0) {
        print_fish();
    } else {
        fprintf(stderr, "usage: completions bash|zsh|fish\n");
        return EXIT_TROUBLE;
    }
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_OK : EXIT_TROUBLE;
}

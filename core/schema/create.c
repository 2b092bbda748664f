/* The shell's `create` as a schema: its arguments, and finding it in a script. */
#include <strings.h>

#include "core/base/escape.h"
#include "core/base/text.h"
#include "core/io/lines.h"
#include "core/schema/names.h"
#include "core/schema/schema_draft.h"

#define MOST_FAMILIES 1000
#define WORD_LETTERS "abcdefghijklmnopqrstuvwxyz_0123456789"

/* A string or a hash that names a family. */
typedef struct {
    const hf_ruby_value *argument;
    hf_bytes name;
} family_argument;

typedef HF_ARRAY(family_argument) family_arguments;

static hf_status sort_arguments(family_arguments *families, hf_schema_draft *draft,
                                const hf_ruby_value *argument, hf_error *err)
{
    for (; argument; argument = argument->next) {
        draft->fault = argument->source;
        const hf_ruby_value *name =
            argument->kind == HF_RUBY_HASH ? hf_ruby_member(argument, "NAME") : argument;
        if (argument->kind == HF_RUBY_ARRAY)
            HF_TRY(sort_arguments(families, draft, argument->first, err));
        else if (!name)
            HF_TRY(hf_draft_read_settings(&draft->settings, draft, argument, false, err));
        else if (families->count == MOST_FAMILIES)
            return hf_fail(err, HF_EDATA, "there are more than %d families", MOST_FAMILIES);
        else if (name->kind == HF_RUBY_STRING)
            HF_TRY(HF_ARRAY_PUSH(families, ((family_argument){argument, name->text}), err));
        else if (name->kind != HF_RUBY_NIL)
            return hf_fail(err, HF_EDATA, "expected a family's name in quotes");
    }
    return HF_OK;
}

/* Of a family that is given again, a hash adds to the settings and a bare name clears them. */
static hf_status add_family(hf_schema_draft *draft, const family_arguments *families, size_t first,
                            hf_setting_list *list, hf_error *err)
{
    hf_bytes name = families->items[first].name;
    list->count = 0;
    for (size_t i = 0; i < families->count; i++) {
        const hf_ruby_value *argument = families->items[i].argument;
        if (!hf_bytes_equal(families->items[i].name, name))
            continue;
        if (i < first)
            return HF_OK;
        if (argument->kind == HF_RUBY_STRING)
            list->count = 0;
        else
            HF_TRY(hf_draft_read_settings(list, draft, argument, true, err));
    }
    hf_family family = {.name = name, .settings = hf_settings_keep(list, draft->arena)};
    return HF_ARRAY_PUSH(&draft->families, family, err);
}

static hf_status read_arguments(hf_schema_draft *draft, const hf_ruby_value *arguments,
                                hf_error *err)
{
    draft->source = HF_FROM_CREATE;
    if (!arguments || arguments->kind != HF_RUBY_STRING)
        return hf_fail(err, HF_EDATA, "expected a table in quotes");
    hf_table_name name = hf_table_name_parse(arguments->text);
    if (!hf_table_name_is_valid(name))
        return hf_fail(err, HF_EDATA, "HBase allows no table named '%s'",
                       hf_show(arguments->text).text);
    draft->table = hf_table_name_text(draft->arena, name);

    family_arguments families = {0};
    hf_setting_list list = {0};
    hf_status status = sort_arguments(&families, draft, arguments->next, err);
    for (size_t i = 0; status == HF_OK && i < families.count; i++)
        status = add_family(draft, &families, i, &list, err);
    free(families.items);
    free(list.items);
    return status < 0 ? status : hf_arena_check(draft->arena, err);
}

/* ---- Scripts ---- */

/* The arguments, if the statement calls this command: `name 't'`, `name('t')` or `x = name 't'`. */
static const char *arguments_of(const char *statement, const char *command)
{
    const char *equals = hf_ruby_after_blanks(statement + strspn(statement, WORD_LETTERS));
    if (*equals == '=')
        statement = hf_ruby_after_blanks(equals + 1);
    if (strncasecmp(statement, command, strlen(command)) != 0)
        return NULL;
    const char *arguments = hf_ruby_after_blanks(statement + strlen(command));
    bool is_quoted = (*arguments && strchr("'\"(", *arguments)) ||
                     hf_starts_with(arguments, "\xE2\x80"); /* a curled quote, to be refused */
    return is_quoted ? arguments : NULL;
}

/* Quotes are followed only within a line, since what the shell printed need not close them. */
static const char *statement_end(const char *at)
{
    if (hf_starts_with(at, "=begin")) {
        const char *end = strstr(at, "\n=end");
        return end ? end + 1 : at + strlen(at);
    }
    for (char quote = 0; *at && *at != '\n' && (quote || (*at != ';' && *at != '#')); at++) {
        if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '\'' || *at == '"'))
            quote = *at;
    }
    return at;
}

static const char *statement_from(const char *at)
{
    while (*(at = hf_ruby_after_gap(at)) == ';')
        at++;
    return at;
}

/* Arguments that a missing comma, or a terminal's line break, has cut off from their statement. */
static bool is_stray(const char *statement)
{
    hf_bytes text = hf_bytes_at(statement, (size_t)(statement_end(statement) - statement));
    return strchr("{}[]'\",", *statement) ||
           (isupper((uint8_t)*statement) && hf_text_holds(text, "=>"));
}

static hf_status read_create(hf_schema_draft *draft, const char **at, hf_error *err)
{
    if (draft->table)
        return hf_fail_fix(err, HF_EDATA, "keep the statement of one table",
                           "a second `create` starts here");
    hf_ruby reader = {.at = *at, .arena = draft->arena};
    hf_ruby_value *arguments;
    hf_status status = hf_ruby_arguments(&arguments, &reader, err);
    *at = reader.at;
    if (status < 0) {
        draft->fault = reader.at;
        return status;
    }
    HF_TRY(read_arguments(draft, arguments, err));
    draft->fault = statement_from(reader.at);
    if (!*draft->fault || !is_stray(draft->fault))
        return HF_OK;
    return hf_fail_fix(err, HF_EDATA, "end the line before it with a comma",
                       "this is no part of the `create` above it");
}

static hf_status read_script(hf_schema_draft *draft, const char *at, hf_error *err)
{
    for (at = hf_ruby_after_prompt(hf_ruby_after_blanks(at)); *(at = statement_from(at));) {
        const char *arguments = arguments_of(at, "create");
        draft->fault = at;
        if (arguments) {
            at = arguments;
            HF_TRY(read_create(draft, &at, err));
        } else if (draft->table && (arguments_of(at, "alter") || arguments_of(at, "alter_async"))) {
            return hf_fail_fix(err, HF_EDATA, "give what `describe` prints after it",
                               "`alter` is not supported");
        } else {
            at = statement_end(at);
        }
    }
    draft->fault = NULL;
    return draft->table ? HF_OK : HF_END;
}

hf_status hf_create_parse(hf_schema_draft *draft, hf_bytes text, hf_error *err)
{
    const char *script = hf_lines_join(text, draft->arena);
    if (!script)
        return hf_fail_memory(err);
    hf_status status = read_script(draft, script, err);
    return status < 0 ? hf_in_line(status, hf_line_number(script, draft->fault), err) : status;
}

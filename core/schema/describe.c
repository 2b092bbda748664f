/*
 * The text of the shell's `describe`: Ruby hashes, some lines around them, and line breaks wherever
 * a terminal put them, even inside a word. So the lines are joined first and parsed as one.
 *
 *   1.0 on   Table t is ENABLED / t, {TABLE_ATTRIBUTES => {...}} / COLUMN FAMILIES DESCRIPTION /
 *            {NAME => 'f', ...} for each family / N row(s)
 *   0.9x     DESCRIPTION ENABLED / 't', {NAME => 'f', ...}, ... true / N row(s)
 *   0.92     the same around {NAME => 't', FAMILIES => [{NAME => 'f', ...}, ...]}
 */
#include "core/base/escape.h"
#include "core/base/text.h"
#include "core/io/lines.h"
#include "core/schema/schema_draft.h"

typedef struct {
    hf_schema_draft *draft;
    hf_buffer joined;
    HF_ARRAY(size_t) line_starts; /* in `joined`, for every line of the text */
    hf_setting_list family_settings;
} parser;

static hf_bytes without_suffix(hf_bytes line, hf_bytes suffix)
{
    if (line.len >= suffix.len &&
        hf_bytes_equal(hf_bytes_after(line, line.len - suffix.len), suffix))
        line.len -= suffix.len;
    return line;
}

/* The name in "Table NAME is ENABLED", or nothing. */
static hf_bytes heading_name(hf_bytes line)
{
    if (!hf_bytes_starts_with(line, HF_LITERAL("Table ")))
        return HF_NO_BYTES;
    hf_bytes rest = hf_bytes_after(line, strlen("Table "));
    hf_bytes name = without_suffix(rest, HF_LITERAL(" is ENABLED"));
    name = without_suffix(name, HF_LITERAL(" is DISABLED"));
    return name.len < rest.len ? name : HF_NO_BYTES;
}

static bool is_two_column_heading(hf_bytes line)
{
    return hf_bytes_starts_with(line, HF_LITERAL("DESCRIPTION")) && hf_text_holds(line, " ENABLED");
}

bool hf_has_describe_heading(hf_bytes text)
{
    hf_lines lines = {.rest = text};
    for (hf_bytes line; hf_lines_next(&line, &lines);)
        if (heading_name(hf_bytes_trim(line)).len || is_two_column_heading(hf_bytes_trim(line)))
            return true;
    return false;
}

/* Whether the text is empty, or is what the shell says of a table that does not exist. */
static bool says_no_table(hf_lines lines)
{
    bool blank = true;
    bool absent = false;
    for (hf_bytes line; hf_lines_next(&line, &lines);) {
        if (hf_text_holds(line, "NAME =>"))
            return false;
        blank &= hf_bytes_trim(line).len == 0;
        absent |= hf_text_holds(line, "Unknown table") || hf_text_holds(line, "does not exist") ||
                  hf_text_holds(line, "TableNotFoundException");
    }
    return blank || absent;
}

/* Joins the lines from the heading to the count of rows, or all lines if there is no heading. */
static hf_status join_lines(parser *p, hf_lines lines, hf_error *err)
{
    bool headed = false;
    bool ended = false;
    bool has_second_column = false;
    for (hf_bytes line; hf_lines_next(&line, &lines);) {
        line = hf_bytes_trim(line);
        hf_bytes name = heading_name(line);
        if (name.len || is_two_column_heading(line)) {
            if (headed)
                return hf_in_line(hf_fail_fix(err, HF_EDATA, "keep the description of one table",
                                              "a second description starts here"),
                                  lines.number, err);
            headed = true;
            has_second_column = name.len == 0;
            if (name.len)
                p->draft->table = (const char *)hf_arena_copy(p->draft->arena, name).ptr;
            for (size_t i = 0; i < p->line_starts.count; i++)
                p->line_starts.items[i] = 0;
            p->joined.len = 0;
            line = HF_NO_BYTES;
        } else if (has_second_column && line.len) {
            line = without_suffix(line, HF_LITERAL(" true"));
            line = hf_bytes_trim(without_suffix(line, HF_LITERAL(" false")));
            has_second_column = false;
        } else if (!headed || hf_bytes_starts_with(line, HF_LITERAL("# "))) {
            line = hf_line_without_comment(line);
        }
        ended |= headed && hf_text_holds(line, " row(s)");
        HF_TRY(HF_ARRAY_PUSH(&p->line_starts, p->joined.len, err));
        if (!ended)
            hf_buffer_append(&p->joined, line);
    }
    p->draft->source = headed ? HF_FROM_DESCRIBE : HF_FROM_HASHES;
    return hf_buffer_check(&p->joined, err);
}

static int64_t line_at(const parser *p, size_t position)
{
    size_t line = 0;
    position -= position > 0 && position == p->joined.len;
    while (line < p->line_starts.count && p->line_starts.items[line] <= position)
        line++;
    return (int64_t)line;
}

/* A hash that has a NAME describes a family, unless it holds families. Others are the table's. */
static hf_status read_hash(parser *p, const hf_ruby_value *hash, hf_error *err)
{
    hf_schema_draft *draft = p->draft;
    draft->fault = hash->source;
    if (hash->kind != HF_RUBY_HASH)
        return hf_fail(err, HF_EDATA, "expected a family in braces");
    const hf_ruby_value *name = hf_ruby_member(hash, "NAME");
    const hf_ruby_value *families = hf_ruby_member(hash, "FAMILIES");
    if (name && !families) {
        p->family_settings.count = 0;
        HF_TRY(hf_draft_read_settings(&p->family_settings, draft, hash, true, err));
        hf_family family = {.name = name->text,
                            .settings = hf_settings_keep(&p->family_settings, draft->arena)};
        return HF_ARRAY_PUSH(&draft->families, family, err);
    }
    if (name)
        draft->table = hf_ruby_text(name);
    else if (hf_ruby_member(hash, "VERSIONS"))
        return hf_fail(err, HF_EDATA, "expected a NAME in this family");
    for (const hf_ruby_value *each = families ? families->first : NULL; each; each = each->next)
        HF_TRY(read_hash(p, each, err));
    return hf_draft_read_settings(&draft->settings, draft, hash, false, err);
}

/* What lies between hashes is the shell's talk, unless it holds settings or a family's name. */
static const char *find_stray(const hf_schema_draft *draft, hf_bytes between)
{
    static const char *const signs[] = {"=> '", "=>'", "SPLITS", "', '", "','", "\", \"", "\",\""};
    size_t count = draft->source == HF_FROM_HASHES ? HF_COUNT(signs) : 1;
    const uint8_t *stray = NULL;
    for (size_t i = 0; !stray && i < count; i++)
        stray = hf_find_text(between, hf_bytes_of(signs[i]));
    /* After a hash, a comma leads to another. */
    hf_bytes rest = hf_bytes_trim(between);
    if (!stray && draft->families.count && rest.len > 1 && rest.ptr[0] == ',')
        stray = rest.ptr;
    return (const char *)stray;
}

static hf_status read_hashes(parser *p, hf_ruby *reader, hf_error *err)
{
    hf_schema_draft *draft = p->draft;
    if (*reader->at == '\'') {
        hf_bytes name = hf_bytes_at(reader->at + 1, strcspn(reader->at + 1, "'"));
        draft->table = (const char *)hf_arena_copy(draft->arena, name).ptr;
    }
    for (;;) {
        const char *brace = strchrnul(reader->at, '{');
        draft->fault = find_stray(draft, hf_bytes_at(reader->at, (size_t)(brace - reader->at)));
        if (draft->fault)
            return hf_fail_fix(err, HF_EDATA,
                               "give all of a `create`, or of what `describe` prints",
                               "expected an earlier { at \"%s\"",
                               hf_show_within(hf_bytes_of(draft->fault), 30).text);
        if (!*brace)
            return hf_arena_check(draft->arena, err);
        reader->at = brace;
        hf_ruby_value *hash;
        HF_TRY(hf_ruby_operand(&hash, reader, err));
        HF_TRY(read_hash(p, hash, err));
    }
}

static hf_status parse_joined(parser *p, hf_error *err)
{
    const char *text = hf_buffer_text(&p->joined);
    hf_ruby reader = {.at = text, .arena = p->draft->arena, .as_printed = true};
    hf_status status = read_hashes(p, &reader, err);
    if (status == HF_OK)
        return HF_OK;
    if (reader.awaited)
        hf_error_advise(err, "the description is cut short; copy all that `describe` prints");
    const char *fault = p->draft->fault ? p->draft->fault : reader.at;
    return hf_in_line(status, line_at(p, (size_t)(fault - text)), err);
}

hf_status hf_describe_parse(hf_schema_draft *draft, hf_bytes text, hf_error *err)
{
    hf_lines lines = {.rest = hf_with_plain_spaces(text, draft->arena)};
    HF_TRY(hf_arena_check(draft->arena, err));
    if (says_no_table(lines))
        return hf_fail_at(err, HF_EDATA, HF_SCHEMA_ABSENT, -1,
                          "the file is empty, or says that the table does not exist");
    parser p = {.draft = draft};
    hf_status status = join_lines(&p, lines, err);
    if (status == HF_OK)
        status = parse_joined(&p, err);
    hf_buffer_release(&p.joined);
    free(p.line_starts.items);
    free(p.family_settings.items);
    return status;
}

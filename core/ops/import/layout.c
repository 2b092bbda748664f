/*
 * How a file is laid out: lines to skip, a title, a header, the separator. That follows from its
 * start alone, so every slice of a file is read as the whole is.
 */
#include "core/base/text.h"
#include "core/io/lines.h"
#include "core/ops/import/ambiguity.h"
#include "core/ops/import/sample.h"

#define MOST_COMPARED_NAMES 1000

struct reading {
    hf_row_layout *layout;
    hf_row_rules *rules;
    hf_arena *arena;
    hf_buffer text;
    hf_splitter line; /* its rest is what has not been taken of the text */
    hf_sample sample;
};

/*
 * Passes over --skip-lines, which counts as an editor does, and blank lines. What follows them is
 * then the splitter's rest, with a whole chunk after it.
 */
static hf_status skip_lines(struct reading *reading, hf_chunks *chunks, hf_error *err)
{
    hf_splitter *line = &reading->line;
    int64_t *above = &reading->layout->lines_above;
    chunks->dialect = HF_WHOLE_LINES;
    for (bool is_fresh = false;;) {
        hf_bytes rest = line->rest;
        hf_status split = hf_splitter_next(line, err);
        HF_TRY(hf_only_fatal(split));
        if (split == HF_OK) {
            if ((uint64_t)*above < reading->rules->options->skip_lines ||
                hf_splitter_line_is_blank(line)) {
                ++*above, is_fresh = false;
                continue;
            }
            line->rest = rest;
            if (is_fresh)
                return HF_OK;
        }
        HF_TRY(hf_chunks_unread(chunks, rest, err));
        hf_status status = hf_chunks_next(&reading->text, chunks, err);
        if (status != HF_OK)
            return status;
        hf_splitter_start(line, hf_buffer_bytes(&reading->text), HF_WHOLE_LINES);
        is_fresh = true;
    }
}

/* A header that has the columns' own names, but elsewhere, would put values in the wrong ones. */
static hf_status check_order(const hf_bytes *names, size_t count, const hf_columns *columns,
                             hf_error *err)
{
    for (const hf_field_use *use = columns->uses; use < columns->uses + columns->use_count; use++) {
        if (use->field < count && hf_field_names(names[use->field], &use->key))
            continue;
        for (size_t i = 0; i < HF_MIN(count, MOST_COMPARED_NAMES); i++) {
            if (hf_field_names(names[i], &use->key))
                return hf_fail_fix(
                    err, HF_EDATA,
                    "list --columns in the header's order; if they are meant so, use "
                    "--skip-lines in place of --header",
                    "the header has \"%s\" in field %zu, but %s is to come from field %zu",
                    hf_show(names[i]).text, i + 1, hf_show_column(&use->key).text, use->field + 1);
        }
    }
    return HF_OK;
}

static hf_status fail_unnamed(hf_error *err)
{
    return hf_fail_fix(err, HF_EUSAGE,
                       "add --columns HBASE_ROW_KEY,f:q,... or, if the first line names them, "
                       "--header",
                       "import needs to know what each field is");
}

static hf_status name_columns(hf_row_rules *rules, const hf_bytes *names, size_t count,
                              hf_arena *arena, hf_error *err)
{
    if (rules->names) {
        bool same = count == rules->columns.field_count;
        for (size_t i = 0; same && i < count; i++)
            same = hf_field_is(names[i], rules->names[i]);
        return same ? HF_OK
                    : hf_fail_fix(err, HF_EDATA, "import files with other columns on their own",
                                  "the header differs from that of the first file");
    }
    HF_TRY(hf_rules_name_columns(rules, names, count, arena, err));
    rules->names = hf_arena_array(arena, count, sizeof *rules->names);
    for (size_t i = 0; rules->names && i < count; i++)
        rules->names[i] = hf_arena_copy(arena, hf_bytes_trim(names[i]));
    return hf_arena_check(arena, err);
}

/* pandas writes its index under no name. One that only numbers the lines is no likely row key. */
static hf_status check_index(const hf_sample *sample, size_t header, const hf_row_rules *rules,
                             hf_error *err)
{
    hf_bytes assumed = rules->columns.assumed_row_key;
    if (!assumed.ptr || assumed.len > 0 || rules->options->as_is || header + 1 == sample->count ||
        !hf_field_is_among(sample->lines[header + 1].first, "0,1,\"0\",\"1\""))
        return HF_OK;
    return hf_fail_fix(err, HF_EDATA, "name the row key with --row-key, or add --as-is to use it",
                       "the first field has no name, and seems only to number the lines");
}

static hf_status read_names(struct reading *reading, size_t at, hf_error *err)
{
    hf_row_layout *layout = reading->layout;
    hf_row_rules *rules = reading->rules;
    hf_splitter *line = &reading->line;
    size_t count = reading->sample.lines[at].extent;
    hf_splitter_start(line, reading->sample.lines[at].text, reading->sample.dialect);
    HF_TRY(hf_splitter_next(line, err));
    if (line->count > HF_MAX_FIELDS && !rules->options->columns)
        count = line->count; /* which is refused */
    const hf_bytes *names = line->fields.items;
    layout->header = hf_arena_copy(reading->arena, line->line);
    layout->is_padded = line->count > count;
    if (!rules->options->columns) {
        HF_TRY(name_columns(rules, names, count, reading->arena, err));
        return check_index(&reading->sample, at, rules, err);
    }
    layout->first_field = names[0].len == 0 && count > rules->columns.most_fields;
    count -= layout->first_field;
    layout->advice = count > rules->columns.most_fields ? HF_LIST_EVERY_FIELD : NULL;
    return check_order(names + layout->first_field, count, &rules->columns, err);
}

static hf_status take_header(struct reading *reading, hf_error *err)
{
    hf_row_layout *layout = reading->layout;
    hf_sample *sample = &reading->sample;
    size_t at;
    HF_TRY(hf_dialect_from_header(sample, &at, reading->line.rest, layout->lines_above,
                                  reading->rules, err));
    if (sample->count == 0)
        return hf_fail(err, HF_EDATA, "the header has no names");
    HF_TRY(hf_in_line(read_names(reading, at, err), sample->lines[at].number, err));
    layout->lines_above += sample->lines[at].number - 1 + reading->line.lines_read;
    return hf_sample_take(sample, reading->line.rest, sample->dialect, reading->rules, err);
}

/* What `export` wrote leaves nothing to guess. HF_END if the first line is no such header. */
static hf_status take_exported_header(struct reading *reading, hf_error *err)
{
    const hf_import_options *options = reading->rules->options;
    hf_splitter *line = &reading->line;
    hf_bytes text = line->rest;
    bool may_be = !options->columns && !options->as_is && options->header != HF_HEADER_ABSENT;
    for (const char *separator = ",\t"; *separator && may_be; separator++) {
        hf_dialect dialect = {(uint8_t)*separator, .quoted = true,
                              .inner_quotes = *separator == '\t',
                              .trimmed = options->dialect.trimmed};
        if (options->names_separator && options->dialect.separator != dialect.separator)
            continue;
        hf_splitter_start(line, text, dialect);
        hf_status status = hf_splitter_next(line, err);
        HF_TRY(hf_only_fatal(status));
        if (status != HF_OK ||
            (line->count > 1 && hf_bytes_starts_with(line->fields.items[1], HF_LITERAL(" "))) ||
            !hf_names_are_exported(line->fields.items, line->count, &options->naming))
            continue;
        HF_TRY(name_columns(reading->rules, line->fields.items, line->count, reading->arena, err));
        reading->layout->dialect = dialect;
        reading->layout->header = hf_arena_copy(reading->arena, line->line);
        reading->layout->lines_above += line->lines_read;
        return hf_arena_check(reading->arena, err);
    }
    line->rest = text;
    return HF_END;
}

/* HF_END if the file is not one of JSON lines. */
static hf_status take_json_names(struct reading *reading, hf_error *err)
{
    hf_row_rules *rules = reading->rules;
    const hf_import_options *options = rules->options;
    bool is_json = !options->columns && hf_starts_json_record(reading->line.rest);
    if (is_json ? rules->names != NULL : rules->positions != NULL)
        return hf_fail_fix(err, HF_EDATA, "import each kind on its own",
                           "some inputs are JSON lines, and others delimited text");
    if (!is_json)
        return HF_END;
    reading->layout->dialect = HF_WHOLE_LINES;
    return rules->positions ? HF_OK
                            : hf_json_name_columns(rules, reading->line.rest, reading->arena, err);
}

static hf_status number_fields(struct reading *reading, hf_error *err)
{
    hf_row_rules *rules = reading->rules;
    size_t count;
    HF_TRY(hf_dialect_count_fields(&count, &reading->sample, reading->line.rest, rules, err));
    char *commas = hf_arena_array(reading->arena, count + 1, 1);
    if (!commas)
        return hf_fail_memory(err);
    /* A field without a name is called by its number. */
    *rules->numbered = memset(commas, ',', count);
    return hf_columns_parse(&rules->columns, commas, &rules->options->naming, reading->arena, err);
}

static hf_status settle_by_sample(struct reading *reading, hf_error *err)
{
    hf_row_layout *layout = reading->layout;
    const hf_row_rules *rules = reading->rules;
    hf_sample *sample = &reading->sample;
    const hf_import_options *options = rules->options;
    hf_bytes start = reading->line.rest;
    int64_t lines_above = layout->lines_above;
    if (rules->numbered && !options->columns && options->header != HF_HEADER_PRESENT)
        HF_TRY(number_fields(reading, err));
    hf_status status = options->header == HF_HEADER_PRESENT || !options->columns
                           ? take_header(reading, err)
                           : hf_dialect_from_columns(sample, &layout->advice, reading->line.rest,
                                                     rules, reading->arena, err);
    bool is_unnamed = !options->columns && options->header != HF_HEADER_PRESENT &&
                      !options->naming.catalog && !rules->columns.is_exported;
    if (!options->columns && (is_unnamed || status < 0) && !hf_is_fatal(status))
        HF_TRY(hf_refuse_other_json(start, lines_above, err));
    if (is_unnamed && !hf_is_fatal(status))
        return fail_unnamed(err);
    HF_TRY(status);
    layout->dialect = sample->dialect;
    layout->dialect.quoted |= rules->columns.is_exported;
    layout->dialect.inner_quotes = rules->columns.is_exported && layout->dialect.separator == '\t';
    if (!rules->options->as_is) {
        size_t most = rules->columns.field_count + layout->first_field;
        layout->is_padded |= 2 * hf_sample_count(sample, 0, most + 1, most) > sample->count;
        HF_TRY(hf_check_first_lines(sample, layout, rules, err));
    }
    return hf_arena_check(reading->arena, err);
}

static hf_status settle(struct reading *reading, hf_chunks *chunks, hf_error *err)
{
    hf_status status = take_json_names(reading, err);
    if (status == HF_END)
        status = take_exported_header(reading, err);
    HF_TRY(status == HF_END ? settle_by_sample(reading, err) : status);
    return hf_chunks_unread(chunks, reading->line.rest, err);
}

hf_status hf_row_layout_read(hf_row_layout *layout, hf_row_rules *rules, hf_chunks *chunks,
                             hf_arena *arena, hf_error *err)
{
    struct reading reading = {.layout = layout, .rules = rules, .arena = arena};
    *layout = (hf_row_layout){.dialect = rules->options->dialect};
    hf_status status = skip_lines(&reading, chunks, err);
    if (status == HF_OK)
        status = settle(&reading, chunks, err);
    if (hf_is_data_fault(status) || (status < 0 && err->line > 0))
        err->line = layout->lines_above + HF_MAX(err->line, 1);
    chunks->dialect = layout->dialect;
    hf_buffer_release(&reading.text);
    hf_splitter_release(&reading.line);
    return status == HF_END ? HF_OK : status;
}

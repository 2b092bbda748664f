/* What `versions` prints: each stored cell of a row with its verdict. */
#include <inttypes.h>

#include "cli/commands/info/dataset_report.h"
#include "cli/commands/versions/versions.h"
#include "cli/output/json_stream.h"
#include "cli/output/text_table.h"
#include "core/base/json.h"
#include "core/base/number.h"
#include "core/schema/names.h"
#include "core/time/timestamp.h"
#include "core/view/mob.h"
#include "core/view/partitions.h"

#define ROWS_PER_FLUSH 500
#define LONGEST_VALUE 200
#define TIMESTAMP_DIGITS 19

enum {
    TIMELINE_COLUMN_COUNT = 5
};

static const struct text_column timeline_columns[TIMELINE_COLUMN_COUNT] = {
    {.title = "COLUMN", .flexible = true},
    {.title = "TIMESTAMP", .flexible = true, .min_width = TIMESTAMP_DIGITS},
    {.title = "VALUE", .flexible = true},
    {.title = "FILE", .flexible = true},
    {.title = "VERDICT", .flexible = true, .min_width = 16},
};

static const struct text_column legend_columns[] = {
    {.title = "FILE", .flexible = true},
    {.title = "SEQID", .right_aligned = true},
    {.title = "PATH"},
};

struct timeline {
    struct invocation *call;
    const struct query_request *request;
    struct text_table table;
    struct json_stream json;
    const char **labels; /* by rank, of the files that were named */
    hf_buffer text;
    uint64_t stored, shown;
    hf_judged_visitor *visit;
    hf_buffer row;   /* the last that has a heading */
    hf_error misfit; /* the first; it does not stop the list, which may explain it */
};

/* The names that HBase gives are random, so their start tells them apart. */
static const char *label_of(struct timeline *report, hf_origin origin)
{
    const hf_store_file *file = origin.file;
    if (!file)
        return origin.name && strchr(origin.name, '/') ? "WAL" : origin.name;
    const hf_dataset *dataset = report->request->dataset;
    const char **label = &report->labels[file->rank];
    if (*label)
        return *label;
    hf_store_name name = hf_store_name_parse(file->name);
    bool is_random =
        (name.is_hfile || name.is_link || name.is_reference) && name.file.len >= RANDOM_NAME_LENGTH;
    if (dataset->layout == HF_LAYOUT_DIRECTORY)
        *label = safe_text(report->call, path_in_dataset(dataset, file->path));
    else if (is_random)
        *label = safe_bytes(report->call, hf_bytes_at(name.file.ptr, SHORT_NAME_LENGTH));
    else
        *label = safe_text(report->call, file->name);
    return *label;
}

static void add_text(struct timeline *report, enum style style)
{
    text_table_add_styled(&report->table, style, "%s", hf_buffer_text(&report->text));
    report->text.len = 0;
}

static hf_status note_misfit(hf_status status, struct timeline *report, const hf_error *err)
{
    if (status == HF_EDATA && report->misfit.status == HF_OK)
        report->misfit = *err;
    return status == HF_EDATA ? HF_OK : status;
}

static hf_status append_value(struct timeline *report, const hf_cell *cell, hf_error *err)
{
    const hf_cell_style *style = &report->request->style;
    hf_buffer *out = &report->text;
    hf_bytes mob_file;
    hf_cell cut = *cell;
    if (!hf_catalog_column(style->catalog, &cell->key))
        cut.value.len = HF_MIN(cut.value.len, LONGEST_VALUE);
    hf_status status = HF_OK;
    if (hf_type_is_marker(cell->key.type))
        hf_buffer_printf(out, "(%s)", hf_type_name(cell->key.type));
    else if (hf_mob_file_name(&mob_file, cell))
        hf_buffer_append_text(out, "(in a MOB file)");
    else
        status = hf_format_value(out, style, &cut, err);
    bool is_cut = cut.value.len < cell->value.len || out->len > 4 * LONGEST_VALUE;
    if (out->len > 4 * LONGEST_VALUE)
        for (out->len = 4 * LONGEST_VALUE; (out->ptr[out->len] & 0xC0) == 0x80; out->len--)
            continue;
    if (is_cut)
        hf_buffer_printf(out, "... (%s)", hf_show_size(cell->value.len).text);
    hf_buffer_append_text(out, status == HF_EDATA ? " (not of its type)" : "");
    return note_misfit(status, report, err);
}

static hf_status begin_row(struct timeline *report, hf_bytes row, hf_error *err)
{
    struct invocation *call = report->call;
    const hf_cell_style *style = &report->request->style;
    if (!style->catalog || hf_bytes_equal(row, hf_buffer_bytes(&report->row)))
        return HF_OK;
    HF_TRY(text_table_finish(&report->table, err));
    report->table =
        (struct text_table){call, timeline_columns, .column_count = TIMELINE_COLUMN_COUNT};
    HF_TRY(note_misfit(hf_format_row(&report->text, style, row, HF_PRINT_WORD, err), report, err));
    print(call, "%s%s%s%s\n", report->row.len ? "\n" : "", style_code(call, STYLE_BOLD),
          hf_buffer_text(&report->text), style_code(call, STYLE_PLAIN));
    report->text.len = 0;
    hf_buffer_set(&report->row, row);
    return hf_buffer_check(&report->row, err);
}

static hf_status explain_rows(hf_row_range rows, void *state, hf_error *err)
{
    struct timeline *report = state;
    hf_query query = report->request->query;
    query.selection.rows = rows;
    return hf_dataset_explain(report->request->dataset, &query, report->visit, report, err);
}

static hf_status finish(struct timeline *report, hf_status status, hf_error *err)
{
    text_table_release(&report->table);
    hf_buffer_release(&report->text);
    hf_buffer_release(&report->row);
    if (status < 0 || report->misfit.status == HF_OK)
        return status;
    *err = report->misfit;
    return hf_in_file(HF_EDATA, report->request->dataset->path, err);
}

static bool is_shown(const hf_judged_cell *judged)
{
    return judged->verdict.kind == HF_VERDICT_SHOWN && !judged->skipped_by;
}

static hf_status add_line(const hf_judged_cell *judged, void *state, hf_error *err)
{
    struct timeline *report = state;
    const struct query_request *request = report->request;
    const hf_key *key = &judged->cell->key;
    hf_buffer *text = &report->text;
    if (report->stored == request->cell_limit)
        return HF_END;
    HF_TRY(begin_row(report, key->row, err));
    report->shown += is_shown(judged);
    enum style style = is_shown(judged)               ? STYLE_GREEN
                       : judged->skipped_by           ? STYLE_RED
                       : hf_type_is_marker(key->type) ? STYLE_YELLOW
                                                      : STYLE_PLAIN;
    hf_format_name(text, &request->style, key->family);
    hf_buffer_append_byte(text, ':');
    hf_format_qualifier(text, &request->style, key);
    add_text(report, STYLE_PLAIN);
    hf_shown meaning = hf_show_timestamp_meaning(key->timestamp);
    text_table_add(&report->table, "%" PRId64 "%s%s", key->timestamp, meaning.text[0] ? " " : "",
                   meaning.text);
    HF_TRY(append_value(report, judged->cell, err));
    add_text(report, style);
    text_table_add(&report->table, "%s", label_of(report, judged->origin));
    append_verdict(text, judged, request->dataset->schema, label_of(report, judged->cause));
    add_text(report, style);
    HF_TRY(hf_buffer_check(text, err));
    return ++report->stored % ROWS_PER_FLUSH ? HF_OK : text_table_flush(&report->table, err);
}

static hf_status print_legend(const struct timeline *report, hf_error *err)
{
    const hf_dataset *dataset = report->request->dataset;
    struct invocation *call = report->call;
    struct text_table table = {
        .call = call, .columns = legend_columns, .column_count = HF_COUNT(legend_columns)};
    for (size_t i = 0; i < dataset->files.count && dataset->layout != HF_LAYOUT_FILE; i++) {
        const hf_store_file *file = dataset->files.items[i];
        if (!report->labels[file->rank])
            continue;
        text_table_add(&table, "%s", report->labels[file->rank]);
        text_table_add(&table, "%s", show_file_seqid(dataset, file).text);
        text_table_add(&table, "%s", safe_text(call, file->target));
    }
    if (table.field_count)
        print(call, "\n");
    return text_table_finish(&table, err);
}

static hf_status print_timeline(struct timeline *report, hf_error *err)
{
    const struct query_request *request = report->request;
    struct invocation *call = report->call;
    report->labels =
        hf_arena_array(&call->arena, request->dataset->files.count, sizeof *report->labels);
    if (!report->labels)
        return hf_fail_memory(err);
    HF_TRY(hf_query_each_range(&request->query, explain_rows, report, err));
    HF_TRY(text_table_flush(&report->table, err));
    print(call, "%s(%s %s, %s shown%s)%s\n", style_code(call, STYLE_DIM),
          hf_show_amount(report->stored, "cell").text,
          report->stored == request->cell_limit ? "listed" : "stored",
          hf_show_count(report->shown).text,
          request->dataset->schema || !report->stored ? ""
                                                      : "; without a schema, no VERSIONS or TTL",
          style_code(call, STYLE_PLAIN));
    return print_legend(report, err);
}

hf_status print_versions(struct invocation *call, const struct query_request *request,
                         hf_error *err)
{
    struct timeline report = {
        .call = call,
        .request = request,
        .table = {.call = call, .columns = timeline_columns, .column_count = TIMELINE_COLUMN_COUNT},
        .visit = add_line,
    };
    return finish(&report, print_timeline(&report, err), err);
}

static json_t *json_origin(hf_origin origin)
{
    return origin.name ? hf_json_of_text(origin.file ? origin.file->target : origin.name) : NULL;
}

static json_t *json_version(struct timeline *report, const hf_judged_cell *judged)
{
    const hf_cell *cell = judged->cell;
    const hf_verdict *verdict = &judged->verdict;
    hf_timestamp_class class = hf_timestamp_classify(cell->key.timestamp);
    bool has_expired =
        verdict->kind == HF_VERDICT_EXPIRED || verdict->kind == HF_VERDICT_EXPIRED_BY_TAG;
    bool is_masked = verdict->kind == HF_VERDICT_MASKED;
    hf_buffer *reason = &report->text;
    reason->len = 0;
    append_verdict(reason, judged, report->request->dataset->schema,
                   judged->cause.file ? judged->cause.file->name : judged->cause.name);
    uint8_t type[HF_KEY_ENDING_MAX];
    size_t type_length = (size_t)(hf_store_type(type, cell->key.type) - type);
    return json_pack(
        "{so so so so? sb so so so so ss so so* so* so* so*}", "family",
        hf_json_of_bytes(cell->key.family), "qualifier", hf_json_of_bytes(cell->key.qualifier),
        "timestamp", json_exact(cell->key.timestamp), "date",
        class.kind == HF_TIMESTAMP_DATE ? json_string(hf_show_iso_date(class.time, class.unit).text)
                                        : NULL,
        "inverted", class.inverted, "type", hf_json_of_bytes(hf_bytes_at(type, type_length)),
        "value", hf_json_of_bytes(cell->value), "seqid", json_exact((int64_t)cell->seqid), "file",
        json_origin(judged->origin), "verdict", verdict_id(judged), "reason",
        hf_json_of_text(hf_buffer_text(reason)), "cause_file", json_origin(judged->cause),
        "marker_type", is_masked ? json_string(hf_type_name(verdict->marker_type)) : NULL,
        "marker_timestamp", is_masked ? json_exact(verdict->time) : NULL, "expired_at",
        has_expired ? json_exact(verdict->time) : NULL);
}

/* Of text that is JSON already. NULL for a lack of memory. */
static json_t *take_json(hf_buffer *text)
{
    json_t *value;
    hf_error ignored;
    hf_json_parse(&value, hf_buffer_bytes(text), JSON_ALLOW_NUL, NULL, &ignored);
    text->len = 0;
    return value;
}

static hf_status add_types(json_t **object, struct timeline *report, const hf_cell *cell,
                           hf_error *err)
{
    const hf_cell_style *style = &report->request->style;
    const hf_field *field = hf_catalog_column(style->catalog, &cell->key);
    hf_buffer *text = &report->text;
    text->len = 0;
    hf_json_put(object, "row", hf_json_of_bytes(cell->key.row));
    hf_status status = hf_format_row(text, style, cell->key.row, HF_PRINT_JSON, err);
    if (status == HF_OK)
        hf_json_put(object, "key", take_json(text));
    HF_TRY(note_misfit(status, report, err));
    if (!field || cell->key.type != HF_TYPE_PUT)
        return HF_OK;
    text->len = 0;
    hf_json_put(object, "name", hf_json_of_text(hf_field_name(field)));
    status = hf_format_value(text, style, cell, err);
    if (status == HF_OK)
        hf_json_put(object, "decoded", hf_json_of_text(hf_buffer_text(text)));
    return note_misfit(status, report, err);
}

/* Not before the first cell, so that a read that cannot start prints nothing. */
static hf_status begin_json(struct timeline *report, hf_error *err)
{
    if (report->json.count)
        return HF_OK;
    const hf_selection *selection = &report->request->query.selection;
    json_t *head = json_pack("{so}", "row",
                             selection->one_row ? hf_json_of_bytes(selection->row) : json_null());
    return json_stream_begin(&report->json, head, "cells", err);
}

static hf_status add_object(const hf_judged_cell *judged, void *state, hf_error *err)
{
    struct timeline *report = state;
    if (report->json.count == report->request->cell_limit)
        return HF_END;
    HF_TRY(begin_json(report, err));
    json_t *object = json_version(report, judged);
    if (report->request->style.catalog && add_types(&object, report, judged->cell, err) < 0) {
        json_decref(object);
        return hf_error_status(err);
    }
    return json_stream_add(&report->json, object, err);
}

hf_status print_versions_json(struct invocation *call, const struct query_request *request,
                              hf_error *err)
{
    struct timeline report = {
        .call = call, .request = request, .json.call = call, .visit = add_object};
    hf_status status = hf_query_each_range(&request->query, explain_rows, &report, err);
    if (status == HF_OK)
        status = begin_json(&report, err);
    HF_TRY(finish(&report, status, err));
    json_stream_end(&report.json);
    return HF_OK;
}

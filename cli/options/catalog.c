#include "cli/options/catalog.h"

#include "cli/options/dataset.h"
#include "cli/options/options.h"
#include "cli/output/output.h"
#include "core/base/text.h"
#include "core/rows/layout.h"
#include "core/rows/phoenix.h"
#include "core/text/format.h"

const struct option_spec catalog_options[] = {
    {"catalog", "FILE", "names and types for the key's parts and the columns", .kind = VALUE_PATH},
    {"no-catalog", .help = "go by no catalog, not even Phoenix's"},
    {0},
};

const struct option_spec key_options[] = {
    {"key", "NAME=VALUE", "rows whose key has this part, under every salt", .kind = VALUE_KEY_PART,
     .repeats = true},
    {0},
};

static const char *name_of_table(struct invocation *call, const hf_dataset *dataset)
{
    const char *name = dataset && dataset->table ? dataset->table : option_text(call, "table");
    if (!name && call->table && call->table->table.schema)
        name = call->table->table.schema->table;
    if (!name && dataset && dataset->schema)
        name = dataset->schema->table;
    return name ? name : call->table_name;
}

static bool runs_phoenix(const hf_schema *schema)
{
    for (size_t i = 0; schema && i < schema->settings.count; i++) {
        if (strstr(schema->settings.items[i].value, "org.apache.phoenix."))
            return true;
    }
    return false;
}

static hf_status ask_phoenix(hf_catalog **out, struct invocation *call, const hf_dataset *dataset,
                             enum catalog_search search, hf_error *err)
{
    hf_open_options logs = {0};
    HF_TRY(read_log_options(&logs, call, err));
    hf_status status = hf_phoenix_catalog(
        out, dataset, hf_logs_as_asked(logs.no_wal, false, logs.wal_dir), &call->arena, err);
    if (status >= 0 || hf_is_fatal(status) || search == SEARCH_PHOENIX)
        return status;
    /* Its count of rows, for one, would depend on whether a read had failed. */
    if (status != HF_EUNSUPPORTED && runs_phoenix(dataset->own_schema)) {
        hf_error_advise(err, "--no-catalog reads the table's cells without SYSTEM.CATALOG");
        return status;
    }
    note(call, "%s: %s; going by its cells, and not Phoenix's rows", err->path, err->message);
    return HF_OK;
}

static hf_status find_catalog(hf_catalog **out, const char **file, struct invocation *call,
                              const hf_dataset *dataset, enum catalog_search search, hf_error *err)
{
    HF_TRY(options_exclude(call, "catalog", "no-catalog", err));
    if (option_given(call, "no-catalog") && !option_typed(call, "catalog"))
        return HF_OK;
    if (option_given(call, "key"))
        search = SEARCH_PHOENIX;
    const char *path = option_text(call, "catalog");
    if (!path && search >= SEARCH_CONFIG)
        path = hf_catalog_file_of(name_of_table(call, dataset), &call->arena);
    *file = path;
    HF_TRY(hf_arena_check(&call->arena, err));
    if (path)
        return hf_catalog_read(out, call->context, path, &call->arena, err);
    return dataset && search > SEARCH_CONFIG ? ask_phoenix(out, call, dataset, search, err) : HF_OK;
}

hf_status settle_catalog(struct invocation *call, const hf_dataset *dataset,
                         enum catalog_search search, hf_error *err)
{
    if (call->catalog)
        return HF_OK;
    hf_catalog *catalog = NULL;
    struct known_catalog *known = hf_arena_array(&call->arena, 1, sizeof *known);
    if (!known)
        return hf_fail_memory(err);
    HF_TRY(find_catalog(&catalog, &known->path, call, dataset, search, err));
    known->catalog = catalog;
    call->catalog = known;
    return HF_OK;
}

static bool may_name_fields(const struct invocation *call)
{
    bool may = option_given(call, "row") && strchr(option_text(call, "row"), '=');
    size_t position = 0;
    for (const char *text; (text = option_next(call, "column", &position));)
        may |= !strchr(text, ':');
    for (size_t i = 1; call->command->arg_kinds[1] == VALUE_ROW && i < call->arg_count; i++)
        may |= i == 1 ? strchr(call->args[i], '=') != NULL : !strchr(call->args[i], ':');
    return may;
}

hf_status settle_catalog_early(struct invocation *call, enum catalog_search search, hf_error *err)
{
    if (option_given(call, "catalog") || option_given(call, "no-catalog"))
        return settle_catalog(call, NULL, search, err);
    if (!may_name_fields(call))
        return HF_OK;
    /* Only what can be read twice is opened for its name. A failure shows when it is read. */
    hf_entry entry;
    hf_dataset *dataset = NULL;
    hf_dataset_options how = {.detail = HF_DETAIL_REGIONS, .table = option_text(call, "table")};
    hf_status status = hf_stat(&entry, call->context, call->args[0], &call->arena, err);
    if (status == HF_OK && entry.kind == HF_ENTRY_DIRECTORY)
        status = hf_dataset_build_member(&dataset, call->context, call->args[0], how, err);
    HF_TRY(hf_only_fatal(status));
    status = settle_catalog(call, dataset, search, err);
    hf_dataset_free(dataset);
    return status;
}

enum catalog_search search_for_cells(const struct invocation *call)
{
    int format = option_choice(call, "format",
                               option_given(call, "json") ? HF_FORMAT_JSONL : HF_FORMAT_TABLE);
    return format == HF_FORMAT_TABLE   ? SEARCH_PHOENIX_IF_READABLE
           : format == HF_FORMAT_JSONL ? SEARCH_CONFIG
                                       : SEARCH_NOWHERE;
}

const hf_catalog *catalog_for_cells(const struct invocation *call)
{
    return search_for_cells(call) != SEARCH_NOWHERE || option_given(call, "catalog")
               ? catalog_of(call)
               : NULL;
}

hf_parse_options typed_value_options(const struct invocation *call)
{
    return (hf_parse_options){(hf_time_unit)option_choice(call, "time-unit", HF_TIME_MS),
                              .text_is_typed = true};
}

/* A comma belongs to the value unless another part's name follows it. */
static size_t term_length(const hf_catalog *catalog, const char *text)
{
    for (const char *comma = text; (comma = strchr(comma, ',')); comma++) {
        hf_bytes name = {(const uint8_t *)comma + 1, strcspn(comma + 1, "=,")};
        const hf_field *field = hf_catalog_field(catalog, hf_bytes_trim(name));
        if (field && field->is_key && name.ptr[name.len] == '=')
            return (size_t)(comma - text);
    }
    return strlen(text);
}

typedef HF_ARRAY(hf_key_term) term_list;

static hf_status add_terms(term_list *terms, const hf_catalog *catalog, const char *text,
                           hf_error *err)
{
    for (;; text++) {
        hf_key_term term;
        size_t length = term_length(catalog, text);
        HF_TRY(hf_key_term_parse(&term, catalog, hf_bytes_at(text, length), err));
        HF_TRY(HF_ARRAY_PUSH(terms, term, err));
        if (!*(text += length))
            return HF_OK;
    }
}

static hf_status build_row(hf_buffer *row, struct invocation *call, const term_list *terms,
                           hf_error *err)
{
    const hf_catalog *catalog = catalog_of(call);
    hf_bytes texts[HF_MOST_KEY_PARTS];
    for (size_t i = 0; i < catalog->key_count; i++) {
        size_t count = 0;
        for (size_t j = 0; j < terms->count; j++)
            if (terms->items[j].part == catalog->key[i])
                texts[i] = terms->items[j].text, count++;
        if (count != 1)
            return hf_fail_fix(err, HF_EUSAGE,
                               "a row needs each part once; to read by leading parts, use --key",
                               "the key part %s is %s", hf_field_name(catalog->key[i]),
                               count ? "given twice" : "missing");
    }
    hf_parse_options options = typed_value_options(call);
    return hf_in_argument(hf_key_build(row, catalog, texts, &options, err), err);
}

hf_status typed_row(hf_bytes *row, struct invocation *call, const char *what, const char *text,
                    hf_error *err)
{
    const hf_catalog *catalog = catalog_of(call);
    size_t length = strcspn(text, "=");
    const hf_field *first =
        catalog && text[length] ? hf_catalog_field(catalog, hf_bytes_at(text, length)) : NULL;
    if (!first || !first->is_key)
        return typed_bytes(row, call, what, text, err);
    term_list terms = {0};
    hf_buffer built = {0};
    hf_status status = add_terms(&terms, catalog, text, err);
    if (status == HF_OK)
        status = build_row(&built, call, &terms, err);
    *row = hf_arena_copy(&call->arena, hf_buffer_bytes(&built));
    free(terms.items);
    hf_buffer_release(&built);
    if (status == HF_EUSAGE)
        hf_error_prefix(err, "%s", what);
    return status < 0 ? status : hf_arena_check(&call->arena, err);
}

hf_status typed_column(hf_column *column, struct invocation *call, const char *text, hf_error *err)
{
    return hf_catalog_parse_column(column, catalog_of(call), hf_bytes_of(text), &call->arena, err);
}

hf_status read_key_ranges(hf_query *query, struct invocation *call, const hf_dataset *dataset,
                          hf_error *err)
{
    const hf_catalog *catalog = catalog_of(call);
    if (!option_given(call, "key"))
        return HF_OK;
    if (!catalog)
        return hf_fail_fix(err, HF_EUSAGE, "give --catalog FILE; `hfsh catalog PATH` drafts one",
                           "--key needs a catalog, to say what the parts of the key are");
    hf_parse_options options = typed_value_options(call);
    term_list terms = {0};
    hf_status status = HF_OK;
    size_t position = 0;
    for (const char *text; status == HF_OK && (text = option_next(call, "key", &position));)
        status = add_terms(&terms, catalog, text, err);
    if (status == HF_OK)
        status = hf_query_select_key(query, catalog, terms.items, terms.count, &options, dataset,
                                     &call->arena, err);
    free(terms.items);
    return about_option(status, "key", err);
}

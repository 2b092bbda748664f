/* From the user's text to a statement, and from that to record batches. */
#include <ctype.h>

#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/rows/sql/database.h"

#define LONGEST_QUERY HF_MIB

static hf_status extract(duck_handle *statements, size_t *count, hf_sql *sql, const char *text,
                         hf_error *err)
{
    *count = hf_duck.extract_statements(sql->connection, text, statements);
    const char *message = *count ? NULL : hf_duck.extract_statements_error(*statements);
    if (*count)
        return HF_OK;
    return message && *message ? hf_sql_fail(sql, message, err)
                               : hf_fail(err, HF_EUSAGE, "the query is empty");
}

static hf_status count_statements(size_t *count, hf_sql *sql, const char *text, hf_error *err)
{
    duck_handle statements = NULL;
    hf_status status = extract(&statements, count, sql, text, err);
    hf_duck.destroy_extracted(&statements);
    return status;
}

/* Those before the last are run: DuckDB makes several of a PIVOT. */
static hf_status prepare_once(duck_handle *statement, hf_sql *sql, const char *text, hf_error *err)
{
    duck_handle statements = NULL;
    size_t count;
    hf_status status = extract(&statements, &count, sql, text, err);
    for (size_t i = 0; status == HF_OK && i < count; i++) {
        duck_result result = {0};
        hf_duck.destroy_prepare(statement);
        if (hf_duck.prepare_extracted_statement(sql->connection, statements, i, statement) != 0)
            status = hf_sql_fail(sql, hf_duck.prepare_error(*statement), err);
        else if (i + 1 < count)
            status = hf_sql_execute(&result, sql, *statement, false, err);
        hf_duck.destroy_result(&result);
    }
    hf_duck.destroy_extracted(&statements);
    return status;
}

static hf_status prepare_text(duck_handle *statement, hf_sql *sql, const char *text, hf_error *err)
{
    for (;;) {
        sql->missing = NULL;
        hf_status status = prepare_once(statement, sql, text, err);
        if (status != HF_EUSAGE || !sql->missing)
            return status;
        hf_error later;
        status = hf_sql_add_view(sql, text, &later);
        if (status < 0)
            *err = later, sql->excerpt = NULL;
        if (status != HF_OK)
            return hf_error_status(err);
    }
}

static bool is_nested(int type)
{
    return (type >= DUCK_LIST && type <= DUCK_MAP) || type == DUCK_UNION || type == DUCK_ARRAY;
}

/* What goes before and after a column, or NULL if it can stay as it is. */
static const char *const *cast_for(int type, hf_sql_purpose purpose)
{
    static const char *const text[] = {"CAST(", " AS VARCHAR)"};
    static const char *const json[] = {"CAST(to_json(", ") AS VARCHAR)"};
    static const char *const decimal[] = {"CAST(", " AS DECIMAL(38))"};
    /* DuckDB would write these as doubles. */
    if (purpose == HF_SQL_FOR_PARQUET)
        return type == DUCK_HUGEINT || type == DUCK_UHUGEINT ? decimal : NULL;
    if (is_nested(type))
        return purpose == HF_SQL_FOR_TEXT ? json : NULL;
    bool is_known = type <= DUCK_DATE || (type >= DUCK_HUGEINT && type <= DUCK_TIMESTAMP_NS) ||
                    type == DUCK_TIMESTAMP_TZ;
    return is_known ? NULL : text;
}

/* Without the semicolons at its end, and with a line end for any comment there. */
static void append_subquery(hf_buffer *out, const char *query)
{
    size_t length = strlen(query);
    while (length && (isspace((uint8_t)query[length - 1]) || query[length - 1] == ';'))
        length--;
    hf_buffer_printf(out, "FROM (%.*s\n)", (int)length, query);
}

static bool append_casts(hf_buffer *out, duck_handle statement, hf_sql_purpose purpose)
{
    bool has_casts = false;
    for (uint64_t i = 0; i < hf_duck.prepared_statement_column_count(statement); i++) {
        const char *const *cast =
            cast_for(hf_duck.prepared_statement_column_type(statement, i), purpose);
        const char *name = hf_duck.prepared_statement_column_name(statement, i);
        has_casts |= cast != NULL;
        hf_buffer_printf(out, "%s%s#%ju%s AS ", i ? ", " : "SELECT ", cast ? cast[0] : "",
                         (uintmax_t)i + 1, cast ? cast[1] : "");
        hf_sql_quote(out, hf_bytes_of(name && *name ? name : "_"), '"');
        hf_duck.free((void *)name);
    }
    hf_buffer_append_byte(out, ' ');
    return has_casts;
}

static hf_status refuse_statement(hf_sql *sql, hf_error *err)
{
    sql->excerpt = NULL;
    return hf_fail_fix(err, HF_EUSAGE, "write one SELECT, and send its result to a file with -o",
                       "only a single query is run, which changes nothing");
}

/* Before 1.5.2, DuckDB's TRY can give another row's value, or spoil a column, with no error. */
static hf_status check_try(const char *query, hf_error *err)
{
    const char *version = hf_duck.library_version();
    if (strverscmp(version, "v1.5.2") >= 0)
        return HF_OK;
    hf_regex *call;
    bool is_used;
    HF_TRY(hf_regex_compile(&call, hf_bytes_of("\\btry\\s*\\("), HF_REGEX_ANY_CASE, err));
    hf_status status = hf_regex_matches(&is_used, call, hf_bytes_of(query), err);
    hf_regex_free(call);
    if (status < 0 || !is_used)
        return status;
    return hf_fail_fix(err, HF_EUNSUPPORTED, "use TRY_CAST or CASE, or libduckdb 1.5.2 or later",
                       "TRY() can give wrong values in DuckDB %s", version);
}

/* What can stand in a FROM is one query. Nothing else may run, so that is tried on the text. */
static hf_status prepare_users(duck_handle *statement, hf_sql *sql, const char *query,
                               hf_buffer *text, hf_error *err)
{
    size_t count, ignored;
    if (strlen(query) > LONGEST_QUERY || !hf_utf8_valid(hf_bytes_of(query)))
        return hf_fail(err, HF_EUSAGE, "a query must be UTF-8, and at most 1 MiB");
    HF_TRY(check_try(query, err));
    HF_TRY(hf_sql_note_own_files(sql, query, err));
    HF_TRY(count_statements(&count, sql, query, err));
    append_subquery(text, query);
    hf_status status = count_statements(&ignored, sql, hf_buffer_text(text), err);
    HF_TRY(hf_buffer_check(text, err));
    HF_TRY(hf_only_fatal(status));
    const char *start = query + strspn(query, " \t\r\n");
    sql->gave_plan = status < 0 && count == 1 && strncasecmp(start, "explain", 7) == 0 &&
                     !strcasestr(start, "analy");
    if (status < 0 && !sql->gave_plan)
        return refuse_statement(sql, err);
    sql->excerpt = NULL;
    return prepare_text(statement, sql, query, err);
}

/* *types, if given, becomes those of the query's own columns. */
static hf_status prepare(duck_handle *statement, int **types, hf_sql *sql, const char *query,
                         hf_sql_purpose purpose, const char *const around[2], hf_buffer *text,
                         hf_error *err)
{
    HF_TRY(prepare_users(statement, sql, query, text, err));
    if (sql->gave_plan && purpose != HF_SQL_FOR_TEXT)
        return refuse_statement(sql, err);
    size_t count = hf_duck.prepared_statement_column_count(*statement);
    if (types && !(*types = hf_arena_array(&sql->arena, count, sizeof **types)))
        return hf_fail_memory(err);
    for (size_t i = 0; types && i < count; i++)
        (*types)[i] = hf_duck.prepared_statement_column_type(*statement, i);
    hf_buffer_set(text, hf_bytes_of(around[0]));
    if (!append_casts(text, *statement, purpose) && !*around[0])
        return HF_OK;
    append_subquery(text, query);
    hf_buffer_append_text(text, around[1]);
    const char *whole = hf_buffer_text(text);
    HF_TRY(hf_buffer_check(text, err));
    return prepare_text(statement, sql, whole, err);
}

hf_status hf_sql_prepare(duck_handle *statement, hf_sql *sql, const char *query,
                         hf_sql_purpose purpose, const char *before, const char *after,
                         hf_error *err)
{
    hf_buffer text = {0};
    hf_status status =
        prepare(statement, NULL, sql, query, purpose, (const char *[]){before, after}, &text, err);
    hf_buffer_release(&text);
    return status;
}

bool hf_sql_gave_plan(const hf_sql *sql)
{
    return sql->gave_plan;
}

/* ---- Results ---- */

typedef struct {
    hf_arrow_reader base;
    hf_sql *sql;
    duck_handle statement, arrow_options;
    duck_result result;
    bool has_started, has_ended;
    hf_arena arena;
} result_reader;

static hf_status check_outcome(hf_sql *sql, duck_handle failure, hf_error *err)
{
    hf_status status = failure ? hf_sql_fail(sql, hf_duck.error_data_message(failure), err) : HF_OK;
    hf_duck.destroy_error_data(&failure);
    return status;
}

static hf_status read_again(result_reader *self, hf_error *err)
{
    hf_duck.destroy_result(&self->result);
    hf_duck.query(self->sql->connection, "SET threads = 1", NULL);
    HF_TRY(hf_sql_execute(&self->result, self->sql, self->statement, true, err));
    for (duck_handle chunk; (chunk = hf_duck.fetch_chunk(self->result));)
        hf_duck.destroy_data_chunk(&chunk);
    const char *message = hf_duck.result_error(&self->result);
    return message ? hf_sql_fail(self->sql, message, err) : HF_OK;
}

/* While DuckDB streams, a failure on another thread can come as a bare interruption. */
static hf_status fail_while_streaming(result_reader *self, const char *message, hf_error *err)
{
    hf_status status = hf_sql_fail(self->sql, message, err);
    if (status != HF_EUSAGE || !hf_starts_with(err->message, "INTERRUPT"))
        return status;
    status = read_again(self, err);
    if (status < 0 && status != HF_EUSAGE)
        return status;
    return hf_fail_fix(err, HF_EDATA, "run it again with --threads 1 to see why",
                       "the query failed, and DuckDB did not keep the reason");
}

static hf_status next_chunk(hf_arrow_reader *base, struct ArrowArray *batch, hf_error *err)
{
    result_reader *self = (result_reader *)base;
    batch->release = NULL;
    HF_TRY(hf_context_check(self->sql->options.context, err));
    if (!self->has_started)
        HF_TRY(hf_sql_execute(&self->result, self->sql, self->statement, true, err));
    self->has_started = true;
    duck_handle chunk = self->has_ended ? NULL : hf_duck.fetch_chunk(self->result);
    self->has_ended = !chunk;
    if (!chunk) {
        const char *message = hf_duck.result_error(&self->result);
        return message ? fail_while_streaming(self, message, err) : HF_END;
    }
    duck_handle failure = hf_duck.data_chunk_to_arrow(self->arrow_options, chunk, batch);
    hf_duck.destroy_data_chunk(&chunk);
    return check_outcome(self->sql, failure, err);
}

static void free_result(hf_arrow_reader *base)
{
    result_reader *self = (result_reader *)base;
    hf_duck.destroy_arrow_options(&self->arrow_options);
    hf_duck.destroy_result(&self->result);
    hf_duck.destroy_prepare(&self->statement);
    hf_arena_release(&self->arena);
    free(self);
}

static hf_status read_columns(result_reader *self, const int *own_types, hf_sql_purpose purpose,
                              hf_error *err)
{
    size_t count = hf_duck.prepared_statement_column_count(self->statement);
    duck_handle *types = hf_arena_array(&self->arena, count, sizeof *types);
    const char **names = hf_arena_array(&self->arena, count, sizeof *names);
    if (!types || !names)
        return hf_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        types[i] = hf_duck.prepared_statement_column_logical_type(self->statement, i);
        names[i] = hf_duck.prepared_statement_column_name(self->statement, i);
    }
    struct ArrowSchema schema;
    duck_handle failure =
        hf_duck.to_arrow_schema(self->arrow_options, types, names, count, &schema);
    for (size_t i = 0; i < count; i++) {
        hf_duck.destroy_logical_type(&types[i]);
        hf_duck.free((void *)names[i]);
    }
    HF_TRY(check_outcome(self->sql, failure, err));
    hf_arrow_column *columns;
    hf_status status = hf_arrow_schema_read(&columns, &count, &schema, &self->arena, err);
    schema.release(&schema);
    HF_TRY(status);
    for (size_t i = 0; i < count; i++) {
        columns[i].is_whole |= own_types[i] == DUCK_HUGEINT;
        columns[i].is_json = purpose == HF_SQL_FOR_TEXT && is_nested(own_types[i]);
    }
    self->base.columns = columns;
    self->base.column_count = count;
    return HF_OK;
}

static hf_status start_result(result_reader *self, const char *query, hf_sql_purpose purpose,
                              hf_error *err)
{
    hf_buffer text = {0};
    int *types = NULL;
    hf_status status = prepare(&self->statement, &types, self->sql, query, purpose,
                               (const char *[]){"", ""}, &text, err);
    hf_buffer_release(&text);
    HF_TRY(status);
    hf_duck.connection_get_arrow_options(self->sql->connection, &self->arrow_options);
    return read_columns(self, types, purpose, err);
}

hf_status hf_sql_query(hf_arrow_reader **out, hf_sql *sql, const char *query,
                       hf_sql_purpose purpose, hf_error *err)
{
    result_reader *self = malloc(sizeof *self);
    *out = NULL;
    if (!self)
        return hf_fail_memory(err);
    *self = (result_reader){{next_chunk, .free = free_result}, .sql = sql};
    hf_status status = start_result(self, query, purpose, err);
    if (status < 0)
        free_result(&self->base);
    else
        *out = &self->base;
    return status;
}

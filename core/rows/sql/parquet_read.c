/*
 * Parquet files as a query. DuckDB reads each under an alias in the private directory, a link or a
 * copy, so that no name of the user's is taken for a pattern or a URL.
 */
#include <errno.h>
#include <fcntl.h>
#include <strings.h>
#include <unistd.h>

#include "core/base/number.h"
#include "core/io/path.h"
#include "core/rows/sql/database.h"
#include "core/rows/sql/parquet_checksums.h"

#define MAGIC "PAR1"
#define PIECE_SIZE HF_MIB
#define NULL_PARTITION "__HIVE_DEFAULT_PARTITION__"
#define READ_PARQUET "read_parquet(%s, hive_partitioning = false, union_by_name = true)"

hf_status hf_is_parquet(bool *is_parquet, const hf_text_input *input, hf_context *context,
                        hf_error *err)
{
    const char *ending = strrchr(input->path, '.');
    *is_parquet = ending && strcasecmp(ending, ".parquet") == 0;
    /* Hive's files have no ending. Asking a server about any other would slow every import. */
    bool has_ending = ending && !strchr(ending, '/');
    if (*is_parquet || input->size < 2 * strlen(MAGIC) ||
        (has_ending && hf_path_is_remote(input->path)))
        return HF_OK;
    uint8_t start[sizeof MAGIC - 1], end[sizeof start];
    hf_source *source;
    HF_TRY(hf_source_open(&source, context, input->path, err));
    hf_status status = hf_source_read(source, input->size - sizeof end, end, sizeof end, err);
    if (status == HF_OK && memcmp(end, MAGIC, sizeof end) == 0) {
        status = hf_source_read(source, 0, start, sizeof start, err);
        *is_parquet = status == HF_OK && memcmp(start, MAGIC, sizeof start) == 0;
    }
    hf_source_free(source);
    return status;
}

static hf_status copy_file(const hf_sql_file *file, hf_context *context, hf_error *err)
{
    int copy = open(file->alias, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (copy < 0)
        return hf_fail_errno(err, errno, "make a temporary file", file->alias);
    hf_stream *stream = NULL;
    uint8_t *piece = malloc(PIECE_SIZE);
    hf_status status =
        piece ? hf_stream_open(&stream, context, file->path, err) : hf_fail_memory(err);
    for (size_t got = PIECE_SIZE; status == HF_OK && got == PIECE_SIZE;) {
        status = hf_stream_read(&got, stream, piece, PIECE_SIZE, err);
        if (status == HF_OK)
            status = hf_descriptor_write(copy, hf_bytes_at(piece, got), file->alias, err);
    }
    hf_stream_free(stream);
    free(piece);
    close(copy);
    return status;
}

static hf_status add_alias(hf_buffer *list, hf_sql *sql, const hf_text_input *input, hf_error *err)
{
    hf_sql_file file = {input->path, hf_arena_printf(&sql->arena, "%s/%zu.parquet", sql->directory,
                                                     sql->files.count)};
    const char *target = hf_path_resolve(&sql->arena, input->path);
    if (!file.alias || !target)
        return hf_fail_memory(err);
    HF_TRY(HF_ARRAY_PUSH(&sql->files, file, err));
    hf_buffer_append_text(list, list->len ? ", " : "[");
    hf_sql_quote(list, hf_bytes_of(file.alias), '\'');
    if (input->is_pipe || hf_path_is_remote(target))
        return copy_file(&file, sql->options.context, err);
    target = hf_path_local(target);
    if (access(target, R_OK) != 0)
        return hf_fail_errno(err, errno, "open", input->path);
    return symlink(target, file.alias) == 0 ? HF_OK
                                            : hf_fail_errno(err, errno, "make a link", file.alias);
}

void hf_sql_forget_files(hf_sql *sql)
{
    while (sql->files.count)
        unlink(sql->files.items[--sql->files.count].alias);
}

/* Whatever DuckDB calls it, a file that it cannot read is damaged. */
static hf_status blame_file(hf_status status, hf_sql *sql, const char *path, hf_error *err)
{
    sql->excerpt = NULL;
    if (status >= 0 || hf_is_fatal(status))
        return status;
    err->id = "parquet";
    hf_error_advise(err, "copy the file again, or have it written again");
    return hf_in_file(err->status = HF_EDATA, path, err);
}

/* The text in the first record's first column, in the database's arena; NULL if there is none. */
static hf_status ask(const char **answer, hf_sql *sql, hf_buffer *query, hf_error *err)
{
    hf_arrow_reader *reader = NULL;
    struct ArrowArray batch = {0};
    hf_value value = {0};
    const char *text = hf_buffer_text(query);
    hf_status status = hf_buffer_check(query, err);
    if (status == HF_OK)
        status = hf_sql_query(&reader, sql, text, HF_SQL_FOR_TEXT, err);
    if (status == HF_OK)
        status = reader->next(reader, &batch, err);
    if (status == HF_OK)
        status = hf_arrow_value(&value, reader->columns, batch.children[0], 0, &sql->arena, err);
    *answer = value.is_present ? (const char *)hf_arena_copy(&sql->arena, value.bytes).ptr : NULL;
    hf_arrow_release(&batch);
    hf_arrow_reader_free(reader);
    hf_buffer_release(query);
    return status < 0 ? status : hf_arena_check(&sql->arena, err);
}

/* DuckDB would rename the one, and round the other. */
static hf_status check_schema(hf_sql *sql, const char *files, const char *path, hf_error *err)
{
    hf_buffer query = {0};
    const char *fault;
    hf_buffer_printf(
        &query,
        "SELECT 'the column ' || min(name) || if(max(precision) > %d, ' is a decimal of more than "
        "38 digits', ' differs from ' || max(name) || ' only in letter case') "
        "FROM parquet_schema(%s) GROUP BY lower(name) "
        "HAVING min(name) <> max(name) OR max(precision) > %d",
        HF_ARROW_DECIMAL_DIGITS, files, HF_ARROW_DECIMAL_DIGITS);
    HF_TRY(blame_file(ask(&fault, sql, &query, err), sql, path, err));
    return fault ? hf_in_file(hf_fail_fix(err, HF_EDATA,
                                          "rename it or make it text, or use hfsh.write in Python",
                                          "%s", fault),
                              path, err)
                 : HF_OK;
}

/* Spark and Hive leave a column that partitions a table out of its files. Others keep it. */
static hf_status append_partition(hf_buffer *out, hf_sql *sql, const char *files, hf_bytes name,
                                  hf_bytes value, hf_error *err)
{
    hf_buffer query = {0};
    const char *kept;
    hf_buffer_printf(&query, "SELECT name FROM parquet_schema(%s) WHERE lower(name) = lower(",
                     files);
    hf_sql_quote(&query, name, '\'');
    hf_buffer_append_byte(&query, ')');
    HF_TRY(ask(&kept, sql, &query, err));
    if (kept)
        return HF_OK;
    hf_buffer_append_text(out, ", url_decode(nullif(");
    hf_sql_quote(out, value, '\'');
    hf_buffer_append_text(out, ", '" NULL_PARTITION "')) AS ");
    hf_sql_quote(out, name, '"');
    return HF_OK;
}

static bool lie_together(const hf_text_input *a, const hf_text_input *b)
{
    const char *slash = strrchr(a->path, '/'), *other = strrchr(b->path, '/');
    return slash && other && a->top_length == b->top_length &&
           hf_bytes_equal(hf_bytes_at(a->path, (size_t)(slash - a->path)),
                          hf_bytes_at(b->path, (size_t)(other - b->path)));
}

static hf_status append_select(hf_buffer *out, hf_buffer *files, hf_sql *sql,
                               const hf_text_input *inputs, size_t count, hf_error *err)
{
    files->len = 0;
    for (size_t i = 0; i < count; i++) {
        HF_TRY(add_alias(files, sql, &inputs[i], err));
        const char *alias = sql->files.items[sql->files.count - 1].alias;
        HF_TRY(hf_parquet_check_pages(sql->options.context, alias, inputs[i].path, err));
    }
    hf_buffer_append_byte(files, ']');
    const char *list = hf_buffer_text(files);
    HF_TRY(hf_buffer_check(files, err));
    HF_TRY(check_schema(sql, list, inputs->path, err));
    hf_buffer_append_text(out, out->len ? " UNION ALL BY NAME SELECT *" : "SELECT *");
    const char *at = inputs->path + inputs->top_length;
    for (size_t length; at[length = strcspn(at, "/")]; at += length + 1) {
        size_t name = strcspn(at, "=/");
        if (name > 0 && name < length)
            HF_TRY(append_partition(out, sql, list, hf_bytes_at(at, name),
                                    hf_bytes_at(at + name + 1, length - name - 1), err));
    }
    hf_buffer_printf(out, " FROM " READ_PARQUET, list);
    return HF_OK;
}

hf_status hf_sql_parquet_query(const char **query, hf_sql *sql, const hf_text_input *inputs,
                               size_t count, hf_error *err)
{
    hf_buffer text = {0}, files = {0};
    hf_status status = HF_OK;
    for (size_t first = 0, end = 0; status == HF_OK && first < count; first = end) {
        while (++end < count && lie_together(&inputs[first], &inputs[end]))
            continue;
        status = append_select(&text, &files, sql, inputs + first, end - first, err);
    }
    *query = hf_arena_printf(&sql->arena, "%s", hf_buffer_text(&text));
    sql->arena.failed |= text.failed;
    hf_buffer_release(&text);
    hf_buffer_release(&files);
    return status < 0 ? status : hf_arena_check(&sql->arena, err);
}

/* ---- Damage ---- */

/* HF_END if the whole column can be read. */
static hf_status read_column(uint64_t *records, hf_sql *sql, const char *query, size_t column)
{
    hf_error ignored;
    hf_arrow_reader *reader = NULL;
    struct ArrowArray batch;
    const char *text = hf_arena_printf(&sql->arena, "SELECT #%zu FROM (%s)", column + 1, query);
    hf_status status =
        text ? hf_sql_query(&reader, sql, text, HF_SQL_FOR_CELLS, &ignored) : HF_ENOMEM;
    for (*records = 0;
         status == HF_OK && (status = reader->next(reader, &batch, &ignored)) == HF_OK;
         hf_arrow_release(&batch))
        *records += (uint64_t)batch.length;
    hf_arrow_reader_free(reader);
    return status;
}

/* DuckDB names neither, so each column is read on its own, with nothing fetched ahead. */
void hf_sql_locate_damage(hf_sql *sql, const char *query, hf_error *err)
{
    if (hf_is_fatal(blame_file(hf_error_status(err), sql, NULL, err)))
        return;
    hf_error ignored;
    duck_handle statement = NULL;
    bool can_try =
        hf_sql_run(sql, "SET threads = 1", &ignored) == HF_OK &&
        hf_sql_prepare(&statement, sql, query, HF_SQL_FOR_CELLS, "", "", &ignored) == HF_OK;
    size_t count = can_try ? hf_duck.prepared_statement_column_count(statement) : 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t records;
        hf_status status = read_column(&records, sql, query, i);
        if (status == HF_END)
            continue;
        const char *name = hf_duck.prepared_statement_column_name(statement, i);
        if (name && !hf_is_fatal(status))
            hf_error_prefix(err, "the column %s is damaged, in record %s or after",
                            hf_show(hf_bytes_of(name)).text, hf_show_count(records + 1).text);
        hf_duck.free((void *)name);
        break;
    }
    hf_duck.destroy_prepare(&statement);
    sql->excerpt = NULL;
}

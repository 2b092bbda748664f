#include "core/rows/sql/database.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "core/base/number.h"
#include "core/base/pool.h"
#include "core/base/text.h"

#define POLL_MS 50
#define IDLE_NS 500000
/* What DuckDB does not count: its code, and our batches on their way to it. */
#define UNCOUNTED_MEMORY (48 * HF_MIB)
/* Each of its threads holds blocks of its own. */
#define MEMORY_A_THREAD (64 * HF_MIB)

hf_status hf_sql_version(const char **version, hf_error *err)
{
    HF_TRY(hf_duckdb_load(err));
    *version = hf_duck.library_version();
    return HF_OK;
}

void hf_sql_quote(hf_buffer *out, hf_bytes text, uint8_t quote)
{
    hf_buffer_append_byte(out, quote);
    for (size_t i = 0; i < text.len; i++) {
        hf_buffer_append(out, hf_bytes_at(&quote, text.ptr[i] == quote));
        hf_buffer_append_byte(out, text.ptr[i]);
    }
    hf_buffer_append_byte(out, quote);
}

/* ---- Failures ---- */

const char *hf_sql_keep_failure(hf_sql *sql, const hf_error *err)
{
    pthread_mutex_lock(&sql->lock);
    if (sql->failure.status >= 0)
        sql->failure = *err;
    pthread_mutex_unlock(&sql->lock);
    return "hfsh has failed";
}

static hf_status status_of(const char *message)
{
    static const char *const of_data[] = {"Conversion Error", "Out of Range Error",
                                          "Invalid Input Error", "Invalid Error"};
    if (strcmp(message, "Invalid Input Error: out of memory") == 0) /* from our own callbacks */
        return HF_ENOMEM;
    for (size_t i = 0; i < HF_COUNT(of_data); i++)
        if (hf_starts_with(message, of_data[i]))
            return HF_EDATA;
    return hf_starts_with(message, "Out of Memory") ? HF_ENOMEM
           : hf_starts_with(message, "IO Error")    ? HF_EIO
                                                    : HF_EUSAGE;
}

/* On one line, and with the user's names for files. Gives the last of those, or NULL. */
static const char *append_plainly(hf_buffer *out, const hf_sql *sql, const char *text,
                                  const char *end)
{
    const char *path = NULL;
    while (text < end) {
        const hf_sql_file *file = sql->files.items;
        size_t left = hf_starts_with(text, sql->directory) ? sql->files.count : 0;
        for (; left && !hf_starts_with(text, file->alias); left--)
            file++;
        size_t blanks = strspn(text, " \n");
        if (left)
            hf_buffer_append_text(out, path = file->path);
        else if (!blanks || (out->len && text + blanks < end))
            hf_buffer_append_byte(out, blanks ? ' ' : (uint8_t)*text);
        text += left ? strlen(file->alias) : HF_MAX(blanks, 1);
    }
    return path;
}

static void advise(const hf_sql *sql, const char *message, hf_error *err)
{
    if (err->status == HF_ENOMEM)
        hf_error_advise(err, "raise --memory%s",
                        sql->spills ? "" : ", since what may be encrypted never goes to disk");
    else if (strstr(message, "INSTALL ") || strstr(message, "LOAD "))
        hf_error_advise(err, "hfsh loads no extension of DuckDB's; give a remote file as an input");
}

/* A message is its cause, hints on further lines, and the line of the query with a mark. */
static hf_status explain(hf_sql *sql, const char *message, hf_error *err)
{
    /* What failed on another thread comes inside a complaint about our asking for its result. */
    const char *inner = strstr(message, "query result\nError: ");
    message = inner ? inner + strlen("query result\nError: ") : message;
    const char *end = message + strlen(message), *line = strstr(message, "\nLINE ");
    const char *hints = message + strcspn(message, "\n");
    hf_buffer cause = {0}, fix = {0};
    const char *path = append_plainly(&cause, sql, message, hints);
    append_plainly(&fix, sql, hints, line ? line : end);
    hf_error_set(err, status_of(message), "sql", -1, "%s", hf_buffer_text(&cause));
    hf_error_advise(err, "%s", hf_buffer_text(&fix));
    hf_error_locate(err, path, -1);
    advise(sql, message, err);
    sql->excerpt = line && !path ? hf_arena_printf(&sql->arena, "%s", line + 1) : NULL;
    hf_buffer_release(&cause);
    hf_buffer_release(&fix);
    return hf_error_status(err);
}

hf_status hf_sql_fail(hf_sql *sql, const char *message, hf_error *err)
{
    sql->excerpt = NULL;
    HF_TRY(hf_context_check(sql->options.context, err));
    pthread_mutex_lock(&sql->lock);
    *err = sql->failure;
    sql->failure.status = HF_OK;
    pthread_mutex_unlock(&sql->lock);
    return err->status < 0 ? hf_error_status(err)
                           : explain(sql, message ? message : "DuckDB has failed", err);
}

const char *hf_sql_excerpt(const hf_sql *sql)
{
    return sql ? sql->excerpt : NULL;
}

/* Left to itself, DuckDB spins on this thread while its others have all the work. */
hf_status hf_sql_execute(duck_result *result, hf_sql *sql, duck_handle statement, bool streams,
                         hf_error *err)
{
    duck_handle pending = NULL;
    int state = (streams ? hf_duck.pending_prepared_streaming : hf_duck.pending_prepared)(statement,
                                                                                          &pending)
                    ? DUCK_FAILED
                    : DUCK_NOT_READY;
    while (state == DUCK_NOT_READY || state == DUCK_NO_TASKS)
        if ((state = hf_duck.pending_execute_task(pending)) == DUCK_NO_TASKS)
            nanosleep(&(struct timespec){.tv_nsec = IDLE_NS}, NULL);
    hf_status status = state == DUCK_FAILED ? hf_sql_fail(sql, hf_duck.pending_error(pending), err)
                       : hf_duck.execute_pending(pending, result) != 0
                           ? hf_sql_fail(sql, hf_duck.result_error(result), err)
                           : HF_OK;
    hf_duck.destroy_pending(&pending);
    return status;
}

hf_status hf_sql_run(hf_sql *sql, const char *statement, hf_error *err)
{
    hf_status status = HF_OK;
    duck_result result = {0};
    if (hf_duck.query(sql->connection, statement, &result) != 0)
        status = hf_sql_fail(sql, hf_duck.result_error(&result), err);
    hf_duck.destroy_result(&result);
    sql->excerpt = NULL;
    return status;
}

/* ---- Lifetime ---- */

/* DuckDB forgets an interruption when it starts a query, so this one goes on. */
static void *watch(void *data)
{
    hf_sql *sql = data;
    pthread_mutex_lock(&sql->lock);
    while (!sql->is_closing) {
        if (sql->options.context->cancelled)
            hf_duck.interrupt(sql->connection);
        hf_wait_briefly(&sql->closing, &sql->lock, POLL_MS);
    }
    pthread_mutex_unlock(&sql->lock);
    return NULL;
}

static hf_status make_directory(hf_sql *sql, hf_error *err)
{
    const char *parent = hf_path_resolve(&sql->arena, hf_scratch_directory());
    char *path = parent ? hf_path_join(&sql->arena, parent, "hfsh-XXXXXX") : NULL;
    if (!path)
        return hf_fail_memory(err);
    if (!mkdtemp(path))
        return hf_fail_errno(err, errno, "make a temporary directory", parent);
    sql->directory = path;
    return HF_OK;
}

static hf_status open_database(hf_sql *sql, hf_error *err)
{
    size_t memory = sql->options.memory =
        HF_MAX(sql->options.memory, HF_SQL_LEAST_MEMORY) - UNCOUNTED_MEMORY;
    size_t threads = HF_MIN(sql->options.context->threads, HF_MAX(memory / MEMORY_A_THREAD, 1));
    const char *settings[][2] = {
        {"autoinstall_known_extensions", "false"},
        {"autoload_known_extensions", "false"},
        {"allow_persistent_secrets", "false"},
        {"enable_external_file_cache", "false"},
        {"temp_directory", sql->spills ? sql->directory : ""},
        {"memory_limit", hf_arena_printf(&sql->arena, "%zuB", memory)},
        {"threads", hf_arena_printf(&sql->arena, "%zu", threads)},
    };
    HF_TRY(hf_arena_check(&sql->arena, err));
    duck_handle config = NULL;
    char *message = NULL;
    bool has_failed = hf_duck.create_config(&config) != 0;
    for (size_t i = 0; !has_failed && i < HF_COUNT(settings); i++)
        has_failed = hf_duck.set_config(config, settings[i][0], settings[i][1]) != 0;
    has_failed = has_failed || hf_duck.open_ext(NULL, &sql->database, config, &message) != 0 ||
                 hf_duck.connect(sql->database, &sql->connection) != 0;
    hf_status status = has_failed ? hf_sql_fail(sql, message, err) : HF_OK;
    hf_duck.free(message);
    hf_duck.destroy_config(&config);
    return status;
}

static hf_status set_up(hf_sql *sql, hf_error *err)
{
    HF_TRY(make_directory(sql, err));
    HF_TRY(open_database(sql, err));
    /* Without ICU, this fails, and UTC is the only zone. */
    hf_duck.query(sql->connection, "SET TimeZone = 'UTC'", NULL);
    /* It counts 16 bytes for any string, so its default can hold gigabytes. At 1B it hangs. */
    hf_duck.query(sql->connection, "SET streaming_buffer_size = '1KB'", NULL);
    HF_TRY(hf_sql_register_tables(sql, err));
    int number = hf_thread_start(&sql->watcher, watch, sql);
    sql->has_watcher = number == 0;
    return number ? hf_fail_errno(err, number, "start a thread", NULL) : HF_OK;
}

hf_status hf_sql_open(hf_sql **out, const hf_sql_options *options, hf_error *err)
{
    *out = NULL;
    HF_TRY(hf_duckdb_load(err));
    hf_sql *sql = malloc(sizeof *sql);
    if (!sql)
        return hf_fail_memory(err);
    *sql = (hf_sql){*options, .spills = options->context->master_key.len == 0,
                    .lock = PTHREAD_MUTEX_INITIALIZER, .closing = PTHREAD_COND_INITIALIZER};
    hf_status status = set_up(sql, err);
    if (status < 0)
        hf_sql_free(sql);
    else
        *out = sql;
    return status;
}

static void remove_directory(const char *path)
{
    DIR *directory = opendir(path);
    for (const struct dirent *entry; directory && (entry = readdir(directory));)
        unlinkat(dirfd(directory), entry->d_name, 0);
    if (directory)
        closedir(directory);
    rmdir(path);
}

void hf_sql_free(hf_sql *sql)
{
    if (!sql)
        return;
    pthread_mutex_lock(&sql->lock);
    sql->is_closing = true;
    pthread_cond_signal(&sql->closing);
    pthread_mutex_unlock(&sql->lock);
    if (sql->has_watcher)
        pthread_join(sql->watcher, NULL);
    hf_duck.disconnect(&sql->connection);
    hf_duck.close(&sql->database);
    hf_sql_forget_files(sql); /* by name, in case the directory cannot be listed */
    if (sql->directory)
        remove_directory(sql->directory);
    free(sql->files.items);
    hf_arena_release(&sql->arena);
    pthread_cond_destroy(&sql->closing);
    pthread_mutex_destroy(&sql->lock);
    free(sql);
}

/* DuckDB writes into a pipe, so that the file can go wherever any output goes. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "core/base/pool.h"
#include "core/rows/sql/database.h"

#define PIPE_SIZE (1024 * 1024)
#define LARGEST_ROW_GROUP (128 * HF_MIB)

typedef struct {
    hf_sql *sql;
    int ends[2];
    hf_byte_sink *sink;
    void *state;
    hf_buffer piece;
    hf_status status;
    hf_error failure;
} pump;

/* After a failure of the sink it reads on, since DuckDB would wait for that for ever. */
static void *run_pump(void *data)
{
    pump *self = data;
    for (ssize_t got; (got = read(self->ends[0], self->piece.ptr, PIPE_SIZE)) != 0;) {
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0) {
            self->status = hf_fail_errno(&self->failure, errno, "read from DuckDB", NULL);
            break;
        }
        if (self->status == HF_OK)
            self->status =
                self->sink(hf_bytes_at(self->piece.ptr, (size_t)got), self->state, &self->failure);
        if (self->status < 0)
            hf_duck.interrupt(self->sql->connection);
    }
    close(self->ends[0]);
    return NULL;
}

static hf_status copy(uint64_t *rows, hf_sql *sql, const char *query, int descriptor, hf_error *err)
{
    /* A row group can only be limited in bytes if DuckDB need not keep an order. One thread does.
     */
    HF_TRY(hf_sql_run(sql, "SET preserve_insertion_order = false", err));
    sql->scans_in_turn = true;
    const char *after = hf_arena_printf(
        &sql->arena,
        ") TO '/proc/self/fd/%d' (FORMAT parquet, USE_TMP_FILE false, ROW_GROUP_SIZE_BYTES %zu)",
        descriptor, HF_MIN(sql->options.memory / 8, LARGEST_ROW_GROUP));
    HF_TRY(hf_arena_check(&sql->arena, err));
    duck_handle statement = NULL;
    duck_result result = {0};
    hf_status status =
        hf_sql_prepare(&statement, sql, query, HF_SQL_FOR_PARQUET, "COPY (", after, err);
    if (status == HF_OK)
        status = hf_sql_execute(&result, sql, statement, false, err);
    *rows = status == HF_OK ? hf_duck.rows_changed(&result) : 0;
    hf_duck.destroy_result(&result);
    hf_duck.destroy_prepare(&statement);
    return status;
}

hf_status hf_sql_write_parquet(uint64_t *rows, hf_sql *sql, const char *query, hf_byte_sink *sink,
                               void *state, hf_error *err)
{
    pump self = {sql, .sink = sink, .state = state};
    if (pipe2(self.ends, O_CLOEXEC) != 0)
        return hf_fail_errno(err, errno, "make a pipe", NULL);
    fcntl(self.ends[1], F_SETPIPE_SZ, PIPE_SIZE);
    pthread_t thread;
    int number = hf_buffer_reserve(&self.piece, PIPE_SIZE)
                     ? hf_thread_start(&thread, run_pump, &self)
                     : ENOMEM;
    hf_status status = number ? hf_fail_errno(err, number, "start a thread", NULL)
                              : copy(rows, sql, query, self.ends[1], err);
    close(self.ends[1]);
    if (!number)
        pthread_join(thread, NULL);
    else
        close(self.ends[0]);
    hf_buffer_release(&self.piece);
    if (self.status >= 0)
        return status;
    *err = self.failure;
    return self.status;
}

/* The inside of hf_sql. */
#ifndef HF_ROWS_SQL_DATABASE_H
#define HF_ROWS_SQL_DATABASE_H

#include <pthread.h>

#include "core/rows/sql/duckdb.h"
#include "core/rows/sql/sql.h"

typedef struct hf_found_table {
    hf_sql *sql;
    const char *name;
    bool of_cells, has_view;
    hf_sql_table table;
    const char **names; /* of its columns, in SQL */
    struct hf_found_table *next;
} hf_found_table;

typedef struct {
    const char *path, *alias; /* the second is what DuckDB reads */
} hf_sql_file;

struct hf_sql {
    hf_sql_options options;
    duck_handle database, connection;
    const char *directory; /* private, for what spills and for aliases */
    bool spills, gave_plan;
    bool scans_in_turn; /* a table is read by one of DuckDB's threads */
    hf_found_table *tables;
    const char *missing; /* the name that DuckDB last did not find */
    HF_ARRAY(hf_sql_file) files;
    const char *excerpt;
    hf_arena arena;

    pthread_t watcher; /* passes the context's cancellation on */
    bool has_watcher;
    pthread_mutex_t lock; /* for what follows */
    pthread_cond_t closing;
    bool is_closing;
    hf_error failure; /* the first of a callback's, if its status is negative */
};

/* For a callback: keeps the failure for the query's caller, and gives a text for DuckDB. */
const char *hf_sql_keep_failure(hf_sql *sql, const hf_error *err);
/* Fails with what was kept, or else with DuckDB's message. */
hf_status hf_sql_fail(hf_sql *sql, const char *message, hf_error *err);
/* The caller destroys the result even after a failure. */
hf_status hf_sql_execute(duck_result *result, hf_sql *sql, duck_handle statement, bool streams,
                         hf_error *err);
/* Runs a statement of our own. */
hf_status hf_sql_run(hf_sql *sql, const char *statement, hf_error *err);
/* Within ' as a string, or within " as a name. */
void hf_sql_quote(hf_buffer *out, hf_bytes text, uint8_t quote);

/* ---- tables.c ---- */

hf_status hf_sql_register_tables(hf_sql *sql, hf_error *err);
/* Makes a view for sql->missing. HF_END if it is no table, or has one already. */
hf_status hf_sql_add_view(hf_sql *sql, const char *query, hf_error *err);

/* ---- scan.c: the callbacks of a table function whose bind data is an hf_found_table ---- */

void hf_sql_scan_start(duck_handle info);
void hf_sql_scan_start_thread(duck_handle info);
void hf_sql_scan_fill(duck_handle info, duck_handle chunk);

/* ---- own_files.c ---- */

/* Notes as origins the files that the query may open by itself. */
hf_status hf_sql_note_own_files(hf_sql *sql, const char *query, hf_error *err);

/* ---- query.c ---- */

/* Of the user's one query, with the casts for the purpose. It goes between the two texts. */
hf_status hf_sql_prepare(duck_handle *statement, hf_sql *sql, const char *query,
                         hf_sql_purpose purpose, const char *before, const char *after,
                         hf_error *err);

#endif

/*
 * Copies a snapshot into a directory for a bulk load, with each row key reversed so that sequential
 * keys spread over the regions, and then checks that directory against the table that it is for.
 *
 *     cc -o rekey rekey.c $(pkg-config --cflags --libs hfsh)
 *     ./rekey ROOT SNAPSHOT TABLE OUT
 */
#include <inttypes.h>
#include <stdio.h>

#include <hfsh/hfsh.h>

#define LONGEST_ROW 32767

static hf_status append_reversed(hf_staging *staging, hf_cell cell, hf_error *err)
{
    static uint8_t reversed[LONGEST_ROW];
    hf_bytes row = cell.key.row;
    if (row.len <= sizeof reversed) { /* the staging refuses a longer one */
        for (size_t i = 0; i < row.len; i++)
            reversed[i] = row.ptr[row.len - 1 - i];
        cell.key.row.ptr = reversed;
    }
    return hf_staging_append(staging, &cell, 1, err);
}

/* The cells come in the order of their old keys. The staging sorts them. */
static hf_status copy_cells(hf_staging *staging, const hf_dataset *snapshot, hf_error *err)
{
    hf_scan_options options = {.size = sizeof options, .versions = UINT32_MAX};
    hf_cursor *cursor = NULL;
    const hf_cell *cells;
    size_t count;
    hf_status status = hf_dataset_scan(&cursor, snapshot, &options, err);
    while (status == HF_OK &&
           (status = hf_cursor_next_cells(&cells, &count, cursor, err)) == HF_OK) {
        for (size_t i = 0; i < count && status == HF_OK; i++)
            status = append_reversed(staging, cells[i], err);
    }
    hf_cursor_free(cursor);
    return status == HF_END ? HF_OK : status;
}

static hf_status stage(hf_context *context, const hf_dataset *snapshot, const hf_table *table,
                       const char *out, hf_error *err)
{
    hf_staging_options options = {.size = sizeof options, .table = table};
    hf_staging *staging = NULL;
    const hf_staging_summary *summary;
    hf_status status = hf_staging_create(&staging, context, out, &options, err);
    if (status == HF_OK)
        status = copy_cells(staging, snapshot, err);
    if (status == HF_OK)
        status = hf_staging_commit(&summary, staging, err);
    if (status == HF_OK)
        printf("cells: %" PRIu64 ", files: %zu\n", summary->cells, summary->file_count);
    hf_staging_free(staging); /* after a failure, this removes what was written */
    return status;
}

static hf_status check(bool *loads, hf_context *context, const hf_table *table, const char *out,
                       hf_error *err)
{
    hf_verify_options options = {.size = sizeof options, .table = table};
    hf_finding_info finding = {.size = sizeof finding};
    hf_report *report = NULL;
    hf_status status = hf_verify(&report, context, &out, 1, &options, err);
    *loads = true;
    for (size_t i = 0;
         status == HF_OK && (status = hf_report_finding(&finding, report, i, err)) == HF_OK; i++) {
        *loads &= finding.severity != HF_ERROR;
        if (finding.severity != HF_NOTE)
            printf("%s: %s\n", finding.id, finding.cause);
    }
    hf_report_free(report);
    return status == HF_END ? HF_OK : status;
}

int main(int argc, char **argv)
{
    if (argc != 5) {
        fprintf(stderr, "usage: rekey ROOT SNAPSHOT TABLE OUT\n");
        return 2;
    }
    hf_open_options source = {.size = sizeof source, .name = argv[2]};
    hf_table_options target = {.size = sizeof target, .directory = argv[1], .name = argv[3]};
    hf_context *context = NULL;
    hf_dataset *snapshot = NULL;
    hf_table *table = NULL;
    bool loads = false;
    hf_error err;
    hf_status status = hf_context_create(&context, NULL, &err);
    if (status == HF_OK)
        status = hf_dataset_open(&snapshot, context, argv[1], &source, &err);
    if (status == HF_OK)
        status = hf_table_open(&table, context, &target, &err);
    if (status == HF_OK)
        status = stage(context, snapshot, table, argv[4], &err);
    if (status == HF_OK)
        status = check(&loads, context, table, argv[4], &err);
    if (status == HF_OK)
        printf("HBase would %s it\n", loads ? "take" : "not take");
    else
        fprintf(stderr, "rekey: %s\n%s%s", err.message, err.fix, err.fix[0] ? "\n" : "");

    hf_table_free(table);
    hf_dataset_free(snapshot);
    hf_context_free(context);
    return status != HF_OK ? 2 : !loads;
}

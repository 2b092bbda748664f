/* The checksums of Parquet's pages, which Spark writes and DuckDB does not check. */
#ifndef HF_ROWS_SQL_PARQUET_CHECKSUMS_H
#define HF_ROWS_SQL_PARQUET_CHECKSUMS_H

#include "core/base/context.h"

/*
 * Reads `copy`, which is local, and names `path`. HF_EDATA for a page that fails its checksum. A
 * footer or a header that does not parse is left for DuckDB to name.
 */
hf_status hf_parquet_check_pages(hf_context *context, const char *copy, const char *path,
                                 hf_error *err);

#endif

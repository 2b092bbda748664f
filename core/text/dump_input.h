/* Cells from the lines that hf_format_batch prints. */
#ifndef HF_TEXT_DUMP_INPUT_H
#define HF_TEXT_DUMP_INPUT_H

#include "core/base/context.h"
#include "core/text/format.h"

typedef struct {
    hf_format format; /* one that has a parser */
    /* Empty, or the family of the cells: it settles an hbase line that parses in two ways. */
    hf_bytes family;
    const char *charset; /* as iconv names it; NULL takes the bytes as they are */
} hf_dump_options;

/*
 * The cells of a file, a pipe or "-", gzipped or not, in the order of its lines. The options are
 * copied. Blank lines, CRLF, a byte order mark, a header and the lines that HBase's tool prints
 * around its cells are passed over. Any other line that is no cell fails with HF_EDATA, giving
 * the file, the line, the cause and the fix; one past the limit on length with HF_ELIMIT.
 * If the text has closing counts, their sum must be the number of its cells.
 * Bytes read are counted in context->progress.
 */
hf_status hf_cursor_over_dump(hf_cursor **out, hf_context *context, const char *path,
                              const hf_dump_options *options, hf_error *err);

#endif

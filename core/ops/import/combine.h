/*
 * Folding cells with equal keys into a count, a sum, a least or a greatest value. Until then each
 * value is an operand: its column's hf_value_type in one byte, and a long or a double in eight.
 */
#ifndef HF_OPS_IMPORT_COMBINE_H
#define HF_OPS_IMPORT_COMBINE_H

#include "core/dataset/dataset.h"
#include "core/ops/import/options.h"

/* By hf_combine, without HF_COMBINE_NONE; ends with NULL. */
extern const char *const hf_combine_names[];

/* Fails unless each column is a number, or has no type and so holds a decimal one. */
hf_status hf_combine_check(const hf_columns *columns, hf_error *err);
/* Appends the operand that a field stands for. */
hf_status hf_operand_parse(hf_buffer *out, hf_combine combine, hf_value_type type, hf_bytes field,
                           hf_error *err);

typedef struct {
    uint64_t folded;   /* cells that went into another */
    uint64_t existing; /* results that the table had a value for */
} hf_combine_counts;

/*
 * Sorted operands become one cell for each key, in its column's stored form. With a table, what a
 * Get would show for the column is folded in too, as existing.h says. All but the input is
 * borrowed.
 */
hf_status hf_cursor_combine(hf_cursor **out, hf_cursor *input, hf_combine combine,
                            const hf_columns *columns, const hf_dataset *table,
                            hf_combine_counts *counts, hf_error *err);

#endif

#include "core/rows/typed_row.h"

#include "core/rows/phoenix.h"

static inline bool is_wanted(const hf_typed_row *row, const hf_field *field)
{
    return !row->is_wanted || row->is_wanted[field - row->catalog->fields];
}

static HF_ALWAYS_INLINE hf_status set_value(hf_typed_row *row, const hf_field *field,
                                            hf_bytes stored, hf_bytes key, hf_error *err)
{
    hf_value *value = &row->values[field - row->catalog->fields];
    if (!is_wanted(row, field))
        return HF_OK;
    if (field->is_untyped || hf_stands_for_itself(&field->coding, stored)) {
        *value = (hf_value){true, .bytes = stored};
        return HF_OK;
    }
    hf_status status = hf_field_decode(value, field, stored, key, &row->arena, err);
    value->is_present &= status == HF_OK;
    return row->takes_misfits_as_null ? hf_only_fatal(status) : status;
}

static hf_status set_key(hf_typed_row *row, hf_bytes key, hf_error *err)
{
    const hf_catalog *catalog = row->catalog;
    hf_bytes parts[HF_MOST_KEY_PARTS];
    size_t first = 0;
    while (first < catalog->key_count && !is_wanted(row, catalog->key[first]))
        first++;
    if (first < catalog->key_count && hf_key_split(parts, catalog, key, err) < 0)
        return row->takes_misfits_as_null ? HF_OK : hf_error_status(err);
    for (size_t i = first; i < catalog->key_count; i++)
        HF_TRY(set_value(row, catalog->key[i], parts[i], key, err));
    return HF_OK;
}

/* *at is the column that is likely to come next. */
static hf_status take_cell(hf_typed_row *row, size_t *at, const hf_cell *cell, hf_error *err)
{
    const hf_catalog *catalog = row->catalog;
    const hf_key *key = &cell->key;
    size_t count = catalog->column_count, found = *at;
    if (found == count || !hf_column_holds(&catalog->columns[found]->column, key))
        found = hf_catalog_find_column(catalog, key);
    if (found == count)
        return catalog->is_from_phoenix && hf_phoenix_is_empty_column(key)
                   ? HF_OK
                   : HF_ARRAY_PUSH(&row->others, cell, err);
    *at = found + 1;
    if (!catalog->columns[found]->slot)
        return set_value(row, catalog->columns[found], cell->value, key->row, err);
    for (*at = found; *at < count && hf_column_holds(&catalog->columns[*at]->column, key); ++*at) {
        hf_bytes stored;
        hf_status status = hf_phoenix_unpack(&stored, cell, catalog->columns[*at]->slot, err);
        HF_TRY(status == HF_OK ? set_value(row, catalog->columns[*at], stored, key->row, err)
                               : status);
    }
    return HF_OK;
}

hf_status hf_typed_row_take(hf_typed_row *row, hf_batch *batch, hf_error *err)
{
    const hf_catalog *catalog = row->catalog;
    if (!row->values && !(row->values = malloc(catalog->field_count * sizeof *row->values)))
        return hf_fail_memory(err);
    for (size_t i = 0; i < catalog->field_count; i++)
        row->values[i] = catalog->fields[i].fallback;
    row->others.count = 0;
    if (row->arena.chunks)
        hf_arena_reset(&row->arena);
    hf_bytes key = batch->cells->key.row;
    HF_TRY(set_key(row, key, err));
    size_t at = 0;
    do
        HF_TRY(take_cell(row, &at, batch->cells++, err));
    while (--batch->count && hf_bytes_same(batch->cells->key.row, key));
    return HF_OK;
}

void hf_typed_row_release(hf_typed_row *row)
{
    free(row->values);
    free(row->others.items);
    hf_arena_release(&row->arena);
}

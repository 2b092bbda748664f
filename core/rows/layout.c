#include "core/rows/layout.h"
#include "core/base/text.h"
#include "core/cell/filter/filter.h"

static void append_name_part(hf_buffer *out, hf_bytes bytes)
{
    if (hf_bytes_are_text(bytes) && !hf_text_holds(bytes, "="))
        hf_escape_utf8(out, bytes);
    else
        for (size_t i = 0; i < bytes.len; i++) {
            if (bytes.ptr[i] == '=')
                hf_buffer_append_text(out, "\\x3D");
            else
                hf_escape(out, hf_bytes_at(bytes.ptr + i, 1));
        }
}

/* An equals sign would start a type when the name is read back, and a blank at the end be lost. */
void hf_append_column_name(hf_buffer *out, const hf_key *key)
{
    hf_bytes qualifier = key->qualifier;
    bool ends_blank = qualifier.len && qualifier.ptr[qualifier.len - 1] == ' ';
    qualifier.len -= ends_blank;
    append_name_part(out, key->family);
    hf_buffer_append_byte(out, ':');
    append_name_part(out, qualifier);
    hf_buffer_append_text(out, ends_blank ? "\\x20" : "");
}

hf_field hf_layout_other(const hf_record_layout *layout, const hf_key *key)
{
    const hf_typed_column *typed = hf_typed_column_of(layout->typed, layout->typed_count, key);
    return (hf_field){.coding.type = typed ? typed->type : HF_VALUE_BYTES,
                      .is_untyped = !typed,
                      .column = {key->family, key->qualifier, false}};
}

static hf_key key_of(const hf_column *column)
{
    return (hf_key){.family = column->family, .qualifier = column->qualifier};
}

static void add_given(hf_catalog *catalog, const hf_record_layout *layout, const hf_query *query)
{
    const hf_catalog *given = layout->catalog;
    for (const hf_field *field = given->fields; field < given->fields + given->field_count;
         field++) {
        hf_key key = key_of(&field->column);
        if (!field->is_key && !hf_selection_has_column(&query->selection, &key))
            continue;
        hf_field *copy = &catalog->fields[catalog->field_count++];
        *copy = *field;
        for (size_t i = 0; field->is_key && i < given->key_count; i++)
            catalog->key[i] = given->key[i] == field ? copy : catalog->key[i];
        hf_field other = hf_layout_other(layout, &key);
        if (!field->is_key && !other.is_untyped)
            copy->coding = other.coding;
        /* A cell that a filter has left out is not missing. */
        if (query->filter || !other.is_untyped)
            copy->fallback = (hf_value){0};
    }
}

hf_status hf_layout_catalog(const hf_catalog **out, const hf_record_layout *layout,
                            const hf_query *query, hf_arena *arena, hf_error *err)
{
    const hf_catalog *given = layout->catalog;
    hf_catalog *catalog = hf_arena_array(arena, 1, sizeof *catalog);
    hf_field *fields = hf_arena_array(arena, (given ? given->field_count : 1) + layout->added_count,
                                      sizeof *fields);
    if (!catalog || !fields)
        return hf_fail_memory(err);
    *catalog = given ? *given : (hf_catalog){.key = {fields}, .key_count = 1};
    catalog->fields = fields;
    catalog->field_count = 0;
    if (given)
        add_given(catalog, layout, query);
    else
        fields[catalog->field_count++] =
            (hf_field){HF_LITERAL("row"), .is_untyped = true, .is_key = true};
    hf_buffer name = {0};
    for (size_t i = 0; i < layout->added_count; i++) {
        hf_key key = key_of(&layout->added[i]);
        hf_field *field = &fields[catalog->field_count++];
        *field = hf_layout_other(layout, &key);
        name.len = 0;
        hf_append_column_name(&name, &key);
        field->name = hf_arena_copy(arena, hf_buffer_bytes(&name));
    }
    arena->failed |= name.failed;
    hf_buffer_release(&name);
    HF_TRY(hf_arena_check(arena, err));
    *out = catalog;
    return hf_catalog_index(catalog, arena, err);
}

hf_status hf_query_select_records(hf_query *query, const hf_catalog *catalog,
                                  const hf_dataset *dataset, hf_arena *arena, hf_error *err)
{
    const hf_schema *schema = dataset->schema;
    if (!catalog || !catalog->is_from_phoenix || !schema || query->selection.column_count)
        return HF_OK;
    hf_column *families = hf_arena_array(arena, schema->family_count, sizeof *families);
    if (!families)
        return hf_fail_memory(err);
    size_t count = 0;
    for (size_t i = 0; i < schema->family_count; i++) {
        if (!hf_bytes_starts_with(schema->families[i].name, HF_PHOENIX_INDEX_FAMILY))
            families[count++] = (hf_column){schema->families[i].name, .whole_family = true};
    }
    query->selection.columns = families;
    query->selection.column_count = count < schema->family_count ? count : 0;
    return HF_OK;
}

hf_status hf_query_for_records(hf_query *query, const hf_record_layout *layout,
                               const hf_dataset *dataset, hf_arena *arena, hf_error *err)
{
    if (query->mode != HF_READ_VISIBLE || query->versions > 1)
        return hf_fail(err, HF_EUSAGE, "a row has one visible value for each column");
    if (hf_filter_replaces_values(query->filter) && (layout->catalog || layout->typed_count))
        return hf_fail_fix(err, HF_EUSAGE, "leave it out, or add --no-catalog",
                           "KeyOnlyFilter leaves no value of its type");
    return hf_query_select_records(query, layout->catalog, dataset, arena, err);
}

static hf_status check_salt(const hf_catalog *catalog, hf_bytes row, hf_arena *arena, hf_error *err)
{
    hf_bytes parts[HF_MOST_KEY_PARTS];
    hf_value salt;
    return row.len && hf_key_split(parts, catalog, row, err) == HF_OK
               ? hf_field_decode(&salt, catalog->key[0], parts[0], row, arena, err)
               : HF_OK;
}

/* With too few salts in the catalog, a lookup would miss rows. The last rows have the greatest. */
static hf_status check_salts(const hf_catalog *catalog, const hf_dataset *dataset, hf_arena *arena,
                             hf_error *err)
{
    for (size_t i = 0; catalog->key[0]->salt && i < dataset->files.count; i++)
        HF_TRY(check_salt(catalog, dataset->files.items[i]->last_row, arena, err));
    for (size_t i = 0; catalog->key[0]->salt && i < dataset->extras.count; i++) {
        const hf_extra_cells *edits = &dataset->extras.items[i];
        hf_bytes last =
            edits->cells && edits->count ? edits->cells[edits->count - 1].key.row : edits->last_row;
        HF_TRY(check_salt(catalog, last, arena, err));
    }
    return HF_OK;
}

hf_status hf_query_select_key(hf_query *query, const hf_catalog *catalog, const hf_key_term *terms,
                              size_t count, const hf_parse_options *options,
                              const hf_dataset *dataset, hf_arena *arena, hf_error *err)
{
    hf_row_ranges *ranges = hf_arena_array(arena, 1, sizeof *ranges);
    if (!ranges)
        return hf_fail_memory(err);
    HF_TRY(hf_key_ranges(ranges, catalog, terms, count, options, arena, err));
    query->ranges = ranges;
    return hf_in_file(check_salts(catalog, dataset, arena, err), dataset->path, err);
}

/*
 * A column of Arrow's: a line with its format, and then its values. Arrow's interface states no
 * buffer's size, so offsets are taken on trust, and the types that have them are left out.
 */
#include "core/rows/arrow/column.h"
#include "core/value/coders.h"
#include "tests/fuzz/targets.h"

static void use_value(const hf_arrow_column *column, const hf_value *value)
{
    hf_coding coding = {.type = hf_arrow_value_type(column)};
    hf_buffer text = {0};
    hf_value_append(&text, &coding, value, HF_PRINT_JSON);
    hf_buffer_release(&text);
}

hf_status fuzz_arrow(fuzz_case *each)
{
    hf_bytes values = each->input;
    const char *format = (const char *)hf_arena_copy(&each->arena, fuzz_cut(&values, "\n")).ptr;
    struct ArrowSchema words = {.format = format}, indexes = {.format = "c", .dictionary = &words};
    struct ArrowSchema *fields[] = {&words, &indexes};
    struct ArrowSchema table = {.format = "+s", .n_children = 2, .children = fields};
    hf_arrow_column *columns;
    size_t count;
    HF_TRY(hf_arrow_schema_read(&columns, &count, &table, &each->arena, &each->err));
    if (*format && strchr("uzUZv", *format))
        return HF_OK;

    size_t width = columns->width ? columns->width : hf_arrow_type_width(columns->type);
    const void *buffers[] = {values.ptr, values.ptr};
    struct ArrowArray arrays[2] = {{.length = (int64_t)(values.len / HF_MAX(width, 1)),
                                    .null_count = (int64_t)(values.len & 1),
                                    .buffers = buffers}};
    arrays[1] = (struct ArrowArray){
        .length = (int64_t)values.len, .buffers = buffers, .dictionary = arrays};
    for (size_t i = 0; i < count; i++) {
        for (int64_t at = 0; at < HF_MIN(arrays[i].length, 16); at++) {
            hf_value value;
            HF_TRY(hf_arrow_value(&value, &columns[i], &arrays[i], at, &each->arena, &each->err));
            if (value.is_present)
                use_value(&columns[i], &value);
        }
    }
    return HF_OK;
}

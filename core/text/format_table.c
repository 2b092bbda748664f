/* row TAB column TAB timestamp and date TAB value and remarks, for the caller to align. */
#include "core/base/number.h"
#include "core/text/print_line.h"
#include "core/time/timestamp.h"

#define USUAL_WIDTH (2 * sizeof(hf_line_vector))

static hf_escapes family_escapes[HF_FIELD_FORMS];

static void prepare(void)
{
    hf_field_escapes_init(family_escapes, ':', "\\x3A", "\\");
}

/* Ends a field that starts at `start`: with spaces if its width is known, else a tab. */
static HF_ALWAYS_INLINE uint8_t *end_field(uint8_t *to, uint8_t *start, size_t width)
{
    if (HF_UNLIKELY(width - 1 >= USUAL_WIDTH)) {
        if (width == 0)
            return HF_PUT(to, "\t");
        memset(to, ' ', width);
    }
    hf_line_vector *vectors = (hf_line_vector *)to;
    vectors[0] = vectors[1] = (hf_line_vector){0} + ' ';
    return HF_MAX(to + HF_TABLE_GAP, start + width);
}

static uint8_t *make_stamp(uint8_t *to, hf_formatter *formatter, const hf_key *key)
{
    uint8_t *start = to;
    bool is_inverted = hf_timestamp_is_inverted(key->timestamp);
    int64_t time = is_inverted ? INT64_MAX - key->timestamp : key->timestamp;
    bool is_known = formatter->real_time_text.len && formatter->real_time == time;
    uint8_t known[USUAL_WIDTH];
    if (is_known)
        memcpy(known, formatter->real_time_text.ptr, sizeof known);
    if (is_inverted)
        to = HF_PUT(hf_store_decimal(to, key->timestamp), " MAX-");
    uint8_t *end = to + formatter->real_time_text.len;
    if (is_known) {
        memcpy(to, known, sizeof known);
    } else {
        uint8_t *meaning = HF_PUT(hf_store_decimal(to, time), " ");
        end = hf_store_timestamp_meaning(meaning, time);
        end -= end == meaning;
    }
    formatter->real_time = time;
    formatter->real_time_text = hf_bytes_at(to, (size_t)(end - to));
    return end_field(end, start, formatter->widths.stamp);
}

/* After the value: what is not plain about the cell. */
static uint8_t *put_remarks(uint8_t *to, const hf_cell *cell)
{
    if (cell->key.type != HF_TYPE_PUT)
        to = HF_PUT(hf_store_type(HF_PUT(to, "<"), cell->key.type), ">");
    hf_tag tag;
    for (hf_bytes tags = cell->tags; hf_tags_next(&tag, &tags);) {
        if (tag.type == HF_TAG_TTL && tag.data.len == 8) {
            hf_shown ttl = hf_show_duration((int64_t)hf_load_be64(tag.data.ptr));
            to = HF_PUT(hf_bytes_put(HF_PUT(to, " <TTL "), hf_bytes_of(ttl.text)), ">");
        } else {
            to = HF_PUT(hf_put_number(HF_PUT(to, " <tag "), tag.type), ">");
        }
    }
    return to;
}

static HF_ALWAYS_INLINE uint8_t *put_line(uint8_t *to, hf_formatter *formatter, const hf_cell *cell,
                                          hf_field_form form, hf_vector_copy *copy)
{
    const hf_key *key = &cell->key;
    uint8_t *column = end_field(hf_vector_escape(to, key->row, &hf_plain_escapes[form], copy), to,
                                formatter->widths.row);
    to = HF_PUT(hf_vector_escape(column, key->family, &family_escapes[form], copy), ":");
    to = end_field(hf_vector_escape(to, key->qualifier, &hf_plain_escapes[form], copy), column,
                   formatter->widths.column);
    to = hf_vector_escape(hf_put_stamp(to, formatter, key, make_stamp), cell->value,
                          &hf_plain_escapes[form], copy);
    if (HF_UNLIKELY(cell->tags.len || key->type != HF_TYPE_PUT))
        return put_remarks(to, cell);
    while (HF_UNLIKELY(cell->value.len == 0) && to[-1] == ' ')
        to--;
    return to;
}

HF_DEFINE_LINE_LOOPS(loops, put_line);

const hf_printer hf_table_printer = {.prepare = prepare, .loops = &loops, .is_aligned = true};

/* The split keys in what the shell's `get_splits` and `list_regions` print. */
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/schema/split_keys.h"

#define REGION_COUNT HF_LITERAL("Total number of splits = ")
#define COPY_WHOLE "copy all that the shell prints, unchanged, from a wide terminal or a pipe"
#define MOST_COLUMNS 16

bool hf_is_shell_line(hf_bytes line)
{
    char start[32] = "";
    hf_bytes_put((uint8_t *)start, hf_bytes_at(line.ptr, HF_MIN(line.len, sizeof start - 1)));
    return hf_ruby_after_prompt(start) != start || hf_starts_with(start, "=> ") ||
           hf_starts_with(start, "ERROR: ") || hf_text_holds(line, " row(s)") ||
           hf_find_text(line, REGION_COUNT) ||
           (hf_starts_with(start, "Took ") && hf_text_holds(line, " seconds")) ||
           (hf_starts_with(start, "Table ") && hf_text_holds(line, "ABLED"));
}

/* A line of a log among the keys would pass for one, but hardly in its place in their order. */
static hf_status add_in_order(hf_split_keys *keys, hf_bytes text, hf_error *err)
{
    HF_TRY(hf_split_keys_add(keys, text, err));
    const hf_bytes *last = &keys->keys.items[keys->keys.count - 1];
    if (keys->keys.count > 1 && hf_bytes_compare(last[-1], *last) > 0)
        return hf_fail_fix(err, HF_EDATA, COPY_WHOLE, "'%s' is out of order among the split keys",
                           hf_show(text).text);
    return HF_OK;
}

/* ---- get_splits ---- */

/* Blanks around a key are part of it, unless the heading has them too. */
static hf_bytes without_margins(hf_bytes line, hf_bytes heading)
{
    hf_bytes words = hf_line_trim(heading);
    hf_bytes indent = hf_bytes_at(heading.ptr, (size_t)(words.ptr - heading.ptr));
    if (hf_bytes_starts_with(line, indent))
        line = hf_bytes_after(line, indent.len);
    hf_bytes inner = hf_line_trim(line);
    if (indent.len + words.len < heading.len)
        line.len = inner.len ? (size_t)(inner.ptr - line.ptr) + inner.len : 0;
    return line;
}

hf_status hf_split_keys_of_get_splits(hf_split_keys *keys, hf_lines *lines, hf_error *err)
{
    hf_bytes heading = HF_NO_BYTES, line;
    uint64_t regions = 0;
    while (regions == 0) {
        if (!hf_lines_next(&heading, lines))
            return HF_END;
        line = hf_line_trim(heading);
        if (hf_bytes_starts_with(line, REGION_COUNT))
            hf_parse_u64(&regions, hf_bytes_after(line, REGION_COUNT.len));
    }
    while (keys->keys.count + 1 < regions && hf_lines_next(&line, lines)) {
        line = without_margins(line, heading);
        /* HBase 1 prints a footer before the keys. */
        if (line.len == 0 || (keys->keys.count == 0 && hf_text_holds(line, " row(s) in ")))
            continue;
        if (hf_is_shell_line(line))
            break;
        HF_TRY(add_in_order(keys, line, err));
    }
    if (keys->keys.count + 1 == regions)
        return HF_OK;
    return hf_fail_fix(err, HF_EDATA, COPY_WHOLE, "the heading counts %s, but it has only %s",
                       hf_show_amount(regions, "region").text,
                       hf_show_amount(keys->keys.count, "split key").text);
}

/* ---- list_regions ---- */

enum {
    REGION_NAME,
    START_KEY,
    END_KEY,
    FIELD_COUNT
};

typedef struct {
    size_t bars[MOST_COLUMNS], column_count; /* where the heading has a | */
    int columns[FIELD_COUNT];                /* or -1 */
    uint64_t row_count;
    hf_bytes start, end; /* of the region before, as the columns have them */
} listing;

static size_t find_bars(size_t bars[MOST_COLUMNS], hf_bytes line)
{
    size_t count = 0;
    for (size_t at = 0; at < line.len && count < MOST_COLUMNS; at++)
        if (line.ptr[at] == '|')
            bars[count++] = at;
    return count;
}

static hf_bytes field_at(hf_bytes line, const size_t *bars, int column)
{
    size_t start = column > 0 ? bars[column - 1] + 1 : 0;
    return column < 0 ? HF_NO_BYTES
                      : hf_line_trim(hf_bytes_at(line.ptr + start, bars[column] - start));
}

static bool read_heading(listing *list, hf_bytes line)
{
    static const char *const names[] = {"REGION_NAME", "START_KEY", "END_KEY"};
    bool found = false;
    list->column_count = find_bars(list->bars, line);
    for (size_t field = 0; field < FIELD_COUNT; field++) {
        list->columns[field] = -1;
        for (int column = 0; column < (int)list->column_count; column++)
            if (hf_bytes_equal(field_at(line, list->bars, column), hf_bytes_of(names[field])))
                list->columns[field] = column;
        found |= list->columns[field] >= 0;
    }
    return found;
}

/* A key may hold a bar, so the heading's places go first. Pasting may have closed up the blanks. */
static bool split_row(hf_bytes fields[FIELD_COUNT], const listing *list, hf_bytes line)
{
    size_t own_bars[MOST_COLUMNS] = {0};
    const size_t *bars = list->bars;
    for (size_t i = 0; i < list->column_count; i++)
        if (list->bars[i] >= line.len || line.ptr[list->bars[i]] != '|')
            bars = own_bars;
    if (bars == own_bars && find_bars(own_bars, line) != list->column_count)
        return false;
    for (size_t field = 0; field < FIELD_COUNT; field++)
        fields[field] = field_at(line, bars, list->columns[field]);
    return true;
}

/* The key in TABLE,KEY,ID.HASH. still has the blanks that the columns of keys lose. */
static bool key_in_name(hf_bytes *key, hf_bytes name)
{
    const uint8_t *first = name.len ? memchr(name.ptr, ',', name.len) : NULL;
    const uint8_t *last = first ? memrchr(name.ptr, ',', name.len) : NULL;
    *key = first == last ? HF_NO_BYTES : hf_bytes_at(first + 1, (size_t)(last - first - 1));
    return first != last;
}

static hf_status fail_incomplete(hf_error *err)
{
    return hf_fail_fix(err, HF_EDATA, "list every region, on all servers, or use `get_splits`",
                       "a region is missing here");
}

static hf_status read_region(hf_split_keys *keys, listing *list, hf_bytes line, hf_error *err)
{
    hf_bytes fields[FIELD_COUNT], key = HF_NO_BYTES;
    bool has_name = list->columns[REGION_NAME] >= 0;
    if (!split_row(fields, list, line) || (has_name && !key_in_name(&key, fields[REGION_NAME])))
        return hf_fail_fix(err, HF_EDATA, COPY_WHOLE,
                           "the line does not fit the heading's columns");
    hf_bytes start = has_name ? key : fields[START_KEY];
    bool is_first = list->row_count++ == 0,
         is_replica = !is_first && hf_bytes_equal(start, list->start);
    bool follows = list->columns[END_KEY] < 0 || hf_bytes_equal(hf_line_trim(start), list->end);
    if (is_first ? start.len > 0 : !is_replica && !follows)
        return fail_incomplete(err);
    list->start = start;
    list->end = fields[END_KEY];
    return is_first || is_replica ? HF_OK : add_in_order(keys, start, err);
}

static bool is_footer(uint64_t *rows, hf_bytes line)
{
    const uint8_t *word = hf_find_text(line, HF_LITERAL(" rows"));
    return word && !hf_text_holds(line, "|") &&
           hf_parse_u64(rows, hf_line_trim(hf_bytes_at(line.ptr, (size_t)(word - line.ptr))));
}

hf_status hf_split_keys_of_list_regions(hf_split_keys *keys, hf_lines *lines, hf_error *err)
{
    listing list = {0};
    hf_bytes line;
    do {
        if (!hf_lines_next(&line, lines))
            return HF_END;
    } while (!read_heading(&list, line));
    if (list.columns[REGION_NAME] < 0 && list.columns[START_KEY] < 0)
        return hf_fail(err, HF_EDATA, "the listing has neither REGION_NAME nor START_KEY");

    uint64_t stated_rows = 0;
    while (hf_lines_next(&line, lines) && !is_footer(&stated_rows, line)) {
        hf_bytes trimmed = hf_line_trim(line);
        if (hf_is_shell_line(trimmed) && !hf_text_holds(line, "|"))
            break;
        bool is_rule = list.row_count == 0 && hf_bytes_starts_with(trimmed, HF_LITERAL("--"));
        if (trimmed.len && !is_rule)
            HF_TRY(read_region(keys, &list, line, err));
    }
    bool is_counted = stated_rows > 0 || list.columns[END_KEY] < 0;
    if (list.row_count == 0 || list.end.len || (is_counted && stated_rows != list.row_count))
        return fail_incomplete(err);
    return HF_OK;
}

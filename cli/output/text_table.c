#include "cli/output/text_table.h"

#include <wchar.h>

#include "core/base/escape.h"
#include "core/text/format.h"

#define GAP HF_TABLE_GAP
#define DEFAULT_MIN_WIDTH 10
/* Without a terminal nothing wraps, and one huge field must not pad every other line. */
#define WIDEST_PADDING 64
#define ROWS_THAT_SET_WIDTHS 500
#define BYTES_THAT_SET_WIDTHS HF_MIB
#define BYTES_PER_WRITE (128 * HF_KIB)

static size_t character_width(size_t *length, hf_bytes text)
{
    *length = 1;
    if (text.ptr[0] < 0x80)
        return 1;
    uint32_t code_point = 0;
    size_t decoded = hf_utf8_decode(&code_point, text);
    *length = HF_MAX(decoded, 1);
    int width = decoded > 1 ? wcwidth((wchar_t)code_point) : 1;
    return width < 0 ? 1 : (size_t)width;
}

size_t text_width(hf_bytes text)
{
    size_t width = 0;
    for (size_t length; text.len; text = hf_bytes_after(text, length))
        width += character_width(&length, text);
    return width;
}

static void add_field(struct text_table *table, enum style style, const char *format,
                      va_list arguments) HF_PRINTF(3, 0);

static void add_field(struct text_table *table, enum style style, const char *format,
                      va_list arguments)
{
    hf_buffer_append_byte(&table->fields, (uint8_t)style);
    hf_buffer_vprintf(&table->fields, format, arguments);
    hf_buffer_append_byte(&table->fields, '\0');
    table->field_count++;
}

void text_table_add(struct text_table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_field(table, STYLE_PLAIN, format, arguments);
    va_end(arguments);
}

void text_table_add_styled(struct text_table *table, enum style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_field(table, style, format, arguments);
    va_end(arguments);
}

struct field {
    enum style style;
    hf_bytes text;
};

/* Reads a row of stored fields, and returns the position after it. */
static size_t read_row(struct field *row, const struct text_table *table, size_t at)
{
    for (size_t i = 0; i < table->column_count; i++) {
        row[i] = (struct field){STYLE_PLAIN, HF_NO_BYTES};
        if (at < table->fields.len) {
            const uint8_t *stored = table->fields.ptr + at;
            row[i] = (struct field){stored[0], hf_bytes_of((const char *)stored + 1)};
            at += row[i].text.len + 2;
        }
    }
    return at;
}

static void widen(struct text_table *table, size_t column, size_t width)
{
    if (width > table->widths[column] && (table->call->width || width <= WIDEST_PADDING))
        table->widths[column] = width;
}

static void measure(struct text_table *table, const struct field *row)
{
    for (size_t i = 0; i < table->column_count; i++)
        widen(table, i, text_width(row[i].text));
}

/* Narrows the widest flexible column, again and again, until the table fits or none can give. */
static void fit(size_t *widths, const struct text_table *table)
{
    size_t limit = table->call->width;
    size_t total = table->indent + GAP * (table->column_count - 1);
    for (size_t i = 0; i < table->column_count; i++) {
        widths[i] = table->widths[i];
        if (limit && table->columns[i].flexible)
            widths[i] = HF_MIN(widths[i], HF_MAX(limit, DEFAULT_MIN_WIDTH));
        total += widths[i];
    }
    for (; limit && total > limit; total--) {
        size_t *widest = NULL;
        for (size_t i = 0; i < table->column_count; i++) {
            const struct text_column *column = &table->columns[i];
            size_t least = column->min_width ? column->min_width : DEFAULT_MIN_WIDTH;
            if (column->flexible && widths[i] > least && (!widest || widths[i] > *widest))
                widest = &widths[i];
        }
        if (!widest)
            return;
        --*widest;
    }
}

/* Takes a line of at most `limit` columns off *text, breaking at a space where there is one. */
static hf_bytes take_line(hf_bytes *text, size_t limit)
{
    /* No character is wider than its bytes are many. */
    size_t end = text->len <= limit ? text->len : 0, space = 0;
    for (size_t width = 0, length; end < text->len; end += length) {
        if (text->ptr[end] == ' ' && width >= limit / 3)
            space = end;
        width += character_width(&length, hf_bytes_after(*text, end));
        if (width > limit && end > 0)
            break;
    }
    bool at_space = end < text->len && space > 0;
    hf_bytes line = hf_bytes_at(text->ptr, at_space ? space : end);
    *text = hf_bytes_after(*text, line.len + at_space);
    return line;
}

static void append_spaces(hf_buffer *out, size_t count)
{
    uint8_t *room = hf_buffer_extend(out, count);
    if (room)
        memset(room, ' ', count);
}

/* Lays out one line of the row, leaving in it what wraps. Returns whether anything does. */
static bool lay_out_line(struct text_table *table, struct field *row, const size_t *widths)
{
    const struct invocation *call = table->call;
    size_t owed = table->indent; /* spaces are written only before text, so that none trail */
    bool more = false;
    for (size_t i = 0; i < table->column_count; i++) {
        const struct text_column *column = &table->columns[i];
        hf_bytes line =
            take_line(&row[i].text, call->width && column->flexible ? widths[i] : SIZE_MAX);
        size_t width = text_width(line);
        size_t padding = widths[i] - HF_MIN(width, widths[i]);
        more |= row[i].text.len > 0;
        owed += column->right_aligned ? padding : 0;
        if (line.len) {
            bool styled = row[i].style != STYLE_PLAIN;
            append_spaces(&table->text, owed);
            hf_buffer_append_text(&table->text, styled ? style_code(call, row[i].style) : "");
            hf_buffer_append(&table->text, line);
            hf_buffer_append_text(&table->text, styled ? style_code(call, STYLE_PLAIN) : "");
            owed = 0;
        }
        owed += GAP + (column->right_aligned ? 0 : padding);
    }
    hf_buffer_append_byte(&table->text, '\n');
    return more;
}

static hf_status print_text(struct text_table *table, hf_error *err)
{
    HF_TRY(hf_buffer_check(&table->text, err));
    hf_bytes text = hf_buffer_bytes(&table->text);
    table->text.len = 0;
    return print_bytes(table->call, text, err);
}

hf_status text_table_flush(struct text_table *table, hf_error *err)
{
    HF_TRY(hf_buffer_check(&table->fields, err));
    if (table->field_count == 0)
        return HF_OK;
    struct field heading[TEXT_TABLE_MAX_COLUMNS], row[TEXT_TABLE_MAX_COLUMNS];
    bool has_heading = !table->started && table->columns[0].title;
    for (size_t i = 0; i < table->column_count; i++) {
        const char *title = has_heading ? table->columns[i].title : NULL;
        heading[i] = (struct field){STYLE_BOLD, hf_bytes_of(title ? title : "")};
    }
    measure(table, heading);
    for (size_t at = 0; at < table->fields.len; measure(table, row))
        at = read_row(row, table, at);

    size_t widths[TEXT_TABLE_MAX_COLUMNS] = {0};
    fit(widths, table);
    while (has_heading && lay_out_line(table, heading, widths))
        continue;
    for (size_t at = 0; at < table->fields.len;) {
        at = read_row(row, table, at);
        while (lay_out_line(table, row, widths))
            continue;
    }
    table->started = true;
    table->fields.len = table->field_count = 0;
    return print_text(table, err);
}

static hf_bytes take_until(hf_bytes *text, char separator)
{
    const uint8_t *end = text->len ? memchr(text->ptr, separator, text->len) : NULL;
    hf_bytes taken = hf_bytes_at(text->ptr, end ? (size_t)(end - text->ptr) : text->len);
    *text = hf_bytes_after(*text, taken.len + (end != NULL));
    return taken;
}

/* Copies by words up to the next tab or newline, and returns how far that is. */
static inline size_t copy_field(uint8_t *to, const uint8_t *from, bool *is_ascii)
{
    const uint64_t ones = UINT64_MAX / 0xFF, high_bits = ones << 7;
    for (size_t at = 0;; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, from + at, sizeof word);
        memcpy(to + at, &word, sizeof word);
        word = le64toh(word);
        *is_ascii &= !(word & high_bits);
        uint64_t ends = (word - ones * ('\n' + 1)) & ~word & high_bits;
        if (ends)
            return at + (size_t)__builtin_ctzll(ends) / 8;
    }
}

/* With no terminal to fit, a line only needs its tabs turned into padding. Returns what is left. */
static hf_bytes pad_lines(struct text_table *table, hf_bytes lines)
{
    const size_t most_padding = table->column_count * (WIDEST_PADDING + GAP);
    while (lines.len && table->text.len < BYTES_PER_WRITE) {
        uint8_t *start = hf_buffer_reserve(&table->text, lines.len + most_padding);
        if (!start)
            break;
        uint8_t *to = start, *text_end = start;
        for (size_t i = 0, ended = false; !ended; i++) {
            bool is_ascii = true;
            size_t length = copy_field(to, lines.ptr, &is_ascii);
            size_t width = is_ascii ? length : text_width(hf_bytes_at(lines.ptr, length));
            ended = lines.ptr[length] == '\n' || i + 1 == table->column_count;
            if (ended && i == 0)
                return lines;
            lines = hf_bytes_after(lines, length + 1);
            to += length;
            text_end = length ? to : text_end;
            if (!ended) {
                memset(to, ' ', WIDEST_PADDING + GAP);
                to += GAP + table->widths[i] - HF_MIN(width, table->widths[i]);
            }
        }
        *text_end = '\n';
        table->text.len += (size_t)(text_end + 1 - start);
    }
    return lines;
}

hf_status text_table_stream(struct text_table *table, hf_bytes lines, hf_error *err)
{
    while (lines.len && (!table->started || table->call->width)) {
        hf_bytes line = take_until(&lines, '\n');
        for (size_t i = 0; i < table->column_count; i++) {
            hf_buffer_append_byte(&table->fields, STYLE_PLAIN);
            hf_buffer_append(&table->fields, take_until(&line, '\t'));
            hf_buffer_append_byte(&table->fields, '\0');
        }
        table->field_count += table->column_count;
        if (table->field_count >= ROWS_THAT_SET_WIDTHS * table->column_count ||
            table->fields.len >= BYTES_THAT_SET_WIDTHS)
            HF_TRY(text_table_flush(table, err));
    }
    for (bool is_full = true; is_full;) {
        lines = pad_lines(table, lines);
        is_full = table->text.len >= BYTES_PER_WRITE;
        HF_TRY(print_text(table, err));
    }
    return print_bytes(table->call, lines, err);
}

hf_status text_table_finish(struct text_table *table, hf_error *err)
{
    hf_status status = text_table_flush(table, err);
    text_table_release(table);
    return status;
}

void text_table_release(struct text_table *table)
{
    hf_buffer_release(&table->fields);
    hf_buffer_release(&table->text);
    table->field_count = 0;
}

/*
 * K: row/family:qualifier/timestamp/Type/vlen=N/seqid=N V: value T[0]: [Tag type : N, value : x]
 *
 * HBase escapes none of the punctuation, so every reading is tried, and exactly one must hold.
 */
#include <ctype.h>
#include <stdio.h>

#include "core/base/number.h"
#include "core/text/dump_line.h"
#include "core/text/print_line.h"

#define NEXT_TAG HF_LITERAL("]: [Tag type : ")
#define LOSSLESS "dump the file with --format jsonl, which has only one reading"
/* Readings may search this many times the line's length before it counts as ambiguous. */
#define SEARCH_LIMIT 16

/* ---- Printing ---- */

static uint8_t *make_stamp(uint8_t *to, hf_formatter *formatter, const hf_key *key)
{
    return HF_PUT(formatter->style->raw_keys ? to : hf_store_key_ending(to, key), "/vlen=");
}

static uint8_t *put_hbase_tags(uint8_t *to, hf_bytes tags)
{
    hf_tag tag;
    for (uint64_t index = 0; hf_tags_next(&tag, &tags); index++) {
        to = HF_PUT(hf_put_number(HF_PUT(to, " T["), index), "]: [Tag type : ");
        to = HF_PUT(hf_store_decimal(to, (int8_t)tag.type), ", value : ");
        /* HBase's own text for such data would read back as two tags. */
        bool ambiguous = tag.data.len > NEXT_TAG.len &&
                         memmem(tag.data.ptr, tag.data.len, NEXT_TAG.ptr, NEXT_TAG.len);
        to = ambiguous
                 ? hf_put_tag_data(to, tag.data)
                 : hf_vector_escape(to, tag.data, &hf_plain_escapes[HF_FIELD_STORED], hf_copy_16);
        to = HF_PUT(to, "]");
    }
    return to;
}

static HF_ALWAYS_INLINE uint8_t *put_line(uint8_t *to, hf_formatter *formatter, const hf_cell *cell,
                                          hf_field_form form, hf_vector_copy *copy)
{
    const hf_key *key = &cell->key;
    to = hf_vector_escape(HF_PUT(to, "K: "), key->row, &hf_plain_escapes[form], copy);
    *to = '/';
    to += form == HF_FIELD_STORED || !formatter->style->raw_keys;
    if (key->family.len)
        to = HF_PUT(hf_vector_escape(to, key->family, &hf_plain_escapes[form], copy), ":");
    to = hf_put_stamp(hf_vector_escape(to, key->qualifier, &hf_plain_escapes[form], copy),
                      formatter, key, make_stamp);
    to = hf_put_number(to, form == HF_FIELD_TEXT ? formatter->value_length : cell->value.len);
    to = hf_put_number(HF_PUT(to, "/seqid="), cell->seqid);
    if (HF_UNLIKELY(formatter->style->keys_only))
        return to;
    to = hf_vector_escape(HF_PUT(to, " V: "), cell->value, &hf_plain_escapes[form], copy);
    return HF_UNLIKELY(cell->tags.len) ? put_hbase_tags(to, cell->tags) : to;
}

HF_DEFINE_LINE_LOOPS(loops, put_line);

const hf_printer hf_hbase_printer = {.loops = &loops, .count_prefix = HF_COUNT_PREFIX};

/* ---- Parsing ---- */

/* The text of a line's parts, still escaped. */
struct reading {
    hf_bytes names, value, tags;
    int64_t timestamp, seqid;
    hf_bytes type;
    uint64_t value_length;
};

static bool take(hf_bytes *text, hf_bytes expected)
{
    bool found = hf_bytes_starts_with(*text, expected);
    if (found)
        *text = hf_bytes_after(*text, expected.len);
    return found;
}

static bool take_number(int64_t *number, hf_bytes *text)
{
    size_t length = text->len > 0 && text->ptr[0] == '-';
    while (length < text->len && isdigit(text->ptr[length]))
        length++;
    hf_bytes digits = hf_bytes_at(text->ptr, length);
    *text = hf_bytes_after(*text, length);
    return hf_parse_i64(number, digits);
}

static bool take_after_last_slash(hf_bytes *part, hf_bytes *text)
{
    const uint8_t *slash = memrchr(text->ptr, '/', text->len);
    if (!slash)
        return false;
    *part = hf_bytes_after(*text, (size_t)(slash + 1 - text->ptr));
    text->len = (size_t)(slash - text->ptr);
    return true;
}

/* Reads around one "/vlen=", and leaves all that follows " V: " in the value. */
static bool read_key(struct reading *reading, hf_bytes line, size_t at)
{
    hf_bytes rest = hf_bytes_after(line, at), timestamp;
    int64_t length;
    *reading = (struct reading){.names = hf_bytes_at(line.ptr, at)};
    if (!take(&rest, HF_LITERAL("/vlen=")) || !take_number(&length, &rest) || length < 0)
        return false;
    /* Older releases call the sequence id mvcc or ts, or leave it out. */
    if ((take(&rest, HF_LITERAL("/seqid=")) || take(&rest, HF_LITERAL("/mvcc=")) ||
         take(&rest, HF_LITERAL("/ts="))) &&
        !take_number(&reading->seqid, &rest))
        return false;
    if (rest.len > 0 && !take(&rest, HF_LITERAL(" V: ")) &&
        !(take(&rest, HF_LITERAL(" V:")) && rest.len == 0))
        return false;
    reading->value_length = (uint64_t)length;
    reading->value = rest;
    return take_after_last_slash(&reading->type, &reading->names) &&
           take_after_last_slash(&timestamp, &reading->names) &&
           hf_dump_is_timestamp(&reading->timestamp, timestamp);
}

/* Ends the value after vlen bytes. False unless tags or blanks are all that then remains. */
static bool read_value(struct reading *reading)
{
    hf_bytes text = reading->value;
    size_t at = 0;
    uint64_t missing = reading->value_length;
    for (; missing > 0 && at < text.len; missing--)
        at += text.ptr[at] == '\\' && text.len - at >= 4 && text.ptr[at + 1] == 'x' ? 4 : 1;
    reading->value.len = at;
    reading->tags = hf_bytes_after(text, at);
    while (reading->tags.len > 0 && isblank(reading->tags.ptr[reading->tags.len - 1]))
        reading->tags.len--;
    return missing == 0 &&
           (reading->tags.len == 0 || hf_bytes_starts_with(reading->tags, HF_LITERAL(" T[0]: ")));
}

static hf_status choose_reading(struct reading *chosen, hf_bytes line, hf_error *err)
{
    size_t keys = 0, whole = 0, searched = 0;
    const uint8_t *end = line.ptr + line.len;
    for (const uint8_t *at = line.ptr; (at = memchr(at, '=', (size_t)(end - at))); at++) {
        size_t before = HF_LITERAL("/vlen").len, offset = (size_t)(at - line.ptr);
        struct reading reading;
        if (offset < before || !read_key(&reading, line, offset - before))
            continue;
        bool holds = read_value(&reading);
        if (holds || keys == 0)
            *chosen = reading;
        keys++;
        whole += holds;
        searched += (size_t)(end - at) - reading.tags.len;
        if (whole > 1 || searched / SEARCH_LIMIT > line.len)
            return hf_fail_fix(err, HF_EDATA, LOSSLESS, "the key can end in more than one place");
    }
    if (keys == 0)
        return hf_fail_fix(err, HF_EDATA, "check that the line is whole, and was not wrapped",
                           "the key does not end in /TIMESTAMP/TYPE/vlen=N/seqid=N");
    if (whole == 0)
        return hf_fail_fix(err, HF_EDATA,
                           "if you edited the value, correct vlen or edit a dump in --format tsv; "
                           "a dump made with -e or --as lacks the stored values",
                           "the value is %s than vlen=%ju says",
                           chosen->tags.len ? "longer" : "shorter",
                           (uintmax_t)chosen->value_length);
    return HF_OK;
}

/* A family lies between a slash and a colon, and holds neither. Finds the next from *from on. */
static bool next_family(hf_bytes *family, hf_bytes names, size_t *from)
{
    size_t start = 0;
    for (; *from < names.len; ++*from) {
        if (names.ptr[*from] == '/') {
            start = *from + 1;
        } else if (names.ptr[*from] == ':') {
            *family = hf_bytes_at(names.ptr + start, *from - start);
            if (start > 1 && family->len > 0)
                return true;
            start = 0;
        }
    }
    return false;
}

static bool unescapes_to(hf_bytes text, hf_bytes family, hf_buffer *storage)
{
    size_t length = storage->len;
    hf_bytes bytes;
    hf_error ignored;
    bool equal = hf_dump_parse_bytes(&bytes, storage, text, "family", &ignored) == HF_OK &&
                 hf_bytes_equal(bytes, family);
    storage->len = length;
    return equal;
}

static hf_status choose_family(hf_bytes *chosen, hf_bytes names, hf_bytes wanted,
                               hf_buffer *storage, hf_error *err)
{
    size_t from = 0;
    hf_bytes other;
    if (!next_family(chosen, names, &from))
        return hf_fail_fix(err, HF_EDATA, "a key starts with row/family:qualifier",
                           "\"%s\" names no family", hf_show(names).text);
    if (!next_family(&other, names, &from))
        return HF_OK;

    hf_bytes first = *chosen, family;
    size_t matching = 0;
    for (from = 0; next_family(&family, names, &from);) {
        if (unescapes_to(family, wanted, storage)) {
            *chosen = family;
            matching++;
        }
    }
    if (matching == 1)
        return HF_OK;
    if (matching > 1)
        return hf_fail_fix(err, HF_EDATA, LOSSLESS,
                           "the row can end in more than one place in \"%s\"", hf_show(names).text);
    return hf_fail_fix(err, HF_EDATA, "name the family with --family, or " LOSSLESS,
                       "the family may be \"%.*s\" or \"%.*s\"",
                       (int)HF_MIN(first.len, HF_MAX_FAMILY_LENGTH), first.ptr,
                       (int)HF_MIN(other.len, HF_MAX_FAMILY_LENGTH), other.ptr);
}

static hf_status parse_names(hf_key *key, hf_buffer *storage, hf_bytes names, hf_bytes wanted,
                             hf_error *err)
{
    hf_bytes family;
    HF_TRY(choose_family(&family, names, wanted, storage, err));
    size_t at = (size_t)(family.ptr - names.ptr);
    HF_TRY(hf_dump_parse_bytes(&key->row, storage, hf_bytes_at(names.ptr, at - 1), "row", err));
    HF_TRY(hf_dump_parse_bytes(&key->family, storage, family, "family", err));
    return hf_dump_parse_bytes(&key->qualifier, storage, hf_bytes_after(names, at + family.len + 1),
                               "qualifier", err);
}

static hf_status parse_tags(hf_cell *cell, hf_buffer *storage, hf_bytes text, hf_error *err)
{
    for (unsigned index = 0; text.len > 0; index++) {
        int64_t number, type;
        if (!take(&text, HF_LITERAL(" T[")) || !take_number(&number, &text) ||
            !take(&text, HF_LITERAL("]: [Tag type : ")) || !take_number(&type, &text) ||
            !take(&text, HF_LITERAL(", value : ")) || text.len == 0 ||
            text.ptr[text.len - 1] != ']')
            return hf_fail_fix(err, HF_EDATA,
                               "print the file with hfsh dump, which keeps tags whole",
                               "tag %u is not in the form [Tag type : N, value : DATA]", index);
        hf_shown next;
        int length = snprintf(next.text, sizeof next.text, "] T[%u]: [Tag type : ", index + 1);
        const uint8_t *end = memmem(text.ptr, text.len, next.text, (size_t)length);
        hf_bytes data = hf_bytes_at(text.ptr, end ? (size_t)(end - text.ptr) : text.len - 1);
        HF_TRY(hf_dump_parse_tag(cell, storage, type, data, err));
        text = hf_bytes_after(text, data.len + 1);
    }
    return HF_OK;
}

/* What the tool and its JVM print beside the cells. Log lines start with a date. */
static bool is_chatter(hf_bytes line)
{
    static const char *const starts[] = {
        "Scanning -> ", "region dir -> ", "Number of region files found -> ",
        "Found file[",  "SLF4J",          "log4j:",
        "WARNING: ",    "Picked up "};
    for (size_t i = 0; i < HF_COUNT(starts); i++) {
        if (hf_bytes_starts_with(line, hf_bytes_of(starts[i])))
            return true;
    }
    size_t head = HF_MIN(line.len, 40);
    return isdigit(line.ptr[0]) &&
           (memmem(line.ptr, head, " INFO ", 6) || memmem(line.ptr, head, " WARN ", 6));
}

static hf_status parse_line(hf_cell *cell, hf_buffer *storage, const hf_splitter *splitter,
                            const hf_dump_layout *layout, hf_error *err)
{
    hf_bytes line = splitter->line;
    while (take(&line, HF_LITERAL(" ")))
        continue;
    if (!take(&line, HF_LITERAL("K: ")))
        return is_chatter(line)
                   ? HF_END
                   : hf_fail_fix(err, HF_EDATA, "keep only the cells, as grep '^K: ' does",
                                 "the line does not start with \"K: \"");
    struct reading reading = {0};
    HF_TRY(choose_reading(&reading, line, err));
    cell->key.timestamp = reading.timestamp;
    cell->seqid = (uint64_t)reading.seqid;
    HF_TRY(hf_dump_parse_type(&cell->key.type, reading.type, err));
    HF_TRY(parse_names(&cell->key, storage, reading.names, layout->family, err));
    HF_TRY(hf_dump_parse_bytes(&cell->value, storage, reading.value, "value", err));
    return parse_tags(cell, storage, reading.tags, err);
}

const hf_parser hf_hbase_parser = {
    .dialect = {.separator = '\n'},
    .line_start = "K: ",
    .parse_line = parse_line,
};

#include "core/ops/sync/document.h"

#include <ctype.h>
#include <jansson.h>
#include <openssl/sha.h>

#define MAX_ID_SIZE 512
#define HASHED_ID HF_LITERAL("hfsh-sha256:")
#define EMPTY_NAME HF_LITERAL("(empty)")

static int append_dumped(const char *text, size_t size, void *out)
{
    hf_buffer_append(out, hf_bytes_at(text, size));
    return 0;
}

static bool is_ascii(hf_bytes text)
{
    uint8_t bits = 0;
    for (size_t i = 0; i < text.len; i++)
        bits |= text.ptr[i];
    return bits < 0x80;
}

/* jansson would allocate for each value, and call printf for each control byte. */
static void quote(hf_buffer *out, hf_bytes text)
{
    uint8_t *to = hf_buffer_reserve(out, sizeof "\\u0000" * text.len + 2);
    if (!to)
        return;
    HF_ASSUME(text.ptr || text.len == 0);
    *to++ = '"';
    for (size_t i = 0; i < text.len; i++) {
        uint8_t byte = text.ptr[i];
        if (HF_UNLIKELY(byte < ' ')) {
            to = hf_bytes_put(to, HF_LITERAL("\\u00"));
            *to++ = (uint8_t)('0' + byte / 16);
            byte = (uint8_t) "0123456789ABCDEF"[byte % 16];
        } else if (HF_UNLIKELY(byte == '"' || byte == '\\')) {
            *to++ = '\\';
        }
        *to++ = byte;
    }
    *to++ = '"';
    out->len = (size_t)(to - out->ptr);
}

void hf_json_quote(hf_buffer *out, hf_bytes text, hf_buffer *scratch)
{
    /* A dry run goes to a terminal, so other characters that would act on one are escaped too. */
    scratch->len = 0;
    if (!is_ascii(text))
        hf_escape_controls(scratch, text);
    if (scratch->len <= text.len) {
        quote(out, text);
        return;
    }
    json_t *string = json_stringn_nocheck((const char *)text.ptr, text.len);
    out->failed |=
        json_dump_callback(string, append_dumped, out, JSON_ENCODE_ANY | JSON_ENSURE_ASCII) != 0;
    json_decref(string);
}

void hf_sha256_hex(hf_buffer *out, hf_bytes bytes)
{
    uint8_t digest[SHA256_DIGEST_LENGTH] = {0};
    out->failed |= !SHA256(bytes.ptr, bytes.len, digest);
    hf_hex(out, hf_bytes_at(digest, sizeof digest));
}

static int escape_at(hf_bytes text, size_t at)
{
    bool starts = at + 2 < text.len && text.ptr[at] == '\\' && text.ptr[at + 1] == 'x';
    return starts ? hf_hex_pair(hf_bytes_after(text, at + 2)) : -1;
}

static bool stands_for_itself(hf_bytes key)
{
    for (size_t at = 0; at < key.len; at++)
        if (escape_at(key, at) >= 0)
            return false;
    return is_ascii(key) || hf_utf8_valid(key);
}

static void append_key(hf_buffer *out, hf_bytes key)
{
    if (stands_for_itself(key))
        hf_buffer_append(out, key);
    else
        hf_escape(out, key);
}

void hf_document_id(hf_buffer *out, hf_bytes row)
{
    size_t start = out->len;
    append_key(out, row);
    if (out->len - start <= MAX_ID_SIZE && !hf_bytes_starts_with(row, HASHED_ID))
        return;
    out->len = start;
    hf_buffer_append(out, HASHED_ID);
    hf_sha256_hex(out, row);
}

void hf_document_row(hf_buffer *out, hf_bytes text)
{
    for (size_t at = 0; at < text.len;) {
        int escaped = escape_at(text, at);
        hf_buffer_append_byte(out, escaped < 0 ? text.ptr[at] : (uint8_t)escaped);
        at += escaped < 0 ? 1 : 4;
    }
}

void hf_document_name_bytes(hf_buffer *out, hf_bytes name)
{
    if (!hf_bytes_equal(name, EMPTY_NAME))
        hf_document_row(out, name);
}

bool hf_document_id_is_hashed(hf_bytes id)
{
    return id.len == HASHED_ID.len + 2 * (size_t)SHA256_DIGEST_LENGTH &&
           hf_bytes_starts_with(id, HASHED_ID) && !memchr(id.ptr, 0, id.len);
}

/* As Java's Character.isWhitespace, less the controls, which are always escaped. */
static bool is_space(uint32_t letter)
{
    return letter == ' ' || letter == 0x1680 ||
           (letter >= 0x2000 && letter <= 0x200A && letter != 0x2007) || letter == 0x2028 ||
           letter == 0x2029 || letter == 0x205F || letter == 0x3000;
}

static bool is_blank(hf_bytes name)
{
    while (name.len > 0) {
        uint32_t letter = name.ptr[0];
        size_t length = letter < 0x80 ? 1 : hf_utf8_decode(&letter, name);
        if (length == 0 || !is_space(letter))
            return false;
        name = hf_bytes_after(name, length);
    }
    return true;
}

/* A dot would nest, an underscore starts the engine's own fields, and a blank name is refused. */
void hf_document_name(hf_buffer *out, hf_bytes name, bool is_family)
{
    if (name.len == 0) {
        hf_buffer_append(out, EMPTY_NAME);
        return;
    }
    bool reserved = (is_family && name.ptr[0] == '_') || hf_bytes_equal(name, EMPTY_NAME);
    bool is_plain = true;
    for (size_t i = 0; i < name.len; i++)
        is_plain &= hf_is_plain_byte(name.ptr[i]);
    bool has_word = !is_blank(name);
    bool is_text = is_plain || stands_for_itself(name);
    uint8_t *room = hf_buffer_reserve(out, 4 * name.len);
    if (!room)
        return;
    for (size_t i = 0; i < name.len; i++) {
        uint8_t byte = name.ptr[i];
        bool kept = is_text ? byte >= ' ' : hf_is_plain_byte(byte);
        if (kept && byte != '.' && has_word && !(i == 0 && reserved))
            *room++ = byte;
        else
            room = hf_store_escape(room, byte);
    }
    out->len = (size_t)(room - out->ptr);
}

static void add_name(hf_document *document, hf_bytes name, bool is_family)
{
    document->name.len = 0;
    hf_document_name(&document->name, name, is_family);
    hf_json_quote(&document->json, hf_buffer_bytes(&document->name), &document->scratch);
    hf_buffer_append_byte(&document->json, ':');
}

static void add_number(hf_buffer *out, hf_buffer *digits, hf_value_type type)
{
    hf_buffer_append(out, hf_buffer_bytes(digits));
    /* An index that takes a field's type from its first value would cut all later fractions off. */
    if (type == HF_VALUE_DOUBLE && !strpbrk(hf_buffer_text(digits), ".e"))
        hf_buffer_append_text(out, ".0");
}

static void add_value(hf_document *document, const hf_cell *cell)
{
    const hf_document_shape *shape = document->shape;
    hf_value_type type = hf_value_type_of(shape->typed, shape->typed_count, &cell->key);
    hf_buffer *text = &document->text;
    text->len = 0;
    if (hf_value_type_is_number(type) || type == HF_VALUE_HEX) {
        if (hf_value_print(text, type, cell->value)) {
            /* JSON has no NaN and no Infinity. */
            if (type != HF_VALUE_HEX && !text->failed && isdigit(text->ptr[text->len - 1]))
                add_number(&document->json, text, type);
            else
                quote(&document->json, hf_buffer_bytes(text));
            return;
        }
        document->misfits++;
    }
    if (is_ascii(cell->value)) {
        quote(&document->json, cell->value);
    } else if (hf_utf8_valid(cell->value)) {
        hf_json_quote(&document->json, cell->value, &document->scratch);
    } else {
        hf_escape(text, cell->value);
        quote(&document->json, hf_buffer_bytes(text));
    }
}

void hf_document_begin(hf_document *document, hf_bytes row)
{
    hf_buffer_set(&document->row, row);
    document->id.len = document->json.len = 0;
}

void hf_document_add(hf_document *document, const hf_cell *cell)
{
    bool is_first = document->json.len == 0;
    if (is_first || !hf_bytes_equal(cell->key.family, hf_buffer_bytes(&document->family))) {
        hf_buffer_append(&document->json, is_first ? HF_LITERAL("{") : HF_LITERAL("},"));
        add_name(document, cell->key.family, true);
        hf_buffer_append_byte(&document->json, '{');
        hf_buffer_set(&document->family, cell->key.family);
    } else {
        hf_buffer_append_byte(&document->json, ',');
    }
    add_name(document, cell->key.qualifier, false);
    add_value(document, cell);
}

hf_status hf_document_end(hf_document *document, hf_error *err)
{
    hf_bytes row = hf_buffer_bytes(&document->row);
    hf_document_id(&document->id, row);
    if (document->json.len > 0) {
        hf_buffer_append_byte(&document->json, '}');
        if (hf_bytes_starts_with(hf_buffer_bytes(&document->id), HASHED_ID)) {
            document->text.len = 0;
            append_key(&document->text, row);
            hf_buffer_append_text(&document->json, ",\"" HF_ROW_FIELD "\":");
            hf_json_quote(&document->json, hf_buffer_bytes(&document->text), &document->scratch);
        }
        hf_buffer_append_byte(&document->json, '}');
    }
    bool failed = document->row.failed || document->id.failed || document->json.failed ||
                  document->family.failed || document->name.failed || document->text.failed;
    return failed ? hf_fail_memory(err) : HF_OK;
}

void hf_document_release(hf_document *document)
{
    hf_buffer *buffers[] = {&document->row,  &document->id,   &document->json,   &document->family,
                            &document->name, &document->text, &document->scratch};
    for (size_t i = 0; i < HF_COUNT(buffers); i++)
        hf_buffer_release(buffers[i]);
}

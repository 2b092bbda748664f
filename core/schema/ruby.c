#include "core/schema/ruby.h"

#include <inttypes.h>
#include <strings.h>

#include "core/base/number.h"
#include "core/base/text.h"

#define DEEPEST_NESTING 8
#define MOST_OPERATORS 64
#define NO_BREAK_SPACE "\xC2\xA0"

/* ---- What lies between values ---- */

const char *hf_ruby_after_blanks(const char *text)
{
    for (;;) {
        text += strspn(text, " \t\r");
        if (!hf_starts_with(text, NO_BREAK_SPACE) && !hf_starts_with(text, "\\\n"))
            return text;
        text += 2;
    }
}

/* "hbase> ", "hbase:001:0> " or "hbase(main):001:0> ", with * in a statement that goes on. */
const char *hf_ruby_after_prompt(const char *text)
{
    if (!hf_starts_with(text, "hbase"))
        return text;
    const char *at = text + strlen("hbase");
    at += hf_starts_with(at, "(main)") ? strlen("(main)") : 0;
    at += strspn(at, ":0123456789");
    return *at == '>' || *at == '*' ? hf_ruby_after_blanks(at + 1) : text;
}

const char *hf_ruby_after_gap(const char *text)
{
    for (;;) {
        text = hf_ruby_after_blanks(text);
        text += *text == '#' ? strcspn(text, "\n") : 0;
        if (*text != '\n')
            return text;
        text = hf_ruby_after_prompt(hf_ruby_after_blanks(text + 1));
    }
}

/* Takes a token that is on the same line. */
static bool take(hf_ruby *reader, const char *token)
{
    const char *at = hf_ruby_after_blanks(reader->at);
    bool found = hf_starts_with(at, token);
    if (found)
        reader->at = at + strlen(token);
    return found;
}

static bool take_after_gap(hf_ruby *reader, const char *token)
{
    reader->at = hf_ruby_after_gap(reader->at);
    return take(reader, token);
}

static hf_status new_value(hf_ruby_value **value, hf_ruby_kind kind, hf_ruby *reader, hf_error *err)
{
    *value = hf_arena_array(reader->arena, 1, sizeof **value);
    if (!*value)
        return hf_fail_memory(err);
    **value = (hf_ruby_value){.kind = kind, .text = HF_LITERAL(""), .source = reader->at};
    return HF_OK;
}

/* ---- Lists ---- */

static hf_status read_terms(hf_ruby_value **value, hf_ruby *reader, bool is_sum, hf_error *err);

/* A value, or KEY => VALUE, or KEY: VALUE. */
static hf_status read_item(hf_ruby_value **item, hf_ruby *reader, hf_error *err)
{
    HF_TRY(read_terms(item, reader, true, err));
    hf_ruby_value *key = *item;
    bool is_label =
        *reader->at == ':' && (key->kind == HF_RUBY_NAME || key->kind == HF_RUBY_STRING);
    if (is_label)
        key->kind = HF_RUBY_SYMBOL;
    if (!take(reader, is_label ? ":" : "=>"))
        return HF_OK;
    HF_TRY(read_terms(item, reader, true, err));
    (*item)->key = key;
    return HF_OK;
}

/* HBase 1 does not close the braces around these. */
static bool may_end_unclosed(const hf_ruby_value *item, const hf_ruby *reader)
{
    return reader->as_printed && item->key && hf_ruby_has_key(item, "TABLE_ATTRIBUTES");
}

/* Items between commas. With "" as the closer, the list ends after an item without a comma. */
static hf_status read_items(hf_ruby_value **link, hf_ruby *reader, const char *closer,
                            hf_error *err)
{
    bool wants_pair = *closer == '}';
    while (!*closer || !take_after_gap(reader, closer)) {
        HF_TRY(read_item(link, reader, err));
        const hf_ruby_value *item = *link;
        link = &(*link)->next;
        reader->at = (*closer ? hf_ruby_after_gap : hf_ruby_after_blanks)(reader->at);
        if (wants_pair && !item->key)
            return hf_ruby_fail_expecting(reader, "=>", err);
        wants_pair = item->key != NULL;
        if (take(reader, ","))
            continue;
        if (take(reader, closer) || may_end_unclosed(item, reader))
            break;
        char wanted[] = "a comma or ?";
        wanted[sizeof wanted - 2] = *closer;
        return hf_ruby_fail_expecting(reader, wanted, err);
    }
    return HF_OK;
}

static hf_status gather_pairs(hf_ruby_value **link, hf_ruby *reader, hf_error *err)
{
    while (*link && !(*link)->key)
        link = &(*link)->next;
    hf_ruby_value *pairs = *link;
    if (!pairs)
        return HF_OK;
    HF_TRY(new_value(link, HF_RUBY_HASH, reader, err));
    (*link)->first = pairs;
    (*link)->source = pairs->key->source;
    return HF_OK;
}

/* reader->at is past the opening bracket. */
static hf_status read_bracketed(hf_ruby_value **first, hf_ruby *reader, const char *closer,
                                hf_error *err)
{
    if (reader->depth == DEEPEST_NESTING)
        return hf_ruby_fail_expecting(reader, "fewer braces", err);
    if (reader->depth++ == 0)
        reader->outer_closer = *closer;
    HF_TRY(read_items(first, reader, closer, err));
    if (--reader->depth == 0)
        reader->outer_closer = '\0';
    return *closer == '}' ? HF_OK : gather_pairs(first, reader, err);
}

/* %w[a b c], after its bracket. */
static hf_status read_words(hf_ruby_value **link, hf_ruby *reader, char closer, hf_error *err)
{
    const char stops[] = {closer, reader->at[-1], '\\', ' ', '\t', '\r', '\n', '\0'};
    for (; reader->at += strspn(reader->at, " \t\r\n"), *reader->at != closer;
         link = &(*link)->next) {
        size_t length = strcspn(reader->at, stops);
        if (length == 0 || reader->at[length] == '\\')
            return hf_ruby_fail_expecting(reader, "plain words and a closing bracket", err);
        HF_TRY(new_value(link, HF_RUBY_STRING, reader, err));
        (*link)->text = hf_arena_copy(reader->arena, hf_bytes_at(reader->at, length));
        reader->at += length;
    }
    reader->at++;
    return hf_arena_check(reader->arena, err);
}

/* ---- Expressions ---- */

static hf_status read_parenthesized(hf_ruby_value **value, hf_ruby *reader, hf_error *err)
{
    const char *start = reader->at - 1;
    *value = NULL;
    HF_TRY(read_bracketed(value, reader, ")", err));
    if (!*value || (*value)->next)
        return hf_ruby_fail_code(hf_bytes_at(start, (size_t)(reader->at - start)), err);
    return HF_OK;
}

static hf_status read_long(int64_t *number, const hf_ruby_value *value, hf_error *err)
{
    if (hf_parse_i64(number, value->text))
        return HF_OK;
    return hf_fail(err, HF_EDATA, "%s does not fit a Java long, which ends at %" PRId64,
                   hf_show(value->text).text, INT64_MAX);
}

/* Bytes.toBytes is how a number is stored as a long. No other method is known. */
static hf_status read_call(hf_ruby_value *call, hf_ruby *reader, hf_error *err)
{
    hf_ruby_value *argument;
    if (!hf_bytes_equal(call->text, HF_LITERAL("Bytes.toBytes")))
        return hf_ruby_fail_code(call->text, err);
    HF_TRY(read_parenthesized(&argument, reader, err));
    call->kind = HF_RUBY_STRING;
    call->text = argument->text;
    if (argument->kind == HF_RUBY_STRING && hf_utf8_valid(argument->text))
        return HF_OK;
    if (argument->kind != HF_RUBY_INTEGER)
        return hf_fail(err, HF_EDATA, "Bytes.toBytes is supported for text and whole numbers only");
    int64_t number;
    uint8_t bytes[sizeof number];
    HF_TRY(read_long(&number, argument, err));
    hf_store_be64(bytes, (uint64_t)number);
    call->text = hf_arena_copy(reader->arena, hf_bytes_at(bytes, sizeof bytes));
    return hf_arena_check(reader->arena, err);
}

hf_status hf_ruby_operand(hf_ruby_value **out, hf_ruby *reader, hf_error *err)
{
    if (take_after_gap(reader, "("))
        return read_parenthesized(out, reader, err);
    HF_TRY(new_value(out, *reader->at == '{' ? HF_RUBY_HASH : HF_RUBY_ARRAY, reader, err));
    hf_ruby_value *value = *out;
    if (take(reader, "{") || take(reader, "["))
        return read_bracketed(&value->first, reader, value->kind == HF_RUBY_HASH ? "}" : "]", err);
    if (take(reader, "%w[") || take(reader, "%w("))
        return read_words(&value->first, reader, reader->at[-1] == '[' ? ']' : ')', err);
    HF_TRY(hf_ruby_scalar(value, reader, err));
    if (value->kind != HF_RUBY_NAME || *reader->at != '(')
        return HF_OK;
    reader->at++;
    return read_call(value, reader, err);
}

/* False if the result is no long. '^' stands for Ruby's **. */
static bool calculate(int64_t *left, char sign, int64_t right)
{
    int64_t base = *left;
    switch (sign) {
    case '+':
        return !__builtin_add_overflow(base, right, left);
    case '-':
        return !__builtin_sub_overflow(base, right, left);
    case '*':
        return !__builtin_mul_overflow(base, right, left);
    case '/': /* rounds down */
        *left = right > 0 ? base / right - (base % right < 0) : 0;
        return right > 0;
    default:
        *left = 1;
        for (int64_t i = 0; i < right && i < 64; i++)
            if (__builtin_mul_overflow(*left, base, left))
                return false;
        return right >= 0 && right < 64;
    }
}

static hf_status apply(hf_ruby_value *left, char sign, const hf_ruby_value *right, hf_ruby *reader,
                       hf_error *err)
{
    hf_bytes code = hf_bytes_at(left->source, (size_t)(reader->at - left->source));
    hf_buffer result = {0};
    if (left->kind == HF_RUBY_STRING && right->kind == HF_RUBY_STRING && sign == '+') {
        hf_buffer_append(&result, left->text);
        hf_buffer_append(&result, right->text);
    } else if (left->kind == HF_RUBY_INTEGER && right->kind == HF_RUBY_INTEGER) {
        int64_t number, other;
        HF_TRY(read_long(&number, left, err));
        HF_TRY(read_long(&other, right, err));
        if (!calculate(&number, sign, other))
            return hf_fail(err, HF_EDATA, "%s does not fit a Java long", hf_show(code).text);
        hf_buffer_printf(&result, "%" PRId64, number);
    } else {
        return hf_ruby_fail_code(code, err);
    }
    left->text = hf_arena_copy(reader->arena, hf_buffer_bytes(&result));
    hf_status status = hf_buffer_check(&result, err);
    hf_buffer_release(&result);
    return status < 0 ? status : hf_arena_check(reader->arena, err);
}

static hf_status negate(hf_ruby_value *value, hf_ruby *reader, hf_error *err)
{
    if (value->text.ptr[0] == '-') {
        value->text = hf_bytes_after(value->text, 1);
    } else if (!hf_bytes_equal(value->text, HF_LITERAL("0"))) {
        const char *negative = hf_arena_printf(reader->arena, "-%s", hf_ruby_text(value));
        if (!negative)
            return hf_fail_memory(err);
        value->text = hf_bytes_of(negative);
    }
    return HF_OK;
}

/* An operand, perhaps with a sign and a power. */
static hf_status read_factor(hf_ruby_value **value, hf_ruby *reader, hf_error *err)
{
    bool is_negative = take_after_gap(reader, "-"), has_sign = is_negative || take(reader, "+");
    HF_TRY(hf_ruby_operand(value, reader, err));
    if (take(reader, "**")) {
        hf_ruby_value *power;
        HF_TRY(hf_ruby_operand(&power, reader, err));
        HF_TRY(apply(*value, '^', power, reader, err));
    }
    const char *start = (*value)->source;
    if (*reader->at == '.')
        return hf_ruby_fail_code(hf_bytes_at(reader->at, strcspn(reader->at, " ,;(){}]\n")), err);
    if (has_sign && (*value)->kind != HF_RUBY_INTEGER && (*value)->kind != HF_RUBY_FLOAT)
        return hf_fail(err, HF_EDATA, "a sign stands before %s, which is no number",
                       hf_show(hf_bytes_at(start, (size_t)(reader->at - start))).text);
    return is_negative ? negate(*value, reader, err) : HF_OK;
}

/* A sum of products. People write a TTL as a product, and an inverted time as MAX - T. */
static hf_status read_terms(hf_ruby_value **value, hf_ruby *reader, bool is_sum, hf_error *err)
{
    HF_TRY(is_sum ? read_terms(value, reader, false, err) : read_factor(value, reader, err));
    for (int count = 0; take(reader, is_sum ? "+" : "*") || take(reader, is_sum ? "-" : "/");) {
        char sign = reader->at[-1];
        hf_ruby_value *right;
        if (++count > MOST_OPERATORS)
            return hf_ruby_fail_expecting(reader, "fewer operators", err);
        HF_TRY(is_sum ? read_terms(&right, reader, false, err) : read_factor(&right, reader, err));
        HF_TRY(apply(*value, sign, right, reader, err));
    }
    return HF_OK;
}

static bool is_at_end(hf_ruby *reader)
{
    reader->at = hf_ruby_after_blanks(reader->at);
    return strchr("\n;|>#", *reader->at) != NULL;
}

hf_status hf_ruby_arguments(hf_ruby_value **first, hf_ruby *reader, hf_error *err)
{
    *first = NULL;
    if (take(reader, "(")) {
        HF_TRY(read_bracketed(first, reader, ")", err));
    } else if (!is_at_end(reader)) {
        HF_TRY(read_items(first, reader, "", err));
        HF_TRY(gather_pairs(first, reader, err));
    }
    return is_at_end(reader) ? HF_OK : hf_ruby_fail_expecting(reader, "a comma", err);
}

/* ---- Hashes ---- */

/* A bare word in other letters would stop HBase's shell, so it has no other meaning. */
bool hf_ruby_has_key(const hf_ruby_value *member, const char *key)
{
    const hf_ruby_value *own = member->key;
    return (own->kind == HF_RUBY_NAME ? strcasecmp : strcmp)(hf_ruby_text(own), key) == 0;
}

const hf_ruby_value *hf_ruby_member(const hf_ruby_value *hash, const char *key)
{
    const hf_ruby_value *found = NULL;
    for (const hf_ruby_value *member = hash->first; member; member = member->next)
        if (hf_ruby_has_key(member, key))
            found = member->kind == HF_RUBY_NIL ? NULL : member;
    return found;
}

hf_status hf_ruby_check_key(const hf_ruby_value *member, hf_error *err)
{
    if (member->key->kind != HF_RUBY_SYMBOL)
        return HF_OK;
    hf_error_set(err, HF_EDATA, NULL, -1, "HBase's shell passes over a key that is a symbol");
    hf_error_advise(err, "write %s => VALUE, without a colon", hf_show(member->key->text).text);
    return HF_EDATA;
}

hf_status hf_ruby_refuse_variable(const hf_ruby_value *name, hf_status status, const char *fix,
                                  hf_error *err)
{
    return hf_fail_fix(err, status, fix, "%s is a variable of Ruby, which hfsh does not run",
                       hf_show(name->text).text);
}

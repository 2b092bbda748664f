#include "core/ops/verify/file/order_mistake.h"

static bool is_digit(uint8_t byte)
{
    return byte >= '0' && byte <= '9';
}

static uint8_t lower_case(uint8_t byte)
{
    return byte >= 'A' && byte <= 'Z' ? (uint8_t)(byte - 'A' + 'a') : byte;
}

static bool is_letter(uint8_t byte)
{
    return lower_case(byte) >= 'a' && lower_case(byte) <= 'z';
}

static size_t digits_at(hf_bytes text, size_t at)
{
    size_t end = at;
    while (end < text.len && is_digit(text.ptr[end]))
        end++;
    return end - at;
}

/* Where they part, the second holds a number with more digits, and neither is padded. */
static bool in_numeric_order(hf_bytes first, hf_bytes second, size_t common)
{
    size_t start = common;
    while (start > 0 && is_digit(first.ptr[start - 1]))
        start--;
    size_t digits = digits_at(first, start);
    return digits > 0 && digits < digits_at(second, start) && second.ptr[start] != '0';
}

static bool in_case_blind_order(hf_bytes first, hf_bytes second, size_t common)
{
    if (common == second.len || !(is_letter(first.ptr[common]) || is_letter(second.ptr[common])))
        return false;
    for (size_t i = common; i < first.len && i < second.len; i++) {
        if (lower_case(first.ptr[i]) != lower_case(second.ptr[i]))
            return lower_case(first.ptr[i]) < lower_case(second.ptr[i]);
    }
    return first.len <= second.len;
}

/* Surrogates, which stand for four bytes of UTF-8, lie below U+E000 to U+FFFF. */
static bool in_utf16_order(hf_bytes first, hf_bytes second, size_t common)
{
    uint32_t one, other;
    return hf_utf8_decode(&one, hf_bytes_after(first, common)) == 4 &&
           hf_utf8_decode(&other, hf_bytes_after(second, common)) == 3 && other >= 0xE000;
}

/* A low byte wraps round from FF to 00, and a later byte rises by one. */
static bool in_little_endian_order(hf_bytes first, hf_bytes second, size_t common)
{
    if (first.len != second.len || first.ptr[common] != 0xFF || second.ptr[common] != 0)
        return false;
    size_t at = common;
    while (at < first.len && first.ptr[at] == 0xFF && second.ptr[at] == 0)
        at++;
    return at < first.len && second.ptr[at] == first.ptr[at] + 1;
}

void hf_vote_on_names(uint64_t *votes, hf_bytes first, hf_bytes second)
{
    votes[HF_MISTAKE_UNSORTED]++;
    size_t common = hf_bytes_common(first, second);
    if (common == first.len || common == second.len)
        return;
    bool little_endian = in_little_endian_order(first, second, common);
    votes[HF_MISTAKE_LITTLE_ENDIAN] += little_endian;
    votes[HF_MISTAKE_NUMERIC] += in_numeric_order(first, second, common);
    votes[HF_MISTAKE_UTF16] += in_utf16_order(first, second, common);
    votes[HF_MISTAKE_CASE_BLIND] += in_case_blind_order(first, second, common);
    votes[HF_MISTAKE_SIGNED] +=
        first.ptr[common] >= 0x80 && second.ptr[common] < 0x80 && !little_endian;
}

void hf_vote_on_rows(uint64_t *votes, const hf_key *first, const hf_key *second)
{
    hf_vote_on_names(votes, first->row, second->row);
    votes[HF_MISTAKE_JOINED] += hf_bytes_starts_with(first->row, second->row);
}

hf_mistake hf_prevailing_mistake(const uint64_t *votes)
{
    uint64_t pairs = votes[HF_MISTAKE_UNSORTED];
    hf_mistake mistake = 0;
    while (votes[mistake] < pairs - pairs / 8)
        mistake++;
    return mistake;
}

const char *hf_mistake_phrase(hf_mistake mistake, bool of_rows)
{
    static const char *const phrases[HF_MISTAKE_COUNT] = {
        [HF_MISTAKE_NUMERIC] = "it looks as if numbers were sorted by value but stored as text",
        [HF_MISTAKE_UTF16] = "it looks as if they were sorted as Java Strings (UTF-16), not as "
                             "UTF-8 bytes",
        [HF_MISTAKE_CASE_BLIND] = "it looks as if they were sorted by a locale or without regard "
                                  "to letter case",
        [HF_MISTAKE_JOINED] = "it looks as if row and qualifier were joined before sorting",
        [HF_MISTAKE_SIGNED] = "it looks as if bytes or big-endian integers were compared as signed",
        [HF_MISTAKE_LITTLE_ENDIAN] = "it looks as if numbers were sorted by value but stored "
                                     "little-endian",
        [HF_MISTAKE_UNSORTED] = "the rows were not sorted, or sorted runs were put end to end",
    };
    if (mistake == HF_MISTAKE_UNSORTED && !of_rows)
        return "it looks as if only the rows were sorted, and qualifiers left in schema order";
    return phrases[mistake];
}

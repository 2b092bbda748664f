#include "core/ops/explain/patterns.h"

#include <strings.h>

#include "core/base/text.h"

/* The most that a wildcard stands for: a path or a key. It keeps the time for a text linear. */
#define LONGEST_GAP 400

static size_t bucket_of(const uint8_t *text)
{
    return ((hf_load_be32(text) | 0x20202020) * 0x9E3779B1 >> 16) % HF_PATTERN_BUCKETS;
}

static hf_status add_pattern(hf_patterns *patterns, const hf_message_set *set, hf_bytes text,
                             hf_error *err)
{
    uint16_t *bucket = &patterns->buckets[bucket_of(text.ptr)];
    hf_pattern pattern = {set, text, *bucket};
    HF_TRY(HF_ARRAY_PUSH(&patterns->list, pattern, err));
    *bucket = (uint16_t)patterns->list.count;
    return HF_OK;
}

hf_status hf_patterns_build(hf_patterns *patterns, hf_error *err)
{
    for (const hf_message_set *set = hf_message_sets; set->messages; set++) {
        hf_bytes text;
        for (const char *rest = set->messages; hf_next_telling_part(&text, &rest);)
            HF_TRY(add_pattern(patterns, set, text, err));
    }
    return HF_OK;
}

static size_t wildcard_length(hf_bytes pattern)
{
    return hf_bytes_starts_with(pattern, HF_LITERAL("...")) ? 3
           : hf_bytes_starts_with(pattern, HF_LITERAL("*")) ? 1
                                                            : 0;
}

static bool starts_like(hf_bytes text, hf_bytes words)
{
    return text.len >= words.len && (text.ptr[0] | 0x20) == (words.ptr[0] | 0x20) &&
           strncasecmp((const char *)text.ptr, (const char *)words.ptr, words.len) == 0;
}

/* How many of the pattern's bytes are no wildcards, or 0 if the text does not start with it. */
static size_t match_one(size_t *length, hf_bytes text, hf_bytes pattern)
{
    size_t at = 0, matched = 0;
    bool is_contiguous = true;
    while (pattern.len > 0) {
        size_t wildcard = wildcard_length(pattern);
        pattern = hf_bytes_after(pattern, wildcard);
        hf_bytes words = hf_bytes_at(pattern.ptr, 0);
        while (words.len < pattern.len && !wildcard_length(hf_bytes_after(pattern, words.len)))
            words.len++;
        if (words.len == 0)
            break;
        size_t last = HF_MIN(text.len, at + (wildcard ? LONGEST_GAP : 0));
        for (; !starts_like(hf_bytes_after(text, at), words); at++) {
            if (at == last || (wildcard == 1 && text.ptr[at] == ' '))
                return 0;
        }
        at += words.len;
        matched += words.len;
        is_contiguous &= wildcard != 3;
        if (is_contiguous)
            *length = at;
        pattern = hf_bytes_after(pattern, words.len);
    }
    return matched;
}

/* Most patterns of a bucket differ from the text before their first wildcard. */
static bool may_match(hf_bytes text, hf_bytes pattern)
{
    for (size_t i = 0; i < pattern.len && pattern.ptr[i] != '*' && pattern.ptr[i] != '.'; i++) {
        if (i == text.len || (text.ptr[i] | 0x20) != (pattern.ptr[i] | 0x20))
            return false;
    }
    return true;
}

hf_match hf_patterns_match(const hf_patterns *patterns, hf_bytes text)
{
    hf_match best = {0};
    size_t most = 1;
    /* A bucket runs from the table's last pattern to its first. */
    for (size_t i = text.len < 4 ? 0 : patterns->buckets[bucket_of(text.ptr)]; i > 0;) {
        const hf_pattern *pattern = &patterns->list.items[i - 1];
        size_t length = 0;
        size_t matched =
            may_match(text, pattern->text) ? match_one(&length, text, pattern->text) : 0;
        if (matched >= most) {
            best = (hf_match){pattern->set, length};
            most = matched;
        }
        i = pattern->next;
    }
    return best;
}

void hf_patterns_release(hf_patterns *patterns)
{
    free(patterns->list.items);
}

/* Knowing a message by a piece that lacks its telling part. */
#include <stdio.h>
#include <strings.h>

#include "core/base/text.h"
#include "core/ops/explain/trace.h"

#define FEWEST_WORDS 3
/* The most words that "..." stands for. */
#define LONGEST_GAP 24

/* These say nothing of HBase, however many of them agree with a message. */
static const char ordinary_words[] =
    " a all already an and any are as at available be because been before but by can cannot check "
    "class code column connection could create data did directory do does doesn empty error exist "
    "exists failed family file files find first for found from get got has have in invalid is it "
    "its last length load log may missing more must name new no not null of on one only open or "
    "out path please read reading region row s server should size some start t table than that "
    "the there they this time to too type unable unknown up use value version was were while will "
    "with without write you ";

/* A gap is a word without bytes. */
typedef struct {
    hf_bytes items[HF_LONGEST_FRAGMENT / 2 + 1];
    size_t count;
} word_list;

static void split_words(word_list *words, hf_bytes text, bool has_gaps)
{
    words->count = 0;
    for (size_t i = 0; i < text.len && words->count < HF_COUNT(words->items);) {
        hf_bytes word = hf_bytes_at(text.ptr + i, 0);
        while (i + word.len < text.len && hf_is_word_byte(word.ptr[word.len]))
            word.len++;
        bool is_gap = has_gaps && hf_bytes_starts_with(hf_bytes_after(text, i), HF_LITERAL("..."));
        if (word.len > 0 || is_gap)
            words->items[words->count++] = word;
        i += is_gap ? 3 : HF_MAX(word.len, 1);
    }
}

static bool same_word(hf_bytes a, hf_bytes b)
{
    return a.len == b.len && strncasecmp((const char *)a.ptr, (const char *)b.ptr, a.len) == 0;
}

static bool is_ordinary(hf_bytes word)
{
    char spaced[32];
    snprintf(spaced, sizeof spaced, " %.*s ", (int)word.len, (const char *)word.ptr);
    return strcasestr(ordinary_words, spaced);
}

/* The words that agree from these places on, until the text or the message ends. 0 if one differs
 * first, or if they are less than a third of the message, or all ordinary. */
static size_t overlap(const word_list *text, size_t at, const word_list *message, size_t from)
{
    size_t agreed = 0;
    bool is_telling = false;
    for (size_t i = from; i < message->count && at < text->count; i++) {
        hf_bytes word = message->items[i];
        if (word.len == 0)
            continue;
        size_t last = at + (i > from && message->items[i - 1].len == 0 ? LONGEST_GAP : 0);
        while (at < last && at < text->count && !same_word(text->items[at], word))
            at++;
        if (at == text->count)
            break;
        if (!same_word(text->items[at++], word))
            return 0;
        agreed++;
        is_telling |= !is_ordinary(word);
    }
    size_t whole = 0;
    for (size_t i = 0; agreed >= FEWEST_WORDS && i < message->count; i++)
        whole += message->items[i].len > 0;
    return is_telling && agreed >= FEWEST_WORDS && agreed * 3 >= whole ? agreed : 0;
}

static size_t best_overlap(const word_list *text, const word_list *message)
{
    size_t best = 0;
    for (size_t at = 0; at < text->count; at++) {
        size_t agreed = overlap(text, at, message, 0);
        best = HF_MAX(best, agreed);
    }
    for (size_t from = 1; from < message->count; from++) {
        size_t agreed = overlap(text, 0, message, from);
        best = HF_MAX(best, agreed);
    }
    return best;
}

const hf_message_set *hf_messages_with_fragment(hf_bytes text)
{
    word_list words, message_words;
    split_words(&words, text, false);
    const hf_message_set *best = NULL;
    hf_bytes best_message = HF_NO_BYTES, message;
    size_t most = 0;
    bool is_tied = false;
    for (const hf_message_set *set = hf_message_sets; set->messages; set++) {
        for (const char *rest = set->messages; hf_next_message(&message, &rest);) {
            split_words(&message_words, message, true);
            size_t agreed = best_overlap(&words, &message_words);
            if (agreed > most) {
                best = set;
                best_message = message;
                most = agreed;
                is_tied = false;
            } else if (agreed == most && set != best && !hf_bytes_equal(message, best_message)) {
                is_tied = true;
            }
        }
    }
    return is_tied || !best || !best->id ? NULL : best;
}

/*
 * Entries are ordered by one word of their keys, taken where the keys first differ. Each stretch
 * of equal words is then ordered by a later word, field after field.
 */
#include "core/sort/radix.h"

/* Below this, building the tables of a distribution costs more than inserting. */
#define RADIX_MIN 64
#define MAX_SLOTS 16384
#define INSERTION_MAX 8
/* Keys that part one at a time would take a level each, so from here on they are compared. */
#define MAX_DEPTH 24

enum field {
    ROW,
    FAMILY,
    QUALIFIER,
    TIMESTAMP,
    TYPE
};

/* The entries at hand agree in every field before this one, and in `offset` bytes of it. */
struct position {
    enum field field;
    size_t offset;
    unsigned depth;
};

int hf_record_compare(const hf_record_order *by, const uint8_t *a, const uint8_t *b)
{
    int rows = hf_row_compare(by->order, hf_record_row(a), hf_record_row(b));
    if (rows != 0)
        return rows;
    uint64_t one = hf_record_shape(a), other = hf_record_shape(b);
    uint64_t column = one >> HF_RECORD_FLAG_BITS, other_column = other >> HF_RECORD_FLAG_BITS;
    if (column && other_column &&
        (column != other_column || !((one | other) & HF_RECORD_TIMESTAMP)))
        return (column > other_column) - (column < other_column);
    hf_key first = hf_record_key(a, &by->known);
    hf_key second = hf_record_key(b, &by->known);
    return hf_key_compare_in_row(&first, &second);
}

static void insert_by_key(hf_sort_entry *entries, size_t count, const hf_record_order *by)
{
    for (size_t i = 1; i < count; i++) {
        hf_sort_entry entry = entries[i];
        size_t at = i;
        for (; at > 0 && hf_record_compare(by, entries[at - 1].record, entry.record) > 0; at--)
            entries[at] = entries[at - 1];
        entries[at] = entry;
    }
}

static void merge_by_key(hf_sort_entry *entries, hf_sort_entry *spare, size_t count,
                         const hf_record_order *by)
{
    if (count <= INSERTION_MAX) {
        insert_by_key(entries, count, by);
        return;
    }
    size_t half = count / 2;
    merge_by_key(entries, spare, half, by);
    merge_by_key(entries + half, spare, count - half, by);
    memcpy(spare, entries, half * sizeof *entries);
    for (size_t left = 0, right = half, to = 0; left < half; to++) {
        bool from_right =
            right < count && hf_record_compare(by, entries[right].record, spare[left].record) < 0;
        entries[to] = from_right ? entries[right++] : spare[left++];
    }
}

/* Moves them from one array to the other, which may be the same. */
static void insert_by_word(hf_sort_entry *to, const hf_sort_entry *from, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        hf_sort_entry entry = from[i];
        size_t at = i;
        for (; at > 0 && to[at - 1].word > entry.word; at--)
            to[at] = to[at - 1];
        to[at] = entry;
    }
}

/*
 * Maps words to slots in their order. Text uses few of a byte's values, so each of the first bytes
 * that vary counts as a digit whose base is the number of values that occur in it.
 */
#define DIGITS 4
struct slotting {
    unsigned shifts[DIGITS];
    uint16_t weights[DIGITS][256];
    size_t slots;
};

static inline size_t slot_of(const struct slotting *slotting, uint64_t word)
{
    size_t slot = 0;
#pragma GCC unroll 4
    for (size_t digit = 0; digit < DIGITS; digit++)
        slot += slotting->weights[digit][word >> slotting->shifts[digit] & 0xFF];
    return slot;
}

static void plan_slots(struct slotting *slotting, const hf_sort_entry *entries, size_t count,
                       uint64_t varying)
{
    for (size_t digit = 0; digit < DIGITS; digit++) {
        slotting->shifts[digit] = varying ? (unsigned)(63 - __builtin_clzll(varying)) & ~7U : 0;
        varying &= ~(UINT64_C(0xFF) << slotting->shifts[digit]);
    }
    uint8_t seen[DIGITS][256] = {{0}};
    for (size_t i = 0; i < count; i++) {
        uint64_t word = entries[i].word;
#pragma GCC unroll 4
        for (size_t digit = 0; digit < DIGITS; digit++)
            seen[digit][word >> slotting->shifts[digit] & 0xFF] = 1;
    }

    /* A digit that does not fit is made coarser, and those after it count for nothing. */
    size_t values[DIGITS], bases[DIGITS], room = HF_MIN(2 * count + 256, MAX_SLOTS);
    slotting->slots = 1;
    for (size_t digit = 0; digit < DIGITS; digit++) {
        values[digit] = 0;
        for (size_t byte = 0; byte < 256; byte++)
            values[digit] += seen[digit][byte];
        bases[digit] = HF_MIN(values[digit], room);
        room = slotting->shifts[digit] > 0 ? HF_MAX(room / values[digit], 1) : 1;
        slotting->slots *= bases[digit];
    }
    for (size_t digit = 0, weight = slotting->slots; digit < DIGITS; digit++) {
        size_t step = (bases[digit] << 16) / values[digit];
        weight /= bases[digit];
        for (size_t byte = 0, rank = 0; byte < 256; rank += seen[digit][byte++])
            slotting->weights[digit][byte] = (uint16_t)((rank * step >> 16) * weight);
    }
}

/* One distribution leaves most entries nearly in place, and insertion does the rest. */
__attribute__((noinline)) static void sort_by_word(hf_sort_entry *entries, hf_sort_entry *spare,
                                                   size_t count)
{
    if (count < RADIX_MIN) {
        insert_by_word(entries, entries, count);
        return;
    }
    uint64_t varying = 0;
    for (size_t i = 1; i < count; i++)
        varying |= entries[i].word ^ entries[0].word;
    if (!varying)
        return;
    struct slotting slotting;
    plan_slots(&slotting, entries, count, varying);

    uint32_t ends[MAX_SLOTS], largest = 0;
    memset(ends, 0, slotting.slots * sizeof *ends);
    for (size_t i = 0; i < count; i++)
        ends[slot_of(&slotting, entries[i].word)]++;
    for (uint32_t slot = 0, start = 0; slot < slotting.slots; slot++) {
        uint32_t size = ends[slot];
        largest = HF_MAX(largest, size);
        ends[slot] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++)
        spare[ends[slot_of(&slotting, entries[i].word)]++] = entries[i];
    for (size_t slot = 0, start = 0; largest >= RADIX_MIN && start < count; start = ends[slot++]) {
        if (ends[slot] - start >= RADIX_MIN)
            sort_by_word(spare + start, entries + start, ends[slot] - start);
    }
    insert_by_word(entries, spare, count);
}

static HF_ALWAYS_INLINE hf_bytes field_of(const uint8_t *record, struct position position,
                                          const hf_record_order *by)
{
    if (position.field == ROW)
        return hf_bytes_after(hf_record_row(record), position.offset);
    hf_key key = hf_record_key(record, &by->known);
    return hf_bytes_after(position.field == FAMILY ? key.family : key.qualifier, position.offset);
}

/* Moves the position past the bytes that all entries share, however many, and loads the words. */
static void load_name_words(hf_sort_entry *entries, size_t count, struct position *position,
                            const hf_record_order *by)
{
    hf_bytes shared = field_of(entries[0].record, *position, by);
    for (size_t i = 1; i < count && shared.len > 0; i++)
        shared.len = hf_bytes_common(shared, field_of(entries[i].record, *position, by));
    position->offset += shared.len;
    for (size_t i = 0; i < count; i++)
        entries[i].word = hf_sort_word(field_of(entries[i].record, *position, by));
}

/* Timestamps and types descend. */
static void load_number_words(hf_sort_entry *entries, size_t count, enum field field,
                              const hf_record_order *by)
{
    for (size_t i = 0; i < count; i++) {
        hf_key key = hf_record_key(entries[i].record, &by->known);
        entries[i].word = field == TYPE ? (uint8_t)~key.type : (uint64_t)key.timestamp ^ INT64_MAX;
    }
}

/*
 * A known column's position stands for its family and qualifier, and without a timestamp for the
 * rest of the key too. Gives the last field that the words decide, or ROW if a column is not known.
 */
static enum field load_column_words(hf_sort_entry *entries, size_t count)
{
    uint64_t flags = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t shape = hf_record_shape(entries[i].record);
        if (shape >> HF_RECORD_FLAG_BITS == 0)
            return ROW;
        flags |= shape;
        entries[i].word = shape >> HF_RECORD_FLAG_BITS << 8; /* as of a name that ends here */
    }
    return flags & HF_RECORD_TIMESTAMP ? QUALIFIER : TYPE;
}

static void sort_from(hf_sort_entry *entries, hf_sort_entry *spare, size_t count,
                      struct position position, const hf_record_order *by)
{
    if (count <= INSERTION_MAX || position.depth > MAX_DEPTH) {
        merge_by_key(entries, spare, count, by);
        return;
    }
    enum field decided =
        position.field == FAMILY && position.offset == 0 ? load_column_words(entries, count) : ROW;
    if (decided != ROW)
        position.field = decided;
    else if (position.field < TIMESTAMP)
        load_name_words(entries, count, &position, by);
    else
        load_number_words(entries, count, position.field, by);
    sort_by_word(entries, spare, count);
    if (position.field == TYPE)
        return;

    for (size_t start = 0, end; start < count; start = end) {
        uint64_t word = entries[start].word;
        for (end = start + 1; end < count && entries[end].word == word;)
            end++;
        if (end - start == 1)
            continue;
        struct position next = {position.field + 1, 0, position.depth + 1};
        if (position.field < TIMESTAMP && (word & 0xFF) > HF_WORD_BYTES)
            next = (struct position){position.field, position.offset + HF_WORD_BYTES,
                                     position.depth + 1};
        sort_from(entries + start, spare, end - start, next, by);
    }
}

void hf_sort_entries(hf_sort_entry *entries, hf_sort_entry *spare, size_t count,
                     const hf_record_order *by)
{
    if (hf_order_is_bytewise(by->order))
        sort_from(entries, spare, count, (struct position){ROW, 0, 0}, by);
    else
        merge_by_key(entries, spare, count, by);
}

/* Forming a buffer's buckets: sample the slabs, choose splitters from the sample, regroup. */
#include "core/base/pipeline.h"
#include "core/sort/sort_buffer.h"

/* A record weighs its size and this, which is what sorting it takes. */
#define ENTRY_WEIGHT (2 * sizeof(hf_sort_entry))
#define BUCKET_WEIGHT (640 * HF_KIB)
#define SAMPLES_PER_BUCKET 16
/* Bounds the table of bucket starts; the buckets of a larger buffer grow instead. */
#define MAX_BUCKETS 4096
#define SEARCHES 8

struct slab_sample {
    HF_ARRAY(const uint8_t *) records;
    const uint8_t *last;
    bool ordered;
};

/* The first record of a bucket. Its arrival parts equal keys, so no bucket is ever overfull. */
struct splitter {
    const uint8_t *record; /* a copy without the value, since regrouping moves the records */
    size_t slab, offset;
    size_t word_end; /* the first splitter with a greater word */
};

struct division {
    hf_sort_buffer *buffer;
    size_t sample_weight;
    struct slab_sample *slab_samples;
    hf_arena arena;

    struct splitter *splitters;
    size_t splitter_count;
    hf_bytes prefix; /* of all the splitters' rows */
    uint64_t *words; /* of what follows it, filled up with UINT64_MAX to a power of two */
    size_t word_count;
};

static hf_status sample_slab(size_t index, void *owner, hf_error *err)
{
    const struct division *division = owner;
    const hf_slab *slab = &division->buffer->slabs.items[index];
    struct slab_sample sample = {.ordered = true};
    /* Strides are uneven, or input with a period could hide most of its keys from the sample. */
    uint64_t random = index + 1;
    size_t weight = 0, next_sample = division->sample_weight / 2;
    hf_status status = HF_OK;
    for (size_t at = 0; at < slab->size && status == HF_OK;) {
        const uint8_t *record = slab->records + at;
        if (sample.ordered && sample.last)
            sample.ordered = hf_record_compare(&division->buffer->by, sample.last, record) <= 0;
        sample.last = record;
        size_t size = hf_record_size(record);
        at += size;
        weight += size + ENTRY_WEIGHT;
        while (weight > next_sample && status == HF_OK) {
            random = random * UINT64_C(6364136223846793005) + 1;
            next_sample += division->sample_weight / 2 + (random >> 32) % division->sample_weight;
            status = HF_ARRAY_PUSH(&sample.records, record, err);
        }
    }
    division->slab_samples[index] = sample;
    return status;
}

static bool came_in_order(const struct division *division)
{
    const hf_sort_buffer *buffer = division->buffer;
    for (size_t i = 0; i < buffer->slabs_used; i++) {
        if (!division->slab_samples[i].ordered ||
            (i > 0 && hf_record_compare(&buffer->by, division->slab_samples[i - 1].last,
                                        buffer->slabs.items[i].records) > 0))
            return false;
    }
    return true;
}

static void add_splitter(struct division *division, const uint8_t *record)
{
    const hf_slab *slabs = division->buffer->slabs.items;
    size_t slab = 0;
    while ((uintptr_t)record - (uintptr_t)slabs[slab].records >= slabs[slab].size)
        slab++;
    hf_cell cell;
    hf_record_read(&cell, record, &division->buffer->by.known);
    hf_bytes copy =
        hf_arena_copy(&division->arena, hf_bytes_at(record, (size_t)(cell.value.ptr - record)));
    division->splitters[division->splitter_count++] =
        (struct splitter){copy.ptr, slab, (size_t)(record - slabs[slab].records), 0};
}

static hf_status choose_splitters(struct division *division, hf_error *err)
{
    const hf_sort_buffer *buffer = division->buffer;
    size_t count = 0;
    for (size_t slab = 0; slab < buffer->slabs_used; slab++)
        count += division->slab_samples[slab].records.count;
    size_t step = HF_MAX(SAMPLES_PER_BUCKET, count / MAX_BUCKETS + 1);
    hf_sort_entry *entries = hf_arena_array(&division->arena, 2 * count + 1, sizeof *entries);
    division->splitters =
        hf_arena_array(&division->arena, count / step + 1, sizeof *division->splitters);
    if (!entries || !division->splitters)
        return hf_fail_memory(err);

    hf_sort_entry *next = entries;
    for (size_t slab = 0; slab < buffer->slabs_used; slab++) {
        for (size_t i = 0; i < division->slab_samples[slab].records.count; i++)
            next++->record = division->slab_samples[slab].records.items[i];
    }
    hf_sort_entries(entries, entries + count, count, &buffer->by);
    for (size_t i = step; i < count; i += step) {
        if (entries[i].record != entries[i - step].record)
            add_splitter(division, entries[i].record);
    }
    return hf_arena_check(&division->arena, err);
}

/* In an order that is not that of the bytes, every word is 0. */
static hf_status index_splitters(struct division *division, hf_error *err)
{
    struct splitter *splitters = division->splitters;
    size_t count = division->splitter_count;
    bool bytewise = hf_order_is_bytewise(division->buffer->by.order);
    if (count > 0 && bytewise) {
        division->prefix = hf_record_row(splitters[0].record);
        division->prefix.len =
            hf_bytes_common(division->prefix, hf_record_row(splitters[count - 1].record));
    }
    for (division->word_count = 2; division->word_count <= count;)
        division->word_count *= 2;
    uint64_t *words = hf_arena_array(&division->arena, division->word_count, sizeof *words);
    if (!words)
        return hf_fail_memory(err);
    memset(words, 0xFF, division->word_count * sizeof *words);
    for (size_t i = count; i-- > 0;) {
        words[i] = bytewise ? hf_sort_word(hf_bytes_after(hf_record_row(splitters[i].record),
                                                          division->prefix.len))
                            : 0;
        splitters[i].word_end = words[i] == words[i + 1] ? splitters[i + 1].word_end : i + 1;
    }
    division->words = words;
    return HF_OK;
}

/* For several at once and without branches, so that the processor overlaps the searches. */
static HF_ALWAYS_INLINE void count_words_below(size_t *below, const struct division *division,
                                               const uint64_t *words, size_t count)
{
    const uint64_t *table = division->words;
    for (size_t step = division->word_count / 2; step > 0; step /= 2) {
#pragma GCC unroll 8
        for (size_t i = 0; i < count; i++)
            below[i] += step & -(size_t)(table[below[i] + step - 1] < words[i]);
    }
}

/* A row without the splitters' prefix lies before or after them all. */
static inline uint64_t word_of(const struct division *division, const uint8_t *record)
{
    hf_bytes row = hf_record_row(record), prefix = division->prefix;
    if (HF_UNLIKELY(hf_bytes_common(row, prefix) < prefix.len))
        return hf_bytes_compare(row, prefix) < 0 ? 0 : UINT64_MAX - 1;
    return hf_sort_word(hf_bytes_after(row, prefix.len));
}

/* For a record whose word equals that of splitter `low`: the rest of the keys must decide. */
static size_t break_tie(const struct division *division, size_t slab, size_t offset, size_t low)
{
    const uint8_t *record = division->buffer->slabs.items[slab].records + offset;
    for (size_t high = division->splitters[low].word_end; low < high;) {
        size_t middle = (low + high) / 2;
        const struct splitter *splitter = &division->splitters[middle];
        int order = hf_record_compare(&division->buffer->by, record, splitter->record);
        bool earlier = slab != splitter->slab ? slab < splitter->slab : offset < splitter->offset;
        if (order < 0 || (order == 0 && earlier))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

struct regrouping {
    HF_ARRAY(uint16_t) buckets; /* of each record */
    hf_buffer copy;
};

/* Finds each record's bucket, and adds its size to that bucket's. */
static hf_status classify(struct regrouping *room, uint32_t *sizes, const struct division *division,
                          size_t index, hf_error *err)
{
    const hf_slab *slab = &division->buffer->slabs.items[index];
    const uint8_t *records = slab->records;
    bool bytewise = hf_order_is_bytewise(division->buffer->by.order);
    room->buckets.count = 0;
    for (size_t at = 0, end = slab->size; at < end;) {
        uint64_t words[SEARCHES] = {0};
        size_t starts[SEARCHES + 1], buckets[SEARCHES] = {0}, count = 0;
        for (; count < SEARCHES && at < end; at += hf_record_size(records + at), count++) {
            starts[count] = at;
            words[count] = bytewise ? word_of(division, records + at) : 0;
        }
        starts[count] = at;
        count_words_below(buckets, division, words, SEARCHES);
        HF_TRY(HF_ARRAY_RESERVE(&room->buckets, room->buckets.count + SEARCHES, err));
        for (size_t i = 0; i < count; i++) {
            size_t bucket = buckets[i];
            if (HF_UNLIKELY(division->words[bucket] == words[i]))
                bucket = break_tie(division, index, starts[i], bucket);
            sizes[bucket] += (uint32_t)(starts[i + 1] - starts[i]);
            room->buckets.items[room->buckets.count++] = (uint16_t)bucket;
        }
    }
    return HF_OK;
}

/* Its neighbours may be in place already, so not a byte too many is written. */
static inline void copy_exactly(uint8_t *to, const uint8_t *record, size_t size)
{
    if (size >= 16 && size <= 32) {
        memcpy(to, record, 16);
        memcpy(to + size - 16, record + size - 16, 16);
    } else {
        memcpy(to, record, size);
    }
}

static hf_status regroup_slab(void *job, void *scratch, void *owner, hf_error *err)
{
    const struct division *division = owner;
    struct regrouping *room = scratch;
    size_t index = *(size_t *)job;
    const hf_slab *slab = &division->buffer->slabs.items[index];
    size_t bucket_count = division->buffer->bucket_count;
    uint32_t *bounds = division->buffer->bounds + index * (bucket_count + 1);
    HF_TRY(classify(room, bounds + 1, division, index, err));
    for (size_t bucket = 0; bucket < bucket_count; bucket++)
        bounds[bucket + 1] += bounds[bucket];
    if (room->buckets.count <= 1)
        return HF_OK;

    uint32_t next[MAX_BUCKETS + 1];
    memcpy(next, bounds, bucket_count * sizeof *next);
    hf_buffer_set(&room->copy, hf_bytes_at(slab->records, slab->size));
    HF_TRY(hf_buffer_check(&room->copy, err));
    const uint8_t *record = room->copy.ptr;
    const uint16_t *bucket = room->buckets.items, *end = bucket + room->buckets.count;
    for (uint8_t *records = slab->records; bucket < end; bucket++) {
        size_t size = hf_record_size(record);
        uint8_t *to = records + next[*bucket];
        next[*bucket] += (uint32_t)size;
        __builtin_prefetch(to + 64, 1);
        copy_exactly(to, record, size);
        record += size;
    }
    return HF_OK;
}

static void release_regrouping(void *scratch)
{
    struct regrouping *room = scratch;
    free(room->buckets.items);
    hf_buffer_release(&room->copy);
}

static hf_status regroup_slabs(struct division *division, hf_error *err)
{
    hf_sort_buffer *buffer = division->buffer;
    buffer->bucket_count = division->splitter_count + 1;
    buffer->bounds =
        calloc(buffer->slabs_used * (buffer->bucket_count + 1), sizeof *buffer->bounds);
    if (!buffer->bounds)
        return hf_fail_memory(err);
    hf_pipeline_plan plan = {.job_size = sizeof(size_t),
                             .scratch_size = sizeof(struct regrouping),
                             .run = regroup_slab,
                             .release_scratch = release_regrouping,
                             .max_bytes = buffer->budget / 4 + 1};
    hf_pipeline *pipeline;
    HF_TRY(hf_pipeline_create(&pipeline, buffer->context, &plan, division, err));
    hf_status status = HF_OK;
    for (size_t slab = 0; slab < buffer->slabs_used && status == HF_OK; slab++) {
        void *job;
        status = hf_pipeline_claim(&job, pipeline, err);
        if (status == HF_OK) {
            *(size_t *)job = slab;
            hf_pipeline_submit(pipeline, buffer->slabs.items[slab].size);
        }
    }
    if (status == HF_OK)
        status = hf_pipeline_drain(pipeline, err);
    hf_pipeline_free(pipeline);
    return status;
}

static hf_status divide(struct division *division, hf_error *err)
{
    hf_sort_buffer *buffer = division->buffer;
    HF_TRY(hf_parallel_for(buffer->context, buffer->slabs_used, sample_slab, division, err));
    if (came_in_order(division)) {
        buffer->bucket_count = buffer->slabs_used;
        return HF_OK;
    }
    HF_TRY(choose_splitters(division, err));
    HF_TRY(index_splitters(division, err));
    return regroup_slabs(division, err);
}

hf_status hf_sort_buffer_divide(hf_sort_buffer *buffer, hf_error *err)
{
    if (buffer->slabs_used == 0)
        return HF_OK;
    size_t bucket_weight =
        HF_MAX(HF_MIN(BUCKET_WEIGHT, buffer->budget / 16), buffer->charged / MAX_BUCKETS);
    struct division division = {.buffer = buffer,
                                .sample_weight = bucket_weight / SAMPLES_PER_BUCKET};
    division.slab_samples = calloc(buffer->slabs_used, sizeof *division.slab_samples);
    if (!division.slab_samples)
        return hf_fail_memory(err);
    hf_status status = divide(&division, err);
    for (size_t slab = 0; slab < buffer->slabs_used; slab++)
        free(division.slab_samples[slab].records.items);
    free(division.slab_samples);
    hf_arena_release(&division.arena);
    return status;
}

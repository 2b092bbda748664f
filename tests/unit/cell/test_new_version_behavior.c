#include "core/cell/new_version_behavior.h"
#include "core/cell/policy.h"
#include "tests/support/support.h"

#define IDS 48
#define MOST_DELETES 160

/* The model: a table by span and moment, walked one step at a time. Index IDS is the present. */
typedef struct {
    bool exists;
    hf_marker end, deletes[MOST_DELETES];
    size_t delete_count;
    bool has_moment[IDS + 1];
    uint64_t held[IDS + 1]; /* a bit for each id */
} model_span;

typedef struct {
    model_span spans[IDS + 1];
} model;

static void begin_span(model_span *span, hf_marker end)
{
    span->exists = true;
    span->end = end;
    span->delete_count = 0;
    memset(span->has_moment, 0, sizeof span->has_moment);
    span->has_moment[IDS] = true;
    span->held[IDS] = 0;
}

static void model_add_marker(model *line, hf_marker marker)
{
    model_span *span = &line->spans[marker.seqid];
    if (hf_type_masks_older(marker.type)) {
        begin_span(span, marker);
        return;
    }
    while (!span->exists)
        span++;
    span->deletes[span->delete_count++] = marker;
    size_t later = marker.seqid;
    while (!span->has_moment[later])
        later++;
    span->held[marker.seqid] = span->held[later] & (((uint64_t)1 << marker.seqid) - 1);
    span->has_moment[marker.seqid] = true;
}

static const hf_marker *model_delete(const model_span *span, const hf_version_history_put *put)
{
    const hf_marker *earliest = NULL;
    bool removes = false;
    for (const hf_marker *marker = span->deletes; marker < span->deletes + span->delete_count;
         marker++) {
        if (marker->timestamp != put->timestamp || marker->seqid < put->seqid)
            continue;
        earliest = !earliest || marker->seqid <= earliest->seqid ? marker : earliest;
        removes |= marker->labels == put->labels;
    }
    return removes ? earliest : NULL;
}

static hf_version_history_fate model_add_put(model *line, const hf_version_history_put *put)
{
    hf_version_history_fate fate = {0};
    for (size_t id = put->seqid; id <= IDS && !fate.marker && !fate.pushed_out; id++) {
        model_span *span = &line->spans[id];
        if (!span->exists)
            continue;
        fate.marker = model_delete(span, put);
        uint64_t last = HF_MIN(put->overwritten_at, fate.marker ? fate.marker->seqid : IDS);
        for (size_t at = put->seqid; at <= last && !fate.pushed_out; at++) {
            if (!span->has_moment[at])
                continue;
            fate.pushed_out = (uint32_t)__builtin_popcountll(span->held[at]) >= put->max_versions;
            span->held[at] |= (uint64_t)!fate.pushed_out << put->seqid;
        }
        if (!fate.marker && span->end.type && put->timestamp <= span->end.timestamp &&
            put->labels == span->end.labels)
            fate.marker = &span->end;
    }
    return fate;
}

typedef struct {
    test_random random;
    hf_version_history history;
    model row, column;
    size_t ids, times, labels;
    uint32_t versions, sources;
} trial;

static void try_marker(trial *self, bool of_family)
{
    static const uint8_t types[2][2] = {{HF_TYPE_DELETE, HF_TYPE_DELETE_COLUMN},
                                        {HF_TYPE_DELETE_FAMILY_VERSION, HF_TYPE_DELETE_FAMILY}};
    hf_marker marker = {.source = ++self->sources};
    marker.type = types[of_family][test_random_below(&self->random, 2)];
    /* Most ends lie below the Puts, or few Puts would live long. */
    size_t times = self->times / (hf_type_masks_older(marker.type) ? 3 : 1);
    marker.timestamp = (int64_t)test_random_below(&self->random, times + 1);
    marker.seqid = test_random_below(&self->random, self->ids);
    marker.labels = test_random_below(&self->random, self->labels);
    assert_ok(hf_version_history_add_marker(&self->history, marker, &test_error));
    model_add_marker(&self->column, marker);
    if (of_family)
        model_add_marker(&self->row, marker);
}

static void try_put(trial *self)
{
    hf_version_history_put put = {.overwritten_at = HF_NO_SEQID, .max_versions = self->versions};
    put.timestamp = (int64_t)test_random_below(&self->random, self->times + 1);
    put.seqid = test_random_below(&self->random, self->ids);
    put.labels = test_random_below(&self->random, self->labels);
    if (test_random_below(&self->random, 4) == 0)
        put.overwritten_at = test_random_below(&self->random, self->ids);
    hf_version_history_fate fate, expected = model_add_put(&self->column, &put);
    assert_ok(hf_version_history_add_put(&fate, &self->history, &put, &test_error));
    assert_int_equal(fate.pushed_out, expected.pushed_out);
    assert_int_equal(fate.marker ? fate.marker->source : 0,
                     expected.marker ? expected.marker->source : 0);
}

static void try_row(trial *self)
{
    static const uint32_t versions[] = {1, 2, 3, 7, 20, HF_ALL_VERSIONS};
    test_random *random = &self->random;
    self->ids = 1 + test_random_below(random, IDS);
    self->times = 1 + test_random_below(random, 30);
    self->labels = 1 + (test_random_below(random, 4) == 0);
    self->versions = versions[test_random_below(random, HF_COUNT(versions))];
    hf_version_history_begin_row(&self->history);
    for (size_t id = 0; id < IDS; id++)
        self->row.spans[id].exists = false;
    begin_span(&self->row.spans[IDS], (hf_marker){0});
    for (size_t column = 0; column < 3; column++) {
        hf_version_history_begin_column(&self->history);
        self->column = self->row;
        for (size_t i = column ? 0 : test_random_below(random, 30); i > 0; i--)
            try_marker(self, true);
        for (size_t i = test_random_below(random, 40); i > 0; i--) {
            size_t kind = test_random_below(random, 12);
            if (kind < 3)
                try_marker(self, kind == 0);
            else
                try_put(self);
        }
    }
}

static void every_put_has_the_fate_that_a_plain_table_gives_it(void **state)
{
    (void)state;
    trial *self = hf_arena_array(test_arena(), 1, sizeof *self);
    require(self);
    self->random.state = 1;
    for (size_t row = 0; row < 2000; row++)
        try_row(self);
    hf_version_history_release(&self->history);
}

static void a_column_copies_few_of_its_familys_markers(void **state)
{
    (void)state;
    static const uint8_t types[] = {HF_TYPE_DELETE_FAMILY, HF_TYPE_DELETE_FAMILY_VERSION};
    hf_version_history history = {0};
    for (uint32_t i = 20000; i > 0; i--) {
        hf_marker marker = {.timestamp = i, .seqid = i, .type = types[i % 2]};
        assert_ok(hf_version_history_add_marker(&history, marker, &test_error));
    }
    hf_version_history_begin_column(&history);
    hf_version_history_put put = {30000, 5000, HF_NO_SEQID, .max_versions = 1};
    hf_version_history_fate fate;
    assert_ok(hf_version_history_add_put(&fate, &history, &put, &test_error));
    require(!fate.marker && !fate.pushed_out);
    require(hf_arena_size(&history.column.editor.arena) < 64 * HF_KIB);
    hf_version_history_release(&history);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_put_has_the_fate_that_a_plain_table_gives_it),
        cmocka_unit_test(a_column_copies_few_of_its_familys_markers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

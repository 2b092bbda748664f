/* The calls that come for each cell. */
#include "core/cell/filter/calls.h"

static __attribute__((noinline)) bool passes_regex(hf_running_filter *self, hf_bytes bytes,
                                                   hf_bytes row)
{
    hf_error *failure = &self->run->failure;
    bool matches = false;
    if (failure->status == HF_OK && hf_regex_matches(&matches, self->regex, bytes, failure) < 0)
        hf_error_prefix(failure, "row %s", hf_show(row).text);
    return self->filter->comparison.passes & 1u << (!matches + 1);
}

bool hf_filter_passes(hf_running_filter *self, hf_bytes bytes, hf_bytes row)
{
    const hf_comparison *comparison = &self->filter->comparison;
    if (self->regex)
        return passes_regex(self, bytes, row);
    if (comparison->kind == HF_COMPARE_PREFIX)
        bytes.len = HF_MIN(bytes.len, comparison->operand.len);
    return comparison->passes & 1u << (hf_bytes_compare(bytes, comparison->operand) + 1);
}

bool hf_filter_gives_hints(const hf_filter *filter)
{
    return 1u << filter->kind &
           (HF_KIND_BIT(PREFIX) | HF_KIND_BIT(COLUMN_PREFIX) | HF_KIND_BIT(COLUMN_PREFIXES) |
            HF_KIND_BIT(COLUMN_RANGE) | HF_KIND_BIT(TIMESTAMPS));
}

static bool includes(hf_cell_answer answer)
{
    return answer <= HF_CELL_INCLUDE_LAST;
}

/* ---- Hints ---- */

static int compare_hints(hf_hint a, hf_hint b, const hf_key *key)
{
    if (a.kind == b.kind)
        return hf_bytes_compare(a.bytes, b.bytes);
    bool row_is_later = hf_bytes_compare(a.kind == HF_HINT_ROW ? a.bytes : b.bytes, key->row) > 0;
    return row_is_later == (a.kind == HF_HINT_ROW) ? 1 : -1;
}

/* AND goes as far as any of its members asks, and OR as far as all do. */
static hf_hint hint_of_list(const hf_running_filter *self, const hf_key *key)
{
    bool needs_all = self->filter->kind == HF_FILTER_AND;
    int direction = needs_all != self->reversed ? 1 : -1;
    hf_hint best = {0};
    HF_EACH_MEMBER (member, self) {
        if (hf_filter_has_ended(member) || (needs_all && member->answer != HF_CELL_SEEK))
            continue;
        hf_hint hint = hf_filter_hint(member, key);
        if (hint.kind == HF_HINT_NONE && !needs_all)
            return hint;
        if (!best.kind || (hint.kind && direction * compare_hints(hint, best, key) > 0))
            best = hint;
    }
    return best;
}

hf_hint hf_filter_hint(const hf_running_filter *self, const hf_key *key)
{
    switch (self->filter->kind) {
    case HF_FILTER_PREFIX:
        return (hf_hint){HF_HINT_ROW, self->hint};
    case HF_FILTER_COLUMN_PREFIX:
    case HF_FILTER_COLUMN_PREFIXES:
    case HF_FILTER_COLUMN_RANGE:
        return (hf_hint){HF_HINT_QUALIFIER, self->hint};
    case HF_FILTER_AND:
    case HF_FILTER_OR:
        return hint_of_list(self, key);
    default:
        return (hf_hint){0};
    }
}

/* ---- Lists ---- */

static hf_cell_answer ask_all(hf_running_filter *self, const hf_cell *cell)
{
    hf_cell_answer answer = HF_CELL_INCLUDE;
    bool seeks = false;
    HF_EACH_MEMBER (member, self) {
        member->answer = HF_CELL_SKIP;
        if (!includes(answer)) {
            if (hf_filter_gives_hints(member->filter))
                member->answer = hf_filter_cell(member, cell);
        } else if (hf_filter_has_ended(member)) {
            answer = HF_CELL_NEXT_ROW;
        } else {
            member->answer = hf_filter_cell(member, cell);
            answer = answer == HF_CELL_INCLUDE_LAST && member->answer == HF_CELL_SKIP
                         ? HF_CELL_NEXT_COLUMN
                         : HF_MAX(answer, member->answer);
        }
        seeks |= member->answer == HF_CELL_SEEK;
    }
    return seeks ? HF_CELL_SEEK : answer;
}

static bool is_short_of_hint(const hf_running_filter *member, const hf_key *key, bool reversed)
{
    hf_hint hint = hf_filter_hint(member, key);
    bool precedes = hint.kind == HF_HINT_ROW
                        ? hf_bytes_compare(key->row, hint.bytes) < 0
                        : member->answered_at.family == member->run->place.family &&
                              hf_bytes_compare(key->qualifier, hint.bytes) < 0;
    return hint.kind && precedes != reversed;
}

/* A member that asked to move on is not asked again until the scan is there. */
static hf_cell_answer ask_member(hf_running_filter *member, const hf_cell *cell, bool reversed)
{
    hf_cell_place now = member->run->place;
    hf_cell_answer before = member->answer;
    if ((before == HF_CELL_INCLUDE_LAST || before == HF_CELL_NEXT_COLUMN) &&
        member->answered_at.column == now.column)
        return HF_CELL_NEXT_COLUMN;
    if ((before == HF_CELL_NEXT_ROW && member->answered_at.family == now.family) ||
        (before == HF_CELL_SEEK && is_short_of_hint(member, &cell->key, reversed)))
        return before;
    return hf_filter_cell(member, cell);
}

static hf_cell_answer ask_any(hf_running_filter *self, const hf_cell *cell)
{
    unsigned seen = 0;
    HF_EACH_MEMBER (member, self) {
        if (hf_filter_has_ended(member)) {
            member->answered_at.column = 0; /* so that it transforms nothing */
            continue;
        }
        member->answer = ask_member(member, cell, self->reversed);
        member->answered_at = self->run->place;
        seen |= 1u << member->answer;
    }
    bool is_included = seen & (1u << HF_CELL_INCLUDE | 1u << HF_CELL_INCLUDE_LAST);
    if (seen == 1u << HF_CELL_SEEK)
        return HF_CELL_SEEK;
    if (!seen || seen & (1u << HF_CELL_INCLUDE | 1u << HF_CELL_SKIP | 1u << HF_CELL_SEEK))
        return is_included ? HF_CELL_INCLUDE : HF_CELL_SKIP;
    return is_included                        ? HF_CELL_INCLUDE_LAST
           : seen & 1u << HF_CELL_NEXT_COLUMN ? HF_CELL_NEXT_COLUMN
                                              : HF_CELL_NEXT_ROW;
}

/* ---- Single filters ---- */

/* Only the greatest prefix that is not above the qualifier is tried. */
static hf_cell_answer ask_prefixes(hf_running_filter *self, hf_bytes qualifier)
{
    const hf_bytes *prefixes = self->filter->strings;
    size_t count = self->filter->string_count, low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (hf_bytes_compare(prefixes[middle], qualifier) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (count == 0 || (low > 0 && hf_bytes_starts_with(qualifier, prefixes[low - 1])))
        return HF_CELL_INCLUDE;
    if (low == count)
        return HF_CELL_NEXT_ROW;
    self->hint = prefixes[low];
    return HF_CELL_SEEK;
}

static hf_cell_answer ask_range(const hf_filter *filter, hf_bytes qualifier)
{
    int low = filter->strings[0].len ? hf_bytes_compare(qualifier, filter->strings[0]) : 1;
    int high = filter->strings[1].len ? hf_bytes_compare(qualifier, filter->strings[1]) : -1;
    if (low < 0 || (low == 0 && !filter->flags[0]))
        return low < 0 ? HF_CELL_SEEK : HF_CELL_NEXT_COLUMN;
    return high < 0 || (high == 0 && filter->flags[1]) ? HF_CELL_INCLUDE : HF_CELL_NEXT_ROW;
}

static hf_cell_answer ask_timestamps(const hf_filter *filter, int64_t timestamp)
{
    size_t low = 0;
    for (size_t high = filter->number_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (filter->numbers[middle] <= timestamp)
            low = middle + 1;
        else
            high = middle;
    }
    return low == 0                                ? HF_CELL_NEXT_COLUMN
           : filter->numbers[low - 1] == timestamp ? HF_CELL_INCLUDE
                                                   : HF_CELL_SKIP;
}

static hf_cell_answer ask_page_of_columns(hf_running_filter *self)
{
    int64_t limit = self->filter->numbers[0], offset = self->filter->numbers[1];
    if (self->count >= offset + limit || offset + limit > INT32_MAX) /* Java's sum wraps */
        return HF_CELL_NEXT_ROW;
    return self->count++ < offset ? HF_CELL_NEXT_COLUMN : HF_CELL_INCLUDE_LAST;
}

static hf_cell_answer ask_single_column(hf_running_filter *self, const hf_cell *cell)
{
    bool latest_only = self->filter->flag_count == 0 || self->filter->flags[1];
    if (!self->matched && !(latest_only && self->found) &&
        hf_column_holds(&self->filter->column, &cell->key)) {
        self->found = true;
        self->matched = hf_filter_passes(self, cell->value, cell->key.row);
    }
    return !self->matched && latest_only && self->found ? HF_CELL_NEXT_ROW : HF_CELL_INCLUDE;
}

static hf_cell_answer ask_dependent_column(hf_running_filter *self, const hf_cell *cell)
{
    const hf_filter *filter = self->filter;
    if (!hf_column_holds(&filter->column, &cell->key))
        return HF_CELL_INCLUDE;
    if (filter->comparison.passes && !hf_filter_passes(self, cell->value, cell->key.row))
        return HF_CELL_SKIP;
    (void)HF_ARRAY_PUSH(&self->stamps, cell->key.timestamp, &self->run->failure);
    return filter->flags[0] ? HF_CELL_SKIP : HF_CELL_INCLUDE;
}

static hf_cell_answer include_if(bool passes, hf_cell_answer otherwise)
{
    return passes ? HF_CELL_INCLUDE : otherwise;
}

static __attribute__((noinline)) hf_cell_answer ask(hf_running_filter *self, const hf_cell *cell)
{
    const hf_filter *filter = self->filter;
    const hf_key *key = &cell->key;
    hf_cell_answer answer;
    switch (filter->kind) {
    case HF_FILTER_FIRST_KEY_ONLY:
        return include_if(self->count++ == 0, HF_CELL_NEXT_ROW);
    case HF_FILTER_PREFIX:
    case HF_FILTER_ROW_KEY:
    case HF_FILTER_INCLUSIVE_STOP:
        return self->wants_seek
                   ? HF_CELL_SEEK
                   : include_if(!self->drops_row && !self->has_ended, HF_CELL_NEXT_ROW);
    case HF_FILTER_COLUMN_PREFIX:
    case HF_FILTER_COLUMN_PREFIXES:
        return ask_prefixes(self, key->qualifier);
    case HF_FILTER_COLUMN_COUNT:
        return ++self->count > filter->numbers[0] ? HF_CELL_NEXT_COLUMN : HF_CELL_INCLUDE_LAST;
    case HF_FILTER_COLUMN_PAGE:
        return ask_page_of_columns(self);
    case HF_FILTER_TIMESTAMPS:
        return ask_timestamps(filter, key->timestamp);
    case HF_FILTER_FAMILY:
        return include_if(!key->family.len || hf_filter_passes(self, key->family, key->row),
                          HF_CELL_NEXT_ROW);
    case HF_FILTER_QUALIFIER:
        return include_if(hf_filter_passes(self, key->qualifier, key->row), HF_CELL_SKIP);
    case HF_FILTER_COLUMN_RANGE:
        return ask_range(filter, key->qualifier);
    case HF_FILTER_SINGLE_COLUMN:
    case HF_FILTER_SINGLE_COLUMN_EXCLUDE:
        return ask_single_column(self, cell);
    case HF_FILTER_DEPENDENT_COLUMN:
        return ask_dependent_column(self, cell);
    case HF_FILTER_COLUMN_VALUE:
        if (!hf_column_holds(&filter->column, key))
            return self->found ? HF_CELL_NEXT_ROW : HF_CELL_NEXT_COLUMN;
        self->found = true;
        return include_if(hf_filter_passes(self, cell->value, key->row), HF_CELL_SKIP);
    case HF_FILTER_AND:
        return ask_all(self, cell);
    case HF_FILTER_OR:
        return ask_any(self, cell);
    case HF_FILTER_SKIP:
    case HF_FILTER_WHILE:
        answer = hf_filter_cell(self->first, cell);
        *(filter->kind == HF_FILTER_SKIP ? &self->drops_row : &self->has_ended) |=
            answer != HF_CELL_INCLUDE;
        return answer;
    default:
        return HF_CELL_INCLUDE;
    }
}

/* The commonest answers come before the registers that the others need are saved. */
hf_cell_answer hf_filter_cell(hf_running_filter *self, const hf_cell *cell)
{
    if (self->filter->kind == HF_FILTER_VALUE)
        return include_if(hf_filter_passes(self, cell->value, cell->key.row), HF_CELL_SKIP);
    return self->filter->kind == HF_FILTER_SINGLE_COLUMN && self->matched ? HF_CELL_INCLUDE
                                                                          : ask(self, cell);
}

void hf_filter_transform(const hf_running_filter *self, hf_cell *cell, hf_arena *arena)
{
    HF_EACH_MEMBER (member, self)
        if (self->filter->kind != HF_FILTER_OR ||
            (includes(member->answer) && member->answered_at.column))
            hf_filter_transform(member, cell, arena);
    if (self->filter->kind != HF_FILTER_KEY_ONLY)
        return;
    uint8_t *length = self->filter->flags[0] ? hf_arena_bytes(arena, 4) : NULL;
    if (length)
        hf_store_be32(length, (uint32_t)cell->value.len);
    cell->value = hf_bytes_at(length, length ? 4 : 0);
    cell->tags.len = 0;
}

#include "core/ops/explain/explain.h"

#include "core/base/text.h"
#include "core/ops/explain/trace.h"

/* What is kept of a line. HBase's own words come before the keys and paths that make one long. */
#define LONGEST_LINE (64 * HF_KIB)
#define QUOTE_LEAD 60

/* The ranks. A cause adds how quiet its record is, and a consequence its place in the table. */
enum {
    RANK_INNERMOST = 0,
    RANK_GUESSED = 10,
    RANK_WRAPPED = 20,
    RANK_CONSEQUENCE = 100,
    RANK_QUIET_CONSEQUENCE = 1000,
    RANK_NOTICE = 2000,
};

/* ---- One trace ---- */

static hf_status add_sighting(hf_explainer *explainer, const hf_message_set *set, size_t offset,
                              size_t depth, hf_error *err)
{
    const hf_trace *trace = &explainer->trace;
    uint64_t line = trace->parts.items[hf_trace_part_at(trace, offset)].line;
    for (size_t i = 0; i < explainer->sightings.count; i++) {
        hf_sighting *sighting = &explainer->sightings.items[i];
        if (sighting->set != set)
            continue;
        sighting->count += sighting->last_line != line;
        sighting->last_line = line;
        if (depth > sighting->depth) {
            sighting->offset = offset;
            sighting->depth = depth;
        }
        return HF_OK;
    }
    hf_sighting sighting = {set, offset, depth, 1, line, false};
    return HF_ARRAY_PUSH(&explainer->sightings, sighting, err);
}

/* A message starts a word. `depth` ends as that of the innermost exception. */
static hf_status find_messages(size_t *depth, hf_explainer *explainer, hf_error *err)
{
    hf_bytes text = hf_buffer_bytes(&explainer->trace.text);
    size_t matched_end = 0;
    for (size_t i = 0; i < text.len; i++) {
        size_t start = i;
        while (i < text.len && hf_is_word_byte(text.ptr[i]))
            i++;
        if (i == start)
            continue;
        if (explainer->trace.has_exception)
            *depth += hf_is_exception_name(hf_bytes_at(text.ptr + start, i - start));
        if (start < matched_end)
            continue;
        hf_match match = hf_patterns_match(&explainer->patterns, hf_bytes_after(text, start));
        matched_end = start + match.length;
        explainer->has_whole_message |= match.set != NULL;
        if (match.set && match.set->id)
            HF_TRY(add_sighting(explainer, match.set, start, *depth, err));
    }
    return HF_OK;
}

/* Whether another message of the trace shows that this one misleads. */
static bool is_overruled(const hf_explainer *explainer, const hf_sighting *sighting)
{
    for (size_t i = 0; i < explainer->sightings.count; i++) {
        const hf_sighting *other = &explainer->sightings.items[i];
        if (!other->set || other->set == sighting->set)
            continue;
        if (sighting->set->blame == HF_BLAMES_FILE && other->set->blame == HF_BLAMES_OUTSIDE &&
            other->depth > sighting->depth)
            return true;
        /* Java's FileNotFoundException, say, is also for a file that it may not open. */
        if (sighting->set->role == HF_CONSEQUENCE && sighting->set->blame == HF_BLAMES_OUTSIDE &&
            other->set->role == HF_CAUSE && other->depth == sighting->depth &&
            other->last_line == sighting->last_line)
            return true;
    }
    return false;
}

/* A healthy process logs at this level what it tried and did without. A server also logs there
 * each exception that it sends to a client. */
static bool is_routine(const hf_trace *trace, const hf_message_set *set)
{
    return trace->level == HF_LEVEL_DEBUG &&
           (set->role != HF_CAUSE ||
            (set->blame == HF_BLAMES_OUTSIDE &&
             !hf_find_text(hf_trace_part_text(trace, 0), HF_LITERAL("RpcServer"))));
}

static void read_in_context(const hf_trace *trace, hf_sighting *sighting)
{
    const char *id = hf_id_in_context(sighting->set->id, trace, sighting->offset);
    if (id != sighting->set->id)
        sighting->set = id ? hf_message_set_of(id) : NULL;
    if (sighting->set && is_routine(trace, sighting->set))
        sighting->set = NULL;
}

static void copy_quote(char *quote, const hf_trace *trace, size_t part, size_t offset)
{
    hf_bytes text = hf_trace_part_text(trace, part);
    size_t lead = offset - trace->parts.items[part].start;
    if (text.len >= HF_QUOTE_SIZE && lead > QUOTE_LEAD)
        text = hf_bytes_after(text, lead - QUOTE_LEAD);
    text.len = HF_MIN(text.len, HF_QUOTE_SIZE - 1);
    *hf_bytes_put((uint8_t *)quote, text) = '\0';
}

static unsigned rank_of(const hf_explainer *explainer, const hf_sighting *sighting,
                        const hf_finding_kind *kind)
{
    const hf_trace *trace = &explainer->trace;
    /* A job reports its tasks' exceptions at INFO. */
    unsigned quietness = trace->has_exception && trace->level == HF_LEVEL_INFO
                             ? HF_LEVEL_ERROR - HF_LEVEL_WARN
                             : HF_LEVEL_ERROR - trace->level;
    if (sighting->set->role == HF_NOTICE)
        return RANK_NOTICE + HF_ERROR - kind->in_load;
    if (sighting->set->role == HF_CONSEQUENCE)
        return (trace->level < HF_LEVEL_WARN ? RANK_QUIET_CONSEQUENCE : RANK_CONSEQUENCE) +
               (unsigned)(sighting->set - hf_message_sets);
    for (size_t i = 0; i < explainer->sightings.count; i++) {
        const hf_sighting *other = &explainer->sightings.items[i];
        if (other->set && other->set->role == HF_CAUSE && other->depth > sighting->depth)
            return RANK_WRAPPED + quietness;
    }
    return (sighting->is_guess ? RANK_GUESSED : RANK_INNERMOST) + quietness;
}

static hf_symptom *symptom_of(hf_explainer *explainer, const char *id)
{
    for (size_t i = 0; i < explainer->symptoms.count; i++) {
        if (strcmp(explainer->symptoms.items[i].kind->id, id) == 0)
            return &explainer->symptoms.items[i];
    }
    return NULL;
}

/* Of a finding's sightings, the first of the best rank is the one that is quoted. */
static hf_status add_symptom(hf_explainer *explainer, const hf_sighting *sighting,
                             bool has_unknown_cause, hf_error *err)
{
    const hf_trace *trace = &explainer->trace;
    hf_symptom *known = symptom_of(explainer, sighting->set->id);
    const hf_finding_kind *kind = known ? known->kind : hf_finding_kind_of(sighting->set->id);
    unsigned rank = rank_of(explainer, sighting, kind);
    if (known && known->rank <= rank) {
        known->count += sighting->count;
        return HF_OK;
    }
    hf_role role = sighting->set->role;
    size_t part = hf_trace_part_at(trace, sighting->offset);
    hf_symptom symptom = {.kind = kind,
                          .role = role,
                          .severity = role == HF_NOTICE ? kind->in_load : HF_ERROR,
                          .count = sighting->count + (known ? known->count : 0),
                          .line = trace->parts.items[part].line,
                          .rank = rank};
    copy_quote(symptom.quote, trace, part, sighting->offset);
    if (has_unknown_cause && trace->cause_part > part) {
        const hf_trace_part *cause = &trace->parts.items[trace->cause_part];
        symptom.unknown_line = cause->line;
        copy_quote(symptom.unknown, trace, trace->cause_part, cause->start);
    }
    if (!known)
        return HF_ARRAY_PUSH(&explainer->symptoms, symptom, err);
    *known = symptom;
    return HF_OK;
}

static hf_status guess_from_frames(hf_explainer *explainer, size_t depth, hf_error *err)
{
    const hf_trace *trace = &explainer->trace;
    const char *id = hf_id_of_frames(trace);
    if (!id || trace->level < HF_LEVEL_WARN)
        return HF_OK;
    const hf_trace_part *cause = &trace->parts.items[trace->cause_part];
    hf_sighting guess = {hf_message_set_of(id), cause->start, depth, 1, cause->line, true};
    read_in_context(trace, &guess);
    return HF_ARRAY_PUSH(&explainer->sightings, guess, err);
}

static hf_status end_trace(hf_explainer *explainer, hf_error *err)
{
    size_t depth = 0;
    explainer->sightings.count = 0;
    HF_TRY(find_messages(&depth, explainer, err));
    bool has_unknown_cause = explainer->trace.has_exception, has_cause = false;
    for (size_t i = 0; i < explainer->sightings.count; i++) {
        hf_sighting *sighting = &explainer->sightings.items[i];
        read_in_context(&explainer->trace, sighting);
        has_unknown_cause &= !sighting->set || sighting->depth < depth;
        has_cause |= sighting->set && sighting->set->role == HF_CAUSE;
    }
    if (has_unknown_cause && !has_cause)
        HF_TRY(guess_from_frames(explainer, depth, err));
    for (size_t i = 0; i < explainer->sightings.count; i++) {
        const hf_sighting *sighting = &explainer->sightings.items[i];
        if (sighting->set && !is_overruled(explainer, sighting))
            HF_TRY(add_symptom(explainer, sighting, has_unknown_cause, err));
    }
    hf_trace_clear(&explainer->trace);
    return HF_OK;
}

/* ---- The text ---- */

static hf_status end_line(hf_explainer *explainer, hf_error *err)
{
    HF_TRY(hf_buffer_check(&explainer->pending, err));
    hf_bytes line = hf_plain_line(&explainer->pending);
    explainer->pending.len = 0;
    if (explainer->lines++ == 0)
        HF_TRY(hf_patterns_build(&explainer->patterns, err));
    if (explainer->opening.len <= HF_LONGEST_FRAGMENT) {
        hf_buffer_append(&explainer->opening, line);
        hf_buffer_append_byte(&explainer->opening, ' ');
    }
    if (hf_trace_ends_before(&explainer->trace, line))
        HF_TRY(end_trace(explainer, err));
    return hf_trace_add(&explainer->trace, line, explainer->lines, err);
}

hf_status hf_explainer_feed(hf_explainer *explainer, hf_bytes text, hf_error *err)
{
    /* A CR ends lines only where no LF does. Among those, it redraws a line of progress. */
    if (text.len > 0 && memchr(text.ptr, '\n', text.len))
        explainer->line_end = '\n';
    else if (!explainer->line_end && text.len > 1 && memchr(text.ptr, '\r', text.len - 1))
        explainer->line_end = '\r';
    while (text.len > 0) {
        const uint8_t *end =
            memchr(text.ptr, explainer->line_end ? explainer->line_end : '\n', text.len);
        size_t length = end ? (size_t)(end - text.ptr) : text.len;
        size_t room = LONGEST_LINE - explainer->pending.len;
        hf_buffer_append(&explainer->pending, hf_bytes_at(text.ptr, HF_MIN(length, room)));
        if (!end)
            break;
        HF_TRY(end_line(explainer, err));
        text = hf_bytes_after(text, length + 1);
    }
    return HF_OK;
}

hf_status hf_explainer_break(hf_explainer *explainer, hf_error *err)
{
    explainer->line_end = 0;
    if (explainer->pending.len > 0)
        HF_TRY(end_line(explainer, err));
    return end_trace(explainer, err);
}

static hf_status add_fragment(hf_explainer *explainer, hf_error *err)
{
    HF_TRY(hf_buffer_check(&explainer->opening, err));
    hf_bytes text = hf_buffer_bytes(&explainer->opening);
    const hf_message_set *set =
        text.len <= HF_LONGEST_FRAGMENT ? hf_messages_with_fragment(text) : NULL;
    if (!set)
        return HF_OK;
    HF_TRY(hf_trace_add(&explainer->trace, text, 1, err));
    if (explainer->trace.parts.count == 0)
        return HF_OK;
    return add_symptom(explainer, &(hf_sighting){.set = set, .count = 1}, false, err);
}

/* What the loader skipped shows why it found nothing. */
static void explain_empty_load(hf_explainer *explainer)
{
    hf_symptom *nothing = symptom_of(explainer, "load.nothing");
    const hf_symptom *skipped = symptom_of(explainer, "load.misplaced");
    if (!nothing || !skipped)
        return;
    bool is_in_dir = strstr(skipped->quote, "non-directory");
    nothing->kind = hf_finding_kind_of(is_in_dir ? "load.too_deep" : "load.too_high");
    nothing->role = HF_CAUSE;
    nothing->rank = RANK_INNERMOST;
}

static int compare_symptoms(const void *a, const void *b)
{
    const hf_symptom *left = a, *right = b;
    if (left->rank != right->rank)
        return left->rank < right->rank ? -1 : 1;
    if (left->line != right->line)
        return left->line < right->line ? -1 : 1;
    return (left->kind > right->kind) - (left->kind < right->kind);
}

hf_status hf_explainer_finish(hf_explainer *explainer, hf_error *err)
{
    HF_TRY(hf_explainer_break(explainer, err));
    if (explainer->symptoms.count == 0 && !explainer->has_whole_message)
        HF_TRY(add_fragment(explainer, err));
    explain_empty_load(explainer);
    HF_ARRAY_SORT(&explainer->symptoms, compare_symptoms);
    return HF_OK;
}

void hf_explainer_release(hf_explainer *explainer)
{
    free(explainer->symptoms.items);
    free(explainer->sightings.items);
    hf_patterns_release(&explainer->patterns);
    hf_trace_release(&explainer->trace);
    hf_buffer_release(&explainer->pending);
    hf_buffer_release(&explainer->opening);
    *explainer = (hf_explainer){0};
}

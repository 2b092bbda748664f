#include "core/cell/moments.h"

static bool precedes(const hf_moment_key *a, const hf_moment_key *b)
{
    if (a->timestamp != b->timestamp)
        return a->timestamp < b->timestamp;
    if (a->span != b->span)
        return a->span < b->span;
    return a->until != b->until ? a->until < b->until : a->arrival > b->arrival;
}

/* SplitMix64's mix, so that the depth does not follow the order of arrival. */
static uint64_t priority_of(const hf_moment *node)
{
    uint64_t bits = node->key.arrival * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

const hf_moment *hf_moment_from(hf_seqids *held, const hf_moment *root, hf_moment_key key)
{
    const hf_moment *found = NULL, *uniform = NULL;
    for (const hf_moment *node = root; node;) {
        if (!uniform && node->is_uniform)
            uniform = node;
        if (precedes(&node->key, &key)) {
            node = node->after;
            continue;
        }
        found = node;
        if (held)
            *held = (uniform ? uniform : node)->held;
        node = node->before;
    }
    return found;
}

static hf_moment *copy_of(const hf_moment *node, hf_moment_editor *editor)
{
    hf_moment *copy = hf_arena_array(&editor->arena, 1, sizeof *copy);
    if (copy) {
        *copy = *node;
        copy->owner = editor->owner;
    }
    return copy;
}

bool hf_moment_own(hf_moment **node, hf_moment_editor *editor)
{
    hf_moment *own = (*node)->owner == editor->owner ? *node : copy_of(*node, editor);
    if (own)
        *node = own;
    return own;
}

static bool holds_nothing(const hf_moment *node)
{
    return !node || (node->is_uniform && node->held.count == 0);
}

static bool hand_down(hf_moment **child, hf_moment *parent, hf_moment_editor *editor)
{
    if (!*child || (parent->held.count == 0 && holds_nothing(*child)))
        return true;
    if (!hf_moment_own(child, editor))
        return false;
    parent->held.capacity = parent->held.count;
    (*child)->held = parent->held;
    (*child)->is_uniform = true;
    return true;
}

bool hf_moment_open(hf_moment **node, hf_moment_editor *editor)
{
    if (!hf_moment_own(node, editor))
        return false;
    hf_moment *own = *node;
    if (own->is_uniform &&
        !(hand_down(&own->before, own, editor) && hand_down(&own->after, own, editor)))
        return false;
    own->is_uniform = false;
    return true;
}

static void include(hf_moment_summary *all, const hf_moment *child)
{
    if (!child)
        return;
    const hf_moment_summary *part = &child->all;
    all->first_span = HF_MIN(all->first_span, part->first_span);
    all->last_span = HF_MAX(all->last_span, part->last_span);
    all->least_until = HF_MIN(all->least_until, part->least_until);
    all->greatest_until = HF_MAX(all->greatest_until, part->greatest_until);
    if (!part->has_ends)
        return;
    all->has_mixed_labels |=
        part->has_mixed_labels || (all->has_ends && all->labels != part->labels);
    all->reach = all->has_ends ? HF_MAX(all->reach, part->reach) : part->reach;
    all->labels = part->labels;
    all->has_ends = true;
}

/* Of an open node. */
static hf_moment *summarize(hf_moment *node)
{
    const hf_moment_key *key = &node->key;
    node->all = (hf_moment_summary){.first_span = key->span,
                                    .last_span = key->span,
                                    .least_until = key->until,
                                    .greatest_until = key->until,
                                    .reach = node->marker.timestamp,
                                    .labels = node->marker.labels,
                                    .has_ends = hf_type_masks_older(node->marker.type)};
    include(&node->all, node->before);
    include(&node->all, node->after);
    node->is_uniform =
        node->held.count == 0 && holds_nothing(node->before) && holds_nothing(node->after);
    return node;
}

/* Into those before the key and the rest. These two drop what they lack the memory to change. */
static void split(hf_moment **before, hf_moment **rest, hf_moment *node, const hf_moment_key *key,
                  hf_moment_editor *editor)
{
    if (!node || !hf_moment_open(&node, editor)) {
        *before = *rest = NULL;
    } else if (precedes(&node->key, key)) {
        split(&node->after, rest, node->after, key, editor);
        *before = summarize(node);
    } else {
        split(before, &node->before, node->before, key, editor);
        *rest = summarize(node);
    }
}

static hf_moment *join(hf_moment *before, hf_moment *after, hf_moment_editor *editor)
{
    if (!before || !after)
        return before ? before : after;
    bool before_leads = priority_of(before) > priority_of(after);
    if (!hf_moment_open(before_leads ? &before : &after, editor))
        return NULL;
    if (before_leads)
        before->after = join(before->after, after, editor);
    else
        after->before = join(before, after->before, editor);
    return summarize(before_leads ? before : after);
}

void hf_moments_add(hf_moment **root, const hf_moment *moment, hf_moment_editor *editor)
{
    hf_moment *added = copy_of(moment, editor), *before, *after;
    if (!added)
        return;
    split(&before, &after, *root, &moment->key, editor);
    *root = join(join(before, summarize(added), editor), after, editor);
}

void hf_moments_remove(hf_moment **root, hf_moment_key first, hf_moment_key end,
                       hf_moment_editor *editor)
{
    const hf_moment *found = hf_moment_from(NULL, *root, first);
    if (!found || !precedes(&found->key, &end))
        return;
    hf_moment *before, *removed, *after;
    split(&before, &after, *root, &first, editor);
    split(&removed, &after, after, &end, editor);
    *root = join(before, after, editor);
}

#include "core/dataset/logs/id_set.h"

static bool extend(hf_id_run *run, hf_id_run next)
{
    if (next.first < run->first || (next.first > run->last && next.first - 1 != run->last))
        return false;
    run->last = HF_MAX(run->last, next.last);
    return true;
}

hf_status hf_id_set_add(hf_id_set *set, hf_id_run run, hf_error *err)
{
    if (set->count > 0 && extend(&set->items[set->count - 1], run))
        return HF_OK;
    return HF_ARRAY_PUSH(set, run, err);
}

hf_status hf_id_set_add_all(hf_id_set *set, const hf_id_set *other, int64_t from, hf_error *err)
{
    for (size_t i = 0; i < other->count; i++)
        if (other->items[i].last >= from)
            HF_TRY(hf_id_set_add(set, other->items[i], err));
    return HF_OK;
}

static int compare_runs(const void *a, const void *b)
{
    const hf_id_run *one = a;
    const hf_id_run *other = b;
    return (one->first > other->first) - (one->first < other->first);
}

void hf_id_set_tidy(hf_id_set *set)
{
    HF_ARRAY_SORT(set, compare_runs);
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++)
        if (kept == 0 || !extend(&set->items[kept - 1], set->items[i]))
            set->items[kept++] = set->items[i];
    set->count = kept;
}

static int compare_id_to_run(const void *key, const void *item)
{
    int64_t id = *(const int64_t *)key;
    const hf_id_run *run = item;
    return (id > run->last) - (id < run->first);
}

bool hf_id_set_holds(const hf_id_set *set, int64_t id)
{
    return set->count > 0 &&
           bsearch(&id, set->items, set->count, sizeof *set->items, compare_id_to_run);
}

/*
 * Edits that HBase has thrown away, though a log still has them. A table that is dropped and
 * cloned, or a region that is truncated, comes back under the same name and with lower sequence
 * ids, so only the order of events tells: nothing from before a region's last opening or closing is
 * in memory.
 */
#include "core/dataset/logs/wal_tail.h"

/* A region that opens at sequence id N logs that as N + 2, and one that closes there as N. */
#define OPENING_IDS 2
/* HBase refuses a server whose clock is further off than this. */
#define MAX_CLOCK_SKEW_MS 30000

static hf_logged_region *record_in(const hf_wal_tail *tail, size_t region)
{
    return tail->regions && !tail->is_recovered ? tail->regions[region] : NULL;
}

/*
 * The log with the markers may have been deleted. Then the region's directory is younger than the
 * log, and the writer's next log is younger still. But a careless copy can look the same.
 */
static hf_status check_not_older_than_region(const hf_wal_tail *tail,
                                             const hf_logged_region *logged,
                                             const hf_region *region, hf_error *err)
{
    const hf_node *info = hf_node_child(region->node, ".regioninfo");
    int64_t skew = hf_path_is_remote(tail->path) ? MAX_CLOCK_SKEW_MS : 0;
    /* An archive keeps whole seconds. */
    int64_t closed_ms = tail->modified_ms + (tail->modified_ms % 1000 ? 0 : 999);
    if (!info || closed_ms + MAX_CLOCK_SKEW_MS < logged->last_written_ms ||
        closed_ms + skew >= HF_MIN(tail->next_begun_ms, info->entry.modified_ms))
        return HF_OK;
    hf_error_set(err, HF_EDATA, NULL, -1,
                 "the log is older than the directory of region %s, so its edits may be those of a "
                 "table that was since dropped, restored or truncated",
                 region->name);
    return hf_in_file(HF_EDATA, tail->path, err);
}

/* The offset before which the log's entries for the region are void. */
static uint64_t cutoff_of(const hf_wal_tail *tail, const hf_logged_region *logged,
                          const hf_wal_tail *next_with_event, const hf_logged_region *last_event)
{
    if (next_with_event && hf_wal_same_writer(tail->name, next_with_event->name))
        return UINT64_MAX;
    /* A server that died logged no closing. Its logs are archived before the region opens again. */
    if (tail->archived && last_event && last_event->event_ms > logged->last_written_ms)
        return UINT64_MAX;
    return logged->event_offset;
}

static bool is_ahead_of_listing(const hf_dataset *table, const hf_region *region,
                                const hf_logged_region *last_event, int64_t load_id)
{
    int64_t listed = 0;
    for (size_t i = 0; i < region->store_count; i++)
        listed = HF_MAX(listed, region->stores[i].max_seqid);
    return load_id > listed ||
           (last_event && (last_event->event_ms >= table->listed_ms - MAX_CLOCK_SKEW_MS ||
                           last_event->event_id < region->opened_at ||
                           last_event->event_id - OPENING_IDS > region->opened_at));
}

static hf_status check_listing(const hf_dataset *table, const hf_region *region, hf_error *err)
{
    const hf_node *tops[] = {region->node ? region->node : table->top, region->recovered_edits[0],
                             region->recovered_edits[1]};
    bool changed = false;
    for (size_t i = 0; i < HF_COUNT(tops) && !changed; i++)
        HF_TRY(hf_tree_has_changed_under(&changed, table->tree, tops[i], err));
    return changed ? hf_fail_changing(table->path, err) : HF_OK;
}

static hf_status judge_region(bool *void_tails, hf_wal_tail *tails, size_t count,
                              const hf_dataset *table, size_t index, hf_error *err)
{
    const hf_region *region = &table->regions.items[index];
    const hf_logged_region *last_event = NULL;
    int64_t load_id = 0;
    for (size_t i = 0; i < count; i++) {
        const hf_logged_region *logged = record_in(&tails[i], index);
        if (logged && logged->event_offset &&
            (!last_event || logged->event_ms >= last_event->event_ms))
            last_event = logged;
        load_id = HF_MAX(load_id, logged ? logged->load_id : 0);
    }
    bool needs_look = is_ahead_of_listing(table, region, last_event, load_id);
    const hf_wal_tail *next_with_event = NULL;
    for (size_t i = count; i-- > 0;) {
        hf_logged_region *logged = record_in(&tails[i], index);
        if (!logged)
            continue;
        uint64_t cutoff = cutoff_of(&tails[i], logged, next_with_event, last_event);
        if (logged->first_taken && logged->first_taken < cutoff) {
            logged->skip_before = cutoff;
            needs_look = void_tails[i] = true;
        } else if (logged->first_taken && !tails[i].archived) {
            HF_TRY(check_not_older_than_region(&tails[i], logged, region, err));
        }
        next_with_event = logged->event_offset ? &tails[i] : next_with_event;
    }
    /* Had the region closed since the listing, its last edits would be in a file that is not in it.
     */
    return needs_look ? check_listing(table, region, err) : HF_OK;
}

hf_status hf_find_discarded(bool *rewound, hf_wal_tail *tails, size_t count,
                            const hf_dataset *table, hf_error *err)
{
    bool has_news = false;
    for (size_t i = 0; i < count; i++) {
        has_news |= tails[i].has_news;
        tails[i].has_news = false;
    }
    *rewound = false;
    if (!has_news)
        return HF_OK;
    bool *void_tails = calloc(count, sizeof *void_tails);
    if (!void_tails)
        return hf_fail_memory(err);
    hf_status status = HF_OK;
    for (size_t i = 0; status == HF_OK && i < table->regions.count; i++)
        status = judge_region(void_tails, tails, count, table, i, err);
    for (size_t i = 0; status == HF_OK && i < count; i++) {
        if (void_tails[i])
            hf_wal_tail_rewind(&tails[i]);
        *rewound |= void_tails[i];
    }
    free(void_tails);
    return status;
}

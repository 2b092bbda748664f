/*
 * The loader's rounds. Each takes every queued file, and either groups it with its region or splits
 * it and queues the halves. It then counts each region's files, and sends the regions their groups.
 */
#include "core/base/number.h"
#include "core/ops/verify/load/prediction.h"

/* A file, or a half of one: its pieces from `low` to `high`. */
typedef struct {
    hf_load_file *file;
    uint32_t low, high;
} item;

typedef HF_ARRAY(item) item_list;

typedef struct {
    hf_prediction *prediction;
    hf_load *load;
    item_list queue, next, grouped;
    bool *broken;    /* for each region: its end is not the next one's start */
    bool progressed; /* in this round */
} loader;

static hf_obstacle obstacle_of(const loader *run, const hf_load_file *file)
{
    return run->prediction->obstacles[file - run->load->files.items];
}

static uint32_t region_of(const item *part)
{
    return part->file->pieces[part->low].region;
}

static hf_shown show_start(const hf_load *load, uint32_t region)
{
    return hf_show(hf_splits_region_rows(&load->splits, region).start);
}

static void abort_on(loader *run, hf_load_file *file, const hf_finding *cause)
{
    run->prediction->fails = true;
    if (cause)
        file->cause = cause->kind;
}

static bool meets_broken_chain(loader *run, hf_load_file *file, uint32_t region)
{
    if (run->broken[region])
        abort_on(run, file,
                 HF_FOUND(run->prediction->verifier, "load.region_chain", file->summary->path,
                          "the chain is broken after the region that starts at '%s'",
                          show_start(run->load, region).text));
    return run->broken[region];
}

/* What then happens depends on the blocks that the split keys fall in. */
static bool misleads_seeks(const hf_file_summary *file)
{
    return hf_finding_list_with(&file->findings, HF_IS_BAD_TRAILER | HF_MISLEADS_SPLITS);
}

/* Whether the loader gets as far as both halves of an original. */
static bool begin_split(loader *run, hf_load_file *file)
{
    hf_verifier *verifier = run->prediction->verifier;
    const hf_file_summary *summary = file->summary;
    hf_shown key = show_start(run->load, file->pieces[1].region);
    if (run->load->loader.refuse_to_split) {
        abort_on(run, file,
                 HF_FOUND(verifier, "load.needs_split", summary->path,
                          "its rows run from %s to %s, across the split key %s",
                          hf_show(summary->first_row).text, hf_show(summary->last_row).text,
                          key.text));
        return false;
    }
    file->fate = HF_FATE_SPLIT;
    if (hf_summary_stops_a_split(summary)) {
        abort_on(run, file,
                 HF_FOUND(verifier, "load.split_fails", summary->path,
                          "it is %s, and spans the split key %s",
                          summary->sorted ? "unreadable" : "unsorted", key.text));
        return false;
    }
    /* The halves take their family's settings, and are written beside the original. */
    bool has_bad_value = file->cause == hf_finding_kind_of("fileinfo.value");
    if (has_bad_value && summary->info_fault == HF_INFO_STOPS_UNSPLIT) {
        run->prediction->obstacles[file - run->load->files.items] = HF_PASSES;
        file->cause = NULL;
    } else if (obstacle_of(run, file) == HF_STOPS_SERVER && !has_bad_value &&
               file->cause != hf_finding_kind_of("load.server_verify")) {
        abort_on(run, file, NULL);
        return false;
    }
    if (hf_prediction_lacks_prefix(run->prediction, file)) {
        abort_on(run, file,
                 HF_FOUND(verifier, "load.prefix_bloom", summary->path, "it spans the split key %s",
                          key.text));
        return false;
    }
    if (misleads_seeks(summary))
        hf_prediction_provided(run->prediction,
                               "if a split survives the faults of an index or trailer");
    const hf_family *family = hf_schema_family(run->prediction->schema, file->family);
    if (family && family->encrypted && summary->encrypted)
        HF_FOUND(verifier, "cipher.missing", summary->path,
                 "it spans the split key %s, and the loader writes its halves in the clear",
                 key.text);
    file->deleted = run->load->loader.release > 1;
    HF_FOUND(verifier, "load.split", summary->path, "its rows, from %s to %s, lie in %s",
             hf_show(summary->first_row).text, hf_show(summary->last_row).text,
             hf_show_amount(file->piece_count, "region").text);
    return true;
}

static hf_status group_or_split(loader *run, item part, hf_error *err)
{
    hf_load_file *file = part.file;
    uint32_t first = region_of(&part);
    if (meets_broken_chain(run, file, first))
        return HF_OK;
    if (part.low == part.high)
        return HF_ARRAY_PUSH(&run->grouped, part, err);

    uint32_t last = file->pieces[part.high].region;
    uint32_t cut = run->load->loader.release > 1 ? first + (last - first) / 2 : first;
    if (meets_broken_chain(run, file, cut) || (run->load->rounds == 1 && !begin_split(run, file)))
        return HF_OK;
    item top = {file, part.low + 1, part.high};
    while (file->pieces[top.low].region <= cut)
        top.low++;
    part.high = top.low - 1;
    run->progressed = true;
    HF_TRY(HF_ARRAY_PUSH(&run->next, part, err));
    return HF_ARRAY_PUSH(&run->next, top, err);
}

static int compare_places(const void *a, const void *b)
{
    const item *left = a;
    const item *right = b;
    if (region_of(left) != region_of(right))
        return region_of(left) < region_of(right) ? -1 : 1;
    return (left->file > right->file) - (left->file < right->file);
}

/* The end of the group that starts there. Files of one family lie together. */
static size_t end_of_group(const item_list *grouped, size_t start, bool by_family)
{
    const item *first = &grouped->items[start];
    size_t end = start + 1;
    while (end < grouped->count && region_of(&grouped->items[end]) == region_of(first) &&
           (!by_family || grouped->items[end].file->node->parent == first->file->node->parent))
        end++;
    return end;
}

static void report_too_many(loader *run, const item *group, size_t count)
{
    const hf_load *load = run->load;
    hf_verifier *verifier = run->prediction->verifier;
    const hf_node *family = group->file->node->parent;
    const hf_finding *finding =
        HF_FOUND(verifier, "load.too_many_files", family ? family->path : load->path,
                 "in round %u, region %s (which starts at '%s') gets %s; that is more than %s "
                 "hfiles to one family",
                 load->rounds, hf_show_count(region_of(group) + 1).text,
                 show_start(load, region_of(group)).text, hf_show_amount(count, "file").text,
                 hf_show_count(load->loader.max_files).text);
    for (size_t i = 0; i < count; i++)
        abort_on(run, group[i].file, finding);
}

static hf_status send_group(loader *run, const item *group, size_t count, hf_error *err)
{
    bool refused = false;
    for (size_t i = 0; i < count; i++)
        refused |= obstacle_of(run, group[i].file) == HF_STOPS_SERVER;
    run->progressed |= !refused;
    for (size_t i = 0; i < count; i++) {
        hf_load_file *file = group[i].file;
        if (refused) {
            HF_TRY(HF_ARRAY_PUSH(&run->next, group[i], err));
            continue;
        }
        file->pieces[group[i].low].round = run->load->rounds;
        file->arrived_count++;
        if (file->fate == HF_FATE_REFUSED)
            file->fate = HF_FATE_LOADED;
    }
    return HF_OK;
}

static hf_status run_round(loader *run, hf_error *err)
{
    const hf_load *load = run->load;
    item_list *grouped = &run->grouped;
    grouped->count = 0;
    /* The files are taken in parallel, so one that fails does not stop the others' splits. */
    for (size_t i = 0; i < run->queue.count; i++)
        HF_TRY(group_or_split(run, run->queue.items[i], err));
    HF_ARRAY_SORT(grouped, compare_places);
    for (size_t start = 0, end; load->has_splits && start < grouped->count; start = end) {
        end = end_of_group(grouped, start, true);
        if (end - start > load->loader.max_files)
            report_too_many(run, &grouped->items[start], end - start);
    }
    for (size_t start = 0, end; !run->prediction->fails && start < grouped->count; start = end) {
        end = end_of_group(grouped, start, load->loader.by_family);
        HF_TRY(send_group(run, &grouped->items[start], end - start, err));
    }
    item_list spent = {run->queue.items, 0, run->queue.capacity};
    run->queue = run->next;
    run->next = spent;
    return HF_OK;
}

static hf_status queue_file(loader *run, hf_load_file *file, hf_error *err)
{
    const hf_file_summary *summary = file->summary;
    if (obstacle_of(run, file) == HF_STOPS_OPENING) {
        abort_on(run, file, NULL);
        return HF_OK;
    }
    if (file->piece_count > 0)
        return HF_ARRAY_PUSH(&run->queue, ((item){file, 0, (uint32_t)file->piece_count - 1}), err);
    if (summary->state == HF_FILE_OPENED) {
        file->fate = HF_FATE_SKIPPED;
        file->cause = hf_finding_kind_of(file->holds_data ? "fileinfo.last_key" : "load.no_cells");
        if (!file->holds_data)
            HF_FOUND(run->prediction->verifier, "load.no_cells", summary->path,
                     "it would be skipped");
    } else if (obstacle_of(run, file) == HF_STOPS_SERVER) {
        abort_on(run, file, NULL);
    }
    return HF_OK;
}

static hf_status run_rounds(loader *run, hf_error *err)
{
    hf_prediction *prediction = run->prediction;
    hf_load *load = run->load;
    for (size_t i = 0; i < load->files.count; i++) {
        if (load->files.items[i].fate != HF_FATE_REFUSED)
            continue;
        load->rounds = 1;
        HF_TRY(queue_file(run, &load->files.items[i], err));
    }
    for (;; load->rounds++) {
        HF_TRY(hf_context_check(prediction->verifier->context, err));
        run->progressed = false;
        HF_TRY(run_round(run, err));
        /* It is allowed a round for every region, so it gives up only on what is refused. */
        prediction->fails |= run->queue.count > 0 && !run->progressed;
        if (prediction->fails || run->queue.count == 0)
            break;
    }
    for (size_t i = 0; !prediction->fails && i < load->files.count; i++) {
        if (load->files.items[i].fate ==
            HF_FATE_REFUSED) /* it is locked, so its rows are unknown */
            load->files.items[i].fate = HF_FATE_LOADED;
    }
    return HF_OK;
}

static void mark_broken_regions(loader *run)
{
    const hf_dataset *table = run->prediction->table;
    for (size_t i = 0; table && i < table->problems.count; i++) {
        const hf_problem *problem = &table->problems.items[i];
        size_t region = hf_splits_region_of(&run->load->splits, problem->rows.start);
        if (strcmp(problem->error->id, "table.hole") == 0)
            run->broken[region] = true;
        else if (strcmp(problem->error->id, "table.overlap") == 0)
            run->broken[region - (region > 0)] = true;
    }
}

static bool aborts_before_rounds(const loader *run)
{
    hf_load *load = run->load;
    hf_obstacle worst = HF_PASSES;
    for (size_t i = 0; i < load->files.count; i++)
        worst = HF_MAX(worst, run->prediction->obstacles[i]);
    for (size_t i = 0; worst == HF_STOPS_LISTING && i < load->files.count; i++)
        load->files.items[i].fate = HF_FATE_REFUSED;
    run->prediction->fails |= worst >= HF_STOPS_START;
    return run->prediction->fails;
}

hf_status hf_predict_rounds(hf_prediction *prediction, hf_error *err)
{
    loader run = {.prediction = prediction, .load = &prediction->load};
    if (aborts_before_rounds(&run))
        return HF_OK;
    run.broken = calloc(run.load->splits.count + 1, sizeof *run.broken);
    if (!run.broken)
        return hf_fail_memory(err);
    mark_broken_regions(&run);
    hf_status status = run_rounds(&run, err);
    free(run.broken);
    free(run.queue.items);
    free(run.next.items);
    free(run.grouped.items);
    return status;
}

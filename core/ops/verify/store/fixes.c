/*
 * The steps that get a faulty file out of its stores, and its cells back in. They delete nothing.
 *
 * A load gives its cells the newest sequence id. The file's cells alone would then beat later ones
 * with equal keys, and outlive the markers that a compaction drops before they are back. So each
 * store is copied whole while the file is in it: that copy has the markers, and the winners first.
 */
#include "core/base/text.h"
#include "core/cell/rules.h"
#include "core/ops/verify/state/command_text.h"
#include "core/ops/verify/store/faulty_file.h"
#include "core/schema/names.h"

#define INTACT_COPY "If a backup has an intact copy, put that in its place. Otherwise, "

/* One store's hold on one file. */
typedef struct {
    hf_faulty_file *file;
    const hf_reading_store *store;
    size_t group; /* the position of a file; they lead to one that leads to itself */
} hold;

typedef struct {
    hf_verifier *verifier;
    hf_arena *arena;
    hf_buffer text;
} script;

static hf_buffer *next_line(script *out)
{
    if (out->text.len > 0)
        hf_buffer_append_byte(&out->text, '\n');
    return &out->text;
}

static const char *take_text(script *out)
{
    out->arena->failed |= out->text.failed;
    const char *text =
        out->text.len ? hf_arena_printf(out->arena, "%s", hf_buffer_text(&out->text)) : NULL;
    out->text.len = 0;
    return text;
}

/* ---- Paths ---- */

static const char *or_empty(const char *path)
{
    return path ? path : "";
}

/* Where hbck puts the files that it finds corrupt, and which HBase never reads. */
static const char *aside_directory(script *out, const hf_location *at)
{
    const char *top =
        at->root ? hf_path_join(out->arena, at->root, "corrupt")
                 : hf_arena_printf(out->arena, "%s-corrupt",
                                   or_empty(hf_path_resolve(out->arena, at->table_directory)));
    return or_empty(
        hf_path_join(out->arena, hf_path_join(out->arena, top, at->region), at->family));
}

static const char *copy_directory(script *out, const hf_location *at, const char *name)
{
    return or_empty(hf_arena_printf(out->arena, "%s/%s-salvaged", aside_directory(out, at), name));
}

static const char *copy_of(script *out, const hold *held)
{
    return copy_directory(out, &held->store->location, held->file->location.name);
}

/* ---- Single steps ---- */

/* Of the request's options, those that reading the files takes. They come last in its words. */
static void add_reading_options(script *out)
{
    static const char *const names[] = {" --key-file ", " --dictionary ", " --wal-dir "};
    const hf_verify_request *request = out->verifier->request;
    const char *words = NULL;
    for (size_t i = 0; request->context_words && !words && i < HF_COUNT(names); i++)
        words = strstr(request->context_words, names[i]);
    hf_buffer_append_text(&out->text, or_empty(words));
}

static void add_mkdir(script *out, const hf_location *at)
{
    hf_buffer line = {0};
    hf_command_add_tool(&line, "mkdir -p", "-mkdir -p", aside_directory(out, at), NULL);
    const char *earlier = strstr(hf_buffer_text(&out->text), hf_buffer_text(&line));
    if (!earlier || (earlier[line.len] != '\n' && earlier[line.len] != '\0'))
        hf_buffer_append(next_line(out), hf_buffer_bytes(&line));
    out->text.failed |= line.failed;
    hf_buffer_release(&line);
}

static void add_repair(script *out, const char *input, const char *output)
{
    hf_buffer_append_text(next_line(out), "hfsh repair");
    hf_command_add_path(&out->text, input);
    hf_buffer_append_text(&out->text, " -o");
    hf_command_add_path(&out->text, output);
    hf_buffer_append_text(&out->text, " --salvage --keep-timestamps");
    add_reading_options(out);
}

static void add_move(script *out, const char *path, const hf_location *at)
{
    const char *aside = aside_directory(out, at);
    hf_command_add_tool(&out->text, "mv -n", "-mv", path, aside);
    if (!hf_path_has_sidecars(path))
        return;
    hf_entry entry;
    hf_error ignored;
    const char *sidecar = hf_path_join(out->arena, hf_path_parent(out->arena, path),
                                       or_empty(hf_arena_printf(out->arena, ".%s.crc", at->name)));
    if (!sidecar || hf_stat(&entry, out->verifier->context, sidecar, out->arena, &ignored) < 0)
        return;
    hf_buffer_append_text(&out->text, " && ");
    hf_command_add_tool(&out->text, "mv -n", "-mv", sidecar, aside);
}

/* The text is Ruby, and holds only names that have been checked. */
static void add_hbase_shell(script *out, const char *ruby)
{
    hf_buffer_printf(next_line(out), "echo \"%s\" | hbase shell -n", or_empty(ruby));
}

/* ---- The procedure for files that share stores ---- */

static bool has_finding(const hf_faulty_file *file, const char *id)
{
    for (size_t i = 0; i < file->finding_count; i++) {
        if (strcmp(file->findings[i]->kind->id, id) == 0)
            return true;
    }
    return false;
}

static bool is_rewritten(const hold *held)
{
    return held->file->treatment == HF_TREAT_BY_REWRITING;
}

static bool is_tracked(const hf_faulty_file *file)
{
    for (size_t i = 0; i < file->store_count; i++) {
        if (file->stores[i].is_tracked)
            return true;
    }
    return false;
}

/* The holds of a store lie together, those of files that are rewritten first. */
static bool starts_store(const hold *holds, size_t at)
{
    return at == 0 || strcmp(holds[at].store->location.store_directory,
                             holds[at - 1].store->location.store_directory) != 0;
}

static bool starts_region(const hold *holds, size_t at)
{
    return at == 0 ||
           strcmp(holds[at].store->location.region, holds[at - 1].store->location.region) != 0;
}

static void add_copy(script *out, const hold *holds, size_t count)
{
    const hf_location *at = &holds->store->location;
    add_repair(out, at->store_directory, copy_of(out, holds));
    bool is_mixed = false, is_mismatched = false, is_outside = false;
    for (size_t i = 0; i < count && (i == 0 || !starts_store(holds, i)); i++) {
        is_mixed |= has_finding(holds[i].file, "family.mixed");
        is_mismatched |= has_finding(holds[i].file, "family.mismatch");
        is_outside |= has_finding(holds[i].file, "table.outside_region");
    }
    if (is_mixed || is_mismatched)
        hf_buffer_printf(&out->text, " --family-from %s", is_mixed ? "cells" : "directory");
    if (is_outside) {
        hf_buffer_append_text(&out->text, " --table-dir");
        hf_command_add_path(&out->text, at->table_directory);
    }
}

/* `repair` exits with 1 both when cells are lost and when it writes nothing, so look for its copy.
 */
static void add_guard(script *out, const hf_faulty_file *file, const hold *holds, size_t count)
{
    next_line(out);
    for (size_t i = 0, first = 0; file->treatment == HF_TREAT_BY_REWRITING && i < count; i++) {
        first = starts_store(holds, i) ? i : first;
        if (holds[i].file != file)
            continue;
        hf_command_add_tool(&out->text, "test -d", "-test -d", copy_of(out, &holds[first]), NULL);
        hf_buffer_append_text(&out->text, " && ");
    }
}

static void add_removal(script *out, const hf_faulty_file *file, const hold *holds, size_t count)
{
    bool is_at_home = file->stores[0].path == file->path;
    if (!is_at_home)
        add_mkdir(out, &file->location);
    add_guard(out, file, holds, count);
    add_move(out, file->path, &file->location);
    if (is_tracked(file)) {
        hf_buffer_append_text(&out->text, " && hfsh write --from tsv /dev/null -o");
        hf_command_add_path(&out->text, file->path);
        return;
    }
    for (size_t i = is_at_home; i < file->store_count; i++) {
        hf_buffer_append_text(&out->text, " && ");
        add_move(out, file->stores[i].path, &file->stores[i].location);
    }
}

static void add_removals(script *out, const hold *holds, size_t count, hf_treatment treatment)
{
    for (size_t i = 0; i < count; i++) {
        if (holds[i].file->treatment == treatment && holds[i].store == holds[i].file->stores)
            add_removal(out, holds[i].file, holds, count);
    }
}

static void add_reopening(script *out, const char *region)
{
    if (hf_is_region_name(region))
        add_hbase_shell(out,
                        hf_arena_printf(out->arena, "unassign '%s'; assign '%s'", region, region));
}

static void add_load(script *out, const hold *first)
{
    hf_buffer_append_text(next_line(out), "hfsh load");
    hf_command_add_path(&out->text, copy_of(out, first));
    hf_buffer_append_byte(&out->text, ' ');
    hf_escape_shell(&out->text, hf_bytes_of(first->store->table));
    /* A store keeps masked and expired cells until a compaction, and so does its copy. */
    hf_buffer_append_text(&out->text, " --allow existing.marker --allow marker.masks_put");
    if (has_finding(first->file, "table.outside_region"))
        hf_buffer_append_text(&out->text, " --allow existing.newer");
    if (hf_policy_cutoff(&first->store->policy, out->verifier->request->now) > 0)
        hf_buffer_append_text(&out->text, " --allow ttl.expired");
    add_reading_options(out);
}

static const char *procedure_for(script *out, const hold *holds, size_t count)
{
    bool reopens = false; /* no open region has a misnamed file */
    for (size_t i = 0; i < count; i++) {
        reopens |= !holds[i].file->is_misnamed;
        if (starts_store(holds, i))
            add_mkdir(out, &holds[i].store->location);
    }
    add_removals(out, holds, count, HF_TREAT_BY_REMOVAL);
    for (size_t i = 0; i < count; i++) {
        if (starts_store(holds, i) && is_rewritten(&holds[i]))
            add_copy(out, &holds[i], count - i);
    }
    add_removals(out, holds, count, HF_TREAT_BY_REWRITING);
    for (size_t i = 0; reopens && i < count; i++) {
        if (starts_region(holds, i))
            add_reopening(out, holds[i].store->location.region);
    }
    for (size_t i = 0; i < count; i++) {
        if (starts_store(holds, i) && is_rewritten(&holds[i]))
            add_load(out, &holds[i]);
    }
    return take_text(out);
}

static int compare_holds(const void *left, const void *right)
{
    const hold *a = left, *b = right;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    int order = strcmp(a->store->location.store_directory, b->store->location.store_directory);
    if (order == 0)
        order = is_rewritten(b) - is_rewritten(a);
    return order != 0 ? order : strcmp(a->store->path, b->store->path);
}

static size_t group_of(size_t *leaders, size_t file)
{
    while (leaders[file] != file)
        file = leaders[file] = leaders[leaders[file]];
    return file;
}

/* A region opens only once all of its faulty files have gone, so they go together. */
static void write_procedures(script *out, hf_faulty_file *files, hold *holds, size_t count,
                             size_t *leaders)
{
    qsort(holds, count, sizeof *holds, compare_holds);
    for (size_t i = 1; i < count; i++) {
        if (!starts_region(holds, i))
            leaders[group_of(leaders, (size_t)(holds[i].file - files))] =
                group_of(leaders, (size_t)(holds[i - 1].file - files));
    }
    for (size_t i = 0; i < count; i++)
        holds[i].group = group_of(leaders, (size_t)(holds[i].file - files));
    qsort(holds, count, sizeof *holds, compare_holds);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && holds[end].group == holds[start].group)
            end++;
        const char *command = procedure_for(out, &holds[start], end - start);
        for (size_t i = start; i < end; i++)
            holds[i].file->command = command;
    }
}

/* ---- Each file's own words ---- */

static const hf_holder *first_snapshot(const hf_faulty_file *file)
{
    for (size_t i = 0; i < file->holders.count; i++) {
        if (file->holders.items[i].snapshot)
            return &file->holders.items[i];
    }
    return NULL;
}

static const char *words_for_removal(const hf_faulty_file *file)
{
    if (file->is_misnamed)
        return "Move it aside, out of the store. A region that is waiting to open then does. If it "
               "holds cells that belong in the table, load the copy that hfsh repair makes of it.";
    if (file->is_compacted)
        return "A compaction has replaced it, so nothing is lost: move it aside, out of the store.";
    return INTACT_COPY "move it aside as HBase's user, and reopen the region. It has no cell to "
                       "salvage.";
}

static void describe_procedure(hf_buffer *fix, const hf_faulty_file *file)
{
    if (file->treatment == HF_TREAT_BY_REMOVAL) {
        hf_buffer_append_text(fix, words_for_removal(file));
    } else {
        hf_buffer_append_text(
            fix, INTACT_COPY
            "as HBase's user and while nothing writes to these rows: salvage the "
            "store, which names any keys that are lost, move the file aside, reopen the "
            "region, and load the copy. The whole store is copied, since this file's "
            "cells alone would beat later ones with equal keys. Where cells are lost, "
            "older values and deleted rows can show again.");
    }
    if (is_tracked(file))
        hf_buffer_append_text(
            fix, " The FILE tracker's list names the file, so one without cells takes its place.");
    bool counts_write_order = false;
    for (size_t i = 0; i < file->store_count; i++)
        counts_write_order |= file->stores[i].policy.new_version_behavior;
    if (counts_write_order && file->treatment == HF_TREAT_BY_REWRITING)
        hf_buffer_append_text(
            fix,
            " Under NEW_VERSION_BEHAVIOR the copy lacks any marker that would mask a Put written "
            "after it, so the cells that such a marker hid in other files show again.");
}

static void add_compactions(script *out, const hf_faulty_file *file)
{
    for (size_t i = 0; i < file->store_count; i++) {
        const char *region = file->stores[i].location.region;
        if (hf_is_region_name(region))
            add_hbase_shell(out, hf_arena_printf(out->arena, "major_compact '%s'", region));
    }
}

/* Fills `fix`, and `out` with any steps that concern this file alone. */
static void prescribe_one(hf_buffer *fix, script *out, const hf_faulty_file *file)
{
    const hf_holder *snapshot = first_snapshot(file);
    const hf_location *at = &file->location;
    if (at->area == HF_AREA_MOB) {
        hf_buffer_append_text(
            fix, INTACT_COPY
            "write the cells whose values it holds again, or delete them, and only then "
            "move it aside. Salvage saves the values that are left. Do not put that "
            "copy in its place, where a read of a lost value would return the next one, "
            "nor load it as it is, since it also has values that were deleted.");
        if (file->treatment == HF_TREAT_BY_REWRITING) {
            add_mkdir(out, at);
            add_repair(out, file->path, copy_directory(out, at, at->name));
        }
    } else if (file->store_count == 0 && snapshot) {
        hf_buffer_append_text(
            fix, INTACT_COPY
            "if a snapshot's cells are needed, salvage them, and load that copy into a new table.");
        add_mkdir(out, at);
        add_repair(out, snapshot->path, copy_directory(out, at, snapshot->snapshot));
    } else if (file->store_count == 0) {
        hf_buffer_append_text(fix, "None is needed, unless it holds cells that the table lacks: "
                                   "hfsh repair --salvage saves those.");
    } else if (file->treatment == HF_TREAT_BY_HAND) {
        hf_buffer_append_text(fix, INTACT_COPY
                              "choose what these cells should be: print the store with hfsh dump, "
                              "correct them, and make a copy with hfsh write --staging. Then move "
                              "the file aside, reopen the region, and load the copy.");
    } else if (file->treatment == HF_TREAT_BY_COMPACTION) {
        hf_buffer_append_text(fix, "Major compact the region, which rewrites the file.");
        add_compactions(out, file);
    } else {
        describe_procedure(fix, file);
    }
    if (snapshot)
        hf_buffer_append_text(fix, " Only an intact copy fixes a snapshot: without one, remove it "
                                   "with delete_snapshot, and take another.");
}

static size_t holds_of(const hf_faulty_file *file)
{
    return file->treatment >= HF_TREAT_BY_REWRITING ? file->store_count : 0;
}

hf_status hf_suggest_for_stores(hf_verifier *verifier, hf_faulty_file *files, size_t count,
                                hf_error *err)
{
    script out = {.verifier = verifier, .arena = &verifier->report->arena};
    size_t hold_count = 0;
    for (size_t i = 0; i < count; i++)
        hold_count += holds_of(&files[i]);
    hold *holds = hf_arena_array(out.arena, hold_count, sizeof *holds), *next = holds;
    size_t *leaders = hf_arena_array(out.arena, count, sizeof *leaders);
    if (!holds || !leaders)
        return hf_fail_memory(err);
    script fix = out;
    for (size_t i = 0; i < count; i++) {
        leaders[i] = i;
        if (files[i].treatment != HF_TREAT_AS_ANY_FILE)
            prescribe_one(&fix.text, &out, &files[i]);
        files[i].fix = take_text(&fix);
        files[i].command = take_text(&out);
        for (size_t j = 0; j < holds_of(&files[i]); j++)
            *next++ = (hold){.file = &files[i], .store = &files[i].stores[j]};
    }
    write_procedures(&out, files, holds, hold_count, leaders);
    hf_buffer_release(&fix.text);
    hf_buffer_release(&out.text);
    return hf_arena_check(out.arena, err);
}

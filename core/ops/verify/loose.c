/* Checking what is no part of a table: a file, a staging directory, several, or any directory. */
#include <limits.h>

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/dataset/bookkeeping.h"
#include "core/dataset/loader_skips.h"
#include "core/ops/verify/load/prediction.h"
#include "core/ops/verify/loaded/loaded_cells.h"
#include "core/ops/verify/store/stores.h"
#include "core/ops/verify/verify.h"
#include "core/schema/names.h"

/* Of a file in the output of MultiTableHFileOutputFormat. */
#define NAMESPACED_DEPTH 4

static bool is_listed(const hf_node *node)
{
    return !hf_node_is_directory(node) && !hf_node_is_bookkeeping(node);
}

static hf_status add_node(hf_verifier *verifier, const hf_node *node, hf_error *err)
{
    hf_file_summary *summary;
    HF_TRY(hf_verifier_add_file(&summary, verifier, node->path, node->entry, err));
    bool readable = true;
    if (node->depth == HF_STAGED_DEPTH && hf_node_is_file(node))
        HF_TRY(hf_node_allows(&readable, verifier, node, HF_ACCESS_READ, err));
    if (summary->known || (readable && hf_node_is_file(node)))
        return HF_OK;
    summary->known = true;
    if (readable) {
        hf_found(&summary->findings, "file.foreign", node->path, -1, 1, "not an HFile: %s",
                 node->entry.is_symlink ? "a link to no regular file" : "a pipe or a device");
    } else {
        summary->state = HF_FILE_UNOPENED;
        hf_found(&summary->findings, "load.permission", node->path, -1, 1,
                 "it has mode %o, and cannot be read", (unsigned)node->entry.mode);
    }
    return hf_finding_list_check(&summary->findings, err);
}

/* A reference or a link stands for its target. */
static hf_status summary_of_file(hf_file_summary **summary, hf_verifier *verifier,
                                 const hf_dataset *dataset, hf_error *err)
{
    hf_entry entry = dataset->top->entry;
    const char *path = dataset->path;
    if (dataset->files.count > 0 && strcmp(dataset->files.items[0]->target, path) != 0) {
        path = dataset->files.items[0]->target;
        entry.size = dataset->files.items[0]->size;
    }
    return hf_verifier_add_file(summary, verifier, path, entry, err);
}

hf_status hf_add_loose_files(hf_verifier *verifier, const hf_dataset *dataset, hf_error *err)
{
    hf_file_summary *summary;
    if (dataset->layout == HF_LAYOUT_FILE)
        return dataset->problems.count ? HF_OK : summary_of_file(&summary, verifier, dataset, err);
    HF_TRY(hf_tree_list_all(dataset->tree, dataset->top, err));
    for (const hf_node *node = dataset->top; node; node = hf_node_next(node, dataset->top)) {
        if (is_listed(node))
            HF_TRY(add_node(verifier, node, err));
    }
    return HF_OK;
}

static hf_status judge_files(hf_verifier *verifier, const hf_node *top, hf_error *err)
{
    size_t first_of_all = verifier->report->findings.count;
    for (const hf_node *node = top; node; node = hf_node_next(node, top)) {
        hf_file_summary *file = hf_verifier_find(verifier, node->path);
        if (!file)
            continue;
        size_t first_finding = verifier->report->findings.count;
        const char *name = node->entry.name;
        /* A snapshot of HBase 0.94 stands for each HFile with an empty file of its name. */
        bool should_be_one = (hf_store_name_parse(name).is_hfile || hf_ends_with(name, ".hfile")) &&
                             !hf_node_lies_under(node, top, ".snapshot");
        if (hf_summary_is_hfile(file) || should_be_one)
            hf_verifier_report_file(verifier, file, HF_ON_ITS_OWN);
        else
            hf_verifier_ignore(verifier, file);
        hf_suggest_commands(verifier, node, first_finding, NULL);
    }
    return hf_advise_stores(verifier, NULL, first_of_all, err);
}

/* ---- Loads ---- */

static bool has_table(const hf_verify_request *request)
{
    return request->schema || request->splits || request->table_path || request->table_is_missing;
}

static hf_status open_table(hf_verifier *verifier, hf_error *err)
{
    const hf_verify_request *request = verifier->request;
    if (!request->table_path || verifier->table)
        return HF_OK;
    hf_dataset *table;
    HF_TRY(hf_verifier_open(&table, verifier, request->table_path,
                            (hf_dataset_options){.schema = request->schema, .logs = request->logs},
                            err));
    /* What a load meets in the table cannot be told from a part of it. */
    for (size_t i = 0; i < table->problems.count; i++) {
        const hf_error *problem = table->problems.items[i].error;
        if (hf_problem_loses_files(problem))
            hf_found_error(&verifier->report->findings, problem->path, problem);
    }
    verifier->table = table;
    return HF_OK;
}

/* `prediction` comes with its top, and what is known of the job. */
static hf_status predict(hf_verifier *verifier, hf_prediction prediction, bool with_table,
                         hf_error *err)
{
    const hf_verify_request *request = verifier->request;
    prediction.verifier = verifier;
    if (with_table) {
        HF_TRY(open_table(verifier, err));
        prediction.schema = request->schema;
        prediction.splits = request->splits;
        prediction.table = verifier->table;
        prediction.table_is_missing = request->table_is_missing;
    }
    size_t first_finding = verifier->report->findings.count;
    hf_status status = hf_predict_load(&prediction, err);
    if (status == HF_OK && prediction.table)
        status = hf_judge_destination(verifier, &prediction.load, first_finding, err);
    bool is_kept = status == HF_OK && hf_node_is_directory(prediction.top);
    if (is_kept)
        status = HF_ARRAY_PUSH(&verifier->report->loads, prediction.load, err);
    if (!is_kept || status < 0)
        hf_load_release(&prediction.load);
    return status;
}

/* Where a directory's HFiles lie, unfinished ones aside. */
typedef struct {
    size_t hfiles;
    unsigned least_depth, most_depth;
    bool all_marked;       /* each that opens says that it is for a bulk load */
    bool any_opens;        /* with cells */
    bool any_looks_staged; /* at the loader's depth: it says so, or is in its family's directory */
    HF_ARRAY(const hf_node *) tops; /* the directories that the loader would have to be given */
} shape;

static hf_status measure(shape *found, hf_verifier *verifier, const hf_node *top, hf_error *err)
{
    *found = (shape){.least_depth = UINT_MAX, .all_marked = true};
    for (const hf_node *node = top; node; node = hf_node_next(node, top)) {
        if (!is_listed(node) || hf_node_lies_under(node, top, HF_UNCOMMITTED_DIRECTORY) ||
            hf_node_lies_under(node, top, HF_HALVES_DIRECTORY))
            continue;
        hf_file_summary *file = hf_verifier_find(verifier, node->path);
        if (!hf_summary_is_hfile(file))
            continue;
        found->hfiles++;
        found->least_depth = HF_MIN(found->least_depth, node->depth);
        found->most_depth = HF_MAX(found->most_depth, node->depth);
        found->any_opens |= file->has_rows;
        found->all_marked &= file->for_bulk_load || !file->has_rows;
        found->any_looks_staged |=
            node->depth == HF_STAGED_DEPTH &&
            (file->for_bulk_load ||
             hf_bytes_equal(file->family, hf_bytes_of(node->parent->entry.name)));
        const hf_node *above = node->parent->parent;
        if (above && (found->tops.count == 0 || found->tops.items[found->tops.count - 1] != above))
            HF_TRY(HF_ARRAY_PUSH(&found->tops, above, err));
    }
    return HF_OK;
}

static const char *table_name_of(hf_arena *arena, const hf_node *directory)
{
    hf_table_name name = {HF_DEFAULT_NAMESPACE, hf_bytes_of(directory->entry.name)};
    if (directory->depth > 1)
        name.namespace = hf_bytes_of(directory->parent->entry.name);
    return hf_table_name_text(arena, name);
}

/* The directory in multi-table output that the request's table is meant for, or NULL. */
static const hf_node *find_own_table(hf_verifier *verifier, const shape *found)
{
    const hf_verify_request *request = verifier->request;
    const char *wanted = request->table_name;
    if (!wanted && request->schema)
        wanted = request->schema->table;
    for (size_t i = 0; wanted && i < found->tops.count; i++) {
        const char *name = table_name_of(&verifier->report->arena, found->tops.items[i]);
        if (name && strcmp(name, wanted) == 0)
            return found->tops.items[i];
    }
    return NULL;
}

/* One job wrote them all, so its _SUCCESS is at the top, and in none of the tables' directories. */
static bool is_multi_table(hf_verifier *verifier, const shape *found, const hf_node *top)
{
    if (found->tops.count == 0 || found->least_depth <= HF_STAGED_DEPTH ||
        found->most_depth > NAMESPACED_DEPTH || verifier->request->layout == HF_LAYOUT_STAGING)
        return false;
    for (size_t i = 0; i < found->tops.count; i++) {
        if (hf_node_child(found->tops.items[i], "_SUCCESS"))
            return false;
    }
    bool is_committed = hf_node_child(top, "_SUCCESS");
    if (found->tops.count > 1)
        return is_committed || found->all_marked;
    return is_committed && (!has_table(verifier->request) || find_own_table(verifier, found));
}

static hf_status judge_tables(hf_verifier *verifier, const shape *found, const hf_node *top,
                              hf_error *err)
{
    HF_ASSUME(found->tops.items);
    const char *example = found->tops.items[0]->path;
    const hf_node *own = find_own_table(verifier, found);
    if (!own && has_table(verifier->request)) {
        hf_error_set(err, HF_EUSAGE, NULL, -1,
                     "this is output for %s, and the options name none of them",
                     hf_show_amount(found->tops.count, "table").text);
        hf_error_advise(err, "verify one table's directory, such as %s", example);
        return hf_in_file(HF_EUSAGE, top->path, err);
    }
    HF_FOUND(verifier, "load.multi_table", top->path, "it has %s, such as %s",
             hf_show_amount(found->tops.count, "table").text, example);
    for (size_t i = 0; i < found->tops.count; i++) {
        hf_prediction prediction = {.top = found->tops.items[i],
                                    .is_committed = hf_node_child(top, "_SUCCESS")};
        HF_TRY(predict(verifier, prediction, prediction.top == own, err));
    }
    const hf_node *unfinished = hf_node_child(top, HF_UNCOMMITTED_DIRECTORY);
    for (const hf_node *node = unfinished; node; node = hf_node_next(node, unfinished)) {
        if (is_listed(node))
            HF_FOUND(verifier, "load.uncommitted", node->path, "it is in no table's directory");
    }
    return judge_files(verifier, top, err);
}

/* A kept copy of what has been loaded: the table says what became of it. */
static hf_status judge_loaded(hf_verifier *verifier, const hf_node *top, hf_error *err)
{
    HF_TRY(open_table(verifier, err));
    HF_TRY(judge_files(verifier, top, err));
    HF_ARRAY(hf_file_summary *) files = {0};
    hf_status status = HF_OK;
    for (const hf_node *node = top; status == HF_OK && node; node = hf_node_next(node, top)) {
        hf_file_summary *file = hf_verifier_find(verifier, node->path);
        if (file)
            status = HF_ARRAY_PUSH(&files, file, err);
    }
    if (status == HF_OK)
        status = hf_check_loaded_cells(verifier->report, verifier->context, verifier->table,
                                       files.items, files.count, verifier->request->now, err);
    free(files.items);
    return status;
}

/* ---- Telling which it is ---- */

static hf_status judge_file(hf_verifier *verifier, const hf_dataset *dataset, hf_error *err)
{
    if (dataset->problems.count > 0)
        return hf_judge_stores(verifier, dataset, err);
    hf_file_summary *file;
    HF_TRY(summary_of_file(&file, verifier, dataset, err));
    const hf_verify_request *request = verifier->request;
    bool is_in_table = request->table_path && hf_path_within(file->path, request->table_path);
    if ((request->for_load || has_table(request)) && file->path == dataset->path && !is_in_table)
        return predict(verifier, (hf_prediction){.top = dataset->top}, true, err);
    HF_TRY(hf_judge_lone_file(verifier, file, err));
    size_t first_finding = verifier->report->findings.count;
    hf_verifier_report_file(verifier, file, HF_ON_ITS_OWN);
    hf_suggest_commands(verifier, dataset->top, first_finding, NULL);
    return hf_advise_stores(verifier, NULL, first_finding, err);
}

/* A region's directory in the archive or under mobdir has the shape of a staging directory. */
static hf_status holds_store_files(bool *holds, hf_verifier *verifier, const hf_node *top,
                                   hf_error *err)
{
    const hf_node *node = top;
    while (node && !(is_listed(node) && node->entry.size > 0))
        node = hf_node_next(node, top);
    hf_location location = {.area = HF_AREA_NONE};
    if (node)
        HF_TRY(hf_locate_file(&location, verifier->context, node->path, &verifier->report->arena,
                              err));
    *holds = location.area == HF_AREA_ARCHIVE || location.area == HF_AREA_MOB;
    return HF_OK;
}

static hf_status judge_directory(hf_layout *layout, hf_verifier *verifier, const shape *found,
                                 const hf_node *top, hf_error *err)
{
    const hf_verify_request *request = verifier->request;
    hf_prediction prediction = {.top = top, .is_committed = hf_node_child(top, "_SUCCESS")};
    *layout = HF_LAYOUT_STAGING;
    if (is_multi_table(verifier, found, top))
        return judge_tables(verifier, found, top, err);
    prediction.is_a_guess = !request->for_load && !has_table(request) && !prediction.is_committed &&
                            request->layout != HF_LAYOUT_STAGING;
    bool is_level = found->least_depth == found->most_depth;
    if (!prediction.is_a_guess || found->hfiles == 0 || found->any_looks_staged ||
        (is_level && found->any_opens && found->all_marked && found->tops.count <= 1) ||
        (is_level && !found->any_opens && found->most_depth == HF_STAGED_DEPTH))
        return predict(verifier, prediction, true, err);
    *layout = HF_LAYOUT_DIRECTORY;
    return judge_files(verifier, top, err);
}

hf_status hf_judge_loose(hf_layout *layout, hf_verifier *verifier, const hf_dataset *dataset,
                         hf_error *err)
{
    if (verifier->request->loaded)
        return judge_loaded(verifier, dataset->top, err);
    if (dataset->layout == HF_LAYOUT_FILE)
        return judge_file(verifier, dataset, err);
    const hf_verify_request *request = verifier->request;
    if (request->layout == HF_LAYOUT_DIRECTORY || hf_node_child(dataset->top, "hbase.version"))
        return judge_files(verifier, dataset->top, err);
    bool is_stored = false;
    if (!request->for_load && !has_table(request) && request->layout == HF_LAYOUT_AUTO)
        HF_TRY(holds_store_files(&is_stored, verifier, dataset->top, err));
    if (is_stored) {
        *layout = HF_LAYOUT_DIRECTORY;
        return judge_files(verifier, dataset->top, err);
    }
    shape found;
    hf_status status = measure(&found, verifier, dataset->top, err);
    if (status == HF_OK)
        status = judge_directory(layout, verifier, &found, dataset->top, err);
    free(found.tops.items);
    return status;
}

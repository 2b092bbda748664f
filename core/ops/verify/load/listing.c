/* The loader's first step: which entries of DIR it queues, and why it skips the others. */
#include "core/base/number.h"
#include "core/dataset/bookkeeping.h"
#include "core/dataset/loader_skips.h"
#include "core/hfile/format/trailer.h"
#include "core/ops/verify/load/prediction.h"

/* By its last bytes alone, as HBase does. */
static bool passes_for_hfile(const hf_file_summary *file)
{
    if (file->state != HF_FILE_NO_TRAILER)
        return file->state != HF_FILE_FOREIGN && file->major != 1;
    return file->major > 1 && file->entry.size >= hf_trailer_size((hf_version){file->major, 0});
}

/* Java reports a local file that it may not read as not found. */
static bool seems_removed(const hf_file_summary *file)
{
    return !hf_path_is_remote(file->path) &&
           hf_finding_list_find(&file->findings, "load.permission");
}

static bool may_hold_cells(const hf_file_summary *file)
{
    return file->complete ? file->totals.cells > 0 : hf_summary_is_hfile(file);
}

static void skip_unread(hf_prediction *prediction, hf_load_file *file, const char *id)
{
    const hf_file_summary *summary = file->summary;
    file->holds_data = may_hold_cells(summary);
    file->cause = hf_finding_kind_of(file->holds_data ? id : "file.ignored");
    /* HBase 1 keeps the originals of the files that it splits. */
    if (prediction->load.loader.release == 1 && strcmp(id, "load.leftover_halves") == 0) {
        hf_soften(HF_FOUND(prediction->verifier, id, summary->path, "it would be skipped"),
                  HF_WARNING);
        file->holds_data = false;
    }
}

static hf_status add_file(hf_prediction *prediction, const hf_node *node, hf_error *err)
{
    hf_verifier *verifier = prediction->verifier;
    hf_file_summary *summary = hf_verifier_find(verifier, node->path);
    hf_load_file file = {.node = node, .summary = summary, .fate = HF_FATE_SKIPPED};
    bool is_alone = node == prediction->top;
    const char *id = is_alone ? NULL : hf_loader_skips(node, prediction->top);
    if (id) {
        skip_unread(prediction, &file, id);
    } else if (seems_removed(summary)) {
        file.family = hf_bytes_of(node->parent->entry.name);
        file.holds_data = true;
        file.cause = hf_finding_kind_of("load.permission");
    } else {
        file.family = is_alone ? summary->family : hf_bytes_of(node->parent->entry.name);
        bool is_hidden = !is_alone && node->entry.name[0] == '.';
        file.holds_data = may_hold_cells(summary) || (!hf_summary_is_hfile(summary) && !is_hidden);
        if (passes_for_hfile(summary) || summary->stale_tail ||
            (!prediction->load.loader.validate_hfiles && hf_node_is_file(node)))
            file.fate = HF_FATE_REFUSED;
        else if (!file.holds_data)
            file.cause = hf_finding_kind_of("file.ignored");
        else if (summary->state == HF_FILE_FOREIGN || summary->state == HF_FILE_NO_TRAILER)
            file.cause = summary->findings.count ? summary->findings.items[0].kind : NULL;
        else
            file.cause = hf_finding_kind_of("version.too_old");
    }
    if (hf_summary_is_hfile(summary) || file.holds_data || file.fate == HF_FATE_REFUSED)
        hf_verifier_report_file(verifier, summary, HF_IN_LOAD);
    else
        hf_verifier_ignore(verifier, summary);
    return HF_ARRAY_PUSH(&prediction->load.files, file, err);
}

/* If every HFile lies too high or too low, that is one mistake rather than one for each. */
static bool report_wrong_depth(hf_prediction *prediction)
{
    hf_load *load = &prediction->load;
    const hf_node *example = NULL;
    size_t above = 0, below = 0;
    for (size_t i = 0; i < load->files.count; i++) {
        const hf_load_file *file = &load->files.items[i];
        if (file->fate == HF_FATE_SKIPPED && !file->holds_data)
            continue;
        if (file->cause != hf_finding_kind_of("load.misplaced"))
            return false;
        example = example ? example : file->node;
        (*(file->node->parent == prediction->top ? &above : &below))++;
    }
    if (!example || (above && below))
        return false;
    hf_finding *finding;
    if (above) {
        finding = HF_FOUND(prediction->verifier, "load.too_deep", load->path,
                           "it holds %s itself, as a family's directory does",
                           hf_show_amount(above, "HFile").text);
    } else {
        finding = HF_FOUND(prediction->verifier, "load.too_high", load->path,
                           "the family directories are in %s", example->parent->parent->path);
    }
    const char *meant = above ? hf_path_parent(&prediction->verifier->report->arena, load->path)
                              : example->parent->parent->path;
    if (finding && meant)
        hf_suggest_path(prediction->verifier, finding, meant);
    if (prediction->is_a_guess && (above || !hf_node_child(example->parent->parent, "_SUCCESS")))
        hf_soften(finding, HF_WARNING);
    for (size_t i = 0; finding && i < load->files.count; i++) {
        if (load->files.items[i].holds_data)
            load->files.items[i].cause = finding->kind;
    }
    return true;
}

static void report_skips(hf_prediction *prediction)
{
    const hf_load *load = &prediction->load;
    bool any_queued = false;
    for (size_t i = 0; i < load->files.count; i++) {
        const hf_load_file *file = &load->files.items[i];
        const hf_file_summary *summary = file->summary;
        any_queued |= file->fate == HF_FATE_REFUSED;
        if (file->fate != HF_FATE_SKIPPED || !file->holds_data || file->family.len > 0 ||
            file->node == prediction->top)
            continue;
        if (summary->has_rows)
            HF_FOUND(prediction->verifier, file->cause->id, summary->path,
                     "%s would be skipped, in rows %s to %s",
                     hf_show_amount(hf_summary_cells(summary), "cell").text,
                     hf_show(summary->first_row).text, hf_show(summary->last_row).text);
        else
            HF_FOUND(prediction->verifier, file->cause->id, summary->path, "it would be skipped");
    }
    if (!any_queued && hf_node_is_directory(prediction->top))
        HF_FOUND(prediction->verifier, "load.nothing", load->path, "%s",
                 load->files.count ? "the loader would skip every file" : "it holds no files");
}

/* It is the test for an HFile that turns a local name's failure into a skip. Elsewhere the name
 * fails on the server, which moves the file. */
static void abort_on_colons(hf_prediction *prediction)
{
    const hf_finding_kind *colon = hf_finding_kind_of("load.colon_name");
    for (size_t i = 0; i < prediction->load.files.count; i++) {
        const hf_load_file *file = &prediction->load.files.items[i];
        prediction->fails |= file->cause == colon && (!prediction->load.loader.validate_hfiles ||
                                                      hf_path_is_remote(file->node->path));
    }
}

hf_status hf_predict_listing(hf_prediction *prediction, hf_error *err)
{
    const hf_node *top = prediction->top;
    for (const hf_node *node = top; node; node = hf_node_next(node, top)) {
        if (!hf_node_is_directory(node) && (node == top || !hf_node_is_bookkeeping(node)))
            HF_TRY(add_file(prediction, node, err));
    }
    if (!report_wrong_depth(prediction))
        report_skips(prediction);
    prediction->obstacles =
        hf_arena_array(&prediction->verifier->report->arena, prediction->load.files.count,
                       sizeof *prediction->obstacles);
    if (!prediction->obstacles)
        return hf_fail_memory(err);
    abort_on_colons(prediction);
    return HF_OK;
}

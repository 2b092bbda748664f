/* Whether each file suits the release that loads it, and the table's schema. */
#include <inttypes.h>
#include <strings.h>

#include "core/base/number.h"
#include "core/hfile/format/comparator.h"
#include "core/ops/verify/load/prediction.h"

/* ---- The release ---- */

static const hf_finding *first_error(const hf_file_summary *summary)
{
    for (size_t i = 0; i < summary->findings.count; i++) {
        if (summary->findings.items[i].severity == HF_ERROR)
            return &summary->findings.items[i];
    }
    return NULL;
}

static void doubt_comparator(hf_prediction *prediction, const hf_load_file *file)
{
    hf_soften(HF_ABOUT(file, "comparator.unknown", "releases before 2.6 have no class %s",
                       hf_show(file->summary->comparator).text),
              HF_WARNING);
    hf_prediction_provided(prediction, "if the loader and the servers are of HBase 2.6 or later");
}

static void check_file_info(hf_prediction *prediction, hf_load_file *file)
{
    const hf_file_summary *summary = file->summary;
    const hf_finding_list *own = &summary->findings;
    unsigned release = prediction->load.loader.release;
    const hf_finding *fault = hf_finding_list_find(own, "fileinfo.value");
    if (!fault)
        fault = hf_finding_list_find(own, "fileinfo.missing");
    if (summary->info_fault == HF_INFO_STOPS_READER)
        hf_prediction_obstruct(prediction, file, HF_STOPS_OPENING, fault);
    else if (summary->info_fault >= HF_INFO_STOPS_UNSPLIT)
        hf_prediction_obstruct(prediction, file, HF_STOPS_SERVER, fault);
    else if (summary->bloom == HF_BLOOM_ROW_PREFIX && release == 1)
        hf_prediction_obstruct(
            prediction, file, HF_STOPS_SERVER,
            HF_ABOUT(file, "fileinfo.value",
                     "HBase 1 has no bloom filter of the type ROWPREFIX_FIXED_LENGTH"));
    /* HBase 1 takes a file without a last key for empty. */
    if (summary->has_index && !summary->has_rows && (summary->has_last_key || release > 1)) {
        const hf_finding *cause = hf_finding_list_find(own, "fileinfo.last_key");
        hf_prediction_obstruct(prediction, file, HF_STOPS_OPENING,
                               cause ? cause : first_error(summary));
    }
}

/* The loader reads each trailer as it lists the files, and later opens each. */
static void check_opening(hf_prediction *prediction, hf_load_file *file)
{
    const hf_file_summary *summary = file->summary;
    const hf_finding_list *own = &summary->findings;
    unsigned release = prediction->load.loader.release;
    hf_obstacle trailer =
        prediction->load.loader.validate_hfiles ? HF_STOPS_LISTING : HF_STOPS_OPENING;

    const hf_finding *stale = hf_finding_list_find(own, "sidecar.stale");
    if (stale)
        hf_prediction_obstruct(prediction, file, summary->stale_tail ? trailer : HF_STOPS_SERVER,
                               stale);
    if (summary->state <= HF_FILE_NO_TRAILER) {
        bool parses = hf_finding_list_find(own, "trailer.offset");
        hf_prediction_obstruct(prediction, file, parses ? HF_STOPS_OPENING : trailer,
                               first_error(summary));
        return;
    }
    if (hf_summary_is_too_old(summary, release))
        hf_prediction_obstruct(prediction, file, HF_STOPS_OPENING,
                               HF_ABOUT(file, "version.too_old", "it is of version %u.%u",
                                        summary->major, summary->minor));
    else if (!hf_comparator_loads_in(summary->comparator, release))
        hf_prediction_obstruct(prediction, file, trailer,
                               HF_ABOUT(file, "comparator.unknown", "HBase %u has no class %s",
                                        release, hf_show(summary->comparator).text));
    else if (release == 2 && hf_comparator_needs_2_6(summary->comparator))
        doubt_comparator(prediction, file);
    else if (summary->order != HF_ORDER_CELL ||
             (release == 1 && hf_comparator_order(summary->comparator) == HF_ORDER_RAW))
        HF_ABOUT(file, "comparator.not_cells", "its comparator is %s",
                 hf_show(summary->comparator).text);
    else if (summary->major == 2)
        HF_ABOUT(file, "tags.absent", "it is of version 2.%u", summary->minor);

    if (summary->state == HF_FILE_UNOPENED || hf_finding_list_find(own, "trailer.key"))
        hf_prediction_obstruct(prediction, file, HF_STOPS_OPENING, first_error(summary));
    check_file_info(prediction, file);
    if (summary->encoding == HF_ENCODING_PREFIX_TREE && release > 1)
        hf_prediction_obstruct(prediction, file, HF_STOPS_OPENING,
                               HF_ABOUT(file, "encoding.removed", "its blocks are in PREFIX_TREE"));
}

static void check_rows(hf_prediction *prediction, hf_load_file *file)
{
    const hf_file_summary *summary = file->summary;
    if (summary->has_rows && hf_bytes_compare(summary->first_row, summary->last_row) > 0)
        hf_prediction_obstruct(
            prediction, file, HF_STOPS_OPENING,
            HF_ABOUT(file, "load.invalid_range", "its rows run from %s down to %s",
                     hf_show(summary->first_row).text, hf_show(summary->last_row).text));
    if (summary->state == HF_FILE_OPENED && !summary->has_rows && prediction->table_is_missing &&
        prediction->load.loader.create_table && prediction->load.loader.release > 1)
        hf_prediction_obstruct(prediction, file, HF_STOPS_START,
                               HF_ABOUT(file, "load.empty_new_table", "it has no first row"));
}

/* ---- The schema ---- */

static void suggest_renaming(hf_prediction *prediction, const char *from, const char *to)
{
    hf_buffer *options = &prediction->renamings;
    hf_buffer pair = {0}, option = {0};
    hf_buffer_printf(&pair, "%s:%s", from, to);
    hf_buffer_append_text(&option, " --rename-family ");
    hf_escape_shell(&option, hf_buffer_bytes(&pair));
    if (!strstr(hf_buffer_text(options), hf_buffer_text(&option)))
        hf_buffer_append(options, hf_buffer_bytes(&option));
    hf_buffer_release(&pair);
    hf_buffer_release(&option);
}

static void report_unknown_family(hf_prediction *prediction, hf_load_file *file)
{
    const hf_schema *schema = prediction->schema;
    hf_shown name = hf_show(file->family);
    hf_buffer known = {0};
    for (size_t i = 0; i < schema->family_count; i++) {
        hf_shown other = hf_show(schema->families[i].name);
        bool is_alike = strcasecmp(other.text, name.text) == 0;
        hf_buffer_printf(&known, "%s'%s'%s", i ? ", " : "", other.text,
                         is_alike ? " (in other letter case)" : "");
        if (is_alike)
            suggest_renaming(prediction, name.text, other.text);
    }
    const hf_node *directory = file->node == prediction->top ? file->node : file->node->parent;
    hf_prediction_obstruct(
        prediction, file,
        prediction->load.loader.ignore_unmatched_families ? HF_STOPS_SERVER : HF_STOPS_START,
        HF_FOUND(prediction->verifier, "load.unknown_family", directory->path,
                 "there is no family '%s'; the table has %s", name.text, hf_buffer_text(&known)));
    hf_buffer_release(&known);
}

/* What the cluster has installed shows only in what the table uses already. */
static void check_needs(hf_prediction *prediction, hf_load_file *file, const hf_family *family)
{
    const hf_file_summary *summary = file->summary;
    const char *codec = hf_compression_name(summary->compression);
    if (summary->compression > HF_COMPRESSION_GZ &&
        !(family && strcmp(family->compression, codec) == 0))
        HF_ABOUT(file, "codec.needed", "it is compressed with %s", codec);
    if (family && family->encrypted && !summary->encrypted && summary->totals.cells > 0)
        HF_ABOUT(file, "cipher.missing", "it is not encrypted, but family '%s' is",
                 hf_show(family->name).text);
    if (summary->state != HF_FILE_LOCKED)
        return;
    bool expected = !prediction->schema && !prediction->table_is_missing;
    for (size_t i = 0; prediction->schema && i < prediction->schema->family_count; i++)
        expected |= prediction->schema->families[i].encrypted;
    if (!expected && hf_finding_list_find(&summary->findings, "cipher.no_key"))
        hf_prediction_obstruct(
            prediction, file, HF_STOPS_OPENING,
            HF_ABOUT(file, "cipher.unexpected", "it is encrypted, but no family of the table is"));
    else if (file->fate == HF_FATE_REFUSED)
        hf_prediction_provided(prediction, "if the files that could not be read are intact");
}

static void check_server_scan(hf_prediction *prediction, hf_load_file *file,
                              const hf_family *family)
{
    const hf_finding_list *own = &file->summary->findings;
    const char *setting =
        family ? hf_settings_find(family->settings, HF_SERVER_VERIFIES_KEY) : NULL;
    if (setting ? strcasecmp(setting, "true") != 0 : !prediction->load.loader.server_verifies)
        return;
    const char *reason = hf_finding_list_find(own, "order.row")      ? "its rows descend"
                         : hf_finding_list_find(own, "family.mixed") ? "its family changes"
                         : hf_summary_stops_a_scan(file->summary)    ? "it cannot be read"
                                                                     : NULL;
    if (reason)
        hf_prediction_obstruct(prediction, file, HF_STOPS_SERVER,
                               HF_ABOUT(file, "load.server_verify", "%s", reason));
}

static void check_cells(hf_prediction *prediction, const hf_load_file *file)
{
    const hf_file_summary *summary = file->summary;
    const hf_cell_totals *totals = &summary->totals;
    const hf_loader_options *loader = &prediction->load.loader;
    if (totals->cells == 0)
        return;
    if (file->family.len > 0 && !hf_bytes_equal(summary->family, file->family))
        HF_ABOUT(file, "family.mismatch", "its cells are of family '%s', but its directory is '%s'",
                 hf_show(summary->family).text, hf_show(file->family).text);
    hf_check_row_size(prediction->verifier, prediction->schema, summary);
    int64_t read_point = prediction->table ? HF_MAX(prediction->table->max_seqid, 0) : 0;
    if (summary->keeps_seqids && totals->max_seqid > (uint64_t)read_point)
        HF_ABOUT(file, "seqid.kept", "it has SKIP_RESET_SEQ_ID, and sequence ids up to %" PRIu64,
                 totals->max_seqid);
    if (totals->markers > 0)
        hf_found(&prediction->verifier->report->findings, "marker.present", summary->path, -1,
                 totals->markers, "it holds %s, and %s",
                 hf_show_amount(totals->markers, "marker").text,
                 hf_show_amount(totals->puts, "Put").text);
    if (summary->entry.size > loader->max_file_size)
        HF_ABOUT(file, "load.large_file", "it takes %s, and a region splits at %s",
                 hf_show_size(summary->entry.size).text, hf_show_size(loader->max_file_size).text);
}

hf_status hf_predict_compatibility(hf_prediction *prediction, hf_error *err)
{
    for (size_t i = 0; i < prediction->load.files.count; i++) {
        hf_load_file *file = &prediction->load.files.items[i];
        bool is_queued = file->fate == HF_FATE_REFUSED;
        if (!is_queued && !file->holds_data)
            continue;
        const hf_family *family = hf_schema_family(prediction->schema, file->family);
        check_opening(prediction, file);
        check_needs(prediction, file, family);
        check_cells(prediction, file);
        HF_TRY(hf_predict_store_file(prediction, file, err));
        if (!is_queued)
            continue;
        check_rows(prediction, file);
        check_server_scan(prediction, file, family);
        if (family)
            hf_check_family_settings(prediction->verifier, family, prediction->load.path);
        if (prediction->schema && !family && file->family.len > 0)
            report_unknown_family(prediction, file);
    }
    return HF_OK;
}

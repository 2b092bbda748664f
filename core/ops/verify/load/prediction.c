#include "core/ops/verify/load/prediction.h"

void hf_prediction_obstruct(hf_prediction *prediction, hf_load_file *file, hf_obstacle obstacle,
                            const hf_finding *cause)
{
    hf_obstacle *current = &prediction->obstacles[file - prediction->load.files.items];
    if (file->fate == HF_FATE_SKIPPED || obstacle <= *current)
        return;
    *current = obstacle;
    file->cause = cause ? cause->kind : NULL;
}

void hf_prediction_provided(hf_prediction *prediction, const char *proviso)
{
    if (!prediction->load.proviso)
        prediction->load.proviso = proviso;
}

bool hf_prediction_lacks_prefix(const hf_prediction *prediction, const hf_load_file *file)
{
    const hf_family *family = hf_schema_family(prediction->schema, file->family);
    return family && strcmp(family->bloom, hf_bloom_names[HF_BLOOM_ROW_PREFIX]) == 0 &&
           prediction->load.loader.prefix_length == 0;
}

static void drop_unknown_options(hf_prediction *prediction)
{
    hf_load *load = &prediction->load;
    hf_buffer keys = {0};
    hf_loader_options_fit_release(&keys, &load->loader);
    if (keys.len > 0)
        HF_FOUND(prediction->verifier, "load.option_ignored", load->path, "HBase %u has no %s",
                 load->loader.release, hf_buffer_text(&keys));
    prediction->verifier->report->arena.failed |= keys.failed;
    hf_buffer_release(&keys);
}

/* A table can set what the servers go by, where the loader's own options have no say. */
static void apply_table_settings(hf_prediction *prediction)
{
    const hf_schema *schema = prediction->schema;
    const char *verifies =
        schema ? hf_settings_find(schema->settings, HF_SERVER_VERIFIES_KEY) : NULL;
    const char *meant;
    hf_error ignored; /* HBase then takes the default too */
    if (verifies)
        hf_loader_options_set(&meant, &prediction->load.loader, HF_SERVER_VERIFIES_KEY, verifies,
                              &ignored);
    if (schema && schema->max_file_size)
        prediction->load.loader.max_file_size = schema->max_file_size;
}

static void check_table_exists(hf_prediction *prediction)
{
    const hf_load *load = &prediction->load;
    if (!prediction->table_is_missing)
        return;
    if (load->loader.create_table) {
        HF_FOUND(prediction->verifier, "load.creates_table", load->path, "no table was described");
        return;
    }
    HF_FOUND(prediction->verifier, "load.no_table", load->path,
             "no table was described, and create.table is not yes");
    prediction->fails = true;
}

static hf_outcome outcome_of(hf_prediction *prediction)
{
    const hf_load *load = &prediction->load;
    bool any_arrives = false, any_lost = false;
    for (size_t i = 0; i < load->files.count; i++) {
        const hf_load_file *file = &load->files.items[i];
        any_arrives |= hf_load_file_arrives(file);
        any_lost |= file->holds_data && !hf_load_file_arrives(file);
    }
    if (prediction->fails)
        return HF_OUTCOME_FAILS;
    if (!any_arrives)
        return HF_OUTCOME_NOTHING;
    if (load->proviso)
        return HF_OUTCOME_UNKNOWN;
    return any_lost ? HF_OUTCOME_PARTIAL : HF_OUTCOME_COMPLETE;
}

static hf_status take_steps(hf_prediction *prediction, hf_error *err)
{
    hf_verifier *verifier = prediction->verifier;
    hf_report *report = verifier->report;
    hf_load *load = &prediction->load;
    size_t first_finding = report->findings.count;
    *load = (hf_load){.path = prediction->top->path, .loader = verifier->request->loader};
    drop_unknown_options(prediction);
    apply_table_settings(prediction);
    check_table_exists(prediction);
    HF_TRY(hf_predict_listing(prediction, err));
    HF_TRY(hf_predict_compatibility(prediction, err));
    HF_TRY(hf_predict_regions(prediction, err));
    HF_TRY(hf_predict_access(prediction, err));
    HF_TRY(hf_predict_rounds(prediction, err));
    HF_TRY(hf_predict_overlaps(prediction, err));
    HF_TRY(hf_predict_restore(prediction, first_finding, err));

    load->outcome = outcome_of(prediction);
    if (load->outcome == HF_OUTCOME_NOTHING && load->rounds > 0)
        HF_FOUND(verifier, "load.nothing", load->path, "no file that the loader takes has cells");
    if (load->rounds > 0 && !prediction->is_committed && hf_node_is_directory(prediction->top))
        HF_FOUND(verifier, "load.no_success", load->path, "no job has marked it as complete");
    if (load->outcome != HF_OUTCOME_NOTHING && !prediction->table_is_missing) {
        report->lacked[HF_LACKED_SCHEMA] |= !prediction->schema;
        report->lacked[HF_LACKED_SPLITS] |= !prediction->splits;
        report->lacked[HF_LACKED_TABLE] |= !prediction->table;
    }
    hf_suggest_commands(verifier, prediction->top, first_finding, prediction);
    return HF_OK;
}

hf_status hf_predict_load(hf_prediction *prediction, hf_error *err)
{
    hf_status status = take_steps(prediction, err);
    hf_buffer_release(&prediction->renamings);
    return status;
}

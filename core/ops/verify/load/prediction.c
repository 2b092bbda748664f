#include "core/ops/verify/load/prediction.h"

void hf_forecast_obstruct(hf_forecast *forecast, hf_load_file *file, hf_obstacle obstacle,
                          const hf_finding *cause)
{
    hf_obstacle *current = &forecast->obstacles[file - forecast->load.files.items];
    if (file->fate == HF_FATE_SKIPPED || obstacle <= *current)
        return;
    *current = obstacle;
    file->cause = cause ? cause->kind : NULL;
}

void hf_forecast_provided(hf_forecast *forecast, const char *proviso)
{
    if (!forecast->load.proviso)
        forecast->load.proviso = proviso;
}

bool hf_forecast_lacks_prefix(const hf_forecast *forecast, const hf_load_file *file)
{
    const hf_family *family = hf_schema_family(forecast->schema, file->family);
    return family && strcmp(family->bloom, hf_bloom_names[HF_BLOOM_ROW_PREFIX]) == 0 &&
           forecast->load.loader.prefix_length == 0;
}

static void drop_unknown_options(hf_forecast *forecast)
{
    hf_load *load = &forecast->load;
    hf_buffer keys = {0};
    hf_loader_options_fit_release(&keys, &load->loader);
    if (keys.len > 0)
        HF_FOUND(forecast->verifier, "load.option_ignored", load->path, "HBase %u has no %s",
                 load->loader.release, hf_buffer_text(&keys));
    forecast->verifier->report->arena.failed |= keys.failed;
    hf_buffer_release(&keys);
}

/* A table can set what the servers go by, where the loader's own options have no say. */
static void apply_table_settings(hf_forecast *forecast)
{
    const hf_schema *schema = forecast->schema;
    const char *verifies =
        schema ? hf_settings_find(schema->settings, HF_SERVER_VERIFIES_KEY) : NULL;
    const char *meant;
    hf_error ignored; /* HBase then takes the default too */
    if (verifies)
        hf_loader_options_set(&meant, &forecast->load.loader, HF_SERVER_VERIFIES_KEY, verifies,
                              &ignored);
    if (schema && schema->max_file_size)
        forecast->load.loader.max_file_size = schema->max_file_size;
}

static void check_table_exists(hf_forecast *forecast)
{
    const hf_load *load = &forecast->load;
    if (!forecast->table_is_missing)
        return;
    if (load->loader.create_table) {
        HF_FOUND(forecast->verifier, "load.creates_table", load->path, "no table was described");
        return;
    }
    HF_FOUND(forecast->verifier, "load.no_table", load->path,
             "no table was described, and create.table is not yes");
    forecast->fails = true;
}

static hf_outcome outcome_of(hf_forecast *forecast)
{
    const hf_load *load = &forecast->load;
    bool any_arrives = false, any_lost = false;
    for (size_t i = 0; i < load->files.count; i++) {
        const hf_load_file *file = &load->files.items[i];
        any_arrives |= hf_load_file_arrives(file);
        any_lost |= file->holds_data && !hf_load_file_arrives(file);
    }
    if (forecast->fails)
        return HF_OUTCOME_FAILS;
    if (!any_arrives)
        return HF_OUTCOME_NOTHING;
    if (load->proviso)
        return HF_OUTCOME_UNKNOWN;
    return any_lost ? HF_OUTCOME_PARTIAL : HF_OUTCOME_COMPLETE;
}

static hf_status take_steps(hf_forecast *forecast, hf_error *err)
{
    hf_verifier *verifier = forecast->verifier;
    hf_report *report = verifier->report;
    hf_load *load = &forecast->load;
    size_t first_finding = report->findings.count;
    *load = (hf_load){.path = forecast->top->path, .loader = verifier->request->loader};
    drop_unknown_options(forecast);
    apply_table_settings(forecast);
    check_table_exists(forecast);
    HF_TRY(hf_forecast_listing(forecast, err));
    HF_TRY(hf_forecast_fitness(forecast, err));
    HF_TRY(hf_forecast_regions(forecast, err));
    HF_TRY(hf_forecast_access(forecast, err));
    HF_TRY(hf_forecast_rounds(forecast, err));
    HF_TRY(hf_forecast_contests(forecast, err));

    load->outcome = outcome_of(forecast);
    if (load->outcome == HF_OUTCOME_NOTHING && load->rounds > 0)
        HF_FOUND(verifier, "load.nothing", load->path, "no file that the loader takes has cells");
    if (load->rounds > 0 && !forecast->is_committed && hf_node_is_directory(forecast->top))
        HF_FOUND(verifier, "load.no_success", load->path, "no job has marked it as complete");
    if (load->outcome != HF_OUTCOME_NOTHING && !forecast->table_is_missing) {
        report->lacked[HF_LACKED_SCHEMA] |= !forecast->schema;
        report->lacked[HF_LACKED_SPLITS] |= !forecast->splits;
        report->lacked[HF_LACKED_TABLE] |= !forecast->table;
    }
    hf_prescribe(verifier, forecast->top, first_finding, forecast);
    return HF_OK;
}

hf_status hf_forecast_load(hf_forecast *forecast, hf_error *err)
{
    hf_status status = take_steps(forecast, err);
    hf_buffer_release(&forecast->renamings);
    return status;
}

#include "cli/options/cell_inputs.h"

#include "cli/options/options.h"
#include "core/hfile/read/reader.h"
#include "core/text/inputs.h"

const struct option_spec text_input_options[] = {
    {"from", "FORMAT", "the inputs are text, as dump prints it", .choices = hf_parsed_format_names},
    {"family", "FAMILY", "the family, to settle hbase lines that parse in two ways",
     .kind = VALUE_COLUMN},
    {"charset", "NAME", .help = "the text's character set, such as UTF-16 or GBK"},
    {0},
};

static hf_status add_text(struct cell_inputs *inputs, const char *path, hf_error *err)
{
    hf_text_inputs files = {0};
    hf_status status =
        hf_text_inputs_add(&files, inputs->call->context, path, &inputs->call->arena, err);
    for (size_t i = 0; status == HF_OK && i < files.count; i++) {
        inputs->view.once_only |= files.items[i].is_pipe;
        inputs->size += files.items[i].size;
        status = HF_ARRAY_PUSH(&inputs->dumps, files.items[i].path, err);
    }
    free(files.items);
    return status;
}

static hf_status check_file(const hf_store_file *file, const struct destination *to, hf_error *err)
{
    if (file->failure) {
        *err = *file->failure;
        if (err->id && strcmp(err->id, "file.foreign") == 0)
            hf_error_advise(err, "if it is a dump, name its format with --from; for delimited "
                                 "rows, use `hfsh import`");
        return hf_error_status(err);
    }
    if (file->order == HF_ORDER_RAW && file->cell_count > 0)
        return hf_in_file(hf_fail(err, HF_EUNSUPPORTED,
                                  "its keys are plain bytes, not the cells that HBase stores"),
                          file->path, err);
    return spare_input(to, file->target, err);
}

static hf_status add_dataset(struct cell_inputs *inputs, size_t index, const struct destination *to,
                             const hf_selection *selection, hf_error *err)
{
    hf_dataset *dataset;
    hf_dataset_options how = {.logs = {HF_LOGS_IF_ANY, .selection = selection}};
    HF_TRY(HF_ARRAY_RESERVE(&inputs->datasets, inputs->datasets.count + 1, err));
    HF_TRY(open_dataset(&dataset, inputs->call, index, &how, err));
    inputs->datasets.items[inputs->datasets.count++] = dataset;
    if (!inputs->schema)
        inputs->schema = dataset->schema;
    for (size_t i = 0; i < dataset->files.count; i++) {
        HF_TRY(check_file(dataset->files.items[i], to, err));
        inputs->size += dataset->files.items[i]->size;
    }
    return HF_OK;
}

static hf_status inherit_from(hf_write_settings *base, const hf_dataset *dataset, hf_arena *arena,
                              hf_error *err)
{
    const hf_reader *reader;
    HF_TRY(hf_dataset_borrow_reader(&reader, dataset, dataset->files.items[0]->target, err));
    hf_status status = hf_write_settings_of(base, reader, err);
    if (status == HF_OK)
        status = hf_write_settings_add_extras(base, reader, arena, err);
    hf_dataset_return_reader(dataset, reader);
    return status;
}

/* Several files give HBase's defaults. */
static hf_status inherit_settings(hf_write_settings *base, struct cell_inputs *inputs,
                                  hf_error *err)
{
    bool all_meta = true;
    for (size_t i = 0; i < inputs->datasets.count; i++) {
        const hf_dataset *dataset = inputs->datasets.items[i];
        bool only = inputs->datasets.count == 1 && dataset->files.count == 1;
        if (only)
            HF_TRY(inherit_from(base, dataset, &inputs->call->arena, err));
        all_meta &= dataset->order == HF_ORDER_META;
        /* Only a file's own cells are sure to fit its layout. */
        if (!only || hf_layout_has_stores(dataset->layout) || dataset->extras.count > 0)
            base->tags = base->seqids = true;
    }
    base->order = inputs->view.order = all_meta ? HF_ORDER_META : HF_ORDER_CELL;
    return HF_OK;
}

static hf_status read_text_options(hf_dump_options *text, struct invocation *call, hf_error *err)
{
    bool is_text = option_given(call, "from");
    *text = (hf_dump_options){.format = hf_format_named(option_text(call, "from")),
                              .charset = option_text(call, "charset")};
    if (!is_text && option_typed(call, "family"))
        return hf_fail_fix(err, HF_EUSAGE, "--column picks a family, and --set-family renames it",
                           "--family describes text, so it needs --from");
    if (!is_text && option_typed(call, "charset"))
        return hf_fail(err, HF_EUSAGE, "--charset describes text, so it needs --from");
    return option_bytes(&text->family, call, "family", err);
}

hf_status open_mob_table(hf_dataset **out, const struct destination *to, hf_error *err)
{
    hf_dataset_options how = {
        .detail = HF_DETAIL_REGIONS, .schema = to->table.schema, .lenient = true};
    *out = NULL;
    return to->table.path ? hf_dataset_open(out, to->call->context, to->table.path, &how, err)
                          : HF_OK;
}

hf_status open_cell_inputs(struct cell_inputs *inputs, struct destination *to,
                           const hf_selection *selection, hf_error *err)
{
    struct invocation *call = inputs->call;
    hf_view *view = &inputs->view;
    bool is_text = option_given(call, "from");
    HF_TRY(read_text_options(&view->dump_options, call, err));
    for (size_t i = 0; i < call->arg_count; i++) {
        if (call->args[i][0])
            HF_TRY(spare_input(to, call->args[i], err));
        HF_TRY(is_text ? add_text(inputs, call->args[i], err)
                       : add_dataset(inputs, i, to, selection, err));
    }
    HF_TRY(open_mob_table(&inputs->mob_table, to, err));
    view->context = call->context;
    view->datasets = (const hf_dataset *const *)inputs->datasets.items;
    view->dataset_count = inputs->datasets.count;
    view->dumps = inputs->dumps.items;
    view->dump_count = inputs->dumps.count;
    view->mob_table = inputs->mob_table;
    if (view->once_only)
        inputs->size = 0;
    return is_text ? HF_OK : inherit_settings(&to->base, inputs, err);
}

void release_cell_inputs(struct cell_inputs *inputs)
{
    for (size_t i = 0; i < inputs->datasets.count; i++)
        hf_dataset_free(inputs->datasets.items[i]);
    hf_dataset_free(inputs->mob_table);
    free(inputs->dumps.items);
    free(inputs->datasets.items);
}

/* Finding a table's descriptor in its .tabledesc directory. */
#include "core/dataset/open/builder.h"

#define MAX_LISTINGS 3

/* The numbers in the names have ten digits, so the newest is last. Takes the newest that parses. */
static hf_status read_newest(hf_builder *builder, const char *directory, hf_error *err)
{
    hf_context *context = builder->dataset->context;
    hf_listing listing;
    hf_status status = hf_list(&listing, context, directory, builder->arena, err);
    if (status < 0)
        return status == HF_ENOTFOUND ? HF_OK : status;
    for (size_t i = listing.count; i-- > 0 && !builder->dataset->own_schema;) {
        const char *name = listing.items[i].name;
        if (!hf_starts_with(name, HF_DESCRIPTOR_PREFIX))
            continue;
        const char *path = hf_path_join(builder->arena, directory, name);
        if (!path)
            return hf_fail_memory(err);
        status = hf_schema_read(&builder->dataset->own_schema, context, path, builder->arena, err);
        if (status < 0 && !hf_is_data_fault(status))
            break;
    }
    return status;
}

hf_status hf_read_descriptor(hf_builder *builder, hf_error *err)
{
    hf_dataset *dataset = builder->dataset;
    const char *directory = hf_path_join(builder->arena, builder->table_directory, ".tabledesc");
    if (!directory)
        return hf_fail_memory(err);
    /* An alter writes the next one, and then removes the one that was listed. */
    hf_status status = HF_ENOTFOUND;
    for (int listing = 0; status == HF_ENOTFOUND && listing < MAX_LISTINGS; listing++)
        status = read_newest(builder, directory, err);
    if (dataset->own_schema)
        dataset->table = dataset->own_schema->table;
    if (dataset->schema)
        return hf_is_data_fault(status) ? HF_OK : status;
    dataset->schema = dataset->own_schema;
    if (status >= 0)
        return HF_OK;
    if (hf_is_data_fault(status))
        hf_error_advise(err, "give the text of `describe` with --schema");
    return hf_builder_defer(builder, "table.schema", (hf_row_range){0}, err);
}

#include "core/dataset/location.h"

#include "core/schema/region_name.h"

static bool holds(hf_context *context, const char *directory, const char *name, hf_arena *arena)
{
    const char *path = hf_path_join(arena, directory, name);
    hf_entry entry;
    hf_error ignored;
    return path && hf_stat(&entry, context, path, arena, &ignored) == HF_OK;
}

/* Takes the last component off *path. */
static const char *step_up(const char **path, hf_arena *arena)
{
    const char *name = hf_path_name(arena, *path);
    *path = hf_path_parent(arena, *path);
    return name ? name : "";
}

hf_status hf_locate_file(hf_location *location, hf_context *context, const char *path,
                         hf_arena *arena, hf_error *err)
{
    *location = (hf_location){.name = step_up(&path, arena)};
    do {
        location->store_directory = path;
        location->family = step_up(&path, arena);
    } while (strcmp(location->family, HF_RECOVERED_HFILES) == 0);
    const char *region_directory = path;
    location->region = step_up(&path, arena);
    location->table_directory = path;
    hf_table_name table = {.qualifier = hf_bytes_of(step_up(&path, arena))};
    table.namespace = hf_bytes_of(step_up(&path, arena));
    if (strcmp(step_up(&path, arena), "data") == 0)
        location->root = path;
    else
        table.namespace = HF_DEFAULT_NAMESPACE;
    location->table = hf_table_name_text(arena, table);
    const char *area = step_up(&path, arena), *mob_region;
    HF_TRY(hf_region_encoded_name(&mob_region, table, HF_MOB_REGION_START, 0, arena, err));
    HF_TRY(hf_arena_check(arena, err));

    bool is_named_so = hf_is_region_name(location->region);
    if (!hf_is_family_name(hf_bytes_of(location->family)) ||
        (!is_named_so && hf_path_is_remote(region_directory)))
        return HF_OK;
    bool is_set_apart = location->root && is_named_so &&
                        (strcmp(area, "archive") == 0 || strcmp(area, "mobdir") == 0);
    /* A root may itself be called archive. */
    if (is_set_apart && !holds(context, location->table_directory, ".tabledesc", arena)) {
        location->area = strcmp(location->region, mob_region) == 0 ? HF_AREA_MOB : HF_AREA_ARCHIVE;
        location->root = path;
    } else if (holds(context, region_directory, ".regioninfo", arena)) {
        location->area = HF_AREA_TABLE;
    }
    return hf_arena_check(arena, err);
}

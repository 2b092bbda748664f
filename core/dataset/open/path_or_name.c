/* From what a caller asks for, a path or a name, to the dataset that is meant. */
#include "core/base/sized.h"
#include "core/base/text.h"
#include "core/dataset/hbase_conf.h"
#include "core/dataset/open/open.h"
#include "core/dataset/open/table.h"

/* The one member that is not HBase's own, if there is just one. */
static const hf_member *only_member(const hf_dataset *root)
{
    const hf_member *only = NULL;
    for (size_t i = 0; i < root->members.count; i++) {
        const hf_member *member = &root->members.items[i];
        if (hf_starts_with(member->name, "hbase:"))
            continue;
        if (only)
            return NULL;
        only = member;
    }
    return only;
}

/* A lenient caller reports on a root as a whole, so it is not taken to the only member. */
hf_status hf_dataset_build_member(hf_dataset **out, hf_context *context, const char *path,
                                  hf_dataset_options options, hf_error *err)
{
    HF_TRY(hf_dataset_build(out, context, path, &options, err));
    hf_dataset *root = *out;
    const hf_member *only = options.lenient ? NULL : only_member(root);
    if (!only)
        return HF_OK;
    options.table = only->name;
    hf_status status = hf_dataset_build(out, context, path, &options, err);
    hf_dataset_free(root);
    return status;
}

static hf_status copy_scope(hf_dataset_scope *scope, const hf_open_options *options, hf_error *err)
{
    hf_arena *arena = &scope->arena;
    scope->has_no_stores = options->regions_only;
    scope->rows = hf_row_range_copy(arena, options->rows);
    hf_selection *selection = hf_arena_array(arena, 1, sizeof *selection);
    HF_TRY(hf_arena_check(arena, err));
    scope->selection = options->selection ? selection : NULL;
    return options->selection ? hf_selection_copy(selection, options->selection, arena, err)
                              : HF_OK;
}

static hf_status open_in_scope(hf_dataset **out, hf_dataset_scope *scope, hf_context *context,
                               const char *path, const hf_open_options *options, unsigned listing,
                               hf_error *err)
{
    HF_TRY(copy_scope(scope, options, err));
    if (!path)
        HF_TRY(hf_hbase_root_directory(&path, context, &scope->arena, err));
    hf_dataset_options how = {
        .layout = options->layout,
        .detail = options->regions_only     ? HF_DETAIL_REGIONS
                  : listing & HF_LIST_PATHS ? HF_DETAIL_PATHS
                                            : HF_DETAIL_FULL,
        .logs = hf_logs_as_asked(options->no_wal, options->requires_wal, options->wal_dir),
        .table = options->name,
        .schema = options->table ? options->table->schema : NULL,
        .rows = scope->rows,
        .lenient = options->lenient,
        .ranks_directories = listing & HF_LIST_RANKS,
        .searches_old_roots = listing & HF_LIST_OLD_ROOTS,
    };
    how.logs.selection = scope->selection;
    /* The dataset keeps this. */
    if (how.logs.directory)
        how.logs.directory = hf_arena_printf(&scope->arena, "%s", how.logs.directory);
    HF_TRY(hf_arena_check(&scope->arena, err));
    return hf_dataset_build_member(out, context, path, how, err);
}

hf_status hf_dataset_list(hf_dataset **out, hf_context *context, const char *path,
                          const hf_open_options *options, unsigned listing, hf_error *err)
{
    hf_dataset_scope scope = {0};
    *out = NULL;
    hf_status status = open_in_scope(out, &scope, context, path, options, listing, err);
    if (status == HF_OK)
        (*out)->scope = scope;
    else
        hf_arena_release(&scope.arena);
    return status;
}

hf_status hf_dataset_open(hf_dataset **out, hf_context *context, const char *path,
                          const hf_open_options *options, hf_error *err)
{
    hf_open_options own;
    *out = NULL;
    HF_TRY(HF_SIZED_READ(&own, options, err));
    if (path && !*path)
        return hf_fail(err, HF_EUSAGE, "the path is empty");
    HF_TRY(hf_layout_check(own.layout, err));
    if (context->datasets_are_origins)
        context->notes_origins = true;
    return hf_dataset_list(out, context, path, &own, 0, err);
}

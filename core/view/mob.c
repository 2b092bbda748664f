#include "core/view/mob.h"

#include "core/cell/tags.h"
#include "core/hfile/read/scan.h"
#include "core/schema/region_name.h"

#define OPEN_FILES 16
#define BYTES_PER_BATCH HF_MIB
#define VALUE_LENGTH_SIZE 4

/* An open MOB file, and how far it has been read. References come in key order, as its cells do. */
typedef struct {
    hf_arena arena; /* for the name and the row */
    hf_bytes name;
    const hf_reader *reader;
    hf_selection selection;
    hf_cursor *blocks;
    hf_batch unread;
} mob_file;

struct hf_mob_resolver {
    const hf_dataset *dataset;
    mob_file files[OPEN_FILES];
    size_t next_victim;
};

bool hf_mob_file_name(hf_bytes *name, const hf_cell *cell)
{
    if (!hf_is_mob_reference(cell))
        return false;
    *name = hf_bytes_after(cell->value, HF_MIN(cell->value.len, VALUE_LENGTH_SIZE));
    return true;
}

static hf_status fail_mob(const hf_dataset *dataset, const char *fix, hf_error *err)
{
    err->id = "table.mob";
    hf_error_advise(err, "%s", fix);
    return hf_in_file(HF_EDATA, dataset->path, err);
}

/* The table that wrote the reference, which after a clone is not the one that holds it. */
static bool writer_of(hf_table_name *table, const hf_dataset *dataset, const hf_cell *reference)
{
    hf_bytes text = hf_bytes_of(dataset->table ? dataset->table : "");
    hf_tags_find(&text, reference->tags, HF_TAG_MOB_TABLE);
    *table = hf_table_name_parse(text);
    return hf_table_name_is_valid(*table);
}

hf_status hf_mob_locate(const char **path, const hf_dataset *dataset, const hf_cell *reference,
                        hf_arena *arena, hf_error *err)
{
    static const char *const areas[] = {"mobdir", "archive"};
    const hf_key *key = &reference->key;
    hf_bytes name;
    hf_table_name table;
    if (!hf_mob_file_name(&name, reference) || !hf_is_family_name(name) ||
        !hf_is_family_name(key->family) || !writer_of(&table, dataset, reference)) {
        hf_error_set(err, HF_EDATA, NULL, -1, "the MOB reference at %s is malformed",
                     hf_show_key(key).text);
        return fail_mob(dataset, "`hfsh dump` shows it as it is stored", err);
    }
    const char *region;
    HF_TRY(hf_region_encoded_name(&region, table, HF_MOB_REGION_START, 0, arena, err));
    const char *below =
        hf_arena_printf(arena, "data/%.*s/%.*s/%s/%.*s/%.*s", HF_SPAN(table.namespace),
                        HF_SPAN(table.qualifier), region, HF_SPAN(key->family), HF_SPAN(name));
    HF_TRY(hf_arena_check(arena, err));
    for (size_t i = 0; dataset->root && i < HF_COUNT(areas); i++) {
        *path = hf_path_join(arena, hf_path_join(arena, dataset->root, areas[i]), below);
        hf_entry entry;
        hf_status status =
            *path ? hf_stat(&entry, dataset->context, *path, arena, err) : hf_fail_memory(err);
        if (status != HF_ENOTFOUND)
            return status;
    }
    hf_error_set(err, HF_EDATA, NULL, -1,
                 "the value of %s is in a MOB file that is missing: mobdir/%s",
                 hf_show_key(key).text, below);
    return fail_mob(dataset, "copy the root with its mobdir and archive directories", err);
}

static void close_file(const hf_dataset *dataset, mob_file *file)
{
    hf_cursor_free(file->blocks);
    hf_dataset_return_reader(dataset, file->reader);
    hf_arena_release(&file->arena);
    *file = (mob_file){0};
}

static hf_status find_file(mob_file **out, hf_mob_resolver *resolver, const hf_cell *reference,
                           hf_bytes name, hf_error *err)
{
    for (size_t i = 0; i < OPEN_FILES; i++) {
        *out = &resolver->files[i];
        if ((*out)->reader && hf_bytes_equal((*out)->name, name))
            return HF_OK;
    }
    mob_file *file = *out = &resolver->files[resolver->next_victim++ % OPEN_FILES];
    close_file(resolver->dataset, file);
    const char *path;
    HF_TRY(hf_mob_locate(&path, resolver->dataset, reference, &file->arena, err));
    file->name = hf_arena_copy(&file->arena, name);
    HF_TRY(hf_arena_check(&file->arena, err));
    return hf_dataset_borrow_reader(&file->reader, resolver->dataset, path, err);
}

static hf_status seek_row(mob_file *file, hf_bytes row, hf_error *err)
{
    hf_cursor_free(file->blocks);
    file->blocks = NULL;
    file->unread.count = 0;
    hf_arena fresh = {0};
    file->name = hf_arena_copy(&fresh, file->name);
    hf_arena_release(&file->arena);
    file->arena = fresh;
    file->selection = (hf_selection){0};
    HF_TRY(hf_selection_set_row(&file->selection, row, &file->arena, err));
    hf_cursor_options options = {.selection = &file->selection, .whole_blocks = true};
    return hf_reader_cursor(&file->blocks, file->reader, &options, err);
}

/* HF_END if the file has no cell with this key. */
static hf_status find_cell(const hf_cell **found, mob_file *file, const hf_key *key, hf_error *err)
{
    hf_batch *unread = &file->unread;
    bool is_ahead = unread->count > 0 && hf_key_compare(&unread->cells->key, key) <= 0 &&
                    (hf_bytes_equal(file->selection.row, key->row) ||
                     hf_key_compare(key, &unread->cells[unread->count - 1].key) <= 0);
    if (!is_ahead)
        HF_TRY(seek_row(file, key->row, err));
    for (;; unread->cells++, unread->count--) {
        hf_status status = unread->count ? HF_OK : hf_cursor_next_batch(unread, file->blocks, err);
        if (status != HF_OK) {
            unread->count = 0;
            return status;
        }
        int order = hf_key_compare(&unread->cells->key, key);
        *found = unread->cells;
        if (order >= 0)
            return order == 0 ? HF_OK : HF_END;
    }
}

static hf_bytes without_mob_tags(hf_bytes tags, hf_arena *arena)
{
    uint8_t *kept = hf_arena_bytes(arena, tags.len);
    size_t length = 0;
    hf_tag tag;
    for (hf_bytes at = tags; kept && hf_tags_next(&tag, &tags); at = tags) {
        if (tag.type != HF_TAG_MOB_REFERENCE && tag.type != HF_TAG_MOB_TABLE) {
            memcpy(kept + length, at.ptr, at.len - tags.len);
            length += at.len - tags.len;
        }
    }
    return hf_bytes_at(kept, length);
}

hf_status hf_mob_resolve(hf_cell *cell, hf_mob_resolver *resolver, hf_arena *arena, hf_error *err)
{
    hf_bytes name;
    if (!hf_mob_file_name(&name, cell) || hf_type_is_marker(cell->key.type))
        return HF_OK;
    mob_file *file;
    HF_TRY(find_file(&file, resolver, cell, name, err));
    const hf_cell *stored = NULL;
    hf_status status = find_cell(&stored, file, &cell->key, err);
    HF_TRY(status);
    if (status != HF_OK) {
        hf_error_set(err, HF_EDATA, NULL, -1, "the MOB file has no value for %s",
                     hf_show_key(&cell->key).text);
        hf_error_locate(err, file->reader->path, -1);
        return fail_mob(resolver->dataset, "`hfsh verify` checks the file", err);
    }
    cell->value = hf_arena_copy(arena, stored->value);
    cell->tags = without_mob_tags(cell->tags, arena);
    return hf_arena_check(arena, err);
}

hf_status hf_mob_resolver_create(hf_mob_resolver **out, const hf_dataset *dataset, hf_error *err)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return hf_fail_memory(err);
    (*out)->dataset = dataset;
    return HF_OK;
}

void hf_mob_resolver_free(hf_mob_resolver *resolver)
{
    for (size_t i = 0; resolver && i < OPEN_FILES; i++)
        close_file(resolver->dataset, &resolver->files[i]);
    free(resolver);
}

typedef struct {
    hf_cursor base;
    const hf_dataset *dataset;
    hf_cursor *input;
    hf_batch unread;
    hf_mob_resolver *resolver; /* made for the first cell that has tags */
    hf_arena values;
} mob_cursor;

/* A batch of references may stand for gigabytes, so it is handed on in parts. */
static hf_status mob_cursor_next(hf_cursor *self, hf_batch *batch, hf_error *err)
{
    mob_cursor *cursor = (mob_cursor *)self;
    hf_batch *unread = &cursor->unread;
    hf_status status = unread->count ? HF_OK : hf_cursor_next_batch(unread, cursor->input, err);
    if (status != HF_OK)
        return status;
    hf_arena_reset(&cursor->values);
    size_t count = unread->known == HF_BATCH_PLAIN ? unread->count : 0;
    for (size_t fetched = 0; count < unread->count && fetched < BYTES_PER_BATCH; count++) {
        hf_cell *cell = &unread->cells[count];
        if (cell->tags.len == 0)
            continue;
        if (!cursor->resolver)
            HF_TRY(hf_mob_resolver_create(&cursor->resolver, cursor->dataset, err));
        HF_TRY(hf_mob_resolve(cell, cursor->resolver, &cursor->values, err));
        fetched += cell->value.len;
    }
    *batch = *unread;
    batch->count = count;
    unread->cells += count;
    unread->count -= count;
    if (unread->count)
        batch->lender = NULL;
    if (unread->inputs)
        unread->inputs += count;
    return HF_OK;
}

static void mob_cursor_free(hf_cursor *self)
{
    mob_cursor *cursor = (mob_cursor *)self;
    hf_cursor_free(cursor->input);
    hf_mob_resolver_free(cursor->resolver);
    hf_arena_release(&cursor->values);
    free(cursor);
}

hf_status hf_cursor_resolve_mob(hf_cursor **out, hf_cursor *input, const hf_dataset *dataset,
                                hf_error *err)
{
    static const hf_cursor_ops ops = {mob_cursor_next, mob_cursor_free};
    mob_cursor *cursor = malloc(sizeof *cursor);
    *out = (hf_cursor *)cursor;
    if (!cursor) {
        hf_cursor_free(input);
        return hf_fail_memory(err);
    }
    *cursor = (mob_cursor){.base.ops = &ops, .dataset = dataset, .input = input};
    return HF_OK;
}

#include "core/ops/diff/profile.h"

#include <inttypes.h>

#include "core/base/number.h"
#include "core/cell/representations.h"
#include "core/hfile/read/reader.h"

#define MOST_VALUES_SHOWN 4

/* In the order of the report. */
typedef enum {
    GROUP_ERROR,
    GROUP_WARNING,
    GROUP_COMPATIBILITY,
    GROUP_STORAGE,
    GROUP_TOTALS,
    GROUP_TRAILER,
    GROUP_FILE_INFO,
} property_group;

typedef struct {
    property_group group;
    size_t side;
    const char *name, *value;
} property;

typedef struct {
    HF_ARRAY(property) properties;
    hf_arena *arena;
    hf_buffer text;
    size_t side;
    bool particular, failed;
    bool opened[2]; /* some file of that side */
} profiler;

/* ---- Collecting ---- */

static const char *kept(profiler *self, hf_bytes text)
{
    return (const char *)hf_arena_copy(self->arena, text).ptr;
}

/* The value is what self->text holds. */
static void add_text(profiler *self, property_group group, const char *name)
{
    property added = {group, self->side, kept(self, hf_bytes_of(name)),
                      kept(self, hf_buffer_bytes(&self->text))};
    hf_error ignored;
    self->failed |= HF_ARRAY_PUSH(&self->properties, added, &ignored) < 0;
    self->text.len = 0;
}

static void add(profiler *self, property_group group, const char *name, const char *value)
{
    hf_escape_controls(&self->text, hf_bytes_of(value));
    add_text(self, group, name);
}

static void add_flag(profiler *self, property_group group, const char *name, bool value)
{
    add(self, group, name, value ? "yes" : "no");
}

static void add_number(profiler *self, property_group group, const char *name, int64_t value)
{
    hf_buffer_printf(&self->text, "%" PRId64, value);
    add_text(self, group, name);
}

static void add_summary(profiler *self, const hf_file_summary *file)
{
    if (file->state < HF_FILE_UNOPENED)
        return;
    hf_buffer_printf(&self->text, "%u.%u", file->major, file->minor);
    add_text(self, GROUP_COMPATIBILITY, "version");
    add(self, GROUP_COMPATIBILITY, "comparator", hf_show(file->comparator).text);
    add_flag(self, GROUP_COMPATIBILITY, "encrypted", file->encrypted);
    if (file->totals.cells == 0)
        return;
    if (self->particular)
        add(self, GROUP_TOTALS, "first row", hf_show(file->first_row).text);
    add(self, GROUP_COMPATIBILITY, "family", hf_show(file->family).text);
    add(self, GROUP_COMPATIBILITY, "timestamps", hf_timestamp_kind_phrase(file->totals.min_ts));
    add(self, GROUP_COMPATIBILITY, "timestamps", hf_timestamp_kind_phrase(file->totals.max_ts));
}

static void add_settings(profiler *self, const hf_reader *reader)
{
    hf_compression codec = reader->format.compression;
    add(self, GROUP_COMPATIBILITY, "compression",
        codec <= HF_COMPRESSION_LZO ? hf_compression_names[codec] : hf_compression_name(codec));
    add(self, GROUP_STORAGE, "encoding", hf_encoding_name(reader->layout.encoding));
    add(self, GROUP_STORAGE, "bloom", hf_bloom_names[reader->bloom.kind]);
    add_flag(self, GROUP_STORAGE, "tags", reader->layout.tags);
    add_flag(self, GROUP_STORAGE, "compressed tags", reader->layout.compressed_tags);
    add_flag(self, GROUP_STORAGE, "sequence ids", reader->layout.seqids);
}

static hf_status add_checksums(profiler *self, const hf_reader *reader, hf_error *err)
{
    hf_walk walk = hf_reader_walk(reader, 0);
    hf_block block;
    hf_status status = hf_walk_next(&block, &walk, err);
    hf_walk_release(&walk);
    if (status == HF_OK && block.checksum_type != HF_CHECKSUM_NONE) {
        hf_buffer_printf(&self->text, "%s of every %" PRIu32 " bytes",
                         hf_checksum_name(block.checksum_type), block.bytes_per_checksum);
        add_text(self, GROUP_STORAGE, "checksums");
    }
    return status;
}

static void add_trailer(profiler *self, const hf_reader *reader)
{
    const hf_trailer *trailer = &reader->trailer;
    const struct {
        const char *name;
        int64_t value;
    } fields[] = {
        {"data index size", (int64_t)trailer->data_index_size},
        {"entry count", (int64_t)trailer->cell_count},
        {"file info offset", (int64_t)trailer->file_info_offset},
        {"first data block offset", trailer->first_data_offset},
        {"index levels", trailer->index_levels},
        {"last data block offset", trailer->last_data_offset},
        {"load-on-open offset", (int64_t)trailer->load_on_open_offset},
        {"meta blocks", trailer->meta_count},
        {"root index entries", trailer->root_count},
        {"uncompressed size", (int64_t)trailer->total_uncompressed},
    };
    for (size_t i = 0; i < HF_COUNT(fields); i++)
        add_number(self, GROUP_TRAILER, fields[i].name, fields[i].value);
}

static void add_file_info(profiler *self, const hf_file_info *info)
{
    for (size_t i = 0; i < info->entries.count; i++) {
        const hf_info_entry *entry = &info->entries.items[i];
        if (self->particular)
            hf_info_entry_print(&self->text, info, entry);
        else
            hf_buffer_append_text(&self->text, "present");
        bool hides_cells = hf_bytes_equal(entry->name, HF_LITERAL(HF_INFO_SKIP_RESET_SEQ_ID));
        add_text(self, hides_cells ? GROUP_COMPATIBILITY : GROUP_FILE_INFO,
                 hf_show(entry->name).text);
    }
}

/* What cannot be read is left out: the findings say why. */
static hf_status add_reader(profiler *self, hf_context *context, const char *path, hf_error *err)
{
    hf_source *source;
    hf_reader *reader = NULL;
    HF_TRY(hf_source_open(&source, context, path, err));
    hf_status status = hf_reader_begin(&reader, context, source, err);
    if (status == HF_OK && self->particular)
        add_trailer(self, reader);
    for (hf_load_step step = 0; status == HF_OK && step < HF_LOAD_STEP_COUNT; step++)
        status = hf_reader_load(reader, step, err);
    if (status == HF_OK) {
        self->opened[self->side] = true;
        add_settings(self, reader);
        add_file_info(self, &reader->info);
        status = add_checksums(self, reader, err);
    }
    hf_reader_free(reader);
    return hf_is_data_fault(status) || status == HF_EKEY || status == HF_EUNSUPPORTED ? HF_OK
                                                                                      : status;
}

static hf_status add_report(profiler *self, hf_context *context, const hf_report *report,
                            hf_error *err)
{
    for (size_t i = 0; i < report->findings.count; i++) {
        const hf_finding *found = &report->findings.items[i];
        if (found->severity != HF_NOTE)
            add(self, found->severity == HF_ERROR ? GROUP_ERROR : GROUP_WARNING, found->kind->id,
                found->kind->title);
    }
    uint64_t size = 0;
    for (size_t i = 0; i < report->files.count; i++) {
        const hf_file_summary *file = report->files.items[i];
        size += file->entry.size;
        add_summary(self, file);
        HF_TRY(add_reader(self, context, file->path, err));
    }
    add(self, GROUP_TOTALS, "files", hf_show_count(report->files.count).text);
    add(self, GROUP_TOTALS, "bytes", hf_show_count(size).text);
    add(self, GROUP_TOTALS, "cells", hf_show_count(report->cells).text);
    return HF_OK;
}

/* ---- Contrasting ---- */

static int compare_names(const property *a, const property *b)
{
    return a->group != b->group ? (int)a->group - (int)b->group : strcmp(a->name, b->name);
}

static int compare_properties(const void *left, const void *right)
{
    const property *a = left, *b = right;
    int order = compare_names(a, b);
    return order != 0 ? order : strcmp(a->value, b->value);
}

static const char *distinct_values(profiler *self, const property *first, const property *end,
                                   size_t side)
{
    size_t count = 0;
    const char *last = NULL;
    self->text.len = 0;
    for (const property *each = first; each < end; each++) {
        if (each->side != side || (last && strcmp(last, each->value) == 0))
            continue;
        if (count++ < MOST_VALUES_SHOWN)
            hf_buffer_printf(&self->text, "%s%s", last ? ", " : "", each->value);
        last = each->value;
    }
    if (count > MOST_VALUES_SHOWN)
        hf_buffer_printf(&self->text, " and %zu more", count - MOST_VALUES_SHOWN);
    return last ? kept(self, hf_buffer_bytes(&self->text)) : NULL;
}

static hf_bearing bearing_of(property_group group)
{
    if (group == GROUP_STORAGE)
        return HF_BEARS_ON_STORAGE;
    return group < GROUP_STORAGE ? HF_BEARS_ON_LOAD : HF_BEARS_ON_CONTENT;
}

static hf_status check_memory(const profiler *self, hf_error *err)
{
    return self->failed || self->text.failed ? hf_fail_memory(err)
                                             : hf_arena_check(self->arena, err);
}

static hf_status contrast(hf_contrasts *contrasts, profiler *self, hf_error *err)
{
    HF_TRY(check_memory(self, err));
    HF_ARRAY_SORT(&self->properties, compare_properties);
    const property *stop = self->properties.items + self->properties.count;
    for (const property *first = self->properties.items, *end = first; first < stop; first = end) {
        while (end < stop && compare_names(first, end) == 0)
            end++;
        const char *a = distinct_values(self, first, end, 0);
        const char *b = distinct_values(self, first, end, 1);
        hf_contrast found = {bearing_of(first->group), first->name, {a, b}};
        bool is_unknown =
            first->group > GROUP_WARNING && ((!a && !self->opened[0]) || (!b && !self->opened[1]));
        if (a && b && strcmp(a, b) == 0)
            contrasts->same++;
        else if (!is_unknown)
            HF_TRY(HF_ARRAY_PUSH(&contrasts->differences, found, err));
    }
    return check_memory(self, err);
}

hf_status hf_contrast_reports(hf_contrasts *contrasts, hf_context *context,
                              const hf_report *const reports[2], hf_error *err)
{
    profiler self = {.arena = &contrasts->arena,
                     .particular = reports[0]->files.count == 1 && reports[1]->files.count == 1};
    hf_status status = HF_OK;
    for (; status == HF_OK && self.side < 2; self.side++)
        status = add_report(&self, context, reports[self.side], err);
    if (status == HF_OK)
        status = contrast(contrasts, &self, err);
    free(self.properties.items);
    hf_buffer_release(&self.text);
    return status;
}

void hf_contrasts_release(hf_contrasts *contrasts)
{
    free(contrasts->differences.items);
    hf_arena_release(&contrasts->arena);
    *contrasts = (hf_contrasts){0};
}

#include "core/staging/staging.h"

#include <openssl/evp.h>
#include <openssl/rand.h>

#include "core/base/names.h"
#include "core/base/sized.h"
#include "core/schema/names.h"

#define RECORDS_PER_ADDITION (256 * HF_KIB)
#define NAME_BYTES 16

static hf_status keep_options(hf_staging *staging, const hf_staging_options *given, hf_error *err)
{
    hf_staging_options *options = &staging->options;
    HF_TRY(HF_SIZED_READ(options, given, err));
    HF_TRY(hf_staging_options_check(options, staging->context, err));
    int duplicates = HF_DUPLICATES_ERROR;
    if (options->duplicates)
        HF_TRY(hf_name_choose(&duplicates, hf_duplicates_names, "rule for duplicates",
                              options->duplicates, err));
    staging->duplicates = (hf_duplicates)duplicates;
    const char **names[] = {&options->compression, &options->encoding, &options->bloom};
    for (size_t i = 0; i < HF_COUNT(names); i++) {
        if (*names[i])
            *names[i] = hf_arena_printf(&staging->arena, "%s", *names[i]);
    }
    const hf_table *table = options->table;
    if (table && table->splits)
        staging->splits = *table->splits;
    if (options->max_file_size == 0 && table && table->schema)
        options->max_file_size = table->schema->max_file_size;
    if (options->max_file_size == 0)
        options->max_file_size = HF_DEFAULT_MAX_FILE_SIZE;
    return hf_arena_check(&staging->arena, err);
}

static hf_status set_up(hf_staging *staging, const char *path, const hf_staging_options *options,
                        hf_error *err)
{
    HF_TRY(keep_options(staging, options, err));
    int64_t time;
    bool fixed;
    HF_TRY(hf_write_time(&time, &fixed, err));
    if (fixed)
        hf_store_be64(staging->seed, (uint64_t)time);
    else if (RAND_bytes(staging->seed, sizeof staging->seed) != 1)
        return hf_fail(err, HF_EIO, "cannot get random bytes for the files' names");
    return hf_output_directory_create(&staging->directory, staging->context, path, err);
}

hf_status hf_staging_create(hf_staging **out, hf_context *context, const char *path,
                            const hf_staging_options *options, hf_error *err)
{
    hf_staging *staging = malloc(sizeof *staging);
    *out = NULL;
    if (!staging)
        return hf_fail_memory(err);
    *staging = (hf_staging){.context = context, .lock = PTHREAD_MUTEX_INITIALIZER};
    hf_status status = set_up(staging, path, options, err);
    if (status < 0)
        hf_staging_free(staging);
    else
        *out = staging;
    return status;
}

hf_status hf_staging_settings(hf_write_settings *settings, const hf_staging *staging,
                              hf_bytes family, hf_error *err)
{
    if (!hf_is_family_name(family) || family.len > HF_MAX_FAMILY_LENGTH) {
        hf_error_set(err, HF_EDATA, "write.family", -1,
                     "HBase allows no family named '%s', so its loader would skip the directory",
                     hf_show(family).text);
        hf_error_advise(err, "name the family with --set-family: up to 127 bytes, not starting "
                             "with a dot, and without a colon, a slash or a control character");
        return HF_EDATA;
    }
    *settings = hf_write_defaults();
    if (staging->inherit)
        HF_TRY(staging->inherit(settings, family, staging->inherit_state, err));
    HF_TRY(hf_settings_for_family(settings, family, &staging->options, staging->context, err));
    settings->clear_seqids = true;
    return HF_OK;
}

/* A digest of where the file starts, so that no name depends on which thread came first. */
static hf_status append_name(hf_buffer *name, const hf_staging *staging, const hf_key *first,
                             hf_error *err)
{
    uint8_t digest[EVP_MAX_MD_SIZE];
    hf_buffer_append(name, hf_bytes_at(staging->seed, sizeof staging->seed));
    hf_key_append(name, first);
    HF_TRY(hf_buffer_check(name, err));
    if (!EVP_Digest(name->ptr, name->len, digest, NULL, EVP_sha256(), NULL))
        return hf_fail_memory(err);
    name->len = 0;
    hf_hex(name, hf_bytes_at(digest, NAME_BYTES));
    return hf_buffer_check(name, err);
}

hf_status hf_staging_begin_file(hf_output **output, hf_staged_file *file, hf_staging *staging,
                                const hf_key *first, hf_error *err)
{
    hf_buffer name = {0};
    hf_status status = append_name(&name, staging, first, err);
    if (status == HF_OK) {
        pthread_mutex_lock(&staging->lock);
        file->name = (const char *)hf_arena_copy(&staging->arena, hf_buffer_bytes(&name)).ptr;
        file->family = (const char *)hf_arena_copy(&staging->arena, first->family).ptr;
        file->first_row = hf_arena_copy(&staging->arena, first->row);
        status = hf_arena_check(&staging->arena, err);
        pthread_mutex_unlock(&staging->lock);
    }
    hf_buffer_release(&name);
    HF_TRY(status);
    return hf_output_directory_add(output, staging->directory, file->family, file->name, err);
}

hf_status hf_staging_record_file(hf_staging *staging, const hf_staged_file *file, hf_error *err)
{
    pthread_mutex_lock(&staging->lock);
    hf_status status = HF_ARRAY_PUSH(&staging->files, *file, err);
    pthread_mutex_unlock(&staging->lock);
    return status;
}

static int compare_files(const void *a, const void *b)
{
    const hf_staged_file *one = a, *other = b;
    int order = strcmp(one->family, other->family);
    return order ? order : hf_bytes_compare(one->first_row, other->first_row);
}

hf_status hf_staging_check_uncommitted(const hf_staging *staging, hf_error *err)
{
    return staging->is_committed
               ? hf_fail(err, HF_EUSAGE, "the staging directory takes nothing after its commit")
               : HF_OK;
}

static hf_status check_usable(const hf_staging *staging, hf_error *err)
{
    if (staging->has_failed)
        return hf_fail(err, HF_EUSAGE,
                       "the staging directory lacks cells, since an earlier call failed");
    return hf_staging_check_uncommitted(staging, err);
}

static hf_status sort_records(hf_staging *staging, hf_error *err)
{
    HF_TRY(hf_context_check(staging->context, err));
    HF_TRY(hf_buffer_check(&staging->records, err));
    if (!staging->sorter)
        HF_TRY(hf_sorter_create(&staging->sorter, staging->context, HF_ORDER_CELL,
                                (hf_known_columns){0}, err));
    hf_bytes records = hf_buffer_bytes(&staging->records);
    staging->records.len = 0;
    return hf_sorter_add(staging->sorter, records, err);
}

hf_status hf_staging_append(hf_staging *staging, const hf_cell *cells, size_t count, hf_error *err)
{
    hf_status status = check_usable(staging, err);
    for (size_t i = 0; status == HF_OK && i < count; i++) {
        hf_record_append(&staging->records, &cells[i]);
        if (staging->records.len >= RECORDS_PER_ADDITION || staging->records.failed)
            status = sort_records(staging, err);
    }
    if (status < 0)
        staging->has_failed = true;
    return status;
}

static hf_status write_appended(hf_staging *staging, hf_error *err)
{
    if (staging->records.len > 0)
        HF_TRY(sort_records(staging, err));
    if (!staging->sorter)
        return HF_OK;
    hf_cursor *cells;
    uint64_t duplicates = 0;
    HF_TRY(hf_sorter_finish(staging->sorter, err));
    HF_TRY(hf_sorter_read(&cells, staging->sorter, (hf_row_range){0}, err));
    HF_TRY(hf_cursor_duplicates(&cells, cells, staging->duplicates, &duplicates, err));
    hf_status status = hf_staging_drain(staging, cells, err);
    hf_cursor_free(cells);
    return status;
}

hf_status hf_staging_commit(const hf_staging_summary **out, hf_staging *staging, hf_error *err)
{
    HF_TRY(check_usable(staging, err));
    hf_status status = write_appended(staging, err);
    staging->is_committed = true;
    HF_TRY(status);
    hf_staging_summary *summary = &staging->summary;
    *out = summary;
    HF_ARRAY_SORT(&staging->files, compare_files);
    const hf_staged_file *files = staging->files.items;
    *summary = (hf_staging_summary){.files = files, .file_count = staging->files.count};
    for (size_t i = 0; i < summary->file_count; i++) {
        summary->family_count += i == 0 || strcmp(files[i].family, files[i - 1].family) != 0;
        summary->cells += files[i].cells;
        summary->size += files[i].size;
    }
    return hf_output_directory_commit(staging->directory, err);
}

hf_status hf_staging_summary_copy(hf_staging_summary *copy, const hf_staging_summary *summary,
                                  hf_arena *arena, hf_error *err)
{
    hf_staged_file *files = hf_arena_array(arena, summary->file_count, sizeof *files);
    for (size_t i = 0; files && i < summary->file_count; i++) {
        files[i] = summary->files[i];
        files[i].family = hf_arena_printf(arena, "%s", files[i].family);
        files[i].name = hf_arena_printf(arena, "%s", files[i].name);
        files[i].first_row = hf_arena_copy(arena, files[i].first_row);
    }
    *copy = *summary;
    copy->files = files;
    return hf_arena_check(arena, err);
}

void hf_staging_free(hf_staging *staging)
{
    if (!staging)
        return;
    hf_output_directory_free(staging->directory);
    hf_sorter_free(staging->sorter);
    hf_buffer_release(&staging->records);
    free(staging->files.items);
    hf_arena_release(&staging->arena);
    pthread_mutex_destroy(&staging->lock);
    free(staging);
}

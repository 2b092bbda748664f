/* The directory that region writers write into: its files' names and settings, and the account of
 * them. */
#include <openssl/evp.h>
#include <openssl/rand.h>

#include "core/schema/names.h"
#include "core/staging/state.h"

#define NAME_BYTES 16

static hf_status set_up(hf_staging *staging, const char *path, hf_error *err)
{
    int64_t time;
    bool fixed;
    HF_TRY(hf_write_time(&time, &fixed, err));
    if (fixed)
        hf_store_be64(staging->seed, (uint64_t)time);
    else if (RAND_bytes(staging->seed, sizeof staging->seed) != 1)
        return hf_fail(err, HF_EIO, "cannot get random bytes for the files' names");
    if (staging->plan.max_file_size == 0)
        staging->plan.max_file_size = HF_DEFAULT_MAX_FILE_SIZE;
    return hf_output_directory_create(&staging->directory, staging->context, path, err);
}

hf_status hf_staging_create(hf_staging **out, hf_context *context, const char *path,
                            const hf_staging_plan *plan, hf_error *err)
{
    hf_staging *staging = malloc(sizeof *staging);
    *out = NULL;
    if (!staging)
        return hf_fail_memory(err);
    *staging = (hf_staging){.context = context, .plan = *plan, .lock = PTHREAD_MUTEX_INITIALIZER};
    hf_status status = set_up(staging, path, err);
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
    if (staging->plan.settings_for)
        HF_TRY(staging->plan.settings_for(settings, family, staging->plan.state, err));
    settings->clear_seqids = true;
    return HF_OK;
}

/* A digest of where the file starts, so that the name does not depend on which region writer came
 * first. */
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

hf_status hf_staging_commit(hf_staging_summary *summary, hf_staging *staging, hf_error *err)
{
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

void hf_staging_free(hf_staging *staging)
{
    if (!staging)
        return;
    hf_output_directory_free(staging->directory);
    free(staging->files.items);
    hf_arena_release(&staging->arena);
    pthread_mutex_destroy(&staging->lock);
    free(staging);
}

#include "core/io/origins.h"

#include <pthread.h>
#include <search.h>

#include "core/io/path.h"
#include "core/io/state.h"

/* A file or a directory that keeps some users out. */
typedef struct {
    const char *directory; /* which guards an output under it too; NULL for a file */
    int mode;              /* the most that a directory of copies may have, in this group */
    const char *group;     /* NULL if it makes no difference, or is not known */
} restriction;

typedef struct {
    pthread_mutex_t lock;
    hf_arena arena;
    void *paths; /* a tree of those that were noted, resolved */
    HF_ARRAY(restriction) restrictions;
    HF_ARRAY(hf_bytes) encrypted_families;
    bool said_clear; /* with a key at hand, so that a file may have been begun in the clear */
} origins;

static hf_status init_origins(void *part, hf_context *context, hf_error *err)
{
    (void)context, (void)err;
    pthread_mutex_init(&((origins *)part)->lock, NULL);
    return HF_OK;
}

static void leave_in_arena(void *path)
{
    (void)path;
}

static void release_origins(void *part)
{
    origins *known = part;
    tdestroy(known->paths, leave_in_arena);
    free(known->restrictions.items);
    free(known->encrypted_families.items);
    hf_arena_release(&known->arena);
    pthread_mutex_destroy(&known->lock);
}

static hf_status lock_origins(origins **known, hf_context *context, hf_error *err)
{
    static const hf_io_part part = {HF_IO_ORIGINS, sizeof(origins), init_origins, release_origins};
    HF_TRY(hf_io_part_get((void **)known, context, &part, err));
    pthread_mutex_lock(&(*known)->lock);
    return HF_OK;
}

static hf_status unlock_origins(origins *known, hf_status status)
{
    pthread_mutex_unlock(&known->lock);
    return status;
}

/* ---- Modes ---- */

static int compare_paths(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* HF_END if it is there already. */
static hf_status add_path(hf_context *context, const char *path, hf_error *err)
{
    origins *known;
    HF_TRY(lock_origins(&known, context, err));
    if (tfind(path, &known->paths, compare_paths))
        return unlock_origins(known, HF_END);
    const char *copy = hf_arena_printf(&known->arena, "%s", path);
    bool added = copy && tsearch(copy, &known->paths, compare_paths);
    return unlock_origins(known, added ? HF_OK : hf_fail_memory(err));
}

static bool same_group(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

static hf_status add_restriction(hf_context *context, restriction added, hf_error *err)
{
    origins *known;
    HF_TRY(lock_origins(&known, context, err));
    for (size_t i = 0; i < known->restrictions.count && !added.directory; i++) {
        const restriction *other = &known->restrictions.items[i];
        if (!other->directory && other->mode == added.mode &&
            (other->group == added.group || same_group(other->group, added.group)))
            return unlock_origins(known, HF_OK);
    }
    if (added.directory)
        added.directory = hf_arena_printf(&known->arena, "%s", added.directory);
    if (added.group)
        added.group = hf_arena_printf(&known->arena, "%s", added.group);
    hf_status status = hf_arena_check(&known->arena, err);
    return unlock_origins(known,
                          status < 0 ? status : HF_ARRAY_PUSH(&known->restrictions, added, err));
}

int hf_mode_in_other_group(int mode)
{
    int common = mode >> 3 & mode & 07;
    return (mode & 0700) | common << 3 | common;
}

/* What cannot be looked at is taken to be private. */
static hf_status look_at(hf_entry *entry, hf_context *context, const char *path, hf_arena *arena,
                         hf_error *err)
{
    hf_status status = hf_stat(entry, context, path, arena, err);
    if (hf_is_fatal(status))
        return status;
    if (status < 0)
        *entry = (hf_entry){.mode = 0700};
    return HF_OK;
}

static hf_status note_file(hf_context *context, const char *path, int mode, hf_arena *arena,
                           hf_error *err)
{
    mode = 0700 | (mode & 066) | (mode & 044) >> 2;
    hf_entry entry = {0};
    if (mode != hf_mode_in_other_group(mode))
        HF_TRY(look_at(&entry, context, path, arena, err));
    return add_restriction(context, (restriction){NULL, mode, entry.group}, err);
}

static hf_status note_directory(hf_context *context, const char *path, hf_arena *arena,
                                hf_error *err)
{
    hf_entry entry;
    HF_TRY(look_at(&entry, context, path, arena, err));
    int mode = 0700 | (entry.mode & 011) * 7;
    return mode == 0777 ? HF_OK
                        : add_restriction(context, (restriction){path, mode, entry.group}, err);
}

static hf_status note_path(hf_context *context, const char *path, int mode, hf_arena *arena,
                           hf_error *err)
{
    for (bool is_file = true;; is_file = false, path = hf_path_parent(arena, path)) {
        hf_status status = path ? add_path(context, path, err) : hf_fail_memory(err);
        if (status != HF_OK)
            return status == HF_END ? HF_OK : status;
        HF_TRY(is_file ? note_file(context, path, mode, arena, err)
                       : note_directory(context, path, arena, err));
    }
}

hf_status hf_origins_note(hf_context *context, const char *path, int mode, hf_error *err)
{
    hf_arena arena = {0};
    hf_status status = HF_OK;
    if (strcmp(path, "-") == 0)
        path = "/dev/stdin";
    for (; context && mode >= 0 && status == HF_OK; context = context->output_context) {
        if (context->notes_origins)
            status = note_path(context, hf_path_resolve(&arena, path), mode, &arena, err);
    }
    hf_arena_release(&arena);
    return status;
}

hf_status hf_origins_include(bool *included, hf_context *context, const char *path, hf_error *err)
{
    origins *known;
    HF_TRY(lock_origins(&known, context, err));
    path = hf_path_resolve(&known->arena, path);
    *included = path && tfind(path, &known->paths, compare_paths);
    return unlock_origins(known, hf_arena_check(&known->arena, err));
}

/* Two names of one HDFS count as two, which errs on the private side. */
hf_status hf_origins_narrow(int *mode, hf_context *context, const char *path, const char *group,
                            hf_error *err)
{
    if (!context->notes_origins)
        return HF_OK;
    origins *known;
    HF_TRY(lock_origins(&known, context, err));
    path = hf_path_resolve(&known->arena, path);
    for (size_t i = 0; path && i < known->restrictions.count; i++) {
        const restriction *each = &known->restrictions.items[i];
        if (!each->directory || !hf_path_below(path, each->directory))
            *mode &=
                same_group(each->group, group) ? each->mode : hf_mode_in_other_group(each->mode);
    }
    return unlock_origins(known, hf_arena_check(&known->arena, err));
}

/* ---- Encryption ---- */

hf_status hf_origins_note_encrypted(hf_context *context, hf_bytes family, hf_error *err)
{
    if (!context->notes_origins)
        return HF_OK;
    origins *known;
    HF_TRY(lock_origins(&known, context, err));
    if (known->said_clear)
        return unlock_origins(
            known, hf_fail_fix(err, HF_EUSAGE, "add --encrypt, or --no-encrypt",
                               "this input is encrypted, but the output was begun in the clear"));
    for (size_t i = 0; i < known->encrypted_families.count; i++) {
        if (hf_bytes_equal(known->encrypted_families.items[i], family))
            return unlock_origins(known, HF_OK);
    }
    family = hf_arena_copy(&known->arena, family);
    hf_status status = hf_arena_check(&known->arena, err);
    return unlock_origins(
        known, status < 0 ? status : HF_ARRAY_PUSH(&known->encrypted_families, family, err));
}

/* With a key, cells can go from one family to another. Without one, none was decrypted. */
hf_status hf_origins_are_encrypted(bool *encrypted, hf_context *context, hf_bytes family,
                                   hf_error *err)
{
    *encrypted = false;
    if (!context->notes_origins)
        return HF_OK;
    origins *known;
    HF_TRY(lock_origins(&known, context, err));
    for (size_t i = 0; i < known->encrypted_families.count; i++) {
        hf_bytes each = known->encrypted_families.items[i];
        *encrypted |= context->master_key.len || !each.len || hf_bytes_equal(each, family);
    }
    known->said_clear |= !*encrypted && context->master_key.len;
    return unlock_origins(known, HF_OK);
}

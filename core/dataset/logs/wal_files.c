#include "core/dataset/logs/wal_files.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/dataset/hbase_conf.h"

#define DIGITS "0123456789"

static const char *const log_directories[] = {"WALs", "oldWALs"};

static hf_status look_for_logs(bool *has_logs, hf_context *context, const char *root, hf_error *err)
{
    hf_arena arena = {0};
    hf_status status = HF_ENOTFOUND;
    for (size_t i = 0; i < HF_COUNT(log_directories) && status == HF_ENOTFOUND; i++) {
        hf_entry entry;
        const char *path = hf_path_join(&arena, root, log_directories[i]);
        status = path ? hf_stat(&entry, context, path, &arena, err) : hf_fail_memory(err);
        if (status == HF_OK && entry.is_dangling)
            status = hf_in_file(hf_fail_fix(err, HF_EIO,
                                            "give the directory that holds WALs with --wal-dir, or "
                                            "read the files alone with --no-wal",
                                            "the link to the logs leads nowhere"),
                                path, err);
    }
    hf_arena_release(&arena);
    *has_logs = status == HF_OK;
    return status == HF_ENOTFOUND ? HF_OK : status;
}

hf_status hf_fail_no_logs(const char *path, hf_error *err)
{
    return hf_in_file(hf_fail_fix(err, HF_EUSAGE,
                                  "name a table in a root directory that has WALs beside data, or "
                                  "give the directory that holds WALs with --wal-dir",
                                  "there are no write-ahead logs for this"),
                      path, err);
}

hf_status hf_log_root_of(const char **log_root, hf_context *context, const char *root,
                         const char *named, hf_arena *arena, hf_error *err)
{
    const char *directory = named;
    if (!named && root)
        HF_TRY(hf_hbase_log_directory(&directory, context, root, arena, err));
    bool has_logs = false;
    if (directory || root)
        HF_TRY(look_for_logs(&has_logs, context, directory ? directory : root, err));
    *log_root = !has_logs ? NULL : directory ? directory : root;
    if (has_logs || !directory)
        return HF_OK;
    return hf_in_file(hf_fail_fix(err, HF_EUSAGE,
                                  "give the directory that holds WALs with --wal-dir, or read the "
                                  "files alone with --no-wal",
                                  "%s has neither WALs nor oldWALs",
                                  named ? "--wal-dir" : "hbase.wal.dir"),
                      directory, err);
}

typedef struct {
    hf_wal_files *files;
    bool archived, of_meta;
    hf_arena *arena;
} log_listing;

/* hbase:meta has logs of its own, and so has the master. */
static bool is_wanted(const char *name, bool of_meta)
{
    bool of_master = strchr(name, '$') != NULL || hf_starts_with(name, "pv2-");
    return name[0] != '.' && name[0] != '_' && !of_master && hf_ends_with(name, ".meta") == of_meta;
}

static hf_status add_files(const log_listing *into, const char *directory, hf_listing listing,
                           hf_error *err)
{
    for (size_t i = 0; i < listing.count; i++) {
        const hf_entry *entry = &listing.items[i];
        if ((entry->kind != HF_ENTRY_FILE && !entry->is_dangling) ||
            !is_wanted(entry->name, into->of_meta))
            continue;
        hf_wal_file file = {hf_path_join(into->arena, directory, entry->name), entry->name,
                            entry->modified_ms, .archived = into->archived};
        HF_TRY(hf_arena_check(into->arena, err));
        HF_TRY(HF_ARRAY_PUSH(into->files, file, err));
    }
    return HF_OK;
}

hf_status hf_wal_files_list(hf_wal_files *files, hf_context *context, const char *log_root,
                            bool archived, bool of_meta, hf_arena *arena, hf_error *err)
{
    log_listing into = {files, archived, of_meta, arena};
    const char *top = hf_path_join(arena, log_root, log_directories[archived]);
    HF_TRY(hf_arena_check(arena, err));
    hf_listing servers;
    hf_status status = hf_list(&servers, context, top, arena, err);
    if (status < 0)
        return status == HF_ENOTFOUND ? HF_OK : status;
    HF_TRY(add_files(&into, top, servers, err));
    for (size_t i = 0; i < servers.count; i++) {
        if (servers.items[i].kind != HF_ENTRY_DIRECTORY)
            continue;
        const char *directory = hf_path_join(arena, top, servers.items[i].name);
        HF_TRY(hf_arena_check(arena, err));
        hf_listing logs;
        HF_TRY(hf_list(&logs, context, directory, arena, err));
        HF_TRY(add_files(&into, directory, logs, err));
    }
    return HF_OK;
}

bool hf_holds_recovered_edits(const hf_node *node)
{
    const char *digits = node->entry.name + (node->entry.name[0] == '-');
    return *digits && digits[strspn(digits, DIGITS)] == '\0' && node->entry.size > 0 &&
           !hf_node_is_directory(node);
}

hf_status hf_wal_files_add_recovered(hf_wal_files *files, const hf_dataset *table, hf_error *err)
{
    for (size_t i = 0; i < table->regions.count; i++) {
        const hf_region *region = &table->regions.items[i];
        for (size_t place = 0; place < HF_COUNT(region->recovered_edits); place++) {
            const hf_node *directory = region->recovered_edits[place];
            for (size_t j = 0; directory && j < directory->child_count; j++) {
                const hf_node *node = &directory->children[j];
                hf_wal_file file = {node->path, node->path, .region = region};
                if (hf_holds_recovered_edits(node))
                    HF_TRY(HF_ARRAY_PUSH(files, file, err));
            }
        }
    }
    return HF_OK;
}

/* The last part of the name that is all digits. A suffix such as .meta may follow it. */
static const char *time_in(const char *name)
{
    const char *found = NULL;
    for (const char *dot = name; (dot = strchr(dot, '.')) != NULL; dot++) {
        size_t digits = strspn(dot + 1, DIGITS);
        if (digits > 0 && (dot[1 + digits] == '.' || dot[1 + digits] == '\0'))
            found = dot + 1;
    }
    return found;
}

/* A log is named by its writer, and the time at which it was begun. */
static int64_t begun_ms(const char *name)
{
    const char *time = time_in(name);
    int64_t begun;
    return time && hf_parse_i64(&begun, hf_bytes_at(time, strspn(time, DIGITS))) ? begun : 0;
}

bool hf_wal_same_writer(const char *name, const char *other)
{
    const char *time = time_in(name), *other_time = time_in(other);
    return time && other_time &&
           hf_bytes_equal(hf_bytes_at(name, (size_t)(time - name)),
                          hf_bytes_at(other, (size_t)(other_time - other)));
}

/* A log that was listed in both places is in the archive by now. */
static int compare_files(const void *a, const void *b)
{
    const hf_wal_file *one = a;
    const hf_wal_file *other = b;
    int names = strcmp(one->name, other->name);
    return names != 0 ? names : other->archived - one->archived;
}

void hf_wal_files_settle(hf_wal_files *files)
{
    HF_ARRAY_SORT(files, compare_files);
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++) {
        const hf_wal_file *file = &files->items[i];
        hf_wal_file *before = kept ? &files->items[kept - 1] : NULL;
        if (before && strcmp(before->name, file->name) == 0)
            continue;
        if (before && !file->region && hf_wal_same_writer(before->name, file->name))
            before->next_begun_ms = begun_ms(file->name);
        files->items[kept++] = *file;
    }
    files->count = kept;
}

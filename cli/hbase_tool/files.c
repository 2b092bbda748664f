/* The files that the tool is asked for: paths as Hadoop takes them, or a region by its name. */
#include "cli/hbase_tool/tool.h"
#include "core/base/text.h"
#include "core/dataset/hbase_conf.h"
#include "core/schema/names.h"

#define ENCODED_NAME_LENGTH 32

hf_status tool_root(const char **root, const struct tool *tool, hf_error *err)
{
    *root = tool->root;
    return *root ? HF_OK
                 : hf_hbase_root_directory(root, tool->call->context, &tool->call->arena, err);
}

/* The length of a URL's scheme and authority; 0 for a plain path. */
static size_t origin_length(const char *path)
{
    size_t scheme = strcspn(path, ":/");
    if (!hf_starts_with(path + scheme, ":/"))
        return 0;
    return path[scheme + 2] == '/' ? scheme + 3 + strcspn(path + scheme + 3, "/") : scheme + 1;
}

/* Without empty, "." and needless ".." components, or an empty authority. */
static const char *hadoop_spelling(struct invocation *call, const char *path)
{
    hf_buffer text = {0};
    size_t origin = origin_length(path);
    hf_buffer_append(&text,
                     hf_bytes_at(path, origin - (origin && path[origin - 1] == '/' ? 2 : 0)));
    if (path[origin] == '/')
        hf_buffer_append_byte(&text, '/');
    size_t fixed = text.len;
    for (const char *at = path + origin; *at && !text.failed; at += strspn(at, "/")) {
        hf_bytes part = hf_bytes_at(at, strcspn(at, "/"));
        bool up = hf_bytes_equal(part, HF_LITERAL(".."));
        at += part.len;
        if (up && text.len > fixed) {
            do
                text.len--;
            while (text.len > fixed && text.ptr[text.len - 1] != '/');
        } else if (part.len > 0 && !hf_bytes_equal(part, HF_LITERAL("."))) {
            hf_buffer_append(&text, part);
            hf_buffer_append_byte(&text, '/');
            fixed = up ? text.len : fixed;
        }
    }
    if (text.len > 1 && text.ptr[text.len - 1] == '/')
        text.len--;
    return safe_text(call, keep_text(call, &text));
}

/* HBase looks for every plain path on its root's file system; a local file comes first here. */
static const char *whereabouts(const struct tool *tool, const char *path)
{
    struct invocation *call = tool->call;
    const char *root;
    hf_entry entry;
    hf_error failure;
    if (path[0] != '/' ||
        hf_stat(&entry, call->context, path, &call->arena, &failure) != HF_ENOTFOUND ||
        tool_root(&root, tool, &failure) < 0 || !hf_path_is_remote(root))
        return path;
    return hf_arena_printf(&call->arena, "%.*s%s", (int)origin_length(root), root, path);
}

static hf_status add_file(struct tool *tool, const char *path, hf_error *err)
{
    if (!path)
        return hf_fail_memory(err);
    struct tool_file file = {hadoop_spelling(tool->call, path), whereabouts(tool, path)};
    HF_TRY(hf_arena_check(&tool->call->arena, err));
    return HF_ARRAY_PUSH(&tool->files, file, err);
}

/* A name is "table,start key,id.encoded name."; before HBase 0.90, and for hbase:meta, a hash. */
static hf_status region_directory(const char **directory, const struct tool *tool, const char *name,
                                  hf_error *err)
{
    hf_arena *arena = &tool->call->arena;
    size_t length = strlen(name);
    hf_table_name table = hf_table_name_parse(hf_bytes_at(name, strcspn(name, ",")));
    if (strchr(name, ',') == strrchr(name, ',') || !hf_table_name_is_valid(table))
        return hf_fail_fix(err, HF_EUSAGE, "give TABLE,START,ID.ENCODED. as HBase shows it",
                           "%s is no region's full name", hf_show(hf_bytes_of(name)).text);
    const char *encoded;
    if (length > ENCODED_NAME_LENGTH + 2 && name[length - 1] == '.') {
        encoded = hf_arena_printf(arena, "%.*s", ENCODED_NAME_LENGTH,
                                  name + length - 1 - ENCODED_NAME_LENGTH);
    } else {
        int32_t hash = (int32_t)hf_bloom_hash(HF_HASH_JENKINS, hf_bytes_of(name), 0);
        encoded = hf_arena_printf(arena, "%lld", llabs(hash));
    }
    const char *root;
    HF_TRY(tool_root(&root, tool, err));
    HF_TRY(hf_arena_check(arena, err));
    *directory = hf_arena_printf(arena, "%s%s/data/%.*s/%.*s/%s", root[0] == '/' ? "file:" : "",
                                 root, HF_SPAN(table.namespace), HF_SPAN(table.qualifier), encoded);
    return hf_arena_check(arena, err);
}

static hf_status add_region(struct tool *tool, const char *name, hf_error *err)
{
    struct invocation *call = tool->call;
    const char *directory;
    HF_TRY(region_directory(&directory, tool, name, err));
    if (tool->given['v'])
        print(call, "region dir -> %s\n", hadoop_spelling(call, directory));
    hf_listing families, files;
    HF_TRY(hf_list(&families, call->context, directory, &call->arena, err));
    for (const hf_entry *family = families.items; families.count-- > 0; family++) {
        if (family->kind != HF_ENTRY_DIRECTORY || !hf_is_family_name(hf_bytes_of(family->name)))
            continue;
        const char *store = hf_path_join(&call->arena, directory, family->name);
        HF_TRY(hf_arena_check(&call->arena, err));
        HF_TRY(hf_list(&files, call->context, store, &call->arena, err));
        for (const hf_entry *file = files.items; files.count-- > 0; file++) {
            if (file->kind == HF_ENTRY_FILE && file->name[0] != '.')
                HF_TRY(add_file(tool, hf_path_join(&call->arena, store, file->name), err));
        }
    }
    if (!tool->given['v'])
        return HF_OK;
    print(call, "Number of region files found -> %zu\n", tool->files.count);
    for (size_t i = 0; i < tool->files.count; i++)
        print(call, "Found file[%zu] -> %s\n", i + 1, tool->files.items[i].name);
    return HF_OK;
}

hf_status tool_find_files(struct tool *tool, char *const *paths, size_t count, hf_error *err)
{
    if (tool->given['f'])
        HF_TRY(add_file(tool, tool->given['f'], err));
    if (tool->given['r'])
        HF_TRY(add_region(tool, tool->given['r'], err));
    for (size_t i = 0; i < count; i++)
        HF_TRY(add_file(tool, paths[i], err));
    return HF_OK;
}

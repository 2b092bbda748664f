/* The WebHDFS backend: entries, listings and permissions. */
#include "core/io/hdfs/webhdfs.h"

#include <stdio.h>

#include "core/base/text.h"

static const char *copy_member(hf_arena *arena, const json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    return text ? hf_arena_printf(arena, "%s", text) : NULL;
}

/* Reads all of a FileStatus but its names. */
static bool parse_version(hf_webhdfs_version *version, json_t *status)
{
    const char *type;
    json_int_t size, id = 0, modified = 0;
    if (json_unpack(status, "{s:s, s:I, s?I, s?I}", "type", &type, "length", &size, "fileId", &id,
                    "modificationTime", &modified) != 0 ||
        size < 0)
        return false;
    const char *mode = json_string_value(json_object_get(status, "permission"));
    *version = (hf_webhdfs_version){strcmp(type, "DIRECTORY") == 0, (uint64_t)size, id, modified,
                                    mode ? (int)(strtol(mode, NULL, 8) & 07777) : -1};
    return true;
}

static bool parse_entry(hf_entry *entry, json_t *status, hf_arena *arena)
{
    hf_webhdfs_version version;
    if (!parse_version(&version, status))
        return false;
    bool is_symlink = json_object_get(status, "symlink");
    *entry = (hf_entry){
        .name = copy_member(arena, status, "pathSuffix"),
        .kind = is_symlink             ? HF_ENTRY_OTHER
                : version.is_directory ? HF_ENTRY_DIRECTORY
                                       : HF_ENTRY_FILE,
        .is_symlink = is_symlink,
        .has_acl = json_is_true(json_object_get(status, "aclBit")),
        .size = version.size,
        .modified_ms = version.modified_ms,
        .mode = version.mode,
        .owner = copy_member(arena, status, "owner"),
        .group = copy_member(arena, status, "group"),
    };
    return true;
}

hf_status hf_webhdfs_version_get(hf_webhdfs_version *version, hf_context *context, const char *path,
                                 hf_http_request request, hf_error *err)
{
    json_t *reply;
    hf_webhdfs_call call = {path, "GETFILESTATUS", NULL, request};
    HF_TRY(hf_webhdfs_ask_json(&reply, context, &call, err));
    bool parsed = parse_version(version, json_object_get(reply, "FileStatus"));
    json_decref(reply);
    return parsed ? HF_OK : hf_webhdfs_fail_reply(call.operation, err);
}

static hf_status webhdfs_stat(hf_entry *entry, hf_context *context, const char *path,
                              hf_arena *arena, hf_error *err)
{
    json_t *reply;
    hf_webhdfs_call call = {.path = path, .operation = "GETFILESTATUS"};
    HF_TRY(hf_webhdfs_ask_json(&reply, context, &call, err));
    bool parsed = parse_entry(entry, json_object_get(reply, "FileStatus"), arena);
    json_decref(reply);
    return parsed ? HF_OK : hf_webhdfs_fail_reply(call.operation, err);
}

/* ---- Listings ---- */

static hf_status add_entries(hf_entries *entries, const json_t *holder, hf_arena *arena,
                             hf_error *err)
{
    const json_t *statuses = json_object_get(json_object_get(holder, "FileStatuses"), "FileStatus");
    if (!json_is_array(statuses))
        return hf_webhdfs_fail_reply("LISTSTATUS", err);
    for (size_t i = 0; i < json_array_size(statuses); i++) {
        hf_entry entry;
        bool parsed = parse_entry(&entry, json_array_get(statuses, i), arena);
        HF_TRY(hf_arena_check(arena, err));
        if (!parsed || !entry.name)
            return hf_webhdfs_fail_reply("LISTSTATUS", err);
        if (!*entry.name) /* a file lists as itself */
            return hf_fail(err, HF_EIO, "cannot list: Not a directory");
        HF_TRY(HF_ARRAY_PUSH(entries, entry, err));
    }
    return HF_OK;
}

/* HF_END after the last page. */
static hf_status list_page(hf_entries *entries, hf_context *context, const char *path,
                           hf_arena *arena, hf_error *err)
{
    const char *last = entries->count ? entries->items[entries->count - 1].name : NULL;
    hf_buffer parameters = {0};
    if (last) {
        hf_buffer_append_text(&parameters, "&startAfter=");
        hf_url_escape(&parameters, hf_bytes_of(last));
    }
    json_t *reply = NULL;
    hf_webhdfs_call call = {path, "LISTSTATUS_BATCH", hf_buffer_text(&parameters), {0}};
    hf_status status = hf_buffer_check(&parameters, err);
    if (status == HF_OK)
        status = hf_webhdfs_ask_json(&reply, context, &call, err);
    const json_t *listing = json_object_get(reply, "DirectoryListing");
    if (status == HF_OK)
        status = add_entries(entries, json_object_get(listing, "partialListing"), arena, err);
    const json_t *remaining = json_object_get(listing, "remainingEntries");
    if (status == HF_OK && !json_is_integer(remaining))
        status = hf_webhdfs_fail_reply(call.operation, err);
    bool more = json_integer_value(remaining) > 0;
    json_decref(reply);
    hf_buffer_release(&parameters);
    HF_TRY(status);

    if (!more)
        return HF_END;
    if (!entries->count || (last && strcmp(last, entries->items[entries->count - 1].name) == 0))
        return hf_fail(err, HF_EIO, "the listing does not move on from one page to the next");
    return HF_OK;
}

static hf_status webhdfs_list(hf_entries *entries, hf_context *context, const char *path,
                              hf_arena *arena, hf_error *err)
{
    hf_status status;
    while ((status = list_page(entries, context, path, arena, err)) == HF_OK)
        continue;
    if (status != HF_EUSAGE || entries->count)
        return status == HF_END ? HF_OK : status;

    /* Hadoop before 2.8 has no pages. */
    json_t *reply;
    hf_webhdfs_call call = {.path = path, .operation = "LISTSTATUS"};
    HF_TRY(hf_webhdfs_ask_json(&reply, context, &call, err));
    status = add_entries(entries, reply, arena, err);
    json_decref(reply);
    return status;
}

/* ---- Permissions ---- */

static hf_status webhdfs_allows(bool *allowed, hf_context *context, const char *path, int access,
                                hf_error *err)
{
    char parameters[sizeof "&fsaction=rwx"];
    snprintf(parameters, sizeof parameters, "&fsaction=%c%c%c", access & HF_ACCESS_READ ? 'r' : '-',
             access & HF_ACCESS_WRITE ? 'w' : '-', access & HF_ACCESS_SEARCH ? 'x' : '-');
    json_t *reply;
    hf_webhdfs_call call = {path, "CHECKACCESS", parameters, {0}};
    hf_status status = hf_webhdfs_ask_json(&reply, context, &call, err);
    *allowed = status == HF_OK;
    if (reply)
        status = hf_webhdfs_fail_reply(call.operation, err);
    json_decref(reply);
    /* A NameNode denies with a 403, and HttpFS with a 500. */
    return status == HF_EIO && hf_starts_with(err->message, "AccessControlException") ? HF_OK
                                                                                      : status;
}

/* An entry is KIND:NAME:rwx, after "default:" if it is only for what is made under it. */
static bool is_named_grant(const char *entry, int access)
{
    const char *rights = entry ? strrchr(entry, ':') : NULL;
    if (!rights || hf_starts_with(entry, "default:") || strstr(entry, "::"))
        return false;
    int granted = (strchr(rights, 'r') ? HF_ACCESS_READ : 0) |
                  (strchr(rights, 'w') ? HF_ACCESS_WRITE : 0) |
                  (strchr(rights, 'x') ? HF_ACCESS_SEARCH : 0);
    return (granted & access) == access;
}

static hf_status webhdfs_named_grant(const char **grant, hf_context *context, const char *path,
                                     int access, hf_arena *arena, hf_error *err)
{
    json_t *reply;
    hf_webhdfs_call call = {.path = path, .operation = "GETACLSTATUS"};
    HF_TRY(hf_webhdfs_ask_json(&reply, context, &call, err));
    const json_t *entries = json_object_get(json_object_get(reply, "AclStatus"), "entries");
    bool is_acl = json_is_array(entries);
    for (size_t i = 0; i < json_array_size(entries) && !*grant; i++) {
        const char *entry = json_string_value(json_array_get(entries, i));
        if (is_named_grant(entry, access))
            *grant = hf_arena_printf(arena, "%s", entry);
    }
    json_decref(reply);
    return is_acl ? hf_arena_check(arena, err) : hf_webhdfs_fail_reply(call.operation, err);
}

/* Only the cluster knows what it makes of a Kerberos name, and it tells through the home. */
static hf_status webhdfs_user(const char **user, hf_context *context, const char *path,
                              hf_arena *arena, hf_error *err)
{
    hf_hdfs *hdfs;
    json_t *reply;
    HF_TRY(hf_hdfs_find(&hdfs, context, path, err));
    hf_webhdfs_call call = {.path = hdfs->root, .operation = "GETHOMEDIRECTORY"};
    hf_status status = hf_webhdfs_ask_json(&reply, context, &call, err);
    const char *home = json_string_value(json_object_get(reply, "Path"));
    *user = home ? hf_path_name(arena, home) : hf_arena_printf(arena, "%s", hdfs->user);
    json_decref(reply);
    return status == HF_EUSAGE ? HF_OK : status; /* a gateway may lack the operation */
}

/* ---- Clusters ---- */

static hf_status webhdfs_check_cluster(hf_context *context, const char *path, hf_error *err)
{
    hf_hdfs *hdfs;
    return hf_hdfs_find(&hdfs, context, path, err);
}

/* A URL with an HTTP port does not tell. */
static const char *webhdfs_cluster_name(const char *path, const hf_hadoop_conf *conf,
                                        hf_arena *arena)
{
    hf_url url = hf_url_split(path);
    hf_name_nodes nodes;
    hf_error ignored;
    hf_name_nodes_find(&nodes, &url, conf, NULL, arena, &ignored);
    return nodes.name;
}

const hf_backend hf_webhdfs_backend = {
    .is_remote = true,
    .loader_moves_files = true,
    .check_cluster = webhdfs_check_cluster,
    .cluster_name = webhdfs_cluster_name,
    .stat = webhdfs_stat,
    .list = webhdfs_list,
    .allows = webhdfs_allows,
    .user = webhdfs_user,
    .named_grant = webhdfs_named_grant,
    .open = hf_webhdfs_open,
    .read = hf_webhdfs_read,
    .create = hf_webhdfs_create,
    .write = hf_webhdfs_write,
    .finish = hf_webhdfs_finish,
    .release = hf_webhdfs_release,
    .make_directory = hf_webhdfs_make_directory,
    .set_mode = hf_webhdfs_set_mode,
    .set_group = hf_webhdfs_set_group,
    .rename = hf_webhdfs_rename,
    .remove = hf_webhdfs_remove,
};

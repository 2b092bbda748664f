/* The WebHDFS backend: changes to the name space. */
#include <stdio.h>

#include "core/io/hdfs/webhdfs.h"
#include "core/io/output.h"

/* Some operations answer with no body, and others with {"boolean": ...}. */
typedef enum {
    SILENT,
    YES,
    NO,
} answer;

static hf_status ask(answer *said, hf_context *context, const hf_webhdfs_call *call, hf_error *err)
{
    json_t *reply;
    HF_TRY(hf_webhdfs_ask_json(&reply, context, call, err));
    const json_t *outcome = json_object_get(reply, "boolean");
    *said = !reply ? SILENT : json_is_true(outcome) ? YES : NO;
    bool is_known = !reply || json_is_boolean(outcome);
    json_decref(reply);
    return is_known ? HF_OK : hf_webhdfs_fail_reply(call->operation, err);
}

static hf_status fail_refused(const char *operation, hf_error *err)
{
    return hf_fail(err, HF_EIO, "the NameNode refused %s", operation);
}

static hf_status change(hf_context *context, const hf_webhdfs_call *call, answer wanted,
                        hf_error *err)
{
    answer said;
    HF_TRY(ask(&said, context, call, err));
    if (said == NO)
        return fail_refused(call->operation, err);
    return said == YES || said == wanted ? HF_OK : hf_webhdfs_fail_reply(call->operation, err);
}

hf_status hf_webhdfs_new_mode(hf_shown *parameters, hf_context *context, const char *path, int mode,
                              hf_error *err)
{
    hf_hdfs *hdfs;
    HF_TRY(hf_hdfs_find(&hdfs, context, path, err));
    snprintf(parameters->text, sizeof parameters->text, "&permission=%o&unmaskedpermission=%o",
             (unsigned)(mode & ~hdfs->umask), (unsigned)mode);
    return HF_OK;
}

hf_status hf_webhdfs_make_directory(hf_context *context, const char *path, int mode, hf_error *err)
{
    hf_shown modes;
    HF_TRY(hf_webhdfs_new_mode(&modes, context, path, mode, err));
    return change(context, &(hf_webhdfs_call){path, "MKDIRS", modes.text, {.method = "PUT"}}, YES,
                  err);
}

hf_status hf_webhdfs_set_mode(hf_context *context, const char *path, int mode, hf_error *err)
{
    hf_shown parameter;
    snprintf(parameter.text, sizeof parameter.text, "&permission=%o", (unsigned)mode);
    hf_webhdfs_call call = {path, "SETPERMISSION", parameter.text, {.method = "PUT"}};
    return change(context, &call, SILENT, err);
}

hf_status hf_webhdfs_set_group(hf_context *context, const char *path, const char *group,
                               hf_error *err)
{
    hf_buffer parameters = {0};
    hf_buffer_append_text(&parameters, "&group=");
    hf_url_escape(&parameters, hf_bytes_of(group));
    hf_webhdfs_call call = {path, "SETOWNER", hf_buffer_text(&parameters), {.method = "PUT"}};
    hf_status status =
        parameters.failed ? hf_fail_memory(err) : change(context, &call, SILENT, err);
    hf_buffer_release(&parameters);
    return status;
}

/* A no means that there was nothing to delete, which is so after a reply was lost, too. */
hf_status hf_webhdfs_remove(hf_context *context, const char *path, hf_error *err)
{
    answer said;
    hf_webhdfs_call call = {
        path, "DELETE", "&recursive=true", {.method = "DELETE", .tidying = true}};
    HF_TRY(ask(&said, context, &call, err));
    return said == SILENT ? hf_webhdfs_fail_reply(call.operation, err) : HF_OK;
}

/* ---- Renaming ---- */

/* As a rename does, its checks go on after a cancellation. */
static hf_status look_at(hf_webhdfs_version *version, hf_context *context, const char *path,
                         hf_error *err)
{
    return hf_webhdfs_version_get(version, context, path, (hf_http_request){.after_cancel = true},
                                  err);
}

static hf_status ask_to_rename(answer *said, hf_context *context, const char *from, const char *to,
                               bool replace, hf_error *err)
{
    hf_buffer destination = {0}, parameters = {0};
    hf_path_normalize(&destination, hf_url_split(to).path);
    hf_buffer_append_text(&parameters, "&destination=");
    hf_url_escape(&parameters, hf_buffer_bytes(&destination));
    hf_buffer_printf(&parameters, "&renameoptions=%s", replace ? "OVERWRITE" : "NONE");
    hf_webhdfs_call call = {
        from, "RENAME", hf_buffer_text(&parameters), {.method = "PUT", .after_cancel = true}};
    hf_status status = destination.failed || parameters.failed ? hf_fail_memory(err)
                                                               : ask(said, context, &call, err);
    hf_buffer_release(&destination);
    hf_buffer_release(&parameters);
    return status;
}

/* HttpFS ignores the options, and moves into a directory that is in the way. That is undone. */
static hf_status check_landing(hf_context *context, const char *from, const char *to,
                               const hf_webhdfs_version *moved, hf_arena *arena, hf_error *err)
{
    hf_webhdfs_version there;
    HF_TRY(look_at(&there, context, to, err));
    if (!there.is_directory || (moved->id && there.id == moved->id))
        return HF_OK;
    const char *inside = hf_path_join(arena, to, hf_path_name(arena, from));
    hf_status status = inside ? look_at(&there, context, inside, err) : hf_fail_memory(err);
    if (status == HF_ENOTFOUND && moved->is_directory)
        return HF_OK;
    answer said;
    HF_TRY(status);
    HF_TRY(ask_to_rename(&said, context, inside, from, false, err));
    return hf_fail(err, HF_EEXISTS, "already exists");
}

/* HF_END if HttpFS will not replace what is there. */
static hf_status rename_once(hf_context *context, const char *from, const char *to, bool replace,
                             hf_arena *arena, hf_error *err)
{
    hf_webhdfs_version moved, there;
    answer said = NO;
    HF_TRY(look_at(&moved, context, from, err));
    hf_status status = ask_to_rename(&said, context, from, to, replace, err);
    if (status == HF_OK && said != NO)
        return said == YES ? check_landing(context, from, to, &moved, arena, err) : HF_OK;

    /* A rename whose reply was lost fails when it is repeated, which libcurl may do unasked. */
    hf_error ignored;
    if (hf_is_fatal(status) || look_at(&there, context, to, &ignored) < 0)
        return status < 0 ? status : fail_refused("RENAME", err);
    if (moved.id && there.id == moved.id)
        return HF_OK;
    HF_TRY(status);
    return replace && !there.is_directory ? HF_END : hf_fail(err, HF_EEXISTS, "already exists");
}

/* The old file is moved aside, and goes only once the new one is in its place. */
static hf_status replace_in_steps(hf_context *context, const char *from, const char *to,
                                  hf_arena *arena, hf_error *err)
{
    const char *aside =
        hf_temporary_path(arena, hf_path_parent(arena, to), HF_TEMPORARY_PREFIX "old-");
    HF_TRY(aside ? rename_once(context, to, aside, false, arena, err) : hf_fail_memory(err));
    hf_error ignored;
    hf_status status = rename_once(context, from, to, false, arena, err);
    if (status == HF_OK)
        hf_webhdfs_remove(context, aside, &ignored);
    else if (rename_once(context, aside, to, false, arena, &ignored) < 0)
        hf_error_advise(err, "the file that was to be replaced is now %s", aside);
    return status;
}

hf_status hf_webhdfs_rename(hf_context *context, const char *from, const char *to, bool replace,
                            hf_error *err)
{
    hf_arena arena = {0};
    HF_TRY(hf_context_check(context, err));
    hf_status status = rename_once(context, from, to, replace, &arena, err);
    if (status == HF_END)
        status = replace_in_steps(context, from, to, &arena, err);
    hf_arena_release(&arena);
    return status;
}

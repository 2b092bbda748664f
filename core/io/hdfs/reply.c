/* The failures of WebHDFS, mostly Java's exceptions, as errors. */
#include <stdio.h>

#include "core/base/json.h"
#include "core/io/hdfs/webhdfs.h"
#include "core/io/path.h"

static const struct exception_meaning {
    const char *name;
    hf_status status;
    bool transient;
    const char *message; /* NULL: the server's */
    const char *fix;
} exception_meanings[] = {
    {"FileNotFoundException", HF_ENOTFOUND, false, "no such file or directory", ""},
    {"FileAlreadyExistsException", HF_EEXISTS, false, "already exists", ""},
    {"AccessControlException", HF_EIO, false, NULL,
     "act as another user (HADOOP_USER_NAME, or kinit), or change the owner or mode"},
    {"StandbyException", HF_EIO, true, "this NameNode is a standby", HF_STANDBY_ADVICE},
    {"ObserverRetryOnActiveException", HF_EIO, true, NULL, ""},
    {"RetriableException", HF_EIO, true, NULL, ""},
    {"SafeModeException", HF_EIO, true, NULL, "wait until the NameNode has left safe mode"},
    {"IllegalArgumentException", HF_EUSAGE, false, NULL, ""},
    /* HttpFS answers these with a 500, which would pass for an outage. */
    {"ParentNotDirectoryException", HF_EIO, false, NULL, ""},
    {"DSQuotaExceededException", HF_EIO, false, NULL, ""},
    {"NSQuotaExceededException", HF_EIO, false, NULL, ""},
    {"AuthorizationException", HF_EIO, false, NULL, ""},
};

static hf_shown show_without_token(const char *text, const char *url)
{
    char token[2048] = "";
    const char *parameter = strstr(url, HF_DELEGATION_PARAMETER);
    if (parameter) {
        parameter += strlen(HF_DELEGATION_PARAMETER);
        snprintf(token, sizeof token, "%.*s", (int)strcspn(parameter, "&"), parameter);
    }
    return hf_show_reply(hf_bytes_of(text), (const char *const[]){token}, 1);
}

static hf_status fail_with_exception(hf_http_response *response, const char *name,
                                     const char *message, const char *url, hf_error *err)
{
    hf_error_set(err, HF_EIO, NULL, -1, "%s: %s", show_without_token(name, url).text,
                 show_without_token(message, url).text);
    for (size_t i = 0; i < HF_COUNT(exception_meanings); i++) {
        const struct exception_meaning *meaning = &exception_meanings[i];
        /* An exception often comes wrapped in a more general one. */
        if (strcmp(name, meaning->name) != 0 &&
            !(meaning->transient && strstr(message, meaning->name)))
            continue;
        if (meaning->message)
            hf_error_set(err, meaning->status, NULL, -1, "%s", meaning->message);
        hf_error_advise(err, "%s", meaning->fix);
        err->status = meaning->status;
        response->transient = meaning->transient;
    }
    return hf_error_status(err);
}

static hf_status fail_with_status(const hf_http_response *response, const char *url, hf_error *err)
{
    hf_shown origin = hf_show(hf_url_origin(url));
    if (response->status == 401)
        return hf_fail_fix(err, HF_EIO, "if the cluster uses Kerberos, get a ticket with kinit",
                           "%s does not accept us without valid credentials (HTTP 401)",
                           origin.text);
    if (response->status == 404)
        return hf_fail_fix(err, HF_EIO, "use the NameNode's HTTP port, not its RPC port",
                           "%s does not serve WebHDFS (HTTP 404)", origin.text);
    return hf_fail(err, HF_EIO, "%s answered with HTTP %ld", origin.text, response->status);
}

hf_status hf_webhdfs_check_reply(hf_status status, hf_http_response *response, const char *url,
                                 hf_error *err)
{
    if (status < 0 || hf_http_succeeded(response))
        return status;
    const char *name, *message = "";
    json_t *reply;
    HF_TRY(hf_json_parse(&reply, hf_buffer_bytes(&response->body), 0, NULL, err));
    if (json_unpack(reply, "{s:{s:s}}", "RemoteException", "exception", &name) == 0) {
        json_unpack(reply, "{s:{s:s}}", "RemoteException", "message", &message);
        status = fail_with_exception(response, name, message, url, err);
    } else {
        status = fail_with_status(response, url, err);
    }
    json_decref(reply);
    return status;
}

hf_status hf_webhdfs_fail_reply(const char *operation, hf_error *err)
{
    return hf_fail(err, HF_EIO, "the reply to %s is not one that WebHDFS gives", operation);
}

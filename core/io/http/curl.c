#include "core/io/http/curl.h"

#include <dlfcn.h>

#include "core/base/library.h"

#define PLACE(name) {"curl_" #name, offsetof(struct hf_curl, name)},

struct hf_curl hf_curl;

static hf_status load(hf_error *err)
{
    static const hf_function_place places[] = {HF_CURL_FUNCTIONS(PLACE)};
    struct hf_curl found;
    void *library = dlopen("libcurl.so.4", RTLD_LAZY | RTLD_LOCAL);
    if (!library || hf_library_find(&found, library, places, HF_COUNT(places)) < HF_COUNT(places))
        return hf_fail_fix(err, HF_EUNSUPPORTED, "install libcurl 7.66 or later",
                           "HDFS, S3 and search engines are reached through libcurl: %s",
                           dlerror());
    CURLcode started = found.global_init(CURL_GLOBAL_DEFAULT);
    if (started != CURLE_OK)
        return hf_fail(err, HF_EIO, "cannot start libcurl: %s", found.easy_strerror(started));
    hf_curl = found;
    return HF_OK;
}

hf_status hf_curl_start(hf_error *err)
{
    static atomic_bool is_loaded;
    return hf_library_load_once(&is_loaded, load, err);
}

/* libcurl is loaded when it is first needed: its thirty libraries would double every start. */
#ifndef HF_IO_HTTP_CURL_H
#define HF_IO_HTTP_CURL_H

#include <curl/curl.h>

#include "core/base/error.h"

/* clang-format off */
#define HF_CURL_FUNCTIONS(X) \
    X(easy_cleanup) X(easy_getinfo) X(easy_init) X(easy_pause) \
    X(easy_setopt) X(easy_strerror) X(getdate) X(global_init) \
    X(multi_add_handle) X(multi_cleanup) X(multi_info_read) X(multi_init) \
    X(multi_perform) X(multi_poll) X(multi_remove_handle) X(slist_append) \
    X(slist_free_all)
/* clang-format on */

#define HF_CURL_MEMBER(name) __typeof__(curl_##name) *name;
/* Filled by the first hf_curl_start that succeeds. */
extern struct hf_curl {
    HF_CURL_FUNCTIONS(HF_CURL_MEMBER)
} hf_curl;

hf_status hf_curl_start(hf_error *err);

#endif

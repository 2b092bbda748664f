/* Taking paths apart, for the backends. As in Hadoop, a % in a path is just a character. */
#ifndef HF_IO_PATH_H
#define HF_IO_PATH_H

#include "core/io/io.h"

/* SCHEME://AUTHORITY/PATH. Of a plain local path, only `path` is set. */
typedef struct {
    hf_bytes scheme, authority;
    const char *path;
} hf_url;

hf_url hf_url_split(const char *text);
bool hf_url_has_scheme(const hf_url *url, const char *scheme);
/* For what a path's storage is like. That of an unknown scheme is remote, and lacks all else. */
const struct hf_backend *hf_backend_of(const char *path);
/* Whether it is a host or a bucket, perhaps with a port, and nothing else. */
bool hf_authority_is_plain(hf_bytes authority);

/* How a WebHDFS URL carries its token. */
#define HF_DELEGATION_PARAMETER "delegation="

/* What the kernel should be given for a local path or a file: URL. */
const char *hf_path_local(const char *path);
/* What follows the directory and a slash in the path, or NULL. They must be spelt alike. */
const char *hf_path_below(const char *path, const char *directory);
/* Whether joining this name to a directory gives a path directly inside it. */
bool hf_name_is_safe(const char *name);
/* Appends the components, each after a slash, with "." and ".." worked out. Nothing for the top. */
void hf_path_normalize(hf_buffer *out, const char *path);

#endif

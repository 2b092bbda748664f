/* The schemes that a path may have. Nothing else says which storage one stands for. */
#ifndef HF_IO_SCHEMES_H
#define HF_IO_SCHEMES_H

#include "core/base/bytes.h"

typedef struct {
    const char *name;
    const struct hf_backend *backend; /* the schemes of one backend name the same places */
    const char *hadoop_name;          /* if Hadoop's commands know it by another */
    bool may_lack_host;               /* which Hadoop prints as NAME:/PATH */
} hf_scheme;

/* The first is that of a plain path. */
extern const hf_scheme hf_schemes[];
extern const size_t hf_scheme_count;

/* In any letter case, or empty for a plain path. An unknown one has no name, and can do nothing. */
const hf_scheme *hf_scheme_find(hf_bytes name);

#endif

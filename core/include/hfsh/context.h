/* The threads, limits and secrets that readers and writers share. */
#ifndef HFSH_CONTEXT_H
#define HFSH_CONTEXT_H

#include <hfsh/cell.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hf_context hf_context;

/* A zero field takes its default. */
typedef struct {
    unsigned threads;      /* default: one for each core */
    size_t memory;         /* for sorting; default 512 MiB */
    size_t max_block_size; /* a block that claims more is refused; default 512 MiB */
    hf_bytes master_key;   /* for encrypted files; copied */
    hf_bytes dictionary;   /* for ZSTD; copied */
} hf_context_options;

/* options may be NULL. Threads may share a context. It must outlive all that is made with it. */
HF_API hf_status hf_context_create(hf_context **out, const hf_context_options *options,
                                   hf_error *err);
/* Makes work under this context fail with HF_ECANCELLED. Safe in a signal handler. */
HF_API void hf_context_cancel(hf_context *context);
HF_API void hf_context_free(hf_context *context);

#ifdef __cplusplus
}
#endif

#endif

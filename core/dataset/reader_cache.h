/* Open readers, shared between threads. Only a bounded number stay open while nobody uses them. */
#ifndef HF_DATASET_READER_CACHE_H
#define HF_DATASET_READER_CACHE_H

#include "core/base/context.h"

typedef struct hf_reader_cache hf_reader_cache;

hf_status hf_reader_cache_create(hf_reader_cache **out, hf_error *err);
hf_status hf_reader_cache_borrow(const hf_reader **out, hf_reader_cache *cache, hf_context *context,
                                 const char *path, hf_error *err);
/* Takes NULL too. */
void hf_reader_cache_return(hf_reader_cache *cache, const hf_reader *reader);
void hf_reader_cache_free(hf_reader_cache *cache);

#endif

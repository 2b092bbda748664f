#include "core/dataset/reader_cache.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <sys/queue.h>

#include "core/hfile/read/reader.h"

#define MAX_IDLE_READERS 256
/* Only those used last keep a leaf of their index. */
#define IDLE_READERS_WITH_LEAF 16

typedef struct cached {
    const char *path;
    hf_reader *reader;
    size_t borrowers;
    TAILQ_ENTRY(cached) idle_link;
    char path_storage[];
} cached;

struct hf_reader_cache {
    pthread_mutex_t lock;
    void *by_path, *by_reader;             /* search trees over the same entries */
    TAILQ_HEAD(idle_readers, cached) idle; /* the longest idle first */
    size_t idle_count;
};

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const cached *)a)->path, ((const cached *)b)->path);
}

static int compare_readers(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)((const cached *)a)->reader;
    uintptr_t right = (uintptr_t)((const cached *)b)->reader;
    return (left > right) - (left < right);
}

static void free_cached(void *item)
{
    cached *ended = item;
    if (ended)
        hf_reader_free(ended->reader);
    free(ended);
}

static void leave_cached(void *item)
{
    (void)item;
}

hf_status hf_reader_cache_create(hf_reader_cache **out, hf_error *err)
{
    hf_reader_cache *cache = calloc(1, sizeof *cache);
    if (!cache)
        return hf_fail_memory(err);
    pthread_mutex_init(&cache->lock, NULL);
    TAILQ_INIT(&cache->idle);
    *out = cache;
    return HF_OK;
}

/* Under the lock. */
static const hf_reader *lend_known(hf_reader_cache *cache, const char *path)
{
    cached *const *found = tfind(&(cached){.path = path}, &cache->by_path, compare_paths);
    if (!found)
        return NULL;
    if ((*found)->borrowers++ == 0) {
        TAILQ_REMOVE(&cache->idle, *found, idle_link);
        cache->idle_count--;
    }
    return (*found)->reader;
}

/* Under the lock. */
static bool insert(hf_reader_cache *cache, cached *added)
{
    if (!tsearch(added, &cache->by_path, compare_paths))
        return false;
    if (tsearch(added, &cache->by_reader, compare_readers))
        return true;
    tdelete(added, &cache->by_path, compare_paths);
    return false;
}

hf_status hf_reader_cache_borrow(const hf_reader **out, hf_reader_cache *cache, hf_context *context,
                                 const char *path, hf_error *err)
{
    pthread_mutex_lock(&cache->lock);
    *out = lend_known(cache, path);
    pthread_mutex_unlock(&cache->lock);
    if (*out)
        return HF_OK;

    size_t path_size = strlen(path) + 1;
    cached *opened = calloc(1, sizeof *opened + path_size);
    if (!opened)
        return hf_fail_memory(err);
    opened->path = memcpy(opened->path_storage, path, path_size);
    opened->borrowers = 1;
    hf_status status = hf_reader_open(&opened->reader, context, path, err);
    if (status < 0) {
        free(opened);
        return status;
    }

    /* Another thread may have opened it meanwhile. */
    pthread_mutex_lock(&cache->lock);
    *out = lend_known(cache, path);
    if (!*out && insert(cache, opened)) {
        *out = opened->reader;
        opened = NULL;
    }
    pthread_mutex_unlock(&cache->lock);
    free_cached(opened);
    return *out ? HF_OK : hf_fail_memory(err);
}

void hf_reader_cache_return(hf_reader_cache *cache, const hf_reader *reader)
{
    if (!reader)
        return;
    cached wanted = {.reader = (hf_reader *)reader};
    cached *evicted = NULL;
    pthread_mutex_lock(&cache->lock);
    cached *returned = *(cached **)tfind(&wanted, &cache->by_reader, compare_readers);
    if (--returned->borrowers == 0) {
        TAILQ_INSERT_TAIL(&cache->idle, returned, idle_link);
        cache->idle_count++;
        const cached *older = returned;
        for (size_t i = 0; older && i < IDLE_READERS_WITH_LEAF; i++)
            older = TAILQ_PREV(older, idle_readers, idle_link);
        if (older)
            hf_index_node_free(atomic_exchange(&older->reader->last_node, NULL));
    }
    if (cache->idle_count > MAX_IDLE_READERS) {
        evicted = TAILQ_FIRST(&cache->idle);
        TAILQ_REMOVE(&cache->idle, evicted, idle_link);
        cache->idle_count--;
        tdelete(evicted, &cache->by_path, compare_paths);
        tdelete(evicted, &cache->by_reader, compare_readers);
    }
    pthread_mutex_unlock(&cache->lock);
    free_cached(evicted);
}

void hf_reader_cache_free(hf_reader_cache *cache)
{
    if (!cache)
        return;
    tdestroy(cache->by_reader, leave_cached);
    tdestroy(cache->by_path, free_cached);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

/* The index itself: what the server says of it, and the calls that make or change it. */
#ifndef HF_OPS_SYNC_INDEX_H
#define HF_OPS_SYNC_INDEX_H

#include "core/ops/sync/server.h"

/* {0} is an index that does not exist. The strings are never NULL in one that does. */
typedef struct {
    size_t count;     /* of the indexes that the name stands for; the rest is of the first */
    const char *name; /* its own, where we know it by an alias */
    const char *uuid;
    const char *history; /* "" until it is restored from a snapshot, and new each time */
    int64_t made_by;     /* the engine's number for the release that created it, or 0 */

    bool is_alias, is_data_stream;
    bool shows_part;     /* a search through the alias leaves documents out */
    const char *routing; /* that the alias gives to what is written through it, or "" */

    json_t *mappings;       /* NULL unless they were asked for */
    bool ignores_malformed; /* a field that does not say so itself */
    json_t *reply;          /* holds all of the above */
} hf_index_facts;

/* Replaces what `facts` held. */
hf_status hf_index_look_up(hf_index_facts *facts, hf_server *server, bool with_mappings,
                           hf_error *err);
void hf_index_facts_release(hf_index_facts *facts);

/* These two take the JSON over, and NULL for a lack of memory. HF_END if it has just been made. */
hf_status hf_index_create(hf_server *server, json_t *definition, hf_error *err);
hf_status hf_index_change_mapping(hf_server *server, json_t *change, hf_error *err);

/* ---- version.c ---- */

#define HF_LEAST_ENGINE "sync needs OpenSearch, or Elasticsearch 7.0 or later"

/*
 * HF_EUSAGE for an older one, and HF_END if nothing tells. `remembers` is for a run that relies on
 * what it has sent before, and so has to see that an index was restored.
 */
hf_status hf_version_check(hf_server *server, const hf_index_facts *index, bool remembers,
                           hf_error *err);

#endif

/* The names of tables, regions, families and store files, by HBase's own patterns. */
#ifndef HF_SCHEMA_NAMES_H
#define HF_SCHEMA_NAMES_H

#include "core/base/arena.h"

#define HF_DEFAULT_NAMESPACE HF_LITERAL("default")
/* Where a family's directory keeps the files that a split of logs has made. */
#define HF_RECOVERED_HFILES "recovered.hfiles"

/* The arguments for %.*s, to put a name that has been checked into a path. */
#define HF_SPAN(name) (int)(name).len, (const char *)(name).ptr

typedef struct {
    hf_bytes namespace, qualifier;
} hf_table_name;

/* "name" or "namespace:name", which the result borrows. */
hf_table_name hf_table_name_parse(hf_bytes text);
/* The reverse, without the default namespace. NULL if the arena fails. */
const char *hf_table_name_text(hf_arena *arena, hf_table_name name);
bool hf_table_name_is_valid(hf_table_name name);

/* The parts are slices of the name, and empty where it has none. */
typedef struct {
    hf_bytes file;   /* the HFile at the end of any link and reference */
    hf_bytes parent; /* a reference: the region that holds the file, or the link to it */
    hf_table_name link_table;
    hf_bytes link_region;
    bool is_hfile;     /* hex digits, then perhaps _SeqId_N_ or _del */
    bool is_reference; /* such a name or a link's, a dot and anything */
    bool is_link;      /* [namespace=]table=region-file; with is_reference, a reference to a link */
} hf_store_name;

hf_store_name hf_store_name_parse(const char *name);
/* Whether a store opens a plain HFile of this name: an HFile's, or a MOB file's. */
bool hf_is_store_file_name(const char *name);
/* Whether it is a .NAME.crc, which Hadoop keeps beside a local file. */
bool hf_is_sidecar_name(const char *name);
/* The N of a name that holds _SeqId_N_, as a bulk load leaves it. */
bool hf_store_name_seqid(int64_t *seqid, const char *name);
/* Whether HBase allows a family of this name. */
bool hf_is_family_name(hf_bytes name);
/* Whether a directory of a table is named as a region is. */
bool hf_is_region_name(const char *name);
/* Whether it is named by an MD5, as all but hbase:meta and the oldest are. */
bool hf_is_hashed_region_name(const char *name);

#endif

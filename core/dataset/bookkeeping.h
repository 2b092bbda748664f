/* What HBase, Hadoop and hfsh keep beside the data, or leave behind when they do not finish. */
#ifndef HF_DATASET_BOOKKEEPING_H
#define HF_DATASET_BOOKKEEPING_H

#include "core/dataset/tree.h"

/* Where a job keeps what it has not committed, and the loader the halves of a file. */
#define HF_UNCOMMITTED_DIRECTORY "_temporary"
#define HF_HALVES_DIRECTORY ".tmp"
/* Where `restore` records the state of the table that its directory is for. */
#define HF_RESTORE_RECORD "_RESTORE"

/* By the name of a file or directory alone, in a table or anywhere else. */
bool hf_is_bookkeeping(const char *name);
bool hf_is_unfinished(const char *name);

/* Whether it is what a job leaves beside its HFiles: _SUCCESS, _RESTORE, or a true .crc file. */
bool hf_node_is_bookkeeping(const hf_node *node);

#endif

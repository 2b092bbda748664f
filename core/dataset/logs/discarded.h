/*
 * Edits that HBase has thrown away, though a log still has them. A table that is dropped and
 * cloned, or a region that is truncated, comes back under the same name and with lower sequence
 * ids, so only the order of events tells: nothing from before a region's last opening or closing is
 * in memory.
 */
#ifndef HF_DATASET_LOGS_DISCARDED_H
#define HF_DATASET_LOGS_DISCARDED_H

#include "core/dataset/logs/wal_tail.h"

/*
 * Rewinds the tails, which are in the order of their names, that took such edits, so that another
 * reading skips them; *rewound says whether any did. Fails with HF_TABLE_CHANGING if the logs know
 * of files that the table's listing missed.
 */
hf_status hf_find_discarded(bool *rewound, hf_wal_tail *tails, size_t count,
                            const hf_dataset *table, hf_error *err);

#endif

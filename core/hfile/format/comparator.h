/* The comparator classes that a file can name: the order of each, and which releases know it. */
#ifndef HF_HFILE_FORMAT_COMPARATOR_H
#define HF_HFILE_FORMAT_COMPARATOR_H

#include "core/cell/cell.h"

/* The two names that HBase 1.x, 2.x and 3.x all load. */
#define HF_CELL_COMPARATOR "org.apache.hadoop.hbase.KeyValue$KVComparator"
#define HF_META_COMPARATOR "org.apache.hadoop.hbase.KeyValue$MetaComparator"

hf_order hf_comparator_order(hf_bytes class_name);
/* Whether the last release of HBase 1, 2 or 3 opens a file with this name, as it is shipped. */
bool hf_comparator_loads_in(hf_bytes class_name, unsigned hbase_major);
/* Whether only 2.6 and later do, among the releases of HBase 2. */
bool hf_comparator_needs_2_6(hf_bytes class_name);
/* "cell", "meta", "root", "raw" or "unknown". */
const char *hf_order_name(hf_order order);

#endif

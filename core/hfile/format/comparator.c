#include "core/hfile/format/comparator.h"

#define PACKAGE "org.apache.hadoop.hbase."

enum {
    IN_1 = 1 << 1,
    IN_2 = 1 << 2,
    IN_3 = 1 << 3,
    NOT_BEFORE_2_6 = 1 << 4,
};

static const struct comparator {
    const char *name;
    hf_order order;
    unsigned releases;
} comparators[] = {
    {HF_CELL_COMPARATOR, HF_ORDER_CELL, IN_1 | IN_2 | IN_3},
    {PACKAGE "KeyValue$KeyComparator", HF_ORDER_CELL, IN_1 | IN_2},
    {PACKAGE "InnerStoreCellComparator", HF_ORDER_CELL, IN_2 | IN_3 | NOT_BEFORE_2_6},
    {PACKAGE "CellComparatorImpl", HF_ORDER_CELL, IN_1 | IN_2 | IN_3},
    {PACKAGE "CellComparator", HF_ORDER_CELL, IN_2 | IN_3},
    {HF_META_COMPARATOR, HF_ORDER_META, IN_1 | IN_2 | IN_3},
    {PACKAGE "KeyValue$MetaKeyComparator", HF_ORDER_META, IN_1 | IN_2},
    {PACKAGE "MetaCellComparator", HF_ORDER_META, IN_2 | IN_3},
    {PACKAGE "CellComparator$MetaCellComparator", HF_ORDER_META, IN_2 | IN_3},
    {PACKAGE "CellComparatorImpl$MetaCellComparator", HF_ORDER_META, IN_2 | IN_3},
    {PACKAGE "KeyValue$RootKeyComparator", HF_ORDER_ROOT, 0},
    {PACKAGE "util.Bytes$ByteArrayComparator", HF_ORDER_RAW, IN_1 | IN_2},
    {PACKAGE "KeyValue$RawBytesComparator", HF_ORDER_RAW, IN_1 | IN_2},
    /* HBase takes a trailer that names none for the usual one. */
    {"", HF_ORDER_CELL, IN_1 | IN_2 | IN_3},
};

static struct comparator find(hf_bytes class_name)
{
    for (size_t i = 0; i < HF_COUNT(comparators); i++) {
        if (hf_bytes_equal(class_name, hf_bytes_of(comparators[i].name)))
            return comparators[i];
    }
    return (struct comparator){.order = HF_ORDER_UNKNOWN};
}

hf_order hf_comparator_order(hf_bytes class_name)
{
    return find(class_name).order;
}

bool hf_comparator_loads_in(hf_bytes class_name, unsigned hbase_major)
{
    return hbase_major <= 3 && (find(class_name).releases >> hbase_major & 1);
}

bool hf_comparator_needs_2_6(hf_bytes class_name)
{
    return find(class_name).releases & NOT_BEFORE_2_6;
}

const char *hf_order_name(hf_order order)
{
    static const char *const names[] = {
        [HF_ORDER_CELL] = "cell", [HF_ORDER_META] = "meta",       [HF_ORDER_ROOT] = "root",
        [HF_ORDER_RAW] = "raw",   [HF_ORDER_UNKNOWN] = "unknown",
    };
    return names[order];
}

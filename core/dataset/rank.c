#include "core/dataset/rank.h"

hf_tie_break hf_rank_decided_by(const hf_file_rank *a, const hf_file_rank *b)
{
    if (a->seqid != b->seqid)
        return HF_TIE_SEQUENCE_ID;
    if (a->size != b->size)
        return HF_TIE_SMALLER_FILE;
    return a->bulkload_time != b->bulkload_time ? HF_TIE_LOAD_TIME : HF_TIE_NAME;
}

int hf_rank_compare(const hf_file_rank *a, const hf_file_rank *b)
{
    switch (hf_rank_decided_by(a, b)) {
    case HF_TIE_SEQUENCE_ID:
        return a->seqid > b->seqid ? -1 : 1;
    case HF_TIE_SMALLER_FILE:
        return a->size < b->size ? -1 : 1;
    case HF_TIE_LOAD_TIME:
        return a->bulkload_time > b->bulkload_time ? -1 : 1;
    default:
        return strcmp(b->name, a->name) != 0 ? strcmp(b->name, a->name) : strcmp(b->path, a->path);
    }
}

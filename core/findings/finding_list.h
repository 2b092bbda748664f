/* Findings as they are collected: one for each kind and path, with its repeats counted. */
#ifndef HF_FINDINGS_FINDING_LIST_H
#define HF_FINDINGS_FINDING_LIST_H

#include "core/base/arena.h"
#include "core/base/array.h"
#include "core/findings/findings.h"

typedef struct {
    const hf_finding_kind *kind;
    hf_severity severity;
    const char *path;
    int64_t offset;      /* of the first occurrence, or -1 */
    uint64_t count;      /* of occurrences: cells, blocks or files, as the message says */
    const char *message; /* describes the first */
    const char *command; /* a fix that can be pasted into a shell, or NULL */
} hf_finding;

/* What a finding means, and what to do about it. */
typedef struct {
    const char *effect, *fix;
    const char *said; /* HBase's message, or NULL for the kind's likeliest */
} hf_advice;

/* {0} is an empty list. A failed allocation is remembered, so ask hf_finding_list_check once. */
typedef struct {
    hf_finding *items;
    size_t count, capacity;
    HF_ARRAY(struct hf_own_advice) advice;
    hf_arena arena;
} hf_finding_list;

/*
 * Adds a finding of the severity that its kind has in a load, copying the message and borrowing the
 * path. If the latest findings are about the same path and one is of this kind, only its count
 * rises. The result is valid until the next addition, and NULL if memory runs out.
 */
hf_finding *hf_found(hf_finding_list *list, const char *id, const char *path, int64_t offset,
                     uint64_t count, const char *format, ...) HF_PRINTF(6, 7);
/* The same for a failure that is the data's fault. */
hf_finding *hf_found_error(hf_finding_list *list, const char *path, const hf_error *error);
/* The same for a finding of another list, whose severity and command it keeps. */
hf_finding *hf_found_again(hf_finding_list *list, const hf_finding *finding);

/* Gives a finding words of its own, which are borrowed. A NULL leaves its kind's. */
void hf_advise(hf_finding_list *list, const hf_finding *finding, hf_advice advice);
/* For a finding of a settled list. Returns whether it has words of its own. */
bool hf_advice_of(hf_advice *advice, const hf_finding_list *list, const hf_finding *finding);
/* What HBase says of it, or no bytes. */
hf_bytes hf_hbase_message_of(const hf_finding *finding, const hf_advice *advice);

/* The first finding with this id, or with one of these properties; or NULL. */
const hf_finding *hf_finding_list_find(const hf_finding_list *list, const char *id);
const hf_finding *hf_finding_list_with(const hf_finding_list *list, unsigned properties);
/* Joins all repeats, and sorts: the worst first, then by kind and path. */
void hf_finding_list_settle(hf_finding_list *list);
void hf_finding_list_clear(hf_finding_list *list);
void hf_finding_list_release(hf_finding_list *list);

static inline hf_status hf_finding_list_check(const hf_finding_list *list, hf_error *err)
{
    return hf_arena_check(&list->arena, err);
}

#endif

#include "core/findings/finding_list.h"

#include <assert.h>

#include "core/base/buffer.h"
#include "core/findings/messages.h"

struct hf_own_advice {
    const hf_finding_kind *kind;
    const char *path;
    hf_advice advice;
};

static hf_finding *latest_like(hf_finding_list *list, const hf_finding_kind *kind, const char *path)
{
    for (size_t i = list->count; i > 0 && strcmp(list->items[i - 1].path, path) == 0; i--) {
        if (list->items[i - 1].kind == kind)
            return &list->items[i - 1];
    }
    return NULL;
}

hf_finding *hf_found_again(hf_finding_list *list, const hf_finding *finding)
{
    hf_finding *earlier = latest_like(list, finding->kind, finding->path);
    if (earlier && earlier->severity == finding->severity) {
        earlier->count += finding->count;
        return earlier;
    }
    hf_finding copy = *finding;
    copy.message = hf_arena_printf(&list->arena, "%s", finding->message);
    if (finding->command)
        copy.command = hf_arena_printf(&list->arena, "%s", finding->command);
    hf_error ignored;
    if (list->arena.failed || HF_ARRAY_PUSH(list, copy, &ignored) < 0) {
        list->arena.failed = true;
        return NULL;
    }
    return &list->items[list->count - 1];
}

hf_finding *hf_found(hf_finding_list *list, const char *id, const char *path, int64_t offset,
                     uint64_t count, const char *format, ...)
{
    const hf_finding_kind *kind = hf_finding_kind_of(id);
    assert(kind);
    hf_buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    hf_buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    hf_finding finding = {kind, kind->in_load, path, offset, count, hf_buffer_text(&message), NULL};
    list->arena.failed |= message.failed;
    hf_finding *added = hf_found_again(list, &finding);
    hf_buffer_release(&message);
    return added;
}

hf_finding *hf_found_error(hf_finding_list *list, const char *path, const hf_error *error)
{
    const char *id = hf_finding_kind_of(error->id) ? error->id : "file.damaged";
    return hf_found(list, id, path, error->offset, 1, "%s", error->message);
}

void hf_advise(hf_finding_list *list, const hf_finding *finding, hf_advice advice)
{
    struct hf_own_advice own = {finding->kind, finding->path, advice};
    hf_error ignored;
    list->arena.failed |= HF_ARRAY_PUSH(&list->advice, own, &ignored) < 0;
}

static int compare_advice(const void *left, const void *right)
{
    const struct hf_own_advice *a = left, *b = right;
    return a->kind == b->kind ? strcmp(a->path, b->path) : a->kind < b->kind ? -1 : 1;
}

bool hf_advice_of(hf_advice *advice, const hf_finding_list *list, const hf_finding *finding)
{
    struct hf_own_advice wanted = {.kind = finding->kind, .path = finding->path};
    const struct hf_own_advice *own = list->advice.count
                                          ? bsearch(&wanted, list->advice.items, list->advice.count,
                                                    sizeof wanted, compare_advice)
                                          : NULL;
    *advice = own ? own->advice : wanted.advice;
    advice->effect = advice->effect ? advice->effect : finding->kind->effect;
    advice->fix = advice->fix ? advice->fix : finding->kind->fix;
    return own != NULL;
}

hf_bytes hf_hbase_message_of(const hf_finding *finding, const hf_advice *advice)
{
    return advice->said ? hf_bytes_of(advice->said) : hf_first_message(finding->kind);
}

const hf_finding *hf_finding_list_find(const hf_finding_list *list, const char *id)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].kind->id, id) == 0)
            return &list->items[i];
    }
    return NULL;
}

const hf_finding *hf_finding_list_with(const hf_finding_list *list, unsigned properties)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].kind->properties & properties)
            return &list->items[i];
    }
    return NULL;
}

static int compare_subjects(const hf_finding *a, const hf_finding *b)
{
    if (a->severity != b->severity)
        return a->severity > b->severity ? -1 : 1;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return strcmp(a->path, b->path);
}

static int compare_findings(const void *left, const void *right)
{
    const hf_finding *a = left;
    const hf_finding *b = right;
    int order = compare_subjects(a, b);
    if (order == 0 && a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return order != 0 ? order : strcmp(a->message, b->message);
}

void hf_finding_list_settle(hf_finding_list *list)
{
    HF_ARRAY_SORT(list, compare_findings);
    HF_ARRAY_SORT(&list->advice, compare_advice);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (kept > 0 && compare_subjects(&list->items[kept - 1], &list->items[i]) == 0)
            list->items[kept - 1].count += list->items[i].count;
        else
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

void hf_finding_list_clear(hf_finding_list *list)
{
    list->count = list->advice.count = 0;
    hf_arena_reset(&list->arena);
}

void hf_finding_list_release(hf_finding_list *list)
{
    free(list->items);
    free(list->advice.items);
    hf_arena_release(&list->arena);
    *list = (hf_finding_list){0};
}

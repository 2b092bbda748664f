/* The tags of the cells that a restore writes. */
#include "core/cell/tags.h"
#include "core/ops/restore/column.h"

void hf_append_tags_at(hf_buffer *out, const hf_cell *cell, int64_t timestamp)
{
    size_t start = out->len;
    hf_buffer_append(out, cell->tags);
    hf_tag_expiry expiry;
    hf_bytes ttl;
    if (!out->failed && hf_tag_expiry_of(&expiry, cell) &&
        hf_tags_find(&ttl, cell->tags, HF_TAG_TTL))
        hf_store_be64(out->ptr + start + (ttl.ptr - cell->tags.ptr),
                      (uint64_t)expiry.at - (uint64_t)timestamp);
}

void hf_append_marker_tags(hf_buffer *out, hf_bytes tags)
{
    for (hf_tag tag; hf_tags_next(&tag, &tags);) {
        if (tag.type == HF_TAG_VISIBILITY || tag.type == HF_TAG_VISIBILITY_FORMAT)
            hf_tags_append(out, tag.type, tag.data);
    }
}

/* But for the TTL. */
static bool same_tags(hf_bytes a, hf_bytes b)
{
    for (hf_tag one, other; hf_tags_next(&one, &a);) {
        if (!hf_tags_next(&other, &b) || one.type != other.type ||
            (one.type != HF_TAG_TTL && !hf_bytes_equal(one.data, other.data)))
            return false;
    }
    return hf_bytes_equal(a, b);
}

bool hf_cells_hold_the_same(const hf_cell *a, const hf_cell *b)
{
    hf_tag_expiry one = {0}, other = {0};
    return hf_bytes_equal(a->value, b->value) && same_tags(a->tags, b->tags) &&
           hf_tag_expiry_of(&one, a) == hf_tag_expiry_of(&other, b) && one.at == other.at;
}

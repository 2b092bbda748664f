/* The cells that a writer refuses, because HBase would load them and then fail or misread. */
#include <inttypes.h>

#include "core/base/number.h"
#include "core/cell/tags.h"
#include "core/hfile/write/writer_state.h"

#define refuse(err, id, cell, fix, ...)                                                            \
    (hf_error_set(err, HF_EDATA, id, -1, __VA_ARGS__), name_cell(err, cell, fix), HF_EDATA)

static void name_cell(hf_error *err, const hf_cell *cell, const char *fix)
{
    hf_error_prefix(err, "cell %s", hf_show_key(&cell->key).text);
    hf_error_advise(err, "%s", fix);
}

/* What the format cannot hold at all. */
static hf_status vet_lengths(const hf_writer *writer, const hf_cell *cell, hf_error *err)
{
    if (cell->key.row.len > HF_MAX_ROW_LENGTH)
        return refuse(err, "write.row", cell, "shorten the row key, or hash its tail",
                      "its row has %zu bytes, and HBase allows %d", cell->key.row.len,
                      HF_MAX_ROW_LENGTH);
    if (cell->key.family.len > HF_MAX_FAMILY_LENGTH)
        return refuse(err, "write.family", cell, "give the family a shorter name",
                      "its family has %zu bytes, and HBase allows %d", cell->key.family.len,
                      HF_MAX_FAMILY_LENGTH);
    if (cell->tags.len > (writer->settings.unchecked ? UINT16_MAX : HF_MAX_TAGS_LENGTH))
        return refuse(err, "write.tags", cell, "shorten or drop its tags",
                      "it has %zu bytes of tags, and HBase cannot scan more than %d",
                      cell->tags.len, HF_MAX_TAGS_LENGTH);
    if (cell->tags.len && !writer->settings.tags)
        return refuse(err, "write.tags", cell, "write the file with tags",
                      "it has tags, and this file stores none");
    return HF_OK;
}

static hf_status vet_fields(const hf_writer *writer, const hf_cell *cell, hf_error *err)
{
    if (cell->key.timestamp < 0)
        return refuse(err, "write.timestamp", cell,
                      "correct it at its source (inverting a negative time overflows to this), "
                      "or leave such cells out with --min-ts 0",
                      "its timestamp is negative, which HBase loads but then cannot scan");
    if (!hf_type_name(cell->key.type))
        return refuse(err, "write.type", cell, "use Put (4) or one of the markers 8, 10, 12 and 14",
                      "HBase has no cell type %u", cell->key.type);
    if (!hf_tags_well_formed(cell->tags))
        return refuse(err, "write.tags", cell,
                      "store each tag as a big-endian u16 length, a type byte and its data",
                      "its tags are malformed");
    if (cell->seqid > INT64_MAX && !writer->settings.clear_seqids)
        return refuse(err, "write.seqid", cell, "use 0, as a bulk load does",
                      "HBase would read its sequence id as %" PRId64, (int64_t)cell->seqid);
    return HF_OK;
}

hf_status hf_writer_vet(const hf_writer *writer, const hf_cell *cell, const hf_key *previous,
                        hf_error *err)
{
    HF_TRY(vet_lengths(writer, cell, err));
    if (writer->settings.unchecked)
        return HF_OK;
    HF_TRY(vet_fields(writer, cell, err));
    if (!previous)
        return HF_OK;
    if (!hf_bytes_equal(previous->family, cell->key.family))
        return refuse(err, "write.family", cell,
                      "write a directory for each family with --staging, pick one with --column, "
                      "or join them with --set-family",
                      "an HFile holds one family, and this one holds '%s'",
                      hf_show(previous->family).text);
    if (hf_key_compare_by(writer->settings.order, previous, &cell->key) <= 0)
        return HF_OK;
    hf_error_set(err, HF_EORDER, "write.order", -1, "cell %s sorts before the previous cell, %s",
                 hf_show_key(&cell->key).text, hf_show_key(previous).text);
    hf_error_advise(err, "sort by row and qualifier as unsigned bytes, and then newest first, as "
                         "hf_key_compare does");
    return HF_EORDER;
}

hf_status hf_fail_equal_keys(const hf_key *key, size_t limit, hf_error *err)
{
    hf_error_set(err, HF_EDATA, "write.size", -1,
                 "the cells with the key %s must share a block, and exceed the limit of %s",
                 hf_show_key(key).text, hf_show_size(limit).text);
    hf_error_advise(err, "keep one with --duplicates first or last, or raise --memory and "
                         "--max-block-size");
    return HF_EDATA;
}

hf_status hf_writer_fail_size(const hf_writer *writer, const hf_cell *cell, hf_error *err)
{
    return refuse(err, "write.size", cell,
                  "split a large value across cells; drop equal keys, which must share a block, "
                  "with --duplicates; or raise --max-block-size",
                  "it would take its block past the limit of %s",
                  hf_show_size(writer->max_block_size).text);
}

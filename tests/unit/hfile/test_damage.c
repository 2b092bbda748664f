/*
 * Seeded flips, zeroed runs and truncations over every region of every specimen. Where blocks have
 * checksums, no false cell may come out, and all damage before the trailer must be found.
 */
#include "core/hfile/inspect/pieces.h"
#include "core/hfile/read/scan.h"
#include "tests/support/specimens.h"

#define ROUNDS_PER_PIECE 6
#define MOST_PIECES_OF_A_KIND 3

typedef struct {
    const char *name;
    hf_bytes content;
    test_cells cells;
    bool has_checksums;
    uint64_t trailer_offset;
} specimen;

static bool same_cell(const hf_cell *a, const hf_cell *b)
{
    return hf_key_compare(&a->key, &b->key) == 0 && hf_bytes_equal(a->value, b->value) &&
           hf_bytes_equal(a->tags, b->tags) && a->seqid == b->seqid;
}

/* Reads from the row of cell number `from`, and holds each cell to the sound file's. */
static hf_status read_from(const specimen *sound, const hf_reader *reader, size_t from)
{
    hf_selection selection = {0};
    while (from > 0 &&
           hf_bytes_equal(sound->cells.items[from - 1].key.row, sound->cells.items[from].key.row))
        from--;
    if (from > 0)
        selection.rows.start = sound->cells.items[from].key.row;
    hf_cursor_options options = {.selection = &selection};
    hf_cursor *cursor;
    const hf_cell *cell;
    hf_status status;
    assert_ok((from ? hf_reader_cursor : hf_reader_parallel_cursor)(&cursor, reader, &options,
                                                                    &test_error));
    for (; (status = hf_cursor_next(&cell, cursor, &test_error)) == HF_OK; from++) {
        if (sound->has_checksums &&
            (from >= sound->cells.count || !same_cell(cell, &sound->cells.items[from])))
            fail_msg("%s gives the false cell %s", sound->name, hf_show_key(&cell->key).text);
    }
    hf_cursor_free(cursor);
    if (sound->has_checksums && status == HF_END && from != sound->cells.count)
        fail_msg("%s loses cells without a word", sound->name);
    return status;
}

/* Whether a full read fails. */
static bool is_found(const specimen *sound, hf_bytes damaged, test_random *random)
{
    hf_reader *reader;
    hf_status status = test_open_bytes(&reader, damaged);
    if (status == HF_OK) {
        if (sound->cells.count > 0)
            read_from(sound, reader, test_random_below(random, sound->cells.count));
        status = read_from(sound, reader, 0);
        hf_reader_free(reader);
    }
    if (status >= 0)
        return false;
    require(hf_is_data_fault(status) || status == HF_EKEY || status == HF_EUNSUPPORTED);
    require(test_error.id && strcmp(test_error.path, "specimen") == 0);
    return true;
}

static void damage(const specimen *sound, size_t at, test_random *random)
{
    size_t size = sound->content.len;
    uint8_t *copy = malloc(size);
    require(copy);
    hf_bytes_put(copy, sound->content);
    if (test_random_below(random, 3) > 0)
        copy[at] ^= (uint8_t)(1U << test_random_below(random, 8));
    else
        memset(copy + at, 0, 1 + test_random_below(random, HF_MIN(size - at, 600)));
    bool changes_blocks = memcmp(copy, sound->content.ptr, sound->trailer_offset) != 0;
    if (!is_found(sound, hf_bytes_at(copy, size), random) && sound->has_checksums && changes_blocks)
        fail_msg("damage at offset %zu of %s goes unnoticed", at, sound->name);
    free(copy);
    require(is_found(sound, hf_bytes_at(sound->content.ptr, at), random));
}

static specimen load(const char *name)
{
    specimen sound = {.name = name, .content = test_specimen(name)};
    hf_reader *reader;
    hf_cursor *cursor;
    assert_ok(test_open_bytes(&reader, sound.content));
    assert_ok(hf_reader_rows(&cursor, reader, HF_NO_BYTES, HF_NO_BYTES, &test_error));
    sound.cells = test_collect(cursor);
    sound.has_checksums = hf_version_has_checksums(reader->trailer.version);
    sound.trailer_offset = reader->trailer_offset;
    hf_reader_free(reader);
    return sound;
}

static void no_damage_gives_a_false_cell(void **state)
{
    (void)state;
    test_random random = {1};
    for (const char *const *name = test_specimen_names(); *name; name++) {
        specimen sound = load(*name);
        size_t seen[HF_BLOCK_TYPE_COUNT] = {0};
        hf_pieces survey;
        hf_piece piece;
        assert_ok(hf_pieces_open(&survey, test_specimen_context(), test_specimen_path(*name),
                                 &test_error));
        while (hf_pieces_next(&piece, &survey, &test_error) == HF_OK) {
            if (piece.kind == HF_PIECE_BLOCK && seen[piece.block.type]++ >= MOST_PIECES_OF_A_KIND)
                continue;
            /* A header, a trailer's fields, checksums and a version lie at the ends. */
            size_t start = piece.offset, size = piece.size;
            size_t head = HF_MIN(size, piece.kind == HF_PIECE_TRAILER ? 100 : HF_BLOCK_HEADER_SIZE);
            for (int round = 0; round < ROUNDS_PER_PIECE; round++) {
                damage(&sound, start + test_random_below(&random, head), &random);
                damage(&sound, start + test_random_below(&random, size), &random);
            }
            damage(&sound, start + size - 1 - test_random_below(&random, HF_CHECKSUM_SIZE),
                   &random);
        }
        hf_pieces_release(&survey);
    }
}

static void every_bit_of_a_header_and_of_a_trailer_is_tried(void **state)
{
    (void)state;
    test_random random = {1};
    specimen sound = load("index-3-levels");
    uint8_t *bytes = (uint8_t *)sound.content.ptr;
    const size_t trailer = sound.trailer_offset, size = sound.content.len;
    const size_t extents[][2] = {
        {0, HF_BLOCK_HEADER_SIZE}, {trailer, trailer + 100}, {size - 4, size}};
    for (size_t i = 0; i < HF_COUNT(extents); i++) {
        for (size_t bit = 8 * extents[i][0]; bit < 8 * extents[i][1]; bit++) {
            bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
            require(is_found(&sound, sound.content, &random) || bit / 8 >= trailer);
            bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_damage_gives_a_false_cell),
        cmocka_unit_test(every_bit_of_a_header_and_of_a_trailer_is_tried),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "core/ops/sync/document.h"

#include "core/ops/sync/server.h"
#include "tests/support/support.h"

#define ROUNDS 20000

/* Mostly the bytes that escapes are made of. */
static hf_bytes tricky_bytes(test_random *random)
{
    static const char alphabet[] = "\\\\\\xxx52CEe._ \"\n\xC3\xA9\xFF";
    size_t size = 1 + test_random_below(random, 7);
    uint8_t *bytes = hf_arena_bytes(test_arena(), size);
    require(bytes);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)alphabet[test_random_below(random, sizeof alphabet)];
    return hf_bytes_at(bytes, size);
}

/* So no two rows share an id, and no two columns a name. */
static void ids_and_names_lead_back_to_their_bytes(void **state)
{
    (void)state;
    test_random random = {1};
    hf_buffer text = {0};
    hf_buffer back = {0};
    for (int round = 0; round < ROUNDS; round++) {
        hf_bytes bytes = tricky_bytes(&random);
        text.len = back.len = 0;
        if (round % 2)
            hf_document_id(&text, bytes);
        else
            hf_document_name(&text, bytes, true);
        require(hf_utf8_valid(hf_buffer_bytes(&text)));
        require(round % 2 || (!memchr(text.ptr, '.', text.len) && text.ptr[0] != '_'));
        hf_document_row(&back, hf_buffer_bytes(&text));
        assert_bytes_equal(hf_buffer_bytes(&back), bytes);
    }
    hf_buffer_release(&text);
    hf_buffer_release(&back);
}

static void any_cell_makes_one_line_of_json(void **state)
{
    (void)state;
    test_random random = {2};
    hf_document_shape shape = {0};
    hf_document document = {.shape = &shape};
    for (int round = 0; round < ROUNDS; round++) {
        hf_cell cell = {{tricky_bytes(&random), tricky_bytes(&random), tricky_bytes(&random),
                         .type = HF_TYPE_PUT},
                        .value = tricky_bytes(&random)};
        hf_document_begin(&document, cell.key.row);
        hf_document_add(&document, &cell);
        assert_ok(hf_document_end(&document, &test_error));
        require(!memchr(document.json.ptr, '\n', document.json.len));
        json_t *parsed =
            json_loadb((const char *)document.json.ptr, document.json.len, JSON_ALLOW_NUL, NULL);
        json_t *family = json_object_iter_value(json_object_iter(parsed));
        const json_t *value = json_object_iter_value(json_object_iter(family));
        require(json_is_string(value));
        require(hf_bytes_equal(hf_json_bytes(value), cell.value) == hf_utf8_valid(cell.value));
        json_decref(parsed);
    }
    hf_document_release(&document);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ids_and_names_lead_back_to_their_bytes),
        cmocka_unit_test(any_cell_makes_one_line_of_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

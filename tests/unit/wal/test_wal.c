#include "core/wal/wal.h"

#include "tests/support/support.h"

static const char *const logs[] = {"tests/data/logs/plain.wal", "tests/data/logs/compressed.wal"};

static hf_bytes content_of(const char *path)
{
    hf_buffer file = {0};
    assert_ok(hf_read_file(&file, test_context(), path, HF_MIB, &test_error));
    hf_bytes copy = hf_arena_copy(test_arena(), hf_buffer_bytes(&file));
    hf_buffer_release(&file);
    return copy;
}

/* Appends all that the log has gained, and gives the status that ended that. */
static hf_status read_on(hf_buffer *seen, hf_wal *wal, hf_bytes content)
{
    hf_source *source;
    assert_ok(hf_source_over_memory(&source, "log", content, &test_error));
    const hf_wal_entry *entry;
    hf_status status;
    while ((status = hf_wal_next(&entry, wal, source, &test_error)) == HF_OK) {
        hf_buffer_append(seen, entry->table);
        hf_buffer_append(seen, entry->region);
        for (size_t i = 0; i < entry->count; i++) {
            require(entry->cells[i].seqid == entry->seqid);
            hf_key_append(seen, &entry->cells[i].key);
            hf_buffer_append(seen, entry->cells[i].value);
            hf_buffer_append(seen, entry->cells[i].tags);
        }
    }
    hf_source_free(source);
    return status;
}

static hf_wal *new_log(void)
{
    hf_wal *wal;
    assert_ok(hf_wal_create(&wal, test_context(), &test_error));
    return wal;
}

static hf_status read_whole(hf_buffer *seen, hf_bytes content)
{
    hf_wal *wal = new_log();
    hf_status status = read_on(seen, wal, content);
    hf_wal_free(wal);
    return status;
}

static void a_log_may_grow_by_single_bytes(void **state)
{
    (void)state;
    for (size_t i = 0; i < HF_COUNT(logs); i++) {
        hf_bytes content = content_of(logs[i]);
        hf_buffer whole = {0};
        hf_buffer grown = {0};
        require(read_whole(&whole, content) == HF_END && whole.len > 0);
        hf_wal *wal = new_log();
        for (size_t size = 0; size <= content.len; size++) {
            require(!hf_wal_is_closed(wal));
            require(read_on(&grown, wal, hf_bytes_at(content.ptr, size)) == HF_END);
        }
        require(hf_wal_is_closed(wal));
        assert_bytes_equal(hf_buffer_bytes(&grown), hf_buffer_bytes(&whole));
        hf_wal_free(wal);
        hf_buffer_release(&whole);
        hf_buffer_release(&grown);
    }
}

static void a_closed_log_may_not_end_within_an_entry(void **state)
{
    (void)state;
    hf_bytes content = content_of(logs[0]);
    hf_buffer cut = {0};
    hf_buffer seen = {0};
    hf_buffer_append(&cut, hf_bytes_at(content.ptr, content.len - 18));
    hf_buffer_append(&cut, hf_bytes_after(content, content.len - 8));
    assert_fails(read_whole(&seen, hf_buffer_bytes(&cut)), HF_EDATA, "runs past its end");
    hf_buffer_release(&cut);
    hf_buffer_release(&seen);
}

static void headers_of_other_kinds_are_refused(void **state)
{
    (void)state;
    hf_buffer seen = {0};
    assert_fails(read_whole(&seen, HF_LITERAL("SEQ\6")), HF_EDATA, "0.96 or later");
    assert_fails(read_whole(&seen, HF_LITERAL("PWAL\3\x12\1k")), HF_EUNSUPPORTED, "encrypted");
    assert_fails(read_whole(&seen, HF_LITERAL("PWAL\5\x2A\3Own")), HF_EUNSUPPORTED, "form of Own");
    assert_fails(read_whole(&seen, HF_LITERAL("PWAL\1\xFF")), HF_EDATA, "header is malformed");
}

/* Without checksums most damage cannot be seen, but what is seen must be placed. */
static void damage_ends_a_log_in_order(void **state)
{
    (void)state;
    test_random random = {10};
    hf_buffer damaged = {0};
    hf_buffer seen = {0};
    for (size_t i = 0; i < HF_COUNT(logs); i++) {
        hf_bytes content = content_of(logs[i]);
        size_t noticed = 0;
        for (int round = 0; round < 500; round++) {
            hf_buffer_set(&damaged, content);
            damaged.ptr[100 + test_random_below(&random, content.len - 100)] =
                (uint8_t)test_random_next(&random);
            seen.len = 0;
            hf_status status = read_whole(&seen, hf_buffer_bytes(&damaged));
            require(status == HF_END ||
                    (hf_is_data_fault(status) && test_error.id && test_error.offset > 0));
            noticed += status != HF_END;
        }
        require(noticed > 100);
    }
    hf_buffer_release(&damaged);
    hf_buffer_release(&seen);
}

/* The offsets of the entries that hold the row or a marker, and how the log ends. */
static hf_status read_row(hf_buffer *seen, size_t *entries, hf_bytes content, bool skips)
{
    hf_row_range rows = {HF_LITERAL("b"), HF_LITERAL("c")};
    hf_source *source;
    assert_ok(hf_source_over_memory(&source, "log", content, &test_error));
    hf_wal *wal = new_log();
    hf_wal_narrow(wal, NULL, rows, skips);
    const hf_wal_entry *entry;
    hf_status status;
    for (seen->len = 0; (status = hf_wal_next(&entry, wal, source, &test_error)) == HF_OK;
         ++*entries) {
        for (size_t i = 0; i < entry->count; i++) {
            const hf_key *key = &entry->cells[i].key;
            if (hf_row_range_holds(rows, HF_ORDER_CELL, key->row) ||
                hf_bytes_equal(key->family, HF_WAL_MARKER_FAMILY))
                hf_buffer_printf(seen, "%zu ", (size_t)entry->offset);
        }
    }
    hf_buffer_printf(seen, "fault at %lld", status < 0 ? (long long)test_error.offset : -1LL);
    hf_wal_free(wal);
    hf_source_free(source);
    return status;
}

static void skipping_other_rows_hides_no_entry_and_no_fault(void **state)
{
    (void)state;
    test_random random = {14};
    hf_bytes content = content_of(logs[0]);
    hf_buffer damaged = {0}, all = {0}, skipping = {0};
    size_t decoded = 0, met = 0;
    for (int round = 0; round < 5000; round++) {
        hf_buffer_set(&damaged, content);
        damaged.ptr[85 + test_random_below(&random, content.len - 85)] =
            (uint8_t)test_random_next(&random);
        damaged.len -= round % 4 ? 0 : test_random_below(&random, content.len);
        hf_status status = read_row(&all, &decoded, hf_buffer_bytes(&damaged), false);
        require(read_row(&skipping, &met, hf_buffer_bytes(&damaged), true) == status);
        assert_bytes_equal(hf_buffer_bytes(&skipping), hf_buffer_bytes(&all));
    }
    require(met < decoded);
    hf_buffer_release(&damaged);
    hf_buffer_release(&all);
    hf_buffer_release(&skipping);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_log_may_grow_by_single_bytes),
        cmocka_unit_test(a_closed_log_may_not_end_within_an_entry),
        cmocka_unit_test(headers_of_other_kinds_are_refused),
        cmocka_unit_test(skipping_other_rows_hides_no_entry_and_no_fault),
        cmocka_unit_test(damage_ends_a_log_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

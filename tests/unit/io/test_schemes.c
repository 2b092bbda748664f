#include "tests/support/support.h"

#include "core/io/backend.h"
#include "core/io/path.h"
#include "core/io/schemes.h"

static const char *url(const char *scheme, const char *rest)
{
    return hf_arena_printf(test_arena(), "%s:%s", scheme, rest);
}

static void every_backend_has_what_is_called_unchecked(void **state)
{
    (void)state;
    for (size_t i = 0; i < hf_scheme_count; i++) {
        const hf_backend *b = hf_schemes[i].backend;
        require(b->stat && b->list && b->open && b->read);
        require(b->create && b->write && b->finish && b->release && b->remove);
        require(!b->open_stream == !b->read_stream);
        require(b->rename ? b->make_directory != NULL : b->copy && !b->make_directory);
        require(!b->set_mode || b->make_directory);
        require(!b->loader_moves_files || (b->rename && b->set_mode && b->allows && b->user));
        require(b->is_remote == (i > 0));
    }
}

static void every_scheme_leads_to_its_own_row(void **state)
{
    (void)state;
    for (size_t i = 0; i < hf_scheme_count; i++) {
        const hf_scheme *scheme = &hf_schemes[i];
        const hf_backend *backend;
        assert_ptr_equal(hf_scheme_find(hf_bytes_of(scheme->name)), scheme);
        assert_ok(hf_backend_find(&backend, url(scheme->name, "//h/a"), &test_error));
        assert_ptr_equal(backend, scheme->backend);
        assert_int_equal(hf_url_split(url(scheme->name, "/a")).scheme.len > 0,
                         scheme->may_lack_host);
        if (scheme->hadoop_name)
            assert_ptr_equal(hf_scheme_find(hf_bytes_of(scheme->hadoop_name))->backend, backend);

        assert_fails(hf_backend_find(&backend, "unknown://h/a", &test_error), HF_EUNSUPPORTED,
                     hf_arena_printf(test_arena(), " %s://", scheme->name));
    }
}

static void only_the_schemes_of_one_backend_share_places(void **state)
{
    (void)state;
    for (size_t i = 0; i < hf_scheme_count; i++) {
        const char *inner = url(hf_schemes[i].name, "//h/a/b");
        for (size_t j = 0; j < hf_scheme_count; j++)
            assert_int_equal(hf_path_within(inner, url(hf_schemes[j].name, "//h/a")),
                             hf_schemes[i].backend == hf_schemes[j].backend);
        assert_int_equal(hf_path_within(inner, url(hf_schemes[i].name, "//other/a")),
                         hf_schemes[i].backend->cluster_name != NULL);
        assert_false(hf_path_within(inner, "unknown://h/a"));
    }
}

static void an_unknown_scheme_is_taken_for_no_other(void **state)
{
    (void)state;
    const char *path = "hdfs2://h/a";
    assert_true(hf_path_is_remote(path));
    assert_false(hf_path_has_directories(path));
    assert_false(hf_path_has_sidecars(path));
    assert_false(hf_path_loader_moves_files(path));
    assert_false(hf_path_within(path, "hdfs://h/a"));
    assert_ok(hf_path_check_cluster(test_context(), path, &test_error));
    hf_stream *stream;
    assert_fails(hf_stream_open(&stream, test_context(), path, &test_error), HF_EUNSUPPORTED,
                 "hdfs2:// paths");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_backend_has_what_is_called_unchecked),
        cmocka_unit_test(every_scheme_leads_to_its_own_row),
        cmocka_unit_test(only_the_schemes_of_one_backend_share_places),
        cmocka_unit_test(an_unknown_scheme_is_taken_for_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

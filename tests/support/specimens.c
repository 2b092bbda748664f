#include "tests/support/specimens.h"

#include "core/base/text.h"
#include "core/hfile/read/reader.h"

#define FOLDER "tests/data/hfiles"
#define SUFFIX ".hfile"

static hf_bytes read_whole(const char *path)
{
    hf_buffer content = {0};
    assert_ok(hf_read_file(&content, test_context(), path, HF_MIB, &test_error));
    hf_bytes kept = hf_arena_copy(test_arena(), hf_buffer_bytes(&content));
    hf_buffer_release(&content);
    return kept;
}

const char *const *test_specimen_names(void)
{
    hf_listing listing;
    assert_ok(hf_list(&listing, test_context(), FOLDER, test_arena(), &test_error));
    const char **names = hf_arena_array(test_arena(), listing.count + 1, sizeof *names);
    require(names);
    for (size_t i = 0, count = 0; i < listing.count; i++) {
        const char *name = listing.items[i].name;
        if (hf_ends_with(name, SUFFIX) && (HF_WITH_LZO || !strstr(name, "lzo")))
            names[count++] =
                hf_arena_printf(test_arena(), "%.*s", (int)(strlen(name) - strlen(SUFFIX)), name);
    }
    require(names[0]);
    return names;
}

const char *test_specimen_path(const char *name)
{
    return hf_arena_printf(test_arena(), FOLDER "/%s" SUFFIX, name);
}

hf_bytes test_specimen(const char *name)
{
    return read_whole(test_specimen_path(name));
}

static hf_context *context;

static void free_context(void)
{
    hf_context_free(context);
}

hf_context *test_specimen_context(void)
{
    if (!context) {
        assert_ok(hf_context_create(&context, &(hf_context_options){.threads = 2}, &test_error));
        assert_ok(hf_unhex(&context->master_key, read_whole("samples/master.key"), &test_error));
        require(atexit(free_context) == 0);
    }
    return context;
}

hf_status test_open_bytes(hf_reader **out, hf_bytes file)
{
    hf_source *source;
    assert_ok(hf_source_over_memory(&source, "specimen", file, &test_error));
    return hf_reader_from_source(out, test_specimen_context(), source, &test_error);
}

hf_reader *test_open_specimen(const char *name)
{
    hf_reader *reader;
    assert_ok(test_open_bytes(&reader, test_specimen(name)));
    return reader;
}

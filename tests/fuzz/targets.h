/*
 * A fuzz target for each parser. `run` beside this file fuzzes them, and the inputs in
 * findings/TARGET are replayed by tests/unit/fuzz.
 */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "core/base/arena.h"
#include "core/base/context.h"
#include "core/cell/cursor.h"

/* What a target works with. All of it ends with the input. */
typedef struct {
    hf_bytes input; /* on the heap, with HF_SLACK bytes after it; a target may change it */
    int variant;
    hf_context *context; /* one thread, and small limits */
    hf_arena arena;
    hf_error err;
} fuzz_case;

typedef struct {
    const char *name;
    hf_status (*run)(fuzz_case *each);
    int variant;
} fuzz_target;

/* NULL if there is none of this name. */
const fuzz_target *fuzz_target_named(const char *name);
/* False, having said why, if the target fails in a way that bad input cannot excuse. */
bool fuzz_run(const fuzz_target *target, hf_bytes input);

/* Between the files or the replies of one input. */
#define FUZZ_NEXT "\n--\n"
/* Takes what comes before the mark, or else all, from the rest. */
hf_bytes fuzz_cut(hf_bytes *rest, const char *mark);
/* A file that holds the input, for what takes a path. */
const char *fuzz_input_file(const fuzz_case *each);
/* These print the cells into a buffer, which touches all that they point to. */
hf_status fuzz_use_batch(fuzz_case *each, const hf_batch *batch);
/* Takes over the cursor. */
hf_status fuzz_use_cursor(fuzz_case *each, hf_cursor *cursor);

hf_status fuzz_file(fuzz_case *each);
hf_status fuzz_encoding(fuzz_case *each);
hf_status fuzz_codec(fuzz_case *each);
hf_status fuzz_wal(fuzz_case *each);
hf_status fuzz_schema(fuzz_case *each);
hf_status fuzz_splits(fuzz_case *each);
hf_status fuzz_restore_record(fuzz_case *each);
hf_status fuzz_dump(fuzz_case *each);
hf_status fuzz_rows(fuzz_case *each);
hf_status fuzz_filter(fuzz_case *each);
hf_status fuzz_catalog(fuzz_case *each);
hf_status fuzz_value(fuzz_case *each);
hf_status fuzz_word(fuzz_case *each);
hf_status fuzz_shell(fuzz_case *each);
hf_status fuzz_root(fuzz_case *each);
hf_status fuzz_explain(fuzz_case *each);
hf_status fuzz_small_file(fuzz_case *each);
hf_status fuzz_reply(fuzz_case *each);
hf_status fuzz_arrow(fuzz_case *each);

#endif

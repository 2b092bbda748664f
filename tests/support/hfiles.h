/* HFiles for unit tests, made by the writer. */
#ifndef TESTS_HFILES_H
#define TESTS_HFILES_H

#include "core/hfile/write/writer.h"
#include "tests/support/support.h"

/*
 * Writes test_path(name), making its parents and replacing what is there, and returns that path.
 * NULL settings are the defaults. Faulty files come from `unchecked` and `info` in the settings.
 */
const char *test_write_hfile(const char *name, test_cells cells, const hf_write_settings *settings);

/* test_cell of each text, up to a NULL: TEST_CELLS("r1/f:a/5/Put/x", "r2/f:a/5"). */
test_cells test_cells_of(const char *const *texts);
#define TEST_CELLS(...) test_cells_of((const char *const[]){__VA_ARGS__, NULL})

#endif

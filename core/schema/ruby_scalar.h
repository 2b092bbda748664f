/* The part of the reader of Ruby that takes strings, numbers and names. */
#ifndef HF_SCHEMA_RUBY_SCALAR_H
#define HF_SCHEMA_RUBY_SCALAR_H

#include "core/base/escape.h"
#include "core/schema/ruby.h"

/* Fills the value's kind and text from what starts at reader->at. */
hf_status hf_ruby_scalar(hf_ruby_value *value, hf_ruby *reader, hf_error *err);

void hf_ruby_set_expecting(hf_ruby *reader, const char *what, hf_error *err);
static inline hf_status hf_ruby_fail_expecting(hf_ruby *reader, const char *what, hf_error *err)
{
    hf_ruby_set_expecting(reader, what, err);
    return HF_EDATA;
}

static inline hf_status hf_ruby_fail_code(hf_bytes code, hf_error *err)
{
    return hf_fail_fix(err, HF_EDATA, "write its value", "%s is Ruby code, which hfsh does not run",
                       hf_show_within(code, 60).text);
}

#endif

/* The literals of Ruby, in which HBase's shell is given its arguments and describes a table. */
#ifndef HF_SCHEMA_RUBY_H
#define HF_SCHEMA_RUBY_H

#include "core/base/arena.h"
#include "core/base/escape.h"

typedef enum {
    HF_RUBY_STRING,
    HF_RUBY_INTEGER,
    HF_RUBY_FLOAT,
    HF_RUBY_SYMBOL,
    HF_RUBY_BOOLEAN,
    HF_RUBY_NIL,
    HF_RUBY_NAME, /* a constant such as VERSIONS, or a variable */
    HF_RUBY_ARRAY,
    HF_RUBY_HASH,
} hf_ruby_kind;

typedef struct hf_ruby_value {
    hf_ruby_kind kind;
    hf_bytes text;                   /* what to_s gives, or the name; a NUL follows it */
    const char *source;              /* where it starts in the reader's text */
    const struct hf_ruby_value *key; /* of a member of a hash */
    struct hf_ruby_value *first;     /* of an array or a hash */
    struct hf_ruby_value *next;
} hf_ruby_value;

/* Start from {.at = text, .arena = arena}. A failure is HF_EDATA, and leaves `at` at the fault. */
typedef struct {
    const char *at; /* a C string whose lines end with LF */
    hf_arena *arena;
    bool as_printed; /* by `describe`, which escapes no quotes and may leave a brace out */
    /* If a failure is that the text ends too soon, a character that the rest must hold. */
    char awaited;

    unsigned depth;
    char outer_closer;
} hf_ruby;

/* A call's arguments, to the statement's end. KEY => VALUE pairs without braces become a hash. */
hf_status hf_ruby_arguments(hf_ruby_value **first, hf_ruby *reader, hf_error *err);
/* One value, such as a hash, whatever follows it. */
hf_status hf_ruby_operand(hf_ruby_value **out, hf_ruby *reader, hf_error *err);

/* These give the text after blanks; and after line ends, comments and the shell's prompts too. */
const char *hf_ruby_after_blanks(const char *text);
const char *hf_ruby_after_gap(const char *text);
/* The text after a prompt such as "hbase:001:0> " that starts it, or the text itself. */
const char *hf_ruby_after_prompt(const char *text);

static inline const char *hf_ruby_text(const hf_ruby_value *value)
{
    return (const char *)value->text.ptr;
}

bool hf_ruby_has_key(const hf_ruby_value *member, const char *key);
/* The last member with this key, as a later one replaces an earlier; NULL if none, or if nil. */
const hf_ruby_value *hf_ruby_member(const hf_ruby_value *hash, const char *key);
/* Fails for `KEY: value` and `:KEY => value`, which HBase's shell passes over. */
hf_status hf_ruby_check_key(const hf_ruby_value *member, hf_error *err);
/* Fails with this status and fix, for an HF_RUBY_NAME where a value must stand. */
hf_status hf_ruby_refuse_variable(const hf_ruby_value *name, hf_status status, const char *fix,
                                  hf_error *err);

/* ---- ruby_scalar.c ---- */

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

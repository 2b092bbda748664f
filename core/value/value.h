/* Typed values: their kinds, their stored forms, and their text. */
#ifndef HF_VALUE_VALUE_H
#define HF_VALUE_VALUE_H

#include "core/base/text.h"
#include "core/time/calendar.h"

typedef enum {
    HF_VALUE_BYTES, /* also where no type was named */
    HF_VALUE_LONG,
    HF_VALUE_INT,
    HF_VALUE_DOUBLE,
    HF_VALUE_HEX,
    HF_VALUE_TEXT,
    HF_VALUE_BOOLEAN,
    HF_VALUE_TINYINT,
    HF_VALUE_SMALLINT,
    HF_VALUE_FLOAT,
    HF_VALUE_DECIMAL,
    HF_VALUE_DATE,
    HF_VALUE_TIMESTAMP,
} hf_value_type;

/* By hf_value_type, and then the other names that some have; ends with NULL. */
extern const char *const hf_value_type_names[];
/* Of a position in that list. */
hf_value_type hf_value_type_at(int index);
/* An unknown word is HF_EUSAGE, with the choices. */
hf_status hf_value_type_choose(hf_value_type *type, const char *word, hf_error *err);
/* As a catalog calls it: bigint, string, binary. */
const char *hf_value_type_sql_name(hf_value_type type);
/* What Bytes.toBytes makes of it, or 0 if that varies. */
size_t hf_value_type_size(hf_value_type type);

static inline bool hf_value_type_is_whole(hf_value_type type)
{
    return type == HF_VALUE_LONG || type == HF_VALUE_INT || type == HF_VALUE_SMALLINT ||
           type == HF_VALUE_TINYINT;
}

static inline bool hf_value_type_is_real(hf_value_type type)
{
    return type == HF_VALUE_DOUBLE || type == HF_VALUE_FLOAT;
}

static inline bool hf_value_type_is_number(hf_value_type type)
{
    return hf_value_type_is_whole(type) || hf_value_type_is_real(type) || type == HF_VALUE_DECIMAL;
}

static inline bool hf_value_type_is_time(hf_value_type type)
{
    return type == HF_VALUE_DATE || type == HF_VALUE_TIMESTAMP;
}

static inline bool hf_value_type_is_string(hf_value_type type)
{
    return type == HF_VALUE_BYTES || type == HF_VALUE_HEX || type == HF_VALUE_TEXT;
}

/* Of a decimal's digits, and of its scale where that is written out. */
#define HF_MOST_DIGITS 1000

/* A value of a type that is known beside it. {0} is null. Its bytes are borrowed. */
typedef struct hf_value {
    bool is_present;
    int32_t scale; /* of a decimal; of a time, the nanoseconds past its millisecond */
    union {
        int64_t whole; /* also a boolean, and a time in ms */
        double real;
        hf_bytes bytes; /* also a decimal's sign and digits, without a point */
        struct {
            const struct hf_value *items;
            size_t count;
        } array;
    };
} hf_value;

/* ---- coding.c ---- */

typedef enum {
    HF_CODER_JAVA,    /* Bytes.toBytes */
    HF_CODER_DIGITS,  /* a part of a key that is text */
    HF_CODER_PHOENIX, /* in which no bytes are null */
} hf_coder;

typedef struct {
    hf_value_type type;
    hf_coder coder;
    uint32_t length;                        /* in bytes, if that is stated; otherwise 0 */
    bool inverted;                          /* Long.MAX minus the value is stored */
    bool is_unsigned, descending, is_array; /* in Phoenix; its CHAR is text with a length */
} hf_coding;

/* The bytes that each value takes, or 0 if that varies. */
size_t hf_coding_size(const hf_coding *coding);
/*
 * NULL, or why the bytes do not fit, as a phrase such as "is not UTF-8". The value borrows from the
 * bytes and the arena; ask hf_arena_check afterwards.
 */
const char *hf_value_decode(hf_value *value, const hf_coding *coding, hf_bytes stored,
                            hf_arena *arena);
/* A quick test for the commonest case, in which that would give these bytes as text. */
static inline bool hf_stands_for_itself(const hf_coding *coding, hf_bytes stored)
{
    return coding->type == HF_VALUE_TEXT && coding->coder == HF_CODER_JAVA && !coding->is_array &&
           !coding->length && hf_is_ascii(stored);
}
/* Appends the stored form of a value that is present, and no array. Fails with HF_EDATA. */
hf_status hf_value_encode(hf_buffer *out, const hf_coding *coding, const hf_value *value,
                          hf_error *err);

/* ---- print.c ---- */

typedef enum {
    HF_PRINT_EXACT, /* text as it is, and times in ISO 8601 */
    HF_PRINT_SHOWN, /* safe for a terminal, and an inverted number as its date */
    HF_PRINT_WORD,  /* the same, but without a comma, and in a form that is read back */
    HF_PRINT_JSON,
} hf_print_form;

/* Null is nothing, except in JSON. An array is always JSON, and binary data has \xHH escapes. */
void hf_value_append(hf_buffer *out, const hf_coding *coding, const hf_value *value,
                     hf_print_form form);
/* Valid UTF-8 as a JSON string, with whatever would act on a terminal escaped. */
void hf_json_quote(hf_buffer *out, hf_bytes text);
/* JSON as it is, but for the same escapes. */
void hf_json_escape_unprintable(hf_buffer *out, hf_bytes json);
/* Whether bytes of no known type can stand for themselves, where others have \xHH escapes. */
bool hf_bytes_are_text(hf_bytes bytes);

/* ---- parse.c ---- */

/* {0} has the defaults. */
typedef struct {
    hf_time_unit time_unit; /* of an inverted number that is given as a date */
    hf_date_order date_order;
    bool text_is_typed; /* \xHH is a byte there too, as it always is in binary data */
} hf_parse_options;

/* Fails with HF_EDATA. The value borrows from the text and the arena. */
hf_status hf_value_read(hf_value *value, const hf_coding *coding, hf_bytes text,
                        const hf_parse_options *options, hf_arena *arena, hf_error *err);
/* From text to the stored form, which is appended. */
hf_status hf_value_store(hf_buffer *out, const hf_coding *coding, hf_bytes text,
                         const hf_parse_options *options, hf_error *err);
/* The same for Bytes.toBytes and the default options. */
hf_status hf_value_parse(hf_buffer *out, hf_value_type type, hf_bytes text, hf_error *err);
/* A whole number with blanks around it, and also as 12.0 or 1.2E+01, if no digit is in doubt. */
bool hf_parse_whole(int64_t *value, hf_bytes text);

#endif

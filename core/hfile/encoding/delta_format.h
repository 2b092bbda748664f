/*
 * The records of PREFIX, DIFF and FAST_DIFF. A payload is u16 id, i32 plain size, then for each
 * cell a record, [uvar tags length, tags] and [vlong sequence id]. Numbers in a record are uvars.
 *
 *   PREFIX     key length - common, value length, common, key[common..], value
 *   DIFF       flags, [key length], [value length], common, middle, timestamp, [type], value
 *   FAST_DIFF  flags, [key length], [value length], common, middle, timestamp, [type], [value]
 *
 * `common` counts the bytes shared with the previous key. The middle is the rest of the key before
 * its timestamp, less the family and its length. DIFF stores those once, before the first record;
 * FAST_DIFF's first record has them, as it holds its key whole.
 */
#ifndef HF_HFILE_ENCODING_DELTA_FORMAT_H
#define HF_HFILE_ENCODING_DELTA_FORMAT_H

#define HF_DELTA_HEADER_SIZE 6
/* A key's timestamp and type. */
#define HF_KEY_SUFFIX_SIZE 9

/* The timestamp is a little-endian magnitude: its own, or that of the previous one less this. */
enum {
    HF_DIFF_SAME_KEY_LENGTH = 0x01,
    HF_DIFF_SAME_VALUE_LENGTH = 0x02,
    HF_DIFF_SAME_TYPE = 0x04,
    HF_DIFF_TIME_IS_DIFFERENCE = 0x08,
    HF_DIFF_TIME_WIDTH_SHIFT = 4, /* three bits: the width less one */
    HF_DIFF_TIME_NEGATIVE = 0x80,
};

/* The timestamp lacks the leading bytes that it shares with the previous one. */
enum {
    HF_FAST_DIFF_SHARED_TIME_MASK = 0x07,
    HF_FAST_DIFF_SAME_KEY_LENGTH = 0x08,
    HF_FAST_DIFF_SAME_VALUE_LENGTH = 0x10,
    HF_FAST_DIFF_SAME_TYPE = 0x20,
    HF_FAST_DIFF_SAME_VALUE = 0x40,
};

#endif

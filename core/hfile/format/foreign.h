/* Saying what a file is, when it does not end in a trailer. */
#ifndef HF_HFILE_FORMAT_FOREIGN_H
#define HF_HFILE_FORMAT_FOREIGN_H

#include "core/base/error.h"

/* How much of the start of a file to look at. */
#define HF_FOREIGN_HEAD_SIZE 512

/*
 * Rewrites a trailer.version or trailer.magic failure as file.empty, file.truncated,
 * file.other_format or file.foreign, unless it is just the trailer that is damaged. `tail` is as
 * for hf_trailer_parse.
 */
void hf_explain_missing_trailer(hf_error *err, const char *path, uint64_t file_size, hf_bytes head,
                                hf_bytes tail);

/* Whether the id, which may be NULL, says that the file is of some other kind than an HFile. */
static inline bool hf_id_is_foreign(const char *id)
{
    return id && (strcmp(id, "file.foreign") == 0 || strcmp(id, "file.other_format") == 0);
}

#endif

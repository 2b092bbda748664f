/*
 * The cells of every sound block of a damaged file, with or without its trailer, and an account of
 * what is missing. No cell comes from a block that fails its checksum, or that decodes only in
 * part.
 */
#ifndef HF_HFILE_SALVAGE_SALVAGE_H
#define HF_HFILE_SALVAGE_SALVAGE_H

#include "core/base/array.h"
#include "core/base/context.h"
#include "core/cell/cursor.h"

/* A stretch of the file that held cells, or may have. */
typedef struct {
    uint64_t offset, size;
    const char *cause;
    /* The sound cells on either side. NULL at an end of the file. */
    const hf_key *after, *before;
} hf_loss;

/* {0} is ready. It is complete once the cursor has ended. */
typedef struct {
    const char *path;
    hf_order order;
    bool is_hfile; /* it has a trailer, or a block's magic */
    uint64_t cells;
    uint64_t unverified_cells; /* those of them whose blocks carry no checksums */
    int64_t declared_cells;    /* by the trailer; -1 without one */
    HF_ARRAY(hf_loss) losses;
    hf_arena arena;
} hf_salvage_account;

/*
 * The account must outlive the cursor. Damage is never a failure; a missing key, dictionary or
 * codec is. An encrypted file needs its trailer, and one of version 1 its index too.
 */
hf_status hf_salvage_open(hf_cursor **out, hf_salvage_account *account, hf_context *context,
                          const char *path, hf_error *err);
void hf_salvage_account_release(hf_salvage_account *account);

#endif

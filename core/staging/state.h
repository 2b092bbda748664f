/* What a staging directory offers its region writers. All of it is safe from any thread. */
#ifndef HF_STAGING_STATE_H
#define HF_STAGING_STATE_H

#include <pthread.h>

#include "core/staging/staging.h"

struct hf_staging {
    hf_context *context;
    hf_staging_plan plan;
    hf_output_directory *directory;
    uint8_t seed[16]; /* for the files' names */

    pthread_mutex_t lock; /* for what follows */
    hf_arena arena;
    HF_ARRAY(hf_staged_file) files;
};

hf_status hf_staging_settings(hf_write_settings *settings, const hf_staging *staging,
                              hf_bytes family, hf_error *err);
/* Opens the file that starts with this key, and sets its family, name and first row. */
hf_status hf_staging_begin_file(hf_output **output, hf_staged_file *file, hf_staging *staging,
                                const hf_key *first, hf_error *err);
hf_status hf_staging_record_file(hf_staging *staging, const hf_staged_file *file, hf_error *err);

#endif

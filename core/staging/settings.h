/* How a family's files are written. The table amends the settings that are passed in, and the
 * options have the last word. Without one, what derives from encrypted data is encrypted. */
#ifndef HF_STAGING_SETTINGS_H
#define HF_STAGING_SETTINGS_H

#include "core/hfile/write/writer.h"

/* Safe on any thread. A family that the table lacks is HF_EDATA, "write.family". */
hf_status hf_settings_for_family(hf_write_settings *settings, hf_bytes family,
                                 const hf_staging_options *options, hf_context *context,
                                 hf_error *err);
hf_status hf_settings_without_table(hf_write_settings *settings, hf_bytes family,
                                    const hf_staging_options *options, hf_context *context,
                                    hf_error *err);

/* Shows mistakes before any work. */
hf_status hf_staging_options_check(const hf_staging_options *options, const hf_context *context,
                                   hf_error *err);

#endif

/* The report of `stats --try-codecs`. */
#ifndef CLI_COMMANDS_STATS_CODEC_TRIAL_H
#define CLI_COMMANDS_STATS_CODEC_TRIAL_H

#include "cli/command/command.h"
#include "core/cell/cursor.h"

/* Takes over the cursor, whose cells should come file by file. */
hf_status print_codec_trial(struct invocation *call, hf_cursor *cells, bool json, hf_error *err);

#endif

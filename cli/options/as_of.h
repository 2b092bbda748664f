/* --as-of, and what has to be said about an answer for an earlier time. */
#ifndef CLI_OPTIONS_AS_OF_H
#define CLI_OPTIONS_AS_OF_H

#include <hfsh/scan.h>

#include "cli/command/command.h"
#include "core/cell/as_of.h"

/* A command that lists this lists time_options too. */
extern const struct option_spec as_of_options[];

/* Without the option, *as_of is {0}. Its gaps lie in call->arena. */
hf_status read_as_of(hf_as_of *as_of, struct invocation *call, hf_error *err);
/* After the read, says whether its answer may lack cells. `gaps` may be NULL. */
void report_gaps(struct invocation *call, const unsigned *gaps);

#endif

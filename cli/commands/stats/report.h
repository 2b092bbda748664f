/* What `stats` prints. */
#ifndef CLI_COMMANDS_STATS_REPORT_H
#define CLI_COMMANDS_STATS_REPORT_H

#include "cli/output/output.h"
#include "core/hfile/read/scan.h"
#include "core/ops/stats/stats.h"

enum disk_use {
    DISK_CELLS,
    DISK_INDEX,
    DISK_BLOOM,
    DISK_META,
    DISK_FRAMING, /* block headers and checksums */
    DISK_TAIL,    /* from the index root on */
    DISK_USE_COUNT,
};

struct stats_report {
    hf_stats cells; /* finished */
    uint64_t file_count;
    bool whole_files; /* every block was read, so the rest means something */
    uint64_t disk[DISK_USE_COUNT];
    uint64_t data_blocks, unpacked_size; /* of the data blocks */
};

void stats_report_add_blocks(struct stats_report *report, const hf_scan_part *part);

hf_status print_stats_report(struct invocation *call, const struct stats_report *report,
                             hf_error *err);
json_t *stats_report_json(const struct stats_report *report);

#endif

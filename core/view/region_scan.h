/*
 * A scan as HBase's client runs it, one region after another. A server stops at the scan's last row
 * and not at its region's, so rows that lie past a region's end come with it, out of order.
 */
#ifndef HF_VIEW_REGION_SCAN_H
#define HF_VIEW_REGION_SCAN_H

#include "core/view/read.h"

/* Whether the scan meets such rows. hf_dataset_read, whose cells are in order, then fails. */
bool hf_scan_runs_past_regions(const hf_dataset *dataset, const hf_selection *selection);
hf_status hf_dataset_scan_by_region(hf_cursor **out, const hf_dataset *dataset,
                                    const hf_query *query, hf_error *err);

#endif

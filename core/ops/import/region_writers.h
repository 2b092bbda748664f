/* Folding and writing an import's sorted cells, with ranges of regions side by side. */
#ifndef HF_OPS_IMPORT_REGION_WRITERS_H
#define HF_OPS_IMPORT_REGION_WRITERS_H

#include "core/ops/import/import.h"

/* The sorter must be finished. Without a staging, the cells are only counted. */
hf_status hf_import_write_regions(hf_import *import, hf_error *err);

#endif

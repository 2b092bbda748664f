/* MOB: large values that lie in files of their own, with only a reference in the store. */
#ifndef HF_VIEW_MOB_H
#define HF_VIEW_MOB_H

#include "core/dataset/dataset.h"

/*
 * Gives each reference its real value, and takes off its MOB tags. A missing file or cell fails
 * with the id table.mob. The dataset must outlive the cursor.
 */
hf_status hf_cursor_resolve_mob(hf_cursor **out, hf_cursor *input, const hf_dataset *dataset,
                                hf_error *err);

/* The same for one cell, whose new bytes lie in the arena. It keeps a few files open meanwhile. */
typedef struct hf_mob_resolver hf_mob_resolver;

hf_status hf_mob_resolver_create(hf_mob_resolver **out, const hf_dataset *dataset, hf_error *err);
hf_status hf_mob_resolve(hf_cell *cell, hf_mob_resolver *resolver, hf_arena *arena, hf_error *err);
void hf_mob_resolver_free(hf_mob_resolver *resolver);

/* If the cell is a reference, the name of its MOB file. */
bool hf_mob_file_name(hf_bytes *name, const hf_cell *cell);
/* Where a reference's file is, in the arena. Fails as above. */
hf_status hf_mob_locate(const char **path, const hf_dataset *dataset, const hf_cell *reference,
                        hf_arena *arena, hf_error *err);

#endif

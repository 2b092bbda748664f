/*
 * The cells of faulty files, made fit for a staging directory. Whatever has one right answer is put
 * right. For the rest a person must choose, and until then the repair has needs and yields nothing.
 *
 *     hf_repair_examine
 *     unless hf_repair_has_needs: hf_repair_cells, and drain it
 *     hf_repair_release
 */
#ifndef HF_OPS_REPAIR_REPAIR_H
#define HF_OPS_REPAIR_REPAIR_H

#include "core/hfile/write/writer.h"
#include "core/ops/verify/file/checked_file.h"
#include "core/ops/write/copy.h"

/* Whom to believe when a file's directory and its cells name different families. */
typedef enum {
    HF_FAMILY_FROM_DIRECTORY,
    HF_FAMILY_FROM_CELLS,
    HF_FAMILY_UNDECIDED,
} hf_family_source;

/* It borrows its bytes. */
typedef struct {
    bool salvage;
    bool joins_directories; /* several staging directories may become one */

    hf_family_source family_source;
    hf_changes changes; /* stray timestamps are always spared */
    bool keeps_timestamps;

    hf_bytes empty_row; /* unless empty, the row of cells that have none */
    bool settles_duplicates;
    hf_duplicates duplicates;
} hf_repair_choices;

typedef enum {
    HF_NEED_SALVAGE,
    HF_NEED_FAMILY_SOURCE,
    HF_NEED_KNOWN_FAMILY,
    HF_NEED_TIME_UNIT,
    HF_NEED_STAMP,
    HF_NEED_ROW,
    HF_NEED_DUPLICATES,
} hf_need_kind;

#define HF_NEED_COUNT (HF_NEED_DUPLICATES + 1)

typedef struct {
    const char *message; /* of the first occurrence; NULL if there is none */
    /* The likeliest value of the option that meets it, or NULL. */
    const char *suggestion;
} hf_need;

typedef enum {
    HF_PLACE_RIGHT,
    HF_PLACE_SKIPPED,    /* the loader passes over a file of this name or depth */
    HF_PLACE_HALF,       /* in .tmp, where the loader left it */
    HF_PLACE_UNFINISHED, /* in _temporary, where its job left it */
} hf_place;

/* Counts of cells. */
typedef struct {
    uint64_t cells, renamed, retimed, restamped, given_rows;
} hf_repair_counts;

typedef struct {
    hf_file_summary summary;
    const hf_node *node;         /* NULL in a table */
    hf_bytes directory;          /* the family that its place implies, or empty */
    const hf_store_file *file;   /* NULL if a read of the dataset passes over it */
    const hf_extra_cells *extra; /* in place of a file */
    hf_file_rank rank;
    hf_place place;

    bool is_foreign; /* it is no HFile, and is left out */
    hf_gather_part part;
    hf_bytes last_row; /* if it is in order */
    hf_salvage_account salvage;
    hf_repair_counts counts;
    hf_need needs[HF_NEED_COUNT];
} hf_repair_input;

/* Start from {dataset, schema or NULL, choices}, all borrowed; it needs HF_DETAIL_FULL. */
typedef struct {
    const hf_dataset *dataset;
    const hf_schema *schema;
    hf_repair_choices choices;
    const hf_dataset *mob_table; /* NULL, or the table that has the values of MOB references */

    HF_ARRAY(hf_repair_input) inputs; /* by path */
    uint64_t equal_keys;              /* cells with the key of the cell before them */
    hf_copy copy;                     /* says what was left out */

    HF_ARRAY(hf_repair_input *) ranked; /* those that hold cells, the first of equal keys first */
    hf_held_cell last;
    uint32_t last_input;
} hf_repair;

/* Finds and checks the files, wherever they lie, and so the needs but for HF_NEED_DUPLICATES. */
hf_status hf_repair_examine(hf_repair *repair, int64_t now, hf_error *err);
bool hf_repair_has_needs(const hf_repair *repair);
/* In key order. The cursor fails with HF_EDATA when it meets a new need. */
hf_status hf_repair_cells(hf_cursor **out, hf_repair *repair, hf_error *err);
/* Notes the need, if a choice would have avoided this failure of the cursor. */
void hf_repair_note_failure(hf_repair *repair, const hf_error *failure);
/* Those of the largest input of this family that opens. */
hf_status hf_repair_settings(hf_write_settings *settings, const hf_repair *repair, hf_bytes family,
                             hf_error *err);
void hf_repair_release(hf_repair *repair);

#endif

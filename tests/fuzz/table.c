/* What describes or belongs to a table. */
#include "core/schema/schema.h"
#include "core/schema/splits.h"
#include "core/staging/restore_record.h"
#include "core/wal/wal.h"
#include "tests/fuzz/targets.h"

hf_status fuzz_wal(fuzz_case *each)
{
    hf_source *source;
    hf_cursor *cursor;
    HF_TRY(hf_source_over_memory(&source, "log", each->input, &each->err));
    HF_TRY(hf_wal_cursor(&cursor, each->context, source, NULL, &each->err));
    return fuzz_use_cursor(each, cursor);
}

hf_status fuzz_schema(fuzz_case *each)
{
    const hf_schema *schema;
    HF_TRY(hf_schema_parse(&schema, each->input, &each->arena, &each->err));
    for (size_t i = 0; i < schema->family_count; i++) {
        if (hf_schema_family(schema, schema->families[i].name) != &schema->families[i])
            return hf_fail(&each->err, HF_EIO, "a family is not found by its name");
    }
    return HF_OK;
}

hf_status fuzz_splits(fuzz_case *each)
{
    hf_splits splits;
    HF_TRY(hf_splits_parse(&splits, NULL, each->input, &each->arena, &each->err));
    for (size_t i = 0; i < splits.count; i++) {
        if (splits.keys[i].len == 0 || hf_splits_region_of(&splits, splits.keys[i]) != i + 1)
            return hf_fail(&each->err, HF_EIO, "a split key does not start its region");
    }
    return HF_OK;
}

hf_status fuzz_restore_record(fuzz_case *each)
{
    hf_restore_record record;
    HF_TRY(hf_restore_record_parse(&record, each->input, &each->err));
    if ((record.rows - 1) / record.rows_per_sum >= HF_MOST_RESTORE_SUMS)
        return hf_fail(&each->err, HF_EIO, "the last row has no sum");
    return HF_OK;
}

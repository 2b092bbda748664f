/* The settings of a table that HBase accepts, and then fails on. */
#include <strings.h>

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/ops/verify/state/verifier.h"

void hf_check_family_settings(hf_verifier *verifier, const hf_family *family, const char *path)
{
    const char *encoding = hf_settings_attribute(family->settings, "INDEX_BLOCK_ENCODING");
    if (encoding && strcasecmp(encoding, "NONE") != 0 && verifier->request->loader.release > 1)
        HF_FOUND(verifier, "table.index_encoding", path, "family '%s' has INDEX_BLOCK_ENCODING %s",
                 hf_show(family->name).text, hf_show(hf_bytes_of(encoding)).text);
}

static uint64_t max_row_size(const hf_verifier *verifier, const hf_schema *schema)
{
    const char *text = schema ? hf_settings_find(schema->settings, HF_MAX_ROW_SIZE_KEY) : NULL;
    uint64_t size;
    return text && hf_parse_u64(&size, hf_bytes_trim(hf_bytes_of(text)))
               ? size
               : verifier->request->loader.max_row_size;
}

void hf_check_row_size(hf_verifier *verifier, const hf_schema *schema, const hf_file_summary *file)
{
    uint64_t limit = max_row_size(verifier, schema);
    if (file->totals.most_row_bytes > limit)
        HF_FOUND(verifier, "row.too_big", file->path,
                 "row %s takes %s, and " HF_MAX_ROW_SIZE_KEY " is %s",
                 hf_show(file->widest_row).text, hf_show_size(file->totals.most_row_bytes).text,
                 hf_show_size(limit).text);
}

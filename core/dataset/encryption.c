/* What a dataset shows of encryption without any file being decrypted. */
#include "core/io/origins.h"
#include "core/staging/staging.h"

hf_status hf_dataset_note_encryption(const hf_dataset *dataset, hf_error *err)
{
    const hf_schema *schemas[] = {dataset->schema, dataset->own_schema};
    for (size_t at = 0; at < HF_COUNT(schemas); at++) {
        for (size_t i = 0; schemas[at] && i < schemas[at]->family_count; i++) {
            const hf_family *family = &schemas[at]->families[i];
            if (family->encrypted)
                HF_TRY(hf_origins_note_encrypted(dataset->context, family->name, err));
        }
    }
    for (size_t i = 0; i < dataset->files.count; i++) {
        const hf_store_file *file = dataset->files.items[i];
        if (file->failure && file->failure->status == HF_EKEY)
            HF_TRY(hf_origins_note_encrypted(dataset->context, file->store->family, err));
    }
    return HF_OK;
}

/*
 * A stored block: header, payload (compressed, then encrypted) and checksums. Nothing here needs a
 * trailer or does I/O.
 *
 *    0  magic                         24  u8  checksum type        } not in version 2.0
 *    8  i32 bytes after the header    25  i32 bytes per checksum   }
 *   12  i32 unpacked payload size     29  i32 header + payload     }
 *   16  i64 previous block of its type
 *
 * A version 1 block has no header: it is its magic and its content, compressed together.
 *
 * Faults, each with the block's offset: block.magic, block.header, block.truncated,
 * block.checksum, block.size, block.limit (HF_ELIMIT), and those of core/codec.
 */
#ifndef HF_HFILE_FORMAT_BLOCK_H
#define HF_HFILE_FORMAT_BLOCK_H

#include "core/codec/checksum.h"
#include "core/codec/cipher.h"
#include "core/hfile/format/trailer.h"

#define HF_BLOCK_MAGIC_SIZE 8
#define HF_BLOCK_HEADER_SIZE 33
#define HF_SHORT_BLOCK_HEADER_SIZE 24

#define HF_SALVAGE_ADVICE                                                                          \
    "copy or generate it again; 'hfsh repair --salvage' recovers its intact blocks"

typedef enum {
    HF_BLOCK_DATA,
    HF_BLOCK_ENCODED_DATA,
    HF_BLOCK_LEAF_INDEX,
    HF_BLOCK_BLOOM_CHUNK,
    HF_BLOCK_META,
    HF_BLOCK_INTERMEDIATE_INDEX,
    HF_BLOCK_ROOT_INDEX,
    HF_BLOCK_FILE_INFO,
    HF_BLOCK_BLOOM_META,
    HF_BLOCK_DELETE_BLOOM_META,
} hf_block_type;

#define HF_BLOCK_TYPE_COUNT (HF_BLOCK_DELETE_BLOOM_META + 1)

/* HBase's: "DATA", "LEAF_INDEX" and so on. */
const char *hf_block_type_name(hf_block_type type);
/* For people: "data", "leaf index" and so on. */
const char *hf_block_type_label(hf_block_type type);
/* By the magic that starts `bytes`. */
bool hf_block_type_of(hf_block_type *type, hf_bytes bytes);

static inline bool hf_block_holds_cells(hf_block_type type)
{
    return type == HF_BLOCK_DATA || type == HF_BLOCK_ENCODED_DATA;
}

/* Where a block is, and what its header says. */
typedef struct {
    hf_block_type type;
    uint64_t offset;
    uint32_t size; /* header, payload and checksums */
    uint32_t header_size, payload_size;
    uint32_t plain_size; /* once unpacked; in version 1 that includes the magic */
    int64_t previous;
    hf_checksum_type checksum_type;
    uint32_t bytes_per_checksum;
} hf_block;

/* What all the blocks of a file share. */
typedef struct {
    const hf_context *context;
    hf_version version;
    hf_compression compression;
    bool fast; /* for packing: see hf_compress */
    bool encrypted;
    hf_data_key key;
} hf_block_format;

/* What one thread keeps between blocks; {0} is ready. */
typedef struct {
    hf_codec codec;
    hf_buffer compressed; /* between the codec and the cipher */
    hf_buffer plain;
} hf_block_scratch;

void hf_block_scratch_release(hf_block_scratch *scratch);

uint32_t hf_block_header_size(hf_version version);

/*
 * `bytes` start at `offset` of the file. The sizes are checked against each other, and the block
 * must end at or before `end`.
 */
hf_status hf_block_parse_header(hf_block *block, hf_version version, hf_bytes bytes,
                                uint64_t offset, uint64_t end, hf_error *err);
/* Refuses a block above the context's limit. Ask before reading it into memory. */
hf_status hf_block_check_limit(const hf_block *block, const hf_context *context, hf_error *err);
/* Here and below, `stored` is the block's `size` bytes. This needs no key. */
hf_status hf_block_verify(const hf_block *block, hf_bytes stored, hf_error *err);
/*
 * Decrypts and decompresses, within the limit, and does not verify. The payload lies in `stored`
 * or in scratch->plain, and lacks version 1's magic.
 */
hf_status hf_block_unpack(hf_bytes *payload, const hf_block *block, hf_bytes stored,
                          const hf_block_format *format, hf_block_scratch *scratch, hf_error *err);

/*
 * Appends a whole stored block of version 2 or 3. The caller sets the type, `previous` and the two
 * checksum fields of *block, and this fills in the sizes.
 */
hf_status hf_block_pack(hf_buffer *out, hf_block *block, hf_bytes payload,
                        const hf_block_format *format, hf_block_scratch *scratch, hf_error *err);
/* Amends a packed block and its first checksum, for blocks packed before their place is known. */
void hf_block_set_previous(uint8_t *stored, hf_block *block, int64_t previous);

#endif

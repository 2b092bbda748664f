/*
 * The footer says where each column chunk lies, and a chunk is pages, each after its header. Footer
 * and headers are structs in Thrift's compact form.
 */
#include "core/rows/sql/parquet_checksums.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/wire.h"
#include "core/codec/checksum.h"
#include "core/io/io.h"

#define TAIL_SIZE 8 /* the footer's length, and PAR1 */
#define DEEPEST 16
#define USUAL_HEADER 256
#define LARGEST_HEADER (16 * HF_MIB)

enum {
    STOP,
    YES,
    NO,
    BYTE,
    I16,
    I32,
    I64,
    DOUBLE,
    BINARY,
    LIST,
    SET,
    MAP,
    STRUCT
};

/* Fields, by their numbers in parquet.thrift. */
enum {
    FILE_ROW_GROUPS = 4,
    GROUP_CHUNKS = 1,
    CHUNK_METADATA = 3
};
enum {
    CHUNK_SIZE = 7,
    CHUNK_DATA_OFFSET = 9,
    CHUNK_DICTIONARY_OFFSET = 11
};
enum {
    PAGE_STORED_SIZE = 3,
    PAGE_CHECKSUM = 4
};

/* The whole numbers among the first fields of a struct. */
typedef struct {
    int64_t of[CHUNK_DICTIONARY_OFFSET + 1];
    bool has[CHUNK_DICTIONARY_OFFSET + 1];
} numbers;

typedef struct {
    hf_context *context;
    const char *path;
    int descriptor;
    uint64_t size;
    hf_buffer page;
    hf_error *err;
} parquet_file;

static int64_t read_number(hf_wire *wire)
{
    uint64_t zigzag = hf_wire_uvar(wire);
    return (int64_t)(zigzag >> 1 ^ -(zigzag & 1));
}

/* Moves *field on to the next one, and gives its type. */
static unsigned next_field(uint16_t *field, hf_wire *wire)
{
    uint8_t head = hf_wire_u8(wire);
    if (head)
        *field = (uint16_t)(head >> 4 ? *field + (head >> 4) : read_number(wire));
    return wire->failed ? STOP : head & 15;
}

static uint64_t read_list_head(unsigned *type, hf_wire *wire)
{
    uint8_t head = hf_wire_u8(wire);
    *type = head & 15;
    /* In a list, a boolean takes a byte. */
    *type = *type == YES || *type == NO ? BYTE : *type;
    return head >> 4 == 15 ? hf_wire_uvar(wire) : head >> 4;
}

/* NOLINTNEXTLINE(misc-no-recursion): DEEPEST bounds it */
static void skip(hf_wire *wire, unsigned type, unsigned depth)
{
    uint16_t field = 0;
    if (depth > DEEPEST || type == STOP || type == MAP || type > STRUCT)
        wire->failed = true;
    else if (type == BYTE || type == DOUBLE)
        hf_wire_bytes(wire, type == BYTE ? 1 : 8);
    else if (type >= I16 && type <= I64)
        hf_wire_uvar(wire);
    else if (type == BINARY)
        hf_wire_delimited(wire);
    else if (type == LIST || type == SET)
        for (uint64_t left = read_list_head(&type, wire); left && !wire->failed; left--)
            skip(wire, type, depth + 1);
    else if (type == STRUCT)
        while ((type = next_field(&field, wire)) != STOP)
            skip(wire, type, depth + 1);
}

static numbers read_struct(hf_wire *wire)
{
    numbers found = {0};
    uint16_t field = 0;
    for (unsigned type; (type = next_field(&field, wire)) != STOP;) {
        if ((type == I32 || type == I64) && field < HF_COUNT(found.of)) {
            found.of[field] = read_number(wire);
            found.has[field] = true;
        } else {
            skip(wire, type, 0);
        }
    }
    return found;
}

static hf_status read_range(hf_buffer *out, const parquet_file *file, uint64_t offset,
                            uint64_t size)
{
    out->len = 0;
    uint8_t *room = hf_buffer_extend(out, (size_t)size);
    return room ? hf_descriptor_read_at(file->descriptor, offset, room, (size_t)size, file->path,
                                        file->err)
                : hf_fail_memory(file->err);
}

/* Moves *offset past it. HF_END if it does not parse. */
static hf_status read_header(numbers *header, uint64_t *offset, parquet_file *file, uint64_t end)
{
    for (uint64_t size = USUAL_HEADER; size <= LARGEST_HEADER; size *= 16) {
        HF_TRY(read_range(&file->page, file, *offset, HF_MIN(size, end - *offset)));
        hf_wire wire = hf_wire_over(hf_buffer_bytes(&file->page));
        *header = read_struct(&wire);
        if (!wire.failed) {
            *offset += file->page.len - wire.left;
            return HF_OK;
        }
    }
    return HF_END;
}

static hf_status check_chunk(parquet_file *file, const numbers *chunk)
{
    /* Some writers state a dictionary at 0 where there is none. */
    uint64_t dictionary = (uint64_t)chunk->of[CHUNK_DICTIONARY_OFFSET];
    uint64_t offset = (uint64_t)chunk->of[CHUNK_DATA_OFFSET];
    offset = dictionary && dictionary < offset ? dictionary : offset;
    if (offset > file->size || (uint64_t)chunk->of[CHUNK_SIZE] > file->size - offset)
        return HF_OK;
    for (uint64_t end = offset + (uint64_t)chunk->of[CHUNK_SIZE]; offset < end;) {
        HF_TRY(hf_context_check(file->context, file->err));
        numbers header = {0};
        hf_status status = read_header(&header, &offset, file, end);
        uint64_t size = (uint64_t)header.of[PAGE_STORED_SIZE];
        if (status != HF_OK || !header.has[PAGE_CHECKSUM] || size > end - offset)
            return status < 0 ? status : HF_OK;
        HF_TRY(read_range(&file->page, file, offset, size));
        if (hf_checksum(HF_CHECKSUM_CRC32, hf_buffer_bytes(&file->page)) !=
            (uint32_t)header.of[PAGE_CHECKSUM])
            return hf_fail_at(file->err, HF_EDATA, "parquet", (int64_t)offset,
                              "a page does not match its checksum");
        offset += size;
    }
    return HF_OK;
}

/* Goes down from a struct by these fields, which end with 0, and into every item of a list. */
/* NOLINTNEXTLINE(misc-no-recursion): the fields bound it */
static hf_status check_chunks(parquet_file *file, hf_wire *wire, const uint16_t *fields)
{
    if (!*fields) {
        numbers chunk = read_struct(wire);
        return wire->failed ? HF_OK : check_chunk(file, &chunk);
    }
    uint16_t field = 0;
    for (unsigned type; (type = next_field(&field, wire)) != STOP;) {
        if (field != *fields) {
            skip(wire, type, 0);
            continue;
        }
        uint64_t left = type == LIST ? read_list_head(&type, wire) : 1;
        for (wire->failed |= type != STRUCT; left && !wire->failed; left--)
            HF_TRY(check_chunks(file, wire, fields + 1));
    }
    return HF_OK;
}

static hf_status check_file(parquet_file *file, hf_buffer *footer)
{
    static const uint16_t to_chunks[] = {FILE_ROW_GROUPS, GROUP_CHUNKS, CHUNK_METADATA, 0};
    struct stat about;
    if (fstat(file->descriptor, &about) != 0)
        return hf_fail_errno(file->err, errno, "read", file->path);
    if (about.st_size < TAIL_SIZE)
        return HF_OK;
    file->size = (uint64_t)about.st_size - TAIL_SIZE;
    HF_TRY(read_range(footer, file, file->size, TAIL_SIZE));
    uint32_t length = __builtin_bswap32(hf_load_be32(footer->ptr));
    if (length > file->size || memcmp(footer->ptr + 4, "PAR1", 4) != 0)
        return HF_OK;
    HF_TRY(read_range(footer, file, file->size - length, length));
    hf_wire wire = hf_wire_over(hf_buffer_bytes(footer));
    return check_chunks(file, &wire, to_chunks);
}

hf_status hf_parquet_check_pages(hf_context *context, const char *copy, const char *path,
                                 hf_error *err)
{
    parquet_file file = {context, path, open(copy, O_RDONLY | O_CLOEXEC), .err = err};
    if (file.descriptor < 0)
        return hf_fail_errno(err, errno, "open", path);
    hf_buffer footer = {0};
    hf_status status = check_file(&file, &footer);
    hf_buffer_release(&footer);
    hf_buffer_release(&file.page);
    close(file.descriptor);
    if (status == HF_EDATA)
        hf_error_advise(err, "copy the file again, or have it written again");
    return hf_in_file(status, path, err);
}

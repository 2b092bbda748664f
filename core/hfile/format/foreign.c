#include "core/hfile/format/foreign.h"

#include "core/base/number.h"
#include "core/hfile/format/block.h"

#define NAME_THE_TABLE "name its region or table instead, and hfsh will follow it"
#define UNPACK_IT "decompress it first; hfsh reads standard input when the path is -"
#define OLD_LOG "a write-ahead log of HBase 0.94 or earlier"
#define READ_OLD_LOG "print it with that release's 'hbase hlog -p', or replay it with its WALPlayer"

static const struct signature {
    const char *magic;
    size_t length;
    const char *what, *fix;
    bool holds_data;        /* which its own program needs */
    const char *class_name; /* that its header must hold, or NULL */
} signatures[] = {
    {"PWAL", 4, "an HBase write-ahead log", "print it with 'hbase wal -p'", .holds_data = true},
    {"PBUF", 4, "HBase metadata: a reference to half a file, a .regioninfo or a .tableinfo",
     .fix = "name the region or table that it belongs to instead"},
    {"crc\0", 4, "a Hadoop .crc checksum file", .fix = "name the file that it belongs to"},
    {"SEQ", 3, OLD_LOG, READ_OLD_LOG, .holds_data = true, .class_name = "HLogKey"},
    {"SEQ", 3, OLD_LOG, READ_OLD_LOG, .holds_data = true, .class_name = "WALEdit"},
    {"SEQ", 3, "a Hadoop SequenceFile, as HBase's Export job writes",
     "HBase's Import job makes HFiles of it when given -Dimport.bulk.output=DIR",
     .holds_data = true},
    {"\x1F\x8B", 2, "gzip data", .fix = UNPACK_IT},
    {"\x28\xB5\x2F\xFD", 4, "Zstandard data", .fix = UNPACK_IT},
    {"BZh", 3, "bzip2 data", .fix = UNPACK_IT},
    {"\xFD\x37zXZ", 5, "xz data", .fix = UNPACK_IT},
    {"PK\3\4", 4, "a zip archive", .fix = "unpack it first"},
    {"PAR1", 4, "a Parquet file", "", .holds_data = true},
    {"ORC", 3, "an ORC file", "", .holds_data = true},
    {"Obj\1", 4, "an Avro file", "", .holds_data = true},
    {"#HUDI#", 6, "a Hudi log file",
     "read its table with Hudi, whose logs may hold HFiles as blocks", .holds_data = true},
    {"version https://git-lfs", 23, "a Git LFS pointer",
     .fix = "fetch its content with 'git lfs pull'"},
};

static bool is_text(hf_bytes head)
{
    for (size_t i = 0; i < head.len; i++) {
        if (head.ptr[i] < ' ' && (head.ptr[i] < '\t' || head.ptr[i] > '\r'))
            return false;
    }
    return true;
}

static bool is_zeros(hf_bytes bytes)
{
    return bytes.ptr[0] == 0 && memcmp(bytes.ptr, bytes.ptr + 1, bytes.len - 1) == 0;
}

static struct signature recognize(hf_bytes head)
{
    for (size_t i = 0; i < HF_COUNT(signatures); i++) {
        const char *class_name = signatures[i].class_name;
        if (hf_bytes_starts_with(head, hf_bytes_at(signatures[i].magic, signatures[i].length)) &&
            (!class_name || memmem(head.ptr, head.len, class_name, strlen(class_name))))
            return signatures[i];
    }
    if (is_text(head))
        return (struct signature){
            .what = "text",
            .fix =
                "'hfsh import' makes HFiles of delimited rows, and 'hfsh write --from' of a dump"};
    if (is_zeros(head))
        return (struct signature){.what = "a run of zeros, as a crash or a failed copy can leave",
                                  .fix = "copy or generate it again"};
    return (struct signature){0};
}

/* Whether the magic is where the trailer of some version has it. */
static bool has_trailer_magic(hf_bytes tail)
{
    for (uint32_t major = 1; major <= 3; major++) {
        size_t size = hf_trailer_size((hf_version){major, 0});
        if (size <= tail.len && hf_bytes_starts_with(hf_bytes_after(tail, tail.len - size),
                                                     HF_LITERAL(HF_TRAILER_MAGIC)))
            return true;
    }
    return false;
}

static void explain_empty(hf_error *err, const char *path)
{
    const char *name = strrchr(path, '/');
    bool is_link = strchr(name ? name : path, '=');
    hf_error_set(err, HF_EDATA, "file.empty", -1, "not an HFile: the file is empty%s",
                 is_link ? ", and named as HBase names a link to another file" : "");
    hf_error_advise(err, "%s",
                    is_link ? NAME_THE_TABLE
                            : "its writer may have failed or still be running; even an HFile "
                              "without cells has a trailer");
}

void hf_explain_missing_trailer(hf_error *err, const char *path, uint64_t file_size, hf_bytes head,
                                hf_bytes tail)
{
    if (file_size == 0) {
        explain_empty(err, path);
        return;
    }
    hf_block_type type;
    bool starts_well = hf_block_type_of(&type, head);
    bool ends_well = strcmp(err->id, "trailer.magic") == 0;
    if (has_trailer_magic(tail) || (starts_well && ends_well)) {
        hf_error_advise(err, "%s", HF_SALVAGE_ADVICE);
        return;
    }
    if (starts_well) {
        hf_error_set(err, HF_EDATA, "file.truncated", (int64_t)file_size,
                     "it starts as an HFile but ends after %s without a trailer: it was cut short, "
                     "or its writer never closed it",
                     hf_show_amount(file_size, "byte").text);
        hf_error_advise(err, "%s", HF_SALVAGE_ADVICE);
        return;
    }
    struct signature known = recognize(head);
    if (known.what) {
        hf_error_set(err, HF_EDATA, known.holds_data ? "file.other_format" : "file.foreign", -1,
                     "not an HFile: it looks like %s", known.what);
        hf_error_advise(err, "%s", known.fix);
    } else {
        hf_error_set(err, HF_EDATA, "file.foreign", -1,
                     "not an HFile: it has no trailer, and starts with '%s'",
                     hf_show(hf_bytes_at(head.ptr, HF_MIN(head.len, 16))).text);
    }
}

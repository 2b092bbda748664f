/* What the rest of a trace says of a message that has several causes, or of an unknown one. */
#include "core/base/text.h"
#include "core/ops/explain/trace.h"

/* How far below the throw a frame still tells what failed. */
#define TELLING_FRAMES 12
/* Two keys, with the words around them. */
#define LONGEST_REFUSAL (64 * HF_KIB)

#define ANY_BLOCK_FAULT "block.|cell.|index.|fileinfo.layout|bloom.chunk"
#define NAMES_A_CODEC                                                                              \
    "Snappy|snappy|Lz4|lz4|Lzo|lzo|Zstd|zstd|ZStandard|CompressionTest|io.compress.|io/compress/|" \
    "airlift"
#define OPENS_A_FILE "Problem reading|HFileInfo.init|HFile.createReader|HFile.pickReaderVersion"
#define OPENS_A_STORE_FILE "HStoreFile.|StoreFile.open|StoreFileReader.|StoreFile$Reader.|io.hfile."
#define LOADS "BulkLoad|bulkLoad|bulk load|LoadIncrementalHFiles"
/* A MOB file's name starts with the MD5 of its region's start key. */
#define MOB_FIRST_REGION "d41d8cd98f00b204e9800998ecf8427e"
#define HAS_FRAMES ".java:|.scala:"

/* Tried in order, each on the result of those before it. Every list holds alternatives. */
static const struct {
    const char *ids;          /* or their starts */
    const char *with, *also;  /* the trace has one of each */
    const char *without, *to; /* and none of these */
} rules[] = {
    {ANY_BLOCK_FAULT, "BucketCache.getBlock|from bucket cache|BlockDeserializer|IOEngine.read",
     .to = "cluster.cache"},
    {"block.truncated", "PacketReceiver|DataXceiver|BlockReaderRemote|RemoteBlockReader",
     .to = "cluster.datanodes"},
    {"block.truncated", "prepareDecoding|Compression.decompress", .to = "block.compression"},
    /* A framed reader takes a bare frame's magic for a length, and so fails on the first block. */
    {"block.compression", OPENS_A_FILE, "Premature EOF|Zstd|zstd|ZStandard",
     "Snappy|Lz4|Lzo|Gzip|GZIP|BZip2|Brotli", "codec.zstd_form"},
    {"sidecar.stale", "blk_|DFSInputStream|BlockReader", .to = "cluster.missing_block"},
    {"trailer.malformed", "WALReader|ProtobufLogReader|WALSplitter", .to = "wal.entry"},
    {"trailer.malformed", "TableDescriptor", .to = "table.schema"},
    {"trailer.malformed", "Reference.read", .to = "table.reference"},
    {"trailer.malformed", "Snapshot", .to = "table.snapshot"},
    {"trailer.malformed", HAS_FRAMES, .without = "io.hfile.", .to = "cluster.versions"},
    {"trailer.malformed", "FileInfo.read", .without = "FixedFileTrailer",
     .to = "fileinfo.malformed"},
    {"fileinfo.value", HAS_FRAMES, .without = OPENS_A_STORE_FILE, .to = "job.value_type"},
    {"load.empty_new_table", "groupOrSplit", .to = "fileinfo.last_key"},
    {"load.empty_new_table", HAS_FRAMES, .without = "createTable"},
    {"cell.type", HAS_FRAMES, .without = "hbase"},
    {"block.compression", HAS_FRAMES, .without = "HFile|io.compress.|io.encoding.|Compression"},
    {"cluster.class_path|cluster.native_library|cluster.versions", "FixedFileTrailer.getComparator",
     .to = "comparator.unknown"},
    {"comparator.unknown", "NoClassDefFoundError", .without = "FixedFileTrailer",
     .to = "cluster.class_path"},
    {"cluster.class_path|cluster.native_library", NAMES_A_CODEC, .to = "codec.needed"},
    {"cluster.class_path", "CoprocessorHost|The coprocessor", .to = "cluster.coprocessor"},
    {"cluster.class_path", "FileSystem.getFileSystemClass", .to = "cluster.wrong_fs"},
    {"cluster.native_library", "Failed to load native-hadoop", .to = NULL},
    {"load.permission", "DomainSocket|ShortCircuit", .to = "cluster.short_circuit"},
    {"load.permission", "publickey", .to = NULL},
    {"job.tmp_dir", HAS_FRAMES, .without = "configurePartitioner|writePartitions|SecureBulkLoad",
     .to = "job.setting"},
    {"job.directory", "writePartitions|hbase-staging", .to = "job.tmp_dir"},
    {"cluster.no_file", "_partition.lst|/partitions_", .to = "job.partitions"},
    {"cluster.no_file", ".tableinfo|.tabledesc", .to = "table.schema"},
    {"cluster.no_file", ".regioninfo", .to = "table.region_info"},
    {"cluster.no_file", "/mobdir/|HMobStore|MobFileCache|/" MOB_FIRST_REGION, .to = "table.mob"},
    {"cluster.no_file", ".hbase-snapshot", .to = "table.snapshot"},
    {"cluster.no_file", ".jar does not exist|ClientDistributedCacheManager",
     .to = "cluster.wrong_fs"},
    {"cluster.no_file", "file:/", "assertBulkLoadHFileOk|if the bulk load is ok|SecureBulkLoad",
     .to = "cluster.local_path"},
    {"cluster.no_file", "StoreFileInfo.|StoreFileScanner|HStore.|StoreEngine.|initializeStores",
     .without = LOADS, .to = "cluster.store_file"},
    {"file.truncated", "Cannot seek|past the end", HAS_FRAMES, .without = "HFile|hfile"},
    {"block.compression", "opening zip file|ZipFile|JarFile", .to = "cluster.class_path"},
    {"cluster.region_closed", "replayRecoveredEdits", .to = "table.recovered_edits"},
    {"cluster.gave_up", "Call exception|Failed after attempts", LOADS, .to = "load.refused"},
    {"cluster.gave_up", "copyHFileHalf", .to = "load.split_fails"},
    {"cluster.unreachable", "zookeeper|ClientCnxn", .to = "cluster.zookeeper"},
};

/* The first frame that is here decides. A fault of the file must not be a null pointer or an
 * interrupt, which are the server's own. */
static const struct {
    const char *frames, *id;
    bool blames_file;
} places[] = {
    {"bucket.BucketCache|IOEngine.", "cluster.cache", false},
    {"net.unix.DomainSocket|ShortCircuitCache", "cluster.short_circuit", false},
    {"hdfs.DFSInputStream|hdfs.DataStreamer|hdfs.DFSOutputStream", "cluster.datanodes", false},
    {"fs.s3a.|amazonaws.|awssdk.|fs.azure", "cluster.object_store", false},
    {"security.krb5|security.sasl|security.jgss", "cluster.kerberos", false},
    {"io.crypto.|EncryptionUtil.", "cipher.unexpected", false},
    {"TotalOrderPartitioner", "job.partitions", false},
    {"HFileOutputFormat2.createRecordWriter", "job.setting", false},
    {"ImportTsv$TsvParser", "job.columns", false},
    {"Decompressor|luben.zstd|zip.Inflater|xerial.snappy", "block.compression", true},
    {"DeltaEncoder|BufferedDataBlockEncoder|KeyDeltaEncoder|RowIndexSeeker", "block.encoding",
     true},
    {"readKeyValueLen|readMvccVersion", "cell.length", true},
    {"rootBlockContainingKey", "index.bare_keys", true},
    {"BlockIndexReader|HFileBlockIndex", "index.malformed", true},
    {"CompoundBloomFilter.|BloomFilterUtil.contains", "bloom.chunk", true},
    {"FixedFileTrailer.getComparator|FixedFileTrailer.createComparator", "comparator.unknown",
     true},
    {"FixedFileTrailer.deserialize", "trailer.malformed", true},
    {"FixedFileTrailer.readFromStream", "file.truncated", true},
    {"TimeRangeTracker.parseFrom|StoreFileReader.loadFileInfo", "fileinfo.value", true},
    {"FileInfo.read", "fileinfo.malformed", true},
    {"HFileBlock.", "block.header", true},
};

static bool next_alternative(hf_bytes *word, const char **rest)
{
    *word = hf_bytes_at(*rest, strcspn(*rest, "|"));
    *rest += word->len + ((*rest)[word->len] == '|');
    return word->len > 0;
}

static bool has_any(hf_bytes text, const char *words)
{
    for (hf_bytes word; next_alternative(&word, &words);) {
        if (hf_find_text(text, word))
            return true;
    }
    return false;
}

static bool trace_has(const hf_trace *trace, const char *words)
{
    return has_any(hf_buffer_bytes(&trace->text), words) ||
           has_any(hf_buffer_bytes(&trace->frames), words);
}

static bool is_among(const char *id, const char *starts)
{
    for (hf_bytes start; next_alternative(&start, &starts);) {
        if (hf_bytes_starts_with(hf_bytes_of(id), start))
            return true;
    }
    return false;
}

/* row/family:qualifier/timestamp/Type after a label, as HBase's writer prints a key. */
static hf_bytes key_after(hf_bytes text, const char *labels)
{
    for (hf_bytes label; next_alternative(&label, &labels);) {
        const uint8_t *start = hf_find_text(text, label);
        hf_bytes rest =
            start ? hf_bytes_after(text, (size_t)(start - text.ptr) + label.len) : HF_NO_BYTES;
        const uint8_t *end = hf_find_text(rest, HF_LITERAL("/vlen="));
        if (end)
            return hf_bytes_at(rest.ptr, (size_t)(end - rest.ptr));
    }
    return HF_NO_BYTES;
}

static hf_bytes without_last_field(hf_bytes key)
{
    const uint8_t *slash = key.ptr ? memrchr(key.ptr, '/', key.len) : NULL;
    return hf_bytes_at(key.ptr, slash ? (size_t)(slash - key.ptr) : 0);
}

/* The writer's refusal shows both keys, and so which of their parts is out of order. */
static const char *id_of_disorder(hf_bytes text)
{
    text.len = HF_MIN(text.len, LONGEST_REFUSAL);
    hf_bytes a = key_after(text, "Current cell = |Current key = ");
    hf_bytes b = key_after(text, "prevCell = |lastCell = |lastkey = ");
    if (!a.ptr || !b.ptr)
        return "order.row";
    bool is_family_marker = hf_find_text(a, HF_LITERAL("/DeleteFamily"));
    static const char *const ids[] = {"order.marker", "order.timestamp", "order.qualifier"};
    for (size_t i = 0; i < HF_COUNT(ids); i++) {
        a = without_last_field(a);
        b = without_last_field(b);
        if (hf_bytes_equal(a, b))
            return is_family_marker && i == 2 ? ids[0] : ids[i];
    }
    return "order.row";
}

/* The loader names a file just before it says that it is no HFile. */
static bool skips_name_with_colon(const hf_trace *trace, size_t offset)
{
    hf_bytes part = hf_trace_part_text(trace, hf_trace_part_at(trace, offset));
    const uint8_t *end = hf_find_text(part, HF_LITERAL(" doesn't seem"));
    const uint8_t *slash = end ? memrchr(part.ptr, '/', (size_t)(end - part.ptr)) : NULL;
    return slash && memchr(slash, ':', (size_t)(end - slash));
}

const char *hf_id_in_context(const char *id, const hf_trace *trace, size_t offset)
{
    if (strcmp(id, "order.row") == 0)
        return id_of_disorder(hf_bytes_after(hf_buffer_bytes(&trace->text), offset));
    if (strcmp(id, "file.truncated") == 0 && skips_name_with_colon(trace, offset))
        return "load.colon_name";
    for (size_t i = 0; id && i < HF_COUNT(rules); i++) {
        if (is_among(id, rules[i].ids) && trace_has(trace, rules[i].with) &&
            (!rules[i].also || trace_has(trace, rules[i].also)) &&
            !(rules[i].without && trace_has(trace, rules[i].without)))
            id = rules[i].to;
    }
    return id;
}

const char *hf_id_of_frames(const hf_trace *trace)
{
    if (!trace->has_exception || trace->frames.len == 0)
        return NULL;
    bool is_servers_own = has_any(hf_trace_part_text(trace, trace->cause_part),
                                  "NullPointer|Interrupt|ClosedChannel|ReferenceCount|closed");
    hf_bytes frames = hf_bytes_after(hf_buffer_bytes(&trace->frames), trace->cause_frames);
    for (size_t depth = 0; depth < TELLING_FRAMES && frames.len > 0; depth++) {
        const uint8_t *end = memchr(frames.ptr, '\n', frames.len);
        hf_bytes frame = hf_bytes_at(frames.ptr, (size_t)(end - frames.ptr));
        for (size_t i = 0; i < HF_COUNT(places); i++) {
            if (has_any(frame, places[i].frames))
                return places[i].blames_file && is_servers_own ? NULL : places[i].id;
        }
        frames = hf_bytes_after(frames, frame.len + 1);
    }
    return NULL;
}

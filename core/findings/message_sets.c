/* What HBase says of each finding. Where two share a message, `explain` gives it to the first. */
#include "core/findings/messages.h"

#define CAUSE HF_CAUSE, HF_BLAMES_NEITHER
#define DAMAGE HF_CAUSE, HF_BLAMES_FILE
#define OUTSIDE HF_CAUSE, HF_BLAMES_OUTSIDE
#define FOLLOWS HF_CONSEQUENCE, HF_BLAMES_NEITHER
#define FOLLOWS_DAMAGE HF_CONSEQUENCE, HF_BLAMES_FILE
#define FOLLOWS_OUTSIDE HF_CONSEQUENCE, HF_BLAMES_OUTSIDE
#define NOTICE HF_NOTICE, HF_BLAMES_NEITHER

#define SAYS_UNOPENED "Problem reading HFile Trailer|reading HFile Trailer\n"
#define SAYS_NOT_HFILE "doesn't seems to be an hfile|seems to be an hfile|seem to be an hfile\n"
#define SAYS_UNSORTED "Added a key not lexically larger than previous|lexically larger\n"
#define SAYS_NOTHING_FOUND "did not find any files to load|any files to load\n"
#define SAYS_CHAIN "Please use hbck tool\n"

const hf_message_set hf_message_sets[] = {
    /* ---- Order ---- */
    {"order.row", CAUSE,
     SAYS_UNSORTED "Non-increasing Bloom keys|Non-increasing Bloom\n"
                   "Left byte array sorts after right row|sorts after right row\n"
                   "WARNING, previous row is greater then current row|greater then current row\n"
                   "Key ... followed by a smaller key|followed by a smaller key"
                   "|followed by a error order key\n"},
    {"order.qualifier", CAUSE,
     "smaller than the previous column|smaller than the previous\n" SAYS_UNSORTED},
    {"order.timestamp", CAUSE, SAYS_UNSORTED},
    {"order.marker", CAUSE, "isDelete failed\n" SAYS_UNSORTED},

    /* ---- The file as a whole ---- */
    {"file.truncated", DAMAGE,
     SAYS_NOT_HFILE
     "Invalid HFile version: ... (expected to be between 2 and 3)|Invalid HFile version"
     "|expected to be between 2 and\n"
     "Cannot seek after EOF|Cannot seek after EOF|Cannot seek to *negative offset\n"
     "|Cannot seek to a negative offset|seek or read past the end of the file\n"},
    {"file.empty", DAMAGE,
     SAYS_NOT_HFILE "Skipping ... because it is empty. HBASE-646 DATA LOSS?|HBASE-646 DATA LOSS\n"},
    {"file.foreign", DAMAGE, SAYS_NOT_HFILE},
    {"sidecar.stale", OUTSIDE,
     "ChecksumException: Checksum error|ChecksumException|Checksum error: \n"},
    {"version.too_old", CAUSE,
     "Invalid HFile version: major=2, minor=...|Invalid HFile version: major="
     "|expected at least major=2"
     "|Invalid HFile version: 1 (expected to be between 2 and\n"},
    {"encoding.removed", CAUSE,
     "DataBlockEncoding.PREFIX_TREE|DataBlockEncoding.PREFIX_TREE"
     "|encoding type in file info: PREFIX_TREE"
     "|Invalid data block encoding type in file info: PREFIX_TREE"
     "|No enum constant *.DataBlockEncoding.PREFIX_TREE|PrefixTreeCodec"
     "|ClassNotFoundException: *.PrefixTreeCodec\n"},
    {"comparator.unknown", CAUSE,
     "ClassNotFoundException: ...Comparator|ClassNotFoundException: *Comparator\n"
     "Comparator class ... is not instantiable|Comparator class * is not instantiable"
     "|Comparator class class * is not instantiable\n"},
    {"cipher.unexpected", OUTSIDE,
     "KeyProvider scheme should specify KeyStore type|should specify KeyStore type"
     "|KeyProvider scheme\n"
     "Key was not successfully unwrapped|not successfully unwrapped|Unable to unwrap key\n"
     "Key provider ... failed test|Key provider * failed test|Key provider * previously failed"
     "|Cipher * failed test|Cipher * previously failed|Cipher provider * failed test\n"
     "Cipher '...' is not available|Cipher '*' is not available|Cipher '*' not available\n"
     "No key found for subject\n"
     "|encryption feature is disabled|Unexpected encryption key hash algorithm"
     "|but key specifies algorithm|UnrecoverableKeyException|Keystore was tampered with\n"},
    {"codec.dictionary", OUTSIDE,
     "Dictionary mismatch\n"
     "|Unable to load dictionary\n"},
    {"codec.needed", OUTSIDE,
     "native ... library not available|native * library not available"
     "|native-lzo library not available|native lzo library|Could not load native gpl library\n"
     "Compression algorithm ... previously failed test|Compression algorithm * previously failed"
     "|Compression algorithm * failed test\n"
     "Could not load codec class|Could not load codec|Can't instantiate codec"
     "|No codec configured for|Compression codec * not found|Compression codec * was not found\n"
     "ClassNotFoundException: ...Codec|ClassNotFoundException: *Codec\n"
     "this version of libhadoop was built without ... support|built without * support"
     "|libhadoop was built without\n"
     "UnsatisfiedLinkError: ...buildSupportsSnappy|buildSupportsSnappy|buildSupportsZstd"
     "|UnsatisfiedLinkError: *buildSupports\n"
     "|SnappyCompressor has not been loaded|SnappyDecompressor has not been loaded"
     "|FAILED_TO_LOAD_NATIVE_LIBRARY|Cannot load libsnappy|Cannot load liblzo"
     "|Cannot load libzstd|Unsupported compression algorithm name\n"},
    {"codec.zstd_form", OUTSIDE, "Unknown frame descriptor\n"},

    /* ---- The trailer and blocks ---- */
    {"trailer.magic", DAMAGE,
     "Invalid magic: expected TRABLK|expected TRABLK|Invalid magic: expected TRABLK"
     "|Trailer 'header' is wrong\n"},
    {"trailer.version", DAMAGE,
     SAYS_NOT_HFILE
     "Invalid HFile major version|Invalid HFile major version|Invalid HFile minor version"
     "|Minor version for path\n"},
    {"trailer.malformed", DAMAGE, "InvalidProtocolBufferException\n"},
    {"block.checksum", DAMAGE,
     "HBase checksum verification failed|HBase checksum verification failed"
     "|checksum verification failed for file|HBase checksumType verification failed\n"},
    {"block.magic", DAMAGE,
     "Invalid HFile block magic|HFile block magic|Invalid magic: expected"
     "|Magic record of invalid length\n"},
    {"block.header", DAMAGE,
     "On-disk size without header provided is|On-disk size without header"
     "|but block header contains\n"
     "Invalid onDisksize\n"
     "Unknown checksum type code|Unknown checksum type|headerBuf of HFileBlock may corrupted"
     "|Unsupported value of bytesPerChecksum\n"},
    {"block.truncated", DAMAGE, "Premature EOF from inputStream|Premature EOF from\n"},
    {"block.size", DAMAGE,
     "Using no compression but onDiskSizeWithoutHeader=|Using no compression but\n"},
    {"block.type", DAMAGE,
     "Expected block type ... but got|Expected block type|Expected block of type\n"
     "ScannerV2 works only on data blocks|works only on data blocks\n"},
    {"block.compression", DAMAGE,
     "gzip stream CRC failure\n"
     "ZipException|ZipException|Not in GZIP format|not a gzip file|invalid distance too far back"
     "|invalid stored block lengths|Unexpected end of ZLIB input stream\n"
     "Could not decompress data. Input is invalid.|Could not decompress data"
     "|FAILED_TO_UNCOMPRESS|MalformedInputException: Malformed input|Corrupted block detected"
     "|LZ4_decompress_safe failed|lzo1x_decompress* returned"
     "|Error decoding offset * of input buffer\n"},
    {"block.encoding", DAMAGE,
     "EncodedScanner works only on encoded data blocks|only on encoded data blocks"
     "|EncodedScanner works only\n"
     "Scanner ... cannot read encoded|cannot read encoded\n"
     "doesn't support data block encoding\n"
     "There is no data block encoder for given id|no data block encoder for\n"},

    /* ---- Indexes, blooms and file info ---- */
    {"index.malformed", DAMAGE,
     "Search Tree Level overflow|Search Tree Level overflow|Reached a data block at level"
     "|Binary search broken\n"},
    {"index.bare_keys", DAMAGE, ""},
    {"index.offset", DAMAGE,
     "Requested block is out of range|Requested block is out of|Invalid block offset"
     "|Invalid block file offset|Invalid offset=* trying to read block\n"},
    {"index.entry", DAMAGE, "Passed in onDiskSizeWithHeader\n"},
    {"index.key_high", DAMAGE,
     "is before the first key of the non-root index block|first key of the non-root index"
     "|blockSeek with seekBefore at the first key\n"},
    {"bloom.meta", NOTICE,
     "Error reading bloom filter meta\n"
     "Bad bloom filter meta|Bad bloom filter meta|Bad bloom filter format version"
     "|valid bloom filter type not found\n"},
    {"fileinfo.encoding", DAMAGE,
     "Invalid data block encoding type in file info|Invalid data block encoding type"
     "|No enum constant *.DataBlockEncoding.\n"},
    {"fileinfo.value", DAMAGE,
     "offset (0) + length (...) exceed the capacity of the array"
     "|exceed the capacity of the array|Wrong length: *, expected\n"
     "Array has wrong size\n"
     "No enum constant ...BloomType|No enum constant *BloomType\n"},
    {"fileinfo.layout", DAMAGE,
     "Invalid currKeyLen|Invalid currKeyLen|or currValueLen|Invalid klen\n"
     "Invalid currTagsLen|Invalid currTagsLen|Invalid tlen\n"},
    {"fileinfo.last_key", DAMAGE, "Last key can not be null\n"},

    /* ---- Cells ---- */
    {"cell.length", DAMAGE,
     "Invalid currKeyLen\n"
     "Invalid key length in KeyValue|Invalid key length in KeyValue"
     "|Invalid value length in KeyValue|Overflow when reading * length"
     "|Some redundant bytes in KeyValue|Current pos = *; currKeyLen\n"},
    {"cell.type", DAMAGE,
     "Unknown code\n"
     "Invalid type in KeyValue\n"},
    {"cell.long_key", CAUSE,
     "Invalid row length\n"
     "Invalid family length\n"
     "Row > 32767|Row > 32767|Family > 127|Row length * is > 32767\n"},
    {"cell.large", CAUSE,
     "KeyValue size too large\n"
     "Cell ... with size ... exceeds limit of|with size ... exceeds limit of\n"},
    {"tags.malformed", DAMAGE,
     "Invalid tags length in KeyValue|Invalid tags length in|Invalid tag length at\n"},
    {"tags.too_long", DAMAGE, "Invalid currTagsLen\n"},
    {"tags.absent", NOTICE,
     "A minimum HFile version of 3 is required|minimum HFile version of"
     "|minimum of HFile version\n"},
    {"row.empty", CAUSE,
     "Row length is 0|Row length is 0|Row buffer is null|Key cannot be null or empty\n"},
    {"row.too_big", CAUSE,
     "RowTooBigException\n"
     "Max row size allowed: ..., but the row is bigger than that|Max row size allowed\n"},
    {"family.mismatch", CAUSE,
     "WARNING, filename does not match kv family|filename does not match kv family\n"},
    {"family.mixed", CAUSE,
     "WARNING, previous kv has different family|previous kv has different family\n"},
    {"duplicate.in_file", CAUSE, "|was sent to the HFile load more th\n"},
    {"time.negative", CAUSE, "Timestamp cannot be negative\n"},
    {"time.future", CAUSE, "Timestamp for KV out of range\n"},

    /* ---- Tables and logs ---- */
    {"table.schema", CAUSE,
     "TableInfoMissingException|TableInfoMissingException|No table descriptor file under"
     "|Missing table descriptor for|No .tableinfo file under\n"
     "Unable to read .tableinfo from|Unable to read .tableinfo\n"},
    {"table.region_info", CAUSE,
     "Orphan region in HDFS: Unable to load .regioninfo|Orphan region in HDFS"
     "|Unable to load .regioninfo|Failed to read .regioninfo\n"},
    {"table.reference", CAUSE, "Found lingering reference file|lingering reference file\n"},
    {"table.link", CAUSE,
     "Unable to open link|Unable to open link|HFileLink locations=\n"
     "Found lingering HFileLink|lingering HFileLink\n"},
    {"table.file_list", CAUSE,
     "Higher store file list version detected|Higher store file list version"
     "|Should only have at most 2 track files\n"},
    {"table.snapshot", CAUSE,
     "CorruptedSnapshotException\n"
     "Can't find hfile: ... in the real (...) or archive (...) directory|Can't find hfile"
     "|Missing parent hfile for|size does not match with the expected one\n"},
    {"table.mob", CAUSE,
     "The mob file ... could not be found in the locations|mob file * could not be found\n"
     "Corrupted MOB reference\n"},
    {"table.file_name", CAUSE,
     "path=... doesn't look like a valid StoreFile|like a valid StoreFile|Invalid StoreFile: "
     "|Failed match of store file name\n"},
    {"wal.header", DAMAGE,
     "Invalid PB WAL magic|PB WAL magic|EOF while reading PB header|Got unknown writer class\n"},
    {"wal.entry", DAMAGE,
     "Error while reading WALKey|Error while reading WALKey|Error while reading * WAL KVs"
     "|malformed WAL\n"},
    {"wal.truncated", DAMAGE,
     "EOF while reading WALKey|EOF while reading WALKey|EOF while reading * WAL KVs"
     "|EOF while replaying recover\n"},

    /* ---- What stops the loader ---- */
    {"load.too_many_files", CAUSE,
     "Trying to load more than ... hfiles to one family of one region|Trying to load more than"
     "|hfiles to one family|one family of one region|more than * hfiles\n"
     "Trying to load more than ... hfiles to family\n"},
    {"load.unknown_family", CAUSE,
     "Unmatched family names found|Unmatched family name|valid family names of table\n"
     "No such column family|No such column family|NoSuchColumnFamilyException"
     "|Unknown column family\n"
     "Column family ... does not exist|Column family * does not exist\n"
     "Column Families ... does not match with any of the table"
     "|does not match with any of the table\n"},
    {"load.needs_split", CAUSE, "fits into no region\n"},
    {"load.prefix_bloom", CAUSE,
     "Bloom filter type is ROWPREFIX_FIXED_LENGTH, RowPrefixBloomFilter.prefix_length not specified"
     "|Bloom filter type is ROWPREFIX|prefix_length not specified\n"},
    {"load.colon_name", CAUSE,
     SAYS_NOT_HFILE
     "URISyntaxException: Relative path in absolute URI|Relative path in absolute URI\n"},
    {"load.invalid_range", CAUSE,
     "Invalid range: ... > |Invalid range: ... > |IllegalArgumentException: Invalid range: \n"},
    {"load.server_verify", CAUSE,
     "Previous row is greater than current row|Previous row is greater than\n"
     "Previous key had different family|key had different family\n"},
    {"load.permission", OUTSIDE,
     "AccessControlException: Permission denied|AccessControlException|Permission denied\n"
     "Permission denied: user=\n"
     "|is not the owner of inode|Non-super user cannot change owner|permissions aren't set to"
     "|does not have write perms to|Permission denied by sticky bit|file.AccessDeniedException\n"},
    {"load.no_table", CAUSE,
     "Table ... does not exist|Table * does not exist|Table '*' was not found\n"
     "is not currently available|Table * is not currently available"
     "|TableNotFoundException: *is not currently available|is not currently available\n"
     "TableNotFoundException|TableNotFoundException|TableNotEnabledException"
     "|NamespaceNotFoundException|DoNotRetryIOException: * is disabled|ERROR: Unknown table\n"},
    {"load.empty_new_table", CAUSE, "NoSuchElementException: No value present\n"},
    {"load.region_chain", CAUSE,
     SAYS_CHAIN
     "The first region info for table ... can't be found in hbase:meta"
     "|region info for table * can't be found\n"
     "The endkey of one region for table ... is not equal to the startkey of the next region"
     "|endkey of one region|startkey of the next region\n"},

    /* ---- What it says as it goes on ---- */
    {"load.nothing", NOTICE, SAYS_NOTHING_FOUND "|No families found in\n"},
    {"load.too_deep", NOTICE, SAYS_NOTHING_FOUND},
    {"load.too_high", NOTICE, SAYS_NOTHING_FOUND},
    {"load.reference_name", NOTICE, "Skipping reference\n"},
    {"load.link_name", NOTICE, "Skipping HFileLink\n"},
    {"load.leftover_halves", NOTICE, "Skipping non-file .../.tmp|Skipping non-file */.tmp\n"},
    {"load.uncommitted", NOTICE,
     "Skipping non-file .../_temporary/|Skipping non-file */_temporary/\n"},
    {"load.misplaced", NOTICE,
     "Skipping non-file\n"
     "Skipping non-directory\n"},
    {"load.family_name", NOTICE,
     "Skipping invalid\n"
     "Column Family names cannot contain control characters or colons|Column Family names cannot"
     "|Family names cannot contain|Family names cannot start with\n"},
    {"load.creates_table", NOTICE, "is available!!\n"},
    {"load.split", NOTICE,
     "no longer fits inside a single region|no longer fits inside|does not fit inside region\n"
     "Split occurred while grouping HFiles|while grouping HFiles\n"},
    {"load.no_cells", NOTICE, "has no entries, skipping\n"},
    {"load.large_file", NOTICE, "may lead to oversplitting|oversplitting\n"},

    /* ---- HDFS and the hosts ---- */
    {"cluster.missing_block", OUTSIDE,
     "BlockMissingException: Could not obtain block|BlockMissingException"
     "|Could not obtain block\n"
     "No live nodes contain block|No live nodes contain|Could not obtain BP-"
     "|Could not obtain blk_\n"
     "|CORRUPT blockpool|MISSING * blocks of total size|The filesystem under path * is CORRUPT\n"},
    {"cluster.open_file", OUTSIDE,
     "Cannot obtain block length for LocatedBlock|Cannot obtain block length"
     "|CannotObtainBlockLengthException|Could not obtain the last block locations\n"},
    {"cluster.safe_mode", OUTSIDE,
     "Name node is in safe mode|is in safe mode|SafeModeException"
     "|Waiting for dfs to exit safe mode\n"},
    {"cluster.quota", OUTSIDE,
     "The DiskSpace quota of ... is exceeded|DiskSpace quota of|NameSpace quota ("
     "|DSQuotaExceededException|NSQuotaExceededException|QuotaExceededException"
     "|QuotaByStorageTypeExceededException|Disk quota exceeded\n"
     "Bulk load of ... is disallowed because the file(s) exceed the limits of a space quota"
     "|a space quota|SpaceLimitingException\n"
     "|RpcThrottlingException|MaxDirectoryItemsExceededException|directory item limit of\n"},
    {"cluster.disk_full", OUTSIDE,
     "No space left on device\n"
     "Could not find any valid local directory|any valid local directory|DiskOutOfSpaceException"
     "|No space available in any of the local\n"},
    {"cluster.memory", OUTSIDE,
     "OutOfMemoryError|OutOfMemoryError|OutOfDirectMemoryError|Java heap space"
     "|GC overhead limit exceeded|Direct buffer memory|Requested array size exceeds\n"
     "Container ... is running beyond physical memory limits|running beyond * memory limits"
     "|beyond the * memory limit|for exceeding memory limits"
     "|for exceeding physical memory limits|OOMKilled|insufficient memory for the Java Runtime\n"},
    {"cluster.limits", OUTSIDE,
     "Too many open files\n"
     "unable to create new native thread|create new native thread|create native thread"
     "|OutOfMemoryError: unable to create\n"
     "|No buffer space available|exceeds the limit of concurrent xc\n"},
    {"cluster.cache", OUTSIDE,
     "Failed reading block ... from bucket cache|from bucket cache|writing to bucket cache"
     "|Failed syncing IO engine|IO errors duration time has exceeded"
     "|Failed retrieving block from cache\n"
     "Cached block under key ... has wrong encoding|Cached block under key"
     "|Cached block contents differ\n"},
    {"cluster.object_store", OUTSIDE,
     "AmazonS3Exception|AmazonS3Exception|S3Exception|AWSS3IOException|NoAuthWithAWSException"
     "|Unable to load AWS credentials|AbfsRestOperationException|AzureException"
     "|Please reduce your request rate|AccessDeniedException: s3\n"},
    {"cluster.kerberos", OUTSIDE,
     "GSS initiate failed|GSS initiate failed|GSSException|KrbException|SaslException"
     "|SASL authentication failed\n"
     "No valid credentials provided|No valid credentials provided"
     "|Failed to find any Kerberos tgt\n"
     "Client cannot authenticate via|Client cannot authenticate via"
     "|AccessControlException: Client cannot authenticate|SIMPLE authentication is not enabled"
     "|AccessControlException: SIMPLE authentication"
     "|AccessDeniedException: Authentication is required\n"
     "User token cannot be null\n"
     "|can't be found in cache|SecretManager$InvalidToken|Delegation Token can be issued only"
     "|Can't get Master Kerberos principal|Login failure for|KerberosAuthException"
     "|Clock skew too great|Failed to specify server's Kerberos principal"
     "|Token generation only allowed for Kerberos|Can't get Kerberos realm\n"},
    {"cluster.access", OUTSIDE,
     "AccessDeniedException: Insufficient permissions|Insufficient permissions"
     "|security.AccessDeniedException|is not allowed to impersonate\n"},
    {"cluster.wrong_fs", OUTSIDE,
     "Wrong FS: ..., expected: |Wrong FS\n"
     "No FileSystem for scheme|No FileSystem for scheme|UnsupportedFileSystemException"
     "|Incomplete HDFS URI|is not a valid DFS filename|UnknownHostException: nameservice"
     "|ClassNotFoundException: Class *FileSystem not found\n"},
    {"cluster.hsync", OUTSIDE,
     "StreamLacksCapabilityException|StreamLacksCapabilityException|ability to hsync\n"},
    {"cluster.local_path", OUTSIDE, ""},
    {"cluster.store_file", OUTSIDE, ""},

    /* ---- Java ---- */
    {"cluster.class_path", OUTSIDE,
     "NoClassDefFoundError|NoClassDefFoundError|ClassNotFoundException"
     "|Could not find or load main class\n"
     "|No suitable driver found for\n"},
    {"cluster.versions", OUTSIDE,
     "NoSuchMethodError|NoSuchMethodError|NoSuchFieldError|AbstractMethodError"
     "|IllegalAccessError|VerifyError|LinkageError|InaccessibleObjectException\n"
     "IncompatibleClassChangeError|IncompatibleClassChangeError|but class was expected"
     "|but interface was expected\n"
     "UnsupportedClassVersionError|UnsupportedClassVersionError|Unsupported major.minor version"
     "|InvalidClassException\n"
     "hbase-default.xml file seems to be for an older version of HBase|older version of HBase"
     "|and old version of HBase\n"
     "|Server IPC version * cannot communicate|VersionMismatch|Unrecognized Hadoop major version"
     "|NoClassDefFoundError: Could not initialize class *asyncfs"
     "|Couldn't properly initialize access to HDFS internals"
     "|Invalid HFile version: 3 (expected to be between * and"
     "|Cannot create writer for HFile format version"
     "|Did you change hfile.format.version\n"},
    {"cluster.native_library", OUTSIDE,
     "UnsatisfiedLinkError\n"
     "|null) entry in command string\n"},
    {"cluster.coprocessor", OUTSIDE,
     "No registered coprocessor service found for name|No registered coprocessor service"
     "|UnknownProtocolException|No matching handler for protocol\n"
     "The coprocessor ... threw|The coprocessor * threw|Failed to load coprocessor"
     "|Class *coprocessor* cannot be loaded|Class *Observer cannot be loaded"
     "|Class *Endpoint* cannot be loaded\n"},
    {"cluster.session", OUTSIDE,
     "KeeperErrorCode = Session expired|KeeperErrorCode = Session expired"
     "|SessionExpiredException|YouAreDeadException|received expired from ZooKeeper\n"},

    /* ---- The job ---- */
    {"job.tmp_dir", CAUSE, "Can not create a Path from a null string|Path from a null string\n"},
    {"job.setting", CAUSE,
     "hbase.mapreduce.hfileoutputformat.table.name cannot be empty"
     "|hfileoutputformat.table.name cannot be\n"
     "Output directory not set|Output directory not set|Must specify table name"
     "|Path from an empty string|No input paths specified in job\n"
     "Invalid format for composite key|Invalid format for composite key"
     "|Duplicate entries found in TableInfo|TableName * not expected\n"
     "|No table was provided|conf option has not been specified in SchemaMetrics\n"},
    {"job.output_exists", CAUSE,
     "Output directory ... already exists|Output directory * already exists\n"},
    {"job.directory", OUTSIDE, "Mkdirs failed to create\n"},
    {"job.partitions", CAUSE,
     "Can't read partitions file\n"
     "Wrong number of partitions in keyset|partitions in keyset|Split points are out of order\n"
     "No regions passed|No regions passed|First region of table should have empty start key\n"
     "Key outside start/stop range|Key outside start/stop range|Illegal partition for\n"},
    {"job.classes", CAUSE,
     "Type mismatch in value from map|Type mismatch in * from map|wrong key class"
     "|wrong value class\n"
     "Unknown map output value type\n"
     "Put cannot be cast to ...Cell|Put cannot be cast to|KeyValue cannot be cast to"
     "|cannot be cast to *ImmutableBytesWritable|cannot be cast to class *ImmutableBytesWritable"
     "|cannot be cast to *hbase.Cell|cannot be cast to class *hbase.Cell"
     "|cannot be cast to *hbase.KeyValue|cannot be cast to class *hbase.KeyValue"
     "|cannot be cast to *hbase.client.Put|cannot be cast to *hbase.client.Mutation"
     "|cannot be cast to *hbase.ExtendedCell|cannot be cast to class *hbase.ExtendedCell\n"
     "|Pass a Delete or a Put\n"},
    {"job.serialization", CAUSE,
     "NotSerializableException|NotSerializableException|had a not serializable result"
     "|object not serializable|Task not serializable\n"
     "Could not find a serializer for the Value class|Could not find a serializer for"
     "|Could not find a deserializer for|Unable to initialize any output collector"
     "|Initialization of all the collectors failed|KryoException\n"},
    {"job.columns", CAUSE,
     "No columns specified. Please specify with -Dimporttsv.columns|No columns specified\n"
     "Must specify exactly one column as HBASE_ROW_KEY|Must specify exactly one column"
     "|Must specify at most one column|No row key column specified"
     "|columns in addition to the row key\n"
     "TsvParser only supports single-byte separators|single-byte separators\n"
     "|ERROR: Wrong number of arguments|used for non bulkloading case"
     "|Depth of HFiles from directory|Usage: *completebulkload|Usage: bin/hbase completebulkload"
     "|Usage: completebulkload\n"},
    {"job.bad_lines", CAUSE,
     "Bad line at offset|Bad line at offset|Bad Lines=|BadTsvLineException|Excessive columns"
     "|Empty value for ROW KEY|Row key does not exist as number of columns\n"},
    {"job.table_name", CAUSE,
     "Illegal character code:...|Illegal character code:|Illegal first character <"
     "|qualifiers can only contain|qualifiers may only contain|qualifiers can only start with"
     "|Namespaces can only contain|Namespaces may only contain"
     "|Table qualifier must not be empty\n"},
    {"job.value_type", CAUSE,
     "|Field is not a long|increment field that isn't 64 bits wide"
     "|Expected length of at least * bytes\n"},
    {"job.labels", CAUSE,
     "Invalid visibility expression found in mutation|Invalid visibility expression"
     "|InvalidLabelException|Invalid visibility label\n"},

    /* ---- From the nearest to a cause to the furthest ---- */
    {"cluster.rename", FOLLOWS_OUTSIDE,
     "Exception in rename\n"
     "Failed rename of ... to|Failed rename of|Failed to move HFile"
     "|can't be moved into an encryption zone|can't be moved from an encryption zone"
     "|can't be moved from encryption zone|Renames across Mount points\n"},
    {"cluster.no_file", FOLLOWS_OUTSIDE,
     "FileNotFoundException|FileNotFoundException|File does not exist|File * does not exist"
     "|NoSuchFileException|Path is not a file|Path does not reference a file\n"
     "Input path does not exist|Input path does not exist|Bulkload dir * not found"
     "|HFileOutputFormat dir * not found|Missing HFile: |the file * was removed\n"},
    {"bloom.chunk", FOLLOWS_DAMAGE,
     "Failed to load Bloom block|Failed to load Bloom block|Error reading bloom filter data"
     "|Bad bloom filter data|Family bloom filter data\n"},
    {"file.damaged", FOLLOWS_DAMAGE,
     SAYS_UNOPENED
     "Problem reading data index and meta index from file|reading data index and meta index\n"
     "Found corrupt HFile|Found corrupt HFile|Found corrupt mob file|Quarantining corrupt"
     "|CorruptHFileException|HFileContentValidator: Corrupted file|mob file * is corrupt"
     "|corrupted at flush\n"},
    {"trailer.offset", DAMAGE, SAYS_UNOPENED},
    {"trailer.key", DAMAGE, SAYS_UNOPENED},
    {"fileinfo.malformed", DAMAGE, SAYS_UNOPENED},
    {"fileinfo.missing", DAMAGE, SAYS_UNOPENED},
    {"job.lease", FOLLOWS_OUTSIDE,
     "LeaseExpiredException: No lease on|LeaseExpiredException|No lease on"
     "|does not have any open files|AlreadyBeingCreatedException|Lease mismatch on\n"},
    {"cluster.datanodes", FOLLOWS_OUTSIDE,
     "could only be replicated to 0 nodes|could only be replicated to|could only be written to\n"
     "All datanodes ... are bad|All datanodes ... are bad|Failed to replace a bad datanode"
     "|Bad connect ack with firstBadLink|Unable to create new block"
     "|Could not get block locations|last block * does not have enough number of replicas"
     "|last block does not have enough number of replicas|ReplicaNotFoundException"
     "|Got error for OP_READ_BLOCK|Premature EOF: no length prefix\n"},
    {"cluster.standby", FOLLOWS_OUTSIDE,
     "Operation category ... is not supported in state standby|not supported in state standby"
     "|StandbyException\n"},
    {"cluster.zookeeper", FOLLOWS_OUTSIDE,
     "KeeperErrorCode = ConnectionLoss|KeeperErrorCode = ConnectionLoss|ConnectionLossException"
     "|ZooKeeperConnectionException|KeeperErrorCode = NoNode for /hbase\n"
     "The node /hbase is not in ZooKeeper|is not in ZooKeeper"
     "|Can't get master address from ZooKeeper|Can't get the location|znode data == null"
     "|Can't get connection to ZooKeeper\n"},
    {"cluster.busy", FOLLOWS_OUTSIDE,
     "RegionTooBusyException|RegionTooBusyException|CallQueueTooBigException|Call queue is full"
     "|Over memstore limit|Above memstore limit|failed to get a lock in\n"
     "Could not bulk load with an assigned sequential ID because the flush didn't run"
     "|with an assigned sequential ID|the flush didn't run\n"},
    {"cluster.meta", FOLLOWS,
     "on HDFS, but not listed in hbase:meta|on HDFS, but not listed in|not in META, but deployed"
     "|not on HDFS or in hbase:meta\n"
     "found in META, but not in HDFS\n"
     "is multiply assigned to region servers|multiply assigned to|but found on region server"
     "|should not be deployed according to META|Empty REGIONINFO_* found"
     "|has dangling table state|has no state in meta|hbase:meta table is not consistent"
     "|Row name is not equal to serialized info:regioninfo|HRegionInfo was null in\n"
     "|unknown_server=|Found unknown server\n"
     /* HBCK2 puts a space before the arrow of a table that is in order. */
     "|Missing Regions for each table: *->|no equivalent dir, for each table: *->"
     "|This table is good! *->\n"},
    {"table.overlap", FOLLOWS,
     SAYS_CHAIN "There is an overlap in the region chain|overlap in the region chain"
                "|Multiple regions have the same startkey|Region has the same start and end key"
                "|endkey for this region comes before|CatalogJanitor: overlap=|overlap=*,*./\n"},
    {"table.recovered_edits", FOLLOWS, ""},
    {"cluster.region_closed", FOLLOWS,
     "Failed open of region|Failed open of region|Failed to open region"
     "|Failed initialize of region|Could not initialize all stores|FAILED_OPEN"
     "|STUCK Region-In-Transition\n"
     "NotServingRegionException|NotServingRegionException|is not online on"
     "|RegionOpeningException|RegionOfflineException|NoServerForRegionException"
     "|No server address listed in\n"
     "not deployed on any region server|not deployed on any region server"
     "|is not found on any region\n"
     "|Unable to find region for\n"},
    {"table.hole", FOLLOWS,
     SAYS_CHAIN "There is a hole in the region chain|hole in the region chain|to plug the hole"
                "|CatalogJanitor: hole=|hole=*,*./\n"
                "First region should start with an empty key|should start with an empty key"
                "|should end with an empty key\n"},
    {"cluster.master", FOLLOWS,
     "PleaseHoldException: Master is initializing|PleaseHoldException|Master is initializing"
     "|MasterNotRunningException|ServerNotRunningYetException|Failed to become active master"
     "|Master startup cannot progress\n"},
    {"cluster.short_circuit", FOLLOWS_OUTSIDE,
     "error creating DomainSocket|error creating DomainSocket"
     "|error creating ShortCircuitReplica\n"},
    {"cluster.unreachable", FOLLOWS_OUTSIDE,
     "ConnectException: Connection refused|ConnectException|Connection refused"
     "|AnnotatedConnectException|NoRouteToHostException|ConnectTimeoutException"
     "|is in the failed servers list|ConnectionClosedException|ConnectionClosingException"
     "|RegionServerStoppedException\n"
     "UnknownHostException|UnknownHostException|UnresolvedAddressException\n"},
    {"load.refused", FOLLOWS,
     "times without completing, bailing out|times without completing|completing, bailing out"
     "|Retry attempted * times\n"
     "This is recoverable and they will be retried|This is recoverable and|they will be retried"
     "|Attempt to bulk load region containing\n"
     "Failed to complete bulk load\n"
     "Encountered unrecoverable error from region server|unrecoverable error from region"
     "|BulkLoad encountered an unrecoverable|retryOnIOException is disabled\n"
     "Bulk load aborted with some files not yet loaded|Bulk load aborted|files not yet loaded\n"
     "There was a partial failure due to IO when attempting to load|partial failure due to IO"
     "|checking if the bulk load is ok|recoverable bulk load failure"
     "|exception during bulk load\n"},
    {"cluster.timeout", FOLLOWS_OUTSIDE,
     "SocketTimeoutException: callTimeout=|SocketTimeoutException|callTimeout=*, callDuration"
     "|CallTimeoutException|TimeoutIOException|ScannerTimeoutException"
     "|OutOfOrderScannerNextException\n"},
    {"load.split_fails", FOLLOWS, ""},
    {"cluster.read_failed", FOLLOWS,
     "Could not seek StoreFileScanner|Could not seek StoreFileScanner|Could not reseek"
     "|Could not iterate StoreFileScanner|Could not seekToPreviousRow"
     "|Failed to read block at offset\n"
     "Compaction failed|Compaction failed|Failed to open store file\n"},
    {"cluster.fs_closed", FOLLOWS_OUTSIDE, "Filesystem closed\n"},
    {"job.failed", FOLLOWS,
     "Job aborted due to stage failure|aborted due to stage failure"
     "|Task failed while writing rows|Status : FAILED|failed with state FAILED"
     "|Job failed as tasks failed\n"
     "|AttemptID:* Timed out after|ExecutorLostFailure\n"},
    {"cluster.gave_up", FOLLOWS,
     "RetriesExhaustedException|RetriesExhaustedException|RetriesExhaustedWithDetailsException"
     "|Failed after attempts=|Call exception, tries=\n"
     "IOException during splitting|IOException during splitting|exception during splitting\n"
     "ABORTING region server|ABORTING region server|DroppedSnapshotException\n"
     "|hconnection-* closed\n"},

    {NULL, NOTICE,
     "|Skipping non-directory */_SUCCESS|Skipping non-file */_SUCCESS|Bad Lines=0\n"
     "|Unable to load native-hadoop library\n"
     /* A master says this as it stops. */
     "|Failed get of master address: * Can't get master address from ZooKeeper; znode data\n"},
    {0},
};

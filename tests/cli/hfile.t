`hfile` takes HBase's flags in each of their spellings.

  $ hfsh hfile -e -w item-0002 -f samples/items.hfile | tee first
  K: item-0002/d:name/1700000000000/Put/vlen=6/seqid=0
  K: item-0002/d:price/1700000000000/Put/vlen=5/seqid=0
  K: item-0002/d:stock/1700000000000/Put/vlen=8/seqid=0
  Scanned kv count -> 3
  $ for words in -ewitem-0002 '--printkey --seekToRow=item-0002' '-printkey -seek item-0002' \
  >   '-D a=b -Dc=d -ew item-0002 --threads 1'; do hfsh hfile $words samples/items.hfile | cmp - first; done
  $ hfsh hfile -v .//samples/../samples/items.hfile -f samples/markers.hfile -f ignored
  Scanning -> samples/markers.hfile
  Scanning -> samples/items.hfile
  Scanned kv count -> 22
  $ hfsh hfile -v --key-file samples/master.key - < samples/encrypted.hfile
  Scanning -> -
  Scanned kv count -> 12
  $ hfsh hfile -mbh samples/markers.hfile
  Block index size as per heapsize: 384
  reader=samples/markers.hfile,
      compression=none,
      cacheConf=cacheDataOnRead=false,
      cacheDataOnWrite=false,
      cacheIndexesOnWrite=false,
      cacheBloomsOnWrite=false,
      cacheEvictOnClose=false,
      cacheDataCompressed=false,
      prefetchOnOpen=false,
      firstKey=Optional[item-0001/d:offer/1700000000000/Put/seqid=0],
      lastKey=Optional[item-0004/d:name/1700000000000/Put/seqid=0],
      avgKeyLen=25,
      avgValueLen=3,
      entries=10,
      length=5601
  Trailer:
      fileinfoOffset=613,
      loadOnOpenDataOffset=499,
      dataIndexCount=1,
      metaIndexCount=0,
      totalUncomressedBytes=5504,
      entryCount=10,
      compressionCodec=NONE,
      uncompressedDataIndexSize=40,
      numDataIndexLevels=1,
      firstDataBlockOffset=0,
      lastDataBlockOffset=0,
      comparatorClassName=org.apache.hadoop.hbase.InnerStoreCellComparator,
      encryptionKey=NONE,
      majorVersion=3,
      minorVersion=3
  Fileinfo:
      BLOOM_FILTER_TYPE = ROWCOL
      BULKLOAD_SOURCE_TASK = attempt_1700000000000_0001_r_000000_0
      BULKLOAD_TIMESTAMP = 1700000000000
      DELETE_FAMILY_COUNT = 2
      EARLIEST_PUT_TS = 1700000000000
      EXCLUDE_FROM_MINOR_COMPACTION = false
      HISTORICAL = false
      KEY_VALUE_VERSION = 1
      LAST_BLOOM_KEY = \x00\x09item-0004\x00name\x7F\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF
      MAJOR_COMPACTION_KEY = true
      MAX_MEMSTORE_TS_KEY = 13
      TIMERANGE = 0....1700086400000
      hfile.AVG_KEY_LEN = 25
      hfile.AVG_VALUE_LEN = 3
      hfile.CREATE_TIME_TS = 1700000000000
      hfile.KEY_OF_BIGGEST_CELL = \x00\x09item-0001\x01doffer\x00\x00\x01\x8B\xCF\xE5h\x00\x04
      hfile.LASTKEY = item-0004/d:name/1700000000000/Put/vlen=0/mvcc=0
      hfile.LEN_OF_BIGGEST_CELL = \x00\x00\x00\x00\x00\x00\x00;
      hfile.MAX_TAGS_LEN = 11
      hfile.TAGS_COMPRESSED = false
  Mid-key: Optional[item-0001/d:offer/1700000000000/Put/seqid=0]
  Bloom filter:
      BloomSize: 16
      No of Keys in bloom: 7
      Max Keys for bloom: 11
      Percentage filled: 64%
      Number of chunks: 1
      Comparator: CellComparatorImpl
  Delete Family Bloom filter:
      Not present
  Block Index:
  size=1
  key=item-0001/d:offer/1700000000000/Put/vlen=0/mvcc=0
    offset=0, dataSize=446
  
  Block Headers:
  [blockType=DATA, fileOffset=0, headerSize=33, onDiskSizeWithoutHeader=413, uncompressedSizeWithoutHeader=409, prevBlockOffset=-1, isUseHBaseChecksum=true, checksumType=NULL, bytesPerChecksum=0, onDiskDataSizeWithHeader=446, getOnDiskSizeWithHeader=446, totalChecksumBytes=0, isUnpacked=true, buf=[SingleByteBuff[pos=0, lim=442, cap= 479]], dataBeginsWith=\x00\x00\x00\x1B\x00\x00\x00\x07\x00\x09item-0001\x01doffer\x00\x00\x01\x8B\xCF\xE5, fileContext=[usesHBaseChecksum=true, checksumType=NULL, bytesPerChecksum=0, blocksize=65536, encoding=NONE, indexBlockEncoding=NONE, includesMvcc=true, includesTags=true, compressAlgo=NONE, compressTags=false, decompressionContext=null, cryptoContext=[cipher=NONE keyHash=NONE], cellComparator=org.apache.hadoop.hbase.InnerStoreCellComparator@0], nextBlockOnDiskSize=53]
  $ hfsh hfile -d samples/markers.hfile | tail -n 20
                500 <= 1
     Row size (columns):
                 min = 2
                 max = 4
                mean = 2.50
              stddev = 1.00
              median = 2.00
                75% <= 3.50
                95% <= 4.00
                98% <= 4.00
                99% <= 4.00
              99.9% <= 4.00
               count = 4
             (range <= count):
                  1 <= 0
                  3 <= 3
                 10 <= 1
  
  
  Key of biggest row: item-0001

Warnings go to standard error, and leave the status alone.

  $ hfsh hfile -k samples/broken-staging/d/*
  WARNING, previous row is greater then current row
  	filename -> samples/broken-staging/d/part-r-00002
  	previous -> item-9/d:stock/1700864000000/Put/vlen=8/seqid=0
  	current  -> item-10/d:name/1700864000000/Put/vlen=5/seqid=0
  $ cp samples/items.hfile items
  $ hfsh hfile -a -w item-0002 items 2>&1 >/dev/null | head -n 3
  WARNING, filename does not match kv family,
  	filename -> items
  	keyvalue -> item-0002/d:name/1700000000000/Put/vlen=6/seqid=0
  $ hfsh hfile -w 'a\xff\xFFé' -p items
  hfsh: warning: HBase reads -w as the row axff\xFF\xE9; give other bytes as \xHH in upper case
  Scanned kv count -> 0

A region is found by its name, under the root that a generic option or the configuration gives.

  $ mkdir -p root/data/default conf && cp -r samples/table root/data/default/items
  $ region=items,item-0009,1700000000000.c43286242b3463682a2337c0942619e0.
  $ hfsh hfile -Dhbase.rootdir=$PWD/root -v -r $region | sed "s|$PWD||"
  region dir -> file:/root/data/default/items/c43286242b3463682a2337c0942619e0
  Number of region files found -> 1
  Found file[1] -> file:/root/data/default/items/c43286242b3463682a2337c0942619e0/d/ed313043d512db35e0ad9261bc6fd328
  Scanning -> file:/root/data/default/items/c43286242b3463682a2337c0942619e0/d/ed313043d512db35e0ad9261bc6fd328
  Scanned kv count -> 6
  $ echo "<configuration><property><name>hbase.rootdir</name><value>file://$PWD/root</value></property></configuration>" > conf/hbase-site.xml
  $ hfsh hfile -conf conf/hbase-site.xml -e -r $region | tail -n 1
  Scanned kv count -> 6
  $ HBASE_CONF_DIR=conf hfsh hfile -v -r hbase:meta,,1 2>/dev/null | sed "s|$PWD||"
  region dir -> file:/root/data/hbase/meta/1588230740
  $ hfsh hfile -r items
  ERROR HFilePrettyPrinter: Error parsing command-line options
  hfsh: items is no region's full name
    give TABLE,START,ID.ENCODED. as HBase shows it
  [1]

A MOB reference needs its file.

  $ reference() { printf '{"row":"%s","family":"d","qualifier":"q","timestamp":"1","type":"Put","value":"%s","tags":[{"type":5,"value":""}%s]}\n' "$@"; }
  $ table=',{"type":6,"value":"items"}'
  $ { reference a ....there $table; reference b ....gone $table; reference c .... $table; reference d ....there; } |
  >   hfsh write --from jsonl - -o references --keep-mob-references --quiet > /dev/null
  $ mob=root/mobdir/data/default/items/$(printf items,.mob,0 | md5sum | cut -c1-32)/d
  $ mkdir -p $mob && touch $mob/there
  $ HBASE_CONF_DIR=conf hfsh hfile -iv references
  checkMobIntegrity is enabled
  Scanning -> references
  ERROR, the mob file [gone] is missing referenced by cell b/d:q/1/Put/vlen=8/seqid=0
  ERROR, wrong value format in mob reference cell c/d:q/1/Put/vlen=4/seqid=0
  ERROR, wrong tag format in mob reference cell d/d:q/1/Put/vlen=9/seqid=0
  Scanned kv count -> 4
  $ cp references root/data/default/items/c43286242b3463682a2337c0942619e0/d/0a
  $ hfsh hfile -i root/data/default/items/c43286242b3463682a2337c0942619e0/d/0a 2>&1 | head -n 1
  ERROR, the mob file [gone] is missing referenced by cell b/d:q/1/Put/vlen=8/seqid=0
  $ hfsh hfile -i references
  ERROR HFilePrettyPrinter: Error reading references
  hfsh: cannot tell where HBase keeps its tables
    set HBASE_CONF_DIR to the directory of the cluster's hbase-site.xml, or name the table's directory instead
  [254]

Failures have HBase's exit codes. Unlike HBase, it fails on a bad checksum.

  $ hfsh hfile > usage
  [1]
  $ head -n 2 usage
  usage: hfile [-a] [-b] [-d] [-e] [-f <arg> | -r <arg>] [-h] [-i] [-k] [-m]
         [-p]  [-s] [-v] [-w <arg>]
  $ hfsh hfile -pz items
  ERROR HFilePrettyPrinter: Error parsing command-line options
  hfsh: unknown option -z
    `hfile --help` lists the options
  [1]
  $ hfsh hfile -p -f
  ERROR HFilePrettyPrinter: Error parsing command-line options
  hfsh: -f needs a value
    `hfile --help` lists the options
  [1]
  $ hfsh hfile -f items -r x
  ERROR HFilePrettyPrinter: Error parsing command-line options
  hfsh: -f and -r exclude each other
  [1]
  $ hfsh hfile -w '' items
  Invalid row is specified.
  [255]
  $ hfsh hfile -v absent items
  Scanning -> absent
  ERROR, file doesnt exist: absent
  [254]
  $ printf X | dd of=items bs=1 seek=70 conv=notrunc status=none
  $ hfsh hfile -p items
  ERROR HFilePrettyPrinter: Error reading items
  hfsh: items: offset 0: the data block fails its checksum: bytes 0 to 558 have CRC32C be1269eb, not the stored 55ef0ba7 [block.checksum]
    copy or generate it again; 'hfsh repair --salvage' recovers its intact blocks
  [254]
  $ hfsh hfile -p samples/items.hfile > /dev/full
  hfsh: cannot write the output: No space left on device
  [2]

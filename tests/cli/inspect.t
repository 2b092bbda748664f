Every file that HBase wrote for the tests gives the cells that HBase read from it.

  $ tail -n +2 $ROOT/tests/data/hfiles/expected.tsv | while read -r name cells digest; do
  >   hfsh hfile -p --key-file samples/master.key $ROOT/tests/data/hfiles/$name | sha256sum | grep -c $digest
  > done | sort | uniq -c
       25 1

info describes a file, as far as it opens.

  $ hfsh info samples/markers.hfile
  samples/markers.hfile
    Format                HFile 3.3
    Size                  5.5 KiB (5,601 bytes)
    Cells                 10
    First key             item-0001/d:offer/1700000000000/Put
    Mid-key               item-0001/d:offer/1700000000000/Put
    Last key              item-0004/d:name/1700000000000/Put
    Least timestamp       0
    Greatest timestamp    1700086400000 (2023-11-15 22:13:20)
    Created               2023-11-14 22:13:20 UTC
    Compression           NONE
    Encoding              NONE
    Tags                  yes
    Sequence ids          yes
    Checksums             CRC32C for every 16.0 KiB
    Encrypted             no
    Comparator            org.apache.hadoop.hbase.KeyValue$KVComparator (cell order)
    Index                 1 level
    Bloom filter          ROWCOL, 7 keys in 16 B
    Delete-family filter  NONE
  Trailer
    first_data_offset    0
    last_data_offset     0
    load_on_open_offset  499
    file_info_offset     613
    cell_count           10
    index_levels         1
    root_entries         1
    meta_blocks          0
    index_size           40
    uncompressed_size    5504
    codec_ordinal        2
  File info
    BLOOM_FILTER_TYPE              ROWCOL
    BULKLOAD_SOURCE_TASK           attempt_1700000000000_0001_r_000000_0
    BULKLOAD_TIMESTAMP             1700000000000
    DELETE_FAMILY_COUNT            2
    EARLIEST_PUT_TS                1700000000000
    EXCLUDE_FROM_MINOR_COMPACTION  false
    HISTORICAL                     false
    KEY_VALUE_VERSION              1
    LAST_BLOOM_KEY                 \x00\x09item-0004\x00name\x7F\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF
    MAJOR_COMPACTION_KEY           true
    MAX_MEMSTORE_TS_KEY            13
    TIMERANGE                      0....1700086400000
    hfile.AVG_KEY_LEN              25
    hfile.AVG_VALUE_LEN            3
    hfile.CREATE_TIME_TS           1700000000000
    hfile.KEY_OF_BIGGEST_CELL      item-0001/d:offer/1700000000000/Put
    hfile.LASTKEY                  item-0004/d:name/1700000000000/Put
    hfile.LEN_OF_BIGGEST_CELL      59
    hfile.MAX_TAGS_LEN             11
    hfile.TAGS_COMPRESSED          false
  $ hfsh info samples/encrypted.hfile | grep -c .
  hfsh: samples/encrypted.hfile: an encrypted file needs a master key, and none was given [encryption.key]
    give --key-file a file that holds the cluster's master key in hex
  21
  $ hfsh info - --key-file samples/master.key < samples/encrypted.hfile | grep -E 'key |Encrypted'
    First key             item-0001/d:name/1700000000000/Put
    Mid-key               item-0001/d:name/1700000000000/Put
    Last key              item-0004/d:stock/1700000000000/Put
    Encrypted             yes
  $ query() { python3 -c "import json, sys; it = json.load(sys.stdin); print($1)"; }
  $ hfsh info samples/orders.hfile --json | query 'it["version"], it["mid_key"], it["bloom"], it["meta_blocks"]'
  3.3 {'row': 'order-00241', 'family': 'd', 'qualifier': 'd', 'timestamp': '9223372036854775807', 'type': 'Maximum'} {'type': 'ROW', 'keys': 500, 'size': 640, 'chunks': 5, 'hashes': 7} [{'name': 'source', 'offset': 18794}]
  $ hfsh info $ROOT/tests/data/hfiles/v1.hfile --json | query 'it["version"], it["checksum"], it["order"]'
  1.0 NONE cell
  $ hfsh info $ROOT/tests/data/hfiles/codec-zstd-framed.hfile | grep Compression
    Compression           ZSTD-FRAMED

A directory is an array, and a path that fails does not stop the next.

  $ hfsh info samples/staging --json | query '[file["cells"] for file in it]'
  [12, 12, 12]
  $ hfsh info samples/staging --summary
  samples/staging: a staging directory, 3 files, 16.5 KiB, 36 stored cells
  
  FILE                                   SIZE  CELLS  SEQID  FIRST ROW  LAST ROW
  d/6ab0449e83730863161bd2a508211a48  5.5 KiB     12      -  item-0009  item-0012
  d/7f06cad9a2e658a970045ae00b60738a  5.5 KiB     12      -  item-0001  item-0004
  d/878442f0aad9fbd927123ddaa5fcb799  5.5 KiB     12      -  item-0005  item-0008
  $ hfsh info samples/describe.txt absent samples/items.hfile --json > list
  hfsh: samples/describe.txt: not an HFile: it looks like text [file.foreign]
    'hfsh import' makes HFiles of delimited rows, and 'hfsh write --from' of a dump
  hfsh: absent: cannot open: No such file or directory
  [2]
  $ query 'len(it)' < list
  1
  $ mkdir notes && echo hello > notes/text && hfsh info notes
  hfsh: warning: passing over notes/text: not an HFile
  hfsh: warning: notes holds no HFile
  $ hfsh info samples/table | head -n 1
  samples/table: table items, 3 regions, 7 files, 35.6 KiB, 40 stored cells

blocks maps a file, and names the bytes of any part.

  $ hfsh blocks samples/markers.hfile
  BLOCK  OFFSET  TYPE         STORED  UNPACKED  CELLS  CHECKSUM  FIRST KEY
      0       0  data            446       409     10  ok        item-0001/d:offer/1700000000000/Put
      1     446  bloom chunk      53        16         ok
      2     499  root index       77        40         ok
      3     576  root index       37         0         ok
      4     613  file info       733       696         ok
      5    1346  bloom meta      159       122         ok
      6    1505  trailer       4,096
  $ hfsh blocks samples/orders.hfile --offset 100 | sed -n '1p;10,34p'
  Block 0: encoded data, 504 bytes at offset 0
  payload
          +0  00 04                                            encoding FAST_DIFF
          +2  00 00 08 0a                                      size as plain cells 2058
  cell 1: order-00001/d:count/1700000060000/Put
          +6  00                                               flags
          +7  1d                                               key length 29
          +8  04                                               value length 4
          +9  00                                               key bytes kept 0
         +10  00 0b                                            row length 11
         +12  6f 72 64 65 72 2d 30 30 30 30 31                 row order-00001
         +23  01                                               family length 1
         +24  64                                               family d
         +25  63 6f 75 6e 74                                   qualifier count
         +30  00 00 01 8b cf e6 52 60                          timestamp 1700000060000
         +38  04                                               type Put
         +39  00 00 00 03                                      value \x00\x00\x00\x03
         +43  00                                               tags length 0
         +44  00                                               sequence id 0
  cell 2: order-00001/d:item/1700000060000/Put
         +45  27                                               flags
         +46  1c                                               key length 28
         +47  09                                               value length 9
         +48  0f                                               key bytes kept 15
         +49  69 74 65 6d                                      rest of the qualifier item
         +53  60                                               timestamp 1700000060000, its last bytes
  $ hfsh blocks samples/orders.hfile --block 49 | tail -n 11
         +42  00 00 00 00 00 00 4a 81                          block at 19073
         +50  00 00 00 5a                                      block size 90
         +54  19                                               key length 25
         +55  00 0b 6f 72 64 65 72 2d 30 30 34 35 31 01 64 6a  |..order-00451.dj| key order-00451/d:j/LATEST_TIMESTAMP/Maximum
         +71  7f ff ff ff ff ff ff ff ff                       |.........|
  mid-key
         +80  00 00 00 00 00 00 2a 49                          leaf at 10825
         +88  00 00 00 ad                                      leaf size 173
         +92  00 00 00 01                                      entry 1
  checksums
       19286  5c a6 ee a5                                      bytes 19163 to 19285: sound
  $ hfsh blocks samples/orders.hfile --block 53 | tail -n 5
       20197  65 24 4b 56 43 6f 6d 70 61 72 61 74 6f 72 60 03  |e$KVComparator`.|
       20213  00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00  |................| padding
           *
       24213  00 00 00 00                                      |....|
       24217  03 00 00 03                                      version 3.3, minor first
  $ hfsh blocks samples/orders.hfile --block 46 --payload; echo
  the shop's order log
  $ hfsh blocks samples/orders.hfile --json | query 'it["blocks"][5]'
  {'number': 5, 'offset': 2478, 'size': 180, 'type': 'leaf index', 'unpacked_size': 209, 'cells': None, 'checksum': 'ok', 'first_key': None, 'fault': None}
  $ hfsh blocks samples/items.hfile -b 0 --json | query 'it["cells"], it["fields"][10]'
  12 {'group': 'cell 1: item-0001/d:name/1700000000000/Put', 'offset': 43, 'unpacked': False, 'hex': '6974656d2d30303031', 'meaning': 'row item-0001'}
  $ hfsh blocks samples/items.hfile --block 99
  hfsh: samples/items.hfile: it has only 7 blocks, counted from 0, in 5632 bytes
  [2]
  $ hfsh blocks samples/items.hfile --payload
  hfsh: --payload needs --block or --offset
  [2]
  $ hfsh blocks samples/staging
  hfsh: samples/staging: cannot read: Is a directory
    name one HFile; `info` lists those of a directory
  [2]

It goes on after damage, and without a trailer.

  $ damage() { cp $1 damaged; printf "$3" | dd of=damaged bs=1 seek=$2 conv=notrunc status=none; }
  $ damage samples/orders.hfile 504 XX
  $ hfsh blocks damaged 2>/dev/null | head -n 4
  BLOCK  OFFSET  TYPE                STORED  UNPACKED  CELLS  CHECKSUM  FIRST KEY
      0       0  encoded data           504       847     45  ok        order-00001/d:count/1700000060000/Put
      1     504  unreadable             486                             [block.magic]
      2     990  encoded data           495       847     45  ok        order-00031/d:count/1700001860000/Put
  $ damage samples/items.hfile 70 X
  $ hfsh blocks damaged --block 0 | tail -n 2
  hfsh: damaged: offset 0: the data block fails its checksum: bytes 0 to 558 have CRC32C be1269eb, not the stored 55ef0ba7 [block.checksum]
  checksums
         559  55 ef 0b a7                                      bytes 0 to 558: WRONG, they give be1269eb
  $ head -c 1200 samples/orders.hfile | hfsh blocks -
  BLOCK  OFFSET  TYPE          STORED  UNPACKED  CELLS  CHECKSUM  FIRST KEY
      0       0  encoded data     504       847         ok
      1     504  encoded data     486       852         ok
      2     990  unreadable       210                             [block.truncated]
  hfsh: -: offset 990: the encoded data block claims 495 bytes, but only 210 are left [block.truncated]
  hfsh: -: offset 1200: it starts as an HFile but ends after 1,200 bytes without a trailer: it was cut short, or its writer never closed it [file.truncated]
    copy or generate it again; 'hfsh repair --salvage' recovers its intact blocks
  [1]

stats measures the stored cells.

  $ hfsh stats samples/markers.hfile
  10 cells in 4 rows, from 1 file
  
  Cell types
    Put                  6  60.0%  ##################
    Delete               1  10.0%  ###
    DeleteFamilyVersion  1  10.0%  ###
    DeleteColumn         1  10.0%  ###
    DeleteFamily         1  10.0%  ###
  
  Key size in bytes: min 22, median 27, mean 25.8, 99% 27, max 27
    22  2  20.0%  ######
    26  2  20.0%  ######
    27  6  60.0%  ##################
  
  Value size in bytes: min 0, median 3, mean 3.0, 99% 7, max 7
    0  4  40.0%  ############
    3  1  10.0%  ###
    4  1  10.0%  ###
    5  2  20.0%  ######
    6  1  10.0%  ###
    7  1  10.0%  ###
  
  Row size in bytes: min 67, median 70, mean 95.2, 99% 169, max 169
    67   1  25.0%  #######
    70   1  25.0%  #######
    75   1  25.0%  #######
    169  1  25.0%  #######
  
  Cells in a row: min 2, median 2, mean 2.5, 99% 4, max 4
    2  3  75.0%  ######################
    4  1  25.0%  #######
  
  Versions of a column: min 1, median 1, mean 1.4, 99% 3, max 3
    1  5  71.4%  #####################
    2  1  14.3%  ####
    3  1  14.3%  ####
  
  Widest rows
    4 cells  169 B  item-0001
    2 cells   75 B  item-0002
    2 cells   67 B  item-0003
    2 cells   70 B  item-0004
  
  Largest rows
    4 cells  169 B  item-0001
    2 cells   75 B  item-0002
    2 cells   70 B  item-0004
    2 cells   67 B  item-0003
  
  Timestamps
    from 1700000000000 (2023-11-14 22:13:20)
    to   1700086400000 (2023-11-15 22:13:20)
    date ms  10  100.0%  ##############################
  
  Dates in UTC
    2023-11-14 22:13  6  60.0%  ##################
    2023-11-15 22:13  4  40.0%  ############
  
  Bytes in the cells: 381 B
    rows                   90 B  23.6%  #######
    families               10 B   2.6%  #
    qualifiers             38 B  10.0%  ##
    timestamps and types   90 B  23.6%  #######
    values                 30 B   7.9%  ##
    tags                   11 B   2.9%  #
    lengths               112 B  29.4%  ########
  
  Bytes on disk: 5.5 KiB, with 1 data block that unpacks to 409 B
    cells                    409 B   7.3%  ##
    bloom chunks              16 B   0.3%  #
    headers and checksums     74 B   1.3%  #
    root index to trailer  5.0 KiB  91.1%  ###########################
  $ hfsh stats samples/table --json | query 'it["files"], it["cells"], it["timestamps"]["kinds"]'
  7 40 {'date_ms': 37, 'inverted_date_ms': 3}
  $ hfsh stats samples/orders.hfile --prefix order-001 --column d:state --json | query 'it["rows"], "disk_bytes" in it'
  100 False
  $ hfsh stats samples/staging --limit 14 | head -n 1
  14 cells in 5 rows, from 2 files
  $ hfsh stats $ROOT/tests/data/hfiles/empty.hfile
  0 cells in 0 rows, from 1 file
  
  Bytes on disk: 4.6 KiB, with 0 data blocks that unpack to 0 B
    root index to trailer  4.6 KiB  100.0%  ##############################
  $ hfsh stats samples/items.hfile --try-codecs --json | query 'it["trials"][0]["encoding"], len(it["trials"]) >= 35'
  NONE True
  $ hfsh stats damaged samples/markers.hfile > figures
  hfsh: damaged: offset 0: the data block fails its checksum: bytes 0 to 558 have CRC32C be1269eb, not the stored 55ef0ba7 [block.checksum]
    copy or generate it again; 'hfsh repair --salvage' recovers its intact blocks
  hfsh: warning: the figures cover only what could be read
  [1]
  $ head -n 1 figures
  10 cells in 4 rows, from 2 files

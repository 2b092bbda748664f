Cells alone decide, whatever the codec, the encoding and the division into files.

  $ cd samples
  $ hfsh diff items.hfile items-edited.hfile
  --- items.hfile
  +++ items-edited.hfile
  -item-0002	d:price	1700000000000	Put	16.50
  +item-0002	d:price	1700000000000	Put	14.00
  +item-0003	d:colour	1700000000000	Put	blue
  -item-0004	d:stock	1700000000000	Put	\x00\x00\x00\x00\x00\x00\x00D
  1 cell changed, 1 added, 1 removed, 10 the same
  [1]
  $ hfsh write orders.hfile -o cut --staging --max-file-size 9k --compression gz --quiet
  $ hfsh diff orders.hfile cut
  no differences in 1,500 cells
  $ hfsh diff - cut --quiet <orders.hfile
  $ hfsh diff items.hfile encrypted.hfile --key-file master.key
  no differences in 12 cells

Colour, formats, JSON, and the options that narrow it.

  $ hfsh diff items.hfile items-edited.hfile --color=always --row item-0002 | cat -v
  ^[[1m--- items.hfile
  +++ items-edited.hfile^[[0m
  ^[[31m-item-0002	d:price	1700000000000	Put	16.50^[[0m
  ^[[32m+item-0002	d:price	1700000000000	Put	14.00^[[0m
  ^[[1m1 cell changed, 0 added, 0 removed^[[0m, 2 the same
  $ hfsh diff items.hfile items-edited.hfile --format hbase --column d:stock --as d:stock=long
  --- items.hfile
  +++ items-edited.hfile
  -K: item-0004/d:stock/1700000000000/Put/vlen=8/seqid=0 V: 68
  0 cells changed, 0 added, 1 removed, 3 the same
  [1]
  $ hfsh diff items.hfile items-edited.hfile --json --limit 2
  {
    "differences": [
      {"change":"changed","a":{"row":"item-0002","family":"d","qualifier":"price","timestamp":"1700000000000","type":"Put","value":"16.50","seqid":"0"},"b":{"row":"item-0002","family":"d","qualifier":"price","timestamp":"1700000000000","type":"Put","value":"14.00","seqid":"0"},"parts":["value"]},
      {"change":"added","b":{"row":"item-0003","family":"d","qualifier":"colour","timestamp":"1700000000000","type":"Put","value":"blue","seqid":"0"}}
    ],
    "a": "items.hfile",
    "b": "items-edited.hfile",
    "equal": false,
    "added": 1,
    "removed": 1,
    "changed": 1,
    "same": 10,
    "only_kinds_differ": false,
    "version": "*", (glob)
    "time": "*Z" (glob)
  }
  [1]
  $ hfsh diff items.hfile items.hfile --json
  {
    "differences": [],
    "a": "items.hfile",
    "b": "items.hfile",
    "equal": true,
    "added": 0,
    "removed": 0,
    "changed": 0,
    "same": 12,
    "only_kinds_differ": false,
    "version": "*", (glob)
    "time": "*Z" (glob)
  }
  $ hfsh diff items.hfile items-edited.hfile --summary --ignore values
  0 cells changed, 1 added, 1 removed, 11 the same
  [1]
  $ hfsh diff items.hfile items-edited.hfile --stop item-0002
  no differences in 3 cells

When only the kind of value or of timestamp differs, or only the tags, it says so.

  $ cell() { printf "r\tf:q\t$2\tPut\t%s\n" "$3" | hfsh write - --from tsv -o $1 --quiet; }
  $ cell text 1700000000000 42; cell long 1700000000000 '\x00\x00\x00\x00\x00\x00\x00*'
  $ cell seconds 1700000000 42; cell inverted 9223370336854775807 42; cell later 1700000000001 42
  $ hfsh diff text long
  --- text
  +++ long
  -r	f:q	1700000000000	Put	42
  +r	f:q	1700000000000	Put	\x00\x00\x00\x00\x00\x00\x00*
  ? the same value, as text and as an 8-byte integer
  1 cell changed, 0 added, 0 removed, 0 the same
  the only difference is the kind of value: text against an 8-byte integer
  [1]
  $ hfsh diff text seconds
  --- text
  +++ seconds
  -r	f:q	1700000000000	Put	42
  +r	f:q	1700000000	Put	42
  ? the same time, as milliseconds and as seconds
  1 cell changed, 0 added, 0 removed, 0 the same
  the only difference is the kind of timestamp: milliseconds against seconds
  [1]
  $ hfsh diff text inverted --summary
  1 cell changed, 0 added, 0 removed, 0 the same
  the only difference is the kind of timestamp: milliseconds against inverted milliseconds
  [1]
  $ hfsh diff seconds long --summary
  1 cell changed, 0 added, 0 removed, 0 the same
  one difference is the kind of timestamp: seconds against milliseconds
  one difference is the kind of value: text against an 8-byte integer
  [1]
  $ hfsh diff text later
  --- text
  +++ later
  -r	f:q	1700000000000	Put	42
  +r	f:q	1700000000001	Put	42
  1 cell changed, 0 added, 0 removed, 0 the same
  only the timestamps differ; --ignore timestamps overlooks them
  [1]
  $ hfsh diff seconds long --ignore Timestamps,values
  no differences in 1 cell
  $ hfsh dump markers.hfile --format tsv | cut -f1-5 | hfsh write - --from tsv -o untagged --quiet
  $ hfsh diff markers.hfile untagged
  --- markers.hfile
  +++ untagged
  -item-0001	d:offer	1700000000000	Put	10% off
  +item-0001	d:offer	1700000000000	Put	10% off
  ? the tags are '\x00\x09\x08\x00\x00\x00\x00$\x0C\x84\x00' and ''
  1 cell changed, 0 added, 0 removed, 9 the same
  only the tags differ; --ignore tags overlooks them
  [1]
  $ hfsh diff markers.hfile untagged --ignore tags
  no differences in 10 cells

An unsorted file is compared in sorted order, also from a pipe or for a few rows.

  $ unsorted=broken-staging/d/part-r-00002
  $ hfsh write $unsorted -o sorted --quiet
  $ hfsh diff $unsorted sorted
  hfsh: warning: broken-staging/d/part-r-00002: item-10/d:name/1700864000000/Put comes after item-9/d:stock/1700864000000/Put; it looks as if numbers were sorted by value but stored as text; its cells were compared in sorted order
  no differences in 15 cells
  $ cat $unsorted | hfsh diff sorted -
  hfsh: warning: -: cells are out of order: item-10/d:name/1700864000000/Put comes after item-9/d:stock/1700864000000/Put; its cells were compared in sorted order
  no differences in 15 cells
  $ hfsh diff sorted $unsorted --row item-10
  hfsh: warning: broken-staging/d/part-r-00002: item-10/d:name/1700864000000/Put comes after item-9/d:stock/1700864000000/Put; it looks as if numbers were sorted by value but stored as text; its cells were compared in sorted order
  no differences in 3 cells
  $ hfsh diff sorted $unsorted --visible
  hfsh: broken-staging/d/part-r-00002: offset 0: item-10/d:name/1700864000000/Put comes after item-9/d:stock/1700864000000/Put; it looks as if numbers were sorted by value but stored as text [order.row]
    what HBase would show of it is not defined: repair it, or compare the stored cells without --visible
  [2]

--visible compares what a Scan returns.

  $ hfsh write markers.hfile -o compacted --compact --now 2023-11-15 --quiet
  $ hfsh diff markers.hfile compacted --summary
  0 cells changed, 0 added, 8 removed, 2 the same
  [1]
  $ hfsh diff markers.hfile compacted --visible --now 2023-11-15
  no differences in 2 cells
  $ hfsh write table -o copy --staging --quiet
  $ hfsh diff table copy --visible --versions all --table-dir table
  no differences in 33 cells
  $ hfsh diff table staging --visible --ignore timestamps --column d:price
  --- table
  +++ staging
  -item-0001	d:price	1700259200000	Put	11.00
  +item-0001	d:price	1700864000000	Put	9.50
  +item-0006	d:price	1700864000000	Put	21.50
  +item-0011	d:price	1700864000000	Put	10.50
  +item-0012	d:price	1700864000000	Put	17.50
  1 cell changed, 3 added, 0 removed, 8 the same
  [1]

--meta puts first what would matter to a load.

  $ hfsh diff --meta items.hfile $unsorted
  --- items.hfile
  +++ broken-staging/d/part-r-00002
  @@ what could matter to a load
  +order.row: rows are out of order
  @@ how the cells are stored
  -bloom: ROW
  +bloom: NONE
  @@ totals, trailer and file info
  -bytes: 5,632
  +bytes: 5,515
  -cells: 12
  +cells: 15
  -first row: item-0001
  +first row: item-1
  -data index size: 39
  +data index size: 36
  -entry count: 12
  +entry count: 15
  -file info offset: 721
  +file info offset: 763
  -load-on-open offset: 608
  +load-on-open offset: 653
  -uncompressed size: 5536
  +uncompressed size: 5430
  -BLOOM_FILTER_TYPE: ROW
  -EARLIEST_PUT_TS: 1700000000000
  +EARLIEST_PUT_TS: 1700864000000
  -LAST_BLOOM_KEY: item-0004
  -TIMERANGE: 1700000000000....1700000000000
  +TIMERANGE: 1700864000000....1700864000000
  -hfile.AVG_KEY_LEN: 26
  +hfile.AVG_KEY_LEN: 24
  -hfile.KEY_OF_BIGGEST_CELL: item-0001/d:stock/1700000000000/Put
  +hfile.KEY_OF_BIGGEST_CELL: item-10/d:stock/1700864000000/Put
  -hfile.LASTKEY: item-0004/d:stock/1700000000000/Put
  +hfile.LASTKEY: item-11/d:stock/1700864000000/Put
  -hfile.LEN_OF_BIGGEST_CELL: 47
  +hfile.LEN_OF_BIGGEST_CELL: 45
  18 differences, of which 1 could matter to a load
  [1]
  $ hfsh diff --meta staging broken-staging
  --- staging
  +++ broken-staging
  @@ what could matter to a load
  +load.reference_name: a file is named like a reference
  +order.row: rows are out of order
  @@ how the cells are stored
  -bloom: ROW
  +bloom: NONE, ROW
  @@ totals, trailer and file info
  -bytes: 16,890
  +bytes: 16,778
  -cells: 36
  +cells: 39
  5 differences, of which 2 could matter to a load
  [1]
  $ hfsh diff --meta text seconds --json | head -n 14
  {
    "differences": [
      {
        "bears_on": "load",
        "name": "time.seconds",
        "a": null,
        "b": "timestamps are in seconds"
      },
      {
        "bears_on": "load",
        "name": "timestamps",
        "a": "milliseconds",
        "b": "seconds"
      },
  $ head -c 300 items.hfile >short
  $ hfsh diff --meta items.hfile short | head -n 5
  --- items.hfile
  +++ short
  @@ what could matter to a load
  +file.truncated: a file was cut short
  @@ totals, trailer and file info
  $ hfsh diff --meta staging staging
  no differences in 35 properties

In the shell, the pending edits count.

  $ hfsh items.hfile -c 'put item-0002 d:price 14.00 --ts 1700000000001; diff'
  --- items.hfile
  +++ with the pending edits
  +item-0002	d:price	1700000000001	Put	14.00
  0 cells changed, 1 added, 0 removed, 12 the same
  hfsh: warning: 1 unsaved edit discarded; `save OUT` writes edits to a file
  [1]
  $ hfsh items.hfile -c 'delete item-0004 d:stock; diff --visible'
  --- items.hfile
  +++ with the pending edits
  -item-0004	d:stock	1700000000000	Put	\x00\x00\x00\x00\x00\x00\x00D
  0 cells changed, 0 added, 1 removed, 11 the same
  hfsh: warning: 1 unsaved edit discarded; `save OUT` writes edits to a file
  [1]
  $ hfsh items.hfile -c 'put item-0003 d:colour blue --ts 1700000000000; diff items-edited.hfile'
  --- items.hfile
  +++ items-edited.hfile
  -item-0002	d:price	1700000000000	Put	16.50
  +item-0002	d:price	1700000000000	Put	14.00
  -item-0004	d:stock	1700000000000	Put	\x00\x00\x00\x00\x00\x00\x00D
  1 cell changed, 0 added, 1 removed, 11 the same
  hfsh: warning: 1 unsaved edit discarded; `save OUT` writes edits to a file
  [1]
  $ hfsh -c 'put r f:q 42 --ts 1700000000000; diff text; diff text long --summary'
  no differences in 1 cell
  1 cell changed, 0 added, 0 removed, 0 the same
  the only difference is the kind of value: text against an 8-byte integer
  hfsh: warning: 1 unsaved edit discarded; `save OUT` writes edits to a file
  [1]

Trouble is exit 2, damage included.

  $ hfsh diff items.hfile short
  hfsh: short: offset 300: it starts as an HFile but ends after 300 bytes without a trailer: it was cut short, or its writer never closed it [file.truncated]
    copy or generate it again; 'hfsh repair --salvage' recovers its intact blocks
  [2]
  $ cp orders.hfile flipped; printf X | dd of=flipped bs=1 seek=5000 conv=notrunc status=none
  $ hfsh diff orders.hfile flipped
  hfsh: flipped: offset 4841: the encoded data block fails its checksum: bytes 4841 to 5310 have CRC32C e17080e6, not the stored c1bf1da4 [block.checksum]
    copy or generate it again; 'hfsh repair --salvage' recovers its intact blocks
  [2]
  $ hfsh diff items.hfile encrypted.hfile
  hfsh: encrypted.hfile: an encrypted file needs a master key, and none was given [encryption.key]
    give --key-file a file that holds the cluster's master key in hex
  [2]
  $ hfsh diff items.hfile nowhere
  hfsh: nowhere: cannot open: No such file or directory
  [2]
  $ hfsh diff items.hfile
  hfsh: diff needs two paths
    usage: hfsh diff A B
  [2]
  $ hfsh diff - - <items.hfile
  no differences in 12 cells
  $ hfsh diff text long --ignore colour
  hfsh: --ignore: unknown part "colour"
    use timestamps, values or tags
  [2]
  $ hfsh diff text long --versions 2
  hfsh: --versions, --now and --as-of do not apply to stored cells
    add --visible
  [2]
  $ hfsh diff text long --meta --visible
  hfsh: --meta and --visible exclude each other
  [2]

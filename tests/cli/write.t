Converting one file. It keeps its cells, and the settings that no option changes.

  $ cells() { hfsh dump "$@" --format tsv; }
  $ all() { hfsh dump "$@" --format jsonl; }
  $ settings() { hfsh hfile -m -f "$1" | grep -oE 'compressionCodec=\w+|(DATA_BLOCK_ENCODING|BLOOM_FILTER_TYPE) = \w+' | xargs; }
  $ hfsh write samples/markers.hfile -o packed --compression lz4 --encoding Fast_Diff --bloom rowcol
  wrote 10 cells to packed (5.1 KiB)
  $ hfsh write packed -o again --compression gz --fast -q; settings again
  compressionCodec=GZ BLOOM_FILTER_TYPE = ROWCOL DATA_BLOCK_ENCODING = FAST_DIFF
  $ cmp <(all samples/markers.hfile) <(all again)

Several inputs give HBase's defaults, and every cell, duplicates included.

  $ hfsh write packed again -o both; settings both
  wrote 20 cells to both (5.9 KiB)
  compressionCodec=NONE BLOOM_FILTER_TYPE = ROW
  $ hfsh write packed again -o one --duplicates first --json | jq -c '{cells, duplicates_dropped}'
  {"cells":10,"duplicates_dropped":10}
  $ hfsh write packed again -o none --duplicates error
  hfsh: two cells have the key item-0001/d:offer/1700000000000/Put, with the values "10% off" and "10% off"
    choose one with --duplicates first or last, or give them different timestamps
  [1]

Files of old releases become version 3.3.

  $ for old in v1 v2.0 v2.1 v2.3 v3.0-prefix_tree; do
  >     hfsh write -q $ROOT/tests/data/hfiles/$old.hfile -o $old
  >     cmp <(all $ROOT/tests/data/hfiles/$old.hfile) <(all $old)
  >     echo $(tail -c 4 $old | od -An -tu1) $(settings $old)
  > done
  3 0 0 3 compressionCodec=GZ BLOOM_FILTER_TYPE = ROW
  3 0 0 3 compressionCodec=GZ BLOOM_FILTER_TYPE = ROW
  3 0 0 3 compressionCodec=GZ BLOOM_FILTER_TYPE = ROW
  3 0 0 3 compressionCodec=NONE BLOOM_FILTER_TYPE = ROW
  3 0 0 3 compressionCodec=NONE BLOOM_FILTER_TYPE = ROW DATA_BLOCK_ENCODING = FAST_DIFF

Every readable dump format comes back, in any order, from a file or a pipe.

  $ for format in hbase tsv csv jsonl; do
  >     hfsh dump samples/orders.hfile --format $format | tac >lines
  >     hfsh write -q lines --from $format -o from-file --force
  >     hfsh write -q - --from $format -o from-pipe --force <lines
  >     cmp <(cells samples/orders.hfile) <(cells from-file) && cmp <(cells from-file) <(cells from-pipe)
  > done

So does an unsorted HFile, on standard input too.

  $ cat samples/broken-staging/d/part-r-00002 | hfsh write - -o sorted
  wrote 15 cells to sorted (5.4 KiB)
  $ cmp <(cells sorted) <(cells samples/broken-staging/d/part-r-00002 | LC_ALL=C sort)

Equal keys keep the order of the input, unless files give them sequence ids, even through a sort.

  $ cell() { printf '{"row":"r","family":"f","qualifier":"q","timestamp":%s,"type":"Put","value":"%s","seqid":%s}\n' "$@"; }
  $ { cell 2 a 1; cell 1 b 1; } | hfsh write -q - --from jsonl -o old
  $ { cell 2 c 9; cell 1 d 9; } | hfsh write -q - --from jsonl -o new
  $ values() { hfsh write -q "$@" -o out --force && cells out | cut -f 5 | xargs; }
  $ values old new
  c a d b
  $ values old new --retime invert
  d b c a
  $ values old new --compact --limit 1
  c
  $ values old new --duplicates first; values old new --duplicates last
  a b
  c d

A dump settles a tie by sequence ids, or by the order of what can be one file, and otherwise stops.

  $ { cell 1 x 3; cell 2 y 0; cell 1 z 4; } | values - --from jsonl
  y z x
  $ { cell 1 x 0; cell 1 z 4; cell 2 y 0; cell 2 y 0; } | values - --from jsonl
  y y x z
  $ { cell 1 x 0; cell 2 y 0; cell 1 z 4; } | values - --from jsonl
  hfsh: two cells with the key r/f:q/1/Put, "x" and "z", tie, and the text does not say which wins [write.tie]
    give `write` the files themselves; or pick one in the order of the lines with --duplicates first or last; or put both in that order, of which HBase reads the first, with --duplicates keep
  [1]
  $ { cell 1 x 0; cell 2 y 0; cell 1 z 4; } | values - --from jsonl --duplicates keep
  y x z

A dump does not say whether write order counts, which matters once sequence ids are cleared.

  $ { cell 2 '' 5 | sed s/Put/DeleteColumn/; cell 1 later 6; } >history
  $ hfsh write history --from jsonl --staging -o no
  hfsh: cell r/f:q/1/Put was written after a DeleteColumn that reaches it, so it shows only under NEW_VERSION_BEHAVIOR, and a load forgets that order [write.seqid]
    give the family's settings with --schema, --table-dir or --table
  [1]
  $ for behavior in false true; do
  >     echo "{NAME => 'f', NEW_VERSION_BEHAVIOR => '$behavior'}" >behavior
  >     hfsh write -q history --from jsonl --staging -o $behavior --schema behavior; cells $behavior | cut -f 4 | xargs
  > done
  DeleteColumn Put
  Put
  $ sed 's/"seqid":./"seqid":0/' history | hfsh write - --from jsonl --staging -o no --schema behavior 2>&1 | grep -o 'the text lacks.*'
  the text lacks sequence ids for this column [write.seqid]

The winner of a tie between files wins in each kind of copy.

  $ mkdir -p tie/f; cell 1 lost 0 | SOURCE_DATE_EPOCH=1 hfsh write -q - --from jsonl -o tie/f/a1
  $ cell 1 wins 0 | SOURCE_DATE_EPOCH=2 hfsh write -q - --from jsonl -o tie/f/a2
  $ hfsh scan tie --format tsv | cut -f 5; values tie; cells tie | values - --from tsv
  wins
  wins lost
  wins lost

So it does where a selection makes neighbours of the two.

  $ around() { printf 'a\tf:q\t1\tPut\t-\nr\tf:q\t1\tPut\t%s\nz\tf:q\t1\tPut\t-\n' $1; }
  $ mkdir -p apart/f; around lost | SOURCE_DATE_EPOCH=1 hfsh write -q - --from tsv -o apart/f/a1
  $ around none | sed 2d | hfsh write -q - --from tsv -o apart/f/a2
  $ around wins | SOURCE_DATE_EPOCH=2 hfsh write -q - --from tsv -o apart/f/a3
  $ hfsh dump apart --row r --format tsv | values - --from tsv
  wins lost
  $ hfsh dump apart --start b --format tsv | cut -f 5 | xargs
  - lost - wins -

The select options pick the input's cells, before any change.

  $ hfsh write samples/items.hfile -o some --start item-0002 --column d:price --limit 2 --set-family p
  wrote 2 cells to some (5.0 KiB)
  $ cells some
  item-0002	p:price	1700000000000	Put	16.50
  item-0003	p:price	1700000000000	Put	23.50

Timestamps are rescaled and inverted, and then sorted again.

  $ printf 'r\tf:q\t%s\tPut\t%s\n' 1700000001 second 1700000000 first >seconds
  $ hfsh write -q seconds --from tsv -o earliest --retime s:ms --retime invert; cells earliest
  r	f:q	9223370336854775807	Put	first
  r	f:q	9223370336854774807	Put	second
  $ hfsh write -q earliest -o back --retime invert --retime ms:compact; cells back
  r	f:q	20231114221321	Put	second
  r	f:q	20231114221320	Put	first
  $ hfsh write samples/items.hfile -o no --retime s:ns
  hfsh: samples/items.hfile: offset 0: cell item-0001/d:name/1700000000000/Put: its timestamp cannot be turned from seconds into nanoseconds [write.timestamp]
    see what `hfsh time` makes of that timestamp
  [1]
  $ hfsh write samples/items.hfile -o no --retime backwards
  hfsh: --retime: 'backwards' is no change of timestamps
    write invert, or FROM:TO with the units s, ms, us, ns and compact, such as s:ms
  [2]

A date that has the new unit keeps it, and a coarser unit hides no value.

  $ lines() { printf '%s\tf:%s\t%s\t%s\t%s\n' "$@" | hfsh write -q - --from tsv -o in --force; }
  $ lines a q 1700000000 Put s b q 1700000000000 Put ms; hfsh write -q in --retime s:ms -o out --force; cells out | cut -f 3
  1700000000000
  1700000000000
  $ lines r q 1700000000900 Put late r q 1700000000100 Put early; values in --retime ms:s
  hfsh: two cells with the key r/f:q/1700000000/Put, "late" and "early", differed only in what was changed, so one would be hidden [write.tie]
    --duplicates first or last picks one, and --duplicates keep keeps both, of which HBase reads the first
  [1]
  $ values in --retime ms:s --duplicates keep
  late early
  $ hfsh write samples/markers.hfile -o no --retime ms:s --compact --now 2023-11-15 2>&1 | grep -o 'its TTL would.*'
  its TTL would already be over [write.timestamp]

A marker stays through a change, with what it masks, unless it would then mask more.

  $ lines r q 1700000000900 Put live r q 1700000000100 DeleteColumn '' r q 1600000000000 Put gone
  $ hfsh write in -o out --force --retime ms:us
  wrote 3 cells to out (5.0 KiB)
  $ hfsh write in -o out --force --retime ms:s; cells out
  left out 1 marker and 1 hidden Put, so that the copy shows what its source shows
  wrote 1 cell to out (4.9 KiB)
  r	f:q	1700000000	Put	live

A selected column gets its share of the family's markers. Later markers are not selected, but for
those whose timestamp is no time.

  $ lines r '' 5 DeleteFamily '' r p 4 Put other r q 4 Put gone; hfsh write -q in --column f:q -o out --force; cells out
  r	f:q	5	DeleteColumn	
  r	f:q	4	Put	gone
  $ values in --max-ts 5 --compact
  other gone
  $ lines r p 4 Put other r q 9223372036854775806 DeleteColumn '' r q 4 Put gone; values in --max-ts 5
  other

A row that exceeds memory is changed too.

  $ { printf 'r\tf:\t10\tDeleteFamily\t\n'; seq 30000 | awk '{ print "r\tf:q\t" $1 "\tPut\t" $1 }'; printf 's\tf:q\t1\tPut\tnext\n'; } >wide
  $ hfsh write -q wide --from tsv --retime invert --memory 1M -o out --force; cmp <(cells out | cut -f 5) <(seq 11 30000; echo next)

A MOB reference is never taken for a value.

  $ mob=$ROOT/tests/data/root/data/default/mob; cp $mob/*/f/4c65* references
  $ hfsh write references -o no 2>&1 | sed 's/cell [^ ]*/cell/'
  hfsh: references: cell holds no value, but the name of the MOB file that has it [table.mob]
    name its table with --table-dir or --table; or, for a copy that goes back into that table, use `write --keep-mob-references`
  $ hfsh write -q references -o out --force --keep-mob-references; cmp <(all references) <(all out)
  $ hfsh write -q $mob/*/f/* -o out --force; hfsh diff $mob out --summary
  no differences in 4 cells
  $ hfsh repair references -o no 2>&1 | grep -o table.mob
  table.mob
  $ hfsh dump $mob | hfsh write -q - --from hbase --table-dir $mob -o out --force; hfsh diff $mob out --summary
  no differences in 4 cells

What is written can be read under the same limit on blocks.

  $ yes $'hot\tf:q\t5\tPut\t1' | head -60000 | hfsh write - --from tsv -o no --max-block-size 4M 2>&1 | grep -o write.size
  write.size
  $ hfsh write -q wide --from tsv -o out --force --block-size 1M --max-block-size 512k --encoding prefix
  $ cells out --max-block-size 512k | wc -l
  30002

A compaction applies the markers, TTLs and the schema's VERSIONS.

  $ hfsh write -q samples/markers.hfile -o compacted --compact --now 2023-11-15; cells compacted
  item-0001	d:offer	1700000000000	Put	10% off	[8:\x00\x00\x00\x00$\x0C\x84\x00]
  item-0001	d:price	1700000000000	Put	9.50
  $ values samples/markers.hfile --compact --now 2024-01-01
  9.50
  $ printf 'r\ts:q\t%s\tPut\t%s\n' 1 old 2 new >versions
  $ values versions --from tsv --compact; values versions --from tsv --compact --schema samples/describe.txt
  new old
  new
  $ hfsh write -q samples/table -o table --staging --compact
  $ cmp <(hfsh scan samples/table --versions all --format tsv) <(hfsh scan table --versions all --raw --format tsv)

A staging directory has a file for each family and region, in the family's settings.

  $ files() { jq -r '.files[] | "\(.family) \(.region) \(.cells)"' | paste -s -d ,; }
  $ hfsh write samples/table -o staged --staging --table-dir samples/table --json | files
  d 0 19,d 1 13,d 2 6,s 0 2
  $ ls staged; settings $(ls staged/s/* | head -1)
  _SUCCESS
  d
  s
  compressionCodec=GZ BLOOM_FILTER_TYPE = ROW
  $ ls staged/d staged/s | grep -cE '^[0-9a-f]{32}$'
  4
  $ hfsh write -q samples/markers.hfile -o cleared --staging; all cleared/d/* | jq -r .seqid | uniq
  0

A file ends only with a row.

  $ hfsh write samples/items.hfile -o rows --staging --max-file-size 1 --json | files
  d 0 3,d 0 3,d 0 3,d 0 3

An encrypted file stays so, unless that is declined.

  $ hfsh write -q samples/encrypted.hfile samples/items.hfile -o secret --key-file samples/master.key
  $ grep -c kettle secret; cells secret --key-file samples/master.key | grep -c kettle
  0
  2
  $ hfsh write -q secret -o clear --key-file samples/master.key --no-encrypt; cells clear | wc -l
  24
  $ hfsh write samples/items.hfile -o no --encrypt
  hfsh: an encrypted file needs a master key, and none was given [encryption.key]
    give --key-file a file that holds the cluster's master key in hex
  [2]

SOURCE_DATE_EPOCH fixes every byte and name, whatever the threads and memory.

  $ seq 30000 | awk '{ print $1 * 7919 % 30011 "\tf:q\t1\tPut\t" $1 }' >many
  $ stage() { SOURCE_DATE_EPOCH=1700000000 hfsh write -q many --from tsv --staging --compression snappy --max-file-size 400k "$@"; }
  $ stage -o first --threads 1; stage -o second --threads 5 --memory 1M; diff -r first second; ls first/f | wc -l
  3
  $ SOURCE_DATE_EPOCH=today hfsh write samples/items.hfile -o no
  hfsh: SOURCE_DATE_EPOCH is 'today', which is not a time
    set it to seconds since 1970, or unset it
  [2]

What HBase would not take is refused, or pointed out.

  $ printf 'r\tf:q\t1\tPut\tv\nr\tf:q\tsoon\tPut\tv\n' >bad; hfsh write bad --from tsv -o no
  hfsh: bad: line 2: the timestamp "soon" is not a whole number of 64 bits
    write it as digits alone; hfsh time turns a date into them
  [1]
  $ hfsh write samples/table -o no
  hfsh: cell item-0001/s:views/1700086400000/Put: an HFile holds one family, and this one holds 'd' [write.family]
    write a directory for each family with --staging, pick one with --column, or join them with --set-family
  [1]
  $ printf 'r\t../up:q\t1\tPut\tv\n' | hfsh write - --from tsv -o no --staging
  hfsh: HBase allows no family named '../up', so its loader would skip the directory [write.family]
    name the family with --set-family: up to 127 bytes, not starting with a dot, and without a colon, a slash or a control character
  [1]
  $ hfsh write samples/items.hfile -o no --set-family D --schema samples/describe.txt
  hfsh: the table has no family 'D', so HBase would refuse the load [write.family]
    rename the family (letter case counts), or add it to the table
  [1]
  $ hfsh write samples/splits.txt -o no
  hfsh: samples/splits.txt: not an HFile: it looks like text [file.foreign]
    if it is a dump, name its format with --from; for delimited rows, use `hfsh import`
  [1]
  $ hfsh write samples/items.hfile -o 1.hfile
  wrote 12 cells to 1.hfile (5.5 KiB)
  HBase's loader would skip a file named 1.hfile; --staging picks names that load
  $ hfsh write samples/items.hfile -o empty --row absent
  hfsh: warning: empty holds no cells, so a bulk load would find nothing in it

Mistakes in the options show before any work.

  $ hfsh write samples/items.hfile no
  hfsh: write needs an output
    name it with -o OUT
  [2]
  $ hfsh write samples/items.hfile -o no --splits samples/splits.txt
  hfsh: --splits cuts a staging directory, not one file
    add --staging
  [2]
  $ hfsh write samples/items.hfile -o no --now 5
  hfsh: --now matters only to a compaction
    add --compact, or drop --now
  [2]
  $ hfsh write samples/items.hfile -o no --family d
  hfsh: --family describes text, so it needs --from
    --column picks a family, and --set-family renames it
  [2]
  $ for wrong in 'write -o no --now 5' 'write -o no --family d' 'write -o no --charset GBK' 'diff --versions 2'; do
  >     hfsh samples/items.hfile -c "$wrong" 2>&1 | head -1
  > done
  hfsh: -c: line 1: --now matters only to a compaction
  hfsh: -c: line 1: --family describes text, so it needs --from
  hfsh: -c: line 1: --charset describes text, so it needs --from
  hfsh: -c: line 1: --versions, --now and --as-of do not apply to stored cells
  $ hfsh -q samples/items.hfile -c 'set now 5; write -o out --force'
  $ hfsh write samples/items.hfile -o no --set-family a:b
  hfsh: --set-family: HBase allows no family named 'a:b'
    use 1 to 127 bytes, not starting with a dot, and without a colon, a slash or a control character
  [2]
  $ hfsh write samples/items.hfile -o no --bloom rowprefix_fixed_length
  hfsh: a ROWPREFIX_FIXED_LENGTH bloom filter needs its prefix length
    give --bloom-prefix-length the family's RowPrefixBloomFilter.prefix_length
  [2]
  $ hfsh write samples/items.hfile -o no --bloom row --bloom-prefix-length 4
  hfsh: --bloom-prefix-length does not go with --bloom ROW
  [2]
  $ hfsh write samples/items.hfile -o no --block-size 1G
  hfsh: --block-size must be at most 32.0 MiB
  [2]
  $ find . -name no -o -name '_*' ! -name _SUCCESS

--force replaces a regular file with its stale checksum, and nothing else.

  $ echo old >taken; echo stale >.taken.crc; hfsh write samples/items.hfile -o taken
  hfsh: taken: already exists
    choose another name, or replace it with --force
  [2]
  $ hfsh write bad --from tsv -o taken --force 2>/dev/null; cat taken .taken.crc
  old
  stale
  $ hfsh write -q samples/items.hfile -o taken --force; cells taken | wc -l; test ! -e .taken.crc
  12
  $ ln -s taken link; hfsh write samples/items.hfile -o link --force
  hfsh: link: already exists as a symbolic link, which is never replaced
    choose another name
  [2]
  $ hfsh write samples/items.hfile -o staged --force
  hfsh: staged: already exists as a directory, which is never replaced
    choose another name
  [2]
  $ hfsh write samples/items.hfile -o staged --force --staging
  hfsh: staged: already exists, and holds _SUCCESS
    choose a new or empty directory
  [2]
  $ ln taken hard; for input in taken link hard -; do hfsh write $input -o taken --force <taken 2>&1 | head -1; done
  hfsh: taken: the output is an input, and inputs are never replaced
  hfsh: taken: the output is an input, and inputs are never replaced
  hfsh: taken: the output is an input, and inputs are never replaced
  hfsh: taken: the output is an input, and inputs are never replaced
  $ hfsh write staged -o $(ls staged/d/* | head -1) --force 2>&1 | grep -c 'is an input'
  1
  $ cp samples/describe.txt schema; hfsh write samples/items.hfile --schema schema -o schema --force
  hfsh: schema: the output is an input, and inputs are never replaced
    write to another name, and rename the result yourself
  [2]

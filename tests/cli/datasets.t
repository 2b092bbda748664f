A root directory that HBase wrote, and what HBase answered for each of its members.

  $ fresh() { rm -rf root; cp -R "$ROOT/tests/data/root" root; }
  $ short() { "$@" >out 2>&1; status=$?; sed -E 's/[0-9a-f]{13,}/HEX/g' out; return $status; }
  $ fresh; tables=root/data/default
  $ hfsh info root
  root: a root directory
  
  NAME     KIND      PATH
  clone    table     root/data/default/clone
  merge    table     root/data/default/merge
  mob      table     root/data/default/mob
  source   table     root/data/default/source
  split    table     root/data/default/split
  tracked  table     root/data/default/tracked
  monday   snapshot  root/.hbase-snapshot/monday
  $ for name in split merge source clone mob tracked monday; do
  >   hfsh scan root --table $name --versions all --format tsv | cmp - "$ROOT/tests/data/root-answers/$name.tsv" && echo "$name"
  > done
  split
  merge
  source
  clone
  mob
  tracked
  monday

A member can be named by its path, also from inside it or through a symbolic link.

  $ hfsh get root/.hbase-snapshot/monday a --format tsv
  a	f:q	1	Put	v1
  $ (cd $tables/clone && hfsh get . a --format tsv)
  a	f:q	1	Put	v1
  $ ln -s $tables/mob elsewhere; hfsh get elsewhere a --format tsv
  a	f:q	1	Put	v1 is a large value
  $ hfsh get $tables/clone/*/ a --format tsv
  a	f:q	1	Put	v1
  $ hfsh get $tables/clone/*/f a --format tsv
  a	f:q	1	Put	v1
  $ hfsh get $tables/clone/*/f/source=* a --format tsv
  a	f:q	1	Put	v1
  $ hfsh scan root
  hfsh: root: this is a root directory with 7 members
    name a table or snapshot with --table; `hfsh info` lists them
  [2]
  $ hfsh scan root --table splti
  hfsh: root: there is no table or snapshot 'splti' here
    did you mean 'split'?
  [2]

The report on a table says what counts, and what does not.

  $ hfsh info samples/table
  samples/table: table items, 3 regions, 7 files, 35.6 KiB, 40 stored cells
  
  FAMILY  FILES      SIZE  VERSIONS  TTL      COMPRESSION  ENCODING  BLOOM
  d           6  30.8 KiB         3  FOREVER  NONE         NONE      ROW
  s           1   4.8 KiB         1  FOREVER  GZ           NONE      ROW
  
  REGION                            FILES      SIZE  START      STOP
  962fb226f62e8f96b0fd21b92c583e6a      4  20.1 KiB  (first)    item-0005
  c24f48a131113fce5a002e68092e85a5      2  10.4 KiB  item-0005  item-0009
  c43286242b3463682a2337c0942619e0      1   5.1 KiB  item-0009  (last)
  
  FILE                                             SIZE  CELLS  SEQID  FIRST ROW  LAST ROW
  962fb226*/d/a0c05cd8a88b19a5b480b8bd048e803e  5.0 KiB      4     29  item-0001  item-0003
  962fb226*/d/afad066088e83edc78314c1f400e52f0  5.4 KiB     13     15  item-0001  item-0004
  962fb226*/d/f7d9c1c3095abccdc488b4c93708a6f2  4.9 KiB      2     22  item-0001  item-0002
  962fb226*/s/c818849f0e4a92a68ef9bc160bf9494d  4.8 KiB      2     22  item-0001  item-0002
  c24f48a1*/d/6df3213d7e737adf35e8b7709e2ed93d  5.3 KiB     12     14  item-0005  item-0008
  c24f48a1*/d/742b643166c3a23cf1b3203d64d15da3  5.0 KiB      1     19  item-0006  item-0006
  c4328624*/d/ed313043d512db35e0ad9261bc6fd328  5.1 KiB      6      8  item-0009  item-0010
  $ hfsh info $tables/split --json | python3 -c 'import json, sys
  > table = json.load(sys.stdin)
  > print(table["layout"], table["table"], [region["start"] for region in table["regions"]])
  > print(sorted((file["half"] or "whole", file["link"], file["cells"]) for file in table["files"]))
  > print([entry["reason"] for entry in table["ignored"] if entry["reason"] != "bookkeeping"])'
  table split ['', 'm']
  [('bottom', False, 4), ('top', False, 4), ('whole', False, 1), ('whole', False, 1), ('whole', True, 2)]
  ['old-region']

Stray files: the tracker knows its own, and any other store warns.

  $ for name in tracked source; do
  >   store=$(echo $tables/$name/*/f); cp samples/items.hfile "$store/part-0"
  >   short hfsh scan $tables/$name --start b --limit 1 --format tsv
  > done
  b	f:q	1	Put	v1
  hfsh: warning: passing over root/data/default/source/HEX/f/part-0: HBase does not open a store file of this name
  b	f:q	1	Put	v1

What is missing is named.

  $ fresh; rm -r root/archive
  $ short hfsh scan root --table clone
  hfsh: root/data/default/clone/HEX/f/source=HEX-HEX: the link's target is missing: root/data/default/source/HEX/f/HEX, nor is it in the archive [table.link]
    copy the root with its data and archive directories
  [1]
  $ short hfsh get root --table monday a
  hfsh: root/.hbase-snapshot/monday/data.manifest: the snapshot's file is missing: root/data/default/source/HEX/f/HEX, nor is it in the archive [table.link]
    copy the root with its data and archive directories
  [1]
  $ cp -R $tables/clone alone; short hfsh scan alone
  hfsh: alone/HEX/f/source=HEX-HEX: the link's target HEX lies in a root directory, and this is in none [table.link]
    copy the root with its data and archive directories
  [1]
  $ rm -r root/mobdir
  $ short hfsh scan $tables/mob
  hfsh: root/data/default/mob: the value of a/f:q/1/Put is in a MOB file that is missing: mobdir/data/default/mob/HEX/f/HEX_HEX [table.mob]
    copy the root with its mobdir and archive directories
  [1]
  $ hfsh get $tables/mob b --format tsv
  b	f:q	2	Put	v2
  $ parent=$(hfsh info $tables/split | awk '/replaced by/ { print $1 }'); rm -r "$tables/split/$parent"
  $ short hfsh get $tables/split z
  hfsh: root/data/default/split/HEX/f/HEX.HEX: the parent region's file is missing: root/data/default/split/HEX/f/HEX, nor is it in the archive [table.reference]
    copy the table with its parent regions
  [1]
  $ hfsh info $tables/split >/dev/null 2>&1
  [1]
  $ rm $tables/tracked/*/f/[0-9a-f]*
  $ short hfsh scan $tables/tracked
  hfsh: root/data/default/tracked/HEX/f/.filelist/f1.HEX: the store's list names HEX, which is missing [table.file_list]
    copy the store again while no compaction runs, or use a snapshot
  [1]
  $ rm root/.hbase-snapshot/monday/data.manifest
  $ short hfsh scan root --table monday
  hfsh: root/.hbase-snapshot/monday/data.manifest: the snapshot has no data.manifest: it is unfinished, or older than HBase 0.98.6 [table.snapshot]
  [1]

A missing region fails only the reads that need it.

  $ rm -r samples/table/c24f*
  $ hfsh scan samples/table
  hfsh: samples/table: no region holds the rows from item-0005 up to item-0009 [table.hole]
    a region's directory is missing: copy it too, or read around the hole with --start and --stop
  [1]
  $ hfsh scan samples/table --start item-0009 --limit 1 --format tsv
  item-0009	d:name	1700000000000	Put	whisk

So does a copy that lost its hidden files.

  $ rm -r samples/table/.tabledesc
  $ hfsh get samples/table item-0010 d:name --format tsv
  hfsh: samples/table: there is no .tabledesc to say which versions have been dropped or have expired
    give the text of `describe` with --schema, or keep every version for ever with --layout directory
  [2]
  $ rm samples/table/962f*/.regioninfo
  $ short hfsh scan samples/table
  hfsh: samples/table/HEX/.regioninfo: the file is missing, so the region's keys are unknown [table.region_info]
    copy the table with its hidden files, or read the HFiles as they are with --layout directory
  [1]

Damaged metadata.

  $ fresh; for file in $tables/merge/*/f/*.*; do echo junk >"$file"; done
  $ short hfsh scan $tables/merge
  hfsh: root/data/default/merge/HEX/f/HEX.HEX: the file is named as a reference to a parent region, but is not one [table.reference]
    if it is an HFile, give it a name of hex digits alone
  [1]
  $ for file in $tables/source/.tabledesc/.tableinfo*; do printf 'PBUF\177' >"$file"; done
  $ hfsh scan $tables/source 2>&1 | sed 's/tableinfo[.0-9]*/tableinfo/'
  hfsh: root/data/default/source/.tabledesc/.tableinfo: the .tableinfo has 5 bytes, but its name says 355 [table.schema]
    give the text of `describe` with --schema
  $ for file in $tables/tracked/*/f/.filelist/*; do truncate -s 9 "$file"; done
  $ short hfsh scan $tables/tracked
  hfsh: root/data/default/tracked/HEX/f: the store uses the FILE tracker, but has no valid list in .filelist [table.file_list]
    copy the table with its hidden files, or read the HFiles as they are with --layout directory
  [1]

Symbolic links that go round in a circle.

  $ mkdir loop; cp samples/items.hfile loop; ln -s . loop/again; ln -s b loop/a; ln -s a loop/b
  $ hfsh get loop item-0001 d:name --format tsv
  hfsh: loop/a: cannot open: Too many levels of symbolic links
  [2]
  $ rm loop/a loop/b; hfsh get loop item-0001 d:name --format tsv --versions all --raw
  item-0001	d:name	1700000000000	Put	kettle
  $ fresh; for file in root/archive/data/default/source/*/f/*; do ln -sf "${file##*/}" "$file"; done
  $ short hfsh scan root --table clone
  hfsh: root/data/default/clone/HEX/f/source=HEX-HEX: the link's target is missing: root/data/default/source/HEX/f/HEX, nor is it in the archive [table.link]
    copy the root with its data and archive directories
  [1]

Files: sound, damaged, cut short, foreign, locked, and from a pipe.

  $ hfsh verify samples/items.hfile samples/orders.hfile
  ok: checked 2 files and 1,512 cells
  $ cp samples/items.hfile flipped; printf X | dd of=flipped bs=1 seek=100 conv=notrunc 2>/dev/null
  $ hfsh verify flipped
  error: a block fails its checksum [block.checksum]
    where   flipped, offset 0
              the data block fails its checksum: bytes 0 to 558 have CRC32C 6fe96529, not the stored 55ef0ba7
    effect  HBase loads the file, logs a warning, and serves the damaged bytes as they are. A split or
            a compaction then gives them a fresh checksum. If they do not decode, reads fail.
    HBase   "HBase checksum verification failed"
    fix     Copy or generate the file again. Failing that, salvage its intact blocks, and see which
            rows are lost.
              hfsh repair flipped -o flipped-repaired --salvage
  
  1 error: checked 1 file and 0 cells
  [1]
  $ head -c 3000 samples/items.hfile | hfsh verify - | grep -E '^[a-z0-9]'
  error: a file was cut short [file.truncated]
  1 error: checked 1 file and 0 cells
  $ hfsh verify samples/splits.txt --json | grep -E '"(ok|id|offset)"'
    "ok": false,
        "id": "file.foreign",
        "offset": null,
  $ hfsh verify samples/encrypted.hfile | tail -2
  Not checked: the cells of encrypted files: give --key-file
  ok: checked 1 file and 0 cells; of 1 file, only the checksums
  $ hfsh verify samples/encrypted.hfile --key-file samples/master.key
  ok: checked 1 file and 12 cells
  $ hfsh verify absent
  hfsh: absent: cannot open: No such file or directory
  [2]

A staging directory, and the same in JSON.

  $ hfsh verify samples/broken-staging --splits samples/splits.txt
  samples/broken-staging: staging layout, 3 HFiles, for the loader of HBase 2
  
  error: a file is named like a reference [load.reference_name]
    where   samples/broken-staging/d/1.hfile
              12 cells would be skipped, in rows item-0001 to item-0004
    effect  The loader skips hex digits followed by a dot, such as 1.hfile, and still exits with 0.
    HBase   "Skipping reference"
    fix     Rename the file.
              mv -n samples/broken-staging/d/1.hfile samples/broken-staging/d/part-1.hfile
  
  error: rows are out of order [order.row]
    where   samples/broken-staging/d/part-r-00002, offset 0
              item-10/d:name/1700864000000/Put comes after item-9/d:stock/1700864000000/Put;
              it looks as if numbers were sorted by value but stored as text
    effect  A file that fits one region loads with exit 0. Gets then miss rows that a scan finds, and
            every compaction of the store fails.
    HBase   "Added a key not lexically larger than previous"
    fix     Sort on the whole key: row, family and qualifier as unsigned bytes, then timestamp and
            type descending.
              hfsh repair samples/broken-staging -o samples/broken-staging-repaired --splits samples/splits.txt
  
  FILE            CELLS  3 REGIONS  OUTCOME
  d/1.hfile          12  #..        skipped [load.reference_name]
  d/part-r-00001     12  .#.        loaded
  d/part-r-00002     15  ..#        loaded
  all of d               .11        at most 1 file a region
  
  Not checked: family names, TTLs and versions: give --schema
               the table's present cells: give --table-dir or --table
  2 errors: would load 2 of 3 files; 12 cells would be left behind
  [1]
  $ hfsh verify samples/broken-staging --json | grep -E '"(ok|files|cells|id|outcome|fate|schema|splits)"'
    "ok": false,
    "files": 3,
    "cells": 39,
      "schema",
      "splits"
        "id": "load.reference_name",
        "id": "order.row",
        "outcome": "unknown",
        "files": [
            "fate": "skipped",
            "fate": "loaded",
            "fate": "loaded",

The rest needs only the headings, the fates and the verdict.

  $ cat > brief <<'END'
  > hfsh verify "$@" | grep -E '^(error|warning|ok|[0-9]+ (error|warning)|The prediction)|  (loaded|split,|skipped|refused)'
  > END
  $ cat > stage <<'END'
  > mkdir -p "$(dirname "$1")"; out=$1; shift
  > for cell; do echo "$cell"; done | tr ' ' '\t' | hfsh write --quiet --from tsv - -o "$out" --duplicates keep
  > END

The fixes that are printed work, whatever the files are called.

  $ cp -R samples/broken-staging "it's \$here"
  $ hfsh verify "it's \$here" | grep -E '^ +(mv|hfsh) ' | tee fixes
              mv -n 'it'\''s $here/d/1.hfile' 'it'\''s $here/d/part-1.hfile'
              hfsh repair 'it'\''s $here' -o 'it'\''s $here-repaired'
  $ sh fixes >/dev/null; sh brief "it's \$here-repaired" --quiet
  the copy is cut for one region; for a table with more, give --splits or --table
  ok: would load 1 of 1 file, with 39 cells
  $ sh stage case/D/a1 'item-0001 D:q 1700000000 Put v'
  $ hfsh verify case --schema samples/describe.txt | grep -E '^ +hfsh ' | uniq | tee fixes
              hfsh repair case -o case-repaired --rename-family D:d --retime s:ms --schema samples/describe.txt
  $ sh fixes >/dev/null 2>&1; sh brief case-repaired --schema samples/describe.txt --quiet
  ok: would load 1 of 1 file, with 1 cell

The path is too deep, too high, or empty.

  $ hfsh verify samples/staging/d --splits samples/splits.txt --quiet
  error: the path is one level too deep [load.too_deep]
    where   samples/staging/d
              it holds 3 HFiles itself, as a family's directory does
    effect  The loader reads DIR/FAMILY/FILE, so it skips files that lie directly in DIR.
    HBase   "did not find any files to load"
    fix     Give it the parent of the family directory. To check just these files, add --layout
            directory.
              hfsh verify samples/staging --splits samples/splits.txt
  
  1 error: would load 0 of 3 files; 36 cells would be left behind
  [1]
  $ sh brief samples/staging/d --layout directory
  ok: checked 3 files and 36 cells
  $ mkdir job; cp -R samples/staging job/out; sh brief job --quiet
  error: the path is too high [load.too_high]
  1 error: would load 0 of 3 files; 36 cells would be left behind
  $ mkdir void; sh brief void
  error: there is nothing to load [load.nothing]
  1 error: would load nothing

Output for several tables is a load for each. The context applies to the table that it names.

  $ sh stage multi/items/x/a1 'r x:q 1700000000000 Put v'
  $ sh stage multi/shop/other/x/a1 'r x:q 1700000000000 Put v'; touch multi/_SUCCESS
  $ hfsh verify multi --schema samples/describe.txt --json | grep -E '"(id|outcome)"'
        "id": "load.unknown_family",
        "id": "load.multi_table",
        "outcome": "fails",
        "outcome": "complete",
  $ hfsh verify multi --splits samples/splits.txt
  hfsh: multi: this is output for 2 tables, and the options name none of them
    verify one table's directory, such as multi/items
  [2]

Splits, round by round. HBase 2 halves a file and deletes it; HBase 1 takes a region at a time.

  $ printf '%s\n' b c d > keys
  $ sh stage wide/f/a1 'a f:1 1700000000000 Put v' 'b f:1 1700000000000 Put v' 'd f:1 1700000000000 Put v'
  $ sh stage wide/f/a2 'c f:2 1700000000000 Put v' 'd f:2 1700000000000 Put v'
  $ sh brief wide --splits keys
  f/a1          3  ##.#       split, deleted, 3 of 3 parts loaded
  f/a2          2  ..##       split, deleted, 2 of 2 parts loaded
  ok: would load 2 of 2 files, with 5 cells
  $ limit=-Dhbase.mapreduce.bulkload.max.hfiles.perRegion.perFamily=1
  $ hfsh verify wide --splits keys $limit
  wide: staging layout, 2 HFiles, for the loader of HBase 2
  
  error: too many files for one family of one region [load.too_many_files]
    where   wide/f
              in round 2, region 4 (which starts at 'd') gets 2 files;
              that is more than 1 hfiles to one family
    effect  The loader aborts. Earlier rounds stay loaded. From HBase 2 on it has by then deleted
            every file that it split, and a second run skips the halves in .tmp, so their rows are
            lost.
    HBase   "Trying to load more than ... hfiles to one family of one region"
    fix     Merge the files by region, or raise
            hbase.mapreduce.bulkload.max.hfiles.perRegion.perFamily before the first run. After a
            failed run, first rescue the halves in FAMILY/.tmp.
              hfsh repair wide -o wide-repaired --splits keys
  
  note: a file spans regions [load.split]
    where   wide/f/a1
              its rows, from a to d, lie in 3 regions
            and 1 more, which --all lists
  
  note: there is no _SUCCESS file [load.no_success]
    where   wide
              no job has marked it as complete
  
  FILE      CELLS  4 REGIONS  OUTCOME
  f/a1          3  ##.#       split, deleted, 0 of 3 parts loaded [load.too_many_files]
  f/a2          2  ..##       split, deleted, 0 of 2 parts loaded [load.too_many_files]
  all of f         111!       at most 2 files a region
  
  Not checked: family names, TTLs and versions: give --schema
               the table's present cells: give --table-dir or --table
  1 error: the load would fail with 0 of 2 files loaded and 2 deleted; 5 cells would be left behind
  [1]
  $ sh brief wide --splits keys $limit --hbase 1
  f/a1          3  ##.#       split, 3 of 3 parts loaded
  f/a2          2  ..##       split, 2 of 2 parts loaded
  ok: would load 2 of 2 files, with 5 cells
  $ sh brief wide $limit
  warning: too many files for one family of one region [load.too_many_files]
  f/a1      3  a to d  loaded
  f/a2      2  c to d  loaded
  The prediction holds only if no region gets too many files.
  1 warning: would load 2 of 2 files, with 5 cells
  $ sh brief wide --splits keys -D hbase.loadincremental.fail.if.need.split.hfile=true
  error: a file spans regions, and splitting is turned off [load.needs_split]
  f/a1          3  ##.#       refused [load.needs_split]
  f/a2          2  ..##       refused [load.needs_split]
  1 error: the load would fail with 0 of 2 files loaded; 5 cells would be left behind

Options that HBase would not read as they look.

  $ hfsh verify wide --quiet -Dignore.unmatched.families=true
  hfsh: HBase takes yes or no for ignore.unmatched.families, not 'true'
  [2]
  $ hfsh verify wide --quiet -Dcreate.tabel=no
  hfsh: warning: HBase's loader has no option create.tabel; did you mean create.table?
  ok: would load 2 of 2 files, with 5 cells
  $ hfsh verify wide --hbase 4
  hfsh: unknown hbase "4"
    use 1, 2 or 3
  [2]

What a release can open.

  $ mkdir -p old/f; for name in v1 v2.0 v3.0-prefix_tree; do cp "$ROOT/tests/data/hfiles/$name.hfile" old/f/$name; done
  $ for release in 1 2 3; do hfsh verify old --hbase $release --json | grep -E '"(outcome|cause)"'; done
        "outcome": "partial",
            "cause": "version.too_old"
            "cause": null
            "cause": null
        "outcome": "fails",
            "cause": "version.too_old"
            "cause": "version.too_old"
            "cause": "encoding.removed"
        "outcome": "fails",
            "cause": "version.too_old"
            "cause": "version.too_old"
            "cause": "comparator.unknown"

Cells that hide each other. A warning fails only under --strict.

  $ sh stage ties/f/a1 'r f:q 1700000000000 Put a-long-value' 's f:q 1700000000000 Put v'
  $ sh stage ties/f/a2 'r f:q 1700000000000 Put short' 's f:q 1700000000000 Put v'
  $ hfsh verify ties --quiet --strict
  warning: files hold equal keys with different values [duplicate.across_files]
    where   ties/f/a1
              r/f:q/1700000000000/Put has another value in ties/f/a2;
              the winner is ties/f/a2, which is smaller
    effect  Only one is ever read: that of the later round, then of the smaller file, then of the file
            written later. Beyond that it is chance.
    fix     Remove the duplicates, or give them different timestamps.
              hfsh repair ties -o ties-repaired --duplicates first
  
  1 warning: would load 2 of 2 files, with 4 cells
  [1]
  $ hfsh verify ties >/dev/null
  $ sh stage masks/f/a1 'r f: 1700000000000 DeleteFamily '
  $ sh stage masks/f/a2 'r f:q 1700000000000 Put v' 'r f:r 1700000000001 Put v'
  $ hfsh verify masks --json | grep -E '"(id|count)"'
        "id": "marker.masks_put",
        "count": 1,
        "id": "load.no_success",
        "count": 1,
        "id": "marker.present",
        "count": 1,
  $ echo "{NAME => 'f', VERSIONS => '1', TTL => '86400'}" > schema
  $ sh stage aged/f/a1 'r f:q 1700000000001 Put new' 'r f:q 1700000000000 Put old'
  $ sh brief aged --schema schema --now 2023-11-15 --quiet
  warning: a column has more versions than its family keeps [versions.exceeded]
  1 warning: would load 1 of 1 file, with 2 cells
  $ sh brief aged --schema schema --now 2023-11-17 --quiet
  error: cells are older than the family's TTL [ttl.expired]
  1 error: would load 1 of 1 file, with 2 cells, but not all would read back as written

Inverted timestamps are there to make later values lose.

  $ sh stage first/f/a1 'r f:q 9223370336854775807 Put first' 'r f:q 9223370336854775806 Put later'
  $ sh brief first --schema schema --quiet --strict
  ok: would load 1 of 1 file, with 2 cells

Against the table's present cells.

  $ sh stage late/d/a1 'item-0001 d:price 1600000000000 Put 1.00'
  $ hfsh verify late --table-dir samples/table --quiet
  warning: the table has newer cells in the same columns [existing.newer]
    where   late/d/a1
              item-0001/d:price/1600000000000/Put loses to the table's cell at 1700259200000 (2023-11-17 22:13:20)
    effect  The greater timestamp wins, whenever it was loaded, so reads keep returning the old value.
    fix     If the load should win, use later timestamps.
  
  1 warning: would load 1 of 1 file, with 1 cell
  $ hfsh verify late --table-dir samples/table --loaded | tail -1
  1 warning: 0 cells visible, 0 absent, 1 shadowed, 0 masked, 0 expired
  $ hfsh verify late --loaded
  hfsh: --loaded needs the table
    give --table-dir or --table
  [2]

Modes, and entries that are no files.

  $ cp -R samples/staging modes; chmod 0 modes/d/6ab*; sh brief modes
  error: the loader needs to read and write the files [load.permission]
  d/6ab0449e83730863161bd2a508211a48      ?                          skipped [load.permission]
  d/7f06cad9a2e658a970045ae00b60738a     12  item-0001 to item-0004  loaded
  d/878442f0aad9fbd927123ddaa5fcb799     12  item-0005 to item-0008  loaded
  1 error: would load 2 of 3 files; an unknown number of cells would be left behind
  $ cp -R samples/staging odd; mkfifo odd/d/pipe; ln -s gone odd/d/link; echo notes > odd/README
  $ sh brief odd
  error: a file is not an HFile [file.foreign]
  README                                  ?                          skipped [file.ignored]
  d/6ab0449e83730863161bd2a508211a48     12  item-0009 to item-0012  loaded
  d/7f06cad9a2e658a970045ae00b60738a     12  item-0001 to item-0004  loaded
  d/878442f0aad9fbd927123ddaa5fcb799     12  item-0005 to item-0008  loaded
  d/link                                  ?                          skipped [file.foreign]
  d/pipe                                  ?                          skipped [file.foreign]
  1 error: would load 3 of 5 files; an unknown number of cells would be left behind

A table and a root; then with a file in the wrong region, and a region gone.

  $ mkdir -p root/data/default; cp -R samples/table root/data/default/items
  $ sh brief root; sh brief root --table items
  ok: checked 7 files and 40 cells
  ok: checked 7 files and 40 cells
  $ cp samples/orders.hfile $(echo root/data/default/items/962f*/d)/a1; rm -r root/data/default/items/c24f*
  $ sh brief root
  error: no region holds some rows [table.hole]
  error: a file holds rows outside its region [table.outside_region]
  2 errors: checked 6 files and 1,527 cells
  $ sh brief samples/staging --table-dir root/data/default/items --quiet
  error: a file meets a hole or an overlap between regions [load.region_chain]
  1 error: the load would fail with 0 of 3 files loaded; 36 cells would be left behind

Shares of the files can be checked apart, for the same report.

  $ for part in 0 1 2 3 4; do hfsh verify samples/broken-staging --part $part/5; done > summaries
  $ wc -l < summaries | tr -d ' '
  3
  $ SOURCE_DATE_EPOCH=1 hfsh verify samples/broken-staging --json > whole
  [1]
  $ SOURCE_DATE_EPOCH=1 hfsh verify samples/broken-staging --json --summaries summaries | cmp - whole
  $ sed 's/item-10/item-XX/' summaries | hfsh verify samples/broken-staging --summaries - | grep -c item-XX
  1
  $ hfsh verify samples/staging --summaries keys
  hfsh: keys: line 1: this is no summary that hfsh 0.2.0 wrote
  [2]

A root from before HBase 0.96 has no data directory, but its files are still checked.

  $ mkdir -p early/-ROOT- early/t/1/f; touch early/hbase.version; cp flipped early/t/1/f/a1
  $ sh brief early
  error: a block fails its checksum [block.checksum]
  1 error: checked 1 file and 0 cells

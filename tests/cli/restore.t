The report, and what a restore with nothing to do leaves.

  $ hfsh restore samples/table --from samples/items-edited.hfile --column d --stop item-0005 -o part
  CHANGE   ROW        COLUMN    BEFORE                         AFTER                             STAMPED
  replace  item-0001  d:price   11.00                          9.50                              2023-11-14 22:13:20
  replace  item-0002  d:price   16.50                          14.00                             2023-11-14 22:13:20
  add      item-0003  d:colour  (none)                         blue                              2023-11-14 22:13:20
  add      item-0003  d:stock   (none)                         \x00\x00\x00\x00\x00\x00\x00\x1A  2023-11-15 22:13:20.001
  remove   item-0002  d:listed  2023-11-14                     (none)                            MAX-1700000000000 2023-11-14 22:13:20
  remove   item-0004  d:stock   \x00\x00\x00\x00\x00\x00\x00D  (none)                            2023-11-14 22:13:20
  the restore replaces 2 visible cells, adds 2 and removes 2, in 4 rows (4 Puts, 7 markers)
  hfsh: warning: the restore gives 1 value another timestamp, since its own cannot win; the first is item-0003/d:stock/1700086400001/Put
  wrote 11 cells in 1 file to part (5.4 KiB)
  $ hfsh restore samples/table --from samples/table -o none; test -e none
  nothing to change: the table shows the source's values
  [1]
  $ hfsh restore samples/table --from samples/staging --ignore-timestamps --dry-run --json | jq -c 'del(.examples, .time, .version), .examples[0]'
  {"needed":true,"rows":6,"replaced":1,"added":10,"removed":3,"retimed":0,"pinned":0,"puts":11,"markers":5,"restamped":0,"future_puts":0,"future_markers":0,"written":null}
  {"change":"replaced","row":"item-0001","family":"d","qualifier":"price","before":{"timestamp":"1700259200000","value":"11.00"},"after":{"timestamp":"1700864000000","value":"9.50"}}

Inverted cells count by their real time, and dates compare across units.

  $ hfsh -q -c 'put r f:e late --earliest 2024-03-03; put r f:s old --ts 2024-03-01 --time-unit s; put r f:s new --ts 2024-03-03 --time-unit s; put r f:c x --earliest 20240301000000; delete r f:c --ts 2024-03-03; save units'
  $ hfsh get units r --as-of 2024-03-02 --format tsv
  r	f:c	9223351796553775807	Put	x
  r	f:s	1709251200	Put	old
  $ hfsh get units r --as-of MAX-2024-03-03 --format tsv
  r	f:c	9223351796553775807	Put	x
  r	f:e	9223370327430775807	Put	late
  r	f:s	1709424000	Put	new
  $ hfsh versions samples/table item-0006 d:name --as-of 2023-11-15 --json -q | jq -c '[.cells[].verdict]'
  ["after-as-of","shown"]
  $ hfsh diff --visible samples/table samples/items.hfile --as-of 2023-11-15 --stop item-0002 -q
  $ hfsh diff samples/table samples/items.hfile --as-of 2023-11-15
  hfsh: --versions, --now and --as-of do not apply to stored cells
    add --visible
  [2]

A new value at a new time is one change.

  $ hfsh diff --visible samples/table samples/items.hfile --row item-0001 --column d:price
  --- samples/table
  +++ samples/items.hfile
  -item-0001	d:price	1700259200000	Put	11.00
  +item-0001	d:price	1700000000000	Put	9.50
  1 cell changed, 0 added, 0 removed, 0 the same
  [1]

Mistakes, and sources that are short. None leaves an output.

  $ hfsh restore samples/table -o out
  hfsh: restore needs a source
    add --from PATH or --as-of T
  [2]
  $ hfsh restore samples/table --from samples/table --as-of 1 -o out
  hfsh: --from and --as-of exclude each other
  [2]
  $ hfsh restore samples/table --as-of 2023-11-16
  hfsh: restore needs an output
    name it with -o DIR, or add --dry-run
  [2]
  $ hfsh restore samples/table --as-of yesterweek -o out
  hfsh: --as-of: 'yesterweek' is not a time: it is neither a number nor a date in a known form
    write a number, or a date such as 2012-06-30 19:37:39+08:00
  [2]
  $ hfsh restore samples/table --as-of 2023-11-16 --column D -o out
  hfsh: the table has no family 'D'
    write FAMILY or FAMILY:QUALIFIER; it has d, s
  [2]
  $ hfsh restore samples/table --as-of 2001-01-01 -o out
  hfsh: samples/table: it shows no cell at that time, so the restore would only delete [restore.empty_source]
    check the time; if that is meant, add --allow-empty
  [1]
  $ mkdir empty; hfsh restore samples/table --from empty -o out
  hfsh: empty: it shows no cell, so the restore would only delete [restore.empty_source]
    check the path; if that is meant, add --allow-empty
  [1]
  $ hfsh restore samples/table --from empty --row item-0007 --allow-empty --dry-run | tail -n 1
  the restore replaces 0 visible cells, adds 0 and removes 3, in 1 row (0 Puts, 1 marker)
  $ hfsh restore samples/table --from samples/items.hfile --row item-0007 --dry-run | tail -n 1
  the restore replaces 0 visible cells, adds 0 and removes 3, in 1 row (0 Puts, 1 marker)
  $ cp -R samples/staging cut; chmod -R u+w cut; : >cut/d/0123; hfsh restore samples/table --from cut -o out
  hfsh: warning: passing over cut/d/0123: an empty file
  hfsh: cut/d/0123: an empty file, and a restore must read all of both sides
    replace it with a whole file, or move it away if it holds no cells
  [1]
  $ head -c 3000 samples/items.hfile >cut/d/0123; hfsh restore samples/table --from cut -o out
  hfsh: cut/d/0123: offset 3000: it starts as an HFile but ends after 3,000 bytes without a trailer: it was cut short, or its writer never closed it [file.truncated]
    copy or generate it again; 'hfsh repair --salvage' recovers its intact blocks
  [1]
  $ hfsh restore samples/table --from samples/broken-staging --row item-0001 -o out
  hfsh: samples/broken-staging/d/part-r-00002: offset 0: item-10/d:name/1700864000000/Put comes after item-9/d:stock/1700864000000/Put; it looks as if numbers were sorted by value but stored as text [order.row]
    `hfsh verify` names the mistake, and `hfsh repair` fixes the file
  [1]
  $ hfsh restore samples/table --from samples/table/962fb226f62e8f96b0fd21b92c583e6a -o out
  hfsh: samples/table/962fb226f62e8f96b0fd21b92c583e6a: this is one region of a table, so the rest would count as empty
    name the whole table, or keep within this part with --start, --stop and --column
  [2]
  $ hfsh restore samples/table --from samples/table/962fb226f62e8f96b0fd21b92c583e6a --stop item-0005 -o out
  nothing to change: the table shows the source's values
  $ hfsh restore samples/table --from units -o out
  hfsh: the source shows r/f:c/9223351796553775807/Put, and the table has no family 'f' [write.family]
    add the family to the table, or name the others with --column
  [1]
  $ cp -R samples/table items; chmod -R u+w items; hfsh restore items --as-of 2023-11-16 -o items/out
  hfsh: items/out: the output lies in an input, and inputs are never changed
    choose a directory elsewhere
  [2]
  $ test -e out
  [1]

No load gets past a marker at the top. One that is only in the future is reported.

  $ hfsh -q -c 'delete r f:e --ts MAX-1; save top' 2>/dev/null; hfsh restore top --from units -o out
  hfsh: no load can set r/f:e: nothing wins against its DeleteColumn at 9223372036854775806 (MAX-1) [restore.blocked]
    run major_compact on the table, which removes markers while hbase.hstore.time.to.purge.deletes is 0; then try again
  [1]
  $ hfsh -q -c 'delete r f --ts 2099-01-01; save far' 2>/dev/null; hfsh restore far --from units --column f:s --dry-run
  CHANGE  ROW  COLUMN  BEFORE  AFTER  STAMPED
  add     r    f:s     (none)  new    2099-01-01 00:00:00.001
  the restore replaces 0 visible cells, adds 1 and removes 0, in 1 row (1 Put, 0 markers)
  hfsh: warning: the restore gives 1 value another timestamp, since its own cannot win; the first is r/f:s/4070908800001/Put
  hfsh: warning: the restore stamps 1 Put in the future, and ordinary writes lose until then; the first is r/f:s/4070908800001/Put. If a marker forces that, a major compaction beforehand avoids it

A load takes a restore as it is, until its rows change. Any release reads the first record.

  $ PATH=$PWD/samples/stand-in:$PATH
  $ hfsh load "$ROOT/tests/data/restore/format-1" items --table-dir items --dry-run --json | jq -c .stops
  []
  $ hfsh restore items --from samples/items.hfile --column d -o fewer -q | tail -n 1
  hfsh: warning: the restore gives 1 value another timestamp, since its own cannot win; the first is item-0003/d:stock/1700086400001/Put
  the restore replaces 1 visible cell, adds 1 and removes 16, in 8 rows (2 Puts, 11 markers)
  $ hfsh load fewer items --table-dir items --dry-run --strict --json | jq -c '.stops, .changes'
  []
  {"added":1,"replaced":1,"same":0,"hidden":16}
  $ hfsh load fewer items --schema samples/describe.txt --splits samples/splits.txt >/dev/null
  hfsh: nothing was loaded, because the table's files were not read, so its rows may have changed since the restore was made [load.unchecked]
    `hfsh explain load.unchecked` has the fix; to load as it is, add --allow load.unchecked
  [1]
  $ cp -R fewer more; hfsh -q -c 'delete item-0099 d --ts 2024-01-01; save more/d/a0'
  $ hfsh verify more --table-dir items | grep -A 2 restore.changed
  warning: rows have changed since the restore was made [restore.changed]
    where   more
              its files do not hold the 8 rows that _RESTORE counts
  $ echo '{"format": 2}' >more/_RESTORE; hfsh verify more --table-dir items | grep -A 2 restore.changed
  warning: rows have changed since the restore was made [restore.changed]
    where   more
              _RESTORE cannot tell, as it is from a later release of hfsh
  $ hfsh -q -c 'put item-0007 d:colour red --ts 2024-01-01; save red --staging'
  $ hfsh load red items --table-dir items --undo back --manifest red.json -q; jq -r .undo red.json | sed 's|.*/||'
  the load replaces 0 visible cells, hides 0 and adds 1
  the way back replaces 0 visible cells, adds 0 and removes 1, in 1 row (0 Puts, 1 marker)
  loaded 1 of 1 file (1 cell) into items
  back
  $ hfsh load fewer items --table-dir items | grep -A 2 restore.changed
  hfsh: nothing was loaded, because rows have changed since the restore was made [restore.changed]
    `hfsh explain restore.changed` has the fix; to load as it is, add --allow restore.changed
  warning: rows have changed since the restore was made [restore.changed]
    where   fewer
              1 of its 8 rows, such as item-0007
  $ hfsh load back items --table-dir items --manifest back.json -q; hfsh diff --visible items samples/table
  the load replaces 0 visible cells, hides 1 and adds 0
  loaded 1 of 1 file (1 cell) into items
  no differences in 29 cells
  $ hfsh load fewer items --table-dir items --dry-run --json | jq -c .stops
  []

Without a way back, nothing is loaded.

  $ hfsh -q -c 'delete item-0001 d:name --ts MAX-1; save last --staging' 2>/dev/null
  $ hfsh load last items --table-dir items --undo way --allow existing.deleted --allow time.mixed >/dev/null
  hfsh: nothing was loaded, because no way back can be saved: no load can set item-0001/d:name: nothing wins against its DeleteColumn at 9223372036854775806 (MAX-1) [restore.blocked]
    change that cell of the load; or take a snapshot, and load without --undo
  [1]
  $ hfsh load samples/staging items --schema samples/describe.txt --splits samples/splits.txt --undo way
  not checked: which visible cells the load replaces or hides, or loses to, as the table's files were not read
  hfsh: nothing was loaded, because no way back can be saved: the table's files cannot be read
    run it as a user who can read hbase.rootdir, or give --table-dir
  [2]
  $ hfsh load samples/staging items --table-dir items --undo fewer
  the load replaces 1 visible cell, hides 0 and adds 10; it gives 25 the same value again
  hfsh: fewer: nothing was loaded, because no way back can be saved: already exists, and holds _RESTORE
    choose a new or empty directory
  [2]
  $ hfsh load samples/staging items --table-dir items --undo way --dry-run | grep 'way back'; test -e way
  the way back replaces 1 visible cell, adds 0, retimes 25 and removes 10, in 12 rows (26 Puts, 30 markers)
  [1]

The shell.

  $ hfsh samples/table --format tsv <<'EOF'
  > set as-of 2023-11-16
  > get item-0001 d:price
  > restore
  > set as-of default
  > diff --visible
  > undo
  > status
  > put item-0002 d:listed x --earliest 2023-12-01
  > undo
  > put item-0002 d:listed y --earliest 2023-12-01 --replace
  > get item-0002 d:listed
  > put item-0002 d:listed z --replace
  > get item-0002 d:listed
  > undo; undo
  > put item-0006 d:name tray --ts 2023-11-15 --replace
  > restore --as-of 2023-11-16 -o out
  > EOF
  as of 1700092800000 (2023-11-16 00:00:00), by `set as-of`
  item-0001	d:price	1700086400000	Put	10.00
  as of 1700092800000 (2023-11-16 00:00:00), by `set as-of`
  CHANGE   ROW        COLUMN   BEFORE  AFTER  STAMPED
  replace  item-0001  d:price  11.00   10.00  2023-11-15 22:13:20
  the restore replaces 1 visible cell, adds 0 and removes 0, in 1 row (1 Put, 2 markers)
  that makes 3 pending edits, which `undo` takes back
  --- samples/table
  +++ with the pending edits
  -item-0001	d:price	1700259200000	Put	11.00
  +item-0001	d:price	1700086400000	Put	10.00
  1 cell changed, 0 added, 0 removed, 28 the same
  took back item-0001/d:price/1700259200000/Delete
  took back item-0001/d:price/1700172800000/Delete
  took back item-0001/d:price/1700086400000/Put
  this put is hidden at once, since an earlier time wins: MAX-1700000000000 2023-11-14 22:13:20; --replace makes it show
  took back item-0002/d:listed/9223370335465975807/Put
  added 3 markers for the versions that would win
  item-0002	d:listed	9223370335465975807	Put	y
  the earliest value wins in this column, so the put keeps its time: MAX-1701388800000 2023-12-01 00:00:00
  item-0002	d:listed	9223370335465975807	Put	z
  took back item-0002/d:listed/9223370335465975807/Put
  took back item-0002/d:listed/9223370336854775807/Delete
  took back item-0002/d:listed/9223370336768375807/Delete
  took back item-0002/d:listed/9223370336681975807/Delete
  took back item-0002/d:listed/9223370335465975807/Put
  hfsh: standard input: line 15: warning: nothing shows at 1700006400000 (2023-11-15 00:00:00), so the put is stamped 1700086400001 (2023-11-15 22:13:20.001)
  hfsh: standard input: line 16: the directory would lack the pending edits
    leave out -o, and then `save DIR --edits --staging`
  hfsh: warning: 1 unsaved edit discarded; `save OUT` writes edits to a file
  [2]
  $ hfsh -c 'set as-of now-1h; set as-of' | grep -c now-1h
  0
  [1]
  $ hfsh -c 'set as-of soon'
  hfsh: -c: line 1: --as-of: 'soon' is not a time: it is neither a number nor a date in a known form
    write a number, or a date such as 2012-06-30 19:37:39+08:00
  [2]
  $ hfsh top -c 'put r f:e x --replace'
  hfsh: -c: line 1: no load can set r/f:e: nothing wins against its DeleteColumn at 9223372036854775806 (MAX-1) [restore.blocked]
    run major_compact on the table, which removes markers while hbase.hstore.time.to.purge.deletes is 0; then try again
  [1]
  $ hfsh -c 'put r f:q x --ts 1 --ttl 1s --replace'
  hfsh: -c: line 1: at this timestamp the put has expired by its own TTL
    drop --ttl, or give a plain time that is recent enough
  [2]

What one command adds has no order, so it can be saved under NEW_VERSION_BEHAVIOR.

  $ echo "{NAME => 'd', VERSIONS => '9', NEW_VERSION_BEHAVIOR => 'true'}" >order.txt
  $ hfsh samples/table --schema order.txt -c 'put item-0001 d:price 1 --ts 2023-11-17 --replace; save one --edits'
  added 1 marker for the versions that would win
  wrote 2 cells to one (5.0 KiB)

The earliest value wins in one column, and the latest in the other.

  $ hfsh samples/earliest-value.hfsh
  hfsh: samples/earliest-value.hfsh: line 7: warning: this put is hidden at once by the version at 20120630202632 (2012-06-30 20:26:32); --replace makes it show
  this put is hidden at once, since an earlier time wins: MAX-20120630193739 2012-06-30 19:37:39; --replace makes it show
  ROW                   COLUMN      TIMESTAMP                                                   VALUE
  http://cn.sh.jt.www/  attr:ctime  9223351916224582068 MAX-20120630193739 2012-06-30 19:37:39  20120630193739
  http://cn.sh.jt.www/  attr:mtime  20120630214017 2012-06-30 21:40:17                          20120630214017
  (2 cells)
  hfsh: warning: 6 unsaved edits discarded; `save OUT` writes edits to a file

Every kind of value and time.

  $ hfsh --format tsv <<'EOF'
  > put r f:long -2 --as long --ts 1
  > put r f:int 258 --as int --ts '2024-05-01 12:00'
  > put r f:double 1.5 --as double --ts 2024-05-01 --time-unit s
  > put r f:hex 00ff --as hex --earliest 5
  > put 'r\x00 é' f: '' --ts MAX-7
  > set earliest f:first
  > set as f:first=long
  > put r f:first 7 --ts 100
  > set as default
  > scan
  > quit --force
  > EOF
  r	f:double	1714521600	Put	?\xF8\x00\x00\x00\x00\x00\x00
  r	f:first	9223372036854775707	Put	\x00\x00\x00\x00\x00\x00\x00\x07
  r	f:hex	9223372036854775802	Put	\x00\xFF
  r	f:int	1714564800000	Put	\x00\x00\x01\x02
  r	f:long	1	Put	\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFE
  r\x00 \xC3\xA9	f:	9223372036854775800	Put	

All four markers. Edits show in reads, and undo takes back one command.

  $ hfsh samples/items.hfile --format tsv <<'EOF'
  > delete item-0001 d:name --ts 1700000000000
  > delete item-0001 d:price --one-version
  > delete item-0002 d --ts 1700000000001
  > delete item-0003 d --one-version --ts 1700000000000
  > status
  > scan --stop item-0004
  > undo
  > get item-0003 d:price
  > EOF
  item-0001	d:name	1700000000000	DeleteColumn	
  item-0001	d:price	1700000000000	Delete	
  item-0002	d:	1700000000001	DeleteFamily	
  item-0003	d:	1700000000000	DeleteFamilyVersion	
  item-0001	d:stock	1700000000000	Put	\x00\x00\x00\x00\x00\x00\x00*
  took back item-0003/d:/1700000000000/DeleteFamilyVersion
  item-0003	d:price	1700000000000	Put	23.50
  hfsh: warning: 3 unsaved edits discarded; `save OUT` writes edits to a file
  $ hfsh -c undo
  hfsh: -c: line 1: there is no edit to undo
  [2]

Without a time, a put follows the delete before it, however soon.

  $ for i in 1 2 3; do echo "put r f:q $i; delete r; put r f:q kept$i"; done >quick && echo 'get r --format tsv; quit --force' >>quick
  $ hfsh quick | cut -f5
  kept3

Traps are refused, or warned of.

  $ hfsh -c 'put r f:q v --earliest 0'
  hfsh: -c: line 1: --earliest: the time 0 inverts to Long.MAX, which HBase replaces with now, so the earliest value would lose to every other
    an inverted time must be 1 or more
  [2]
  $ hfsh -c 'put r f:q v --ts 9223372036854775809'
  hfsh: -c: line 1: --ts: 9223372036854775809 does not fit in a signed 64-bit timestamp
    the greatest is Long.MAX, 9223372036854775807, which means now; for an earliest value, subtract the time from it
  [2]
  $ hfsh -c 'put r f:q v --earliest 9223372036854775809'
  hfsh: -c: line 1: --earliest: 9223372036854775809 does not fit in a signed 64-bit timestamp
    the greatest is Long.MAX, 9223372036854775807, which means now; for an earliest value, subtract the time from it
  [2]
  $ hfsh -c 'put r f:q v --ts -1'
  hfsh: -c: line 1: --ts: -1 is negative, which HBase refuses
  [2]
  $ hfsh -c 'put r f:q v --ts 1 --earliest 1'
  hfsh: -c: line 1: --ts and --earliest exclude each other
  [2]
  $ hfsh -c 'put r f v'
  hfsh: -c: line 1: the column has no qualifier
    write FAMILY:QUALIFIER, or FAMILY: for an empty one
  [2]
  $ hfsh -c "put '' f:q v"
  hfsh: -c: line 1: a row key has 1 to 32767 bytes, and this one has 0
  [2]
  $ hfsh -c 'put r f:q ten --as long'
  hfsh: -c: line 1: "ten" is no whole number that fits a long
    write digits alone, without separators or a fraction
  [2]
  $ hfsh samples/table -c 'put r D:name v'
  hfsh: -c: line 1: the table has no family 'D'
    `info` lists the families; letter case counts
  [2]
  $ hfsh -c 'put r f:q v --ts 9223372036854775807; quit --force'
  Long.MAX means now, as in HBase: the time is \d{13} .* (re)
  $ hfsh <<'EOF'
  > put r f:q plain --ts 5
  > put r f:q same --ts 5
  > put r f:q older --ts 4
  > put r f:q inverted --earliest 5
  > put r f:ttl v --earliest 1000 --ttl 1d
  > put r f:ever v --earliest 2024-05-01 --ttl 1d
  > put r f:gone v --ts 1000 --ttl 1000
  > delete r f:q
  > put r f:q masked --ts 6
  > put r f:compact v --ts 20120630193739
  > delete r f:compact --ts 5
  > delete r f:compact
  > delete absent
  > EOF
  this put replaces the value that has the same timestamp
  hfsh: standard input: line 3: warning: this put is hidden at once by the version at 5; --replace makes it show
  hfsh: standard input: line 4: warning: this put mixes plain and inverted times in one column, which also has 5; an inverted time always wins
  hfsh: standard input: line 5: warning: the timestamp plus the TTL overflows, so HBase takes this put for expired and it is hidden at once
  hfsh: standard input: line 6: warning: the TTL counts from the inverted timestamp, so this put never expires
  hfsh: standard input: line 7: warning: this put is hidden at once: by its TTL, it expired at 2000
  hfsh: standard input: line 8: warning: the marker is stamped 9223372036854775802 (MAX-5), so it masks future puts too: every plain one, and every inverted one from that time on, until a major compaction
  hfsh: standard input: line 9: warning: this put mixes plain and inverted times in one column, which also has 9223372036854775802 (MAX-5); an inverted time always wins
  hfsh: standard input: line 9: warning: this put is hidden at once: a DeleteColumn marker at 9223372036854775802 (MAX-5) masks it; --replace makes it show
  the version at 20120630193739 (2012-06-30 19:37:39) lies above the marker, and stays
  hfsh: standard input: line 12: warning: the marker is stamped 20120630193739 (2012-06-30 19:37:39), above the clock, so it masks future puts too, up to that timestamp and until a major compaction
  hfsh: standard input: line 13: warning: there is nothing to delete, so no marker was made
  hfsh: warning: 12 unsaved edits discarded; `save OUT` writes edits to a file

save writes the data with the edits, or the edits alone. An edit replaces a cell with its key.

  $ cp samples/items.hfile before
  $ hfsh samples/items.hfile <<'EOF'
  > put item-0001 d:name pot --ts 1700000000000
  > put item-0001 d:name urn --ts 1700000000000
  > put item-0000 d:name new --ts 1
  > save all.hfile
  > status
  > save load --edits --staging
  > EOF
  this put replaces the value that has the same timestamp
  this put replaces the value that has the same timestamp
  wrote 13 cells to all.hfile (5.5 KiB)
  samples/items.hfile is open, with no pending edits; reads also show 3 saved edits
  wrote 2 cells in 1 file to load (5.0 KiB)
  $ hfsh dump all.hfile --stop item-0002 --column d:name; hfsh dump all.hfile | tail -1; hfsh dump load
  K: item-0000/d:name/1/Put/vlen=3/seqid=0 V: new
  K: item-0001/d:name/1700000000000/Put/vlen=3/seqid=0 V: urn
  Scanned kv count -> 2
  Scanned kv count -> 13
  K: item-0000/d:name/1/Put/vlen=3/seqid=0 V: new
  K: item-0001/d:name/1700000000000/Put/vlen=3/seqid=0 V: urn
  Scanned kv count -> 2
  $ hfsh samples/items.hfile -c 'save samples/items.hfile --force'
  hfsh: -c: line 1: samples/items.hfile: the output is an input, and inputs are never replaced
    write to another name, and rename the result yourself
  [2]
  $ hfsh samples/items.hfile -c 'put r d:q v; save samples/items.hfile --edits --force'
  hfsh: -c: line 1: samples/items.hfile: the output is an input, and inputs are never replaced
    write to another name, and rename the result yourself
  hfsh: warning: 1 unsaved edit discarded; `save OUT` writes edits to a file
  [2]
  $ cmp before samples/items.hfile
  $ hfsh -c 'put r a:q v; put r b:q v --ts 1; save two.hfile'; test ! -e two.hfile
  hfsh: -c: line 1: pending edits: cell r/b:q/1/Put: an HFile holds one family, and this one holds 'a' [write.family]
    `save DIR --staging` writes a file for each family
  hfsh: warning: 2 unsaved edits discarded; `save OUT` writes edits to a file
  $ hfsh -c 'save none.hfile'
  hfsh: -c: line 1: there is nothing to save
    `put` and `delete` make edits
  [2]

Of edits with one key and a TTL, the last still wins in the file.

  $ for v in a b c; do echo "put r f:q $v --ts 9000000000000 --ttl 1d"; done | { cat; echo 'save ttl.hfile'; } | hfsh --quiet
  $ hfsh get ttl.hfile r --format tsv | cut -f5
  c

Edits to a table are cut at its regions.

  $ hfsh samples/table -c 'put item-0001 d:name a; put item-0009 d:name b; save cut --edits --staging'
  wrote 2 cells in 2 files to cut (10.0 KiB)

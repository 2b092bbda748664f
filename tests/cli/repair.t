A repair keeps every cell, and its copy verifies.

  $ cd samples
  $ table="--splits splits.txt --schema describe.txt"
  $ hfsh repair broken-staging -o fixed $table
  broken-staging/d/1.hfile
    moved its cells to where the loader does not skip them
  broken-staging/d/part-r-00002
    sorted it
    fixed order.row: rows are out of order
  wrote 39 cells from 3 files to 3 files in fixed (16.5 KiB)
  $ hfsh verify fixed $table --strict | tail -n 1
  ok: would load 3 of 3 files, with 39 cells
  $ hfsh diff broken-staging fixed 2>/dev/null

It takes files from wherever they lie, old ones too, and leaves out what is no HFile.

  $ mkdir -p strays/d/.tmp strays/_temporary/0/d
  $ cp staging/d/6* strays/d/.tmp/ab.top; cp staging/d/7* strays/_temporary/0/d/a1
  $ mkdir -p strays/_hfsh-killed/d; cp items.hfile strays/_hfsh-killed/d/a2; ln -s /dev/null strays/d/null
  $ cp orders.hfile strays/top; echo notes >strays/d/README
  $ hfsh repair strays -o gathered $table
  strays/_temporary/0/d/a1
    took it from _temporary; the job did not finish, so rows may be missing
  strays/d/.tmp/ab.top
    rescued it from .tmp
  strays/d/README
    left it out: it is no HFile
  strays/top
    moved its cells to where the loader does not skip them
  wrote 1,524 cells from 3 files to 2 files in gathered (78.9 KiB)
  $ cp $ROOT/tests/data/hfiles/v2.0.hfile .; hfsh repair v2.0.hfile -o upgraded --quiet | head -n 3
  v2.0.hfile
    upgraded it from version 2.0
  wrote 293 cells from 1 file to 1 file in upgraded (9.8 KiB)
  $ hfsh repair table -o from-table | grep -E '^(wrote|The|warning)'
  wrote 40 cells from 7 files to 4 files in from-table (21.4 KiB)
  The copy still has faults.
  warning: a delete marker masks a Put of the same load [marker.masks_put]
  warning: a column has more versions than its family keeps [versions.exceeded]
  $ hfsh diff table from-table --visible --versions all --table-dir table
  no differences in 33 cells

Each family keeps the settings of its input, unless the schema or an option says otherwise.

  $ settings() { hfsh diff --meta items.hfile $1/d/* | grep -E '^\+(compression|encoding|encrypted)'; }
  $ hfsh repair orders.hfile -o same --quiet >/dev/null; settings same
  +compression: SNAPPY
  +encoding: FAST_DIFF
  $ hfsh repair orders.hfile -o other $table --encoding diff >/dev/null; settings other
  +encoding: DIFF
  $ hfsh repair encrypted.hfile -o secret --key-file master.key --quiet >/dev/null; hfsh dump secret 2>&1 | grep -o "needs a master key"
  needs a master key

A choice that a person must make is asked for, and all are asked for at once.

  $ mkdir -p job/d job/D
  $ cell() { printf "$2\n" | hfsh write - --from tsv -o job/$1 --quiet; }
  $ cell d/a1 'a\tdata:q\t1700000000\tPut\tx'
  $ cell D/a2 'b\tD:q\t9223372036854775807\tPut\ty'
  $ hfsh repair job -o out $table
  job/d/a1: its directory says family 'd', and its cells say 'data'
    --family-from directory says which is right; --set-family names one for all
  job/D/a2: the table has no family 'D'
    --rename-family D:d moves the cells; or add the family to the table
  job/d/a1: the timestamp of a/data:q/1700000000/Put is in seconds
    --retime s:ms converts them; --keep-timestamps leaves them as they are
  job/D/a2: the timestamp of b/D:q/LATEST_TIMESTAMP/Put is Long.MAX, which stands for "now"
    --restamp T gives such cells a time, such as now
  hfsh: nothing was written: the repair needs --family-from, --rename-family, --retime, --restamp
  [1]
  $ hfsh repair job -o out $table --json --retime s:ms --restamp 2023-11-14 2>/dev/null | head -n 16
  {
    "ok": false,
    "needs": [
      {
        "option": "--rename-family",
        "suggestion": "D:d",
        "path": "job/D/a2",
        "message": "the table has no family 'D'"
      },
      {
        "option": "--family-from",
        "suggestion": "directory",
        "path": "job/d/a1",
        "message": "its directory says family 'd', and its cells say 'data'"
      }
    ],
  $ find . -name '*out*'
  $ hfsh repair job -o out $table --family-from directory --rename-family D:d --retime s:ms --restamp 2023-11-14
  job/D/a2
    gave 1 cell another family
    gave 1 cell a new timestamp
    fixed time.latest: a timestamp is Long.MAX
  job/d/a1
    gave 1 cell another family
    gave 1 cell a converted timestamp
    fixed time.seconds: timestamps are in seconds
  wrote 2 cells from 2 files to 1 file in out (5.0 KiB)
  $ hfsh dump out --format tsv
  a	d:q	1700000000000	Put	x
  b	d:q	1699920000000	Put	y
  $ hfsh repair job -o kept --set-family d --keep-timestamps $table | grep -E 'wrote|copy|time\.'
  wrote 2 cells from 2 files to 1 file in kept (5.0 KiB)
  The copy still has faults.
  warning: a timestamp is Long.MAX [time.latest]
  warning: timestamps are in seconds [time.seconds]

  $ mkdir -p ties/d; cp items.hfile ties/d/a1; cp items-edited.hfile ties/d/a2
  $ hfsh repair ties -o out2 $table
  ties/d/a2: item-0002/d:price/1700000000000/Put is '14.00' here, and '16.50' in ties/d/a1
    --duplicates first|last|keep picks a winner in the order of the paths, or keeps them all
  hfsh: nothing was written: the repair needs --duplicates
  [1]
  $ hfsh repair ties -o out2 $table --duplicates error
  hfsh: two cells have the key item-0001/d:name/1700000000000/Put, with the values "kettle" and "kettle"
    choose one with --duplicates first or last, or give them different timestamps
  [1]
  $ hfsh repair ties -o out2 $table --duplicates last
  dropped 11 cells with the key of another
  wrote 13 cells from 2 files to 1 file in out2 (5.5 KiB)
  $ hfsh get out2 item-0002 d:price --format tsv
  item-0002	d:price	1700000000000	Put	14.00

Damage needs --salvage, unless it costs no cell.

  $ mkdir -p damaged/d; : >damaged/d/a2; cp orders.hfile damaged/d/a1
  $ printf X | dd of=damaged/d/a1 bs=1 seek=5000 conv=notrunc status=none
  $ hfsh repair damaged -o saved $table
  damaged/d/a1: the encoded data block fails its checksum: bytes 4841 to 5310 have CRC32C e17080e6, not the stored c1bf1da4; 1,455 cells can be read
  damaged/d/a2: it holds no block of an HFile; 0 cells can be read
    --salvage keeps the intact blocks and names the keys that are lost
  hfsh: nothing was written: the repair needs --salvage
  [1]
  $ hfsh repair damaged -o saved $table --salvage
  damaged/d/a1
    salvaged 1,455 cells
    lost the cells after order-00135/d:state/1700008100000/Put and before order-00151/d:count/1700009060000/Put (offset 4841: the encoded data block fails its checksum: bytes 4841 to 5310 have CRC32C e17080e6, not the stored c1bf1da4)
  damaged/d/a2
    salvaged 0 cells
    lost all cells (offset 0: it holds no block of an HFile)
  wrote 1,455 cells from 1 file to 1 file in saved (70.9 KiB)
  [1]
  $ hfsh diff orders.hfile saved --summary
  0 cells changed, 0 added, 45 removed, 1,455 the same
  [1]
  $ hfsh repair damaged -o saved2 $table --salvage --json | grep -A22 -m1 '"lost"'
        "lost": [
          {
            "offset": 4841,
            "size": 644,
            "cause": "the encoded data block fails its checksum: bytes 4841 to 5310 have CRC32C e17080e6, not the stored c1bf1da4",
            "after": {
              "row": "order-00135",
              "family": "d",
              "qualifier": "state",
              "timestamp": "1700008100000",
              "type": "Put"
            },
            "before": {
              "row": "order-00151",
              "family": "d",
              "qualifier": "count",
              "timestamp": "1700009060000",
              "type": "Put"
            }
          }
        ]
      },
      {
  $ head -c -100 items.hfile >no-trailer
  $ hfsh repair no-trailer -o whole $table
  no-trailer: its trailer is missing or broken, though no block of cells seems lost
    --salvage keeps the intact blocks and names the keys that are lost
  hfsh: nothing was written: the repair needs --salvage
  [1]
  $ hfsh repair no-trailer -o whole $table --salvage
  no-trailer
    salvaged 12 cells
    fixed file.truncated: a file was cut short
  wrote 12 cells from 1 file to 1 file in whole (5.5 KiB)
  $ sed s/IDXROOT2/IDXROOT3/ items.hfile >no-index
  $ hfsh repair no-index -o whole2 $table
  no-index
    fixed block.magic: a block's magic is damaged
  wrote 12 cells from 1 file to 1 file in whole2 (5.5 KiB)
  $ hfsh repair damaged/d/a2 -o nothing --salvage
  damaged/d/a2
    salvaged 0 cells
    lost all cells (offset 0: it holds no block of an HFile)
  hfsh: damaged/d/a2: it holds no cell that can be read, so nothing was written
  [1]

Mistakes.

  $ hfsh repair staging
  hfsh: repair needs an output, as it never changes its input
    name a new directory with -o OUT
  [2]
  $ hfsh repair staging -o staging/fixed
  hfsh: staging/fixed: the output is in the input, which is never changed
    name a new directory beside it
  [2]
  $ hfsh repair staging -o fixed
  hfsh: fixed: already exists, and holds _SUCCESS
    choose a new or empty directory
  [2]
  $ hfsh repair - -o x <items.hfile
  hfsh: a pipe cannot be repaired, as it cannot be read twice
    save it to a file first
  [2]
  $ hfsh repair splits.txt -o x
  splits.txt
    left it out: it is no HFile
  hfsh: splits.txt: it holds no cell that can be read, so nothing was written
  [1]
  $ hfsh repair encrypted.hfile -o x
  hfsh: encrypted.hfile: an encrypted file needs a master key, and none was given [encryption.key]
    give --key-file a file that holds the cluster's master key in hex
  [2]
  $ hfsh repair staging -o x --rename-family d=e
  hfsh: --rename-family: 'd=e' is not one family, a colon and another
    write it as Info:info
  [2]
  $ hfsh repair staging -o x --restamp -1
  hfsh: --restamp: the time must be neither negative nor Long.MAX
  [2]
  $ mkdir tables; cp -r staging tables/one; cp -r staging tables/two
  $ hfsh repair tables -o x
  hfsh: tables/one and tables/two are staging directories, perhaps of different tables
    repair each on its own, or join them with --layout directory
  [2]
  $ hfsh repair tables -o x --layout directory $table | tail -n 2
  kept 36 cells with the key of another
  wrote 72 cells from 6 files to 3 files in x (17.9 KiB)

A codec's library that cannot be loaded is no damage to the file.

  $ hfsh write -q "$ROOT/samples/items.hfile" --compression snappy -o snappy
  $ head -c -100 snappy >snappy-cut
  $ mkdir no-snappy; : >no-snappy/libsnappy.so.1
  $ LD_LIBRARY_PATH=no-snappy hfsh repair snappy-cut -o snappy-repaired 2>said
  [2]
  $ cut -d : -f 2-4 said
   snappy-cut: offset 0: cannot load Snappy's library
    install libsnappy

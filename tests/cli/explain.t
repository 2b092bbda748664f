A finding, in any letter case, and a group of them.

  $ hfsh explain ORDER.qualifier
  error: qualifiers are out of order within a row [order.qualifier]
    effect  A file that fits one region loads with exit 0. Scans, Gets of the row and compactions then
            fail.
    HBase   "smaller than the previous column"
            "Added a key not lexically larger than previous"
    fix     Sort on the whole key: row, family and qualifier as unsigned bytes, then timestamp and
            type descending.
              hfsh repair DIR -o OUT
  $ hfsh explain order
  FINDING          SEVERITY  CAUSE
  order.row        error     rows are out of order
  order.qualifier  error     qualifiers are out of order within a row
  order.timestamp  error     timestamps are out of order within a column
  order.marker     error     a delete marker is out of order
  order.foreign    error     the keys are in an application's own order
  $ hfsh explain order.qualifer
  hfsh: 'order.qualifer' is neither a finding nor a file
    did you mean 'order.qualifier'?
  [2]
  $ hfsh explain --json time.seconds
  {
    "findings": [
      {
        "id": "time.seconds",
        "severity": "warning",
        "severity_at_rest": "note",
        "cause": "timestamps are in seconds",
        "effect": "HBase takes them for January 1970: they lose to every existing cell, and any TTL expires them at once.",
        "fix": "Scale the timestamps to milliseconds, unless every writer of the table does the same.",
        "repair": "--retime s:ms",
        "hbase": []
      }
    ],
    "version": "*", (glob)
    "time": "*Z" (glob)
  }

An error, quoted or not.

  $ hfsh explain Trying to load more than 32 hfiles to one family of one region
  error: too many files for one family of one region [load.too_many_files]
    seen    Trying to load more than 32 hfiles to one family of one region
    effect  The loader aborts. Earlier rounds stay loaded. From HBase 2 on it has by then deleted
            every file that it split, and a second run skips the halves in .tmp, so their rows are
            lost.
    fix     Merge the files by region, or raise
            hbase.mapreduce.bulkload.max.hfiles.perRegion.perFamily before the first run. After a
            failed run, first rescue the halves in FAMILY/.tmp.
              hfsh repair DIR -o OUT
  $ printf 'Skipping\302\240 reference 1.hfile' | hfsh explain | head -1
  error: a file is named like a reference [load.reference_name]
  $ hfsh explain 'something else went wrong'
  hfsh: no known message of HBase's is in this text
    give the whole error, with its 'Caused by' lines, or the region server's log; 'hfsh verify DIR' finds the cause in the files
  [1]

The writer's refusal shows which part of the key is out of order.

  $ refusal() { echo "Added a key not lexically larger than previous. Current cell = $1/vlen=1/seqid=0, lastCell = $2/vlen=1/seqid=0" | hfsh explain | head -1; }
  $ refusal a/f:q/5/Put b/f:q/5/Put
  error: rows are out of order [order.row]
  $ refusal r/f:age/5/Put r/f:name/5/Put
  error: qualifiers are out of order within a row [order.qualifier]
  $ refusal r/f:q/6/Put r/f:q/5/Put
  error: timestamps are out of order within a column [order.timestamp]
  $ refusal r/f:q/5/DeleteColumn r/f:q/5/Put
  error: a delete marker is out of order [order.marker]
  $ refusal r/f:/5/DeleteFamily r/f:q/5/Put
  error: a delete marker is out of order [order.marker]

In a log, the cause comes before its consequence. What every load says is passed over, and so are
the frames of a stack trace. Control bytes do not reach the terminal.

  $ printf '%s\r\n' 'WARN Skipping non-directory hdfs://nn/out/_SUCCESS' \
  >   'WARN failed.  This is recoverable and they will be retried.' \
  >   'java.io.IOException: Retry attempted 10 times without completing, bailing out' \
  >   '    at org.apache.hadoop.hbase.TableNotFoundException.java' \
  >   "$(printf 'DoNotRetryIOException: No such column family \033[2Jx')" > log
  $ tr -d '\n' < log | hfsh explain | grep -o 'line 5: Do'
  line 5: Do
  $ hfsh explain log
  error: the table has no such family [load.unknown_family]
    seen    line 5: DoNotRetryIOException: No such column family \x1B[2Jx
    effect  The loader aborts before it loads anything. Under ignore.unmatched.families=yes it goes
            on, but the server refuses these files and all others of their regions.
    fix     Add the family to the table, or rename it in both the directory and the cells. Letter case
            counts.
  
  error: a region server refuses its files [load.refused]
    seen    line 3 and 1 more: java.io.IOException: Retry attempted 10 times without completing, bailing out
            This may follow from the above.
  $ hfsh explain --json - < log | grep -E '"(id|line|count)"'
        "id": "load.unknown_family",
        "line": 5,
        "count": 1,
        "id": "load.refused",
        "line": 3,
        "count": 2,
  $ hfsh explain missing.log
  hfsh: 'missing.log' is neither a finding nor a file
    'hfsh explain --list' lists the findings
  [2]

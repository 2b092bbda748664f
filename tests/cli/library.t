The sample and the manual's example build against the public headers alone.

  $ cp -r $ROOT/core/include .
  $ build() { $LINK -std=c11 -Wall -Wextra -Wpedantic -Werror -Iinclude -o $1 $2 $BUILD/libhfsh.a $LIBS; }
  $ build write-logs samples/write-logs.c
  $ sed -n '/^#include <stdio/,/^}/{s/\\e/\\/;p}' $ROOT/man/libhfsh.3 >rows.c; build rows rows.c

  $ ./write-logs logs 20000; hfsh dump logs --limit 2
  K: 1700000000000-000000000/log:agent/1700000000000/Put/vlen=4/seqid=0 V: curl
  K: 1700000000000-000000000/log:bytes/1700000000000/Put/vlen=3/seqid=0 V: 512
  Scanned kv count -> 2
  $ ./rows logs | uniq -c | sed -n '$p;$='
        8 1700000000666-000019999
  20000
  $ ./rows samples/table | diff - <(hfsh scan samples/table --format tsv | cut -f 1)

Failures come back as text.

  $ ./write-logs logs 1
  write-logs: logs: already exists
  [1]
  $ ./rows samples/splits.txt
  not an HFile: it looks like text
  [1]

Each header stands alone, and hfsh.h has them all.

  $ for header in $(cd include; ls hfsh/*); do
  >   printf '#include <%s>\nint main(void) { return HF_OK; }\n' $header >alone.c; build alone alone.c
  >   grep -q "<$header>" include/hfsh/hfsh.h || echo $header
  > done
  hfsh/hfsh.h

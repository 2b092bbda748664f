Rows and cells by name and type.

  $ e() { command=$1; shift; hfsh "$command" samples/events.hfile --catalog samples/events.json "$@"; }
  $ e scan --key id=7 --key id=1001 --key salt=1
  salt    id  at                   item      price  source
     1  1001  2023-11-15 19:13:20  towel     20.93  web
     1  1001  2023-11-15 15:13:20  whisk     27.82
     1  1001  2023-11-15 11:13:20  strainer  33.63
  (3 rows)
  $ e scan --key id=42 --reverse --limit 1 --cells --column price
  ROW                                   COLUMN       TIMESTAMP                          VALUE
  salt=3,id=42,at=2023-11-15T01:13:20Z  d:p (price)  1700010800000 2023-11-15 01:13:20  25.85
  (1 cell)
  $ e scan --key id=42 --limit 1 --json
  {"row":"\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x00*\\x7F\\xFF\\xFEt-\\x87i\\xFF","family":"d","qualifier":"ctime","timestamp":"9223370336811575807","type":"Put","value":"web","decoded":"web","seqid":"0","name":"source","key":{"salt":0,"id":42,"at":1700043200000}}
  $ e count --key id=42
  16
  $ e stats | sed -n '/^Hot/,/^Bytes/p'
  Hot prefixes: 7 of 2 key parts
    salt=3,id=42    6 rows  639 B  25.0%  ##############################
    salt=2,id=42    6 rows  638 B  24.9%  #############################
    salt=0,id=1001  4 rows  365 B  14.3%  #################
    salt=1,id=1001  3 rows  322 B  12.6%  ###############
    salt=1,id=42    3 rows  320 B  12.5%  ###############
    salt=0,id=7      1 row  138 B   5.4%  ######
    salt=0,id=42     1 row  137 B   5.4%  ######
  
  Cells by column
    source  string   8  14.3%  ####
    item    string  24  42.9%  ############
    price   double  24  42.9%  ############
  
  Bytes on disk: 7.7 KiB, with 1 data block that unpacks to 2.7 KiB
  $ e scan --key at=2023-11-15
  hfsh: --key: id comes before at in the key, and has no value
    only leading parts can be looked up: add --key id=VALUE
  [2]
  $ e scan --key id=x
  hfsh: --key: id: "x" is no whole number that fits a long
    write digits alone, without separators or a fraction
  [2]
  $ e scan --key di=1
  hfsh: --key: the catalog has no "di"
    did you mean id?
  [2]

A put takes typed values, and inverts the time of an earliest column.

  $ hfsh samples/events.hfile --catalog samples/events.json <<'EOF'
  > put salt=0,id=5,at=2024-01-01 price 2.5 --ts 2024-01-02
  > put salt=0,id=5,at=2024-01-01 source early --ts 2024-01-02
  > put salt=0,id=5,at=2024-01-01 source late --ts 2024-01-03
  > get salt=0,id=5,at=2024-01-01
  > versions salt=0,id=5,at=2024-01-01 source
  > save edited --quiet
  > put salt=4,id=5,at=2024-01-01 price 1
  > EOF
  this put is hidden at once, since an earlier time wins: MAX-1704153600000 2024-01-02 00:00:00; --replace makes it show
  salt  id  at                   item  price  source
     0   5  2024-01-01 00:00:00          2.5  early
  (1 row)
  salt=0,id=5,at=2024-01-01T00:00:00Z
  COLUMN            TIMESTAMP                                                  VALUE  FILE           VERDICT
  d:ctime (source)  9223370332701175807 MAX-1704153600000 2024-01-02 00:00:00  early  pending edits  shown
  d:ctime (source)  9223370332614775807 MAX-1704240000000 2024-01-03 00:00:00  late   pending edits  kept; needs --versions 2
  (2 cells stored, 1 shown; without a schema, no VERSIONS or TTL)
  hfsh: standard input: line 7: the row: salt: "4" is no salt from 0 to 3
  [2]
  $ e diff edited
  --- samples/events.hfile
  +++ edited
  +salt=0,id=5,at=2024-01-01T00:00:00Z	d:ctime (source)	9223370332701175807	Put	early
  +salt=0,id=5,at=2024-01-01T00:00:00Z	d:ctime (source)	9223370332614775807	Put	late
  +salt=0,id=5,at=2024-01-01T00:00:00Z	d:p (price)	1704153600000	Put	2.5
  0 cells changed, 3 added, 0 removed, 56 the same
  [1]

A draft fits the data that it was made from.

  $ hfsh catalog samples/events.hfile | tee draft.json
  {
    "guess": "drafted from a sample: name the key's parts, and check each type",
    "rowkey": "salt:key2:key3",
    "columns": {
      "salt": {"cf": "rowkey", "col": "salt", "type": "tinyint", "guess": "the first byte is small", "salt": 4},
      "key2": {"cf": "rowkey", "col": "key2", "type": "bigint", "guess": "each has 8 bytes"},
      "key3": {"cf": "rowkey", "col": "key3", "type": "bigint", "inverted": true, "guess": "each has 8 bytes, and lies just below Long.MAX"},
      "ctime": {"cf": "d", "col": "ctime", "type": "string", "earliest": true, "guess": "each is UTF-8 text"},
      "i": {"cf": "d", "col": "i", "type": "string", "guess": "each is UTF-8 text"},
      "p": {"cf": "d", "col": "p", "type": "double", "guess": "each reads as a real of likely size"}
    }
  }
  $ hfsh export samples/events.hfile --catalog draft.json | wc -l
  25

A catalog that contradicts itself.

  $ bad() { sed "$1" samples/events.json > bad.json; hfsh export samples/events.hfile --catalog bad.json -o out.csv; echo "exit $?"; test ! -e out.csv; }
  $ bad 's/"s:i:t"/"s:i:x"/'
  hfsh: bad.json: "rowkey" names the part "x", which no column is
    give a column "cf": "rowkey" and this "col"
  exit 2
  $ bad 's/"s:i:t"/"s:i"/'
  hfsh: bad.json: "at" is a key part, but "rowkey" does not name it
  exit 2
  $ bad 's/"col": "p"/"col": "i"/'
  hfsh: bad.json: "item" and "price" are both the column d:i
  exit 2
  $ bad 's/"type": "double"/"type": "double", "inverted": true/'
  hfsh: bad.json: column "price": a double cannot be "inverted", which is Long.MAX - n
  exit 2
  $ bad 's/"type": "double"/"avro": "schema"/'
  hfsh: bad.json: column "price": "avro" is not supported
    give it the type binary instead
  exit 2
  $ bad 's/"col": "i", "type": "bigint"/"col": "i", "type": "string"/'
  hfsh: bad.json: nothing says where the key part "id" ends
    give it a "length", or for a key that is text, put "separator" beside "rowkey"
  exit 2
  $ bad 's/"salt": 4/"salts": 4/'
  hfsh: bad.json: column "salt": "salts" is unknown
    did you mean "salt"?
  exit 2
  $ bad 's/true}$/true},/'
  hfsh: bad.json: line 11: the catalog is no JSON object: string or '}' expected near '}'
    write {"table": {"name": "t"}, "rowkey": "k", "columns": {"id": {"cf": "rowkey", "col": "k", "type": "string"}, ...}}; `hfsh catalog PATH` drafts one
  exit 2

A key or value that does not fit.

  $ bad 's/"col": "i", "type": "bigint"/"col": "i", "type": "int"/'
  hfsh: samples/events.hfile: row \x00\x00\x00\x00\x00\x00\x00\x00\x07\x7F\xFF\xFEt0\x1A\x97\xFF: the key (17 bytes) goes on after its part at [catalog.key]
    correct the catalog or the data; --no-catalog shows the bytes
  exit 1
  $ bad 's/"salt": 4/"salt": 2/'
  hfsh: samples/events.hfile: row \x02\x00\x00\x00\x00\x00\x00\x00*\x7F\xFF\xFEt+b\x18\xFF: key part salt is no tinyint: '\x02' (1 byte) is beyond its "salt" [catalog.key]
    correct the catalog or the data; --no-catalog shows the bytes
  exit 1
  $ bad 's/"type": "double"/"type": "float"/'
  hfsh: samples/events.hfile: row \x00\x00\x00\x00\x00\x00\x00\x00\x07\x7F\xFF\xFEt0\x1A\x97\xFF: price in d:p is no float: '@\x13\x00\x00\x00\x00\x00\x00' (8 bytes) has another length [catalog.value]
    correct the catalog or the data; --no-catalog shows the bytes
  exit 1
  $ hfsh verify samples/events.hfile --catalog bad.json | grep -A3 '^error'
  error: values are not of the catalog's type [catalog.value]
    where   samples/events.hfile, offset 0, the first of 24
              row \x00\x00\x00\x00\x00\x00\x00\x00\x07\x7F\xFF\xFEt0\x1A\x97\xFF: price in d:p is no float: '@\x13\x00\x00\x00\x00\x00\x00' (8 bytes) has another length
    effect  HBase stores them, but a program that reads one as that type fails, or gets another

Keys that are text, built by import in whatever order the fields come.

  $ cat > text.json <<'EOF'
  > {"rowkey": "s:d:n", "separator": "_", "columns": {
  >   "shop": {"cf": "rowkey", "col": "s", "type": "int", "length": 3}, "day": {"cf": "rowkey", "col": "d", "type": "date"},
  >   "name": {"cf": "rowkey", "col": "n", "type": "string"}, "total": {"cf": "d", "col": "t", "type": "decimal"},
  >   "paid": {"cf": "d", "col": "p", "type": "boolean"}, "first": {"cf": "d", "col": "f", "type": "string", "earliest": true}}}
  > EOF
  $ printf 'Sales\nName;TOTAL;day;shop;paid;first\ntea;12.50;2024-03-01;7;true;a\n\njam;;2024-03-02;12;no;\n' > sales.csv
  $ hfsh import sales.csv --catalog text.json --ts 5 -o sales --quiet && hfsh dump sales --format tsv
  007_20240301_tea	d:f	9223372036854775802	Put	a
  007_20240301_tea	d:p	5	Put	\xFF
  007_20240301_tea	d:t	5	Put	\x00\x00\x00\x02\x04\xE2
  012_20240302_jam	d:p	5	Put	\x00
  $ hfsh export sales --catalog text.json --key shop=7 --format jsonl
  {"shop":7,"day":"2024-03-01","name":"tea","total":"12.50","paid":true,"first":"a"}
  $ try() { printf "$1" | hfsh import - --catalog text.json --dry-run; }
  $ try 'shop,name,total\n1,a,2\n'
  hfsh: -: no field is the key part day
    name each field as the catalog does, in the header or in --columns
  [2]
  $ try 'shop,day,name,totl\n1,2024-03-01,a,2\n'
  hfsh: -: line 1: the catalog has no "totl"
    did you mean total?
  [2]
  $ try 'shop,day,name,total\n1,2024-03-01,a,two\n'
  hfsh: -: line 2: field 4 (total): "two" is no decimal of up to 1,000 digits
    write it with a decimal point and no separators
  [1]
  $ try 'shop,day,name,total\n1000,2024-03-01,a,2\n'
  hfsh: -: line 2: shop: it does not fit the length of 3
    correct the line, or leave such lines out with --skip-bad-lines
  [1]
  $ try '{"shop": 1, "day": "2024-03-01", "name": "a", "total": 1}\n{"shop": 1, "name": "b", "total": 1}\n'
  hfsh: -: line 2: the key part day has no value
    correct the line, or leave such lines out with --skip-bad-lines
  [1]
  $ try '{"shop": 1, "day": "2024-03-01", "name": "a", "total": [1]}\n'
  hfsh: -: line 1: "total" is an array or an object
    give it as a string, to store its text
  [1]

Text where a long belongs.

  $ printf 'r\td:n\t1\tPut\t12345678\n' | hfsh write - --from tsv -o digits --quiet
  $ echo '{"rowkey": "k", "columns": {"k": {"cf": "rowkey", "col": "k", "type": "string"}, "n": {"cf": "d", "col": "n", "type": "bigint"}}}' > n.json
  $ hfsh verify digits --catalog n.json | grep -A2 catalog.value
  error: values are not of the catalog's type [catalog.value]
    where   digits, offset 0
              row r: n holds the text '12345678', and no bigint

What a spreadsheet would run stays text in CSV, and JSON lines are exact.

  $ printf 'r\td:%s\t1\tPut\t%s\n' a '=1+1' b '-5' c '' d '@x\x0A"' | hfsh write - --from tsv -o risky --quiet
  $ for format in csv tsv jsonl; do hfsh export risky --format $format; done
  row,d:a,d:b,d:c,d:d
  r,'=1+1,-5,"","'@x
  """
  row	d:a	d:b	d:c	d:d
  r	'=1+1	-5	""	"'@x
  """
  {"row":"r","d:a":"=1+1","d:b":"-5","d:c":"","d:d":"@x\u000A\""}
  $ hfsh export risky -o risky.tsv; hfsh export risky -o risky.tsv
  risky.tsv: 1 row, 43 B
  hfsh: risky.tsv: already exists
    choose another name, or replace it with --force
  [2]

An export that went through a spreadsheet still reads as one.

  $ printf 'Report\n\nROW;d:a;d:b\nk\\x00;'"'"'=1;\n' | hfsh import - --ts 1 -o saved --quiet && hfsh dump saved --format tsv
  k\x00	d:a	1	Put	=1
  $ printf 'row,d:a\nk,1\nTotal,1\n' | hfsh import - --dry-run
  hfsh: -: line 3: the last line looks like totals
    remove it, or add --as-is if it is data
  [1]

A salt beyond the catalog's stops a lookup, even if only an edit has it.

  $ row='\x07\x00\x00\x00\x00\x00\x00\x00\x07\x7F\xFF\xFF\xFF\xFF\xFF\xFF\x00'
  $ hfsh samples/events.hfile -c "put $row d:i x; count --catalog samples/events.json --key id=7" 2>&1 | grep -c 'salt.*catalog.key'
  1

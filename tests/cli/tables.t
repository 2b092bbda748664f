JSON lines keep their types: one for each column, from the first lines.

  $ cat >in.jsonl <<'EOF'
  > {"id": "a", "n": 5, "price": 1, "ok": true, "mixed": 7, "late": null}
  > {"id": "b", "n": null, "price": 2.5, "ok": false, "mixed": "x"}
  > EOF
  $ load() { rm -rf out; hfsh import --row-key id --family d -q -o out "$@" && hfsh dump out --format tsv | cut -f 1,2,5; }
  $ load in.jsonl
  a	d:mixed	7
  a	d:n	\x00\x00\x00\x00\x00\x00\x00\x05
  a	d:ok	\xFF
  a	d:price	?\xF0\x00\x00\x00\x00\x00\x00
  b	d:mixed	x
  b	d:ok	\x00
  b	d:price	@\x04\x00\x00\x00\x00\x00\x00
  $ load in.jsonl --as-is | cut -f 3 | xargs
  7 5 true 1 x false 2.5

JSON in another form is named, with the way to convert it.

  $ jq -s . in.jsonl | load -
  hfsh: -: line 1: this is a JSON array, not JSON lines
    put each object on its own line, with `jq -c '.[]'`
  [1]
  $ jq . in.jsonl | load - --header
  hfsh: -: line 1: the JSON objects take several lines
    put each on one line, with `jq -c .`
  [1]
  $ (printf '\nExported today\n\n'; cat in.jsonl) >titled; load titled
  hfsh: titled: line 2: text stands above the JSON lines
    remove it, or add --skip-lines 3
  [1]
  $ load titled --skip-lines 3 | grep -c .
  7

A whole number beyond 64 bits makes its own column text, and no other.

  $ echo '{"id": "a", "hash": 18446744073709551615, "n": 5}' | load -
  a	d:hash	18446744073709551615
  a	d:n	\x00\x00\x00\x00\x00\x00\x00\x05

A later value never gives a column a second type.

  $ later() { yes "$(head -1 in.jsonl)" | head -5000; echo "$1"; }
  $ later '{"id": "c", "n": 1.5}' | load -
  hfsh: -: line 5001: field 2 (d:n): "1.5" is no whole number that fits a long
    the first lines gave it that type; give another with --catalog
  [1]
  $ printf '{"id": "a", "x": %s}\n' 0.5 9007199254740993 | load -
  hfsh: -: line 2: "x" is a double by the first lines, which would round 9007199254740993
    give its type with --catalog, or store all as text with --as-is
  [1]
  $ later '{"id": "c", "late": 1}' | load -
  hfsh: -: line 5001: "late" is no string, but the first lines do not show its type
    give its type with --catalog, or store all as text with --as-is
  [1]
  $ later '{"id": "c", "new": false}' | load -
  hfsh: -: line 5001: "new" is no string, but the first lines do not show its type
    give its type with --catalog, or store all as text with --as-is
  [1]
  $ later '{"id": "c", "late": "1", "new": "true"}' | load - | tail -2
  c	d:late	1
  c	d:new	true

Without libduckdb, what needs it says how to get it, and leaves nothing.

  $ export HFSH_DUCKDB=$PWD/absent.so
  $ hfsh --version | tail -1
  DuckDB: not found; only SQL and Parquet need it
  $ hfsh sql samples/table 'from t' 2>&1 | sed "s|$PWD/||"
  hfsh: SQL and Parquet need DuckDB's library: absent.so: cannot open shared object file: No such file or directory
    get libduckdb 1.4 or later, from duckdb.org or with `conda install -c conda-forge libduckdb`, and put libduckdb.so on the library path or name that file in HFSH_DUCKDB
  $ hfsh export samples/table -o made.parquet 2>&1 | grep -c 'conda-forge'
  1
  $ hfsh import "$ROOT/tests/data/parquet/spark" --family d -o made 2>/dev/null
  [2]
  $ HFSH_DUCKDB=libz.so.1 hfsh import --query 'select 1' -o made 2>&1 | head -1
  hfsh: libz.so.1: this is no library of DuckDB
  $ ls | grep -c made
  0
  [1]

"""Reading: a table, and some of its rows or cells."""

from __future__ import annotations

import os
import threading
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypedDict

from . import _native
from ._arguments import (
    Bytes,
    Catalog,
    Path,
    Time,
    bytes_of,
    catalog_of,
    key_of,
    millis_of,
    name_of,
    path_of,
    several,
)
from ._context import Context, Settings
from ._errors import UsageError, printable, usage_error
from ._values import converted

if TYPE_CHECKING:
    from typing_extensions import Unpack

GAPS = ["flush", "compaction", "major_compaction"]  # by HF_GAP_*
# Of the reasons that hf_dataset_ignored gives, those of entries that may hold cells.
NOTABLE = {"empty", "not-hfile", "misplaced", "name", "bad-name", "no-family"}
MOST_WARNINGS = 5


class Select(TypedDict, total=False):
    """The options that narrow a read, named as on the command line."""

    row: Bytes | None
    start: Bytes | None
    stop: Bytes | None
    prefix: Bytes | None
    key: Mapping[str, Any] | None
    columns: Iterable[Bytes] | Bytes | None
    types: Mapping[str, str] | None
    filter: Bytes | None
    min_ts: Time | None
    max_ts: Time | None
    as_of: Time | None
    allow_gaps: bool
    now: Time | None
    limit: int | None
    reverse: bool


def request_of(select: Select, catalog: Catalog | None, stored: bool) -> tuple[Any, ...]:
    if unknown := select.keys() - Select.__annotations__.keys():
        raise TypeError(f"unknown option {min(unknown)}; use {', '.join(Select.__annotations__)}")
    columns = several(select.get("columns"))
    if select.get("columns") is not None and not columns:
        raise usage_error("columns is empty; leave it out for all of them")
    if (select.get("limit") or 0) < 0 or bytes_of(select.get("row")) == b"":
        raise usage_error("a limit cannot be negative, nor a row empty")
    given: Mapping[str, Any] = select
    return (
        *(bytes_of(given.get(name)) for name in ("start", "stop", "row", "prefix", "filter")),
        *(millis_of(given.get(name)) for name in ("min_ts", "max_ts", "as_of", "now")),
        select.get("limit"),
        select.get("reverse", False),
        select.get("allow_gaps", False),
        stored,
        catalog is False,
        catalog_of(catalog),
        tuple(map(name_of, columns)),
        tuple(f"{column}={type}".encode() for column, type in (select.get("types") or {}).items()),
        key_of(select.get("key")),
    )


def gaps_of(selected: _native.Handle) -> list[str]:
    return [name for bit, name in enumerate(GAPS) if _native.gaps(selected) >> bit & 1]


def warn_of_gaps(gaps: list[str]) -> None:
    if gaps:
        warnings.warn(f"the earlier state may lack cells, after a {gaps[0]}", stacklevel=3)


class Records:
    """Rows or cells. Give it to pyarrow, pandas, Polars or DuckDB, or iterate over it for dicts.

    Each use reads afresh. A stream keeps alive what it needs.
    """

    def __init__(self, table: Table, request: tuple[Any, ...]) -> None:
        self._table, self._request = table, request
        self._select()

    def _select(self) -> None:
        self._context, _, self._selected = self._table._select(self._request, counts=False)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        if not self._context.is_usable():
            self._select()
        return _native.stream(self._selected, threading.main_thread().ident or 0)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        stream = self.__arrow_c_stream__()
        names, formats = zip(*_native.stream_fields(stream))
        while columns := _native.stream_next(stream):
            for values in zip(*map(converted, columns, formats)):
                yield dict(zip(names, values))

    @property
    def columns(self) -> list[str]:
        return [name for name, _ in _native.stream_fields(self.__arrow_c_stream__())]

    @property
    def gaps(self) -> list[str]:
        """After a read with `as_of`: what HBase has done since that may have dropped cells."""
        return gaps_of(self._selected)

    def __repr__(self) -> str:
        return f"<hfsh.Records of {self._table!r}: {printable(', '.join(self.columns))}>"


def may_be_name(path: Path | None) -> bool:
    return isinstance(path, str) and path != "" and "/" not in path and not os.path.lexists(path)


class Table:
    """A file, a directory, a table or a snapshot, as it was when `open` gave it."""

    def __init__(
        self,
        path: Path | None,
        name: str | None,
        catalog: Catalog | None,
        schema: Path | None,
        logs: tuple[bool, bytes | None],
        settings: Settings,
    ) -> None:
        self._path, self._name, self._catalog, self._schema = path, name, catalog, schema
        self._logs, self._settings = logs, settings
        self._opened = self._open()
        notable = [each for each in _native.ignored(self._opened[1]) if each[1] in NOTABLE]
        for ignored, reason in notable[:MOST_WARNINGS]:
            warnings.warn(f"passing over {printable(os.fsdecode(ignored))}: {reason}", stacklevel=3)

    def _open(self) -> tuple[Context, _native.Handle]:
        context = Context(self._settings)

        def open_dataset() -> _native.Handle:
            parent = context.handle
            if self._schema is not None:
                parent = _native.table(parent, None, None, path_of(self._schema), None, None)
            if self._name is None and may_be_name(self._path):
                try:
                    return _native.dataset(parent, None, path_of(self._path), *self._logs)
                except UsageError as error:
                    if error.line:  # otherwise no cluster is configured
                        raise
            return _native.dataset(parent, path_of(self._path), bytes_of(self._name), *self._logs)

        return context, context.run(open_dataset)

    def _select(
        self, request: tuple[Any, ...], counts: bool
    ) -> tuple[Context, int, _native.Handle]:
        if not self._opened[0].is_usable():  # after Ctrl-C, or in a child of fork
            self._opened = self._open()
        context, dataset = self._opened
        return (context, *context.run(lambda: _native.select(dataset, counts, request)))

    def rows(self, **select: Unpack[Select]) -> Records:
        """A record for each visible row, in key order."""
        return Records(self, request_of(select, self._catalog, stored=False))

    def cells(self, **select: Unpack[Select]) -> Records:
        """Every stored cell: its row, family, qualifier, timestamp, type and value."""
        return Records(self, request_of(select, self._catalog, stored=True))

    def count(self, **select: Unpack[Select]) -> int:
        """How many records `rows` would give."""
        _, count, selected = self._select(request_of(select, self._catalog, False), counts=True)
        warn_of_gaps(gaps_of(selected))
        return count

    def get(self, row: Bytes | Mapping[str, Any], **select: Any) -> dict[str, Any] | None:
        """The record of a row, given as its bytes or as the parts of its key; or None."""
        given: Any = {"key": row} if isinstance(row, Mapping) else {"row": row}
        if row is None or row == {}:
            raise usage_error("get needs a row")
        records = self.rows(**given, limit=2, **select)
        found = list(records)
        warn_of_gaps(records.gaps)
        if len(found) > 1:
            raise usage_error("several rows have these parts; read them with rows(key=...)")
        return found[0] if found else None

    def __repr__(self) -> str:
        return f"<hfsh.Table {self._name or self._path!r}>"


def open(
    path: Path | None = None,
    table: str | None = None,
    catalog: Catalog | None = None,
    *,
    schema: Path | None = None,
    no_wal: bool = False,
    wal_dir: Path | None = None,
    key_file: Path | None = None,
    dictionary: Path | None = None,
    threads: int = 0,
    memory: int = 0,
) -> Table:
    """Opens a path, a URL, or the name of a table or snapshot under hbase.rootdir.

    `table` picks a table or snapshot in a root. `catalog` is a file, its JSON or a dict. By default
    it is the user's file for the table, or Phoenix's own; with False there is none.
    """
    settings = Settings(threads, memory, key_file, dictionary)
    return Table(path, table, catalog, schema, (no_wal, path_of(wal_dir)), settings)

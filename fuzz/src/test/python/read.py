"""Reads and filters the files that Eddy wrote, and compares them with their sources: read.py SOURCES FILES READER

READER is `vortex`, for the installed release, or `duckdb`. Prints each difference, and fails if there is any.
"""

import operator
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import sources
import vortex as vx
import vortex.expr

COMPARISONS = {
    "=": (operator.eq, "equal"),
    "<>": (operator.ne, "not_equal"),
    "<": (operator.lt, "less"),
    ">=": (operator.ge, "greater_equal"),
}


class Vortex:
    def __init__(self, file: Path) -> None:
        self.file = vx.open(str(file))
        self.names = self.file.dtype.names()

    def filters(self, type_: pa.DataType) -> bool:
        return type_ in (pa.utf8(), pa.binary()) or self.literal_type(type_) is not None

    @staticmethod
    def literal_type(type_: pa.DataType) -> Any:
        if pa.types.is_integer(type_):
            return (vx.int_ if pa.types.is_signed_integer(type_) else vx.uint)(type_.bit_width)
        if type_ in (pa.float32(), pa.float64()):
            return vx.float_(type_.bit_width)
        if sources.RELEASE < 95:  # Their Python packages lack literals of the types below.
            return None
        if pa.types.is_timestamp(type_):
            return vx.timestamp(type_.unit, tz=type_.tz)
        return {pa.bool_(): vx.bool_(), pa.date32(): vx.date("days")}.get(type_)

    def scan(self, name: str, test: str | None = None, pivot: pa.Scalar | None = None) -> pa.ChunkedArray:
        condition = None
        if test and pivot is not None:
            dtype = self.literal_type(pivot.type)
            literal = pivot.as_py() if dtype is None else vortex.expr.literal(dtype, pivot.as_py())
            compare = vortex.expr.like if test == "LIKE" else COMPARISONS[test][0]
            condition = compare(vortex.expr.column(name), literal)
        return self.file.to_arrow([name], expr=condition).read_all()[0]


class DuckDb:
    def __init__(self, file: Path) -> None:
        import duck  # Installed only beside the newest release.

        self.connection = duck.connect()
        self.file = str(file)
        self.names = [row[0] for row in self.connection.execute("DESCRIBE FROM read_vortex(?)", [self.file]).fetchall()]

    def filters(self, type_: pa.DataType) -> bool:
        return not pa.types.is_nested(type_) and type_ != pa.null()

    def scan(self, name: str, test: str | None = None, pivot: pa.Scalar | None = None) -> pa.ChunkedArray:
        where, parameters = (f'WHERE "{name}" {test} ?', [pivot.as_py()]) if pivot is not None else ("", [])
        query = f'SELECT "{name}" FROM read_vortex(?) {where} ORDER BY file_row_number'
        return self.connection.execute(query, [self.file, *parameters]).to_arrow_table()[0]


def matching(array: pa.Array, test: str, pivot: pa.Scalar) -> pa.Array:
    """The rows that pass. The pivot is neither zero nor NaN, which both readers put above every number."""
    if test == "LIKE":
        return array.filter(pc.match_like(array, pivot.as_py()))
    passes = pc.call_function(COMPARISONS[test][1], [array, pivot])
    if pa.types.is_floating(array.type) and test == ">=":
        passes = pc.or_(passes, pc.is_nan(array))
    return array.filter(passes)


def differences(reader: Vortex | DuckDb, column: sources.Column) -> Iterator[str]:
    name, array = column.field.name, column.array
    if not sources.same(reader.scan(name), array):
        yield "has other values"
    valid = array[len(array) // 3 :].drop_null()
    # Python has no value for a time in nanoseconds.
    comparable = len(valid) > 0 and reader.filters(array.type) and getattr(array.type, "unit", None) != "ns"
    tests = [(test, valid[0]) for test in COMPARISONS] if comparable else []
    if array.type == pa.utf8() and sources.RELEASE >= 85:
        tests += [("LIKE", pa.scalar(pattern)) for pattern in ("%spec%", "über%")]
    for test, pivot in tests:
        if not sources.same(reader.scan(name, test, pivot), matching(array, test, pivot)):
            yield f"gives other rows for {test} {pivot}"


def main(source_folder: Path, folder: Path, reader_name: str) -> int:
    failures = checked = 0
    for source in sorted(source_folder.glob("*.json")):
        written = sorted(folder.glob(f"{source.stem}-*.vortex"))
        columns = {column.field.name: column for column in sources.load(source)} if written else {}
        for file in written:
            reader = {"vortex": Vortex, "duckdb": DuckDb}[reader_name](file)
            for column in (columns[name] for name in reader.names):
                checked += 1
                try:
                    found = list(differences(reader, column))
                except BaseException as error:  # A panic in Rust is no Exception.
                    found = [f"fails with {str(error)[:200]!r}"]
                for difference in found:
                    failures += 1
                    print(f"{file.name}: {column.field.name} {difference}")
    print(f"{reader_name} read {checked} columns, with {failures} differences")
    return 1 if failures or not checked else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]))

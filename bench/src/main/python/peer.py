"""Times upstream's newest release on one file: peer.py vortex-data|duckdb-vortex FILE

Reads a request from each line, as PythonScan writes them, and prints its nanoseconds, rows and checksum.
Building a request's expression is not timed.
"""

import datetime
import decimal
import json
import struct
import sys
import time
from collections.abc import Callable, Iterable
from importlib.resources import files
from typing import Any

import numpy as np
import pyarrow as pa

Request = dict[str, Any]
Run = Callable[[], tuple[int, int]]


def checksum(sums: Iterable[int]) -> int:
    return sum((2 * column + 1) * total for column, total in enumerate(sums))


def numbers(array: pa.Array) -> np.ndarray:
    """A view of the values; of a decimal's, the low halves."""
    width = array.type.byte_width
    step = 2 if width == 16 else 1
    words = np.frombuffer(array.buffers()[1], np.int32 if width == 4 else np.int64)
    return words[array.offset * step : (array.offset + len(array)) * step : step]


def total(array: pa.Array) -> int:
    if not pa.types.is_string_view(array.type):
        return int(numbers(array).sum(dtype=np.int64))
    # A view starts with the string's length and its first bytes.
    begin, end = array.offset * 16, (array.offset + len(array)) * 16
    views = np.frombuffer(array.buffers()[1], np.uint8)[begin:end]
    return int(views.view(np.int32)[::4].sum(dtype=np.int64)) * 256 + int(views[4::16].sum(dtype=np.int64))


class VortexData:
    def __init__(self, path: str) -> None:
        import vortex

        self.vx = vortex
        # Mapped, the file is read with no copy and no other thread, which is its quickest way.
        self.file = vortex.open(path, memory_map=True)

    def literal(self, kind: str, text: str) -> Any:
        vx = self.vx
        match kind:
            case "Long":
                return vx.expr.literal(vx.int_(64), int(text))
            case "BigDecimal":
                return vx.expr.literal(vx.decimal(precision=15, scale=2), decimal.Decimal(text))
            case "LocalDate":
                return vx.expr.literal(vx.date("days"), datetime.date.fromisoformat(text))
        return vx.expr.literal(vx.utf8(), text)

    def conjunct(self, name: str, test: str, kind: str, value: str, upper: str) -> Any:
        expr = self.vx.expr
        column = expr.column(name)
        if test == "CONTAINS":
            return expr.like(column, f"%{value}%")
        if test in ("THROUGH", "UNTIL"):
            return expr.between(column, self.literal(kind, value), self.literal(kind, upper), upper_strict=test == "UNTIL")
        return {"EQUAL": expr.eq, "BELOW": expr.lt}[test](column, self.literal(kind, value))

    def prepare(self, request: Request) -> Run:
        conjuncts = [self.conjunct(*words) for words in request["filter"]]
        condition = self.vx.expr.and_collect(conjuncts) if conjuncts else None
        indices = self.vx.array(pa.array(request["rows"], pa.uint64())) if request["rows"] else None

        def run() -> tuple[int, int]:
            rows = result = 0
            for batch in self.file.to_arrow(request["columns"], expr=condition, indices=indices):
                rows += batch.num_rows
                if batch.num_rows == 0:
                    continue
                if request["use"] == "PRODUCTS":
                    result += int(np.dot(numbers(batch[0]), numbers(batch[1])))
                else:
                    result += checksum(map(total, batch.columns))
            return rows, result

        return run


class DuckDbVortex:
    def __init__(self, _: str) -> None:
        import duckdb

        self.connection = duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1})
        # A slow query would draw it on standard output, where the answers go.
        self.connection.execute("SET enable_progress_bar = false")
        folder = files("duckdb_extension_vortex") / "extensions" / f"v{duckdb.__version__}"
        self.connection.load_extension(str(folder / "vortex.duckdb_extension"))

    @staticmethod
    def value(value: Any) -> int:
        match value:
            case str():
                return len(value) * 256 + ord(value[0])
            case float():
                return int(struct.unpack("q", struct.pack("d", value))[0])
            case decimal.Decimal():
                return int(f"{value:f}".replace(".", ""))
        return int(value)

    def prepare(self, request: Request) -> Run:
        # With count(*) pushed into the scan, the extension answers 0 on every other run of a LIKE.
        sql = request["sql"].replace("SELECT count(*),", "SELECT sum(1),")

        def run() -> tuple[int, int]:
            rows = self.connection.execute(sql).fetchall()
            if request["use"] == "AGGREGATES":
                return len(rows), sum(checksum(map(self.value, row)) for row in rows)
            return rows[0][0], checksum(map(self.value, rows[0][1:]))

        return run


def main() -> None:
    engine = VortexData(sys.argv[2]) if sys.argv[1] == "vortex-data" else DuckDbVortex(sys.argv[2])
    for line in sys.stdin:
        run = engine.prepare(json.loads(line))
        start = time.perf_counter_ns()
        rows, result = run()
        print(time.perf_counter_ns() - start, rows, (result + 2**63) % 2**64 - 2**63, flush=True)


main()

"""Writes the Parquet and Arrow files that the converters' tests keep as resources.

Run it from the project's root, with pyarrow, pandas, polars, duckdb and fastparquet installed.
"""

from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

BOTH = Path("fuzz/src/test/resources/dev/eddy/fuzz/convert")
ARROW = Path("integrations/arrow/src/test/resources/dev/eddy/arrow")
PARQUET = Path("integrations/parquet/src/test/resources/dev/eddy/parquet")


def write_ipc(path: Path, parts: Sequence[pa.Table], **options: Any) -> None:
    new = pa.ipc.new_stream if path.suffix == ".arrows" else pa.ipc.new_file
    with new(path, parts[0].schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        for part in parts:
            writer.write(part)


def write_both(name: str, table: pa.Table) -> None:
    pq.write_table(table, BOTH / f"{name}.parquet", row_group_size=2)
    write_ipc(BOTH / f"{name}.arrow", [table[:2], table[2:]])


def frame(columns: dict[str, Any], index: pd.Index | None = None) -> pa.Table:
    return pa.Table.from_pandas(pd.DataFrame(columns, index=index))


def both_formats() -> None:
    units = ["s", "ms", "us", "ns"]
    write_both("durations", pa.table({u: pa.array([90, -1, None], pa.duration(u)) for u in units}))
    write_both("long-duration", pa.table({"age": pa.array([1, 10**10], pa.duration("s"))}))
    leaves = frame({"month": pd.PeriodIndex(["2024-02"], freq="M"), "bin": pd.interval_range(0, 1, closed="left")})
    leaves = leaves.append_column("wait", pa.array([2], pa.duration("ms")))
    leaves = leaves.append_column("at", pa.array([0], pa.timestamp("us", "Asia/Tokyo")))
    leaves = leaves.append_column("flag", pa.ExtensionArray.from_storage(pa.bool8(), pa.array([2], pa.int8())))
    lists = pa.ListArray.from_arrays([0, 1], leaves.to_struct_array().chunk(0))
    write_both("deep", pa.table({"deep": pa.MapArray.from_arrays([0, 1], pa.array([3], pa.duration("s")), lists)}))
    write_both("range-index", frame({"x": [1, 2, 3]}, pd.RangeIndex(10, 3, -3, name="id")))

    wide = pl.DataFrame({"i": pl.Series([-(2**127), None], dtype=pl.Int128)})
    wide = wide.with_columns(u=pl.Series([2**128 - 1, 5], dtype=pl.UInt128))
    wide.write_parquet(BOTH / "wide.parquet")
    wide.write_ipc(BOTH / "wide.arrow", compression="lz4")


def coded(values: str, codes: list[int | None]) -> pa.Table:
    return pa.table({"c": pa.DictionaryArray.from_arrays(pa.array(codes, pa.uint8()), list(values))})


def arrow() -> None:
    parts = [coded("ab", [1, 0]), coded("abc", [2, None]), coded("abcde", [4, 0, 3])]
    write_ipc(ARROW / "deltas.arrow", parts, emit_dictionary_deltas=True)
    write_ipc(ARROW / "replaced.arrows", [coded("ab", [1, 0]), coded("xyz", [2, 0])])
    decimals = {
        "d32": pa.array([Decimal("-9999999.99"), None], pa.decimal32(9, 2)),
        "d64": pa.array([Decimal("-0.001"), Decimal("999999999999999.999")], pa.decimal64(18, 3)),
    }
    write_ipc(ARROW / "decimals.arrow", [pa.table(decimals)])
    day = 86_400_000
    dates = pa.table({"whole": [day, -day], "timed": [day, day + 1500]})
    dates = pa.table({name: dates[name].chunk(0).view(pa.date64()) for name in dates.column_names})
    write_ipc(ARROW / "date64.arrows", [dates[:1], dates[1:]])
    # Over 64 KiB of values take several linked blocks.
    write_ipc(ARROW / "lz4.arrow", [pa.table({"n": np.arange(10_000) % 7})], compression="lz4")
    nulls = pa.array([{"b": None}, None], pa.struct([("b", pa.null())]))
    write_ipc(ARROW / "lz4-nulls.arrow", [pa.table({"c": nulls})], compression="lz4")
    duck = duckdb.connect(config={"arrow_lossless_conversion": True})
    query = "SELECT -5::HUGEINT AS huge, true AS flag, INTERVAL '1 month 2 days 3 seconds' AS span"
    write_ipc(ARROW / "duckdb.arrows", [duck.sql(query).to_arrow_table()])


def int96(name: str, nanos: list[int], zone: str | None, days: dict[int, int]) -> None:
    """`days` moves values to days that 64 bits of nanoseconds do not reach."""
    path = PARQUET / name
    table = pa.table({"c": pa.array(nanos, pa.timestamp("ns", zone)), "n": range(len(nanos))})
    pq.write_table(table, path, use_deprecated_int96_timestamps=True, compression="none")
    for old, new in days.items():
        julian = [(2_440_588 + day).to_bytes(4, "little") for day in (old, new)]
        path.write_bytes(path.read_bytes().replace(*julian))


def parquet() -> None:
    lists = pa.table({"c": [[1], [2, 3]]})
    with pq.ParquetWriter(PARQUET / "empty-groups.parquet", lists.schema) as writer:
        for rows in [0, 2, 0, 0, 1, 0]:
            writer.write_table(lists[:rows])
    pq.write_table(pa.table({"c": ["ab" * 20, None]}), PARQUET / "brotli.parquet", compression="brotli")
    path = PARQUET / "narrow-decimal.parquet"
    table = pa.table({"c": pa.array([Decimal("-1.25")], pa.decimal128(9, 2))})
    pq.write_table(table, path, store_decimal_as_integer=True, store_schema=False)
    # In Thrift, the scale of 2 and then the precision, which goes from 9 to 12.
    path.write_bytes(path.read_bytes().replace(b"\x15\x04\x15\x12", b"\x15\x04\x15\x18"))
    int96("int96-fine-and-far.parquet", [-1, 86_400 * 10**9], None, {1: 2_932_896})
    int96("int96-zoned.parquet", [0], "Asia/Tokyo", {})
    columns = {
        "wait": pd.to_timedelta([-90, 200_000], unit="s").as_unit("ns"),
        "at": pd.to_datetime(["2024-01-01", "2024-07-01"]).tz_localize("Europe/Paris").as_unit("us"),
    }
    table = pd.DataFrame(columns, index=pd.RangeIndex(5, 9, 2, name="id"))
    table.to_parquet(PARQUET / "fastparquet.parquet", engine="fastparquet")
    stale = frame({"wait": pd.to_timedelta([1, 2, 3])}, pd.RangeIndex(3, name="id"))
    pq.write_table(stale, PARQUET / "stale.parquet")
    metadata = pq.read_metadata(PARQUET / "stale.parquet").metadata
    changed = pa.table({"n": [7], "wait": ["soon"]})
    with pq.ParquetWriter(PARQUET / "stale.parquet", changed.schema, store_schema=False) as writer:
        writer.write_table(changed)
        writer.add_key_value_metadata(metadata)


if __name__ == "__main__":
    both_formats()
    arrow()
    parquet()

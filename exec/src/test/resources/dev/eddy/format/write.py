"""Writes the files beside it, in forms that upstream's writers use only when asked to.

Run `python write.py NAME` with pyarrow and the release of vortex-data that NAME ends in.
OptInFilesTest states the same values.
"""

import os
import sys

name = sys.argv[1]
form = name.split("-")[0]
if form == "patched":
    os.environ["VORTEX_EXPERIMENTAL_PATCHED_ARRAY"] = "1"
if form == "list":
    os.environ["VORTEX_EXPERIMENTAL_LIST_LAYOUT"] = "1"

import pyarrow as pa  # noqa: E402
import vortex  # noqa: E402

ROWS = range(3000)


def shredded():
    def pair(typed):
        return pa.struct([("value", pa.binary()), ("typed_value", typed)])

    element = pa.field("element", pa.struct([("typed_value", pa.string())]), nullable=False)
    typed = pa.struct([pa.field("a", pair(pa.int64()), False), pa.field("l", pair(pa.list_(element)), False)])
    storage = pa.struct([pa.field("metadata", pa.binary(), False), ("value", pa.binary()), ("typed_value", typed)])
    keys = bytes([1, 2, 0, 1, 2]) + b"ab"
    letters = [{"typed_value": "x"}, {"typed_value": "y"}]
    b_is_7 = bytes([2, 1, 1, 0, 2, 0x0C, 7])
    rows = [
        {"metadata": keys, "value": b_is_7, "typed_value": {"a": {"typed_value": 3}, "l": {"typed_value": letters}}},
        None,
        {"metadata": keys, "value": bytes([0x0C, 5])},
        {"metadata": keys, "typed_value": {"a": {"value": b"\x09hi"}, "l": {}}},
    ]
    field = pa.field("x", storage, metadata={"ARROW:extension:name": "arrow.parquet.variant"})
    return pa.Table.from_arrays([pa.array(rows, storage)], schema=pa.schema([field]))


tables = {
    "delta": lambda: pa.table({"x": [None if i % 7 == 0 else 1000 * i + i * i % 11 for i in ROWS]}),
    "patched": lambda: pa.table({"x": [10**12 + i if i % 97 == 0 else i * i * i % 251 for i in ROWS]}),
    "list": lambda: pa.table({"x": [None if i % 5 == 0 else [i] * (i % 4) for i in ROWS]}),
    "shredded": shredded,
    "bare": lambda: vortex.array([1, 2, None, 4]),
}
options = {"edition": "preview2026.08.0"} if form == "delta" else {}
vortex.io.write(tables[form](), os.path.join(os.path.dirname(__file__), name + ".vortex"), **options)

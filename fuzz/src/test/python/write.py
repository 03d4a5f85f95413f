"""Has the installed release of Vortex write the source tables: write.py SOURCES OUT"""

import sys
from pathlib import Path

import pyarrow as pa
import sources
import vortex as vx
import vortex.io


def as_windows(column: sources.Column) -> sources.Column:
    """The same lists of consecutive integers, as overlapping views of one array."""
    lists = column.array.to_pylist()
    elements = pa.array(range(max(map(max, lists)) + 1), column.field.type.value_type)
    type_ = pa.list_view(column.field.type.value_field)
    views = pa.ListViewArray.from_arrays([row[0] for row in lists], [len(row) for row in lists], elements, type_)
    return sources.Column(column.field.with_type(type_), views)


def main(source_folder: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    writers = {"default": vx.io.write}
    if hasattr(vx.io, "VortexWriteOptions"):
        compact = vx.io.VortexWriteOptions.compact()
        writers["compact"] = getattr(compact, "write", None) or compact.write_path
    for file in sorted(source_folder.glob("*.json")):
        if file.stem == "assembled":
            continue
        columns = [as_windows(c) if c.field.name == "view_windows" else c for c in sources.load(file)]
        data = vx.array(columns[0].array if file.stem == "bare" else sources.table_of(columns))
        for style, write in writers.items():
            write(data, str(out / f"{file.stem}-{style}.vortex"))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))

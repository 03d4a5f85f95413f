"""Builds a file of the encodings that no release's compressor chooses: assemble.py SOURCES OUT

The payloads come from pcodec and libzstd themselves, and the installed release must read the file back.
"""

import struct
import sys
from pathlib import Path

import container
import numpy as np
import pyarrow as pa
import sources
import vortex as vx
import zstandard
from container import Node, proto
from pcodec import ChunkConfig, DeltaSpec, ModeSpec, PagingSpec
from pcodec.wrapped import FileCompressor

PCO_MODES = {
    "classic": ModeSpec.classic(),
    "intmult": ModeSpec.try_int_mult(1000),
    "floatmult": ModeSpec.try_float_mult(0.01),
    "floatquant": ModeSpec.try_float_quant(13),
    "dict": ModeSpec.try_dict(),
}
PCO_DELTAS = {
    "none": DeltaSpec.no_op(),
    "consecutive": DeltaSpec.try_consecutive(3),
    "lookback": DeltaSpec.try_lookback(),
    "conv1": DeltaSpec.try_conv1(3),
}
FRAME_VALUES = 100


def validity(array: pa.Array) -> list[Node]:
    bits = np.packbits(array.is_valid().to_numpy(False), bitorder="little")
    return [Node("vortex.bool", buffers=[bits.tobytes()])] if array.null_count else []


def primitive(array: pa.Array) -> Node:
    values = array.fill_null(0).to_numpy()
    return Node("vortex.primitive", b"", [values.tobytes()], validity(array), values.itemsize)


def chunked(array: pa.Array) -> Node:
    offsets = [0, 3, 3, 1030, len(array)]
    chunks = [primitive(array[begin:end]) for begin, end in zip(offsets, offsets[1:])]
    return Node("vortex.chunked", children=[primitive(pa.array(offsets, pa.uint64())), *chunks])


def pco_choices(description: bytes, width: int) -> tuple[str, str]:
    """The mode and delta encoding that a chunk really has."""
    bits = int.from_bytes(description, "little")
    dictionary_bits = 28 + 8 * width * (bits >> 4 & (1 << 25) - 1)
    mode_bits = [0, 8 * width, 8 * width, 8, dictionary_bits][bits & 15]
    return list(PCO_MODES)[bits & 15], list(PCO_DELTAS)[bits >> 4 + mode_bits & 15]


def pco(array: pa.Array, mode: str, delta: str) -> Node:
    """Two chunks, whose pages end on a batch, within one, and with the delta encoding's state."""
    values = array.drop_null().to_numpy()
    compressor = FileCompressor()
    metadata, descriptions, pages = proto((1, compressor.write_header())), [], []
    for chunk, sizes in (values[:772], [512, 257, 3]), (values[772:], [len(values) - 772]):
        config = ChunkConfig(8, PCO_MODES[mode], PCO_DELTAS[delta], PagingSpec.exact_page_sizes(sizes))
        encoded = compressor.chunk_compressor(chunk, config)
        descriptions.append(encoded.write_meta())
        pages += [encoded.write_page(page) for page in range(len(sizes))]
        metadata += proto((2, proto(*((1, proto((1, size))) for size in sizes))))
    assert (mode, delta) in (pco_choices(description, values.itemsize) for description in descriptions), "pcodec declined"
    return Node("vortex.pco", metadata, descriptions + pages, validity(array))


def zstd(array: pa.Array, with_dictionary: bool) -> Node:
    if pa.types.is_integer(array.type):
        values = [value.tobytes() for value in array.drop_null().to_numpy()]
    else:
        values = [struct.pack("<I", len(value)) + value for value in array.drop_null().cast(pa.binary()).to_pylist()]
    groups = [values[at : at + FRAME_VALUES] for at in range(0, len(values), FRAME_VALUES)]
    contents = [b"".join(group) for group in groups]
    dictionary = zstandard.train_dictionary(1024, contents) if with_dictionary else None
    buffers = [dictionary.as_bytes()] if dictionary else []
    metadata = proto((1, sum(map(len, buffers))))
    metadata += proto(*((2, proto((1, len(content)), (2, len(group)))) for content, group in zip(contents, groups)))
    buffers += map(zstandard.ZstdCompressor(dict_data=dictionary).compress, contents)
    return Node("vortex.zstd", metadata, buffers, validity(array))


def zstd_buffers(array: pa.Array) -> Node:
    _, views, *data = array.cast(pa.string_view()).buffers()
    buffers = [buffer.to_pybytes() for buffer in (*data, views)]
    metadata = proto((1, b"vortex.varbinview"), *((3, len(buffer)) for buffer in buffers), *((4, 16) for _ in buffers))
    metadata += proto((5, proto((2, b""))), (6, len(array)))
    return Node("vortex.zstd_buffers", metadata, [zstandard.compress(buffer) for buffer in buffers], validity(array))


def encode(name: str, array: pa.Array) -> Node:
    match name.split("_"):
        case ["bytebool"]:
            values = array.fill_null(False).to_numpy(False)
            return Node("vortex.bytebool", buffers=[values.tobytes()], children=validity(array))
        case ["chunked"]:
            return chunked(array)
        case ["pco", mode, delta, *_]:
            return pco(array, mode, delta)
        case ["zstd", "buffers"]:
            return zstd_buffers(array)
        case ["zstd", kind]:
            return zstd(array, kind == "dictionary")
    return primitive(array)


def main(source_folder: Path, out: Path) -> None:
    columns = sources.load(source_folder / "assembled.json")
    table = sources.table_of(columns)
    file = out / "assembled.vortex"
    file.write_bytes(container.file(table.schema, len(table), [encode(c.field.name, c.array) for c in columns]))
    for column in columns:
        read = vx.open(str(file)).to_arrow([column.field.name]).read_all()
        assert sources.same(read[0], column.array), f"Vortex reads other values in {column.field.name}"


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))

"""Wraps encoded arrays in the simplest Vortex file: a struct layout of one flat layout a column."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import flatbuffers
import pyarrow as pa

PTYPES = "uint8 uint16 uint32 uint64 int8 int16 int32 int64 halffloat float double".split()
ALIGNMENT_EXPONENT = 4


@dataclass
class Node:
    encoding: str
    metadata: bytes = b""
    buffers: Sequence[bytes] = ()
    children: Sequence["Node"] = ()
    #: Declared for each of the buffers.
    alignment: int = 1


@dataclass
class Number:
    """An unsigned field of a FlatBuffers table."""

    value: int
    bits: int


@dataclass
class Structs:
    """A FlatBuffers vector of numbers or inline structs."""

    layout: str
    items: list[tuple[int, ...]]


def proto(*fields: tuple[int, int | bytes]) -> bytes:
    def varint(n: int) -> bytes:
        return bytes([n]) if n < 128 else bytes([n & 127 | 128]) + varint(n >> 7)

    return b"".join(
        varint(number << 3) + varint(value) if isinstance(value, int) else varint(number << 3 | 2) + varint(len(value)) + value
        for number, value in fields
    )


def flat(root: tuple[Any, ...]) -> bytes:
    """A FlatBuffer. A tuple is a table, by slot; a list is a vector of tables or strings."""
    builder = flatbuffers.Builder()

    def build(value: Any) -> int:
        match value:
            case str():
                return builder.CreateString(value)
            case bytes():
                return builder.CreateByteVector(value)
            case Structs(layout, items):
                builder.StartVector(struct.calcsize(layout), len(items), 8)
                for byte in reversed(b"".join(struct.pack(layout, *item) for item in items)):
                    builder.PrependUint8(byte)
                return builder.EndVector()
            case list():
                elements = [build(element) for element in value]
                builder.StartVector(4, len(elements), 4)
                for element in reversed(elements):
                    builder.PrependUOffsetTRelative(element)
                return builder.EndVector()
        slots = [slot if slot is None or isinstance(slot, Number) else build(slot) for slot in value]
        builder.StartObject(len(slots))
        for index, slot in enumerate(slots):
            if isinstance(slot, Number):
                getattr(builder, f"PrependUint{slot.bits}Slot")(index, slot.value, 0)
            elif slot is not None:
                builder.PrependUOffsetTRelativeSlot(index, slot, 0)
        return builder.EndObject()

    builder.Finish(build(root))
    return bytes(builder.Output())


def dtype(field: pa.Field) -> tuple[Any, ...]:
    nullable = Number(field.nullable, 8)
    if str(field.type) in PTYPES:
        return Number(3, 8), (Number(PTYPES.index(str(field.type)), 8), nullable)
    return Number({"bool": 2, "string": 5, "binary": 6}[str(field.type)], 8), (nullable,)


def pad(data: bytearray) -> int:
    padding = -len(data) % (1 << ALIGNMENT_EXPONENT)
    data += bytes(padding)
    return padding


def segment(root: Node, encodings: list[str]) -> bytes:
    data = bytearray()
    descriptors: list[tuple[int, ...]] = []

    def describe(node: Node) -> tuple[Any, ...]:
        if node.encoding not in encodings:
            encodings.append(node.encoding)
        numbers: list[tuple[int, ...]] = []
        for buffer in node.buffers:
            numbers.append((len(descriptors),))
            descriptors.append((pad(data), node.alignment.bit_length() - 1, 0, len(buffer)))
            data.extend(buffer)
        children = [describe(child) for child in node.children]
        return Number(encodings.index(node.encoding), 16), node.metadata, children, Structs("<H", numbers)

    tree = flat((describe(root), Structs("<HBBI", descriptors)))
    pad(data)
    return bytes(data) + tree + struct.pack("<I", len(tree))


def file(schema: pa.Schema, rows: int, arrays: list[Node]) -> bytes:
    data = bytearray(b"VTXF")

    def append(part: bytes) -> tuple[int, int]:
        pad(data)
        data.extend(part)
        return len(data) - len(part), len(part)

    def locate(table: tuple[Any, ...]) -> tuple[Number, ...]:
        offset, length = append(flat(table))
        return Number(offset, 64), Number(length, 32), Number(3, 8)

    encodings: list[str] = []
    segments = [(*append(segment(array, encodings)), ALIGNMENT_EXPONENT, 0, 0) for array in arrays]
    columns = [(Number(0, 16), Number(rows, 64), None, None, Structs("<I", [(i,)])) for i in range(len(arrays))]
    postscript = flat(
        (
            locate((Number(7, 8), (schema.names, [dtype(field) for field in schema]))),
            locate((Number(1, 16), Number(rows, 64), None, columns)),
            None,
            locate(([(id_,) for id_ in encodings], [("vortex.flat",), ("vortex.struct",)], Structs("<QIBBH", segments))),
        )
    )
    return bytes(data) + postscript + struct.pack("<HH", 1, len(postscript)) + b"VTXF"

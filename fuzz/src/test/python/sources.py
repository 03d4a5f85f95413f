"""Loads the tables that SourceTable.java generates, and turns them into Arrow."""

import json
import re
import struct
from dataclasses import dataclass
from decimal import Decimal
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

RELEASE = int(version("vortex-data").split(".")[1])
VARIANT = pa.struct([pa.field("metadata", pa.binary(), False), pa.field("value", pa.binary(), False)])
PLAIN_TYPES = {"null": pa.null(), "bool": pa.bool_(), "utf8": pa.utf8(), "binary": pa.binary(), "date": pa.date32()}


@dataclass
class Column:
    field: pa.Field
    array: pa.Array


def load(file: Path) -> list[Column]:
    """The columns of a table that this release can hold."""
    columns = []
    for column in json.loads(file.read_bytes(), parse_float=Decimal):
        if column["since"] <= RELEASE:
            field = parse_field(column["name"], re.findall(r"[\w/]+|[^\w\s]", column["type"])[::-1])
            columns.append(Column(field, to_arrow(field.type, column["values"])))
    return columns


def table_of(columns: list[Column]) -> pa.Table:
    return pa.Table.from_arrays([c.array for c in columns], schema=pa.schema([c.field for c in columns]))


def same(read: pa.ChunkedArray, source: pa.Array) -> bool:
    """Whether the values are equal, in whichever of Arrow's forms the reader chose."""
    read = read.combine_chunks()
    if pa.types.is_floating(source.type):
        bits = pa.from_numpy_dtype(np.dtype(f"u{source.type.byte_width}"))
        return read.view(bits).equals(source.view(bits))
    if pa.types.is_nested(source.type) or source.type in (pa.uuid(), pa.null()):
        return read.to_pylist() == source.to_pylist()
    return read.cast(source.type).equals(source)


def parse_field(name: str, tokens: list[str]) -> pa.Field:
    """Pops one type, as Eddy prints it, off a reversed list of tokens."""
    kind = tokens.pop()
    parts: list[Any] = []
    if tokens and tokens[-1] in "(<{":
        while tokens.pop() not in ")>}":
            if kind == "struct":
                member, _ = tokens.pop(), tokens.pop()
                parts.append(parse_field(member, tokens))
            elif kind == "map":
                parts.append(parse_field("value" if parts else "key", tokens))
            else:
                parts.append(parse_field("item", tokens) if "list" in kind and not parts else tokens.pop())
    nullable = bool(tokens) and tokens[-1] == "?"
    if nullable:
        tokens.pop()
    metadata = {"ARROW:extension:name": "arrow.parquet.variant"} if kind == "variant" else None
    return pa.field(name, arrow_type(kind, parts), nullable or kind == "null", metadata)


def arrow_type(kind: str, parts: list[Any]) -> pa.DataType:
    match kind, parts:
        case "decimal", [precision, scale]:
            return (pa.decimal128 if int(precision) <= 38 else pa.decimal256)(int(precision), int(scale))
        case "date", ["ms"]:
            return pa.date64()
        case "time", [unit]:
            return pa.time32(unit) if unit in ("s", "ms") else pa.time64(unit)
        case "timestamp", _:
            return pa.timestamp(*parts)
        case "list", [element]:
            return pa.list_(element)
        case "fixed_size_list", [element, size]:
            return pa.list_(element, int(size))
        case "map", [key, value]:
            return pa.map_(key, value)
        case "struct", _:
            return pa.struct(parts)
        case "uuid", _:
            return pa.uuid()
        case "variant", _:
            return VARIANT
    return PLAIN_TYPES[kind] if kind in PLAIN_TYPES else pa.from_numpy_dtype(np.dtype(f"{kind[0]}{int(kind[1:]) // 8}"))


def to_arrow(type_: pa.DataType, values: list[Any]) -> pa.Array:
    if pa.types.is_fixed_size_list(type_):
        # Elements that admit no null need a value under a null list too.
        elements = [element for value in values for element in value or [0] * type_.list_size]
        nulls = pa.array([value is None for value in values])
        return pa.FixedSizeListArray.from_arrays(to_arrow(type_.value_type, elements), type=type_, mask=nulls)
    if pa.types.is_integer(type_) or pa.types.is_temporal(type_) or type_ == pa.utf8():
        return pa.array(values, type_)
    return pa.array([to_python(type_, value) for value in values], type_)


def to_python(type_: pa.DataType, value: Any) -> Any:
    if value is None:
        return None
    if type_ == VARIANT:
        return encode_variant(json.loads(value))
    if pa.types.is_floating(type_):
        return np.float16(value) if type_ == pa.float16() else float(value)
    if type_ in (pa.binary(), pa.uuid()):
        return bytes.fromhex(value)
    if pa.types.is_map(type_):
        return [(entry["key"], entry["value"]) for entry in value]
    if pa.types.is_struct(type_):
        return {field.name: to_python(field.type, value[field.name]) for field in type_}
    if isinstance(value, list):
        return [to_python(type_.value_type, element) for element in value]
    return value


def encode_variant(root: Any) -> dict[str, bytes]:
    """Parquet's Variant encoding of a small JSON value, with one-byte counts and offsets."""
    names: list[bytes] = []

    def offsets_and(items: list[bytes]) -> bytes:
        return bytes(sum(map(len, items[:i])) for i in range(len(items) + 1)) + b"".join(items)

    def encode(value: Any) -> bytes:
        match value:
            case None:
                return b"\0"
            case bool():
                return bytes([(1 if value else 2) << 2])
            case int():
                size = next(size for size in (1, 2, 4, 8) if value.bit_length() < 8 * size)
                return bytes([(2 + size.bit_length()) << 2]) + value.to_bytes(size, "little", signed=True)
            case float():
                return struct.pack("<Bd", 7 << 2, value)
            case str():
                text = value.encode()
                return (bytes([len(text) << 2 | 1]) if len(text) < 64 else struct.pack("<BI", 16 << 2, len(text))) + text
            case list():
                return bytes([3, len(value)]) + offsets_and([encode(element) for element in value])
        keys = sorted(value)
        ids = bytes(range(len(names), len(names) + len(keys)))
        names.extend(key.encode() for key in keys)
        return bytes([2, len(keys)]) + ids + offsets_and([encode(value[key]) for key in keys])

    encoded = encode(root)
    return {"metadata": bytes([1, len(names)]) + offsets_and(names), "value": encoded}

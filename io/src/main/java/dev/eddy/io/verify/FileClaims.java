package dev.eddy.io.verify;

import dev.eddy.encodings.scalar.Scalars;
import dev.eddy.encodings.wire.FlatBuffer;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.io.layout.Statistic;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;

/// Parses one column's entry in a file's statistics, as vectors of one row in scratch memory.
final class FileClaims {
  /// The reference cuts longer strings short, and still marks them as exact.
  private static final int MAX_EXACT_BYTES = 60;

  final Map<Statistic, Vector> claims = new EnumMap<>(Statistic.class);
  final Set<Statistic> exact = EnumSet.noneOf(Statistic.class);

  FileClaims(FlatBuffer flat, int entry, Type type, Workspace w) {
    if (type.shape() == Shape.BITS || type.width() > 0) {
      addBound(Statistic.MIN, flat, entry, 0, type, w);
      addBound(Statistic.MAX, flat, entry, 2, type, w);
    }
    addCount(Statistic.NULL_COUNT, flat, entry, 8, w);
    addCount(Statistic.NAN_COUNT, flat, entry, 10, w);
  }

  private void addBound(
      Statistic bound, FlatBuffer flat, int entry, int slot, Type type, Workspace w) {
    int scalar = flat.reference(entry, slot);
    if (scalar != 0) {
      Span bytes = flat.slice(scalar);
      Vector value =
          Scalars.of(type.nullable(), new Proto(bytes)).toVector(type.nullable(), w.reading(bytes));
      claims.put(bound, value);
      if (flat.bool(entry, slot + 1)
          && (type.shape() != Shape.VIEWS || value.byteLength(0) <= MAX_EXACT_BYTES)) {
        exact.add(bound);
      }
    }
  }

  private void addCount(Statistic count, FlatBuffer flat, int entry, int slot, Workspace w) {
    if (flat.has(entry, slot)) {
      Vector value = w.scratch().fixed(Type.U64, 1);
      value.data().setLong(0, flat.unsigned(entry, slot, 8));
      claims.put(count, value);
    }
  }
}

package dev.eddy.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.sort.Order;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// Numbers the distinct values of one column from 0, in the order first seen, and keeps them.
///
/// Null is a value, and so are all NaNs together, and both zeros together. One thread at a time.
final class ValueIds {
  static final int NONE = -1;

  /// For each code of the latest dictionary, its id; then the same for a null code.
  private final KnownIds byCode;

  private final LongIds ids;
  private final VectorBuilder values;
  private final Order order;
  private final long seed = ThreadLocalRandom.current().nextLong();
  private @Nullable Object dictionary;
  private int nullId = NONE;
  private int count;

  ValueIds(MemoryAccount memory, Type type) {
    byCode = new KnownIds(memory);
    ids = new LongIds(memory);
    values = new VectorBuilder(memory, type);
    order = Order.of(type);
  }

  int count() {
    return count;
  }

  /// The id of null, or [#NONE] if there has been none.
  int nullId() {
    return nullId;
  }

  /// The value of each id, until the next change.
  Vector values() {
    return values.vector();
  }

  /// The id of each row, in scratch.
  Rows assign(Vector column, Workspace w) {
    Rows ends = Runs.endsOf(column);
    if (ends != null) {
      return Vectors.expand(assignFlat(column.child(0), w), ends, w);
    }
    Rows codes = codesOf(column, w.scratch());
    if (codes == null) {
      return assignFlat(Vectors.flatten(column, w), w);
    }
    Rows result = byCode.translate(codes, w);
    if (result != null) {
      return result;
    }
    learn(column, codes, w);
    return requireNonNull(byCode.translate(codes, w));
  }

  /// As [#assign], if the column is a dictionary whose codes are all known; or else null.
  @Nullable Rows findKnown(Vector column, Workspace w) {
    Rows codes = codesOf(column, w.scratch());
    return codes == null ? null : byCode.translate(codes, w);
  }

  /// Each row's place in [#byCode]; null unless the column is a dictionary.
  private @Nullable Rows codesOf(Vector column, Scratch scratch) {
    if (column.codes() == null) {
      return null;
    }
    if (column.dictionary() != dictionary) {
      dictionary = column.dictionary();
      byCode.clear();
    }
    byCode.reserve(codeBound(column));
    return codes(column, scratch);
  }

  /// Above each of [#codes].
  static int codeBound(Vector dictionary) {
    return dictionary.child(0).length() + 1;
  }

  /// The codes of a dictionary, with one past its values for a null code.
  static Rows codes(Vector dictionary, Scratch scratch) {
    Rows written = requireNonNull(dictionary.codes());
    return dictionary.validity() == null
        ? written
        : withNullsAs(dictionary.child(0).length(), dictionary, written, scratch);
  }

  private static Rows withNullsAs(int nullCode, Vector column, Rows codes, Scratch scratch) {
    Rows result = scratch.rows(codes.count());
    for (int row = 0; row < codes.count(); row++) {
      result.set(row, column.isNull(row) ? nullCode : codes.get(row));
    }
    return result;
  }

  /// Looks up the value at the first row of each code that is new.
  private void learn(Vector column, Rows codes, Workspace w) {
    Rows firsts = w.scratch().rows(codes.count());
    int found = 0;
    for (int row = 0; row < codes.count(); row++) {
      if (byCode.get(codes.get(row)) == KnownIds.UNKNOWN) {
        // Any id will do to mark it as found.
        byCode.set(codes.get(row), 0);
        firsts.set(found++, row);
      }
    }
    Rows picks = w.scratch().rows(found);
    Mask valid = w.scratch().mask(found);
    for (int i = 0; i < found; i++) {
      picks.set(i, requireNonNull(column.codes()).get(firsts.get(i)));
      valid.put(i, !column.isNull(firsts.get(i)));
    }
    Rows learnt =
        assignFlat(Vectors.take(column.child(0), picks, w).addNulls(valid, w.scratch()), w);
    for (int i = 0; i < found; i++) {
      byCode.set(codes.get(firsts.get(i)), learnt.get(i));
    }
  }

  private Rows assignFlat(Vector column, Workspace w) {
    int rows = column.length();
    Rows result = w.scratch().rows(rows);
    Rows fresh = w.scratch().rows(rows);
    Vector kept = values.vector();
    Span keys = order.hasWholeKeys() ? order.keys(column, w) : null;
    for (int row = 0; row < rows; row++) {
      int id;
      if (column.isNull(row)) {
        nullId = nullId == NONE ? count : nullId;
        id = nullId;
      } else {
        id =
            keys != null
                ? ids.idOf(keys.getLong(8L * row), count)
                : idOfBytes(column, row, kept, fresh);
      }
      if (id == count) {
        fresh.set(count++ - kept.length(), row);
      }
      result.set(row, id);
    }
    fresh.truncate(count - kept.length());
    if (fresh.count() > 0) {
      values.append(Vectors.take(column, fresh, w), 0, fresh.count());
    }
    return result;
  }

  /// A value is filed under its hash, or if another value has that, under the next that is free.
  private int idOfBytes(Vector column, int row, Vector kept, Rows fresh) {
    for (long hash = hash(column, row); ; hash++) {
      int id = ids.idOf(hash, count);
      if (id == count
          || (id < kept.length()
              ? order.same(column, row, kept, id)
              : order.same(column, row, column, fresh.get(id - kept.length())))) {
        return id;
      }
    }
  }

  private long hash(Vector column, int row) {
    boolean views = column.type().shape() == Shape.VIEWS;
    int length = views ? column.byteLength(row) : column.type().width();
    Span bytes = views ? column.byteSpan(row) : column.data();
    long from = views ? column.byteOffset(row) : (long) row * length;
    long hash = seed + length;
    for (int at = 0; at < length; at += 8) {
      hash =
          LongIds.mix(
              hash ^ (bytes.getLongPadded(from + at) & Mask.lowBits(8 * Math.min(8, length - at))));
      hash += seed;
    }
    return hash;
  }

  void release() {
    byCode.release();
    ids.release();
    values.release();
    dictionary = null;
    nullId = NONE;
    count = 0;
  }
}

package dev.eddy.memory.compute;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.DataType;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.memory.vector.Views;
import org.jspecify.annotations.Nullable;

/// Rearranges vectors of any type, which are flat unless a method says otherwise. Results live in
/// scratch memory and may borrow from inputs.
public final class Vectors {
  private static final int UUID_BYTES = 16;

  private Vectors() {}

  /// `count` nulls.
  public static Vector nulls(Type type, int count, Scratch scratch) {
    Vector nulls = scratch.vector(type, count).setValidity(scratch.mask(count).fill(false));
    switch (type.shape()) {
      case NULLS -> {}
      case BITS -> nulls.setBits(scratch.mask(count).fill(false));
      case FIXED, VIEWS -> nulls.setData(zeros((long) count * type.width(), scratch));
      case STRUCT -> {
        for (int i = 0; i < type.fields().size(); i++) {
          nulls.addChild(nulls(type.fields().type(i), count, scratch));
        }
      }
      case LIST ->
          nulls
              .setData(zeros(4L * count, scratch))
              .setSizes(zeros(4L * count, scratch))
              .addChild(nulls(type.element(), 0, scratch));
      case FIXED_LIST ->
          nulls.addChild(
              nulls(
                  type.element(),
                  VectorBuilder.checkLength((long) count * type.listSize()),
                  scratch));
    }
    return nulls;
  }

  private static Span zeros(long bytes, Scratch scratch) {
    Span zeros = scratch.allocate(bytes);
    zeros.fill(0, bytes, 0);
    return zeros;
  }

  /// `vector` itself if it is flat, or else the values that its codes or runs stand for.
  public static Vector flatten(Vector vector, VectorContext w) {
    if (vector.isFlat()) {
      return vector;
    }
    Rows codes = vector.codes();
    Vector values = vector.child(0);
    Vector flat =
        codes == null
            ? expand(values, requireNonNull(vector.runEnds()), w)
            : take(values, codes, w);
    return flat.setType(vector.type()).addNulls(vector.validity(), w.scratch());
  }

  /// Each of `values`, repeated up to its end. There is at least one.
  public static Vector expand(Vector values, Rows ends, VectorContext w) {
    Type type = values.type();
    int count = ends.get(ends.count() - 1);
    if (ends.count() == 1) {
      return repeat(values, count, w);
    }
    if (type.shape() == Shape.FIXED && type.width() <= 8 && values.validity() == null) {
      return w.scratch().vector(type, count).setData(expand(type.width(), values.data(), ends, w));
    }
    Rows numbers = w.scratch().rows(ends.count());
    for (int run = 0; run < numbers.count(); run++) {
      numbers.set(run, run);
    }
    return take(values, expand(numbers, ends, w), w);
  }

  /// As [#expand(Vector, Rows, VectorContext)], for numbers whose base is 0.
  public static Rows expand(Rows numbers, Rows ends, VectorContext w) {
    return w.scratch().rows(expand(4, numbers.distances(), ends, w), ends.get(ends.count() - 1));
  }

  private static Span expand(int width, Span values, Rows ends, VectorContext w) {
    Span out = w.scratch().allocate((long) ends.get(ends.count() - 1) * width + Kernels.SLACK);
    w.kernels().expandRuns(width, values, ends, out);
    return out;
  }

  /// The listed rows of `source`. The bytes of strings and the elements of lists are not copied.
  public static Vector take(Vector source, Rows rows, VectorContext w) {
    Scratch scratch = w.scratch();
    Type type = source.type();
    Vector taken = scratch.vector(type, rows.count());
    Mask valid = source.validity();
    taken.setValidity(valid == null ? null : takeValidity(valid, source.length(), rows, w));
    switch (type.shape()) {
      case NULLS -> {}
      case BITS -> taken.setBits(takeBits(source.bits().words(), 0, rows, scratch));
      case FIXED, VIEWS ->
          taken
              .setData(lookup(type.width(), source.data(), source.length(), rows, w))
              .addBuffers(source);
      case STRUCT -> {
        for (int i = 0; i < type.fields().size(); i++) {
          taken.addChild(take(source.child(i), rows, w));
        }
      }
      case LIST ->
          taken
              .setData(lookup(4, source.data(), source.length(), rows, w))
              .setSizes(lookup(4, source.sizes(), source.length(), rows, w))
              .addChild(source.child(0));
      case FIXED_LIST ->
          taken.addChild(take(source.child(0), ElementRows.of(rows, type.listSize(), scratch), w));
    }
    return taken;
  }

  /// As [#take], from a vector of any form. A dictionary stays one.
  public static Vector takeUnexpanded(Vector source, Rows rows, VectorContext w) {
    Rows codes = source.codes();
    if (codes == null) {
      return take(flatten(source, w), rows, w);
    }
    Scratch scratch = w.scratch();
    Vector picks =
        scratch
            .vector(Type.I32, codes.count())
            .setData(codes.distances())
            .setValidity(source.validity());
    Vector taken = take(picks, rows, w);
    return scratch
        .vector(source.type(), rows.count())
        .setValidity(taken.validity())
        .setDictionary(
            scratch.shift(scratch.rows(taken.data(), rows.count()), codes.base()),
            source.child(0),
            requireNonNull(source.dictionary()));
  }

  /// A set bit for each row of a flat or dictionary vector that is not null; null if none is.
  public static @Nullable Mask validity(Vector vector, VectorContext w) {
    Rows codes = vector.codes();
    Mask ofValues = codes == null ? null : vector.child(0).validity();
    if (codes == null || ofValues == null) {
      return vector.validity();
    }
    Mask valid = takeValidity(ofValues, vector.child(0).length(), codes, w);
    Mask own = vector.validity();
    if (own != null) {
      valid.and(own);
    }
    return valid;
  }

  /// A dictionary seldom has more than one null, and a comparison then finds the rows that pick it.
  private static Mask takeValidity(Mask valid, int size, Rows rows, VectorContext w) {
    if (size > rows.count() || valid.count(0, size) != size - 1) {
      return takeBits(valid.words(), 0, rows, w.scratch());
    }
    int word = 0;
    while (valid.word(word) == -1L) {
      word++;
    }
    long nullRow = 64L * word + Long.numberOfTrailingZeros(~valid.word(word));
    Mask others = w.scratch().mask(rows.count()).fill(true);
    w.kernels().match(4, rows.distances(), false, nullRow + 1 - rows.base(), 0xFFFF_FFFEL, others);
    return others;
  }

  /// The listed entries of a table of `size` values.
  public static Span lookup(int width, Span table, int size, Rows rows, VectorContext w) {
    Span out = w.scratch().allocate((long) rows.count() * width);
    w.kernels().lookup(width, table, size, rows, out, w.scratch());
    return out;
  }

  /// The listed bits of a bitmap whose row 0 is bit `offset`.
  public static Mask takeBits(Span bitmap, int offset, Rows rows, Scratch scratch) {
    Mask bits = scratch.mask(rows.count());
    for (int start = 0; start < rows.count(); start += 64) {
      long word = 0;
      for (int i = 0, count = Math.min(64, rows.count() - start); i < count; i++) {
        long bit = (long) offset + rows.get(start + i);
        word |= (bitmap.getByte(bit >>> 3) >>> (bit & 7) & 1L) << i;
      }
      bits.setWord(start >>> 6, word);
    }
    return bits;
  }

  /// Row 0 of `source`, `count` times.
  public static Vector repeat(Vector source, int count, VectorContext w) {
    Scratch scratch = w.scratch();
    Type type = source.type();
    if (source.isNull(0) || count == 0) {
      return nulls(type, count, scratch);
    }
    if (type.shape() == Shape.BITS) {
      return scratch.vector(type, count).setBits(scratch.mask(count).fill(source.bits().get(0)));
    }
    if (type.width() == 0) {
      return take(source, scratch.rows(zeros(4L * count, scratch), count), w);
    }
    Vector repeated = scratch.fixed(type, count).addBuffers(source);
    repeated.data().copyFrom(0, source.data(), 0, type.width());
    repeated.data().repeat(0, type.width(), (long) count * type.width());
    return repeated;
  }

  /// The rows of `source` whose bit is set in `mask`, which `rows` lists too. There is at least
  /// one. A dictionary stays one, and so do runs.
  public static Vector compact(Vector source, Mask mask, Rows rows, VectorContext w) {
    Scratch scratch = w.scratch();
    Type type = source.type();
    // Compacting costs the same for every row, kept or not.
    boolean few = 3L * rows.count() < mask.length();
    if (source.isFlat() && (few || type.shape() != Shape.FIXED || type.width() > 8)) {
      return take(source, rows, w);
    }
    Mask valid = source.validity();
    Vector kept =
        scratch
            .vector(type, rows.count())
            .setValidity(valid == null ? null : takeBits(valid.words(), 0, rows, scratch));
    Rows codes = source.codes();
    Rows ends = source.runEnds();
    if (codes != null) {
      Rows picked =
          scratch.rows(compact(4, codes.distances(), mask, rows.count(), w), rows.count());
      return kept.setDictionary(
          scratch.shift(picked, codes.base()),
          source.child(0),
          requireNonNull(source.dictionary()));
    }
    return ends == null
        ? kept.setData(compact(type.width(), source.data(), mask, rows.count(), w))
        : compactRuns(source.child(0), ends, mask, kept, w);
  }

  private static Span compact(int width, Span values, Mask mask, int count, VectorContext w) {
    Span out = w.scratch().allocate((long) count * width + Kernels.SLACK);
    w.kernels().compact(width, values, mask, out);
    return out;
  }

  private static Vector compactRuns(
      Vector values, Rows ends, Mask mask, Vector into, VectorContext w) {
    Rows survivors = w.scratch().rows(ends.count());
    Rows keptEnds = w.scratch().rows(ends.count());
    int runs = 0;
    for (int run = 0, start = 0, total = 0; run < ends.count(); start = ends.get(run++)) {
      int length = mask.count(start, ends.get(run));
      total += length;
      survivors.set(runs, run);
      keptEnds.set(runs, total);
      runs += length > 0 ? 1 : 0;
    }
    survivors.truncate(runs);
    keptEnds.truncate(runs);
    return into.setRuns(keptEnds, take(values, survivors, w));
  }

  /// Strings that lie end to end in `bytes`, which has the spare bytes that [Views#cut] needs.
  public static Vector strings(Type type, Span bytes, Rows lengths, Scratch scratch) {
    Vector strings = scratch.fixed(type, lengths.count()).addBuffer(bytes);
    Views.cut(strings.data(), bytes, lengths);
    return strings;
  }

  /// Where a kernel should write a fixed-width vector's new values: over the old ones if it may.
  public static Span targetFor(Vector vector, Scratch scratch) {
    return vector.data().isWritable()
        ? vector.data()
        : scratch.allocate((long) vector.length() * vector.type().width());
  }

  /// Makes the values of a fixed-width vector safe to overwrite, and returns them.
  public static Span ownData(Vector vector, Scratch scratch) {
    Span owned = targetFor(vector, scratch);
    if (owned != vector.data()) {
      owned.copyFrom(0, vector.data(), 0, owned.length());
      vector.setData(owned);
    }
    return owned;
  }

  /// Turns a vector of an extension's storage into one of the extension `type`.
  public static Vector fromStorage(Type type, Vector storage, Scratch scratch) {
    if (type.kind() != DataType.Kind.UUID || storage.type().shape() == Shape.VIEWS) {
      return storage.setType(type);
    }
    Span bytes = storage.child(0).data();
    Vector uuids =
        scratch.fixed(type, storage.length()).setValidity(storage.validity()).addBuffer(bytes);
    for (int row = 0; row < storage.length(); row++) {
      Views.set(uuids.data(), row, bytes, 0, (long) UUID_BYTES * row, UUID_BYTES);
    }
    return uuids;
  }
}

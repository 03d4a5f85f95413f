package dev.eddy.exec.fetch;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.DataType.Kind;
import dev.eddy.error.BadQueryException;
import dev.eddy.io.index.KeyBuffer;
import dev.eddy.io.index.KeyFormat;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.Utf8;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.number.MutableInteger;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.text.ValueText;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.term.Literals;
import dev.eddy.table.index.KeyColumns;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// The keys that one cursor is to look up, copied off-heap. Each value is for the key's next
/// column, and one that is refused changes nothing. One thread at a time.
public final class KeyList {
  private static final int UUID_BYTES = 16;

  private final KeyColumns columns;
  private final KeyBuffer keys;

  /// Null for a column that is not a number or a time.
  private final @Nullable FixedPoint[] scales;

  private final MutableInteger number = new MutableInteger();
  private final Span wide = new Span();

  public KeyList(KeyColumns columns, List<Type> types, MemoryAccount memory) {
    this.columns = columns;
    keys = new KeyBuffer(new KeyFormat(types), memory);
    scales = new FixedPoint[types.size()];
    for (int i = 0; i < scales.length; i++) {
      scales[i] = FixedPoint.isExact(types.get(i)) ? new FixedPoint(types.get(i)) : null;
    }
  }

  /// The keys, which the caller may also add to.
  public KeyBuffer buffer() {
    return keys;
  }

  /// @throws BadQueryException if the last key lacks some of its values
  public KeyBuffer completed() {
    if (keys.column() != 0) {
      throw new BadQueryException(
          "the last key has no value for %s: each key of %s takes %d values"
              .formatted(columns.path(keys.column()), columns, columns.size()));
    }
    return keys;
  }

  public void clear() {
    keys.clear();
  }

  /// That of the column whose value is added next.
  public Type type() {
    return keys.format().type(keys.column());
  }

  public void add(long key) {
    require(type().isInteger(), "an integer");
    keys.addLong(key);
  }

  public void add(CharSequence key) {
    if (type().kind() == Kind.UUID) {
      if (!ValueText.isUuid(key)) {
        throw refused(Sql.brief(Sql.text(key.toString())) + ", which is not a valid uuid");
      }
      add(ValueText.uuidHalf(key, 0), ValueText.uuidHalf(key, 1));
      return;
    }
    require(type().kind() == Kind.UTF8, "text");
    long end = Utf8.encode(key, keys.room(Utf8.roomFor(key)), keys.end());
    require(end >= 0, "half of a surrogate pair, which UTF-8 cannot encode");
    keys.addWritten((int) (end - keys.end()));
  }

  /// Adds UTF-8 text, the bytes of a binary key, or the 16 bytes of a UUID.
  public void add(MemorySegment source, long offset, int length) {
    require(type().shape() == Shape.VIEWS, "bytes");
    require(type().kind() != Kind.UUID || length == UUID_BYTES, "other than 16 bytes");
    Objects.checkFromIndexSize(offset, length, source.byteSize());
    keys.room(length).copyFrom(keys.end(), source, offset, length);
    keys.addWritten(length);
  }

  public void add(long high, long low) {
    require(type().kind() == Kind.UUID, "a uuid. Add the columns of a key one at a time");
    Span out = keys.room(UUID_BYTES);
    out.setLong(keys.end(), Long.reverseBytes(high));
    out.setLong(keys.end() + 8, Long.reverseBytes(low));
    keys.addWritten(UUID_BYTES);
  }

  public void addDecimal(long unscaled, int scale) {
    require(type().kind() == Kind.DECIMAL, "a decimal");
    require(Math.abs((long) scale) <= Literals.MAX_DIGITS, "of so large a scale");
    number.set(unscaled);
    addNumber(scale);
  }

  /// It allocates.
  public void addDecimal(BigDecimal value) {
    require(type().kind() == Kind.DECIMAL, "a decimal");
    addExact(value);
  }

  /// For a column of integers or decimals; or of dates or times, given seconds. It allocates.
  public void addExact(BigDecimal value) {
    number.set(Literals.checked(value).unscaledValue());
    addNumber(value.scale());
  }

  /// @param kind a date, a time or a timestamp
  public void addTemporal(Kind kind, long count, TimeUnit unit) {
    require(
        type().kind() == kind,
        kind == Kind.DATE ? "a date" : kind == Kind.TIME ? "a time" : "a timestamp");
    number.set(count).multiplyAdd((int) Math.max(1, unit.toSeconds(1)), 0);
    addNumber(FixedPoint.scaleOf(unit));
  }

  /// A number that the column cannot hold exactly is no row's key.
  private void addNumber(int scale) {
    FixedPoint stored = requireNonNull(scales[keys.column()]);
    int width = type().width();
    if (!number.shiftDigits(stored.scale - scale)
        || number.divide(stored.step) != 0
        || !stored.contains(number)) {
      keys.addVoid();
    } else if (width <= Long.BYTES) {
      keys.addLong(number.longValue());
    } else {
      number.store(wide.wrap(keys.room(width), keys.end(), width), width, 0);
      keys.addWritten(width);
    }
  }

  private void require(boolean suits, String given) {
    if (!suits) {
      throw refused(given);
    }
  }

  public BadQueryException refused(String given) {
    String remedy =
        switch (type().kind()) {
          case DECIMAL -> ". Use addDecimalKey";
          case DATE -> ". Use addDateKey";
          case TIME -> ". Use addTimeKey";
          case TIMESTAMP -> ". Use addTimestampKey";
          default -> "";
        };
    return new BadQueryException(
        "a key of %s (%s) cannot be %s%s"
            .formatted(columns.path(keys.column()), TypeNames.of(type()), given, remedy));
  }

  /// Empties it, and gives its memory back.
  public void release() {
    keys.release();
  }
}

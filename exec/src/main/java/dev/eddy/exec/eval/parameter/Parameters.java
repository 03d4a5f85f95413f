package dev.eddy.exec.eval.parameter;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.DataType.Kind;
import dev.eddy.error.BadQueryException;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.Utf8;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.text.AsciiText;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.text.ValueText;
import dev.eddy.memory.time.JavaTimes;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import dev.eddy.plan.term.Family;
import dev.eddy.plan.term.Literals;
import dev.eddy.plan.term.ParameterInfo;
import dev.eddy.table.TypeAdvice;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// The values of one cursor's parameters. One thread at a time.
///
/// Setters copy their values, which take effect at the next [#commit] and then stay bound. It also
/// keeps track of the off-heap memory of every predicate and evaluator made with it.
public final class Parameters {
  private static final ValueLayout F32 =
      ValueLayout.JAVA_FLOAT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
  private static final ValueLayout F64 =
      ValueLayout.JAVA_DOUBLE_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  private final MemoryAccount memory;
  private final Slot[] slots;

  /// Where bytes are checked, so that a refused value leaves the old one in place.
  private final GrowableBuffer staging;

  private final AsciiText stagedText;
  private final Vector givenFloats = new Vector();
  private final Vector stagedFloats = new Vector();
  private final List<Runnable> releases = new ArrayList<>();

  /// The parameters that this is a view of, or else itself.
  private final Parameters owner;

  private long version;
  private long executions;
  private TypeAdvice advice = TypeAdvice.NONE;

  private static final class Slot {
    final ParameterInfo info;
    final Family family;
    final Scalar pending = new Scalar();
    final Scalar current = new Scalar();
    final GrowableBuffer pendingBytes;
    final GrowableBuffer currentBytes;
    final @Nullable ListParameter list;

    /// The length of a sample, if this is a list of floats of no fixed size.
    volatile int sampleLength;

    boolean bound;
    boolean changed;

    Slot(ParameterInfo info, MemoryAccount memory) {
      this.info = info;
      family = Family.of(info.type());
      pendingBytes = new GrowableBuffer(memory);
      currentBytes = new GrowableBuffer(memory);
      list = info.isList() ? new ListParameter(info.type(), memory) : null;
    }

    /// The value for a setter to overwrite.
    Scalar next() {
      bound = true;
      changed = true;
      return pending;
    }
  }

  public Parameters(List<ParameterInfo> parameters, MemoryAccount memory) {
    this.memory = memory;
    slots = parameters.stream().map(info -> new Slot(info, memory)).toArray(Slot[]::new);
    staging = new GrowableBuffer(memory);
    stagedText = new AsciiText();
    owner = this;
  }

  private Parameters(Parameters owner) {
    this.owner = owner;
    memory = owner.memory;
    slots = owner.slots;
    staging = owner.staging;
    stagedText = owner.stagedText;
  }

  /// Shows the same values. Releasing it frees only the predicates and evaluators made with it.
  public Parameters view() {
    return new Parameters(owner);
  }

  /// Returns this, or throws unless a parameter is a list or a single value as `list` says.
  public Parameters expect(int index, boolean list) {
    Slot slot = slot(index);
    if (slot.info.isList() != list) {
      throw refused(slot, list ? "is not a list. Use " + setters(slot) : "is a list. Use inList");
    }
    return this;
  }

  public ParameterInfo info(int index) {
    return slot(index).info;
  }

  /// The error for a value that a parameter cannot take.
  public BadQueryException refusal(int index, String problem) {
    return refused(slot(index), problem);
  }

  /// Has no execution start until the parameter has been set again.
  public void unbind(int index) {
    Slot slot = slots[index];
    slot.bound = false;
    if (slot.list != null) {
      slot.list.clear();
    }
  }

  /// Empties a list.
  public void clearList(int index) {
    slots[index].next();
    requireNonNull(slots[index].list).clear();
  }

  /// Adds to a list the value that a setter has just been given for it.
  public void addToList(int index) {
    requireNonNull(slots[index].list).add(slots[index].pending);
  }

  /// Sets a parameter to a copy of a row of its own type; given no vector, to some harmless value.
  public void setSample(int index, @Nullable Vector values, int row) {
    Slot slot = slots[index];
    if (values != null) {
      slot.next().copy(new Scalar().load(values, row), slot.pendingBytes);
    } else if (FixedPoint.isExact(slot.info.type()) || slot.info.type().isFloat()) {
      slot.next().setExact(0).set(1);
    } else if (slot.family == Family.NESTED) {
      Type type = slot.info.type();
      Vector ones =
          stageFloats(slot, type.shape() == Shape.LIST ? slot.sampleLength : type.listSize());
      for (int i = 0; i < ones.length(); i++) {
        Doubles.store(1, ones, i);
      }
      keepStaged(slot, ones.length() * ones.type().width());
    } else {
      slot.next().setNull();
    }
  }

  /// Has later samples of a list of floats be as long as the lists that it has met. Any thread may
  /// call this.
  public void setSampleLength(int index, int length) {
    slots[index].sampleLength = length;
  }

  public void setNull(int index) {
    slot(index).next().setNull();
  }

  public void setBoolean(int index, boolean value) {
    slot(index, Family.BOOL, "setBoolean").next().setExact(0).set(value ? 1 : 0);
  }

  public void setLong(int index, long value) {
    plainNumber(index, "setLong").next().setExact(0).set(value);
  }

  public void setDouble(int index, double value) {
    plainNumber(index, "setDouble").next().setFloat(value);
  }

  public void setDecimal(int index, long unscaled, int scale) {
    Slot slot = slot(index, Family.NUMBER, "setDecimal");
    if (Math.abs((long) scale) > Literals.MAX_DIGITS) {
      throw refused(
          slot, "cannot have a scale of " + scale + ": the limit is " + Literals.MAX_DIGITS);
    }
    slot.next().setExact(scale).set(unscaled);
  }

  /// Unlike the other setters, this one allocates.
  public void setDecimal(int index, BigDecimal value) {
    BigInteger unscaled = Literals.checked(value).unscaledValue();
    slot(index, Family.NUMBER, "setDecimal").next().setExact(value.scale()).set(unscaled);
  }

  public void setDate(int index, long epochDay) {
    setSeconds(slot(index, Family.INSTANT, "setDate"), epochDay, TimeUnit.DAYS);
  }

  public void setTime(int index, long sinceMidnight, TimeUnit unit) {
    setSeconds(slot(index, Family.TIME, "setTime"), sinceMidnight, unit);
  }

  public void setTimestamp(int index, long sinceEpoch, TimeUnit unit) {
    setSeconds(slot(index, Family.INSTANT, "setTimestamp"), sinceEpoch, unit);
  }

  /// Allocates.
  public void setInstant(int index, Instant value) {
    BigDecimal seconds = JavaTimes.seconds(value);
    slot(index, Family.INSTANT, "setTimestamp")
        .next()
        .setExact(seconds.scale())
        .set(seconds.unscaledValue());
  }

  private static void setSeconds(Slot slot, long count, TimeUnit unit) {
    int step = (int) Math.max(1, unit.toSeconds(1));
    slot.next().setExact(FixedPoint.scaleOf(unit)).set(count).multiplyAdd(step, 0);
  }

  public void setUuid(int index, long high, long low) {
    Slot slot = slot(index, Family.UUID, "setUuid");
    Span bytes = staging.reserve(16);
    bytes.setLong(0, Long.reverseBytes(high));
    bytes.setLong(8, Long.reverseBytes(low));
    keepStaged(slot, 16);
  }

  /// Sets text, or a UUID from its text.
  public void setString(int index, CharSequence value) {
    if (slot(index).family == Family.UUID) {
      if (!ValueText.isUuid(value)) {
        throw refused(
            slot(index),
            "cannot be " + Sql.brief(Sql.text(value.toString())) + ", which is not a valid uuid");
      }
      setUuid(index, ValueText.uuidHalf(value, 0), ValueText.uuidHalf(value, 1));
      return;
    }
    Slot slot = slot(index, Family.TEXT, "setString");
    long length = Utf8.encode(value, staging.reserve(Utf8.roomFor(value)), 0);
    if (length < 0) {
      throw refused(slot, "cannot hold half of a surrogate pair, which UTF-8 cannot encode");
    }
    keepStaged(slot, (int) Views.checkBufferSize(length));
  }

  /// Sets text, or a UUID from its text, from UTF-8 bytes in any kind of segment.
  public void setString(int index, MemorySegment utf8, long offset, int length) {
    Span bytes = stage(utf8, offset, length);
    if (slot(index).family == Family.UUID) {
      setString(index, stagedText.wrap(bytes, 0, length));
      return;
    }
    Slot slot = slot(index, Family.TEXT, "setString");
    if (!Utf8.isValid(bytes, 0, length)) {
      throw refused(slot, "was given bytes that are not valid UTF-8");
    }
    keepStaged(slot, length);
  }

  public void setBytes(int index, MemorySegment bytes, long offset, int length) {
    Slot slot = slot(index, Family.BINARY, "setBytes");
    stage(bytes, offset, length);
    keepStaged(slot, length);
  }

  public void setBytes(int index, byte[] bytes) {
    Slot slot = slot(index, Family.BINARY, "setBytes");
    staging.reserve(bytes.length).copyFrom(0, bytes, 0, bytes.length);
    keepStaged(slot, bytes.length);
  }

  public void setFloats(int index, float[] values) {
    Span bytes = staging.reserve(4L * values.length);
    MemorySegment.copy(values, 0, bytes.segment(), F32, bytes.offset(), values.length);
    keepFloats(slot(index, Family.NESTED, "setFloats"), Type.F32, values.length);
  }

  public void setFloats(int index, MemorySegment values, long offset, int count) {
    stage(values, offset, Math.multiplyExact(4, count));
    keepFloats(slot(index, Family.NESTED, "setFloats"), Type.F32, count);
  }

  public void setDoubles(int index, double[] values) {
    Span bytes = staging.reserve(8L * values.length);
    MemorySegment.copy(values, 0, bytes.segment(), F64, bytes.offset(), values.length);
    keepFloats(slot(index, Family.NESTED, "setDoubles"), Type.F64, values.length);
  }

  public void setDoubles(int index, MemorySegment values, long offset, int count) {
    stage(values, offset, Math.multiplyExact(8, count));
    keepFloats(slot(index, Family.NESTED, "setDoubles"), Type.F64, count);
  }

  /// Keeps `count` staged floats of type `given`, as the slot's own type of element.
  private void keepFloats(Slot slot, Type given, int count) {
    Type type = slot.info.type();
    if (type.shape() == Shape.FIXED_LIST && count != type.listSize()) {
      throw refused(slot, "needs " + type.listSize() + " values, but was given " + count);
    }
    Type element = slot.family == Family.NULL ? given : type.element();
    if (element.width() != given.width()) {
      Vector kept = stageFloats(slot, count);
      givenFloats.reset(given, count).setData(kept.data());
      // Both lie in the same bytes, so wider values are written from the last to the first.
      boolean widens = element.width() > given.width();
      for (int done = 0; done < count; done++) {
        int i = widens ? count - 1 - done : done;
        double value = givenFloats.doubleAt(i);
        if (!Doubles.store(value, kept, i)) {
          throw refused(slot, "cannot hold " + value);
        }
      }
    }
    keepStaged(slot, Math.multiplyExact(count, element.width()));
  }

  /// A view of the staged bytes as `count` elements of a list.
  private Vector stageFloats(Slot slot, int count) {
    Type element = slot.info.type().element();
    return stagedFloats
        .reset(element, count)
        .setData(staging.reserve((long) count * element.width()));
  }

  private Span stage(MemorySegment source, long offset, int length) {
    Objects.checkFromIndexSize(offset, length, source.byteSize());
    Span bytes = staging.reserve(length);
    bytes.copyFrom(0, source, offset, length);
    return bytes;
  }

  private void keepStaged(Slot slot, int length) {
    // Reserving comes first, so that a full pool leaves the slot as it was.
    slot.pendingBytes.reserve(length);
    slot.next().copyBytes(staging.span(), length, slot.pendingBytes);
  }

  /// Puts the values set so far into effect. Call it at the start of each execution.
  ///
  /// @throws BadQueryException if a parameter has no value
  public void commit() {
    for (Slot slot : slots) {
      if (!slot.bound) {
        throw refused(
            slot,
            "has no value. Call "
                + (slot.list != null ? "inList" : setters(slot))
                + " before executing");
      }
    }
    executions++;
    long next = version + 1;
    for (Slot slot : slots) {
      if (slot.changed && slot.list != null) {
        version = next;
        slot.list.commit();
      } else if (slot.changed && !slot.current.isSame(slot.pending)) {
        version = next;
        slot.current.copy(slot.pending, slot.currentBytes);
      }
      slot.changed = false;
    }
  }

  /// A number that changes whenever a commit changes a value.
  public long version() {
    return owner.version;
  }

  /// How many times the values have been committed, which each execution does once.
  public long executions() {
    return owner.executions;
  }

  /// Forgets every value, and frees all off-heap memory, that of predicates and evaluators too.
  public synchronized void release() {
    for (int i = 0; i < releases.size(); i++) {
      releases.get(i).run();
    }
    if (owner != this) {
      return;
    }
    for (Slot slot : slots) {
      slot.bound = false;
      slot.pending.setNull();
      slot.current.setNull();
      slot.pendingBytes.release();
      slot.currentBytes.release();
      if (slot.list != null) {
        slot.list.release();
      }
    }
    staging.release();
    version++;
  }

  /// Null unless the parameter is a list.
  public @Nullable ListParameter list(int index) {
    return slots[index].list;
  }

  /// The value in effect: always the same object.
  public Scalar value(int index) {
    return slots[index].current;
  }

  public MemoryAccount memory() {
    return memory;
  }

  public synchronized void onRelease(Runnable release) {
    releases.add(release);
  }

  private Slot slot(int index) {
    if (index < 0 || index >= slots.length) {
      throw new BadQueryException(
          "there is no parameter "
              + index
              + ": the query has "
              + slots.length
              + ", counted from 0");
    }
    return slots[index];
  }

  private Slot slot(int index, Family family, String setter) {
    Slot slot = slot(index);
    if (slot.family != family && slot.family != Family.NULL) {
      throw wrongSetter(slot, setter);
    }
    return slot;
  }

  /// Refuses decimals: a long might be meant as unscaled, and a double is seldom the number meant.
  private Slot plainNumber(int index, String setter) {
    Slot slot = slot(index, Family.NUMBER, setter);
    if (slot.info.type().kind() == Kind.DECIMAL) {
      throw wrongSetter(slot, setter);
    }
    return slot;
  }

  /// Sets the advice to add to the error when a setter does not suit its parameter's type.
  public void advise(TypeAdvice tables) {
    advice = tables;
  }

  private BadQueryException wrongSetter(Slot slot, String setter) {
    String problem = "cannot be set by " + setter + ". Use " + setters(slot);
    return new BadQueryException(advice.addTo(describe(slot) + " " + problem));
  }

  private static BadQueryException refused(Slot slot, String problem) {
    return new BadQueryException(describe(slot) + " " + problem);
  }

  private static String describe(Slot slot) {
    ParameterInfo info = slot.info;
    String type = slot.family == Family.NULL ? "any type" : TypeNames.inCast(info.type());
    String context = info.context().isEmpty() ? "" : ", " + info.context();
    return "parameter " + info.index() + " (" + type + context + ")";
  }

  private static String setters(Slot slot) {
    return switch (slot.info.type().kind()) {
      case BOOL -> "setBoolean";
      case F16, F32, F64 -> "setDouble";
      case DECIMAL -> "setDecimal";
      case UTF8 -> "setString";
      case BINARY -> "setBytes";
      case UUID -> "setUuid or setString";
      case DATE -> "setDate";
      case TIME -> "setTime";
      case TIMESTAMP -> "setTimestamp";
      case LIST, FIXED_SIZE_LIST -> "setFloats or setDoubles";
      case NULL -> "any setter";
      default -> "setLong";
    };
  }
}

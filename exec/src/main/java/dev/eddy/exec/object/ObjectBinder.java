package dev.eddy.exec.object;

import dev.eddy.data.DataType.Kind;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.exec.fetch.KeyList;
import dev.eddy.memory.time.JavaTimes;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.term.Family;
import dev.eddy.plan.term.ParameterInfo;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalTime;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Binds Java objects as parameters and keys, through the setter that suits each. For the thread
/// that is inside the cursor's guard.
public final class ObjectBinder {
  private ObjectBinder() {}

  /// A parameter that is a list takes a collection or an array.
  public static void set(Parameters parameters, int index, @Nullable Object given) {
    ParameterInfo info = parameters.info(index);
    Object value = JavaValues.unwrap(given);
    if (!info.isList()) {
      setOne(parameters, info, value);
      return;
    }
    @Nullable Object[] elements = value == null ? null : JavaValues.elementsOf(value);
    if (elements == null) {
      throw parameters.refusal(index, "is a list, and takes a collection or an array");
    }
    parameters.clearList(index);
    try {
      for (Object element : elements) {
        Object plain = JavaValues.unwrap(element);
        if (plain == null) {
          throw parameters.refusal(index, "is a list, and takes no null");
        }
        setOne(parameters, info, plain);
        parameters.addToList(index);
      }
    } catch (RuntimeException e) {
      // Half a list would give a wrong answer.
      parameters.unbind(index);
      throw e;
    }
  }

  private static void setOne(Parameters parameters, ParameterInfo info, @Nullable Object value) {
    if (value == null) {
      parameters.setNull(info.index());
    } else if (!trySet(parameters, info.index(), info.type(), value)) {
      throw parameters.refusal(info.index(), "cannot be this " + value.getClass().getSimpleName());
    }
  }

  private static boolean trySet(Parameters parameters, int index, Type type, Object value) {
    Family family = Family.of(type);
    boolean any = family == Family.NULL;
    switch (value) {
      case Number number when any || family == Family.NUMBER -> {
        return trySetNumber(parameters, index, type, number);
      }
      case Boolean flag when any || family == Family.BOOL -> parameters.setBoolean(index, flag);
      case CharSequence text when any || family == Family.TEXT || family == Family.UUID ->
          parameters.setString(index, text);
      case byte[] bytes when any || family == Family.BINARY -> parameters.setBytes(index, bytes);
      case UUID id when any || family == Family.UUID ->
          parameters.setUuid(index, id.getMostSignificantBits(), id.getLeastSignificantBits());
      case LocalTime time when any || family == Family.TIME ->
          parameters.setTime(index, time.toNanoOfDay(), TimeUnit.NANOSECONDS);
      default -> {
        Instant instant = JavaTimes.instantOf(value, type);
        if (instant == null || !(any || family == Family.INSTANT)) {
          return family == Family.NESTED && trySetNumbers(parameters, index, value);
        }
        parameters.setInstant(index, instant);
      }
    }
    return true;
  }

  private static boolean trySetNumber(Parameters parameters, int index, Type type, Number number) {
    if (JavaValues.isFloat(number) && type.kind() != Kind.DECIMAL) {
      parameters.setDouble(index, number.doubleValue());
      return true;
    }
    BigDecimal exact = JavaValues.decimalOf(number);
    if (exact != null) {
      parameters.setDecimal(index, exact);
    }
    return exact != null;
  }

  private static boolean trySetNumbers(Parameters parameters, int index, Object value) {
    @Nullable Object[] elements = JavaValues.elementsOf(value);
    if (elements == null) {
      return false;
    }
    double[] numbers = new double[elements.length];
    for (int i = 0; i < numbers.length; i++) {
      if (!(elements[i] instanceof Number number)) {
        return false;
      }
      numbers[i] = number.doubleValue();
    }
    parameters.setDoubles(index, numbers);
    return true;
  }

  /// Adds the value of the next column of a key.
  public static void addKey(KeyList keys, @Nullable Object given) {
    Type type = keys.type();
    Object value = JavaValues.unwrap(given);
    switch (value) {
      case null -> throw keys.refused("null");
      case CharSequence text -> keys.add(text);
      case byte[] bytes -> keys.add(MemorySegment.ofArray(bytes), 0, bytes.length);
      case UUID id -> keys.add(id.getMostSignificantBits(), id.getLeastSignificantBits());
      case LocalTime time -> keys.addTemporal(Kind.TIME, time.toNanoOfDay(), TimeUnit.NANOSECONDS);
      default -> {
        BigDecimal number = JavaValues.decimalOf(value);
        Instant instant = JavaTimes.instantOf(value, type);
        if (number != null && (type.isInteger() || type.kind() == Kind.DECIMAL)) {
          keys.addExact(number);
        } else if (instant != null && Family.of(type) == Family.INSTANT) {
          keys.addExact(JavaTimes.seconds(instant));
        } else {
          throw keys.refused("this " + value.getClass().getSimpleName());
        }
      }
    }
  }
}

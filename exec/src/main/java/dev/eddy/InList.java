package dev.eddy;

import dev.eddy.exec.engine.CursorDriver.Call;
import dev.eddy.exec.engine.CursorHandle;
import dev.eddy.exec.eval.parameter.Parameters;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.util.concurrent.TimeUnit;

/// The values of a cursor's `IN ?` parameter, for the thread that drives the cursor.
///
/// Each method takes what the cursor's setter of the same type does, and like it makes no garbage.
/// Values are copied, may repeat, stay until [#clear], and take effect at the next execution. A
/// list must be cleared or added to before its first execution.
public final class InList {
  private final CursorHandle cursor;
  private final Parameters parameters;
  private final int index;

  InList(CursorHandle cursor, int index) {
    this.cursor = cursor;
    parameters = cursor.driver().inputs().parameters();
    this.index = index;
  }

  public InList clear() {
    try (Call _ = cursor.driver().enter()) {
      parameters.clearList(index);
    }
    return this;
  }

  public InList addBoolean(boolean value) {
    try (Call _ = cursor.driver().enter()) {
      parameters.setBoolean(index, value);
      return added();
    }
  }

  public InList addLong(long value) {
    try (Call _ = cursor.driver().enter()) {
      parameters.setLong(index, value);
      return added();
    }
  }

  public InList addDouble(double value) {
    try (Call _ = cursor.driver().enter()) {
      parameters.setDouble(index, value);
      return added();
    }
  }

  public InList addDecimal(long unscaled, int scale) {
    try (Call _ = cursor.driver().enter()) {
      parameters.setDecimal(index, unscaled, scale);
      return added();
    }
  }

  /// Allocates.
  public InList addDecimal(BigDecimal value) {
    try (Call _ = cursor.driver().enter()) {
      parameters.setDecimal(index, value);
      return added();
    }
  }

  public InList addDate(long epochDay) {
    try (Call _ = cursor.driver().enter()) {
      parameters.setDate(index, epochDay);
      return added();
    }
  }

  public InList addTime(long sinceMidnight, TimeUnit unit) {
    try (Call _ = cursor.driver().enter()) {
      parameters.setTime(index, sinceMidnight, unit);
      return added();
    }
  }

  public InList addTimestamp(long sinceEpoch, TimeUnit unit) {
    try (Call _ = cursor.driver().enter()) {
      parameters.setTimestamp(index, sinceEpoch, unit);
      return added();
    }
  }

  public InList addUuid(long mostSignificantBits, long leastSignificantBits) {
    try (Call _ = cursor.driver().enter()) {
      parameters.setUuid(index, mostSignificantBits, leastSignificantBits);
      return added();
    }
  }

  public InList addString(CharSequence value) {
    try (Call _ = cursor.driver().enter()) {
      parameters.setString(index, value);
      return added();
    }
  }

  public InList addString(MemorySegment utf8, long offset, int length) {
    try (Call _ = cursor.driver().enter()) {
      parameters.setString(index, utf8, offset, length);
      return added();
    }
  }

  public InList addBytes(MemorySegment bytes, long offset, int length) {
    try (Call _ = cursor.driver().enter()) {
      parameters.setBytes(index, bytes, offset, length);
      return added();
    }
  }

  private InList added() {
    parameters.addToList(index);
    return this;
  }
}

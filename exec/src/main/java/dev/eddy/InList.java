package dev.eddy;

import dev.eddy.exec.eval.parameter.Parameters;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.TimeUnit;

/// The values of a cursor's `IN ?` parameter, for the thread that drives the cursor.
///
/// Each method takes what the cursor's setter of the same type does, and like it makes no garbage.
/// Values are copied, may repeat, stay until [#clear], and take effect at the next execution. A
/// list must be cleared or added to before its first execution.
public final class InList {
  private final Driver driver;
  private final Parameters parameters;
  private final int index;

  InList(Driver driver, Parameters parameters, int index) {
    this.driver = driver;
    this.parameters = parameters;
    this.index = index;
  }

  public InList clear() {
    synchronized (driver) {
      usable().clearList(index);
    }
    return this;
  }

  public InList addBoolean(boolean value) {
    synchronized (driver) {
      usable().setBoolean(index, value);
      return added();
    }
  }

  public InList addLong(long value) {
    synchronized (driver) {
      usable().setLong(index, value);
      return added();
    }
  }

  public InList addDouble(double value) {
    synchronized (driver) {
      usable().setDouble(index, value);
      return added();
    }
  }

  public InList addDecimal(long unscaled, int scale) {
    synchronized (driver) {
      usable().setDecimal(index, unscaled, scale);
      return added();
    }
  }

  public InList addDate(long epochDay) {
    synchronized (driver) {
      usable().setDate(index, epochDay);
      return added();
    }
  }

  public InList addTime(long sinceMidnight, TimeUnit unit) {
    synchronized (driver) {
      usable().setTime(index, sinceMidnight, unit);
      return added();
    }
  }

  public InList addTimestamp(long sinceEpoch, TimeUnit unit) {
    synchronized (driver) {
      usable().setTimestamp(index, sinceEpoch, unit);
      return added();
    }
  }

  public InList addUuid(long mostSignificantBits, long leastSignificantBits) {
    synchronized (driver) {
      usable().setUuid(index, mostSignificantBits, leastSignificantBits);
      return added();
    }
  }

  public InList addString(CharSequence value) {
    synchronized (driver) {
      usable().setString(index, value);
      return added();
    }
  }

  public InList addString(MemorySegment utf8, long offset, int length) {
    synchronized (driver) {
      usable().setString(index, utf8, offset, length);
      return added();
    }
  }

  public InList addBytes(MemorySegment bytes, long offset, int length) {
    synchronized (driver) {
      usable().setBytes(index, bytes, offset, length);
      return added();
    }
  }

  private Parameters usable() {
    driver.checkUsable();
    return parameters;
  }

  private InList added() {
    parameters.addToList(index);
    return this;
  }
}

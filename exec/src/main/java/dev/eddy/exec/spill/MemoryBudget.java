package dev.eddy.exec.spill;

import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.MemoryAccount;

/// Tells an operator when to give memory up, well before a request would fail. One thread at a
/// time.
///
/// An operator may hold twice the room that is left. One alone thus gets two thirds of the share
/// for state, several get equal parts, and some is always left for the next to start in.
public final class MemoryBudget {
  /// Asking a full pool is slow, so an operator that has not grown much asks once in so many calls.
  private static final int CALLS_PER_ASK = 64;

  private static final long MAX_FLOOR = 4 << 20;

  private final MemoryAccount memory;
  private final long limit;

  /// Giving up less than this would gain nothing.
  private final long floor;

  /// What it was last found to have room for, with what it held then.
  private long granted;

  private int calls;

  /// @param limit see [dev.eddy.exec.context.Settings#operatorLimit]
  public MemoryBudget(MemoryAccount memory, long limit) {
    this.memory = memory;
    this.limit = limit;
    floor = Math.min(limit / 64, MAX_FLOOR);
  }

  /// For the state of a task's morsel, which cannot spill. See [#require].
  public static MemoryBudget forMorsel(MemoryAccount memory) {
    return new MemoryBudget(memory, memory.pool().limit());
  }

  /// Fails a task while the driver still has room to work in. That then goes on alone.
  public void require(long held) {
    if (isExceeded(held, held)) {
      throw new LimitReachedException("a morsel of " + held + " bytes leaves too little memory");
    }
  }

  /// Whether an operator that holds some bytes should give them up.
  ///
  /// @param extra what it may take before it next asks, or needs in order to give them up
  public boolean isExceeded(long held, long extra) {
    if (held <= floor) {
      granted = 0;
      return false;
    }
    long wanted = Math.max(held / 2, extra) + extra / 4;
    if (held + wanted <= granted && ++calls < CALLS_PER_ASK) {
      return false;
    }
    calls = 0;
    long asked = wanted + limit / 256;
    granted = held + asked <= limit && memory.room(asked) == asked ? held + asked : 0;
    return granted == 0;
  }

  /// How many of `wanted` bytes an operator that holds none may take.
  public long afford(long wanted) {
    return Math.min(wanted, memory.room(Math.min(2 * wanted + 3, limit)) / 3 * 2);
  }
}

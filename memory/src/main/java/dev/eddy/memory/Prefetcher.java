package dev.eddy.memory;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/// Brings scattered bytes into the processor's cache, with their misses overlapping.
///
/// Java has no prefetch instruction, and a load that misses holds up all but the next few hundred
/// instructions. So places are listed first, and then read in one short loop. One thread at a time.
public final class Prefetcher {
  private static final int PLACES = 128;
  private static final int LINE_BYTES = 64;

  private final MemorySegment[] segments = new MemorySegment[PLACES];
  private final long[] offsets = new long[PLACES];
  private int count;
  private boolean invited;

  /// Keeps the loads from being optimized away.
  @SuppressWarnings("unused")
  private int sum;

  /// Lists one byte, if it lies within `bytes`. Those must stay until [#flush].
  public void add(Span bytes, long at) {
    if (Long.compareUnsigned(at, bytes.length()) < 0) {
      segments[count] = bytes.segment();
      offsets[count] = bytes.offset() + at;
      if (++count == PLACES) {
        read();
      }
    }
  }

  /// Lists each cache line of some bytes.
  public void add(Span bytes, long at, long length) {
    for (long done = 0; length > 0 && done < length + LINE_BYTES - 1; done += LINE_BYTES) {
      add(bytes, at + Math.min(done, length - 1));
    }
  }

  /// Tells code further down that the caller will [#flush], so that it may list bytes.
  public void invite() {
    invited = true;
  }

  public boolean isInvited() {
    return invited;
  }

  /// Reads what has been listed. Whoever lists or invites must call this, even after a failure.
  public void flush() {
    invited = false;
    read();
  }

  private void read() {
    int listed = count;
    count = 0;
    int seen = 0;
    for (int i = 0; i < listed; i++) {
      seen += Span.NATIVE.cast(segments[i]).get(ValueLayout.JAVA_BYTE, offsets[i]);
    }
    sum = seen;
  }
}

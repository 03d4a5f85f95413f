package dev.eddy.exec.scan;

import dev.eddy.exec.context.Settings;
import java.util.concurrent.atomic.AtomicInteger;

/// How far one scan reads ahead. One thread at a time.
///
/// A local table needs only a few splits in flight. A remote one needs all that arrives in a round
/// trip, and cannot afford one round trip for each conjunct and another for the projection. So
/// while its filter keeps rows in split after split, it asks for all of a split's segments at once.
public final class ReadAhead {
  public static final int LOCAL_SPLITS = 4;

  private static final int REMOTE_SPLITS = 256;

  // A remote scan may hold this many times the bytes of a local one, while all of an engine's
  // remote scans hold under this fraction of its memory limit.
  private static final int REMOTE_BYTES_FACTOR = 8;
  private static final int REMOTE_MEMORY_SHARE = 8;

  /// How many splits in a row must have kept rows before the next are expected to.
  private static final int SPLITS_TO_EXPECT_ROWS = 2;

  /// Unless one of them frees some bytes.
  private static final int SPLITS_PER_SWEEP = 8;

  private final long localBytes;
  private final long remoteBytes;
  private final AtomicInteger remoteScans;
  private boolean remote;
  private boolean filters;
  private int splitsWithRows;
  private int splitsSinceSweep;

  ReadAhead(Settings settings, long memoryLimit) {
    localBytes = settings.readAheadBytes();
    remoteBytes = memoryLimit / REMOTE_MEMORY_SHARE;
    remoteScans = settings.remoteScans();
  }

  void start(boolean isRemote, boolean hasFilter) {
    stop();
    remote = isRemote;
    filters = hasFilter;
    if (remote) {
      remoteScans.incrementAndGet();
    }
  }

  void stop() {
    if (remote) {
      remoteScans.decrementAndGet();
    }
    remote = false;
    splitsWithRows = 0;
    splitsSinceSweep = 0;
  }

  boolean isRemote() {
    return remote;
  }

  /// The most splits in flight.
  int splits() {
    return remote ? REMOTE_SPLITS : LOCAL_SPLITS;
  }

  /// Later splits start no reads while the scan holds this many.
  long bytes() {
    return remote
        ? Math.clamp(remoteBytes / remoteScans.get(), localBytes, REMOTE_BYTES_FACTOR * localBytes)
        : localBytes;
  }

  /// No split opens while the scan holds this many. New splits' filters could otherwise leave no
  /// room for the columns of those before them.
  long openingBytes() {
    return remote && filters && !expectsRows() ? bytes() / 2 : bytes();
  }

  /// Whether to ask for a split's projection before it has been filtered.
  boolean expectsRows() {
    return splitsWithRows >= SPLITS_TO_EXPECT_ROWS;
  }

  void retired(boolean keptRows, long freedBytes) {
    if (remote) {
      splitsWithRows = keptRows ? Math.min(splitsWithRows + 1, SPLITS_TO_EXPECT_ROWS) : 0;
      splitsSinceSweep += freedBytes > 0 ? SPLITS_PER_SWEEP : 1;
    }
  }

  /// Whether to move on the later splits whose reads have ended, without waiting for a stall.
  boolean isSweepDue() {
    return splitsSinceSweep >= SPLITS_PER_SWEEP;
  }

  void swept() {
    splitsSinceSweep = 0;
  }
}

package dev.eddy.io.source;

import dev.eddy.io.ReadRequest;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads that lie near each other, and share one range request of a remote source. Borrows them
/// until it ends. One thread at a time.
public final class MergedRead {
  private final List<ReadRequest> reads = new ArrayList<>();
  private final long begin;
  private long end;

  /// The first read that the current response has not yet passed.
  private int unfilled;

  private MergedRead(long begin) {
    this.begin = begin;
  }

  /// @param maxGap the most bytes to fetch and drop between two reads
  /// @param maxBytes only a single read makes a longer range
  public static List<MergedRead> covering(List<ReadRequest> reads, int maxGap, int maxBytes) {
    List<MergedRead> merged = new ArrayList<>();
    MergedRead last = null;
    for (ReadRequest read :
        reads.stream().sorted(Comparator.comparingLong(ReadRequest::position)).toList()) {
      if (last == null
          || read.position() - last.end > maxGap
          || endOf(read) - last.begin > maxBytes) {
        last = new MergedRead(read.position());
        merged.add(last);
      }
      last.reads.add(read);
      last.end = Math.max(last.end, endOf(read));
    }
    return merged;
  }

  private static long endOf(ReadRequest read) {
    return read.position() + read.length();
  }

  public long begin() {
    return begin;
  }

  public long end() {
    return end;
  }

  /// Starts a response, whose parts then come in order.
  public void rewind() {
    unfilled = 0;
  }

  /// Copies the bytes from `position` in the file to the reads that want them.
  public void put(long position, MemorySegment part) {
    long partEnd = position + part.byteSize();
    for (int i = unfilled; i < reads.size() && reads.get(i).position() < partEnd; i++) {
      ReadRequest read = reads.get(i);
      long from = Math.max(position, read.position());
      long to = Math.min(partEnd, endOf(read));
      if (from < to) {
        MemorySegment.copy(part, from - position, read.target(), from - read.position(), to - from);
      }
      if (i == unfilled && endOf(read) <= partEnd) {
        unfilled++;
      }
    }
  }

  /// Completes every read, or fails them all. The last call.
  public void finish(@Nullable Throwable failure) {
    for (ReadRequest read : reads) {
      if (failure == null) {
        read.complete();
      } else {
        read.fail(failure);
      }
    }
  }
}

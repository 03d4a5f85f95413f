package dev.eddy.exec.live;

import dev.eddy.table.live.Manifest;
import java.time.InstantSource;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/// Divides a live table's tail into runs of commits, each of which is sealed as a whole. The
/// table's lock guards every change, and any thread may ask.
@SuppressWarnings("NonAtomicVolatileUpdate") // Its writers hold that lock.
final class Epochs {
  /// With so many waiting to be sealed, the writer waits once the next is full.
  private static final int MOST_CUTS = 2;

  /// A quiet table is sealed this often, so that retention reaches its rows.
  private static final long MOST_MILLIS = 10 * 60_000;

  /// An epoch that has ended.
  ///
  /// @param next where the log goes on after it
  record Cut(List<LiveChunk> chunks, Manifest.LogStart next) {}

  private final LiveContext table;
  private final Generations generations;
  private final Journal journal;
  private final InstantSource clock;
  private final Queue<Cut> cuts = new ConcurrentLinkedQueue<>();
  private volatile long cutCount;
  private volatile long sealCount;

  // The open epoch's size, and when it got its first commit.
  private volatile long bytes;
  private volatile long startMillis;

  Epochs(LiveContext table, Generations generations, Journal journal, InstantSource clock) {
    this.table = table;
    this.generations = generations;
    this.journal = journal;
    this.clock = clock;
  }

  void add(long commitBytes) {
    if (bytes == 0) {
      startMillis = clock.millis();
    }
    bytes += commitBytes;
  }

  boolean isFull() {
    return bytes >= table.sealBytes();
  }

  boolean isOld() {
    return bytes > 0 && clock.millis() - startMillis >= MOST_MILLIS;
  }

  boolean hasBacklog() {
    return cutCount - sealCount >= MOST_CUTS;
  }

  /// Ends the open epoch, if it has a commit. The journal has started.
  void cut() {
    if (bytes > 0) {
      List<LiveChunk> chunks = generations.current().chunks();
      int earlier = cuts.stream().mapToInt(cut -> cut.chunks().size()).sum();
      cuts.add(new Cut(chunks.subList(earlier, chunks.size()), journal.cut()));
      generations.closeChunk();
      bytes = 0;
      cutCount++;
    }
  }

  @Nullable Cut oldest() {
    return cuts.peek();
  }

  /// Notes that the oldest is in files.
  void sealed() {
    journal.filesChanged(cuts.remove().next());
    sealCount++;
  }

  long cutCount() {
    return cutCount;
  }

  long sealCount() {
    return sealCount;
  }
}

package dev.eddy.memory;

import static java.util.stream.Collectors.joining;

import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.MemoryAccount.Purpose;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/// Words the failure of a request for memory: who asked, what stopped it, who holds the memory, and
/// what to do.
final class Shortages {
  private static final int HOLDERS_NAMED = 3;
  private static final int LONGEST_NAME = 120;

  private Shortages() {}

  static LimitReachedException overLimit(MemoryAccount asker, long bytes) {
    BufferPool pool = asker.pool();
    long used = pool.usedBytes();
    String reason = "with %d in use and a limit of %d".formatted(used, pool.limit());
    return failure(
        asker,
        bytes,
        bytes <= pool.limit() - used ? reason + ", but no free range is that long" : reason,
        Arrays.stream(Purpose.values()));
  }

  /// @param room how much more the share would have allowed
  static LimitReachedException overShare(MemoryAccount asker, long bytes, long room) {
    BufferPool pool = asker.pool();
    long held = pool.ledger.stateBytes();
    String reason =
        ("but sorts, groups, indexes, writers and retained batches hold %d of their share, now %d."
                + " The rest of the limit of %d is kept for other queries and the cache")
            .formatted(held, Math.max(held + room, 0), pool.limit());
    // Cached segments and dictionaries would have given way, unless they are pinned or in use.
    boolean cachesAtFault = pool.ledger.workingBytes() > held + bytes;
    return failure(
        asker,
        bytes,
        reason,
        Arrays.stream(Purpose.values()).filter(purpose -> purpose.isState() != cachesAtFault));
  }

  /// @param bytes how much of the headroom a table's pins have taken
  static LimitReachedException overHeadroom(MemoryAccount asker, long bytes) {
    String reason =
        "but the rest of the limit of %d is kept for other queries".formatted(asker.pool().limit());
    return failure(asker, bytes, reason, Arrays.stream(Purpose.values()));
  }

  /// @param suspects the purposes whose memory could be what is in the way
  private static LimitReachedException failure(
      MemoryAccount asker, long bytes, String reason, Stream<Purpose> suspects) {
    BufferPool pool = asker.pool();
    List<MemoryHolder> holders = pool.largestHolders(HOLDERS_NAMED);
    Purpose culprit = suspects.max(Comparator.comparingLong(pool::usedBytes)).orElseThrow();
    // All queries share the caches' accounts, so what those hold is not the asker's own.
    long own = asker.purpose().isCacheable() ? 0 : asker.whole.bytes();
    long others = pool.usedBytes(culprit) - (culprit == asker.purpose() ? own : 0);
    boolean isOwnFault = bytes > others - own;
    return new LimitReachedException(
        "out of memory: %d more bytes are needed for %s, %s. %s%s"
            .formatted(
                bytes,
                shorten(asker.name()),
                reason,
                holders.isEmpty()
                    ? ""
                    : holders.stream()
                        .map(Shortages::describe)
                        .collect(joining("; ", "The largest holders: ", ". ")),
                isOwnFault ? remedyForOwn(asker.purpose()) : remedyForOthers(culprit)));
  }

  private static String describe(MemoryHolder holder) {
    return "%s, %d bytes%s"
        .formatted(
            shorten(holder.name()),
            holder.bytes(),
            holder.accounts() == 1 ? "" : " in " + holder.accounts() + " accounts");
  }

  private static String shorten(String name) {
    return name.length() <= LONGEST_NAME ? name : name.substring(0, LONGEST_NAME) + "...";
  }

  private static String remedyForOwn(Purpose purpose) {
    return switch (purpose) {
      case OPERATORS -> orRaise("Sort or group fewer rows or columns");
      case RETAINED_BATCHES -> remedyForOthers(purpose);
      default -> "Raise the memory limit.";
    };
  }

  private static String remedyForOthers(Purpose purpose) {
    return orRaise(
        switch (purpose) {
          case SEGMENTS, DICTIONARIES -> "Pin fewer columns, or run fewer scans at once";
          case TABLES -> "Close the tables whose indexes are no longer needed";
          case CURSORS -> "Close the cursors that are no longer needed";
          case OPERATORS -> "Run fewer sorts and groups at once, and read each to its end";
          case WRITERS -> "Keep fewer writers open at once";
          case RETAINED_BATCHES -> "Close the retained batches that are no longer needed";
        });
  }

  private static String orRaise(String remedy) {
    return remedy + ". Raise the memory limit if that is not possible.";
  }
}

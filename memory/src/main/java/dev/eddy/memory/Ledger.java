package dev.eddy.memory;

import dev.eddy.memory.MemoryAccount.Purpose;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/// Counts who holds a pool's bytes, and decides how much more each account may take. Guarded by the
/// pool, except where a method says that it takes no lock.
///
/// Caches and cursors are bound only by the limit. *State* (operators, writers, tables and retained
/// batches) shares what is left after:
///
/// - the *working* bytes, which cursors and the segments in use or pinned now hold;
/// - the *headroom*, which stays free or evictable for the executions to come;
/// - the caches' hot entries, up to the *protected* size;
/// - and, for all but writers, a reserve in which writers can start and flush.
///
/// Two kinds of request need not leave the hot entries or the writers' reserve. One with *priority*
/// may also use a quarter of the headroom. An *exempt* one, for an account's first bytes, may use
/// another half. The last quarter is always left.
final class Ledger {
  private static final long MIB = 1 << 20;

  /// The room that writers keep for each one of them that holds memory.
  private static final long BYTES_PER_WRITER = MIB;

  /// A table's request for less than this is for statistics or the like, not a page of an index.
  private static final long TABLE_METADATA_BYTES = 64 * 1024;

  final long limit;
  final long headroom;
  final long protectedSize;

  /// A state account that holds no more than this is small.
  private final long smallAccount;

  /// The room that is kept for a writer that has not started yet.
  private final long leastWriterReserve;

  /// Above this, cursors' idle memory is taken back.
  private final long cursorShare;

  // These are written under the pool's lock. Opaque access lets others read them without it.
  private final AtomicLongArray bytesByPurpose = new AtomicLongArray(Purpose.values().length);
  private volatile int writerCount;

  private @Nullable MemoryAccount firstHolder;
  private int holderCount;
  private long usedBytes;
  private long smallAccountBytes;
  private long cursorTrigger;

  /// The bytes that tables are waiting for, which operators and writers must leave.
  private volatile long claimedBytes;

  // What the last survey of the caches found. Counting this on each hit would slow every lookup.
  private volatile long workingBytes;
  private volatile long protectedBytes;

  /// How much state may grow before the caches must be surveyed again.
  private long surveyCredit;

  Ledger(long limit) {
    this.limit = limit;
    headroom = Math.min(limit / 8, 256 * MIB);
    protectedSize = limit / 4;
    smallAccount = Math.min(limit / 64, 4 * MIB);
    leastWriterReserve = Math.min(limit / 16, 32 * MIB);
    cursorShare = limit / 16;
    cursorTrigger = cursorShare;
  }

  /// Adds to an account's bytes, or subtracts if `change` is negative.
  void charge(MemoryAccount part, long change) {
    MemoryAccount account = part.whole;
    if (part != account) {
      part.bytes.setOpaque(part.bytes.getPlain() + change);
    }
    Purpose purpose = account.purpose();
    long before = account.bytes.getPlain();
    long after = before + change;
    account.bytes.setOpaque(after);
    long total = bytesByPurpose.getPlain(purpose.ordinal()) + change;
    bytesByPurpose.setOpaque(purpose.ordinal(), total);
    usedBytes += change;
    if (change > 0) {
      account.lastThread = Thread.currentThread().threadId();
    }
    if (purpose.isState()) {
      if (purpose != Purpose.WRITERS) {
        smallAccountBytes +=
            (after <= smallAccount ? after : 0) - (before <= smallAccount ? before : 0);
      }
      surveyCredit = Math.min(surveyCredit - change, limit / 64);
    } else if (purpose == Purpose.CURSORS && change < 0) {
      cursorTrigger = Math.min(cursorTrigger, cursorTriggerAt(total));
    }
    if (before == 0) {
      link(account);
    } else if (after == 0) {
      unlink(account);
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // The lock is held; only readers go without.
  private void link(MemoryAccount account) {
    account.next = firstHolder;
    if (firstHolder != null) {
      firstHolder.previous = account;
    }
    firstHolder = account;
    holderCount++;
    if (account.purpose() == Purpose.WRITERS) {
      writerCount++;
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // As above.
  private void unlink(MemoryAccount account) {
    if (account.previous == null) {
      firstHolder = account.next;
    } else {
      account.previous.next = account.next;
    }
    if (account.next != null) {
      account.next.previous = account.previous;
    }
    account.previous = null;
    account.next = null;
    holderCount--;
    if (account.purpose() == Purpose.WRITERS) {
      writerCount--;
    }
  }

  /// How many accounts hold memory.
  int holderCount() {
    return holderCount;
  }

  long usedBytes() {
    return usedBytes;
  }

  /// Takes no lock.
  long bytes(Purpose purpose) {
    return bytesByPurpose.getOpaque(purpose.ordinal());
  }

  /// Takes no lock.
  long stateBytes() {
    return bytes(Purpose.TABLES)
        + bytes(Purpose.OPERATORS)
        + bytes(Purpose.WRITERS)
        + bytes(Purpose.RETAINED_BATCHES);
  }

  /// The bytes of caches and cursors. Takes no lock.
  long nonStateBytes() {
    return bytes(Purpose.SEGMENTS) + bytes(Purpose.DICTIONARIES) + bytes(Purpose.CURSORS);
  }

  /// What cursors and the cache entries in use held at the last survey. Takes no lock.
  long workingBytes() {
    return workingBytes;
  }

  /// One holder for each account that has memory.
  List<MemoryHolder> holders() {
    List<MemoryHolder> holders = new ArrayList<>();
    for (MemoryAccount account = firstHolder; account != null; account = account.next) {
      holders.add(new MemoryHolder(account.name(), 1, account.bytes()));
    }
    return holders;
  }

  /// Whether a request can be granted without asking the caches or the idle cursors anything.
  boolean admits(MemoryAccount account, long size) {
    if (!account.purpose().isState()) {
      return account.purpose() != Purpose.CURSORS || bytes(Purpose.CURSORS) + size <= cursorTrigger;
    }
    return isExempt(account, size)
        || size <= limit - usedBytes - headroom - writerReserve() - claimedBytes
        || (size <= surveyCredit && size <= room(account, size));
  }

  /// As above, for a request that has just had the caches surveyed or the idle cursors asked.
  boolean isWithinShare(MemoryAccount account, long size) {
    return !account.purpose().isState() || admits(account, size) || size <= room(account, size);
  }

  /// An account's first bytes are outside the share, until small accounts fill half the headroom.
  /// Writers have priority instead, so that a crowd of them cannot use up the exemption.
  private boolean isExempt(MemoryAccount account, long size) {
    return account.purpose() != Purpose.WRITERS
        && account.whole.bytes() + size <= smallAccount
        && smallAccountBytes + size <= headroom / 2
        && stateBytes() + size <= limit - headroom / 2;
  }

  /// Whether a request must leave the caches' protected part, and the whole headroom.
  boolean isLarge(MemoryAccount account, long size) {
    return account.purpose().isState() && !isExempt(account, size) && !hasPriority(account, size);
  }

  // Writers can flush but not fail, and a table must open beside sorts that hold the whole share.
  private boolean hasPriority(MemoryAccount account, long size) {
    return switch (account.purpose()) {
      case WRITERS -> bytes(Purpose.WRITERS) + size <= limit / 2;
      case TABLES -> size < TABLE_METADATA_BYTES;
      default -> false;
    };
  }

  /// The most that a state account may now take, for a request of this size, by the last survey.
  long room(MemoryAccount account, long size) {
    long room = limit - stateBytes() - workingBytes;
    if (hasPriority(account, size)) {
      // Exempt bytes come out of their own part of the headroom, and not out of the writers'
      // reserve.
      return room + Math.min(smallAccountBytes, headroom / 2) - headroom / 4 * 3;
    }
    room -= headroom + protectedBytes;
    return switch (account.purpose()) {
      case WRITERS -> room;
      case TABLES -> room - writerReserve();
      default -> room - writerReserve() - claimedBytes;
    };
  }

  /// Adds to the bytes that tables are waiting for, or subtracts if `change` is negative.
  @SuppressWarnings("NonAtomicVolatileUpdate") // The lock is held; only readers go without.
  void claim(long change) {
    claimedBytes += change;
  }

  /// The state that may go while this thread waits, as other threads' executions end and their
  /// writers flush.
  long passingBytes() {
    long bytes = 0;
    for (MemoryAccount account = firstHolder; account != null; account = account.next) {
      boolean passes =
          account.purpose() == Purpose.OPERATORS || account.purpose() == Purpose.WRITERS;
      if (passes && account.lastThread != Thread.currentThread().threadId()) {
        bytes += account.bytes();
      }
    }
    return bytes;
  }

  /// What other state must leave to writers, beyond what they hold.
  private long writerReserve() {
    long held = bytes(Purpose.WRITERS);
    long floor = Math.min(writerCount * BYTES_PER_WRITER, limit / 4);
    return Math.max(floor - held, Math.clamp(held, leastWriterReserve, limit / 8));
  }

  /// Records what the caches hold, on behalf of a request for `size` bytes.
  void surveyed(long nonStateBytes, long idleCold, long idleHot, long size) {
    workingBytes = Math.max(nonStateBytes - idleCold - idleHot, 0);
    protectedBytes = Math.min(idleHot, protectedSize);
    surveyCredit = Math.max(size, limit / 64);
  }

  /// Takes no lock.
  long fairShare(MemoryAccount writer) {
    long others = stateBytes() - bytes(Purpose.WRITERS) + claimedBytes;
    // The survey may be old, so it cannot count for more than caches and cursors now hold.
    long kept = Math.min(workingBytes + protectedBytes, nonStateBytes());
    long forWriters = Math.clamp(limit - headroom - others - kept, leastWriterReserve, limit / 2);
    int writers = writerCount + (writer.bytes() == 0 ? 1 : 0);
    // The last third is for the scratch memory of flushes.
    return forWriters / 3 * 2 / Math.max(writers, 1);
  }

  /// The idle bytes to take back so that cursors, with this request, are well under their share.
  long cursorExcess(long size) {
    return bytes(Purpose.CURSORS) + size - (cursorShare - cursorShare / 8);
  }

  /// Records that idle cursors have just been asked, on behalf of a request for `size` bytes.
  void idleCursorsAsked(long size) {
    cursorTrigger = cursorTriggerAt(bytes(Purpose.CURSORS) + size);
  }

  // Running cursors may hold more than the share. Asking again at each request would find nothing.
  private long cursorTriggerAt(long cursorBytes) {
    return Math.max(cursorShare, cursorBytes + cursorShare / 8);
  }
}

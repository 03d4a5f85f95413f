package dev.eddy.exec.scan.pin;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.exec.context.Mechanism;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.context.Wakeup;
import dev.eddy.io.cache.CacheEntry;
import dev.eddy.io.cache.ReadBatch;
import dev.eddy.io.cache.Resident;
import dev.eddy.io.cache.Segment;
import dev.eddy.io.layout.FlatLayout;
import dev.eddy.table.part.FilePart;
import dev.eddy.table.part.OpenedFile;
import dev.eddy.table.part.Part;
import dev.eddy.table.part.StoredFile;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The segments and residents that one scan holds, so that one spanning many splits is read once.
///
/// Each split is a generation, and stamps what it uses. When a split finishes, entries that no
/// later split has stamped are released if the scan has passed their rows, or if they are older
/// than the window. They then live on only in the engine's caches, or with other scans. One thread
/// at a time.
public final class Pins {
  /// The generations that an entry may go unused while the scan is still within its rows.
  public static final int WINDOW = 64;

  private final class Pin extends Segment.Waiter {
    @Nullable CacheEntry entry;
    long generation;
    long endRow;
    int read;
    boolean waiting;

    @Override
    protected void wake() {
      wakeup.signal();
    }
  }

  private final Wakeup wakeup;
  private final int window;
  private final ReadBatch reads;
  private final PartialReads partialReads;

  /// The first `count` are in use.
  private Pin[] pins = {};

  /// Open addressing by serial number; holds positions in `pins`, plus one.
  private int[] index = {};

  private int count;
  private long heldBytes;
  private long generation;
  private long row;
  private long longestHold = Long.MAX_VALUE;

  // While it is lent: the arguments of the last finish, which has been put off.
  private boolean lent;
  private long finishedWhileLent = -1;
  private long rowWhileLent;

  public Pins(TaskContext context) {
    window = context.settings().uses(Mechanism.DECODE_CACHE) ? WINDOW : 0;
    wakeup = context.wakeup();
    reads = context.reads();
    partialReads = new PartialReads(wakeup);
    grow();
  }

  /// The bytes of the segments held.
  public long heldBytes() {
    return heldBytes + partialReads.heldBytes();
  }

  /// Says which split the next pins are for, and at which row of the table.
  public void focus(long generation, long row) {
    this.generation = generation;
    this.row = row;
  }

  /// Has the next pins count as needed for at most `rows` more rows. Returns the limit to restore.
  public long holdAtMost(long rows) {
    long before = longestHold;
    longestHold = Math.min(before, rows);
    return before;
  }

  public void restoreHold(long rows) {
    longestHold = rows;
  }

  /// Holds a segment that is needed for `rows` more rows, and returns whether its read has ended.
  /// If not, its context is signalled when it does.
  public boolean pin(Segment segment, long rows) {
    Pin pin = find(segment);
    if (pin == null) {
      pin = add(segment);
      heldBytes += segment.length();
      pin.read = segment.acquire(reads);
      pin.waiting = !segment.hasEnded(pin.read) && segment.await(pin.read, pin);
    }
    stamp(pin, rows);
    return segment.hasEnded(pin.read);
  }

  /// Holds a partial read of a layout's segment until the current split finishes, and returns it.
  /// If there is none, it starts one given a description of the array, and otherwise returns null.
  public PartialReads.@Nullable Held pinPartialRead(
      FlatLayout layout, @Nullable EncodedArray array) {
    PartialReads.Held held = partialReads.find(layout);
    if (held == null && array != null) {
      held = partialReads.add(layout, array);
      reads.countPartialRead();
    }
    return held == null ? null : PartialReads.stamp(held, generation);
  }

  /// The partial read that is held, unless the whole segment is and has arrived.
  public PartialReads.@Nullable Held partialReadOf(FlatLayout layout) {
    PartialReads.Held held = partialReads.find(layout);
    Pin whole = held == null ? null : find(layout.segment());
    return whole != null && layout.segment().hasEnded(whole.read) ? null : held;
  }

  /// Holds a part's file open for `rows` more rows, and returns false if its footer must be waited
  /// for.
  public boolean pinFile(Part part, long rows) {
    if (!(part instanceof StoredFile lazy)) {
      return true;
    }
    OpenedFile opened = lazy.opened();
    if (opened == null || !pinIfLoaded(opened, rows)) {
      opened = lazy.retainOpened();
      try {
        pinIfLoaded(opened, rows);
      } finally {
        opened.release();
      }
    }
    return opened.isParsed() || pin(opened.metadata(), rows);
  }

  /// The file of a part for which [#pinFile] has returned true.
  public static FilePart fileOf(Part part) {
    return part instanceof StoredFile lazy ? requireNonNull(lazy.opened()).part() : (FilePart) part;
  }

  public boolean holds(Segment segment) {
    return find(segment) != null;
  }

  public boolean holds(Resident resident) {
    return find(resident) != null;
  }

  /// Holds an entry other than a segment if it is loaded, and returns whether it is.
  public boolean pinIfLoaded(CacheEntry entry, long rows) {
    Pin pin = find(entry);
    if (pin == null && !entry.tryRetain()) {
      return false;
    }
    stamp(pin == null ? add(entry) : pin, rows);
    return true;
  }

  /// Holds a resident that [#pinIfLoaded] refused, loading it if no one else has.
  public void pin(Resident resident, long rows, Resident.Loader loader) {
    resident.retainOrLoad(loader);
    stamp(add(resident), rows);
  }

  private void stamp(Pin pin, long rows) {
    pin.generation = Math.max(pin.generation, generation);
    pin.endRow = Math.max(pin.endRow, row + Math.min(rows, longestHold));
  }

  private int slotOf(CacheEntry entry) {
    int slot = ((entry.serial() * 0x9E3779B9) >>> 8) & (index.length - 1);
    while (index[slot] != 0 && pins[index[slot] - 1].entry != entry) {
      slot = (slot + 1) & (index.length - 1);
    }
    return slot;
  }

  private @Nullable Pin find(CacheEntry entry) {
    int position = index[slotOf(entry)];
    return position == 0 ? null : pins[position - 1];
  }

  private Pin add(CacheEntry entry) {
    if (count == pins.length) {
      grow();
    }
    Pin pin = pins[count];
    pin.entry = entry;
    pin.generation = generation;
    pin.endRow = 0;
    pin.waiting = false;
    index[slotOf(entry)] = ++count;
    return pin;
  }

  private void grow() {
    int old = pins.length;
    pins = Arrays.copyOf(pins, Math.max(128, 2 * old));
    for (int i = old; i < pins.length; i++) {
      pins[i] = new Pin();
    }
    index = new int[2 * pins.length];
    reindex();
  }

  private void reindex() {
    Arrays.fill(index, 0);
    for (int i = 0; i < count; i++) {
      index[slotOf(requireNonNull(pins[i].entry))] = i + 1;
    }
  }

  /// Ends generation `finished`, after which the scan goes on from `nextRow` or later.
  public void finish(long finished, long nextRow) {
    if (lent) {
      finishedWhileLent = finished;
      rowWhileLent = nextRow;
      return;
    }
    partialReads.finish(finished);
    int before = count;
    for (int i = count - 1; i >= 0; i--) {
      Pin pin = pins[i];
      if (pin.generation <= finished
          && (pin.endRow <= nextRow || finished - pin.generation >= window)) {
        release(pin);
        pins[i] = pins[--count];
        pins[count] = pin;
      }
    }
    if (count < before) {
      reindex();
    }
  }

  /// Lends each entry that is held.
  public void forEach(Consumer<CacheEntry> action) {
    for (int i = 0; i < count; i++) {
      action.accept(requireNonNull(pins[i].entry));
    }
  }

  /// Says whether another thread still reads earlier batches. While it does, nothing is released.
  public void setLent(boolean lent) {
    this.lent = lent;
    if (!lent && finishedWhileLent >= 0) {
      finish(finishedWhileLent, rowWhileLent);
      finishedWhileLent = -1;
    }
  }

  /// Releases everything. Reads in flight keep their buffers until they end.
  public void clear() {
    setLent(false);
    finish(Long.MAX_VALUE, Long.MAX_VALUE);
  }

  private void release(Pin pin) {
    CacheEntry entry = requireNonNull(pin.entry);
    if (entry instanceof Segment segment) {
      heldBytes -= segment.length();
      if (pin.waiting) {
        segment.stopWaiting(pin);
      }
    }
    pin.entry = null;
    entry.release();
  }
}

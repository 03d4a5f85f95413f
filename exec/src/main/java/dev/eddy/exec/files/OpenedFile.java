package dev.eddy.exec.files;

import static java.util.Objects.requireNonNull;

import dev.eddy.io.cache.Disposable;
import dev.eddy.io.cache.Segment;
import dev.eddy.io.cache.SegmentStore;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.layout.Layout;
import dev.eddy.plan.Planner;
import dev.eddy.plan.SingleFile;
import dev.eddy.plan.node.FileScan;
import dev.eddy.plan.node.PlanNode;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/// One spell in which a [StoredFile] is open: its footer, the layouts parsed so far, and their
/// segments in the caches. Thread-safe.
///
/// Every method needs a reference, which a worker holds for as long as it uses the file's segments.
/// When the last one goes, the file is closed in the background.
public final class OpenedFile extends Disposable {
  // Estimates of the heap that it holds, with the descriptions of arrays and zone maps.
  private static final long FILE_BYTES = 8 << 10;
  private static final long COLUMN_BYTES = 4;
  private static final long LAYOUT_BYTES = 2 << 10;

  private final StoredFile stored;
  private final Catalog catalog;
  private final SegmentStore store;
  private final Segment metadata;

  // This entry's own monitor is taken under the cache's, so it cannot guard anything slow.
  private final Object lock = new Object();

  // Guarded by the lock.
  private final WeakHashMap<FileScan, PlanNode> plans = new WeakHashMap<>();
  private boolean closed;

  private volatile @Nullable SingleFile parsed;
  private volatile long weight = FILE_BYTES;

  OpenedFile(StoredFile stored, Catalog catalog) {
    super(catalog.openedFiles);
    this.stored = stored;
    this.catalog = catalog;
    store = new SegmentStore(catalog.descriptors.source(stored.stamp), catalog.caches);
    metadata = stored.summary.metadata(store);
  }

  /// Has the cache keep it before it is parsed. A query that only ever reads ahead into this file
  /// would otherwise make it anew each time.
  void keepUnparsed() {
    keep(true);
  }

  /// What must be read, and held, before the first call of [#plan].
  public Segment metadata() {
    return metadata;
  }

  public boolean isParsed() {
    return parsed != null;
  }

  /// The layout that the results of [#plan] run on. It needs no reference.
  public Layout root() {
    return requireNonNull(parsed).root();
  }

  /// The plan for `scan` in this file, where its column has the number `column`. It does no IO, and
  /// allocates only the first time.
  public PlanNode plan(FileScan scan, int column) {
    PlanNode plan;
    boolean first;
    synchronized (lock) {
      plan = plans.get(scan);
      if (plan != null) {
        return plan;
      }
      first = parsed == null;
      Planner planner = parse().planner();
      plan = scan.share(planner.plan(scan, column));
      plans.put(scan, plan);
      weight =
          FILE_BYTES
              + metadata.length()
              + COLUMN_BYTES * stored.summary.columns().size()
              + LAYOUT_BYTES * planner.loweredLayouts();
    }
    keep(first);
    return plan;
  }

  private SingleFile parse() {
    SingleFile file = parsed;
    if (file == null) {
      if (!stored.summary.describes(metadata)) {
        throw stored.stamp.changed();
      }
      file =
          new SingleFile(VortexFile.reopen(store, metadata, stored.summary, stored.catalog.limits));
      parsed = file;
      catalog.footersRead.incrementAndGet();
    }
    return file;
  }

  @Override
  protected long weight() {
    return weight;
  }

  @Override
  protected void dispose() {
    stored.forget(this);
    catalog.descriptors.post(this::closeFile);
  }

  /// Closes it whatever references are left, and waits for its reads. No step may be using it.
  void close() {
    evict();
    closeFile();
  }

  private void closeFile() {
    synchronized (lock) {
      if (!closed) {
        closed = true;
        SingleFile file = parsed;
        if (file == null) {
          store.close();
        } else {
          file.close();
        }
      }
    }
  }
}

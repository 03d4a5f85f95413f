package dev.eddy.io.file;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.wire.FlatBuffer;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.io.ByteSource;
import dev.eddy.io.cache.Caches;
import dev.eddy.io.cache.Segment;
import dev.eddy.io.cache.SegmentStore;
import dev.eddy.io.index.FileKeys;
import dev.eddy.io.index.StoredIndex;
import dev.eddy.io.layout.Footer;
import dev.eddy.io.layout.Layout;
import dev.eddy.io.layout.LayoutReader;
import dev.eddy.io.layout.StructLayout;
import dev.eddy.memory.Limits;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// An open file: its type, and its layout tree, which is parsed as it is walked. Thread-safe.
public final class VortexFile implements AutoCloseable {
  private final SegmentStore store;
  private final Trailer trailer;
  private final Footer footer;
  private final Type storedType;
  private final Layout root;
  private final FileKeys keys;
  private final @Nullable StoredIndex[] indexes;
  private boolean closed;

  private VortexFile(SegmentStore store, Trailer trailer, @Nullable Type known, Limits limits) {
    this.store = store;
    this.trailer = trailer;
    footer = new Footer(trailer.block(Trailer.FOOTER), store);
    storedType = known != null ? known : TypeReader.read(trailer.block(Trailer.DTYPE), limits);
    root = new LayoutReader(trailer.block(Trailer.LAYOUT), footer, store, limits).root(storedType);
    FlatBuffer listed = trailer.keys();
    keys = listed == null ? FileKeys.NONE : FileKeys.read(listed, columns(), rowCount());
    indexes = new StoredIndex[listed == null ? 0 : FileKeys.MAX_INDEXES];
    for (FileKeys.Index index : keys.indexes()) {
      indexes[index.number()] =
          new StoredIndex(
              index,
              requireNonNull(listed),
              rowCount(),
              number -> readMetadata(_ -> footer.segment(number)));
    }
  }

  /// Reads the metadata, waiting for it. Takes ownership of `source`, even if it fails.
  public static VortexFile open(ByteSource source, Caches caches, Limits limits) {
    return open(source, caches, null, limits);
  }

  /// @param home if given, holds the metadata instead of the cache, for one of many files that stay
  ///   open
  public static VortexFile open(
      ByteSource source, Caches caches, @Nullable MemoryAccount home, Limits limits) {
    SegmentStore store = new SegmentStore(source, caches);
    try {
      return open(store, tail(store), null, home, limits);
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  /// What [#open(SegmentStore, Segment, Limits)] reads first, so that a caller can read it ahead.
  public static Segment tail(SegmentStore store) {
    return Trailer.tail(store);
  }

  /// Reads the metadata, waiting for it. Takes ownership of `store` only if it succeeds.
  public static VortexFile open(SegmentStore store, Segment tail, Limits limits) {
    return open(store, tail, null, null, limits);
  }

  /// Opens a file again without waiting, from the [FileSummary#metadata] that the caller holds.
  /// Takes ownership of `store` only if it succeeds.
  public static VortexFile reopen(
      SegmentStore store, Segment metadata, FileSummary summary, Limits limits) {
    return open(store, metadata, summary.storedType(), null, limits);
  }

  private static VortexFile open(
      SegmentStore store,
      Segment end,
      @Nullable Type known,
      @Nullable MemoryAccount home,
      Limits limits) {
    Trailer trailer = new Trailer(store, end, home, limits);
    try {
      return new VortexFile(store, trailer, known, limits);
    } catch (RuntimeException e) {
      trailer.release();
      throw Failures.at(store.name(), e);
    }
  }

  public FileSummary summary() {
    return new FileSummary(
        storedType, columns(), rowCount(), keys, trailer.metadataStart(), trailer.metadataCrc());
  }

  /// The file's statistics, for as many columns as fit in `maxBytes`. The caller releases them.
  public synchronized ColumnBounds readBounds(long maxBytes) {
    Trailer.Place place;
    try {
      place = trailer.locateStatistics(store);
    } catch (CorruptFileException | UnsupportedException e) {
      return ColumnBounds.NONE;
    }
    // The statistics of a field know nothing of the root's nulls.
    if (place == null || type().isNullable()) {
      return ColumnBounds.NONE;
    }
    // Releases of the reference from before this layout could record a maximum string that is too
    // low.
    boolean trustsStringMax = hasChecksums() || listsLayout("vortex.zoned");
    Span block = trailer.bytesAt(place);
    Segment apart = block == null ? readStatistics() : null;
    try {
      return ColumnBounds.read(
          block != null ? block : requireNonNull(apart).bytes(),
          type().fields(),
          trustsStringMax,
          maxBytes,
          store.caches().statistics());
    } finally {
      if (apart != null) {
        apart.release();
      }
    }
  }

  private boolean listsLayout(String id) {
    FlatBuffer flat = trailer.block(Trailer.FOOTER);
    int ids = Math.min(flat.length(flat.reference(flat.root(), 1), 4), 1 << 16);
    return IntStream.range(0, ids).mapToObj(footer::layoutId).anyMatch(id::equals);
  }

  public String name() {
    return store.name();
  }

  public long byteSize() {
    return store.size();
  }

  public Type type() {
    return root.type();
  }

  /// The top-level columns. Those of a root that can be null are null wherever it is.
  public Fields columns() {
    Fields fields = type().fields();
    if (!type().isNullable() || (root instanceof StructLayout && root.validity() == null)) {
      return fields;
    }
    return new Fields(fields.names(), fields.types().stream().map(Type::nullable).toList());
  }

  /// The keys of the metadata that the file's writer attached.
  public List<String> userMetadataKeys() {
    return readMetadata(_ -> new UserMetadata(trailer.postscript(), store).keys());
  }

  /// Reads one value of that metadata, and waits for it.
  public Optional<byte[]> userMetadata(String key) {
    return readMetadata(
        _ -> Optional.ofNullable(new UserMetadata(trailer.postscript(), store).value(key)));
  }

  public FileKeys keys() {
    return keys;
  }

  /// One of the indexes that its [#keys] list.
  public StoredIndex index(FileKeys.Index description) {
    return requireNonNull(indexes[description.number()]);
  }

  public long rowCount() {
    return root.rowCount();
  }

  /// The root of the tree. Children that no one has yet visited may be visited only inside
  /// [#readMetadata]; after that any thread may.
  public Layout root() {
    return root;
  }

  public boolean hasChecksums() {
    return trailer.hasChecksums();
  }

  /// Reads the block of file statistics, if there is one, inside [#readMetadata]. The caller
  /// releases it.
  public @Nullable Segment readStatistics() {
    Trailer.Place place = trailer.locateStatistics(store);
    return place == null ? null : store.readNow(place.position(), (int) place.length());
  }

  public SegmentStore store() {
    return store;
  }

  /// Runs `walk` on the root under the file's lock, and keeps the file open meanwhile. Adds the
  /// file's name to failures.
  public synchronized <T> T readMetadata(Function<Layout, T> walk) {
    if (closed) {
      throw new IllegalStateException(name() + " is closed");
    }
    try {
      return walk.apply(root);
    } catch (RuntimeException e) {
      throw Failures.at(name(), e);
    }
  }

  /// No execution may be taking a step on this file, or take one later.
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      // Reads in flight are checked against the trailer's bytes.
      try {
        store.close();
      } finally {
        trailer.release();
      }
    }
  }
}

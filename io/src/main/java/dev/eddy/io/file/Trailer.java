package dev.eddy.io.file;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.wire.FlatBuffer;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.io.cache.Checksums;
import dev.eddy.io.cache.Crc;
import dev.eddy.io.cache.Segment;
import dev.eddy.io.cache.SegmentStore;
import dev.eddy.memory.Buffer;
import dev.eddy.memory.Limits;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import org.jspecify.annotations.Nullable;

/// The end of a file: its magic, its version, and the four metadata blocks that the postscript
/// locates.
///
/// Owns the bytes of those blocks until it is released.
public final class Trailer {
  static final int DTYPE = 0;
  static final int LAYOUT = 1;
  static final int STATISTICS = 2;
  static final int FOOTER = 3;

  /// The limit on the four blocks together: about 5 million segments.
  public static final int MAX_METADATA_BYTES = Limits.HIGHEST.metadataBytes();

  /// A file that has [dev.eddy.io.index.FileKeys] says so just before its seal: with their distance
  /// from the start of the metadata and their length, as a u32 each, and then this mark.
  public static final long KEYS_MARK = 0x5359454B59444445L; // "EDDYKEYS"

  private static final int KEYS_LOCATOR_BYTES = 16;

  public static final int MAGIC = 0x46585456; // "VTXF"

  private static final int PRERELEASE_MAGIC = 0x58545256; // "VRTX"
  private static final int PARQUET_MAGIC = 0x31524150; // "PAR1"
  private static final int MANIFEST_MAGIC = 0x4556494C; // "LIVE"
  private static final int END_BYTES = 8;
  private static final int FIRST_READ_BYTES = 65_535;
  private static final int[] BLOCKS = {DTYPE, LAYOUT, FOOTER};
  private static final String[] BLOCK_NAMES = {"type", "layout", "statistics", "footer"};

  /// Where a locator in the postscript points.
  record Place(long position, long length) {
    static Place of(FlatBuffer postscript, int locator, String name, long fileSize) {
      Corrupt.unless(locator != 0, "the postscript does not locate the " + name);
      if (postscript.reference(locator, 3) != 0 || postscript.reference(locator, 4) != 0) {
        throw new UnsupportedException(
            "the " + name + " is compressed or encrypted, which Eddy cannot read");
      }
      Place place =
          new Place(postscript.unsigned(locator, 0, 8), postscript.unsigned(locator, 1, 4));
      Corrupt.unless(
          place.position >= 0 && place.position <= fileSize - place.length,
          "the " + name + " lies outside the file");
      return place;
    }
  }

  private final Place[] places = new Place[BLOCK_NAMES.length];
  private final Limits limits;

  /// The last bytes of the file, from `position`. They lie in `tail`, or else in `copy`.
  private final Span bytes = new Span();

  private long position;
  private @Nullable Segment tail;
  private @Nullable Buffer copy;

  private boolean hasChecksums;
  private long metadataStart;
  private @Nullable Place keys;

  /// The bytes to read first, which hold all the metadata of most files.
  static Segment tail(SegmentStore store) {
    int length = (int) Math.min(store.size(), FIRST_READ_BYTES);
    return store.segment(store.size() - length, length);
  }

  /// Waits for `end`, the last bytes of the file, and for more if the metadata is longer. It waits
  /// for nothing if `end` has arrived and reaches back to [#metadataStart].
  ///
  /// @param home if given, takes a copy of checksummed metadata, so that it ties up none of the
  ///   cache's memory
  Trailer(SegmentStore store, Segment end, @Nullable MemoryAccount home, Limits limits) {
    this.limits = limits;
    long size = store.size();
    if (size < END_BYTES + 4) {
      throw new CorruptFileException(
          store.name()
              + (size == 0 ? " is empty" : " has only " + size + " bytes")
              + ", so it is not a Vortex file");
    }
    metadataStart = Math.max(0, size - Seal.TAIL_BYTES);
    hold(store.readNow(end));
    try {
      checkSeal(store, home);
      checkMagic(store);
      extendTo(store, locateBlocks(store.name(), size));
    } catch (RuntimeException e) {
      release();
      throw e;
    }
  }

  private void extendTo(SegmentStore store, long start) {
    metadataStart = Math.min(metadataStart, start);
    if (start < position) {
      hold(store.readNow(start, (int) (store.size() - start)));
    }
  }

  private void hold(Segment end) {
    release();
    tail = end;
    position = end.position();
    bytes.wrap(end.bytes(), 0, end.length());
  }

  private void moveTo(MemoryAccount home) {
    long length = position + bytes.length() - metadataStart;
    Buffer own = home.allocate(length);
    own.view(new Span(), 0, length).copyFrom(0, bytes, metadataStart - position, length);
    release();
    copy = own;
    position = metadataStart;
    own.view(bytes, 0, length);
  }

  /// Checks all the metadata of a file that has checksums, and has `store` check its segments.
  private void checkSeal(SegmentStore store, @Nullable MemoryAccount home) {
    try {
      Seal seal = Seal.find(bytes);
      if (seal == null) {
        return;
      }
      long length = store.size() - Seal.TAIL_BYTES - seal.metadataStart();
      Corrupt.unless(
          seal.metadataStart() >= 0 && length >= 0 && length <= MAX_METADATA_BYTES,
          "the metadata lies outside the file");
      checkSize(store.size() - seal.metadataStart());
      extendTo(store, seal.metadataStart());
      if (home != null) {
        moveTo(home);
      }
      Span metadata = new Span().wrap(bytes, seal.metadataStart() - position, length);
      Corrupt.unless(
          Crc.of(metadata, 0, length) == seal.metadataCrc(), "the metadata fails its checksum");
      store.setChecksums(new Checksums(metadata, seal.segmentCount(), seal.blockShift()));
      hasChecksums = true;
      keys = locateKeys(metadata, seal.metadataStart());
    } catch (CorruptFileException | LimitReachedException e) {
      throw Failures.at(store.name(), e);
    }
  }

  private static @Nullable Place locateKeys(Span metadata, long position) {
    long at = metadata.length() - KEYS_LOCATOR_BYTES;
    if (at < 0 || metadata.getLong(at + 8) != KEYS_MARK) {
      return null;
    }
    long distance = Integer.toUnsignedLong(metadata.getInt(at));
    long length = Integer.toUnsignedLong(metadata.getInt(at + 4));
    Corrupt.unless(distance + length <= at, "the list of keys lies outside the metadata");
    return new Place(position + distance, length);
  }

  /// The bytes of the file's [dev.eddy.io.index.FileKeys]; null if it has none.
  @Nullable FlatBuffer keys() {
    return keys == null ? null : new FlatBuffer(requireNonNull(bytesAt(keys)));
  }

  private void checkSize(long bytes) {
    if (bytes > limits.metadataBytes()) {
      throw new LimitReachedException(
          "the metadata takes " + bytes + " bytes, above the limit of " + limits.metadataBytes());
    }
  }

  boolean hasChecksums() {
    return hasChecksums;
  }

  /// Where the bytes start that opening the file needs.
  long metadataStart() {
    return metadataStart;
  }

  /// The checksum of the bytes from there on.
  int metadataCrc() {
    long from = metadataStart - position;
    return Crc.of(bytes, from, bytes.length() - from);
  }

  private void checkMagic(SegmentStore store) {
    int magic = bytes.getInt(bytes.length() - 4);
    if (magic == MAGIC) {
      return;
    }
    if (magic == PRERELEASE_MAGIC) {
      throw new UnsupportedException(
          store.name()
              + " was written by a pre-release of Vortex, before the format was stable. Rewrite it with Vortex 0.36 or later.");
    }
    Segment head = store.readNow(0, 4);
    boolean startsWell = head.bytes().getInt(0) == MAGIC;
    head.release();
    throw new CorruptFileException(
        store.name()
            + (startsWell
                ? " is truncated: it starts like a Vortex file, but has no footer. Copy it again, or wait until it is written."
                : magic == MANIFEST_MAGIC
                    ? " is the manifest of a live table. Open its folder with Eddy, or for other readers use LiveTable.export"
                    : magic == PARQUET_MAGIC
                        ? " is a Parquet file, not a Vortex file"
                        : " is not a Vortex file: it does not end in \"VTXF\""));
  }

  /// Returns where the earliest block starts.
  private long locateBlocks(String name, long size) {
    try {

      long end = bytes.length() - END_BYTES;
      int version = Short.toUnsignedInt(bytes.getShort(end));
      if (version != 1) {
        throw new UnsupportedException(
            "this release of Eddy reads version 1 of the format, not version " + version);
      }
      FlatBuffer postscript = postscript();
      long start = size - END_BYTES - postscript.bytes().length();
      for (int block : BLOCKS) {
        places[block] =
            Place.of(
                postscript,
                postscript.reference(postscript.root(), block),
                BLOCK_NAMES[block],
                size);
        start = Math.min(start, places[block].position());
      }
      Corrupt.unless(!hasChecksums || start >= position, "some metadata has no checksum");
      checkSize(size - start);
      return start;
    } catch (RuntimeException e) {
      throw Failures.at(name, e);
    }
  }

  FlatBuffer postscript() {
    long end = bytes.length() - END_BYTES;
    int length = Short.toUnsignedInt(bytes.getShort(end + 2));
    Corrupt.unless(length <= end, "the postscript is larger than the file");
    return new FlatBuffer(new Span().wrap(bytes, end - length, length));
  }

  /// A query of one file does not use them, so they are not located until they are asked for.
  @Nullable Place locateStatistics(SegmentStore store) {
    FlatBuffer postscript = postscript();
    int locator = postscript.reference(postscript.root(), STATISTICS);
    if (locator == 0) {
      return null;
    }
    Place place = Place.of(postscript, locator, BLOCK_NAMES[STATISTICS], store.size());
    Corrupt.unless(place.length() <= MAX_METADATA_BYTES, "the statistics exceed 1 GiB");
    return place;
  }

  /// The bytes at `place`; null if they were not read with the rest.
  @Nullable Span bytesAt(Place place) {
    long from = place.position() - position;
    return from < 0 ? null : new Span().wrap(bytes, from, place.length());
  }

  FlatBuffer block(int block) {
    return new FlatBuffer(requireNonNull(bytesAt(places[block])));
  }

  void release() {
    if (tail != null) {
      tail.release();
    }
    if (copy != null) {
      copy.release();
    }
    tail = null;
    copy = null;
  }
}

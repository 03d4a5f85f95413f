package dev.eddy.io.layout;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.wire.FlatBuffer;
import dev.eddy.error.LimitReachedException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.io.cache.Segment;
import dev.eddy.io.cache.SegmentStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// A file's tables of encoding ids and segments. Guarded by the file's lock for reading metadata.
public final class Footer {
  private static final int SEGMENT_SPEC_BYTES = 16;

  /// Nodes name an id with 16 bits.
  private static final int MAX_IDS = 1 << 16;

  private static final int MAX_ID_BYTES = 1024;

  private final FlatBuffer flat;
  private final SegmentStore store;
  private final List<String> arrayIds;
  private final List<String> layoutIds;
  private final int segmentSpecs;
  private final Map<Integer, Segment> segments = new HashMap<>();

  public Footer(FlatBuffer flat, SegmentStore store) {
    this.flat = flat;
    this.store = store;
    arrayIds = ids(flat, flat.reference(flat.root(), 0));
    layoutIds = ids(flat, flat.reference(flat.root(), 1));
    segmentSpecs = flat.reference(flat.root(), 2);
  }

  private static List<String> ids(FlatBuffer flat, int specs) {
    List<String> ids = new ArrayList<>();
    for (int i = 0; i < Math.min(flat.length(specs, 4), MAX_IDS); i++) {
      int id = flat.reference(flat.referenceAt(specs, i), 0);
      Corrupt.unless(flat.length(id, 1) <= MAX_ID_BYTES, "an encoding's id is absurdly long");
      ids.add(flat.string(id));
    }
    return List.copyOf(ids);
  }

  /// The ids of array encodings, by number. Any thread may use the list.
  public List<String> arrayIds() {
    return arrayIds;
  }

  public String layoutId(int number) {
    Corrupt.unless(number < layoutIds.size(), "a layout has an id that the footer does not list");
    return layoutIds.get(number);
  }

  public int segmentCount() {
    return flat.length(segmentSpecs, SEGMENT_SPEC_BYTES);
  }

  /// The same object for every layout that names this segment.
  public Segment segment(int id) {
    Segment segment = segments.get(id);
    if (segment == null) {
      segment = locate(id);
      segments.put(id, segment);
    }
    return segment;
  }

  private Segment locate(int id) {
    int spec = flat.element(segmentSpecs, id, SEGMENT_SPEC_BYTES);
    long position = flat.unsignedAt(spec, 8);
    long length = flat.unsignedAt(spec + 8, 4);
    if (flat.unsignedAt(spec + 13, 1) != 0 || flat.unsignedAt(spec + 14, 2) != 0) {
      throw new UnsupportedException(
          "segment " + id + " is compressed or encrypted as a block, which Eddy cannot read");
    }
    if (position < 0 || position > store.size() - length) {
      throw Corrupt.because("segment " + id + " lies outside the file");
    }
    if (length > Integer.MAX_VALUE) {
      throw new LimitReachedException(
          "segment " + id + " has " + length + " bytes, above the limit of 2 GiB");
    }
    return store.segment(id, position, (int) length);
  }
}

package dev.eddy.io.file;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.wire.FlatBuffer;
import dev.eddy.error.LimitReachedException;
import dev.eddy.io.cache.Segment;
import dev.eddy.io.cache.SegmentStore;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The keyed bytes that a writer may attach to a file. They lie outside its segments, and are read
/// only when asked for. Guarded by the file's [VortexFile#readMetadata].
final class UserMetadata {
  private static final int POSTSCRIPT_SLOT = 4;

  private final FlatBuffer postscript;
  private final SegmentStore store;
  private final int entries;

  UserMetadata(FlatBuffer postscript, SegmentStore store) {
    this.postscript = postscript;
    this.store = store;
    entries = postscript.reference(postscript.root(), POSTSCRIPT_SLOT);
  }

  List<String> keys() {
    List<String> keys = new ArrayList<>();
    long bytes = 0;
    for (int i = 0; i < postscript.length(entries, 4); i++) {
      int key = postscript.reference(postscript.referenceAt(entries, i), 0);
      bytes += postscript.length(key, 1);
      Corrupt.unless(bytes <= postscript.bytes().length(), "the keys of the user metadata overlap");
      keys.add(postscript.string(key));
    }
    return List.copyOf(keys);
  }

  byte @Nullable [] value(String key) {
    int index = keys().indexOf(key);
    if (index < 0) {
      return null;
    }
    String name = "user metadata \"" + key + "\"";
    Trailer.Place place =
        Trailer.Place.of(
            postscript,
            postscript.reference(postscript.referenceAt(entries, index), 1),
            name,
            store.size());
    if (place.length() > Trailer.MAX_METADATA_BYTES) {
      throw new LimitReachedException(
          "the " + name + " takes " + place.length() + " bytes, above the limit of 1 GiB");
    }
    Segment segment = store.readNow(place.position(), (int) place.length());
    try {
      return segment.bytes().toArray(0, segment.length());
    } finally {
      segment.release();
    }
  }
}

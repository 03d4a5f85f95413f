package dev.eddy.exec.scan.pin;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.exec.context.Wakeup;
import dev.eddy.io.cache.PartialRead;
import dev.eddy.io.layout.FlatLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The parts of segments that one scan holds, each until the last split that used it finishes. One
/// thread at a time.
public final class PartialReads {
  private static final int SPARES_PER_REFILL = 32;

  /// A partial read, and the description of its array. The table may forget its own at any time,
  /// and a partial read has too few bytes to parse again.
  public static final class Held {
    private final PartialRead partial;
    private @Nullable FlatLayout layout;
    private @Nullable EncodedArray array;
    private long generation;

    private Held(Runnable wake) {
      partial = new PartialRead(wake);
    }

    public PartialRead partial() {
      return partial;
    }

    public EncodedArray array() {
      return requireNonNull(array);
    }
  }

  private final Runnable wake;

  /// The first `count` are held. The others are spare once their reads have ended.
  private final List<Held> all = new ArrayList<>();

  private int count;
  private long heldBytes;

  PartialReads(Wakeup wakeup) {
    wake = wakeup::signal;
  }

  long heldBytes() {
    return heldBytes;
  }

  @Nullable Held find(FlatLayout layout) {
    for (int i = count - 1; i >= 0; i--) {
      if (all.get(i).layout == layout) {
        return all.get(i);
      }
    }
    return null;
  }

  Held add(FlatLayout layout, EncodedArray array) {
    Collections.swap(all, count, spare());
    Held held = all.get(count);
    held.partial.open(layout.segment());
    held.layout = layout;
    held.array = array;
    held.generation = 0;
    heldBytes += layout.segment().length();
    count++;
    return held;
  }

  static Held stamp(Held held, long generation) {
    held.generation = Math.max(held.generation, generation);
    return held;
  }

  private int spare() {
    int index = count;
    while (index < all.size() && !all.get(index).partial.isFree()) {
      index++;
    }
    for (int i = all.size() == index ? SPARES_PER_REFILL : 0; i > 0; i--) {
      all.add(new Held(wake));
    }
    return index;
  }

  /// Releases those that no generation after `finished` has used.
  void finish(long finished) {
    for (int i = count - 1; i >= 0; i--) {
      Held held = all.get(i);
      if (held.generation <= finished) {
        heldBytes -= held.partial.segment().length();
        held.partial.release();
        held.layout = null;
        held.array = null;
        Collections.swap(all, i, --count);
      }
    }
  }
}

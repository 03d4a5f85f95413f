package dev.eddy.encodings.workspace;

import dev.eddy.memory.Buffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import java.lang.ref.WeakReference;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The decompressed zstd frames and Pcodec pages of one loaded segment, in pooled buffers.
/// Decompressing one is called *expanding* it.
///
/// Encodings with no random access ask for them through [Workspace#expanded]. Each is expanded
/// once, however many threads want it, and stays until the segment's owner calls [#clear]. Loading
/// the segment again then makes no garbage. Thread-safe.
public final class Expansions {
  /// An array whose content comes in numbered parts, each of which expands alone.
  public interface Source {
    Key key();

    long expandedBytes(int part);

    /// Fills `out`, which has [#expandedBytes] bytes. Scratch memory is rewound afterwards.
    void expand(Workspace w, int part, Span out);
  }

  /// Stands for a source, so that a segment does not keep the array's description alive.
  public static final class Key {
    private final int partCount;
    private final WeakReference<Source> source;

    public Key(Source source, int partCount) {
      this.source = new WeakReference<>(source);
      this.partCount = partCount;
    }
  }

  /// Its monitor is held while it expands.
  private static final class Part {
    volatile @Nullable Buffer buffer;
  }

  private static final class Parts {
    final Key key;
    final Part[] parts;
    @Nullable Parts next;

    Parts(Key key) {
      this.key = key;
      parts = new Part[key.partCount];
      for (int i = 0; i < parts.length; i++) {
        parts[i] = new Part();
      }
    }

    void release() {
      for (Part part : parts) {
        Buffer buffer = part.buffer;
        if (buffer != null) {
          part.buffer = null;
          buffer.release();
        }
      }
    }
  }

  private final MemoryAccount memory;
  private final Consumer<Buffer> onGrowth;
  private final AtomicLong bytes = new AtomicLong();
  private volatile @Nullable ConcurrentHashMap<Key, Parts> byKey;

  /// The values of `byKey` again, since iterating over a map makes garbage.
  private @Nullable Parts first;

  /// @param onGrowth is given a part's buffer, once [#byteSize] includes it
  public Expansions(MemoryAccount memory, Consumer<Buffer> onGrowth) {
    this.memory = memory;
    this.onGrowth = onGrowth;
  }

  /// The pooled bytes held.
  public long byteSize() {
    return bytes.get();
  }

  /// Points `view` at a part's bytes, expanding them if no thread has.
  Span view(Workspace w, Source source, int number, Span view) {
    ConcurrentHashMap<Key, Parts> known = byKey;
    Parts parts = known == null ? null : known.get(source.key());
    Part part = (parts == null ? add(source.key()) : parts).parts[number];
    Buffer buffer = part.buffer;
    if (buffer == null) {
      buffer = expand(w, source, number, part);
      onGrowth.accept(buffer);
    }
    return view.wrap(buffer.slab(), buffer.offset(), source.expandedBytes(number));
  }

  private synchronized Parts add(Key key) {
    ConcurrentHashMap<Key, Parts> known = byKey;
    if (known == null) {
      known = new ConcurrentHashMap<>(2);
      byKey = known;
    }
    Parts parts = known.get(key);
    if (parts == null) {
      parts = new Parts(key);
      parts.next = first;
      first = parts;
      known.put(key, parts);
    }
    return parts;
  }

  private Buffer expand(Workspace w, Source source, int number, Part part) {
    synchronized (part) {
      Buffer buffer = part.buffer;
      if (buffer == null) {
        long size = source.expandedBytes(number);
        buffer = memory.allocate(size);
        try {
          w.expand(source, number, buffer.view(w.scratch().allocate(0), 0, size));
        } catch (RuntimeException | Error e) {
          buffer.release();
          throw e;
        }
        bytes.addAndGet(buffer.capacity());
        part.buffer = buffer;
      }
      return buffer;
    }
  }

  /// Frees every part, and forgets the sources that are gone. No thread may be reading the segment.
  public synchronized void clear() {
    ConcurrentHashMap<Key, Parts> known = byKey;
    if (known == null || bytes.getAndSet(0) == 0) {
      return;
    }
    Parts kept = null;
    for (Parts parts = first, next; parts != null; parts = next) {
      next = parts.next;
      parts.release();
      if (!parts.key.source.refersTo(null)) {
        parts.next = kept;
        kept = parts;
      } else {
        known.remove(parts.key);
      }
    }
    first = kept;
  }
}

package dev.eddy.io.store;

import dev.eddy.encodings.wire.ByteOutput;
import dev.eddy.io.ByteSink;
import dev.eddy.memory.Span;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;

/// Moves native bytes to and from the files of a [Store], through one array. One thread at a time.
public final class Transfer {
  /// Keeps a sink's last sync short.
  private static final long MOST_UNSYNCED_BYTES = 16 << 20;

  private final byte[] window = new byte[64 * 1024];

  public void write(Span bytes, long length, Store.Output out) throws IOException {
    for (long done = 0; done < length; done += window.length) {
      int step = (int) Math.min(window.length, length - done);
      bytes.copyTo(done, window, 0, step);
      out.write(window, step);
    }
  }

  /// Appends the rest of a stream to `out`.
  public void read(InputStream in, ByteOutput out) throws IOException {
    for (int step; (step = in.read(window)) > 0; ) {
      long at = out.extend(step);
      out.span().copyFrom(at, window, 0, step);
    }
  }

  /// Copies a file, and syncs the copy.
  public void copy(String file, Store from, Store to) throws IOException {
    try (InputStream in = from.read(file);
        Store.Output out = to.create(file)) {
      for (int step; (step = in.read(window)) > 0; ) {
        out.write(window, step);
      }
      out.sync();
    }
  }

  /// A sink that writes a new file in place. Its commit syncs the file, but not the folder.
  ///
  /// @param betweenWrites does what cannot wait for the whole file
  public ByteSink newSink(Store store, String file, Runnable betweenWrites) throws IOException {
    Store.Output out = store.create(file);
    return new ByteSink() {
      private long unsynced;

      @Override
      public String name() {
        return store.name() + "/" + file;
      }

      @Override
      public void write(MemorySegment bytes) throws IOException {
        Transfer.this.write(new Span().wrap(bytes, 0, bytes.byteSize()), bytes.byteSize(), out);
        unsynced += bytes.byteSize();
        if (unsynced >= MOST_UNSYNCED_BYTES) {
          unsynced = 0;
          out.sync();
        }
        betweenWrites.run();
      }

      @Override
      public void commit() throws IOException {
        out.sync();
      }

      @Override
      public void close() throws IOException {
        out.close();
      }
    };
  }
}

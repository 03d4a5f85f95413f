package dev.eddy.encodings.zstd;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.UnsupportedException;
import dev.eddy.memory.Span;
import io.airlift.compress.v3.zstd.ZstdCompressor;
import io.airlift.compress.v3.zstd.ZstdDecompressor;
import io.airlift.compress.v3.zstd.ZstdJavaCompressor;
import io.airlift.compress.v3.zstd.ZstdJavaDecompressor;
import java.lang.foreign.MemorySegment;
import java.util.HexFormat;

/// Zstandard frames, by way of the optional aircompressor library. One thread at a time.
///
/// The library's native codec is used where the JVM allows it native access, and its Java codec
/// elsewhere. Nothing of the library is loaded until a frame is read or written.
public final class Zstd {
  private final Library library;

  private Zstd() {
    Module module;
    try {
      module =
          Class.forName("io.airlift.compress.v3.Compressor", false, Zstd.class.getClassLoader())
              .getModule();
    } catch (ClassNotFoundException e) {
      throw new UnsupportedException(
          "zstd, which compact files use, needs the library io.airlift:aircompressor-v3. Put it on"
              + " the class path, or on the module path with --add-modules aircompressor.v3",
          e);
    }
    Zstd.class.getModule().addReads(module);
    try {
      library = new Library(module.isNativeAccessEnabled());
    } catch (ExceptionInInitializerError | NoClassDefFoundError | UnsupportedOperationException e) {
      throw new UnsupportedException(
          "zstd, which compact files use, cannot start in this JVM. Run it with"
              + " --enable-native-access="
              + (module.isNamed() ? module.getName() : "ALL-UNNAMED")
              + ", or with --sun-misc-unsafe-memory-access=allow",
          e);
    }
  }

  /// The workspace's own instance.
  ///
  /// @throws UnsupportedException if the library is missing, or the JVM does not let it run
  public static Zstd of(Workspace w) {
    return w.decoder(Zstd.class, Zstd::new);
  }

  /// Expands `frame`, which must fill `out` exactly.
  public void decompress(Span frame, Span out) {
    int size;
    try {
      size = library.decompress(segment(frame), segment(out));
    } catch (RuntimeException e) {
      // The codecs report damage as one of several exceptions.
      throw Corrupt.because("a zstd frame is damaged (" + e.getMessage() + ")");
    }
    Corrupt.unless(size == out.length(), "a zstd frame is shorter than its array says");
  }

  /// The room that [#compress] needs for this many bytes.
  public int maxCompressedBytes(int bytes) {
    return library.maxCompressedBytes(bytes);
  }

  /// Writes `bytes` as one frame at the start of `out`, and returns its size.
  public int compress(Span bytes, Span out) {
    return library.compress(segment(bytes), segment(out));
  }

  private static MemorySegment segment(Span span) {
    return span.segment().asSlice(span.offset(), span.length());
  }

  /// The only class that names the library's types, so that all others load without it.
  private static final class Library {
    private static final byte[] EMPTY_FRAME = HexFormat.of().parseHex("28b52ffd2000010000");

    private final ZstdCompressor compressor;
    private final ZstdDecompressor decompressor;

    Library(boolean mayBeNative) {
      compressor = mayBeNative ? ZstdCompressor.create() : new ZstdJavaCompressor();
      decompressor = mayBeNative ? ZstdDecompressor.create() : new ZstdJavaDecompressor();
      if (decompressor instanceof ZstdJavaDecompressor) {
        // The JVM may deny the library sun.misc.Unsafe. Find that out now, or the first real frame
        // would be reported as corrupt.
        decompressor.decompress(EMPTY_FRAME, 0, EMPTY_FRAME.length, new byte[1], 0, 1);
      }
    }

    int decompress(MemorySegment frame, MemorySegment out) {
      return decompressor.decompress(frame, out);
    }

    int maxCompressedBytes(int bytes) {
      return compressor.maxCompressedLength(bytes);
    }

    int compress(MemorySegment bytes, MemorySegment out) {
      return compressor.compress(bytes, out);
    }
  }
}

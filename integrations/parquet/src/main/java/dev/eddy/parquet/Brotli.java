package dev.eddy.parquet;

import dev.eddy.error.UnsupportedException;
import dev.hardwood.HardwoodContext;
import dev.hardwood.internal.compression.Decompressor;
import dev.hardwood.internal.compression.DecompressorFactory;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.reader.ParquetReadException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import org.brotli.dec.BrotliInputStream;

/// Brotli in pure Java. Hardwood's own decoder needs a native library for each platform, and some
/// have none. Any thread may use it.
final class Brotli implements Decompressor {
  private Brotli() {}

  /// Must come before any page is decoded. Hardwood has no setting for this.
  static void installIn(HardwoodContext context) {
    try {
      Field field = context.getClass().getDeclaredField("decompressorFactory");
      field.setAccessible(true);
      field.set(
          context,
          new DecompressorFactory(null) {
            @Override
            public Decompressor getDecompressor(CompressionCodec codec) {
              return codec == CompressionCodec.BROTLI ? new Brotli() : super.getDecompressor(codec);
            }
          });
    } catch (ReflectiveOperationException e) {
      throw new UnsupportedException("Brotli cannot be read with this release of Hardwood", e);
    }
  }

  @Override
  public byte[] decompress(ByteBuffer compressed, int size) {
    byte[] bytes = new byte[compressed.remaining()];
    compressed.get(compressed.position(), bytes);
    try (InputStream in = new BrotliInputStream(new ByteArrayInputStream(bytes))) {
      byte[] page = in.readNBytes(size);
      if (page.length < size || in.read() >= 0) {
        throw new IOException("a page is not of the size that it gives");
      }
      return page;
    } catch (IOException e) {
      throw new ParquetReadException("a Brotli page cannot be expanded", e);
    }
  }

  @Override
  public String getName() {
    return "BROTLI";
  }
}

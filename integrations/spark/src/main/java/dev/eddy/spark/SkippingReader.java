package dev.eddy.spark;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/// Opens a split on first use, and ends it early at a failure that the user chose to ignore.
final class SkippingReader implements PartitionReader<ColumnarBatch> {
  interface Opener {
    SplitReader open() throws IOException;
  }

  private final ListedFile file;
  private final SkipPolicy policy;
  private final Opener opener;
  private @Nullable SplitReader reader;
  private boolean closed;

  SkippingReader(ListedFile file, SkipPolicy policy, Opener opener) {
    this.file = file;
    this.policy = policy;
    this.opener = opener;
  }

  @Override
  public boolean next() {
    if (closed) {
      return false;
    }
    try {
      if (reader == null) {
        reader = opener.open();
      }
      return reader.next();
    } catch (IOException | RuntimeException | InternalError e) {
      close();
      policy.skipOrThrow(file, e);
      return false;
    }
  }

  @Override
  public ColumnarBatch get() {
    return requireNonNull(reader).get();
  }

  @Override
  public void close() {
    closed = true;
    if (reader != null) {
      reader.close();
    }
  }
}

package dev.eddy.parquet;

import dev.eddy.error.CancelledException;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyException;
import dev.eddy.error.EddyIoException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.error.UnsupportedException;
import dev.hardwood.HardwoodContext;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.RowGroup;
import dev.hardwood.reader.ColumnReaders;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.reader.ParquetReadException;
import dev.hardwood.reader.RowGroupPredicate;
import dev.hardwood.schema.ColumnProjection;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// One pass over a file through Hardwood, whose failures it turns into Eddy's. Owns the open file
/// and the decoding threads.
final class ParquetFile implements AutoCloseable {
  private static final long BATCH_BYTES = 1 << 21;
  private static final int MAX_BATCH_ROWS = 8192;
  private static final int MAX_THREADS = 4;

  /// Beside a larger stretch, the wait for its first pages is short and its memory is not small.
  private static final long MAX_AHEAD_BYTES = 64 << 20;

  /// Work with Hardwood's reader.
  interface Reading<T extends @Nullable Object> {
    T apply(ParquetFileReader reader) throws IOException;
  }

  private final Path path;
  private final ChannelFile bytes;
  private final HardwoodContext context;
  private final ParquetFileReader reader;
  private final Queue<Stretch> stretches = new ArrayDeque<>();
  private ColumnProjection projection = ColumnProjection.all();
  private int decodedColumns;
  private @Nullable ColumnReaders batches;

  /// The stretch after that of [#batches], if its decoding has begun.
  private @Nullable ColumnReaders ahead;

  ParquetFile(Path path) {
    this.path = path;
    try {
      bytes = new ChannelFile(path);
    } catch (NoSuchFileException e) {
      throw new EddyIoException(path + ": no such file", e);
    } catch (AccessDeniedException e) {
      throw new EddyIoException(path + ": permission denied", e);
    } catch (IOException e) {
      throw new EddyIoException("cannot read " + path + ": " + e.getMessage(), e);
    }
    // Decoding outruns the one thread that writes.
    context =
        HardwoodContext.create(Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors()));
    try {
      reader = ParquetFileReader.open(bytes, context);
    } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
      EddyException failure = translate(path, bytes, e);
      context.close();
      bytes.release();
      throw failure;
    }
  }

  <T extends @Nullable Object> T read(Reading<T> work) {
    try {
      return work.apply(reader);
    } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
      throw translate(path, bytes, e);
    }
  }

  /// Must come before any page is decoded, of the columns whose indices are not `skipped`.
  private void prepareToDecode(BitSet skipped) {
    read(r -> {
      Pages.check(bytes, r.getFileMetaData(), skipped);
      if (r.getFileMetaData().rowGroups().stream()
          .flatMap(group -> group.columns().stream())
          .anyMatch(chunk -> chunk.metaData().codec() == CompressionCodec.BROTLI)) {
        Brotli.installIn(context);
      }
      return r;
    });
  }

  /// The unit of each INT96 column, by its index.
  Map<Integer, TimeUnit> int96Units(Map<String, TimeUnit> chosen) {
    if (reader.getFileSchema().getColumns().stream().noneMatch(Int96::holds)) {
      return Map.of();
    }
    prepareToDecode(new BitSet());
    return read(r -> Int96.units(r, chosen));
  }

  /// By the row groups, since some writers leave the file's own count at 0.
  long rowCount() {
    return reader.getFileMetaData().rowGroups().stream().mapToLong(RowGroup::numRows).sum();
  }

  /// Chooses the columns that [#nextStretch] decodes.
  ///
  /// @param skipped the indices of the others
  void select(ColumnProjection columns, BitSet skipped) {
    prepareToDecode(skipped);
    projection = columns;
    decodedColumns = reader.getFileSchema().getColumnCount() - skipped.cardinality();
    stretches.addAll(read(r -> Stretch.of(r.getFileMetaData().rowGroups(), skipped)));
  }

  /// Ends the stretch before, and returns the next one's batches; or null at the end. It starts on
  /// the one after too, whose first pages are then ready in time.
  @Nullable ColumnReaders nextStretch() {
    return this.<@Nullable ColumnReaders>read(_ -> {
      if (batches != null) {
        batches.close();
      }
      batches = ahead;
      ahead = null;
      if (batches == null && !stretches.isEmpty()) {
        batches = decode(stretches.remove());
      }
      if (!stretches.isEmpty() && stretches.element().size() <= MAX_AHEAD_BYTES) {
        ahead = decode(stretches.remove());
      }
      return batches;
    });
  }

  /// Starts decoding, in batches of a size that suits the rows.
  private ColumnReaders decode(Stretch stretch) throws IOException {
    long rowBytes = Math.max(stretch.size() / stretch.rows(), 8L * decodedColumns + 1);
    return reader
        .buildColumnReaders(projection)
        .filter(RowGroupPredicate.byteRange(stretch.start(), stretch.end()))
        .batchSize(Math.clamp(BATCH_BYTES / rowBytes, 1, MAX_BATCH_ROWS))
        .build();
  }

  /// Throws unless `rows` is all of them: Hardwood ends early, and quietly, on an interrupt.
  void requireWhole(long rows) {
    long declared = reader.getFileMetaData().numRows();
    long expected = declared == 0 || declared == rows ? rowCount() : declared;
    if (rows != expected) {
      throw translate(path, bytes, new IOException("it has " + rows + " of " + expected + " rows"));
    }
  }

  private static EddyException translate(Path path, ChannelFile bytes, Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String detail = shorten(root, path);
    if (Thread.currentThread().isInterrupted()) {
      return new CancelledException("interrupted while reading " + path, failure);
    } else if (bytes.failure() != null) {
      return new EddyIoException(
          "cannot read " + path + ": " + bytes.failure().getMessage(), failure);
    } else if (root instanceof OutOfMemoryError || root instanceof StackOverflowError) {
      return new LimitReachedException(
          path + " needs more memory than the JVM has. Raise -Xmx, unless the file is damaged.",
          failure);
    } else if (failure instanceof LimitReachedException) {
      return new LimitReachedException(path + ": " + detail, failure);
    } else if (failure instanceof UnsupportedException) {
      return new UnsupportedException(path + ": " + shorten(failure, path), failure);
    } else if (root instanceof UnsupportedOperationException || root instanceof LinkageError) {
      return new UnsupportedException(path + ": " + detail, failure);
    }
    // What the JDK says of an index or a null would tell the user nothing.
    boolean telling =
        (root instanceof IOException || root instanceof ParquetReadException)
            && root.getMessage() != null;
    return new CorruptFileException(
        path + " is damaged, cut short or not a Parquet file" + (telling ? ": " + detail : ""),
        failure);
  }

  private static String shorten(Throwable failure, Path path) {
    String text =
        String.valueOf(failure.getMessage())
            .replace("[" + path + "] ", "")
            .replace("[" + path + ": ", "[")
            .replace(": " + path, "")
            .replaceAll("\\p{Cntrl}", " ");
    return text.length() > 160 ? text.substring(0, 160) + "..." : text;
  }

  @Override
  public void close() {
    try (context;
        reader;
        ColumnReaders _ = batches;
        ColumnReaders _ = ahead) {
      batches = null;
      ahead = null;
    } catch (IOException e) {
      throw new EddyIoException("cannot close " + path + ": " + e.getMessage(), e);
    } finally {
      bytes.release();
    }
  }
}

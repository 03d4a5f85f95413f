package dev.eddy;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.Schema;
import dev.eddy.exec.context.Mechanism;
import dev.eddy.exec.context.Settings;
import dev.eddy.exec.engine.CatalogSource;
import dev.eddy.exec.engine.Engine;
import dev.eddy.exec.live.LiveFolder;
import dev.eddy.exec.parallel.WorkerPool;
import dev.eddy.io.ByteSink;
import dev.eddy.io.ByteSource;
import dev.eddy.io.source.FileReaders;
import dev.eddy.io.source.MemorySource;
import dev.eddy.io.spill.SpillDirectory;
import dev.eddy.io.store.LocalStore;
import dev.eddy.io.store.Store;
import dev.eddy.io.write.WriterGroup;
import dev.eddy.io.write.file.Helpers;
import dev.eddy.io.write.sink.WriteTarget;
import dev.eddy.memory.Limits;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.kernel.Simd;
import dev.eddy.table.files.FolderRules;
import dev.eddy.table.files.Listing;
import dev.eddy.table.files.TableFile;
import dev.eddy.table.live.LiveFiles;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// An engine: one pool of off-heap memory, one segment cache, and the tables that share them.
///
/// Thread-safe. It starts no thread until a read needs one. Closing it closes everything that it
/// opened, waits for steps and reads in flight, and frees all its memory.
public final class Eddy implements AutoCloseable {

  final Engine engine;
  private final WriterGroup writers;
  private final EngineStats stats;

  private Eddy(Engine engine, WorkerPool workers) {
    this.engine = engine;
    writers =
        new WriterGroup(
            engine.pool,
            engine.settings.kernels(),
            new Helpers(workers.parallelism() - 1, workers::submit));
    stats = new EngineStats(engine.meter);
  }

  /// An engine with the default options.
  public static Eddy create() {
    return builder().build();
  }

  public static Builder builder() {
    return new Builder();
  }

  /// Opens a Vortex file, and waits for its footer. If it is overwritten in place while open,
  /// queries give its old rows or throw [`EddyIoException`][dev.eddy.error.EddyIoException].
  ///
  /// The folder of a [LiveTable] gives the commits that it has now, even while another process
  /// writes it. Any other directory is opened as by [#open(List)].
  ///
  /// @throws dev.eddy.error.EddyIoException if it is missing or cannot be read
  /// @throws dev.eddy.error.CorruptFileException if it is not a whole Vortex file
  public Table open(Path path) {
    if (LiveFiles.isLive(path)) {
      return new Table(LiveFolder.open(engine, new LocalStore(path, engine.readers)));
    }
    return Files.isDirectory(path)
        ? open(List.of(path))
        : new Table(engine.open(() -> engine.readers.open(path)));
  }

  /// Opens files as one table, with their rows in path order. A directory stands for the `.vortex`
  /// and `.vtx` files below it, except under names that start with `.` or `_`. A file counts once,
  /// however many paths and links lead to it.
  ///
  /// Columns match by name, and one that a file lacks is null there. Each `key=value` folder in a
  /// file's path adds a column, unless the file stores one of that name.
  ///
  /// It waits for the footer of each file that no open table of this engine lists already. Queries
  /// then open only the files that they need, and fail if one has since been replaced or removed.
  ///
  /// @throws IllegalArgumentException if the list is empty
  /// @throws dev.eddy.error.EddyIoException if a path is missing or cannot be read, or there is no
  ///   file at all
  /// @throws dev.eddy.error.CorruptFileException if one is not a whole Vortex file
  /// @throws dev.eddy.error.BadQueryException if two files give a column different types
  public Table open(List<Path> paths) {
    return open(paths, Partitioning.inferred());
  }

  /// As [#open(List)], with the types of the folders' keys declared, or folders ignored.
  public Table open(List<Path> paths, Partitioning partitioning) {
    List<Path> copy = List.copyOf(paths);
    if (copy.isEmpty()) {
      throw new IllegalArgumentException("a table needs at least one file");
    }
    return openFiles(Listing.describe(copy), Listing.of(copy), partitioning.rules);
  }

  /// As [#open(List)], on the files and directories that match a pattern such as
  /// `ticks/day=2024-*/*.vortex`. Within a name, `*`, `?`, `[a-z]` and `{a,b}` are wildcards; `**`
  /// between slashes matches any number of folders.
  ///
  /// @throws IllegalArgumentException if the pattern is malformed
  /// @throws dev.eddy.error.EddyIoException if nothing matches
  public Table openGlob(String pattern) {
    return openGlob(pattern, Partitioning.inferred());
  }

  /// As [#openGlob(String)], with the types of the folders' keys declared, or folders ignored.
  public Table openGlob(String pattern, Partitioning partitioning) {
    return openFiles(pattern, Listing.of(Listing.glob(pattern)), partitioning.rules);
  }

  /// The command line also calls this, through `dev.eddy.internal`.
  Table openFiles(String name, List<? extends TableFile> files, FolderRules rules) {
    return new Table(engine.openFiles(name, files, rules));
  }

  /// Opens a Vortex file that is already in memory, which must stay alive and unchanged until the
  /// table is closed. Native memory is read in place; heap and mapped memory is copied as needed.
  public Table open(MemorySegment file) {
    return open(new MemorySource(file));
  }

  /// Opens a Vortex file from any source. The table owns the source, and closes it.
  public Table open(ByteSource source) {
    return new Table(engine.open(() -> requireNonNull(source)));
  }

  /// A table of these records, with the columns that [Schema#of] gives. It is for tests and small
  /// tables: it holds a compressed copy on the heap, of up to 2 GiB.
  ///
  /// @throws IllegalArgumentException if a component or a value does not suit
  public <R extends Record> Table table(Class<R> type, Iterable<? extends R> rows) {
    return table(Schema.of(type), rows);
  }

  /// As [#table(Class, Iterable)], with columns of your choice.
  public Table table(Schema schema, Iterable<? extends Record> rows) {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    write(Channels.newChannel(file), schema).writeAll(rows);
    return open(MemorySegment.ofArray(file.toByteArray()));
  }

  /// Prepares to write a Vortex file. It is written beside `file`, and replaces that only once it
  /// is whole and on the disk.
  public WriteOptions write(Path file, Schema schema) {
    return new WriteOptions(engine, writers, schema, WriteTarget.of(file));
  }

  /// Prepares to write a Vortex file to a blocking channel, which stays open. Bytes flow as rows
  /// are added, and make a file only if the writer is committed.
  public WriteOptions write(WritableByteChannel channel, Schema schema) {
    return new WriteOptions(engine, writers, schema, WriteTarget.of(channel));
  }

  /// Prepares to write a Vortex file to any sink. Once open, the writer owns the sink, and closes
  /// it.
  public WriteOptions write(ByteSink sink, Schema schema) {
    return new WriteOptions(engine, writers, schema, WriteTarget.of(sink));
  }

  /// Prepares to make a table that changes while it is queried, or to reopen the one in `folder`.
  public LiveOptions live(Path folder, Schema schema) {
    return live(new LocalStore(requireNonNull(folder), engine.readers), schema);
  }

  LiveOptions live(Store store, Schema schema) {
    return new LiveOptions(engine, writers, store, schema);
  }

  /// A new catalog with no tables, for whole SQL statements.
  public Catalog catalog() {
    return new Catalog(new CatalogSource(engine));
  }

  public Capabilities capabilities() {
    boolean wanted = engine.settings.kernels() != Kernels.Mode.SCALAR;
    return new Capabilities(
        wanted && Simd.isUsable(),
        wanted ? Simd.describe() : "off; turned off in the builder",
        engine.readers.usesIoUring(),
        engine.readers.describe());
  }

  public EngineStats stats() {
    return stats;
  }

  /// The off-heap bytes in use, by caches, cursors and retained batches.
  public long memoryUsed() {
    return engine.memoryUsed();
  }

  @Override
  public void close() {
    engine.close();
  }

  /// The options of an engine. Each setter throws [IllegalArgumentException] for a value out of
  /// range. One thread at a time.
  public static final class Builder {
    private static final long MAX_READ_AHEAD_BYTES = 8L << 20;

    private long memoryLimit = 1L << 30;
    private long cacheLimit = -1;
    private @Nullable Path spillDirectory;
    private long operatorLimit = Long.MAX_VALUE;
    private int batchRows = 4096;
    private int splitRows;
    private double denseThreshold = 0.12;
    private Kernels.Mode kernels = Kernels.Mode.ADAPTIVE;
    private final EnumSet<Mechanism> switchedOff = EnumSet.noneOf(Mechanism.class);
    private boolean ioUring = true;
    private int readerThreads = 4;
    private int maxOpenFiles = FileReaders.DEFAULT_MAX_OPEN_FILES;
    private int parallelism = 1;
    private @Nullable Executor executor;
    private int metadataLimit = Limits.DEFAULT.metadataBytes();
    private int columnLimit = Limits.DEFAULT.columns();
    private int nestingLimit = Limits.DEFAULT.typeDepth();
    private int expansionLimit = Limits.DEFAULT.expandedBytes();
    private int expressionDepthLimit = Limits.DEFAULT.expressionDepth();

    private Builder() {}

    private Builder check(boolean valid, String rule) {
      if (!valid) {
        throw new IllegalArgumentException(rule);
      }
      return this;
    }

    /// The most off-heap memory to take from the system, caches included. The default is 1 GiB.
    public Builder memoryLimit(long bytes) {
      check(bytes > 0, "the memory limit must be positive").memoryLimit = bytes;
      return this;
    }

    /// The most bytes of segments to keep between executions; with 0, each reads its segments
    /// again. The default is half the memory limit. The cache gives way when queries need its
    /// memory.
    public Builder cacheLimit(long bytes) {
      check(bytes >= 0, "the cache limit cannot be negative").cacheLimit = bytes;
      return this;
    }

    /// Lets sorts and groups that outgrow their share of the memory limit go on in temporary files
    /// there. By default they fail. The directory is made when it is first needed. Only this user
    /// can read the files, and they are gone once their query or the process has ended.
    public Builder spillDirectory(Path directory) {
      check(
                  Files.isDirectory(directory) || !Files.exists(directory),
                  "cannot spill to " + directory + ", which is not a directory")
              .spillDirectory =
          directory;
      return this;
    }

    Builder operatorLimit(long bytes) {
      operatorLimit = bytes;
      return this;
    }

    /// The most rows in a batch, up to 1,048,576. The default is 4,096.
    public Builder batchRows(int rows) {
      check(rows >= 1 && rows <= 1 << 20, "a batch has 1 to 1,048,576 rows").batchRows = rows;
      return this;
    }

    /// Filters this many rows at a time, up to 16,777,216. With 0, the default, splits follow the
    /// file's chunks.
    public Builder splitRows(int rows) {
      check(rows >= 0 && rows <= 1 << 24, "a split has up to 16,777,216 rows").splitRows = rows;
      return this;
    }

    /// The share of rows, from 0 to 1, that must still be wanted for whole blocks to be decoded;
    /// below it rows are picked out one by one. A filter tests whole blocks down to a quarter of
    /// that share. It changes speed, and never results.
    public Builder denseThreshold(double share) {
      check(share >= 0 && share <= 1, "the dense threshold lies between 0 and 1").denseThreshold =
          share;
      return this;
    }

    /// Whether to use SIMD kernels where the JVM offers them. The default is true.
    public Builder simd(boolean enabled) {
      return kernels(enabled ? Kernels.Mode.ADAPTIVE : Kernels.Mode.SCALAR);
    }

    Builder kernels(Kernels.Mode mode) {
      kernels = mode;
      return this;
    }

    Builder without(Mechanism mechanism) {
      switchedOff.add(mechanism);
      return this;
    }

    /// Whether to read files through io_uring where it is allowed. The default is true.
    public Builder ioUring(boolean enabled) {
      ioUring = enabled;
      return this;
    }

    /// The most threads that read files when io_uring does not. The default is 4.
    public Builder readerThreads(int threads) {
      check(threads >= 1 && threads <= 1024, "there are 1 to 1,024 reader threads").readerThreads =
          threads;
      return this;
    }

    /// The most file descriptors that tables of many files hold between them. The default is 256. A
    /// table of one file holds its own, which does not count.
    public Builder maxOpenFiles(int files) {
      check(files >= 1, "at least 1 file must be allowed to be open").maxOpenFiles = files;
      return this;
    }

    /// The most threads that work on one execution, up to 1,024. The default is 1: only the thread
    /// that drives the cursor. The others are the engine's own, started when first needed. Results
    /// and their order are the same at any parallelism. An engine's only writer also compresses on
    /// these threads.
    public Builder parallelism(int threads) {
      check(threads >= 1 && threads <= 1024, "the parallelism is 1 to 1,024").parallelism = threads;
      return this;
    }

    /// As [#parallelism(int)], but the other threads are those of `executor`, which the engine
    /// never shuts down. Its tasks never block. An execution completes even if it runs none of
    /// them.
    public Builder parallelism(int threads, Executor executor) {
      parallelism(threads).executor = requireNonNull(executor);
      return this;
    }

    /// Refuses to open a file with more bytes of metadata than this. The default, and the most, is
    /// 1 GiB.
    public Builder metadataLimit(int bytes) {
      metadataLimit = limit(bytes, Limits.HIGHEST.metadataBytes(), "metadata");
      return this;
    }

    /// Refuses to open a file with more columns than this, counting the fields within them. The
    /// default is 200,000.
    public Builder columnLimit(int columns) {
      columnLimit = limit(columns, Limits.HIGHEST.columns(), "column");
      return this;
    }

    /// Refuses to open a file whose type has more levels than this below its root: a column is one,
    /// and each list, struct or extension adds one. The default, and the most, is 64.
    public Builder nestingLimit(int levels) {
      nestingLimit = limit(levels, Limits.HIGHEST.typeDepth(), "nesting");
      return this;
    }

    /// Refuses to read a zstd frame or a Pco page that expands to more bytes than this. The default
    /// is 1 GiB.
    public Builder expansionLimit(int bytes) {
      expansionLimit = limit(bytes, Limits.HIGHEST.expandedBytes(), "expansion");
      return this;
    }

    /// Refuses to prepare an expression with more levels than this. The default, and the most, is
    /// 500.
    public Builder expressionDepthLimit(int levels) {
      expressionDepthLimit = limit(levels, Limits.HIGHEST.expressionDepth(), "expression depth");
      return this;
    }

    private int limit(int value, int most, String name) {
      check(value >= 1 && value <= most, "the " + name + " limit is 1 to " + most);
      return value;
    }

    public Eddy build() {
      Settings settings =
          new Settings(
              batchRows,
              splitRows,
              denseThreshold,
              Math.min(MAX_READ_AHEAD_BYTES, memoryLimit / 8),
              new AtomicInteger(),
              spillDirectory == null ? null : new SpillDirectory(spillDirectory),
              Math.min(operatorLimit, memoryLimit),
              kernels,
              EnumSet.copyOf(switchedOff));
      FileReaders readers =
          new FileReaders(
              ioUring ? FileReaders.Mode.AUTO : FileReaders.Mode.THREADS,
              readerThreads,
              maxOpenFiles);
      WorkerPool workers = new WorkerPool(parallelism, executor);
      return new Eddy(
          new Engine(
              settings,
              memoryLimit,
              cacheLimit < 0 ? memoryLimit / 2 : cacheLimit,
              readers,
              workers,
              new Limits(
                  metadataLimit, columnLimit, nestingLimit, expansionLimit, expressionDepthLimit)),
          workers);
    }
  }
}

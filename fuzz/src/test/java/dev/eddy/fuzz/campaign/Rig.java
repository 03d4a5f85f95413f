package dev.eddy.fuzz.campaign;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Poll;
import dev.eddy.Table;
import dev.eddy.data.Batch;
import dev.eddy.testkit.model.Folder;
import dev.eddy.testkit.model.Model;
import dev.eddy.testkit.model.Request;
import dev.eddy.testkit.model.Row;
import dev.eddy.testkit.model.Specimen;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;

/// An engine under a [Setup], with the means to open files on it and to drive its cursors.
///
/// Closing it closes the engine, which fails if a buffer has leaked.
final class Rig implements AutoCloseable {
  final Eddy eddy;
  private final Setup setup;
  private final Random random;
  private final Arena arena = Arena.ofShared();
  private final List<SimulatedSource> sources = new ArrayList<>();

  /// A temporary folder, and then all that is in it.
  private final List<Path> files = new ArrayList<>();

  Rig(Setup setup, int rowCount, Random random) {
    this.setup = setup;
    this.random = random;
    eddy = setup.builder(rowCount).build();
  }

  /// A model, and the file or files that hold it.
  record Stored(Model model, Function<Rig, Table> opener, Object description) {
    static Stored of(Specimen.Recipe recipe, Setup setup) {
      if (setup.files() == 1 || recipe.origin() == Specimen.Origin.RELEASED) {
        Specimen specimen = recipe.make();
        return new Stored(specimen.model(), rig -> rig.open(specimen.file()), specimen);
      }
      Folder folder = Folder.of(recipe, setup.files());
      return new Stored(folder.model(), rig -> rig.open(folder), folder.files());
    }

    Table open(Rig rig) {
      return opener.apply(rig);
    }

    @Override
    public String toString() {
      return description.toString();
    }
  }

  /// Saves the files only once, so that tables may share them.
  private Table open(Folder stored) {
    if (files.isEmpty()) {
      stored.files().forEach((name, specimen) -> save(name, specimen.file()));
    }
    Tally.add("tables of many files");
    return setup.source() == Setup.Source.SIMULATED
        ? RemoteFile.open(eddy, files.getFirst())
        : eddy.open(files.getFirst());
  }

  Table open(byte[] file) {
    return switch (setup.source()) {
      case HEAP -> eddy.open(MemorySegment.ofArray(file));
      case NATIVE -> eddy.open(arena.allocateFrom(ValueLayout.JAVA_BYTE, file));
      case SIMULATED -> {
        SimulatedSource source = new SimulatedSource(file, random.nextLong());
        Table table = eddy.open(source);
        track(source);
        yield table;
      }
      case READER_THREADS, IO_URING -> eddy.open(save(file));
    };
  }

  SimulatedSource simulate(byte[] file) {
    return track(new SimulatedSource(file, random.nextLong()));
  }

  private SimulatedSource track(SimulatedSource source) {
    sources.removeIf(SimulatedSource::isClosed);
    sources.add(source);
    return source;
  }

  Path save(byte[] file) {
    return save("%04d.vortex".formatted(files.size()), file);
  }

  private Path save(String name, byte[] file) {
    try {
      if (files.isEmpty()) {
        files.add(Files.createTempDirectory("fuzz"));
      }
      Path path = files.getFirst();
      for (Path part : Path.of(name)) {
        Files.createDirectories(path);
        path = path.resolve(part);
        files.add(path);
      }
      return Files.write(path, file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Lets the reads of simulated sources stay in flight.
  void hold() {
    sources.forEach(source -> source.hold(true));
  }

  boolean deliverOne() {
    return sources.stream().anyMatch(SimulatedSource::deliverOne);
  }

  /// Finishes their reads, and has later ones finish at once.
  void drain() {
    sources.forEach(SimulatedSource::drain);
  }

  /// Starts an execution, and reads all its rows.
  List<Row> run(Cursor cursor, Request request) {
    List<Row> rows = new ArrayList<>();
    run(cursor, request, Integer.MAX_VALUE, batch -> rows.addAll(Row.of(batch)));
    return rows;
  }

  /// Starts an execution, and reads at most `batches` batches: by `next`, or by `poll` with reads
  /// finishing late and out of order.
  void run(Cursor cursor, Request request, int batches, Consumer<Batch> reader) {
    run(cursor, () -> request.start(cursor), batches, reader);
  }

  void run(Cursor cursor, Runnable start, int batches, Consumer<Batch> reader) {
    boolean polling = random.nextBoolean();
    if (polling) {
      hold();
    }
    try {
      start.run();
      for (int left = batches; left > 0 && (polling ? poll(cursor) : cursor.next()); left--) {
        if (cursor.batch().rowCount() == 0) {
          throw new AssertionError("a batch is empty");
        }
        reader.accept(cursor.batch());
      }
    } finally {
      drain();
    }
  }

  /// As `next`. A lost wake-up makes it wait for ever, which the campaign reports as a hang.
  private boolean poll(Cursor cursor) {
    Semaphore ready = new Semaphore(0);
    cursor.onReady(ready::release);
    while (true) {
      Poll poll = cursor.poll();
      if (poll == Poll.BATCH || poll == Poll.DONE) {
        return poll == Poll.BATCH;
      }
      for (boolean woken = poll == Poll.AGAIN; !woken; ) {
        woken = deliverOne() ? ready.tryAcquire() : await(ready);
      }
    }
  }

  /// Briefly, since another thread of the execution may start a read that is then held.
  private static boolean await(Semaphore ready) {
    try {
      return ready.tryAcquire(1, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /// To call once every table is closed.
  void assertNothingIsHeld() {
    if (eddy.memoryUsed() != 0) {
      throw new AssertionError(eddy.memoryUsed() + " bytes are held with no table open");
    }
    if (!sources.stream().allMatch(SimulatedSource::isClosed)) {
      throw new AssertionError("a source outlives its table");
    }
  }

  @Override
  public void close() {
    try (arena;
        eddy) {
      files.reversed().forEach(file -> file.toFile().delete());
    }
  }
}

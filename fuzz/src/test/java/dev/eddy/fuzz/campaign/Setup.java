package dev.eddy.fuzz.campaign;

import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.exec.context.Mechanism;
import java.nio.file.Path;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Tuple;

/// The settings of an engine, none of which may change an answer. Each shrinks to its first value.
record Setup(
    Source source,
    int batchRows,
    int splitRows,
    double denseThreshold,
    long cacheLimit,
    int parallelism,
    boolean simd,
    int files,
    Set<Mechanism> switchedOff,
    Room room) {
  /// What sorts and groups have to work in.
  enum Room {
    AMPLE(0),
    /// They plan for little, but cannot spill.
    CROWDED(40),
    SPILLING(100),
    /// Partitions are split, and runs merged in several passes.
    SPILLING_OFTEN(8);

    final int bytesPerRow;

    Room(int bytesPerRow) {
      this.bytesPerRow = bytesPerRow;
    }
  }

  enum Source {
    HEAP,
    NATIVE,
    SIMULATED,
    READER_THREADS,
    IO_URING
  }

  static Arbitrary<Setup> any() {
    Arbitrary<Set<Mechanism>> off =
        Arbitraries.frequencyOf(
            Tuple.of(5, Arbitraries.just(Set.<Mechanism>of())),
            Tuple.of(1, Arbitraries.subsetOf(Mechanism.values())));
    Arbitrary<Room> room =
        Arbitraries.of(
            Room.AMPLE, Room.AMPLE, Room.AMPLE, Room.CROWDED, Room.SPILLING, Room.SPILLING_OFTEN);
    return Combinators.combine(allOn(), off, room).as(Setup::with);
  }

  private static Arbitrary<Setup> allOn() {
    return Combinators.combine(
            Arbitraries.frequency(
                Tuple.of(3, Source.HEAP),
                Tuple.of(3, Source.NATIVE),
                Tuple.of(6, Source.SIMULATED),
                Tuple.of(1, Source.READER_THREADS),
                Tuple.of(1, Source.IO_URING)),
            Arbitraries.of(4096, 4096, 100, 64, 7, 1),
            Arbitraries.of(0, 0, 0, 1000, 64, 17, 3),
            Arbitraries.of(0.04, 0.04, 0.0, 0.5, 1.0),
            Arbitraries.of(1L << 22, 1L << 22, 2000L, 0L),
            Arbitraries.of(1, 1, 1, 1, 2, 4),
            Arbitraries.of(false, false, false, true),
            Arbitraries.of(1, 1, 1, 1, 1, 1, 1, 1, 2, 7))
        .as((source, batch, split, dense, cache, threads, simd, files) ->
            new Setup(
                source, batch, split, dense, cache, threads, simd, files, Set.of(), Room.AMPLE));
  }

  Setup with(Set<Mechanism> off, Room other) {
    return new Setup(
        source,
        batchRows,
        splitRows,
        denseThreshold,
        cacheLimit,
        parallelism,
        simd,
        files,
        off,
        other);
  }

  Setup with(Source other) {
    return new Setup(
        other,
        batchRows,
        splitRows,
        denseThreshold,
        cacheLimit,
        parallelism,
        simd,
        files,
        switchedOff,
        room);
  }

  Setup inMemory() {
    return source == Source.READER_THREADS || source == Source.IO_URING ? with(Source.HEAP) : this;
  }

  /// @param rowCount that of the table, which is not cut into more than a few hundred pieces
  Eddy.Builder builder(int rowCount) {
    int least = rowCount / 200;
    Eddy.Builder builder =
        Eddy.builder()
            .memoryLimit(256 << 20)
            .batchRows(Math.max(batchRows, least))
            .splitRows(splitRows == 0 ? 0 : Math.max(splitRows, least))
            .denseThreshold(denseThreshold)
            .cacheLimit(cacheLimit)
            .parallelism(parallelism)
            .ioUring(source == Source.IO_URING)
            .maxOpenFiles(cacheLimit == 0 ? 1 : 100)
            .readerThreads(2);
    if (room != Room.AMPLE) {
      Internals.limitOperators(builder, (rowCount + 10L) * room.bytesPerRow);
    }
    if (room == Room.SPILLING || room == Room.SPILLING_OFTEN) {
      builder.spillDirectory(Path.of(System.getProperty("java.io.tmpdir")));
    }
    switchedOff.forEach(mechanism -> Internals.without(builder, mechanism));
    return simd ? Internals.forceSimd(builder) : builder.simd(false);
  }
}

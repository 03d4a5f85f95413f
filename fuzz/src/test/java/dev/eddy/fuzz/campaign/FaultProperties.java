package dev.eddy.fuzz.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Table;
import dev.eddy.data.RetainedBatch;
import dev.eddy.error.EddyException;
import dev.eddy.error.EddyIoException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.io.ByteSink;
import dev.eddy.testkit.model.Model;
import dev.eddy.testkit.model.ModelQuery;
import dev.eddy.testkit.model.Request;
import dev.eddy.testkit.model.Row;
import dev.eddy.testkit.model.RowBitmap;
import dev.eddy.testkit.model.Specimen;
import dev.eddy.testkit.model.Subject;
import dev.eddy.testkit.model.Untrusted;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/// Fails each read, each off-heap allocation and each write of a piece of work in turn, those of
/// spill files too. Each gives a clean error or the right result, leaks nothing, and leaves all
/// that was open able to work.
@Campaign
class FaultProperties {
  record Case(Specimen.Recipe recipe, Setup setup, long seed) {}

  /// Something that can be made to fail on its nth use from now.
  private record Fault(
      String name, Class<?> reported, LongConsumer arm, BooleanSupplier isPending) {}

  private static final Fault ALLOCATION =
      new Fault(
          "allocation",
          LimitReachedException.class,
          Probes::failAllocation,
          Probes::failureIsPending);

  private static final Fault TRANSFER =
      new Fault(
          "spill transfer",
          EddyIoException.class,
          Probes::failTransfer,
          Probes::transferFailureIsPending);

  @Provide
  Arbitrary<Case> cases() {
    return Combinators.combine(
            Specimen.recipes(false)
                .filter(recipe ->
                    recipe.origin() != Specimen.Origin.RELEASED || recipe.seed() % 4 == 0),
            Setup.any().map(setup -> setup.with(Setup.Source.SIMULATED)),
            Specimen.seeds())
        .as(Case::new);
  }

  @Property(tries = 80)
  void eachReadOfAQueryFails(@ForAll("cases") Case sample) {
    Specimen specimen = sample.recipe().make();
    SimulatedSource[] source = new SimulatedSource[1];
    Function<Rig, Table> opener =
        rig -> rig.eddy.open(source[0].isClosed() ? rig.simulate(specimen.file()) : source[0]);
    failEachStep(
        sample,
        new Rig.Stored(specimen.model(), opener, specimen),
        rig -> {
          source[0] = rig.simulate(specimen.file());
          return new Fault(
              "read", EddyIoException.class, source[0]::failRead, source[0]::failureIsPending);
        });
  }

  @Property(tries = 60)
  void eachAllocationOfAQueryFails(@ForAll("cases") Case sample) {
    failEachStep(sample, Rig.Stored.of(sample.recipe(), sample.setup()), _ -> ALLOCATION);
  }

  @Property(tries = 150)
  void eachReadAndWriteOfASpillFileFails(@ForAll("cases") Case sample) {
    Setup setup = sample.setup().with(sample.setup().switchedOff(), Setup.Room.SPILLING_OFTEN);
    failEachStep(
        new Case(sample.recipe(), setup, sample.seed()),
        Rig.Stored.of(sample.recipe(), setup),
        _ -> TRANSFER);
  }

  private static void failEachStep(Case sample, Rig.Stored stored, Function<Rig, Fault> faults) {
    Random random = Specimen.seeded(sample.seed());
    int rowCount = stored.model().rowCount();
    Subject subject = new Subject(stored.model());
    try (Rig rig = new Rig(sample.setup(), rowCount, random)) {
      for (int i = 0; i < 3; i++) {
        ModelQuery query = subject.query(random, 2);
        Request request = query.request(random);
        RowBitmap deleted = random.nextInt(4) > 0 ? null : RowBitmap.random(random, rowCount / 2);
        List<Row> expected =
            query.answer(request, deleted == null ? new BitSet() : deleted.rows()).rows();
        boolean reached = true;
        for (int n = 0; reached; n++) {
          try {
            Attempt attempt = new Attempt(rig, stored, deleted, query, request, expected);
            reached = fail(faults.apply(rig), n, attempt);
            // A query that spills often takes many thousands of steps, so the later ones are
            // sampled.
            n += attempt.spilled && n >= 60 ? random.nextInt(n / 2) : 0;
            rig.assertNothingIsHeld();
          } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(
                "step %d of %s on %s, of %s".formatted(n, query, request, stored), e);
          }
        }
      }
    }
  }

  private interface Work extends AutoCloseable {
    /// Does all that is not yet done, and checks the result.
    void run();

    @Override
    void close();
  }

  /// Runs `work` with the nth use failing, and then with none. Returns whether there was an nth.
  private static boolean fail(Fault fault, int n, Work work) {
    try (work) {
      boolean reached;
      EddyException failure;
      fault.arm().accept(n);
      try {
        failure = Untrusted.attempt(work::run);
        reached = !fault.isPending().getAsBoolean();
      } finally {
        fault.arm().accept(-1);
      }
      if (failure != null && !(reached && fault.reported().isInstance(failure))) {
        throw new AssertionError("a failed " + fault.name() + " is reported wrongly", failure);
      }
      // Work that was ahead of its need, such as a read for rows past a limit, may fail unheard.
      Tally.addIf(reached, "failed " + fault.name() + (failure == null ? "s, unneeded" : "s"));
      work.run();
      return reached;
    }
  }

  /// Opens a table, prepares a query and executes it. Keeps whatever it got before a failure.
  private static final class Attempt implements Work {
    private final Rig rig;
    private final ModelQuery query;
    private final Request request;
    private final List<Row> expected;
    private final Rig.Stored stored;
    private final RowBitmap deleted;
    private Table whole;
    private Table table;
    private Cursor cursor;
    boolean spilled;

    /// @param deleted null for none
    Attempt(
        Rig rig,
        Rig.Stored stored,
        RowBitmap deleted,
        ModelQuery query,
        Request request,
        List<Row> expected) {
      this.rig = rig;
      this.stored = stored;
      this.deleted = deleted;
      this.query = query;
      this.request = request;
      this.expected = expected;
    }

    @Override
    public void run() {
      if (whole == null) {
        whole = stored.open(rig);
      }
      if (table == null) {
        table = deleted == null ? whole : deleted.deleteFrom(whole.pin(whole.schema().name(0)));
      }
      if (cursor == null) {
        cursor = query.prepare(table).cursor();
      }
      List<Row> rows = new ArrayList<>();
      try {
        rig.run(
            query.bind(cursor),
            request,
            Integer.MAX_VALUE,
            batch -> {
              try (RetainedBatch kept = batch.retain()) {
                rows.addAll(Row.of(kept));
              }
            });
      } finally {
        // The rows before a failure are right too.
        Row.assertSame(rows, expected.subList(0, Math.min(rows.size(), expected.size())));
      }
      Row.assertSame(rows, expected);
      spilled = cursor.stats().bytesSpilled() > 0;
    }

    @Override
    public void close() {
      Stream.of(whole, table).filter(Objects::nonNull).forEach(Table::close);
    }
  }

  @Property(tries = 20)
  void eachWriteAndAllocationOfAWriterFails(@ForAll("cases") Case sample) {
    Random random = Specimen.seeded(sample.seed());
    Model model = Model.random(random, sample.recipe().rows(), sample.recipe().width(), true);
    Sink sink = new Sink();
    Fault write =
        new Fault(
            "write",
            EddyIoException.class,
            n -> sink.callsUntilFailure = n,
            () -> sink.callsUntilFailure >= 0);
    try (Rig rig = new Rig(sample.setup(), model.rowCount(), random)) {
      Specimen.write(model, rig.eddy, sink, Specimen.seeded(sample.seed()));
      byte[] expected = sink.published;
      Work writing =
          new Work() {
            @Override
            public void run() {
              sink.published = null;
              try {
                Specimen.write(model, rig.eddy, sink, Specimen.seeded(sample.seed()));
              } catch (EddyException e) {
                assertThat(sink.published).as("what a failed writer published").isNull();
                throw e;
              }
              assertThat(sink.published).isEqualTo(expected);
            }

            @Override
            public void close() {
              assertThat(sink.bytes.size()).as("bytes in a sink that was never closed").isZero();
              rig.assertNothingIsHeld();
            }
          };
      for (Fault fault : List.of(write, ALLOCATION)) {
        for (int n = 0; fail(fault, n, writing); ) {
          n++;
        }
      }
    }
  }

  private static final class Sink implements ByteSink {
    final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    long callsUntilFailure = -1;
    byte[] published;

    @Override
    public String name() {
      return "simulated";
    }

    private void call() throws IOException {
      if (callsUntilFailure-- == 0) {
        throw new IOException("a simulated failure");
      }
    }

    @Override
    public void write(MemorySegment more) throws IOException {
      call();
      bytes.writeBytes(more.toArray(ValueLayout.JAVA_BYTE));
    }

    @Override
    public void commit() throws IOException {
      call();
      published = bytes.toByteArray();
    }

    @Override
    public void close() {
      bytes.reset();
    }
  }
}

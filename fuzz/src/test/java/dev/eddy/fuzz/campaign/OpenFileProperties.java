package dev.eddy.fuzz.campaign;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Poll;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.error.CancelledException;
import dev.eddy.error.EddyException;
import dev.eddy.error.EddyIoException;
import dev.eddy.testkit.model.ModelQuery;
import dev.eddy.testkit.model.Request;
import dev.eddy.testkit.model.Row;
import dev.eddy.testkit.model.Specimen;
import dev.eddy.testkit.model.Subject;
import dev.eddy.testkit.model.Untrusted;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.condition.OS;

/// What only a real file can do to a query: shrink under it, and keep the kernel writing after it
/// has been cancelled.
@Campaign
class OpenFileProperties implements Campaign.Counted {
  private static final int POSIX_FADV_DONTNEED = 4;

  record Case(Specimen.Recipe recipe, Setup setup, long seed) {}

  @Provide
  Arbitrary<Case> cases() {
    return Combinators.combine(
            Specimen.recipes(false),
            Combinators.combine(
                    Setup.any(), Arbitraries.of(Setup.Source.IO_URING, Setup.Source.READER_THREADS))
                .as(Setup::with),
            Specimen.seeds())
        .as(Case::new);
  }

  @Property(tries = 40)
  void cancelledAndTruncatedReadsGiveRightRowsOrAnError(@ForAll("cases") Case sample)
      throws Throwable {
    Specimen specimen = sample.recipe().make();
    Subject subject = new Subject(specimen.model());
    Random random = Specimen.seeded(sample.seed());
    try (Rig rig = new Rig(sample.setup(), specimen.model().rowCount(), random)) {
      Path file = rig.save(specimen.file());
      try (Table table = rig.eddy.open(file);
          Table copy = rig.eddy.open(MemorySegment.ofArray(specimen.file()));
          FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
        channel.force(true);
        for (int i = 0; i < 4; i++) {
          dropFromPageCache(file);
          cancelInFlight(table, subject.query(random, 1), random);
          // This takes the memory that was just given up. A late write would change its answer.
          check(rig, copy, subject.query(random, 1), random);
        }
        channel.truncate(random.nextInt(specimen.file().length));
        for (int i = 0; i < 8; i++) {
          EddyException failure =
              Untrusted.attempt(() -> check(rig, table, subject.query(random, 1), random));
          if (failure != null) {
            assertThat(failure)
                .isInstanceOf(EddyIoException.class)
                .hasMessageContaining(file.toString());
          }
          Tally.add(
              failure == null ? "queries that outlived a truncation" : "truncations reported");
        }
      }
      rig.assertNothingIsHeld();
    }
  }

  @Override
  public void checkCounts() {
    Tally.assertEachHappened(List.of("truncations reported", "cancellations of a waiting cursor"));
  }

  private static void cancelInFlight(Table table, ModelQuery model, Random random) {
    try (Query query = model.prepare(table);
        Cursor cursor = model.bind(query.cursor())) {
      model.request(random).start(cursor);
      Poll poll;
      do {
        poll = cursor.poll();
      } while (poll == Poll.AGAIN);
      if (poll == Poll.WAITING) {
        cursor.cancel();
        Expect.refusal(cursor::poll, CancelledException.class);
        Tally.add("cancellations of a waiting cursor");
      }
    }
  }

  private static void check(Rig rig, Table table, ModelQuery model, Random random) {
    try (Query query = model.prepare(table);
        Cursor cursor = model.bind(query.cursor())) {
      Request request = model.request(random);
      Row.assertSame(rig.run(cursor, request), model.answer(request).rows());
    }
  }

  /// So that reads of it wait for the disk. Only on Linux.
  private static void dropFromPageCache(Path file) throws Throwable {
    if (!OS.LINUX.isCurrentOs()) {
      return;
    }
    try (Arena arena = Arena.ofConfined()) {
      int descriptor =
          (int) libc("open", ADDRESS, JAVA_INT).invoke(arena.allocateFrom(file.toString()), 0);
      libc("posix_fadvise", JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT)
          .invoke(descriptor, 0L, 0L, POSIX_FADV_DONTNEED);
      libc("close", JAVA_INT).invoke(descriptor);
    }
  }

  @SuppressWarnings("restricted")
  private static MethodHandle libc(String name, MemoryLayout... arguments) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(
        linker.defaultLookup().findOrThrow(name), FunctionDescriptor.of(JAVA_INT, arguments));
  }
}

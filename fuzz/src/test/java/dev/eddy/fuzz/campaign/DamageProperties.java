package dev.eddy.fuzz.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Internals;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.error.EddyException;
import dev.eddy.io.verify.Verifier;
import dev.eddy.testkit.model.Model;
import dev.eddy.testkit.model.ModelQuery;
import dev.eddy.testkit.model.Request;
import dev.eddy.testkit.model.Row;
import dev.eddy.testkit.model.Specimen;
import dev.eddy.testkit.model.Subject;
import dev.eddy.testkit.model.Untrusted;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/// A damaged file gives rows or an [EddyException], soon, and leaks nothing. If it has checksums,
/// those rows are the right ones.
@Campaign
class DamageProperties implements Campaign.Counted {
  private static final long MOST_CPU_NANOS = TimeUnit.SECONDS.toNanos(10);
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  /// @param mutants the seed of each
  record Case(Specimen.Recipe recipe, Setup setup, List<Long> mutants) {}

  /// A query, and its answer on the sound file.
  private record Asked(ModelQuery query, Request request, List<Row> rows) {}

  @Provide
  Arbitrary<Case> cases() {
    return Combinators.combine(
            Specimen.recipes(false), Setup.any().map(Setup::inMemory), Specimen.seeds(300))
        .as(Case::new);
  }

  @Property(tries = 150)
  void damageGivesRowsOrAnEddyException(@ForAll("cases") Case sample) {
    Specimen specimen = sample.recipe().make();
    Random random = Specimen.seeded(sample.recipe().seed());
    boolean written = sample.recipe().origin() == Specimen.Origin.WRITTEN;
    boolean checksums = written && random.nextInt(3) > 0;
    Mutator mutator =
        new Mutator(
            written && !checksums ? Specimen.withoutChecksums(specimen.file()) : specimen.file(),
            specimen.model().fields().names());
    List<Asked> questions = questions(specimen.model(), random);
    int rowCount = specimen.model().rowCount();
    try (Rig rig = new Rig(sample.setup(), rowCount, random)) {
      for (long seed : sample.mutants().stream().limit(20 + 60_000 / (rowCount + 1)).toList()) {
        Random choices = Specimen.seeded(seed);
        Mutator.Mutant mutant = mutator.next(choices);
        long started = THREADS.getCurrentThreadCpuTime();
        try {
          Tally.add("outcome: " + check(rig, mutant, checksums, questions, choices));
          rig.assertNothingIsHeld();
          if (THREADS.getCurrentThreadCpuTime() - started > MOST_CPU_NANOS) {
            throw new AssertionError("a small file took over ten seconds");
          }
        } catch (RuntimeException | Error e) {
          throw new AssertionError(
              "mutant " + seed + ", " + mutant.edits() + ", of " + specimen, e);
        }
        Tally.add("mutants");
        Tally.add(checksums ? "mutants with checksums" : "mutants without checksums");
      }
    }
  }

  @Override
  public void checkCounts() {
    assertThat(2 * Tally.of("mutants without checksums")).isGreaterThan(Tally.of("mutants"));
    Tally.assertEachHappened(
        List.of(
            "mutants with checksums",
            "answers checked",
            "outcome: rows",
            "outcome: refused on opening",
            "outcome: refused on reading"));
  }

  private static List<Asked> questions(Model model, Random random) {
    Subject subject = new Subject(model);
    // Every answer stays on the small heap, so a long table gets fewer questions.
    return Stream.generate(() -> subject.query(random, 1))
        .limit(Math.clamp(100_000 / (model.rowCount() + 1), 3, 24))
        .map(query -> {
          Request request = query.request(random);
          return new Asked(query, request, query.answer(request).rows());
        })
        .toList();
  }

  private static String check(
      Rig rig, Mutator.Mutant mutant, boolean checksums, List<Asked> questions, Random random) {
    Table[] opened = new Table[1];
    // A file in a list is also summarised, pruned by its statistics, and opened a second time.
    boolean listed = random.nextInt(16) == 0;
    Runnable opening =
        () ->
            opened[0] =
                listed
                    ? rig.eddy.open(List.of(rig.save(mutant.bytes())))
                    : rig.open(mutant.bytes());
    if (Untrusted.attempt(opening) != null) {
      return "refused on opening";
    }
    try (Table table = opened[0]) {
      // Damage that wipes out the mark of the checksums leaves a file that has none.
      boolean trusted = checksums && mutant.hasMark();
      Tally.addIf(checksums && !trusted, "mutants that lost their checksums");
      List<Runnable> uses = new ArrayList<>();
      if (table.schema().size() > 0) {
        String any = table.schema().name(random.nextInt(table.schema().size()));
        uses.add(
            () -> Untrusted.readColumn(table, Objects.requireNonNullElse(mutant.column(), any)));
      }
      int first = random.nextInt(questions.size());
      IntStream.range(0, questions.size())
          .mapToObj(i -> questions.get((first + i) % questions.size()))
          .filter(asked -> mutant.column() == null || asked.query().uses(mutant.column()))
          .limit(2)
          .forEach(asked -> uses.add(() -> ask(rig, table, asked, trusted)));
      if (!listed && random.nextInt(16) == 0 && table.rowCount() < 20_000) {
        uses.add(() -> Verifier.verify(Internals.file(table)));
        uses.add(() -> table.metadataKeys().forEach(table::metadata));
      }
      long refusals = uses.stream().filter(use -> Untrusted.attempt(use) != null).toList().size();
      return refusals > 0 ? "refused on reading" : "rows";
    }
  }

  private static void ask(Rig rig, Table table, Asked asked, boolean trusted) {
    try (Query query = asked.query().prepare(table);
        Cursor cursor = asked.query().bind(query.cursor())) {
      if (trusted) {
        Row.assertSame(rig.run(cursor, asked.request()), asked.rows());
        Tally.add("answers checked");
      } else {
        boolean sameRows = table.rowCount() == asked.query().rowCount();
        Request request =
            sameRows || !asked.query().scans() ? asked.request() : Request.rows(0, 10_000);
        rig.run(cursor, request, Integer.MAX_VALUE, Untrusted::read);
      }
    } catch (EddyException e) {
      throw e;
    } catch (RuntimeException | Error e) {
      throw new AssertionError(asked.query() + " on " + asked.request(), e);
    }
  }
}

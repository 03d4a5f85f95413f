package dev.eddy.fuzz.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Internals;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.testkit.model.Model;
import dev.eddy.testkit.model.ModelQuery;
import dev.eddy.testkit.model.Request;
import dev.eddy.testkit.model.Row;
import dev.eddy.testkit.model.RowBitmap;
import dev.eddy.testkit.model.Specimen;
import dev.eddy.testkit.model.Subject;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.roaringbitmap.RoaringBitmap;

/// Whatever the file, the query and the settings, Eddy gives the plain evaluator's rows.
@Campaign
class AnswerProperties implements Campaign.Counted {
  /// @param queries the seed of each
  /// @param depth how deep their expressions may nest
  record Case(Specimen.Recipe recipe, Setup setup, List<Long> queries, int depth) {}

  @Provide
  Arbitrary<Case> cases() {
    return Combinators.combine(
            Specimen.recipes(true), Setup.any(), Specimen.seeds(120), Specimen.mostly(2))
        .as(Case::new);
  }

  @Property(tries = 1000)
  void eddyAgreesWithThePlainEvaluator(@ForAll("cases") Case sample) {
    Rig.Stored specimen = Rig.Stored.of(sample.recipe(), sample.setup());
    int rowCount = specimen.model().rowCount();
    Random choices = Specimen.seeded(sample.recipe().seed());
    try (Rig rig = new Rig(sample.setup(), rowCount, choices)) {
      BitSet deleted = new BitSet();
      try (Table table = deleteSome(specimen.open(rig), deleted, choices)) {
        Subject subject = new Subject(specimen.model(), deleted);
        // Fewer on a large table, so that no kind of table takes most of the time.
        for (long seed : sample.queries().stream().limit(6 + 30_000 / (rowCount + 1)).toList()) {
          Random random = Specimen.seeded(seed);
          check(rig, table, subject.query(random, sample.depth()), random);
        }
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError(specimen + " without " + deleted, e);
      }
      rig.assertNothingIsHeld();
      Tally.addIf(!deleted.isEmpty(), "tables with deleted rows");
    }
    Tally.add("tables");
    sample.setup().switchedOff().forEach(off -> Tally.add("tables without " + off));
    Tally.add("tables: " + sample.recipe().origin());
  }

  /// Takes ownership of `table`. Now and then pins or indexes it, and deletes rows from it.
  private static Table deleteSome(Table table, BitSet deleted, Random random) {
    if (random.nextInt(8) == 0) {
      table.pin(table.schema().name(random.nextInt(table.schema().size())));
    }
    if (random.nextInt(4) == 0) {
      IntStream.range(0, table.schema().size())
          .filter(_ -> random.nextInt(4) > 0)
          .forEach(column -> table.pinRows(table.schema().name(column)));
      Tally.add("tables with pinned rows");
    }
    if (random.nextInt(4) > 0) {
      return table;
    }
    try (table) {
      if (table.schema().indexOf(Model.KEY) == 0 && random.nextBoolean()) {
        table.index(Model.KEY);
      }
      RowBitmap rows = RowBitmap.random(random, (int) table.rowCount() / random.nextInt(1, 4));
      deleted.or(rows.rows());
      return deleteSome(rows.deleteFrom(table), deleted, random);
    }
  }

  @Override
  public void checkCounts() {
    assertThat(2 * Tally.of("queries that keep some rows but not all"))
        .isGreaterThanOrEqualTo(Tally.of("queries"));
    Tally.assertEachHappened(Probes.names());
    Tally.assertEachHappened(List.of("shortcut: zones pruned", "executions on SIMD kernels"));
    Tally.assertEachHappened(
        Stream.of(
                "having",
                "offset",
                "limit as a parameter",
                "offset as a parameter",
                "aggregated lookup",
                "aggregated take",
                "sorted lookup",
                "sorted take")
            .map(feature -> "executions with rows: " + feature)
            .toList());
  }

  private static void check(Rig rig, Table table, ModelQuery query, Random random) {
    Request request = null;
    try (Query prepared = query.prepare(table);
        Cursor cursor = query.bind(prepared.cursor())) {
      for (int run = 0;
          run == 0 || (run < 4 && random.nextInt(query.hasParameters() ? 2 : 5) == 0);
          run++) {
        if (random.nextInt(8) == 0) {
          // An abandoned execution must leave nothing behind.
          request = query.request(random);
          rig.run(cursor, request, 1, _ -> {});
        }
        if (run > 0) {
          query.rebind(cursor, random);
        }
        request = query.request(random);
        ModelQuery.Answer expected = query.answer(request);
        Row.assertSame(rig.run(cursor, request), expected.rows());
        Tally.addIf(run == 0, "queries");
        Tally.addIf(run == 0 && expected.selective(), "queries that keep some rows but not all");
        Tally.add("executions");
        for (String feature : query.features(request)) {
          Tally.addIf(!expected.rows().isEmpty(), "executions with rows: " + feature);
        }
        Tally.addIf(request.chosen() != null, "executions over a bitmap");
        Tally.add("executions: " + request.access().getClass().getSimpleName());
        Tally.addIf(Internals.simdCalls(cursor) > 0, "executions on SIMD kernels");
        Tally.addIf(cursor.stats().zonesPruned() > 0, "shortcut: zones pruned");
      }
      // These cost little, and only they read part of a segment.
      for (int i = 0; i < 40 && query.rowCount() > 3000; i++) {
        Request few = query.fewRows(random);
        if (few == null) {
          break;
        }
        request = few;
        Row.assertSame(rig.run(cursor, few), query.answer(few).rows());
        Tally.add("executions: a few rows of a large table");
      }
      if (query.collects() && random.nextInt(8) == 0) {
        request = new Request(new Request.Range(0, Long.MAX_VALUE), request.chosen());
        RoaringBitmap matches = new RoaringBitmap();
        assertThat(cursor.collect(matches)).isEqualTo(matches.getLongCardinality());
        assertThat(matches.toArray())
            .isEqualTo(
                query.answer(request).rows().stream()
                    .mapToInt(row -> (int) row.index())
                    .sorted()
                    .toArray());
        Tally.add("executions: Collect");
      }
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(query + " on " + request, e);
    }
  }
}

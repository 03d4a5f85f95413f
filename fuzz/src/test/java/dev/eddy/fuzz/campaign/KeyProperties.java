package dev.eddy.fuzz.campaign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.InList;
import dev.eddy.Internals;
import dev.eddy.Query;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.error.CorruptFileException;
import dev.eddy.io.cache.Segment;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.index.StoredIndex;
import dev.eddy.testkit.model.Specimen;
import dev.eddy.testkit.write.ObjectReader;
import dev.eddy.testkit.write.RoundTrip;
import dev.eddy.testkit.write.WrittenFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.roaringbitmap.RoaringBitmap;

/// Whatever the key, the files, their indexes and what is pinned, a search by key gives the rows
/// that a list in memory does. A damaged file gives those rows or an error.
@Campaign
class KeyProperties implements Campaign.Counted {
  record Case(long seed, Setup setup) {}

  @Provide
  Arbitrary<Case> cases() {
    return Combinators.combine(Specimen.seeds(1).map(List::getFirst), Setup.any()).as(Case::new);
  }

  @Property(tries = 150)
  void keysFindTheirRows(@ForAll("cases") Case sample) {
    Random random = Specimen.seeded(sample.seed());
    try (Rig rig = new Rig(sample.setup(), 9000, random)) {
      KeyedFiles files =
          KeyedFiles.of(rig.eddy, random.nextBoolean() ? 1 : random.nextInt(2, 13), random);
      try {
        new Run(rig, files, random).all();
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError(files.toString(), e);
      }
      rig.assertNothingIsHeld();
    }
  }

  @Override
  public void checkCounts() {
    Tally.assertEachHappened(
        List.of(
            "files with an index",
            "sorted files",
            "keys of several columns",
            "repeated keys refused",
            "lookups with rows",
            "searches through an index",
            "searches with repeated keys",
            "pinned rows",
            "pinned columns",
            "tables after another",
            "damage noticed by a search"));
  }

  private static final class Run {
    private final Rig rig;
    private final KeyedFiles model;
    private final Schema schema;
    private final String first;
    private final String[] rest;
    private final Random random;
    private final BitSet deleted = new BitSet();

    Run(Rig rig, KeyedFiles model, Random random) {
      this.rig = rig;
      this.model = model;
      this.random = random;
      schema = model.schema();
      first = KeyedFiles.first(schema, model.key());
      rest = KeyedFiles.rest(schema, model.key());
      Tally.addIf(rest.length > 0, "keys of several columns");
    }

    void all() {
      for (byte[] file : model.files()) {
        try (Table table = rig.open(file)) {
          assertThat(WrittenFiles.verify(table).problems()).isEmpty();
        }
      }
      List<Table> tables = new ArrayList<>();
      try {
        Table table = withDeletions(open(tables), tables);
        try (Cursor all = table.select().prepare().cursor()) {
          assertRows(
              all,
              IntStream.range(0, model.rows().size())
                  .filter(row -> !deleted.get(row))
                  .boxed()
                  .toList());
        }
        pin(table);
        if (!model.rows().isEmpty()) {
          check(table);
        }
      } finally {
        tables.forEach(Table::close);
      }
      if (model.files().size() == 1 && !model.rows().isEmpty()) {
        damage(model.files().getFirst());
      }
    }

    /// Earlier tables of some of the files have indexes and rows for it to share.
    private Table open(List<Table> tables) {
      if (model.files().size() == 1) {
        tables.add(rig.open(model.files().getFirst()));
        return tables.getLast();
      }
      List<Path> paths = model.files().stream().map(rig::save).toList();
      for (int left = random.nextInt(12) - 2; left > 0; left--) {
        int from = random.nextInt(paths.size());
        int to = random.nextBoolean() ? from + 1 : random.nextInt(from, paths.size()) + 1;
        tables.add(rig.eddy.open(paths.subList(from, to)).indexNonUnique(first, rest).pinRows());
        try {
          tables.getLast().index(first, rest);
        } catch (BadQueryException e) {
          assertThat(e).hasMessageContaining("both have the key");
        }
        Tally.add("tables after another");
      }
      tables.add(rig.eddy.open(paths));
      return tables.getLast();
    }

    /// Either a few rows, or all but the last of each key.
    private Table withDeletions(Table table, List<Table> tables) {
      int choice = random.nextInt(4);
      Set<List<Object>> seen = new HashSet<>();
      for (int row = model.rows().size() - 1; row >= 0 && choice < 2; row--) {
        deleted.set(row, choice == 0 ? random.nextInt(5) == 0 : !seen.add(keyOf(row)));
      }
      if (deleted.isEmpty()) {
        return table;
      }
      tables.add(table.withoutRows(RoaringBitmap.bitmapOf(deleted.stream().toArray())));
      return tables.getLast();
    }

    private List<Object> keyOf(int row) {
      return KeyedFiles.keyOf(model.rows().get(row), model.key());
    }

    private String[] someColumns() {
      return random
          .ints(random.nextInt(4), 0, schema.size())
          .mapToObj(column -> KeyedFiles.name(schema, column))
          .toArray(String[]::new);
    }

    private void pin(Table table) {
      for (int left = random.nextInt(3); left > 0; left--) {
        if (random.nextBoolean()) {
          table.pinRows(someColumns());
          Tally.add("pinned rows");
        } else {
          table.pin(someColumns());
          Tally.add("pinned columns");
        }
      }
    }

    private Map<List<Object>, List<Integer>> liveRows() {
      Map<List<Object>, List<Integer>> rows = new HashMap<>();
      for (int row = 0; row < model.rows().size(); row++) {
        if (!deleted.get(row) && keyOf(row) != null) {
          rows.computeIfAbsent(keyOf(row), _ -> new ArrayList<>()).add(row);
        }
      }
      return rows;
    }

    private void check(Table table) {
      Map<List<Object>, List<Integer>> live = liveRows();
      boolean repeats = live.values().stream().anyMatch(rows -> rows.size() > 1);
      try {
        table.index(first, rest);
        // Only indexes that were not built together are left for a lookup to compare.
        assertThat(!repeats || model.files().size() > 1).isTrue();
        lookUp(table, live);
      } catch (BadQueryException e) {
        assertThat(repeats).as("%s", e).isTrue();
        assertThat(e).hasMessageContaining("both have the key");
        Tally.add("repeated keys refused");
        table.indexNonUnique(first, rest);
      }
      search(table);
    }

    private List<List<Object>> drawKeys(int most) {
      return Stream.generate(() -> model.drawKey(random))
          .limit(1 + random.nextInt(most))
          .filter(Objects::nonNull)
          .toList();
    }

    private void lookUp(Table table, Map<List<Object>, List<Integer>> live) {
      try (Query query = table.select().lookup(first, rest).prepare();
          Cursor cursor = query.cursor()) {
        for (int most : new int[] {1, 1, 5, 300}) {
          List<List<Object>> keys = drawKeys(most);
          cursor.clearKeys();
          keys.forEach(key -> model.addKey(cursor, key));
          List<List<Integer>> rows =
              keys.stream().map(key -> live.getOrDefault(key, List.of(-1))).toList();
          if (rows.stream().anyMatch(found -> found.size() > 1)) {
            assertThatThrownBy(() -> read(cursor)).hasMessageContaining("has two rows");
            Tally.add("repeated keys refused by a lookup");
          } else {
            assertRows(cursor, rows.stream().map(List::getFirst).toList());
            Tally.addIf(
                rows.stream().anyMatch(found -> found.getFirst() >= 0), "lookups with rows");
          }
        }
      }
    }

    /// By `IN ?` on each column of the key, with a filter on the rows' numbers.
    private void search(Table table) {
      Select select = table.select().where("row % 7 <> 3");
      for (int column : model.key()) {
        select = select.where(KeyedFiles.name(schema, column) + " IN ?");
      }
      try (Query query = select.prepare();
          Cursor cursor = query.cursor()) {
        for (int most : new int[] {1, 1, 3, 40}) {
          List<List<Object>> keys = drawKeys(most);
          List<Set<Object>> sets = new ArrayList<>();
          for (int i = 0; i < model.key().size(); i++) {
            int at = i;
            InList list = cursor.inList(i).clear();
            sets.add(keys.stream().map(key -> key.get(at)).collect(Collectors.toSet()));
            sets.getLast()
                .forEach(value -> KeyedFiles.addTo(list, schema.type(model.key().get(at)), value));
          }
          List<Integer> expected =
              IntStream.range(0, model.rows().size())
                  .filter(
                      row -> !deleted.get(row) && (Long) model.rows().get(row).getFirst() % 7 != 3)
                  .filter(row -> isAmong(keyOf(row), sets))
                  .boxed()
                  .toList();
          assertRows(cursor, expected);
          boolean indexed = !expected.isEmpty() && cursor.stats().rowsScanned() == 0;
          Tally.addIf(indexed, "searches through an index");
          Tally.addIf(indexed && most == 1 && expected.size() > 1, "searches with repeated keys");
        }
      }
    }

    private static boolean isAmong(List<Object> key, List<Set<Object>> sets) {
      return key != null
          && IntStream.range(0, key.size()).allMatch(i -> sets.get(i).contains(key.get(i)));
    }

    /// Each row, after its number.
    private List<Object> read(Cursor cursor) {
      List<Object> rows = new ArrayList<>();
      rig.run(
          cursor,
          cursor::execute,
          Integer.MAX_VALUE,
          batch -> {
            for (int row = 0; row < batch.rowCount(); row++) {
              List<Object> values = new ArrayList<>();
              for (int column = 0; column < schema.size(); column++) {
                values.add(ObjectReader.value(batch.column(column), row));
              }
              rows.add(List.of((int) batch.rowIndex(row), values));
            }
          });
      return rows;
    }

    private void assertRows(Cursor cursor, List<Integer> rows) {
      List<Object> nulls = Collections.nCopies(schema.size(), null);
      RoundTrip.assertSame(
          "the search",
          read(cursor),
          rows.stream()
              .map(row -> (Object) List.of(row, row < 0 ? nulls : model.rows().get(row)))
              .toList());
    }

    /// Changes a byte of a stored index. `verify` must find that, and a search must not be misled.
    private void damage(byte[] sound) {
      byte[] bytes = sound.clone();
      try (Table table = rig.open(sound)) {
        VortexFile file = Internals.file(table);
        if (file.keys().indexes().isEmpty() || file.keys().indexes().getFirst().keyCount() == 0) {
          return;
        }
        StoredIndex index = file.index(file.keys().indexes().getFirst());
        Segment segment = index.segment(random.nextInt(index.segmentCount()));
        bytes[(int) segment.position() + random.nextInt(segment.length())] ^=
            (byte) random.nextInt(1, 256);
      }
      deleted.clear();
      try (Table table = rig.open(bytes)) {
        assertThat(WrittenFiles.verify(table).problems())
            .anyMatch(problem -> problem.contains("the index on"));
        search(table);
      } catch (CorruptFileException e) {
        assertThat(e).hasMessageContaining("the index on");
        Tally.add("damage noticed by a search");
      }
    }
  }
}

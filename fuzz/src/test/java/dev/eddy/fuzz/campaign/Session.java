package dev.eddy.fuzz.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Query;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.TableRef;
import dev.eddy.data.RetainedBatch;
import dev.eddy.error.BadQueryException;
import dev.eddy.testkit.arrays.Values;
import dev.eddy.testkit.model.Model;
import dev.eddy.testkit.model.ModelQuery;
import dev.eddy.testkit.model.Row;
import dev.eddy.testkit.model.RowBitmap;
import dev.eddy.testkit.model.Subject;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;

/// The tables, references, queries and cursors of one engine, each beside what a model says of it.
final class Session {
  /// The weights keep most calls on things that are open.
  enum Action {
    OPEN(12),
    DELETE_ROWS(12),
    INDEX(14),
    PIN(8),
    CLOSE_TABLE(5),
    REFER(8),
    REPLACE(20),
    PREPARE(50),
    CLOSE_QUERY(5),
    CURSOR(50),
    EXECUTE(140),
    NEXT(200),
    POLL(200),
    DELIVER_A_READ(40),
    READ_TO_THE_END(40),
    REBIND(25),
    MISUSE(25),
    READ_A_STALE_BATCH(25),
    RETAIN(20),
    READ_A_RETAINED_BATCH(25),
    RESET(8),
    CANCEL(12),
    INTERRUPT(6),
    SET_TIMEOUT(10),
    CLOSE_CURSOR(6),
    CLOSE_CURSOR_ON_ANOTHER_THREAD(6),
    CLOSE_ENGINE(1);

    final int weight;

    Action(int weight) {
      this.weight = weight;
    }
  }

  static final class TableState {
    final Table table;
    final BitSet deleted;
    boolean indexed;
    boolean closed;

    TableState(Table table, BitSet deleted, boolean indexed) {
      this.table = table;
      this.deleted = deleted;
      this.indexed = indexed;
    }
  }

  /// What queries are prepared on: a reference, or if that is null one table for good.
  static final class Target {
    final TableRef ref;
    TableState current;
    boolean wasReplaced;

    Target(TableRef ref, TableState current) {
      this.ref = ref;
      this.current = current;
    }
  }

  static final class QueryState {
    final Query query;
    final ModelQuery model;
    final Target target;
    boolean closed;

    QueryState(Query query, ModelQuery model, Target target) {
      this.query = query;
      this.model = model;
      this.target = target;
    }

    boolean isClosed() {
      return closed || target.current.closed;
    }
  }

  private record Kept(RetainedBatch batch, List<Row> rows) {}

  private final Rig rig;
  private final Rig.Stored specimen;
  private final Subject subject;
  private final List<TableState> tables = new ArrayList<>();
  private final List<Target> refs = new ArrayList<>();
  private final List<QueryState> queries = new ArrayList<>();
  private final List<CursorState> cursors = new ArrayList<>();
  private final List<Kept> kept = new ArrayList<>();
  private boolean engineClosed;

  Session(Rig rig, Rig.Stored specimen) {
    this.rig = rig;
    this.specimen = specimen;
    subject = new Subject(specimen.model());
    open();
  }

  /// Mostly one of the latest, which are the likeliest to be open.
  private static <T> void onOne(List<T> all, Random random, Consumer<T> call) {
    if (!all.isEmpty()) {
      int reach = random.nextInt(8) == 0 ? all.size() : Math.min(all.size(), 2);
      call.accept(all.get(all.size() - 1 - random.nextInt(reach)));
    }
  }

  void perform(Action action, Random random) {
    Tally.add("calls: " + action);
    switch (action) {
      case OPEN -> open();
      case DELETE_ROWS -> onOne(tables, random, table -> delete(table, random));
      case INDEX -> onOne(tables, random, this::index);
      case PIN -> onOne(tables, random, table -> pin(table, random));
      case CLOSE_TABLE -> onOne(tables, random, this::close);
      case REFER ->
          onOne(
              tables,
              random,
              t -> Expect.unless(t.closed, () -> refs.add(new Target(new TableRef(t.table), t))));
      case REPLACE -> onOne(refs, random, ref -> replace(ref, random));
      case PREPARE -> {
        if (random.nextBoolean() && !refs.isEmpty()) {
          onOne(refs, random, ref -> prepare(ref, random));
        } else {
          onOne(tables, random, table -> prepare(new Target(null, table), random));
        }
      }
      case CLOSE_QUERY ->
          onOne(
              queries,
              random,
              query -> {
                query.query.close();
                query.closed = true;
              });
      case CURSOR ->
          onOne(
              queries,
              random,
              q -> Expect.unless(q.isClosed(), () -> cursors.add(new CursorState(rig, q))));
      case DELIVER_A_READ -> rig.deliverOne();
      case RETAIN ->
          onOne(
              cursors,
              random,
              c -> c.withBatch((batch, rows) -> kept.add(new Kept(batch.retain(), rows))));
      case READ_A_RETAINED_BATCH -> onOne(kept, random, batch -> read(batch, random));
      case CLOSE_ENGINE -> {
        rig.eddy.close();
        engineClosed = true;
        tables.forEach(table -> table.closed = true);
      }
      default -> onOne(cursors, random, cursor -> cursor.perform(action, random));
    }
  }

  private void open() {
    Expect.unless(
        engineClosed, () -> tables.add(new TableState(specimen.open(rig), new BitSet(), false)));
  }

  private void delete(TableState from, Random random) {
    RowBitmap rows = RowBitmap.random(random, specimen.model().rowCount() / 2);
    BitSet deleted = (BitSet) from.deleted.clone();
    deleted.or(rows.rows());
    Expect.unless(
        from.closed,
        () -> tables.add(new TableState(rows.deleteFrom(from.table), deleted, from.indexed)));
  }

  private void index(TableState table) {
    rig.drain();
    table.indexed |= Expect.unless(table.closed, () -> table.table.index(Model.KEY));
  }

  private void pin(TableState state, Random random) {
    Table table = state.table;
    String[] columns =
        random
            .ints(random.nextInt(3), 0, table.schema().size())
            .mapToObj(table.schema()::name)
            .toArray(String[]::new);
    List<Consumer<String[]>> calls =
        List.of(table::pin, table::unpin, table::preload, table::pinRows, _ -> table.unpinRows());
    rig.drain();
    Expect.unless(state.closed, () -> Values.pick(calls, random).accept(columns));
  }

  private void close(TableState table) {
    table.table.close();
    table.closed = true;
  }

  private void replace(Target target, Random random) {
    if (random.nextBoolean()) {
      delete(target.current, random);
    } else if (random.nextBoolean()) {
      open();
    }
    TableState next = tables.getLast();
    Runnable call = () -> target.ref.replace(next.table);
    if (target.current.closed || next.closed) {
      Expect.unless(true, call);
    } else if (!next.indexed
        && queries.stream().anyMatch(q -> q.target == target && !q.closed && !q.model.scans())) {
      Expect.refusal(call, BadQueryException.class);
    } else {
      call.run();
      target.current.closed = target.current != next;
      target.wasReplaced |= target.current != next;
      target.current = next;
    }
  }

  private void prepare(Target target, Random random) {
    ModelQuery model = subject.query(random, 1);
    Function<String[], Select> select =
        target.ref == null ? target.current.table::select : target.ref::select;
    Runnable call = () -> queries.add(new QueryState(model.prepare(select), model, target));
    if (!target.current.closed && !model.scans() && !target.current.indexed) {
      Expect.refusal(call, BadQueryException.class);
    } else if (Expect.unless(target.current.closed, call)) {
      assertThat(queries.getLast().query.explain()).isNotBlank();
    }
  }

  private void read(Kept batch, Random random) {
    if (Expect.unless(engineClosed, () -> Row.assertSame(Row.of(batch.batch()), batch.rows()))
        && random.nextBoolean()) {
      batch.batch().close();
      batch.batch().close();
      kept.remove(batch);
      Expect.unless(true, () -> Row.of(batch.batch()));
    }
  }

  /// Closes all but the engine, which must then hold nothing.
  void finish() {
    kept.forEach(batch -> batch.batch().close());
    tables.forEach(this::close);
    cursors.forEach(CursorState::finish);
    rig.assertNothingIsHeld();
  }
}

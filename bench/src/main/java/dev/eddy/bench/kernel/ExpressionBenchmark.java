package dev.eddy.bench.kernel;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.Evaluator;
import dev.eddy.exec.eval.PreparedPredicate;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.expr.Expr;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import dev.eddy.plan.bind.Binder;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/// Expressions on decoded vectors, in nanoseconds a row, and the cost of rebinding a parameter.
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
public class ExpressionBenchmark {
  private static final int ROWS = 8192;
  private static final List<String> WORDS =
      List.of("final ", "special ", "deposits ", "requests ", "sleep ", "slyly ", "above the ");
  private static final Fields SCHEMA =
      new Fields(
          List.of("a", "b", "price", "discount", "wide", "shipped", "due", "x", "y", "note"),
          List.of(
              Type.I64,
              Type.I64,
              Type.decimal(15, 2),
              Type.decimal(15, 2),
              Type.decimal(38, 2),
              Type.DATE,
              Type.DATE,
              Type.F64,
              Type.F64,
              Type.UTF8));

  /// The engine's share of a cursor.
  @State(Scope.Thread)
  public static class Worker {
    final BufferPool pool = new BufferPool(64 << 20);
    final MemoryAccount memory = pool.account(MemoryAccount.Purpose.CURSORS, "benchmark");
    final Workspace workspace =
        new Workspace(new Scratch(memory), new Kernels(Kernels.Mode.SCALAR));

    @TearDown
    public void close() {
      pool.close();
    }
  }

  @State(Scope.Thread)
  public static class Computing {
    @Param({
      "a < b",
      "shipped < due",
      "x < y",
      "a + b",
      "x * y + 1",
      "price * (1 - discount)",
      "a * 0.5",
      "wide * 1234567890123456789",
      "price / discount",
      "CASE WHEN a < b THEN price ELSE 0 END",
      "note = 'sleep slyly '",
      "note IN ('sleep ', 'final requests ')",
      "note LIKE '%special%requests%'",
      "note ILIKE '%special%'"
    })
    public String sql;

    Evaluator evaluator;
    Vector[] inputs;

    @Setup
    public void bind(Worker worker) {
      Term term = new Binder(SCHEMA).output(Expr.parse(sql)).term();
      evaluator = new Evaluator(term, new Parameters(List.of(), worker.memory));
      Scratch storage = new Scratch(worker.memory);
      Random random = new Random(1);
      inputs =
          Terms.columns(term).stream()
              .map(column -> randomVector(column.type(), random, storage))
              .toArray(Vector[]::new);
    }
  }

  @State(Scope.Thread)
  public static class Rebinding {
    Parameters parameters;
    PreparedPredicate criterion;
    long value;

    @Setup
    public void bind(Worker worker) {
      Binder binder = new Binder(SCHEMA);
      Term.Test test = (Term.Test) binder.conjuncts(Expr.parse("a >= ?")).getFirst();
      parameters = new Parameters(binder.parameters(), worker.memory);
      criterion = new PreparedPredicate(test, parameters);
    }
  }

  @Benchmark
  @OperationsPerInvocation(ROWS)
  public Vector evaluate(Worker worker, Computing state) {
    worker.workspace.scratch().reset();
    return state.evaluator.evaluate(state.inputs, ROWS, worker.workspace);
  }

  @Benchmark
  public Predicate rebind(Worker worker, Rebinding state) {
    state.parameters.setLong(0, state.value++);
    state.parameters.commit();
    return state.criterion.predicate(worker.workspace);
  }

  private static Vector randomVector(Type type, Random random, Scratch storage) {
    Span text = storage.allocate(64L * ROWS);
    Vector vector = storage.fixed(type, ROWS).addBuffer(text);
    vector.data().fill(0, vector.data().length(), 0);
    for (int row = 0, at = 0; row < ROWS; row++) {
      if (type == Type.UTF8) {
        byte[] note =
            String.join(
                    "",
                    random
                        .ints(1 + random.nextInt(6), 0, WORDS.size())
                        .mapToObj(WORDS::get)
                        .toList())
                .getBytes(StandardCharsets.UTF_8);
        text.copyFrom(at, note, 0, note.length);
        Views.set(vector.data(), row, text, 0, at, note.length);
        at += note.length;
      } else {
        int width = Math.min(type.width(), 8);
        vector
            .data()
            .setAt(
                width,
                (long) row * type.width() / width,
                type.isFloat()
                    ? Double.doubleToLongBits(random.nextGaussian())
                    : 1 + random.nextInt(10_000));
      }
    }
    return vector;
  }
}

package dev.eddy.testkit.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.Evaluator;
import dev.eddy.exec.eval.PreparedPredicate;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.expr.Expr;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import dev.eddy.plan.bind.Binder;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/// A few columns in flat vectors, and expressions evaluated on them. Closing it checks for leaks.
///
/// A value is null, a Boolean, a Double, a String, a byte[], or the stored integer as any other
/// Number.
public final class Sheet implements AutoCloseable {
  public final BufferPool pool = new BufferPool(256 << 20);
  public final MemoryAccount memory = pool.account(MemoryAccount.Purpose.CURSORS, "test");
  public final Scratch storage = new Scratch(memory);
  public final Workspace workspace;
  private final List<String> names = new ArrayList<>();
  private final List<Vector> vectors = new ArrayList<>();

  public Sheet() {
    this(Kernels.Mode.SCALAR);
  }

  public Sheet(Kernels.Mode mode) {
    workspace = new Workspace(new Scratch(memory), new Kernels(mode));
  }

  public Sheet add(String name, Type type, Object... values) {
    return add(name, vector(type, Arrays.asList(values)));
  }

  public Sheet add(String name, Vector vector) {
    names.add(name);
    vectors.add(vector);
    return this;
  }

  /// What lies under a null is left unfriendly: the most negative integer, or a NaN.
  public Vector vector(Type type, List<?> values) {
    int count = values.size();
    Vector vector = storage.fixed(type.nullable(), count).setBits(storage.mask(count).fill(true));
    Mask valid = storage.mask(count).fill(true);
    int width = type.width();
    for (int row = 0; row < count; row++) {
      Object value = values.get(row);
      valid.put(row, value != null);
      if (type.shape() == Shape.VIEWS) {
        byte[] bytes =
            value == null
                ? new byte[] {'?'}
                : value instanceof String text
                    ? text.getBytes(StandardCharsets.UTF_8)
                    : (byte[]) value;
        Span buffer = storage.allocate(bytes.length);
        buffer.copyFrom(0, bytes, 0, bytes.length);
        Views.set(vector.data(), row, buffer, vector.bufferCount(), 0, bytes.length);
        vector.addBuffer(buffer);
      } else if (type.isFloat()) {
        double real = value == null ? Double.NaN : (Double) value;
        vector
            .data()
            .setAt(
                width,
                row,
                width == 8
                    ? Double.doubleToRawLongBits(real)
                    : width == 4
                        ? Float.floatToRawIntBits((float) real)
                        : Float.floatToFloat16((float) real));
      } else if (type.shape() == Shape.FIXED) {
        BigInteger stored =
            value == null
                ? BigInteger.ONE.shiftLeft(8 * width - 1)
                : new BigInteger(value.toString());
        for (int i = 0; i < width; i++) {
          vector.data().setByte((long) row * width + i, stored.shiftRight(8 * i).byteValue());
        }
      } else if (value != null) {
        vector.bits().put(row, (Boolean) value);
      }
    }
    return vector.setValidity(valid.count() < count ? valid : null);
  }

  public int rowCount() {
    return vectors.getFirst().length();
  }

  public Binder binder() {
    return new Binder(new Fields(names, vectors.stream().map(Vector::type).toList()));
  }

  public Vector[] inputs(Term term) {
    return Terms.columns(term).stream()
        .map(column -> vectors.get(names.stream().map(Sql::name).toList().indexOf(column.sql())))
        .toArray(Vector[]::new);
  }

  public Type type(String sql) {
    return binder().output(Expr.parse(sql)).term().type();
  }

  public List<String> select(String sql) {
    return select(sql, _ -> {});
  }

  /// Each row's value as text.
  public List<String> select(String sql, Consumer<Parameters> setter) {
    Binder binder = binder();
    Term term = binder.output(Expr.parse("CAST((" + sql + ") AS utf8)")).term();
    Parameters parameters = new Parameters(binder.parameters(), memory);
    try {
      setter.accept(parameters);
      parameters.commit();
      Vector result = new Evaluator(term, parameters).evaluate(inputs(term), rowCount(), workspace);
      List<String> texts = new ArrayList<>();
      for (int row = 0; row < rowCount(); row++) {
        assertThat(term.type().isNullable() || !result.isNull(row))
            .as("%s is not nullable", sql)
            .isTrue();
        texts.add(
            result.isNull(row)
                ? null
                : new String(
                    result.byteSpan(row).toArray(result.byteOffset(row), result.byteLength(row)),
                    StandardCharsets.UTF_8));
      }
      return texts;
    } finally {
      parameters.release();
      workspace.scratch().reset();
    }
  }

  public List<Integer> where(String sql) {
    return where(sql, _ -> {});
  }

  /// The rows that a filter keeps, with each test run as a predicate, as a scan would.
  public List<Integer> where(String sql, Consumer<Parameters> setter) {
    Binder binder = binder();
    List<Term> conjuncts = binder.conjuncts(Expr.parse(sql));
    Parameters parameters = new Parameters(binder.parameters(), memory);
    try {
      setter.accept(parameters);
      parameters.commit();
      Mask kept = workspace.scratch().mask(rowCount()).fill(true);
      for (Term conjunct : conjuncts) {
        kept.and(trueRows(conjunct, parameters));
      }
      return Stream.iterate(kept.nextSet(0), row -> row < rowCount(), row -> kept.nextSet(row + 1))
          .toList();
    } finally {
      parameters.release();
      workspace.scratch().reset();
    }
  }

  private Mask trueRows(Term term, Parameters parameters) {
    Mask rows = workspace.scratch().mask(rowCount()).fill(!(term instanceof Term.Or));
    switch (term) {
      case Term.Test test ->
          new PreparedPredicate(test, parameters)
              .predicate(workspace)
              .test(inputs(term)[0], rows, workspace);
      case Term.Or or -> or.operands().forEach(operand -> rows.or(trueRows(operand, parameters)));
      default -> {
        Vector result =
            new Evaluator(term, parameters).evaluate(inputs(term), rowCount(), workspace);
        rows.and(result.bits());
        rows.and(result.validity() == null ? rows : result.validity());
      }
    }
    return rows;
  }

  @Override
  public void close() {
    storage.release();
    workspace.scratch().release();
    assertThat(pool.usedBytes()).as("leaked bytes").isZero();
    pool.close();
  }
}

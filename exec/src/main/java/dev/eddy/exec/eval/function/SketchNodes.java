package dev.eddy.exec.eval.function;

import dev.eddy.encodings.array.Integers;
import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.node.CallNode;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.RowNode;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.hash.Hash;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.SketchFunction;
import dev.eddy.plan.term.Term;

/// The [SketchFunction]s, which make Flajolet and Martin's bitmap sketch. A value's *token* is the
/// bit that it would set there: one of [#BUCKETS], and a level that is half as likely as the one
/// below. The number of distinct tokens grows with the logarithm of the number of values.
public final class SketchNodes {
  private static final int BUCKET_BITS = 12;
  private static final int BUCKETS = 1 << BUCKET_BITS;
  private static final int LEVELS = 48;

  /// It is fixed, so that the same rows always give the same estimate.
  private static final long SEED = 0x9E3779B97F4A7C15L;

  private SketchNodes() {}

  public static ExprNode of(Term.Call call, SketchFunction function, ExprNode[] operands) {
    return function == SketchFunction.DISTINCT_TOKEN
        ? new Token(call, operands)
        : new Estimate(call, operands);
  }

  private static final class Token extends CallNode {
    Token(Term.Call call, ExprNode[] operands) {
      super(call, operands);
    }

    @Override
    protected Vector compute(Mask live, Workspace w) {
      Vector values = expanded(0, w);
      Vector tokens = w.scratch().fixed(call.type(), live.length());
      Span into = tokens.data();
      if (values.type().isIntegerBacked()) {
        Span keys = Integers.toLongs(values, w);
        for (int row = 0, count = live.length(); row < count; row++) {
          into.setInt(4L * row, token(Hash.ofLong(keys.getLong(8L * row), SEED)));
        }
        return tokens;
      }
      into.fill(0, 4L * live.length(), 0);
      for (int row = live.nextSet(0); row < live.length(); row = live.nextSet(row + 1)) {
        into.setInt(4L * row, token(hash(values, row)));
      }
      return tokens;
    }

    private static long hash(Vector values, int row) {
      Type type = values.type();
      if (type.shape() == Shape.VIEWS) {
        return Hash.ofBytes(
            values.byteSpan(row), values.byteOffset(row), values.byteLength(row), SEED);
      }
      return type.width() > 8
          ? Hash.ofBytes(values.data(), (long) row * type.width(), type.width(), SEED)
          : Hash.ofLong(Keys.canonical(type, Keys.at(values, row)), SEED);
    }

    private static int token(long hash) {
      int level = Long.numberOfTrailingZeros(hash | 1L << (LEVELS - 1));
      return level << BUCKET_BITS | (int) (hash >>> -BUCKET_BITS);
    }
  }

  /// The number of values that is expected to give so many tokens: Lang's ICON estimator.
  private static final class Estimate extends RowNode {
    /// Among so few values, under half a token is expected to repeat.
    private static final int FEW = 100;

    // A window gives many rows the same count.
    private long lastTokens;
    private long lastEstimate;

    Estimate(Term.Call call, ExprNode[] operands) {
      super(call, operands);
    }

    @Override
    protected void computeRow(int row, Vector result) {
      long tokens = integer(0, row);
      if (tokens != lastTokens) {
        lastTokens = tokens;
        lastEstimate = tokens <= FEW ? tokens : solve(tokens);
      }
      store(lastEstimate, result, row);
    }

    /// Newton's method. The expectation is concave, so it closes in from below.
    private static long solve(long tokens) {
      double values = (double) tokens;
      for (double step = values; step > 0.01 + values * 1e-9 && values < 0x1p62; values += step) {
        double expected = 0;
        double slope = 0;
        double chance = 1.0 / BUCKETS;
        for (int level = 0; level < LEVELS; level++) {
          chance /= 2;
          double seen = -Math.expm1(-values * chance);
          expected += BUCKETS * seen;
          slope += BUCKETS * chance * (1 - seen);
        }
        step = ((double) tokens - expected) / slope;
      }
      return Math.round(values);
    }
  }
}

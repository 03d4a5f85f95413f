package dev.eddy.exec.scan.column;

import dev.eddy.encodings.predicate.NotNull;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.Evaluator;
import dev.eddy.exec.eval.PreparedPredicate;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.plan.term.Condition;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import dev.eddy.table.PartList;
import org.jspecify.annotations.Nullable;

/// Gives the outcome of comparing a column with constants, as a value for a larger expression. For
/// a run of rows it matches the encoded bytes, which is quicker than decoding them.
final class TestNode extends ColumnNode<PartList> {
  /// A projection of up to this many rows may have fetched too little of a segment to match it.
  private static final int FEW_ROWS = 128;

  private final Type type;
  private final PreparedPredicate criterion;
  private final Evaluator decoded;
  private final Vector[] input = new Vector[1];

  // A node remembers its verdicts, so each predicate needs its own.
  private final ColumnNode<PartList> values;
  private final @Nullable ColumnNode<PartList> presence;
  private final Predicate notNull = new NotNull();

  /// Whether it has been asked for just some of a greater number of rows.
  private boolean gathers;

  TestNode(NodeBuilder nodes, Term.Test test, PlanNode column) {
    super(nodes.context());
    type = test.type();
    criterion = new PreparedPredicate(test, context.parameters());
    decoded = new Evaluator(test, context.parameters());
    NodeBuilder.Variation variation =
        Terms.hasParameters(test)
            ? NodeBuilder.Variation.WITH_PARAMETERS
            : NodeBuilder.Variation.NEVER;
    values = nodes.forPredicate(variation).forTable(column);
    presence =
        test.column().type().isNullable()
            ? nodes.forPredicate(NodeBuilder.Variation.NEVER).forTable(column)
            : null;
  }

  /// Whether a test can run on rows that do not reach it, and gains by running on encoded bytes.
  static boolean suits(Term.Test test) {
    return test.column().type().shape() == Shape.FIXED
        && test.condition() instanceof Condition.Interval interval
        && interval.operands().stream()
            .allMatch(bound -> bound instanceof Term.Literal || bound instanceof Term.Parameter);
  }

  @Override
  public long boundary(PartList parts, long row) {
    return values.boundary(parts, row);
  }

  @Override
  public boolean fetch(PartList parts, long row, @Nullable Rows only) {
    gathers |= only != null && only.count() > FEW_ROWS;
    boolean ready = values.fetch(parts, row, only);
    return (presence == null || only != null || presence.fetch(parts, row)) && ready;
  }

  @Override
  public Vector read(PartList parts, long begin, Selection selection) {
    Workspace w = context.workspace();
    int count = selection.count();
    Predicate predicate = criterion.predicate(w);
    if (gathers || count <= FEW_ROWS || selection.rows() != null || criterion.hasNull()) {
      input[0] = values.read(parts, begin, selection);
      return decoded.evaluate(input, count, w);
    }
    Vector outcome =
        w.scratch().vector(type, count).setBits(match(values, parts, predicate, begin, count));
    return outcome.setValidity(
        presence == null ? null : match(presence, parts, notNull, begin, count));
  }

  private Mask match(
      ColumnNode<PartList> node, PartList parts, Predicate predicate, long begin, int count) {
    Mask passed = context.scratch().mask(count).fill(true);
    int mark = context.scratch().mark();
    node.match(parts, predicate, begin, passed);
    context.scratch().rewind(mark);
    return passed;
  }
}

package dev.eddy.exec.fetch;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.predicate.KeySet;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.SpanSet;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.eval.PreparedPredicate;
import dev.eddy.exec.scan.filter.JoinFilter;
import dev.eddy.io.index.KeyBuffer;
import dev.eddy.io.index.KeyFormat;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.scan.ScanPlan;
import dev.eddy.plan.term.Comparison;
import dev.eddy.plan.term.Condition;
import dev.eddy.plan.term.Term;
import dev.eddy.table.ColumnPath;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The few values that one column of a scan is confined to, by a conjunct or by a join. One thread
/// at a time.
final class KeySource {
  final ColumnPath column;

  // Exactly one of these is given.
  final ScanPlan.@Nullable Conjunct conjunct;
  private final @Nullable JoinFilter join;

  private final TaskContext context;

  /// The conjunct's values, as a set that holds them exactly. Built on first use.
  private @Nullable PreparedPredicate members;

  private @Nullable Vector joined;

  private KeySource(
      ColumnPath column,
      ScanPlan.@Nullable Conjunct conjunct,
      @Nullable JoinFilter join,
      TaskContext context) {
    this.column = column;
    this.conjunct = conjunct;
    this.join = join;
    this.context = context;
  }

  static List<KeySource> of(
      Relation.Scan scan, ScanPlan plan, List<JoinFilter.On> joins, TaskContext context) {
    List<KeySource> sources = new ArrayList<>();
    for (ScanPlan.Conjunct conjunct : plan.conjuncts()) {
      if (conjunct.term() instanceof Term.Test test
          && listsKeys(test.condition())
          && KeyFormat.supports(test.column().type())) {
        sources.add(new KeySource(scan.source(test.column()), conjunct, null, context));
      }
    }
    for (JoinFilter.On join : joins) {
      Term.Column column = (Term.Column) scan.outputs().get(join.column()).term();
      sources.add(new KeySource(scan.source(column), null, join.filter(), context));
    }
    return sources;
  }

  private static boolean listsKeys(Condition condition) {
    return !condition.negated()
        && (condition instanceof Condition.Members
            || (condition instanceof Condition.Interval(List<Condition.Bound> bounds, boolean _)
                && bounds.size() == 1
                && bounds.getFirst().comparison() == Comparison.EQ));
  }

  /// See [JoinFilter#isPairedWith].
  boolean isPairedWith(KeySource other) {
    return join != null && other.join != null && join.isPairedWith(other.join);
  }

  private Predicate members() {
    if (members == null) {
      Term.Test test = (Term.Test) requireNonNull(conjunct).term();
      Condition set = new Condition.Members(test.condition().operands(), false);
      members = new PreparedPredicate(new Term.Test(test.column(), set), context.parameters());
    }
    return members.predicate(context.workspace());
  }

  /// The number of values in this execution, or [JoinFilter#UNKNOWN].
  int count() {
    return join != null
        ? join.keyCount()
        : members() instanceof KeySet keys ? keys.count() : ((SpanSet) members()).count();
  }

  /// Readies the values for [#addTo], until scratch memory is rewound.
  void load() {
    joined = join == null ? null : join.keys(context.workspace());
  }

  void addTo(KeyBuffer keys, int value) {
    if (joined != null) {
      keys.add(joined, value);
    } else if (members() instanceof SpanSet set) {
      keys.addBytes(set.memberSpan(value), set.memberOffset(value), set.memberLength(value));
    } else {
      keys.addLong(((KeySet) members()).key(value));
    }
  }
}

package dev.eddy.plan.scan;

import dev.eddy.memory.type.Type;
import dev.eddy.plan.node.ColumnScan;
import dev.eddy.plan.node.Eval;
import dev.eddy.plan.node.Extract;
import dev.eddy.plan.node.Field;
import dev.eddy.plan.node.Pack;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.plan.node.Take;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Pushes a term of one column down a lowered plan, as far as it keeps its meaning. One thread at a
/// time.
final class Pushdown {
  private final Shapes shapes = new Shapes();

  PlanNode record(PlanNode rewritten) {
    return shapes.intern(rewritten);
  }

  /// The plan for `scan` in a file that has its column at `path`.
  PlanNode plan(PlanNode root, List<Integer> path, ColumnScan scan) {
    PlanNode values = new SelectField(path).apply(root);
    if (scan.isPresenceOnly()) {
      return new DropFields().apply(values);
    }
    return scan.term() instanceof Term.Column
        ? values
        : new PushExpression(scan.term()).apply(values);
  }

  /// Takes a Pack apart, so that the other fields vanish.
  private final class SelectField extends Rewrite {
    private final List<Integer> path;
    private final @Nullable SelectField rest;

    SelectField(List<Integer> path) {
      super(Pushdown.this);
      this.path = path;
      rest = path.size() > 1 ? new SelectField(path.subList(1, path.size())) : null;
    }

    @Override
    PlanNode rewrite(PlanNode node) {
      if (!(node instanceof Pack pack)) {
        return new Extract(path, node);
      }
      int number = path.getFirst();
      PlanNode field = pack.field(number);
      return new Field(
          number,
          pack.type().fields().name(number),
          rest == null ? field : rest.apply(field),
          pack.validity());
    }

    @Override
    Type typeAfter(Type type) {
      return Extract.typeAt(type, path);
    }
  }

  /// Moves an expression of one column onto dictionary values, where it runs once for each value.
  private final class PushExpression extends Rewrite {
    private final Term term;
    private final boolean strict;
    private final boolean canFail;

    PushExpression(Term term) {
      super(Pushdown.this);
      this.term = term;
      strict = Terms.isNullStrict(term);
      canFail = Terms.canFail(term);
    }

    // Below a null struct or a null code lie values that no row has. The expression may see them
    // only if it cannot fail on them, and if its result there would have been null anyway.
    @Override
    PlanNode rewrite(PlanNode node) {
      boolean harmless = strict && !canFail;
      if (node instanceof Field field && (field.validity() == null || harmless)) {
        return new Field(field.number(), field.name(), apply(field.value()), field.validity());
      }
      if (node instanceof Take take && harmless) {
        return new Take(new Eval(term, List.of(take.values())), take.codes());
      }
      return new Eval(term, List.of(node));
    }

    @Override
    Type typeAfter(Type type) {
      return term.type();
    }
  }

  /// Leaves only the validity of a struct, which is all that a null test reads.
  private final class DropFields extends Rewrite {
    DropFields() {
      super(Pushdown.this);
    }

    @Override
    PlanNode rewrite(PlanNode node) {
      if (node instanceof Field field) {
        return new Field(field.number(), field.name(), apply(field.value()), field.validity());
      }
      return node instanceof Pack pack
          ? new Pack(pack.type(), List.of(), List.of(), pack.validity())
          : node;
    }

    @Override
    Type typeAfter(Type type) {
      return type;
    }
  }
}

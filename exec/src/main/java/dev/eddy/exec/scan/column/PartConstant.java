package dev.eddy.exec.scan.column;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.error.BadQueryException;
import dev.eddy.exec.eval.Evaluator;
import dev.eddy.io.layout.Statistic;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.PartList;
import dev.eddy.table.files.Partition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Works out a term for a part in which it has one value, since each column that it reads comes
/// from a folder or is missing. Results live in scratch memory.
final class PartConstant {
  private final ScanContext context;
  private final Type type;
  private final ColumnPath[] paths;
  private final Type[] inputTypes;
  private final Vector[] inputs;
  private final @Nullable Evaluator expression;
  private final boolean canFail;
  private final @Nullable Vector[] statistics = new Vector[Statistic.values().length];

  /// @param paths one for each of [Terms#columns]
  PartConstant(ScanContext context, Term term, List<ColumnPath> paths) {
    this.context = context;
    this.paths = paths.toArray(ColumnPath[]::new);
    type = term.type();
    inputTypes = Terms.columns(term).stream().map(Term::type).toArray(Type[]::new);
    inputs = new Vector[inputTypes.length];
    expression = term instanceof Term.Column ? null : new Evaluator(term, context.parameters());
    canFail = Terms.canFail(term);
  }

  /// A flat vector of one row.
  private Vector value(PartList parts, int part) {
    Scratch scratch = context.scratch();
    for (int i = 0; i < inputs.length; i++) {
      Partition partition = parts.column(paths[i]).partition();
      if (partition == null || partition.values().isNull(part)) {
        inputs[i] = Vectors.nulls(inputTypes[i], 1, scratch);
      } else {
        Rows row = scratch.rows(1);
        row.set(0, part);
        inputs[i] =
            Vectors.take(partition.values(), row, context.workspace())
                .setValidity(null)
                .setType(inputTypes[i]);
      }
    }
    return expression == null ? inputs[0] : expression.evaluate(inputs, 1, context.workspace());
  }

  /// `count` rows; as a dictionary if they can be, so that they are grouped by code.
  Vector read(PartList parts, int part, int count) {
    Vector value = value(parts, part);
    if (value.isNull(0) || type.width() == 0) {
      return Vectors.repeat(value, count, context.workspace());
    }
    Scratch scratch = context.scratch();
    Span zeros = scratch.allocate(4L * count);
    zeros.fill(0, 4L * count, 0);
    return scratch
        .vector(type, count)
        .setDictionary(scratch.rows(zeros, count), value, parts.identityOf(part));
  }

  boolean passes(PartList parts, int part, Predicate predicate) {
    Scratch scratch = context.scratch();
    int mark = scratch.mark();
    try {
      return predicate.passes(value(parts, part), context.workspace());
    } finally {
      scratch.rewind(mark);
    }
  }

  /// An expression that fails proves nothing: the error is due only if some row reaches it.
  Verdict judge(PartList parts, int part, Predicate predicate) {
    try {
      return passes(parts, part, predicate) ? Verdict.ALL : Verdict.NONE;
    } catch (BadQueryException e) {
      return Verdict.SOME;
    }
  }

  /// Points `zone` at statistics for `rows` rows of the part.
  Zone.Search findZone(PartList parts, int part, long rows, Zone zone) {
    if (canFail || (type.isFloat() && expression != null)) {
      return Zone.Search.ABSENT;
    }
    Vector value = value(parts, part);
    Vector nulls = context.scratch().fixed(Type.U64, 1);
    nulls.data().setLong(0, value.isNull(0) ? rows : 0);
    statistics[Statistic.MIN.ordinal()] = value;
    statistics[Statistic.MAX.ordinal()] = value;
    statistics[Statistic.NULL_COUNT.ordinal()] = nulls;
    zone.set(statistics, 0, rows, rows);
    return Zone.Search.FOUND;
  }
}

package dev.eddy.exec.node;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.error.BadQueryException;
import dev.eddy.exec.Worker;
import dev.eddy.exec.eval.Evaluator;
import dev.eddy.exec.files.ManyFiles;
import dev.eddy.exec.files.Partition;
import dev.eddy.io.layout.Statistic;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.node.FileScan;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Works out a [FileScan] for a file in which it has one value, since each column that it reads
/// comes from a folder or is missing. Results live in scratch memory.
final class FileConstant {
  private final Worker worker;
  private final Type type;
  private final @Nullable Partition[] partitions;
  private final Type[] inputTypes;
  private final Vector[] inputs;
  private final @Nullable Evaluator expression;
  private final boolean canFail;
  private final @Nullable Vector[] statistics = new Vector[Statistic.values().length];

  FileConstant(Worker worker, FileScan plan) {
    this.worker = worker;
    type = plan.type();
    List<Term.Column> columns = Terms.columns(plan.term());
    partitions = new Partition[columns.size()];
    inputTypes = new Type[columns.size()];
    inputs = new Vector[columns.size()];
    for (int i = 0; i < inputs.length; i++) {
      partitions[i] = ManyFiles.of(plan).column(columns.get(i).path().getFirst()).partition();
      inputTypes[i] = columns.get(i).type();
    }
    expression =
        plan.term() instanceof Term.Column ? null : new Evaluator(plan.term(), worker.parameters());
    canFail = Terms.canFail(plan.term());
  }

  /// A flat vector of one row.
  private Vector value(int file) {
    Scratch scratch = worker.scratch();
    for (int i = 0; i < inputs.length; i++) {
      Partition partition = partitions[i];
      if (partition == null || partition.values().isNull(file)) {
        inputs[i] = Vectors.nulls(inputTypes[i], 1, scratch);
      } else {
        Rows row = scratch.rows(1);
        row.set(0, file);
        inputs[i] =
            Vectors.take(partition.values(), row, worker.workspace())
                .setValidity(null)
                .setType(inputTypes[i]);
      }
    }
    return expression == null ? inputs[0] : expression.evaluate(inputs, 1, worker.workspace());
  }

  /// `count` rows; as a dictionary if they can be, so that they are grouped by code.
  ///
  /// @param identity stands for the file
  Vector read(int file, Object identity, int count) {
    Vector value = value(file);
    if (value.isNull(0) || type.width() == 0) {
      return Vectors.repeat(value, count, worker.workspace());
    }
    Scratch scratch = worker.scratch();
    Span zeros = scratch.allocate(4L * count);
    zeros.fill(0, 4L * count, 0);
    return scratch.vector(type, count).setDictionary(scratch.rows(zeros, count), value, identity);
  }

  boolean passes(int file, Predicate predicate) {
    Scratch scratch = worker.scratch();
    int mark = scratch.mark();
    try {
      return predicate.passes(value(file), worker.workspace());
    } finally {
      scratch.rewind(mark);
    }
  }

  /// An expression that fails proves nothing: the error is due only if some row reaches it.
  Verdict judge(int file, Predicate predicate) {
    try {
      return passes(file, predicate) ? Verdict.ALL : Verdict.NONE;
    } catch (BadQueryException e) {
      return Verdict.SOME;
    }
  }

  /// Points `zone` at statistics for `rows` rows of the file.
  Zone.Search findZone(int file, long rows, Zone zone) {
    if (canFail || (type.isFloat() && expression != null)) {
      return Zone.Search.ABSENT;
    }
    Vector value = value(file);
    Vector nulls = worker.scratch().fixed(Type.U64, 1);
    nulls.data().setLong(0, value.isNull(0) ? rows : 0);
    statistics[Statistic.MIN.ordinal()] = value;
    statistics[Statistic.MAX.ordinal()] = value;
    statistics[Statistic.NULL_COUNT.ordinal()] = nulls;
    zone.set(statistics, 0, rows, rows);
    return Zone.Search.FOUND;
  }
}

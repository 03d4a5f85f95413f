package dev.eddy.exec.pipeline;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.Worker;
import dev.eddy.exec.eval.Evaluator;
import dev.eddy.memory.Mask;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/// Turns chunks of some terms into chunks of others. A term that is part of another is computed
/// once.
final class Compute implements Operator {
  private final Worker worker;
  private final Operator next;
  private final Evaluator[] evaluators;

  /// The columns given, and then those computed.
  private final Vector[] values;

  /// Whether an evaluator reads each column given, which must then be flat.
  private final boolean[] read;

  private final int[] picks;
  private final Chunk out;

  Compute(List<Term> given, List<Term> wanted, Worker worker, Operator next) {
    this.worker = worker;
    this.next = next;
    List<Term> known = new ArrayList<>(given);
    List<Evaluator> built = new ArrayList<>();
    for (Term term : wanted.stream().sorted(Comparator.comparingInt(Terms::size)).toList()) {
      if (!known.contains(term)) {
        built.add(new Evaluator(term, known, worker.parameters()));
        known.add(term);
      }
    }
    evaluators = built.toArray(Evaluator[]::new);
    values = new Vector[known.size()];
    read = new boolean[given.size()];
    for (Evaluator evaluator : evaluators) {
      for (int i = 0; i < read.length; i++) {
        read[i] |= evaluator.reads(i);
      }
    }
    picks = wanted.stream().mapToInt(known::indexOf).toArray();
    out = new Chunk(picks.length);
  }

  @Override
  public void push(Chunk chunk) {
    Workspace w = worker.workspace();
    for (int i = 0; i < read.length; i++) {
      values[i] = read[i] ? Vectors.flatten(chunk.column(i), w) : chunk.column(i);
    }
    Mask live = chunk.live();
    for (int i = 0; i < evaluators.length; i++) {
      values[read.length + i] =
          live == null
              ? evaluators[i].evaluate(values, chunk.rowCount(), w)
              : evaluators[i].evaluate(values, w.scratch().copy(live), w);
    }
    for (int i = 0; i < picks.length; i++) {
      out.setColumn(i, values[picks[i]]);
    }
    out.setRows(chunk);
    next.push(out);
  }
}

package dev.eddy.exec.parallel;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Sink;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.plan.term.Term;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Keeps a task's chunks for the cursor's thread, where they lie: in the task's scratch memory, and
/// in what it has pinned. The task's owner adds them, and the cursor's thread takes what the
/// schedule says is there.
final class Outbox implements Sink {
  static final int CAPACITY = 32;

  private final TaskContext context;
  private final boolean flattens;
  private final Chunk[] chunks = new Chunk[CAPACITY];

  /// Null for a column of the table. Computed text and nested values may lie in an evaluator's own
  /// memory, and have a copy here for each chunk; other computed values need only be flattened.
  private final VectorBuilder[] @Nullable [] copies;

  private int pushed;
  private int taken;

  /// @param terms what each column holds
  /// @param flattens whether the next stage would flatten every column anyway
  Outbox(List<Term> terms, boolean flattens, TaskContext context) {
    this.context = context;
    this.flattens = flattens;
    Arrays.setAll(chunks, _ -> new Chunk(terms.size()));
    copies = new VectorBuilder[terms.size()][];
    for (int i = 0; i < copies.length; i++) {
      Term term = terms.get(i);
      if (!(term instanceof Term.Column)) {
        Shape shape = term.type().shape();
        copies[i] = new VectorBuilder[shape == Shape.FIXED || shape == Shape.BITS ? 0 : CAPACITY];
        Arrays.setAll(copies[i], _ -> new VectorBuilder(context.scratch().memory(), term.type()));
      }
    }
  }

  @Override
  public Step accept(Chunk chunk) {
    Chunk kept = chunks[pushed];
    for (int i = 0; i < copies.length; i++) {
      Vector column = chunk.column(i);
      VectorBuilder[] copy = copies[i];
      if (flattens || copy != null) {
        column = Vectors.flatten(column, context.workspace());
      }
      if (copy != null && copy.length > 0) {
        copy[pushed].clear();
        copy[pushed].append(column, 0, chunk.rowCount());
        column = copy[pushed].vector();
      }
      kept.setColumn(i, column);
    }
    kept.setRows(chunk);
    pushed = (pushed + 1) % CAPACITY;
    return Step.OUTPUT;
  }

  /// The next chunk, which the caller may change.
  Chunk take() {
    Chunk chunk = chunks[taken];
    taken = (taken + 1) % CAPACITY;
    return chunk;
  }

  /// Forgets the chunks, and gives back the memory of the copies.
  @Override
  public void stop() {
    pushed = 0;
    taken = 0;
    for (VectorBuilder[] copy : copies) {
      for (int i = 0; copy != null && i < copy.length; i++) {
        copy[i].release();
      }
    }
  }
}

package dev.eddy.exec.aggregate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import java.util.List;

/// Shows two columns of a chunk as one, of structs, to an accumulator that has two operands.
record Pair(int first, int second, Type type) {
  static Pair of(int first, int second, List<Term.Column> inputs) {
    List<Type> types =
        List.of(inputs.get(first).type().nullable(), inputs.get(second).type().nullable());
    return new Pair(first, second, Type.struct(new Fields(List.of("first", "second"), types)));
  }

  Vector in(Chunk chunk, Workspace w) {
    return w.scratch()
        .vector(type, chunk.rowCount())
        .addChild(Vectors.flatten(chunk.column(first), w))
        .addChild(Vectors.flatten(chunk.column(second), w));
  }
}

package dev.eddy.exec.join;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.keys.Partitioner;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.spill.FrameFormat;
import dev.eddy.exec.spill.FrameReader;
import dev.eddy.exec.spill.FrameStream;
import dev.eddy.exec.spill.FrameWriter;
import dev.eddy.exec.spill.Spill;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.plan.term.Term;
import java.util.ArrayList;
import java.util.List;

/// Deals the rows of one side of a join to partitions on disk, by their keys. For the cursor's
/// thread.
final class SidePartitions {
  private final Partitioner partitioner;
  private final FrameFormat format;

  /// The side's column at each place of a frame, where the keys come first.
  private final int[] order;

  private final Chunk framed;
  private final Chunk restored;

  SidePartitions(List<Term.Column> columns, List<Term.Column> keys, long seed, Spill spill) {
    List<Term.Column> arranged = new ArrayList<>(keys);
    columns.stream().filter(column -> !keys.contains(column)).forEach(arranged::add);
    order = arranged.stream().mapToInt(columns::indexOf).toArray();
    format = new FrameFormat(0, arranged.stream().map(Term::type).toList(), false);
    partitioner =
        new Partitioner(List.of(format), format.types().subList(0, keys.size()), 0, seed, spill);
    framed = new Chunk(order.length);
    restored = new Chunk(columns.size());
  }

  /// Has it, while empty, deal rows that have been dealt so often before.
  void start(int depth) {
    partitioner.start(depth, Partitioner.MAX_PARTITIONS);
  }

  /// Does a bounded part of getting ready for [#add]. Answers PROGRESS, WAITING or FINISHED.
  Step makeRoom(Workspace w) {
    Step step = partitioner.write(false);
    return step != Step.FINISHED || partitioner.prepare(format, w) ? step : Step.PROGRESS;
  }

  /// Copies rows that have the side's columns.
  void add(Chunk rows, Workspace w) {
    partitioner.add(arrange(rows, w), w);
  }

  /// As [Sink#accept].
  Step accept(Chunk rows, Workspace w) {
    Step step = makeRoom(w);
    if (step == Step.FINISHED) {
      add(rows, w);
    }
    return step == Step.FINISHED ? Step.NEED_INPUT : step;
  }

  private Chunk arrange(Chunk rows, Workspace w) {
    for (int i = 0; i < order.length; i++) {
      framed.setColumn(i, Vectors.flatten(rows.column(order[i]), w));
    }
    framed.setRows(rows.rowCount(), 0, null);
    return framed;
  }

  /// Copies rows to a stream of the caller's, as frames like its own.
  void append(Chunk rows, FrameStream stream, FrameWriter writer, Workspace w) {
    writer.append(stream, format, arrange(rows, w), w);
  }

  /// Does a bounded part of writing all its rows. Answers PROGRESS, WAITING or FINISHED.
  Step finish(Workspace w) {
    Step step = partitioner.write(false);
    return step != Step.FINISHED
        ? step
        : partitioner.flush(w) ? partitioner.write(true) : Step.PROGRESS;
  }

  /// See [Partitioner#take].
  FrameStream take(int partition) {
    return partitioner.take(partition);
  }

  /// The reader's current frame, with the side's columns. See [FrameReader#read].
  Chunk read(FrameReader reader, Scratch scratch) {
    reader.read(0, format, framed, scratch);
    for (int i = 0; i < order.length; i++) {
      restored.setColumn(order[i], framed.column(i));
    }
    restored.setRows(framed.rowCount(), -1, null);
    return restored;
  }

  void release() {
    partitioner.release();
  }
}

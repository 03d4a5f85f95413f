package dev.eddy.exec.join;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.LimitReachedException;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.keys.Partitioner;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.spill.FrameReader;
import dev.eddy.exec.spill.FrameStream;
import dev.eddy.memory.Mask;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.plan.logical.JoinCondition;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Term;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finishes a join whose build side has spilled. It deals the probe rows to partitions as the build
/// rows were, and then joins each pair of partitions in memory. For the cursor's thread.
///
/// A build partition that is too large is dealt again. If that cannot shrink it, as when one key
/// has most of its rows, it is loaded in *pieces*, and the probe partition is read once for each.
final class SpilledJoin {
  private static final int MAX_DEPTH = 4;
  private static final int MOST_PENDING = (MAX_DEPTH + 1) * Partitioner.MAX_PARTITIONS;

  private enum Phase {
    FLUSH,
    NEXT,
    LOAD,
    SPLIT_BUILD,
    SPLIT_PROBE,
    SORT,
    SEAL,
    PROBE,
    BUILD_ROWS
  }

  /// A build partition and its probe partition, which it owns.
  private static final class Pair {
    @Nullable FrameStream build;
    @Nullable FrameStream probe;
    int depth;

    /// Whether it has nearly all the build rows of the partition that it came from.
    boolean skewed;
  }

  private final JoinBuild owner;
  private final JoinTable table;
  private final Prober prober;
  private final TaskContext context;
  private final SidePartitions builds;
  private final SidePartitions probes;
  private final FrameReader buildReader;
  private final FrameReader probeReader;

  /// Null unless it is an as-of join.
  private final @Nullable NearestFirst sorter;

  /// A stack. The top one is being joined, unless the phase is FLUSH or NEXT.
  private final Pair[] pending = new Pair[MOST_PENDING];

  private int pendingCount;
  private Phase phase = Phase.FLUSH;
  private int dealtDepth;
  private long dealtBytes = Long.MAX_VALUE;
  private int piece;
  private boolean isSorted;

  /// Which rows of the probe partition matched in earlier pieces: the words of each frame's mask.
  private final PagedBuffer matchedBefore;

  private int wordsPassed;
  private Mask matched = new Mask();

  /// Whether the probe reader's frame is done with, but for the output that borrows from it.
  private boolean frameUsed;

  SpilledJoin(JoinBuild owner, Prober prober, TaskContext context) {
    this.owner = owner;
    this.prober = prober;
    this.context = context;
    Relation.HashJoin join = owner.join;
    table = owner.table;
    builds = owner.partitions();
    List<Term.Column> keys =
        join.condition().keys().stream().map(JoinCondition.Key::probe).toList();
    probes = new SidePartitions(join.probe().columns(), keys, owner.seed, owner.spill);
    buildReader = new FrameReader(owner.spill);
    probeReader = new FrameReader(owner.spill);
    sorter = join.kind().isAsOf() ? new NearestFirst(join, builds, owner.spill, context) : null;
    matchedBefore = new PagedBuffer(context.stateMemory(), 8);
    Arrays.setAll(pending, _ -> new Pair());
  }

  /// As [Sink#accept].
  Step accept(Chunk input) {
    try {
      return probes.accept(input, context.workspace());
    } catch (LimitReachedException e) {
      throw owner.explain(e);
    }
  }

  /// Works towards the next rows, which are the prober's output.
  Step finish() {
    try {
      return switch (phase) {
        case FLUSH -> flush();
        case NEXT -> next();
        case LOAD -> load();
        case SPLIT_BUILD -> deal(buildReader, builds, Phase.SPLIT_PROBE);
        case SPLIT_PROBE -> deal(probeReader, probes, Phase.FLUSH);
        case SORT -> sort();
        case SEAL -> seal();
        case PROBE -> probe();
        case BUILD_ROWS -> giveBuildRows();
      };
    } catch (LimitReachedException e) {
      throw owner.explain(e);
    }
  }

  private Step enter(Phase next) {
    phase = next;
    return Step.PROGRESS;
  }

  private Pair top() {
    return pending[pendingCount - 1];
  }

  private Step flush() {
    Step step = builds.finish(context.workspace());
    step = step == Step.FINISHED ? probes.finish(context.workspace()) : step;
    if (step != Step.FINISHED) {
      return step;
    }
    for (int i = 0; i < Partitioner.MAX_PARTITIONS; i++) {
      Pair pair = pending[pendingCount++];
      pair.build = builds.take(i);
      pair.probe = probes.take(i);
      pair.depth = dealtDepth;
      pair.skewed = pair.build.bytes() > dealtBytes / 4 * 3;
    }
    return enter(Phase.NEXT);
  }

  private Step next() {
    while (pendingCount > 0 && givesNothing(top())) {
      pop();
    }
    if (pendingCount == 0) {
      return Step.FINISHED;
    }
    piece = 0;
    isSorted = false;
    buildReader.open(requireNonNull(top().build));
    return enter(Phase.LOAD);
  }

  private boolean givesNothing(Pair pair) {
    boolean noBuild = requireNonNull(pair.build).isEmpty();
    boolean noProbe = requireNonNull(pair.probe).isEmpty();
    return (noBuild && (noProbe || owner.join.dropsUnmatchedProbes()))
        || (noProbe && !owner.join.tracksBuildRows());
  }

  private void pop() {
    buildReader.close();
    probeReader.close();
    matchedBefore.release();
    Pair pair = pending[--pendingCount];
    for (int i = 0; i < 2; i++) {
      FrameStream stream = i == 0 ? pair.build : pair.probe;
      if (stream != null) {
        owner.spill.release(stream);
      }
    }
    pair.build = null;
    pair.probe = null;
  }

  private Step load() {
    if (!buildReader.has(0)) {
      return enter(Phase.SEAL);
    }
    if (table.rows.count() > 0 && table.exceeds(owner.budget)) {
      return overflow();
    }
    if (!buildReader.isReady(0)) {
      return Step.WAITING;
    }
    table.add(builds.read(buildReader, context.scratch()), context.workspace());
    buildReader.advance();
    return Step.PROGRESS;
  }

  private Step overflow() {
    Pair pair = top();
    boolean splits = !pair.skewed && pair.depth < MAX_DEPTH && table.keys.columns.length > 0;
    if (piece > 0 || isSorted || (!splits && sorter == null)) {
      return enter(Phase.SEAL);
    }
    table.release();
    buildReader.close();
    buildReader.open(requireNonNull(pair.build));
    if (!splits) {
      return enter(Phase.SORT);
    }
    dealtDepth = pair.depth + 1;
    dealtBytes = pair.build.bytes();
    builds.start(dealtDepth);
    probes.start(dealtDepth);
    probeReader.open(requireNonNull(pair.probe));
    return enter(Phase.SPLIT_BUILD);
  }

  private Step deal(FrameReader reader, SidePartitions side, Phase next) {
    if (!reader.has(0)) {
      Step step = side.finish(context.workspace());
      if (step == Step.FINISHED && next == Phase.FLUSH) {
        pop();
      }
      return step == Step.FINISHED ? enter(next) : step;
    }
    Step step = reader.isReady(0) ? side.makeRoom(context.workspace()) : Step.WAITING;
    if (step == Step.FINISHED) {
      side.add(side.read(reader, context.scratch()), context.workspace());
      reader.advance();
    }
    return step.asUnfinished();
  }

  private Step sort() {
    Step step = requireNonNull(sorter).advance(buildReader);
    if (step != Step.FINISHED) {
      return step;
    }
    Pair pair = top();
    buildReader.close();
    owner.spill.release(requireNonNull(pair.build));
    pair.build = sorter.take();
    buildReader.open(pair.build);
    isSorted = true;
    return enter(Phase.LOAD);
  }

  private Step seal() {
    Step step = table.seal(context.workspace());
    if (step != Step.FINISHED) {
      return step;
    }
    probeReader.close();
    probeReader.open(requireNonNull(top().probe));
    wordsPassed = 0;
    return enter(Phase.PROBE);
  }

  private Step probe() {
    if (frameUsed) {
      frameUsed = false;
      probeReader.advance();
    }
    if (!probeReader.has(0)) {
      return enter(Phase.BUILD_ROWS);
    }
    if (!probeReader.isReady(0)) {
      return Step.WAITING;
    }
    Chunk rows = probes.read(probeReader, context.scratch());
    boolean last = !buildReader.has(0);
    if (!prober.isOpen()) {
      matched = prober.open(rows);
      for (int i = 0; piece > 0 && i < matched.wordCount(); i++) {
        matched.setWord(i, matchedBefore.getLong(wordsPassed + i));
      }
    }
    Step step = prober.probe(rows, piece == 0, last);
    frameUsed = !prober.isOpen();
    if (frameUsed && !last) {
      matchedBefore.growUninitialized(wordsPassed + matched.wordCount());
      for (int i = 0; i < matched.wordCount(); i++) {
        matchedBefore.setLong(wordsPassed + i, matched.word(i));
      }
    }
    wordsPassed += frameUsed ? matched.wordCount() : 0;
    return step == Step.OUTPUT || step == Step.MORE_OUTPUT ? Step.OUTPUT : Step.PROGRESS;
  }

  private Step giveBuildRows() {
    Step step = prober.giveBuildRows();
    if (step != Step.FINISHED) {
      return step;
    }
    table.release();
    piece++;
    if (buildReader.has(0)) {
      return enter(Phase.LOAD);
    }
    pop();
    return enter(Phase.NEXT);
  }

  /// Forgets the rows, and gives its memory back. It can be used again.
  void release() {
    while (pendingCount > 0) {
      pop();
    }
    probes.release();
    if (sorter != null) {
      sorter.release();
    }
    phase = Phase.FLUSH;
    dealtDepth = 0;
    dealtBytes = Long.MAX_VALUE;
    frameUsed = false;
  }
}

package dev.eddy.exec.join;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.BadQueryException;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.operator.Conjunction;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.logical.Columns;
import dev.eddy.plan.logical.JoinKind;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Joins chunks of probe rows with a sealed [JoinTable], and makes the rows of the result. One
/// thread at a time.
///
/// For each chunk it gives the pairs that match, and then whichever probe rows the kind of join
/// gives by themselves. Build rows that it gives by themselves come after all chunks.
final class Prober {
  /// In place of a column's position, for the mark.
  private static final int MARK = Integer.MIN_VALUE;

  private final JoinKind kind;
  private final JoinTable table;
  private final TaskContext context;
  private final Matches matches;
  private final boolean tracksProbeRows;
  private final boolean tracksBuildRows;
  private final boolean hasBounds;

  private final @Nullable Conjunction residual;
  private final int[] residualSources;
  private final Vector[] residualValues;

  /// For each column: its position among the probe side's, or the complement of that among the
  /// build side's, or [#MARK].
  private final int[] sources;

  private final Type[] types;
  private final Chunk output;

  private final GrowableBuffer matchedWords;
  private final Mask matched = new Mask();
  private boolean open;

  /// The first probe row, and the first build row, that may still be given by itself.
  private int nextProbeRow;

  private int nextBuildRow;

  Prober(Relation.HashJoin join, JoinTable table, TaskContext context) {
    kind = join.kind();
    this.table = table;
    this.context = context;
    matches = new Matches(join, table, context);
    tracksBuildRows = join.tracksBuildRows();
    tracksProbeRows = kind == JoinKind.FULL || (!join.buildsLeft() && kind != JoinKind.INNER);
    hasBounds = !join.condition().bounds().isEmpty();
    List<Term> tests = join.condition().residual();
    List<Term.Column> read =
        tests.stream().flatMap(test -> Terms.columns(test).stream()).distinct().toList();
    residual = tests.isEmpty() ? null : new Conjunction(tests, read, context.parameters());
    residualSources = sourcesOf(read, join);
    residualValues = new Vector[read.size()];
    sources = sourcesOf(join.columns(), join);
    types = join.columns().stream().map(Term::type).toArray(Type[]::new);
    output = new Chunk(sources.length);
    matchedWords = context.resources().newBuffer();
  }

  private static int[] sourcesOf(List<Term.Column> columns, Relation.HashJoin join) {
    List<Term.Column> probed = join.probe().columns();
    List<Term.Column> built = join.build().columns();
    return columns.stream()
        .mapToInt(column -> {
          int probe = Columns.indexOf(probed, column);
          return probe >= 0
              ? probe
              : column.equals(join.mark()) ? MARK : ~Columns.indexOf(built, column);
        })
        .toArray();
  }

  Chunk output() {
    return output;
  }

  boolean isOpen() {
    return open;
  }

  /// Starts on a chunk. Returns a bit for each of its rows, which is set once the row has matched,
  /// and lasts until the next chunk.
  Mask open(Chunk input) {
    int rows = input.rowCount();
    matches.find(input, context.workspace());
    open = true;
    nextProbeRow = 0;
    return matched.wrap(matchedWords.reserve(Mask.byteSize(rows)), rows).fill(false);
  }

  /// As [Sink#accept], for the chunk that is open.
  ///
  /// @param last false if the same rows will meet other build rows later
  /// @param first false if they have met others before
  Step probe(Chunk input, boolean first, boolean last) {
    boolean gave = matches.hasMore() && match(input, first);
    if (matches.hasMore()) {
      return gave ? Step.MORE_OUTPUT : Step.PROGRESS;
    }
    boolean hasRest = last && tracksProbeRows && kind != JoinKind.ASOF && countRest() > 0;
    if (gave || !hasRest) {
      open = hasRest;
      return hasRest ? Step.MORE_OUTPUT : gave ? Step.OUTPUT : Step.NEED_INPUT;
    }
    return giveProbeRows(input);
  }

  /// Deals with some pairs, and returns whether they made output.
  private boolean match(Chunk input, boolean first) {
    if (!kind.givesPairs() && residual == null && !(tracksBuildRows && hasBounds)) {
      if (tracksBuildRows) {
        matches.markBuildRows();
      } else {
        matches.markProbeRows(matched);
      }
      return false;
    }
    Workspace w = context.workspace();
    boolean oneWillDo = kind.isAsOf() ? !first : !kind.givesPairs() && tracksProbeRows;
    matches.advance(context.settings().batchRows(), oneWillDo ? matched : null, w.scratch());
    boolean whole =
        matches.areOneEach(input.rowCount()) && matches.probeRows().count() == input.rowCount();
    if (residual != null && matches.probeRows().count() > 0) {
      whole &= test(residual, input, whole, w);
    }
    Rows probeRows = matches.probeRows();
    if (probeRows.count() == 0) {
      return false;
    }
    track(probeRows, matches.buildRows(), whole && first);
    if (kind.givesPairs()) {
      fill(input, whole ? null : probeRows, matches.buildRows(), probeRows.count());
    }
    return kind.givesPairs();
  }

  /// Drops the pairs that fail, and returns whether none did.
  private boolean test(Conjunction tests, Chunk input, boolean whole, Workspace w) {
    int count = matches.probeRows().count();
    for (int i = 0; i < residualValues.length; i++) {
      int source = residualSources[i];
      residualValues[i] =
          source < 0
              ? table.rows.take(~source, matches.buildRows(), w)
              : probeColumn(input, source, whole ? null : matches.probeRows());
    }
    Mask kept = tests.test(residualValues, count, w);
    boolean all = kept.count() == count;
    if (!all) {
      matches.keep(kept, w);
    }
    return all;
  }

  private void track(Rows probeRows, Rows buildRows, boolean allAtOnce) {
    if (tracksProbeRows && allAtOnce) {
      matched.fill(true);
    }
    for (int i = 0; tracksProbeRows && !allAtOnce && i < probeRows.count(); i++) {
      if (kind == JoinKind.SINGLE && matched.get(probeRows.get(i))) {
        throw new BadQueryException(
            "a subquery that stands for one value has more than one row. Aggregate them, or add ORDER BY and LIMIT 1");
      }
      matched.set(probeRows.get(i));
    }
    for (int i = 0; tracksBuildRows && i < buildRows.count(); i++) {
      table.setMatched(buildRows.get(i));
    }
  }

  /// The probe rows that are still to be given by themselves.
  private int countRest() {
    int left = matched.length() - nextProbeRow;
    int hits = matched.count(nextProbeRow, matched.length());
    return kind == JoinKind.MARK ? left : kind == JoinKind.SEMI ? hits : left - hits;
  }

  private Step giveProbeRows(Chunk input) {
    Scratch scratch = context.scratch();
    int total = input.rowCount();
    Mask chosen = scratch.copy(matched);
    if (kind == JoinKind.MARK) {
      chosen.fill(true);
    } else if (kind != JoinKind.SEMI) {
      chosen.invert();
    }
    Rows listed = scratch.rows(Math.min(countRest(), context.settings().batchRows()));
    chosen.list(nextProbeRow, total, listed);
    Rows rows = scratch.shift(listed, nextProbeRow);
    fill(input, rows.count() == total ? null : rows, null, rows.count());
    if (kind == JoinKind.MARK) {
      setMark(scratch.copy(matched, nextProbeRow, rows.count()));
    }
    nextProbeRow = rows.get(rows.count() - 1) + 1;
    open = countRest() > 0;
    return open ? Step.MORE_OUTPUT : Step.OUTPUT;
  }

  /// Works towards the next build rows that are given by themselves. Answers OUTPUT, PROGRESS or
  /// FINISHED. No thread may be probing.
  Step giveBuildRows() {
    int count =
        tracksBuildRows
            ? Math.min(context.settings().batchRows(), table.rows.count() - nextBuildRow)
            : 0;
    if (count == 0) {
      nextBuildRow = 0;
      return Step.FINISHED;
    }
    Rows rows = context.scratch().rows(count);
    Mask marks = context.scratch().mask(count);
    int listed = 0;
    for (int i = 0; i < count; i++, nextBuildRow++) {
      boolean hit = table.isMatched(nextBuildRow);
      rows.set(listed, nextBuildRow);
      if (kind == JoinKind.MARK) {
        marks.put(i, hit);
      }
      listed += kind == JoinKind.MARK || hit == (kind == JoinKind.SEMI) ? 1 : 0;
    }
    if (listed == 0) {
      return Step.PROGRESS;
    }
    rows.truncate(listed);
    fill(null, null, rows, listed);
    setMark(marks);
    return Step.OUTPUT;
  }

  /// Sets every column but the mark. A side that is not given is all nulls.
  ///
  /// @param probeRows null for all of `input`, whose vectors are then passed on
  private void fill(
      @Nullable Chunk input, @Nullable Rows probeRows, @Nullable Rows buildRows, int count) {
    Scratch scratch = context.scratch();
    for (int i = 0; i < sources.length; i++) {
      int source = sources[i];
      if (source >= 0 && input != null) {
        output.setColumn(i, probeColumn(input, source, probeRows));
      } else if (source < 0 && source != MARK && buildRows != null) {
        output.setColumn(i, table.rows.take(~source, buildRows, context.workspace()));
      } else if (source != MARK) {
        output.setColumn(i, Vectors.nulls(types[i], count, scratch));
      }
    }
    // The rows have no numbers, but the first tells a sink how far the scan has come.
    output.setRows(count, input == null ? -1 : input.rowIndex(0), null);
  }

  private Vector probeColumn(Chunk input, int column, @Nullable Rows rows) {
    Vector values = input.column(column);
    return rows == null ? values : Vectors.takeUnexpanded(values, rows, context.workspace());
  }

  private void setMark(Mask marks) {
    for (int i = 0; i < sources.length; i++) {
      if (sources[i] == MARK) {
        output.setColumn(i, context.scratch().vector(Type.BOOL, marks.length()).setBits(marks));
      }
    }
  }

  /// Forgets the chunk, and how far it had come.
  void reset() {
    open = false;
    nextBuildRow = 0;
  }
}

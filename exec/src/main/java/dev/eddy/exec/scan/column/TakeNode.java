package dev.eddy.exec.scan.column;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.dict.DictArray;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.error.CorruptFileException;
import dev.eddy.exec.eval.Evaluator;
import dev.eddy.io.file.Failures;
import dev.eddy.io.layout.DictLayout;
import dev.eddy.io.layout.FlatLayout;
import dev.eddy.io.layout.Layout;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.plan.node.Eval;
import dev.eddy.plan.node.Take;
import dev.eddy.plan.term.Terms;
import dev.eddy.table.pin.PinnedSegments;
import org.jspecify.annotations.Nullable;

/// Reads a dictionary layout. The table keeps the values. This node keeps what it works out from
/// them, an expression's results and a predicate's verdict, for as long as the parameters stand.
///
/// A few rows of a large dictionary are read, computed and tested by themselves.
final class TakeNode extends ColumnNode<Layout> {
  /// Enough for the dictionaries of the splits in flight, and for lookups that move among a few.
  private static final int REMEMBERED = 8;

  /// A large dictionary has over this many values, and codes of over 16 bits.
  private static final int LARGE_SIZE = 1024;

  private static final int FEW_ROWS = 128;

  /// What has been worked out from one dictionary.
  private final class Derived {
    final GrowableBuffer verdictWords = context.resources().newBuffer();
    final Mask verdict = new Mask();
    final @Nullable VectorBuilder results =
        expression == null ? null : context.resources().newBuilder(type);
    @Nullable DictLayout dictionary;
    long version;
    @Nullable Vector values;
    boolean tested;

    /// Rows that were computed or tested by themselves.
    long rowsAlone;
  }

  private final NodeBuilder place;
  private final Type type;
  private final ColumnNode<Layout> codes;
  private final ResidentLoader loader;
  private final ValueLookup lookup;
  private final Selection wanted = new Selection();
  private final @Nullable Evaluator expression;
  private final boolean dependsOnParameters;
  private final Vector[] input = new Vector[1];
  private final @Nullable Derived[] derived = new Derived[REMEMBERED];
  private int nextToReplace;

  TakeNode(NodeBuilder nodes, Take plan) {
    super(nodes.context());
    place = nodes;
    type = plan.type();
    codes = nodes.forPredicate(NodeBuilder.Variation.ALWAYS).build(plan.codes());
    Eval eval = plan.values() instanceof Eval pushed ? pushed : null;
    loader = new ResidentLoader(nodes, eval == null ? plan.values() : eval.children().getFirst());
    lookup = new ValueLookup(context, loader.source());
    context.resources().onRelease(this::forgetDerived);
    expression = eval == null ? null : new Evaluator(eval.term(), context.parameters());
    dependsOnParameters =
        nodes.variation() == NodeBuilder.Variation.WITH_PARAMETERS
            || (eval != null && Terms.hasParameters(eval.term()));
  }

  private void forgetDerived() {
    nextToReplace = 0;
    for (Derived entry : derived) {
      if (entry != null) {
        entry.dictionary = null;
      }
    }
  }

  @Override
  public long boundary(Layout layout, long row) {
    return codes.boundary(((DictLayout) layout).codes(), row);
  }

  @Override
  public boolean fetch(Layout layout, long row, @Nullable Rows only) {
    DictLayout dict = (DictLayout) layout;
    long rows = dict.rowCount() - row;
    if (only != null
        && only.count() <= FEW_ROWS
        && isLarge(dict)
        && !context.pins().pinIfLoaded(dict.decodedValues(), rows)) {
      boolean hasCodes = codes.fetch(dict.codes(), row, only);
      return ((FlatLayout) dict.values()).segment().isHeld()
          ? fetchValues(dict, row, null) && hasCodes
          : hasCodes && fetchValues(dict, row, only);
    }
    boolean ready = loader.fetch(dict.decodedValues(), dict.values(), rows);
    return codes.fetch(dict.codes(), row, only) && ready;
  }

  private static boolean isLarge(DictLayout dict) {
    return dict.codes().type().width() > 2
        && dict.values() instanceof FlatLayout values
        && values.rowCount() > LARGE_SIZE;
  }

  /// Pins the segment of the values; or given `only`, whose codes have arrived, what those need.
  private boolean fetchValues(DictLayout dict, long row, @Nullable Rows only) {
    int mark = context.scratch().mark();
    long outer = context.pins().holdAtMost(dict.rowCount() - row);
    try {
      if (only == null) {
        return loader.source().fetch(dict.values(), 0);
      }
      long span = boundary(dict, row) - row;
      int count = only.count();
      while (only.get(count - 1) >= span) {
        count--;
      }
      Rows within = context.scratch().shift(only, 0);
      within.truncate(count);
      Vector picks = codes.readFlat(dict.codes(), row, wanted.listed(0, within));
      return lookup.fetch(dict.values(), checked(picks, dict));
    } finally {
      context.pins().restoreHold(outer);
      context.scratch().rewind(mark);
    }
  }

  private Rows checked(Vector picks, DictLayout dict) {
    try {
      return DictArray.checkedCodes(picks, (int) dict.values().rowCount(), context.workspace());
    } catch (CorruptFileException e) {
      throw Failures.at(place.place(), e);
    }
  }

  private boolean readsAlone(DictLayout dict, int rows) {
    if (!context.pins().holds(dict.decodedValues())) {
      return true;
    }
    Derived entry = expression == null ? null : derivedFrom(dict);
    return entry != null && entry.values == null && staysAlone(dict, entry, rows);
  }

  /// Reads rows without working anything out for the other values.
  private Vector readAlone(DictLayout dict, long begin, Selection selection) {
    Vector picks = codes.readFlat(dict.codes(), begin, selection);
    Rows rows = checked(picks, dict);
    input[0] =
        context.pins().holds(dict.decodedValues())
            ? Vectors.take(dict.decodedValues().vector(), rows, context.workspace())
            : lookup.read(dict.values(), rows);
    Vector values =
        expression == null
            ? input[0]
            : expression.evaluate(input, rows.count(), context.workspace());
    return Vectors.flatten(values, context.workspace())
        .setType(type)
        .addNulls(picks.validity(), context.scratch());
  }

  /// Whether it is still cheaper to deal with `rows` more rows than with every value.
  private static boolean staysAlone(DictLayout dict, Derived entry, int rows) {
    entry.rowsAlone += rows;
    return rows <= FEW_ROWS && entry.rowsAlone < dict.values().rowCount();
  }

  private Derived derivedFrom(DictLayout dict) {
    long version =
        place.variation() == NodeBuilder.Variation.WITH_EXECUTIONS
            ? context.parameters().executions()
            : dependsOnParameters ? context.parameters().version() : 0;
    Derived entry = null;
    for (Derived candidate : derived) {
      entry = candidate != null && candidate.dictionary == dict ? candidate : entry;
    }
    if (entry == null) {
      entry = derived[nextToReplace];
      if (entry == null) {
        entry = new Derived();
        derived[nextToReplace] = entry;
      }
      nextToReplace = (nextToReplace + 1) % REMEMBERED;
    } else if (entry.version == version) {
      return entry;
    }
    entry.dictionary = dict;
    entry.version = version;
    entry.values = null;
    entry.tested = false;
    entry.rowsAlone = 0;
    return entry;
  }

  private Vector values(DictLayout dict) {
    Vector stored = dict.decodedValues().vector();
    if (expression == null) {
      return stored;
    }
    Derived entry = derivedFrom(dict);
    if (entry.values == null) {
      VectorBuilder results = requireNonNull(entry.results);
      input[0] = stored;
      results.clear();
      if (stored.length() > 0) {
        int mark = context.scratch().mark();
        results.append(
            expression.evaluate(input, stored.length(), context.workspace()), 0, stored.length());
        context.scratch().rewind(mark);
      }
      entry.values = results.vector();
    }
    return entry.values;
  }

  @Override
  public Vector read(Layout layout, long begin, Selection selection) {
    DictLayout dict = (DictLayout) layout;
    if (isLarge(dict) && readsAlone(dict, selection.count())) {
      return readAlone(dict, begin, selection);
    }
    Vector values = values(dict);
    Vector stored = codes.read(dict.codes(), begin, selection);
    Rows runEnds = stored.validity() == null ? stored.runEnds() : null;
    Vector picks = runEnds == null ? Vectors.flatten(stored, context.workspace()) : stored.child(0);
    Rows rows = checked(picks, dict);
    if (values.length() == 0) {
      return Vectors.nulls(type, stored.length(), context.scratch());
    }
    Vector picked =
        context
            .scratch()
            .vector(type, picks.length())
            .setDictionary(rows, values, dict)
            .setValidity(picks.validity());
    return runEnds == null
        ? picked
        : stored.replaceValues(Vectors.flatten(picked, context.workspace()));
  }

  @Override
  public PinnedSegments.@Nullable Piece pieceAt(Layout layout, long row, long start) {
    DictLayout dict = (DictLayout) layout;
    PinnedSegments.Piece picks =
        expression == null ? codes.pieceAt(dict.codes(), row, start) : null;
    return picks == null || picks.dictionary() != null
        ? null
        : new PinnedSegments.Piece(
            start,
            picks.array(),
            picks.segment(),
            dict.decodedValues().vector(),
            null,
            picks.place());
  }

  @Override
  public void match(Layout layout, Predicate predicate, long begin, Mask mask) {
    DictLayout dict = (DictLayout) layout;
    Derived entry = derivedFrom(dict);
    if (!entry.tested || place.variation() == NodeBuilder.Variation.ALWAYS) {
      if (isLarge(dict) && staysAlone(dict, entry, mask.count())) {
        super.match(layout, predicate, begin, mask);
        return;
      }
      Vector values = values(dict);
      entry
          .verdict
          .wrap(entry.verdictWords.reserve(Mask.byteSize(values.length())), values.length())
          .fill(true);
      predicate.test(values, entry.verdict, context.workspace());
      entry.tested = true;
      context.counters().dictionariesTested++;
    }
    codes.match(dict.codes(), predicate.forCodes(entry.verdict), begin, mask);
  }
}

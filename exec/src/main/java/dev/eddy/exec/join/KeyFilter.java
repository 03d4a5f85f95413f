package dev.eddy.exec.join;

import dev.eddy.data.DataType;
import dev.eddy.encodings.predicate.BytesSet;
import dev.eddy.encodings.predicate.KeySet;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Range;
import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.context.Resources;
import dev.eddy.exec.scan.filter.JoinFilter;
import dev.eddy.exec.sort.Order;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.hash.LongHashTable;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Lets through the values that one key has among a join's build rows.
final class KeyFilter implements JoinFilter {
  /// Up to so many build rows, each scan sorts the keys, so that they can rule out zones.
  private static final int FEW_ROWS = 1024;

  private final JoinBuild build;
  private final KeyColumn key;

  KeyFilter(JoinBuild build, int key) {
    this.build = build;
    this.key = build.table.keys.columns[key];
  }

  /// Whether the keys of a type's values are the values, as signed longs.
  static boolean isLong(Type type) {
    return type.isIntegerBacked() && type.kind() != DataType.Kind.U64;
  }

  static boolean suits(Type type) {
    return isLong(type) || type.shape() == Shape.VIEWS;
  }

  @Override
  public int keyCount() {
    return build.isSpilled() ? UNKNOWN : build.table.rows.count();
  }

  @Override
  public boolean isPairedWith(JoinFilter other) {
    return other instanceof KeyFilter filter && filter.build == build;
  }

  @Override
  public Vector keys(Workspace w) {
    return key.take(w.scratch().range(0, keyCount()), w);
  }

  @Override
  public Function<Workspace, @Nullable Predicate> newPredicates(Type type, Resources resources) {
    return new Members(type, resources)::prepare;
  }

  /// One scan's test.
  private final class Members extends Predicate {
    private final Order order;
    private final LongHashTable.Search search = new LongHashTable.Search();
    private final Range range = new Range();
    private final GrowableBuffer sortedKeys;
    private final KeySet fewKeys = new KeySet();
    private final @Nullable BytesSet fewTexts;
    private boolean few;

    Members(Type type, Resources resources) {
      order = Order.of(type);
      sortedKeys = resources.newBuffer();
      fewTexts = key.isText() ? new BytesSet(resources.parameters().memory()) : null;
      if (fewTexts != null) {
        resources.onRelease(fewTexts::release);
      }
    }

    @Nullable Predicate prepare(Workspace w) {
      if (build.isSpilled()) {
        return null;
      }
      few = keyCount() <= FEW_ROWS;
      if (fewTexts != null) {
        return few ? listTexts(fewTexts, w) : this;
      }
      if (key.words.isRange()) {
        return key.extent().isEmpty()
            ? range.setEmpty()
            : range.set(key.extent().min(), key.extent().max());
      }
      if (few && key.words.isHashed()) {
        listKeys(w);
      }
      return this;
    }

    private Predicate listTexts(BytesSet set, Workspace w) {
      Scratch scratch = w.scratch();
      Vector values = keys(w);
      set.setEmpty();
      for (int row = 0; row < values.length(); row++) {
        if (!values.isNull(row)) {
          int mark = scratch.mark();
          set.add(
              scratch.slice(values.byteSpan(row), values.byteOffset(row), values.byteLength(row)));
          scratch.rewind(mark);
        }
      }
      set.finish();
      return set;
    }

    private void listKeys(Workspace w) {
      Vector values = keys(w);
      Span listed = sortedKeys.reserve(8L * values.length());
      int count = 0;
      for (int row = 0; row < values.length(); row++) {
        listed.setLong(8L * count, values.longAt(row));
        count += values.isNull(row) ? 0 : 1;
      }
      fewKeys.set(listed, count, false);
    }

    @Override
    protected void testValid(Vector values, Mask mask, Workspace w) {
      int mark = w.scratch().mark();
      if (key.isText() || !key.words.keepMembers(order.keys(values, w), mask)) {
        keepFound(
            key.find(values, mask.length(), order, search, w), mask, w.scratch().heapBlocks().ints);
      }
      w.scratch().rewind(mark);
    }

    private static void keepFound(Rows ids, Mask mask, int[] block) {
      for (int index = 0; index < mask.wordCount(); index++) {
        int size = Math.min(64, ids.count() - 64 * index);
        ids.distances().copyTo(256L * index, block, size);
        long found = 0;
        for (int i = 0; i < size; i++) {
          found |= (long) (~block[i] >>> 31) << i;
        }
        mask.setWord(index, mask.word(index) & found);
      }
    }

    @Override
    public Verdict prove(Vector min, Vector max, int zone) {
      if (key.isText()) {
        return Verdict.SOME;
      }
      long low = Math.max(min.longAt(zone), key.extent().min());
      long high = Math.min(max.longAt(zone), key.extent().max());
      if (low > high) {
        return Verdict.NONE;
      }
      if (key.words.isHashed()) {
        return few ? fewKeys.prove(min, max, zone) : Verdict.SOME;
      }
      int members = key.words.countBetween(low, high);
      return members == 0
          ? Verdict.NONE
          : members - 1 == max.longAt(zone) - min.longAt(zone) ? Verdict.ALL : Verdict.SOME;
    }

    @Override
    public boolean suitsSearch() {
      return few && !key.isText();
    }
  }
}

package dev.eddy.exec.join;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.paged.PagedVector;
import dev.eddy.memory.paged.Pages;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The columns of a join's build rows. One thread fills it, and any may then read it.
final class BuildRows {
  /// The text of up to so many rows is numbered even if it did not come as a dictionary.
  private static final int FEW_ROWS = 64;

  private final Type[] types;
  private final KeyColumn[] keys;

  /// The column of each key.
  private final int[] keyColumns;

  /// For each column: the key that holds it, or else its own copy.
  private final @Nullable KeyColumn[] holders;

  private final @Nullable PagedVector[] copies;

  /// Null unless a column is text. A key's are its own.
  private final @Nullable NumberedTexts[] texts;

  private int count;

  /// Borrows `keys`, and fills them.
  BuildRows(List<Term.Column> columns, KeyColumn[] keys, int[] keyColumns, MemoryAccount memory) {
    this.keys = keys;
    this.keyColumns = keyColumns;
    types = columns.stream().map(Term::type).toArray(Type[]::new);
    holders = new KeyColumn[types.length];
    copies = new PagedVector[types.length];
    texts = new NumberedTexts[types.length];
    for (int i = 0; i < keys.length; i++) {
      holders[keyColumns[i]] = keys[i];
    }
    for (int i = 0; i < types.length; i++) {
      KeyColumn holder = holders[i];
      copies[i] =
          holder == null ? new PagedVector(memory, types[i], Pages.largePageBytes(memory)) : null;
      texts[i] =
          holder != null
              ? holder.texts
              : types[i].shape() == Shape.VIEWS ? new NumberedTexts(types[i], memory) : null;
    }
  }

  int count() {
    return count;
  }

  Type type(int column) {
    return types[column];
  }

  void append(Chunk rows, Workspace w) {
    for (int i = 0; i < keys.length; i++) {
      keys[i].append(rows.column(keyColumns[i]), w);
    }
    for (int i = 0; i < types.length; i++) {
      PagedVector copy = copies[i];
      NumberedTexts numbered = texts[i];
      if (copy == null) {
        continue;
      }
      if (numbered != null
          && copy.length() == 0
          && (count > 0 || NumberedTexts.repeats(rows.column(i)))) {
        numbered.append(rows.column(i), w);
      } else {
        copy.append(Vectors.flatten(rows.column(i), w), 0, rows.rowCount());
      }
    }
    if (count > Integer.MAX_VALUE - 2 * JoinTable.STEP_ROWS - rows.rowCount()) {
      throw new LimitReachedException("a join cannot hold 2^31 rows of one side at once");
    }
    count += rows.rowCount();
  }

  /// Lets [#take] give dictionaries. The rows must then stay for the rest of the execution.
  void allowDictionaries(Workspace w) {
    for (int i = 0; i < types.length; i++) {
      NumberedTexts numbered = texts[i];
      PagedVector copy = copies[i];
      if (numbered != null && copy != null && copy.length() > 0 && count <= FEW_ROWS) {
        numbered.append(copy.take(w.scratch().range(0, count), w), w);
      }
      if (numbered != null) {
        numbered.makeDictionary(w.scratch());
      }
    }
  }

  /// The listed rows of a column, in scratch. It borrows long strings.
  Vector take(int column, Rows rows, Workspace w) {
    NumberedTexts numbered = texts[column];
    return numbered != null && numbered.hasDictionary()
        ? numbered.takeCodes(rows, w)
        : takeFlat(column, rows, w);
  }

  Vector takeFlat(int column, Rows rows, Workspace w) {
    KeyColumn holder = holders[column];
    NumberedTexts numbered = texts[column];
    if (holder != null) {
      return holder.take(rows, w);
    }
    return numbered != null && numbered.count() > 0
        ? numbered.take(rows, w)
        : requireNonNull(copies[column]).take(rows, w);
  }

  /// A column's values, if they are signed longs; or else null.
  @Nullable PagedBuffer longs(int column) {
    Type type = types[column];
    PagedVector copy = copies[column];
    return copy != null && type.isIntegerBacked() && type.width() == 8 && !type.isUnsigned()
        ? copy.fixedValues()
        : null;
  }

  /// Forgets the rows, and gives its own memory back. It can be used again.
  void release() {
    for (int i = 0; i < types.length; i++) {
      PagedVector copy = copies[i];
      NumberedTexts numbered = texts[i];
      if (copy != null) {
        copy.release();
      }
      if (numbered != null) {
        numbered.release();
      }
    }
    count = 0;
  }
}

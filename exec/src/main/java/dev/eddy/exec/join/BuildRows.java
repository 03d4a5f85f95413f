package dev.eddy.exec.join;

import dev.eddy.memory.batch.Chunk;
import dev.eddy.error.LimitReachedException;
import java.util.List;
import dev.eddy.memory.MemoryAccount;
import org.jspecify.annotations.Nullable;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.paged.PagedVector;
import dev.eddy.memory.paged.Pages;
import dev.eddy.memory.Rows;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.type.Shape;
import dev.eddy.plan.term.Term;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.encodings.workspace.Workspace;
import static java.util.Objects.requireNonNull;

/// The columns of a join's build rows. One thread fills it, and any may then read it.
final class BuildRows {
  /// Up to so many rows, a column of text is given as a dictionary of them. What is computed from it
  /// or grouped by it then costs once for each build row.
  private static final int DICTIONARY_ROWS = 1024;

  private final Type[] types;
  private final KeyColumn[] keys;

  /// The column of each key.
  private final int[] keyColumns;

  /// For each column: the key that holds it, or else its own copy.
  private final @Nullable KeyColumn[] holders;

  private final @Nullable PagedVector[] copies;

  /// Null unless a column is text.
  private final @Nullable VectorBuilder[] wholes;

  private final @Nullable Vector[] dictionaries;
  private int count;

  /// Borrows `keys`, and fills them.
  BuildRows(List<Term.Column> columns, KeyColumn[] keys, int[] keyColumns, MemoryAccount memory) {
    this.keys = keys;
    this.keyColumns = keyColumns;
    types = columns.stream().map(Term::type).toArray(Type[]::new);
    holders = new KeyColumn[types.length];
    copies = new PagedVector[types.length];
    wholes = new VectorBuilder[types.length];
    dictionaries = new Vector[types.length];
    for (int i = 0; i < keys.length; i++) {
      holders[keyColumns[i]] = keys[i];
    }
    for (int i = 0; i < types.length; i++) {
      copies[i] = holders[i] == null ? new PagedVector(memory, types[i], Pages.largePageBytes(memory)) : null;
      wholes[i] = types[i].shape() == Shape.VIEWS ? new VectorBuilder(memory, types[i]) : null;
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
      keys[i].append(rows.column(keyColumns[i]), rows.rowCount(), w);
    }
    for (int i = 0; i < types.length; i++) {
      PagedVector copy = copies[i];
      if (copy != null) {
        copy.append(Vectors.flatten(rows.column(i), w), 0, rows.rowCount());
      }
    }
    if (count > Integer.MAX_VALUE - 2 * JoinTable.STEP_ROWS - rows.rowCount()) {
      throw new LimitReachedException("a join cannot hold 2^31 rows of one side at once");
    }
    count += rows.rowCount();
  }

  /// Lets [#take] give dictionaries. The rows must then stay for the rest of the execution.
  void allowDictionaries(Scratch scratch) {
    for (int i = 0; i < types.length && count > 0 && count <= DICTIONARY_ROWS; i++) {
      VectorBuilder whole = wholes[i];
      if (whole != null) {
        whole.append(takeFlat(i, scratch.range(0, count), scratch), 0, count);
        dictionaries[i] = whole.vector();
      }
    }
  }

  /// The listed rows of a column, in scratch. It borrows the list, and long strings.
  Vector take(int column, Rows rows, Scratch scratch) {
    Vector values = dictionaries[column];
    return values == null
        ? takeFlat(column, rows, scratch)
        : scratch.vector(types[column], rows.count()).setDictionary(rows, values, values);
  }

  Vector takeFlat(int column, Rows rows, Scratch scratch) {
    KeyColumn holder = holders[column];
    return holder != null ? holder.take(rows, scratch) : requireNonNull(copies[column]).take(rows, scratch);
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
      VectorBuilder whole = wholes[i];
      if (copy != null) {
        copy.release();
      }
      if (whole != null) {
        whole.release();
      }
      dictionaries[i] = null;
    }
    count = 0;
  }
}

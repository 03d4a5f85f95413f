package dev.eddy.exec.join;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.keys.KeyIds;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.hash.LongHashTable;
import dev.eddy.memory.paged.PagedVector;
import dev.eddy.memory.paged.Pages;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Blocks;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A column of a join's build rows, kept as its distinct strings and an id for each row. One thread
/// fills it, and any may then read it.
///
/// If the strings are few it gives rows as a dictionary. What is computed from them, or grouped by
/// them, then costs once for each string.
final class NumberedTexts {
  private static final int MAX_DICTIONARY = 1 << 14;

  /// An i32 for each row, which is null where its string is.
  final PagedVector ids;

  private final Type type;
  private final KeyIds strings;
  private final VectorBuilder whole;
  private @Nullable Vector dictionary;

  NumberedTexts(Type type, MemoryAccount memory) {
    this.type = type;
    ids = new PagedVector(memory, Type.I32, Pages.largePageBytes(memory));
    strings = new KeyIds(memory, List.of(type), 0);
    whole = new VectorBuilder(memory, type);
  }

  /// Whether a column that starts so is likely to have few strings.
  static boolean repeats(Vector first) {
    return first.codes() != null && first.child(0).length() <= MAX_DICTIONARY;
  }

  /// Copies a vector of any form, and returns its validity.
  @Nullable Mask append(Vector values, Workspace w) {
    int count = values.length();
    Mask valid = Vectors.validity(values, w);
    ids.append(
        w.scratch()
            .vector(Type.I32, count)
            .setData(strings.assign(values, w).distances())
            .setValidity(valid),
        0,
        count);
    return valid;
  }

  /// The distinct strings, of which null is one.
  int count() {
    return strings.count();
  }

  /// See [KeyIds#findText].
  void find(Vector values, int from, int size, Blocks block, LongHashTable.Search search) {
    strings.findText(values, from, size, block, search);
  }

  private Rows idsOf(Rows rows, Workspace w) {
    return w.scratch().rows(ids.take(rows, w).data(), rows.count());
  }

  /// The listed rows as a flat vector in scratch. Long strings are borrowed until [#release].
  Vector take(Rows rows, Workspace w) {
    return strings.values(0, idsOf(rows, w), w.scratch());
  }

  /// Makes the dictionary, if the strings are few. No rows may be added afterwards.
  void makeDictionary(Scratch scratch) {
    if (count() > 0 && count() <= MAX_DICTIONARY) {
      whole.append(strings.values(0, scratch.range(0, count()), scratch), 0, count());
      dictionary = whole.vector();
    }
  }

  boolean hasDictionary() {
    return dictionary != null;
  }

  /// As [#take], as a dictionary.
  Vector takeCodes(Rows rows, Workspace w) {
    Vector values = requireNonNull(dictionary);
    return w.scratch().vector(type, rows.count()).setDictionary(idsOf(rows, w), values, values);
  }

  /// Forgets the rows, and gives all memory back. It can be used again.
  void release() {
    ids.release();
    strings.release();
    whole.release();
    dictionary = null;
  }
}

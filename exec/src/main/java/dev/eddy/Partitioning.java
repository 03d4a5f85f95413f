package dev.eddy;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.DataType;
import dev.eddy.memory.type.Type;
import dev.eddy.table.files.FolderRules;

/// What the `key=value` folders of a table of many files mean. Immutable.
///
/// A type that is inferred can change when a folder is added, as `hour=00` turns integers into
/// text. So declare the types of a table that grows.
public final class Partitioning {
  final FolderRules rules;

  private Partitioning(FolderRules rules) {
    this.rules = rules;
  }

  /// Each key is a column, of the narrowest type that loses nothing of its values.
  public static Partitioning inferred() {
    return new Partitioning(FolderRules.INFERRED);
  }

  /// Folders add no columns.
  public static Partitioning none() {
    return new Partitioning(FolderRules.IGNORED);
  }

  /// Gives a key a type. Opening fails if no folder has the key, or a value does not fit exactly.
  /// The column is nullable if the type is, or if a folder says null or is missing.
  ///
  /// @throws IllegalArgumentException if the type is nested
  /// @throws IllegalStateException if this is [#none]
  public Partitioning withType(String key, DataType type) {
    return new Partitioning(rules.withType(requireNonNull(key), Type.of(type)));
  }
}

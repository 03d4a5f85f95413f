package dev.eddy.table.index;

import static java.util.Objects.requireNonNull;

import dev.eddy.io.index.FileKeys;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.PartList;
import dev.eddy.table.part.Part;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The columns of a key, in order. Immutable, and compared without garbage.
public final class KeyColumns {
  private final ColumnPath[] paths;

  public KeyColumns(List<ColumnPath> paths) {
    this.paths = paths.toArray(ColumnPath[]::new);
  }

  public int size() {
    return paths.length;
  }

  public ColumnPath path(int column) {
    return paths[column];
  }

  public List<ColumnPath> paths() {
    return List.of(paths);
  }

  /// Their types in a table that has them all.
  public List<Type> typesIn(Fields columns) {
    return paths().stream().map(path -> requireNonNull(path.typeIn(columns))).toList();
  }

  /// The index that a part of a table stores on these columns, or null.
  FileKeys.@Nullable Index storedIn(PartList parts, int number) {
    Part part = parts.part(number);
    List<Integer> stored =
        paths().stream()
            .map(path -> path.isTopLevel() ? parts.column(path).numberIn(part, number) : -1)
            .toList();
    return part.keys().indexes().stream()
        .filter(index -> index.columns().equals(stored))
        .findFirst()
        .orElse(null);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KeyColumns key && Arrays.equals(paths, key.paths);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(paths);
  }

  @Override
  public String toString() {
    return paths.length == 1
        ? paths[0].toString()
        : paths().stream().map(Object::toString).collect(Collectors.joining(", ", "(", ")"));
  }
}

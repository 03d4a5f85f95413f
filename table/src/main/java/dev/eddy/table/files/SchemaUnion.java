package dev.eddy.table.files;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.eddy.data.DataType;
import dev.eddy.error.BadQueryException;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Matches the columns of many files by name: stored ones in the order first seen, and then those
/// that only folders give.
public final class SchemaUnion {
  private record Name(String text, int occurrence) {}

  /// Files that have the same stored columns, by identity, and the same keys in their folders.
  private record Group(Fields stored, List<String> keys) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Group group && stored == group.stored && keys.equals(group.keys);
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(stored) * 31 + keys.hashCode();
    }
  }

  private static final class Merged {
    /// Null until some file gives it one.
    @Nullable Type type;

    String origin = "";
    int groups;
    boolean stored;
  }

  private final Map<String, Partition> partitions;
  private final Map<Name, Merged> columns = new LinkedHashMap<>();
  private final Map<Name, Merged> fromFolders = new LinkedHashMap<>();
  private final Set<Group> groups = new HashSet<>();

  public SchemaUnion(Map<String, Partition> partitions) {
    this.partitions = partitions;
  }

  /// @param keys those whose values the file takes from its folders
  /// @throws BadQueryException if a column has another type in an earlier file
  public void add(Fields stored, List<String> keys, String file) {
    if (!groups.add(new Group(stored, keys))) {
      return;
    }
    Map<String, Integer> seen = new HashMap<>();
    for (int i = 0; i < stored.size(); i++) {
      Name name = new Name(stored.name(i), seen.merge(stored.name(i), 1, Integer::sum) - 1);
      Merged column =
          columns.computeIfAbsent(
              name, _ -> requireNonNullElseGet(fromFolders.remove(name), Merged::new));
      if (name.occurrence > 0 || !keys.contains(name.text)) {
        merge(column, name, stored.type(i), file);
        column.stored = true;
      }
    }
    for (String key : keys) {
      Name name = new Name(key, 0);
      Merged column = columns.get(name);
      merge(
          column != null ? column : fromFolders.computeIfAbsent(name, _ -> new Merged()),
          name,
          requireNonNull(partitions.get(key)).type(),
          "the folders of " + file);
    }
  }

  private static void merge(Merged column, Name name, Type type, String origin) {
    Type before = column.type;
    column.groups++;
    if (before == null || before.kind() == DataType.Kind.NULL) {
      column.type = before == null ? type : type.nullable();
      column.origin = origin;
      return;
    }
    column.type = type.kind() == DataType.Kind.NULL ? before.nullable() : unify(before, type);
    if (column.type == null) {
      throw new BadQueryException(
          "column \"%s\" is %s in %s, but %s in %s. Rewrite one of them with the other's type (on the command line, give --type %s=TYPE), or open them as separate tables."
              .formatted(
                  name.text,
                  describe(before, type),
                  column.origin,
                  describe(type, before),
                  origin,
                  name.text));
    }
  }

  /// Names the extension too, if that is all that tells a type from `other`.
  private static String describe(Type type, Type other) {
    String text = type.withNullability(false).toString();
    Type.Extension extension = type.extension();
    return extension != null && text.equals(other.withNullability(false).toString())
        ? text + " (the extension " + extension.id() + ")"
        : text;
  }

  /// Whether every value of `type` is a value of `wider`, which differs at most by admitting nulls.
  public static boolean admits(Type wider, Type type) {
    return wider.equals(unify(wider, type));
  }

  /// The type that admits the nulls of both; null if they differ in anything else.
  private static @Nullable Type unify(Type a, Type b) {
    boolean nullable = a.isNullable() || b.isNullable();
    if (a.nullable().equals(b.nullable())) {
      return a.withNullability(nullable);
    }
    if (a.kind() != b.kind() || a.extension() != null || b.extension() != null) {
      return null;
    }
    Type unified =
        switch (a.shape()) {
          case STRUCT -> unifyFields(a.fields(), b.fields());
          case LIST, FIXED_LIST -> unifyLists(a, b);
          default -> null;
        };
    return unified == null ? null : unified.withNullability(nullable);
  }

  private static @Nullable Type unifyFields(Fields a, Fields b) {
    if (!a.names().equals(b.names())) {
      return null;
    }
    List<Type> types = new ArrayList<>();
    for (int i = 0; i < a.size(); i++) {
      Type type = unify(a.type(i), b.type(i));
      if (type == null) {
        return null;
      }
      types.add(type);
    }
    return Type.struct(new Fields(a.names(), types));
  }

  private static @Nullable Type unifyLists(Type a, Type b) {
    Type element = unify(a.element(), b.element());
    if (element == null) {
      return null;
    }
    return switch (a.kind()) {
      case MAP -> Type.map(element.fields().type(0), element.fields().type(1));
      case LIST -> Type.list(element);
      default -> a.listSize() == b.listSize() ? Type.fixedSizeList(element, a.listSize()) : null;
    };
  }

  public List<TableColumn> finish() {
    columns.putAll(fromFolders);
    List<TableColumn> result = new ArrayList<>();
    columns.forEach((name, column) -> {
      Type type = requireNonNull(column.type);
      result.add(
          new TableColumn(
              name.text,
              name.occurrence,
              column.groups < groups.size() ? type.nullable() : type,
              name.occurrence == 0 ? partitions.get(name.text) : null,
              column.stored));
    });
    return List.copyOf(result);
  }
}

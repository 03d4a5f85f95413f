package dev.eddy.cli;

import dev.eddy.data.DataType;
import dev.eddy.data.DataType.Kind;
import dev.eddy.data.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// A writer that infers types, as pyarrow does, gives the type `null` to a field that held only
/// nulls and to the elements of lists that were all empty. This takes those from the other files.
final class NullTypes {
  private NullTypes() {}

  /// Each schema, with what the others know of its null types.
  static List<Schema> fill(List<Schema> schemas) {
    Map<String, DataType> known = new HashMap<>();
    for (Schema schema : schemas) {
      for (int i = 0; i < schema.size(); i++) {
        known.merge(schema.name(i), schema.type(i), NullTypes::fill);
      }
    }
    return schemas.stream().map(schema -> fill(schema, known)).toList();
  }

  private static Schema fill(Schema own, Map<String, DataType> known) {
    Schema.Builder filled = Schema.builder();
    for (int i = 0; i < own.size(); i++) {
      if (own.indexOf(own.name(i)) != i) {
        return own;
      }
      filled.add(own.name(i), fill(own.type(i), known.getOrDefault(own.name(i), own.type(i))));
    }
    return filled.build();
  }

  private static DataType fill(DataType own, DataType other) {
    if (own.kind() == Kind.NULL) {
      return other.nullable();
    }
    if (own.kind() != other.kind() || own.equals(other)) {
      return own;
    }
    DataType filled =
        switch (own.kind()) {
          case STRUCT -> DataType.struct(fill(own.fields(), byName(other.fields())));
          case LIST -> DataType.list(fill(own.element(), other.element()));
          case FIXED_SIZE_LIST ->
              DataType.fixedSizeList(fill(own.element(), other.element()), own.listSize());
          case MAP -> {
            Schema entry = fill(own.element(), other.element()).fields();
            yield DataType.map(own.element().fields().type(0), entry.type(1));
          }
          default -> own;
        };
    return own.isNullable() ? filled.nullable() : filled;
  }

  private static Map<String, DataType> byName(Schema fields) {
    Map<String, DataType> types = new HashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      types.put(fields.name(i), fields.type(i));
    }
    return types;
  }
}

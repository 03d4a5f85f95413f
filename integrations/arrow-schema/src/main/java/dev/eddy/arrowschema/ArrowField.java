package dev.eddy.arrowschema;

import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.UnsupportedException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A column, or a part of a nested one, as an Arrow schema describes it.
///
/// @param storage of the values; where there is a dictionary, they lie in it
public record ArrowField(
    String name,
    boolean nullable,
    Storage storage,
    List<ArrowField> children,
    @Nullable Dictionary dictionary) {

  /// The dictionary that a field's codes point into.
  public record Dictionary(long id, int codeWidth, boolean signed) {}

  /// A nullable field with no dictionary.
  public static ArrowField of(String name, Storage storage, List<ArrowField> children) {
    return new ArrowField(name, true, storage, children, null);
  }

  /// Whether the first buffer of its arrays says which values are null.
  public boolean hasValidity() {
    return dictionary != null
        || !(storage instanceof Storage.Nulls || storage instanceof Storage.Runs);
  }

  /// The field of the values in this one's dictionary.
  public ArrowField decoded() {
    return of(name, storage, children);
  }

  /// The type that holds the values.
  public DataType type() {
    DataType type = presentType();
    return nullable ? type.nullable() : type;
  }

  private DataType presentType() {
    return switch (storage) {
      case Storage.Nulls _ -> DataType.nullType();
      case Storage.Bits _ -> DataType.bool();
      case Storage.Fixed fixed -> fixed.type();
      case Storage.Counts counts -> counts.conversion().type();
      case Storage.WideIntegers _ -> Storage.WideIntegers.TYPE;
      case Storage.Intervals _ -> Storage.Intervals.TYPE;
      case Storage.Bytes bytes -> bytes.type();
      case Storage.ByteViews views -> views.type();
      case Storage.Structs structs -> {
        Schema.Builder fields = columns(children);
        if (structs.closed() != null) {
          fields.add(Storage.Structs.CLOSED_FIELD, DataType.utf8());
        }
        yield DataType.struct(fields.build());
      }
      case Storage.Lists _, Storage.ListViews _ -> DataType.list(children.getFirst().type());
      case Storage.FixedLists lists ->
          DataType.fixedSizeList(children.getFirst().type(), lists.size());
      case Storage.Maps _ -> {
        List<ArrowField> entry = children.getFirst().children;
        yield mapOf(entry.get(0).presentType(), entry.get(1).type());
      }
      case Storage.Runs _ -> children.get(1).type();
    };
  }

  /// Eddy's maps admit no null key. So where keys have the type null, as pyarrow and DuckDB give
  /// maps that are all empty, this is a list of entries.
  public static DataType mapOf(DataType key, DataType value) {
    return key.isNullable()
        ? DataType.list(
            DataType.struct(Schema.builder().add("key", key).add("value", value).build()))
        : DataType.map(key, value);
  }

  /// The fields as columns, to which more may be added.
  public static Schema.Builder columns(List<ArrowField> fields) {
    Schema.Builder columns = Schema.builder();
    Set<String> names = new HashSet<>();
    for (ArrowField field : fields) {
      if (!names.add(field.name)) {
        throw new UnsupportedException("two columns are named \"" + field.name + "\"");
      }
      columns.add(field.name, field.type());
    }
    return columns;
  }
}

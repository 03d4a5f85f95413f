package dev.eddy.parquet;

import dev.eddy.arrowschema.ArrowField;
import dev.eddy.arrowschema.RangeIndex;
import dev.eddy.arrowschema.Storage;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.LimitReachedException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.parquet.Node.Layer;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.ColumnReaders;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.schema.ColumnProjection;
import dev.hardwood.schema.ColumnSchema;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.schema.SchemaNode;
import dev.hardwood.schema.SchemaNode.GroupNode;
import dev.hardwood.schema.SchemaNode.PrimitiveNode;
import java.io.IOException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// A file's schema as Eddy's, with the older spellings of lists and maps that Parquet still allows.
///
/// Throughout, `depth` is the number of layers above a field.
final class ColumnTree {
  private static final int MAX_NESTING = 60;

  private final FileSchema file;
  private final LeafTypes leafTypes;
  private final Node[] nodes;
  private final ColumnProjection projection;
  private final BitSet skipped = new BitSet();
  private final @Nullable RangeIndex index;
  private final Schema schema;
  private int nesting;

  /// @param int96Units by the index of the column
  /// @param wanted tells the top-level columns to read, by name
  ColumnTree(
      ParquetFileReader reader,
      Map<Integer, TimeUnit> int96Units,
      long rowCount,
      Predicate<String> wanted) {
    file = reader.getFileSchema();
    leafTypes = new LeafTypes(reader.getFileMetaData(), int96Units);
    Map<String, String> metadata = reader.getFileMetaData().keyValueMetadata();
    Map<String, Node> columns = fields(file.getRootNode(), Declared.of(metadata), 0);
    RangeIndex range = RangeIndex.of(metadata, columns.keySet(), () -> rowCount);
    index = range != null && wanted.test(range.name()) ? range : null;
    // Hardwood takes a dot in a name for a step into a group.
    boolean narrows =
        columns.keySet().removeIf(wanted.negate())
            && !columns.isEmpty()
            && columns.keySet().stream().noneMatch(name -> name.contains(".") || name.isBlank());
    projection =
        narrows
            ? ColumnProjection.columns(columns.keySet().toArray(String[]::new))
            : ColumnProjection.all();
    for (ColumnSchema column : file.getColumns()) {
      skipped.set(
          column.columnIndex(), narrows && !columns.containsKey(column.fieldPath().topLevelName()));
    }
    nodes = columns.values().toArray(Node[]::new);
    schema = RangeIndex.after(schemaOf(columns), index);
  }

  Schema schema() {
    return schema;
  }

  /// What Hardwood has to decode for the [#nodes].
  ColumnProjection projection() {
    return projection;
  }

  /// The indices of the Parquet columns that the [#projection] leaves out.
  BitSet skipped() {
    return skipped;
  }

  /// The stored columns.
  Node[] nodes() {
    return nodes;
  }

  @Nullable RangeIndex index() {
    return index;
  }

  /// Moves to the next batch, and returns its number of rows; or 0 at the end.
  int next(ColumnReaders batches) throws IOException {
    if (!batches.nextBatch()) {
      return 0;
    }
    ColumnReader[] readers = new ColumnReader[file.getColumnCount()];
    for (int i = 0; i < batches.getColumnCount(); i++) {
      ColumnReader reader = batches.getColumnReader(i);
      readers[reader.getColumnSchema().columnIndex()] = reader;
    }
    for (Node node : nodes) {
      node.load(column -> readers[column]);
    }
    return batches.getRecordCount();
  }

  private Map<String, Node> fields(GroupNode group, Declared declared, int depth) {
    Map<String, Node> fields = new LinkedHashMap<>();
    for (SchemaNode child : group.children()) {
      if (fields.put(child.name(), field(child, declared.field(child.name()), depth)) != null) {
        throw new UnsupportedException("two columns are named \"" + child.name() + "\"");
      }
    }
    if (declared.storage() instanceof Storage.Structs(String closed) && closed != null) {
      fields.putIfAbsent(Storage.Structs.CLOSED_FIELD, new Node.Constant(closed));
    }
    return fields;
  }

  private Node field(SchemaNode field, Declared declared, int depth) {
    return field(field, declared, depth, field.repetitionType() == RepetitionType.OPTIONAL);
  }

  private Node field(SchemaNode field, Declared declared, int depth, boolean nullable) {
    if (++nesting > MAX_NESTING) {
      throw new LimitReachedException("columns are nested more than " + MAX_NESTING + " deep");
    }
    Node node =
        field.repetitionType() == RepetitionType.REPEATED
            ? list(value(field, declared.child(0), depth + 1, false), layer(field, depth), false)
            : value(field, declared, depth, nullable);
    nesting--;
    return node;
  }

  /// One value of a field, however often the field repeats.
  private Node value(SchemaNode field, Declared declared, int depth, boolean nullable) {
    return switch (field) {
      case PrimitiveNode leaf -> {
        ColumnSchema column = file.getColumn(leaf.columnIndex());
        yield new Leaf(column, depth, leafTypes.of(column, declared.storage()), nullable);
      }
      case GroupNode group when group.isList() ->
          list(element(group, declared.child(0), depth + 1), layer(group, depth), nullable);
      case GroupNode group when group.isMap() -> map(group, declared.child(0), depth, nullable);
      case GroupNode group when group.repetitionType() == RepetitionType.OPTIONAL ->
          struct(fields(group, declared, depth + 1), layer(group, depth), nullable);
      case GroupNode group -> struct(fields(group, declared, depth), null, false);
    };
  }

  private Node element(GroupNode list, Declared declared, int depth) {
    SchemaNode repeated = repeatedFieldOf(list);
    boolean wrapsElement =
        repeated instanceof GroupNode group
            && !group.isList()
            && !group.isMap()
            && group.children().size() == 1
            && group.children().getFirst().repetitionType() != RepetitionType.REPEATED
            && !group.name().equals("array")
            && !group.name().equals(list.name() + "_tuple");
    return wrapsElement
        ? field(((GroupNode) repeated).children().getFirst(), declared, depth)
        : value(repeated, declared, depth, false);
  }

  private Node map(GroupNode map, Declared entry, int depth, boolean nullable) {
    List<SchemaNode> parts =
        repeatedFieldOf(map) instanceof GroupNode group ? group.children() : List.of();
    if (parts.isEmpty() || parts.size() > 2) {
      throw undefined(map, "a map of other than keys and values");
    }
    // Some writers call the keys optional, though none is null.
    Node key = field(parts.getFirst(), entry.child(0), depth + 1, false);
    if (parts.size() == 1) {
      return list(key, layer(map, depth), nullable);
    }
    Node value = field(parts.get(1), entry.child(1), depth + 1);
    DataType type = ArrowField.mapOf(key.type(), value.type());
    Node entries = new Node.Struct(type.element(), new Node[] {key, value}, null);
    return new Node.Repeated(nullable ? type.nullable() : type, entries, layer(map, depth));
  }

  private static SchemaNode repeatedFieldOf(GroupNode group) {
    if (group.children().size() != 1
        || group.children().getFirst().repetitionType() != RepetitionType.REPEATED) {
      throw undefined(group, "a list or map of other than one repeated field");
    }
    return group.children().getFirst();
  }

  private static Node list(Node element, Layer layer, boolean nullable) {
    DataType type = DataType.list(element.type());
    return new Node.Repeated(nullable ? type.nullable() : type, element, layer);
  }

  private static Node struct(Map<String, Node> fields, @Nullable Layer layer, boolean nullable) {
    DataType type = DataType.struct(schemaOf(fields).build());
    return new Node.Struct(
        nullable ? type.nullable() : type, fields.values().toArray(Node[]::new), layer);
  }

  private static Schema.Builder schemaOf(Map<String, Node> fields) {
    Schema.Builder schema = Schema.builder();
    fields.forEach((name, node) -> schema.add(name, node.type()));
    return schema;
  }

  private static Layer layer(SchemaNode field, int depth) {
    SchemaNode first = field;
    while (first instanceof GroupNode group) {
      if (group.children().isEmpty()) {
        throw undefined(group, "a group with no fields");
      }
      first = group.children().getFirst();
    }
    return new Layer(((PrimitiveNode) first).columnIndex(), depth);
  }

  private static UnsupportedException undefined(GroupNode group, String what) {
    return new UnsupportedException(
        "column \"%s\" is %s, which Parquet does not define".formatted(group.name(), what));
  }
}

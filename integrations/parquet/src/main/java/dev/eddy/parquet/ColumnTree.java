package dev.eddy.parquet;

import dev.eddy.data.Schema;
import dev.eddy.error.LimitReachedException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.parquet.Node.Layer;
import dev.hardwood.metadata.RepetitionType;
import dev.hardwood.reader.ColumnReaders;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.schema.SchemaNode;
import dev.hardwood.schema.SchemaNode.GroupNode;
import dev.hardwood.schema.SchemaNode.PrimitiveNode;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A file's schema as Eddy's, with the older spellings of lists and maps that Parquet still allows.
final class ColumnTree {
  private static final int MAX_NESTING = 60;

  private final FileSchema file;
  private final Set<Integer> nanosecondColumns;
  private final Node.Struct root;
  private int nesting;

  /// @param nanosecondColumns the INT96 columns that microseconds cannot hold
  ColumnTree(FileSchema file, Set<Integer> nanosecondColumns) {
    this.file = file;
    this.nanosecondColumns = nanosecondColumns;
    root = struct(file.getRootNode(), 0, null, false);
  }

  Schema schema() {
    return root.type().fields();
  }

  Node[] nodes() {
    return root.fields();
  }

  /// Moves to the next batch, and returns its number of rows; or 0 at the end.
  int next(ColumnReaders batches) {
    if (!batches.nextBatch()) {
      return 0;
    }
    root.load(batches);
    return batches.getRecordCount();
  }

  /// @param depth the number of layers above the field
  private Node field(SchemaNode field, int depth) {
    if (++nesting > MAX_NESTING) {
      throw new LimitReachedException("columns are nested more than " + MAX_NESTING + " deep");
    }
    Node node =
        field.repetitionType() == RepetitionType.REPEATED
            ? new Node.Repeated(value(field, depth + 1), layer(field, depth), false)
            : value(field, depth);
    nesting--;
    return node;
  }

  /// One value of a field, however often the field repeats.
  private Node value(SchemaNode field, int depth) {
    boolean optional = field.repetitionType() == RepetitionType.OPTIONAL;
    return switch (field) {
      case PrimitiveNode leaf ->
          new Leaf(
              file.getColumn(leaf.columnIndex()),
              depth,
              nanosecondColumns.contains(leaf.columnIndex()));
      case GroupNode group when group.isList() || group.isMap() ->
          new Node.Repeated(element(group, depth + 1), layer(group, depth), optional);
      case GroupNode group when optional -> struct(group, depth + 1, layer(group, depth), false);
      case GroupNode group -> struct(group, depth, null, false);
    };
  }

  private Node element(GroupNode list, int depth) {
    SchemaNode repeated = list.children().getFirst();
    if (list.children().size() != 1 || repeated.repetitionType() != RepetitionType.REPEATED) {
      throw new IllegalArgumentException("a list must hold one repeated field");
    }
    if (list.isMap()) {
      return struct((GroupNode) repeated, depth, null, true);
    }
    boolean wrapsElement =
        repeated instanceof GroupNode group
            && !group.isList()
            && !group.isMap()
            && group.children().size() == 1
            && group.children().getFirst().repetitionType() != RepetitionType.REPEATED
            && !group.name().equals("array")
            && !group.name().equals(list.name() + "_tuple");
    return wrapsElement
        ? field(((GroupNode) repeated).children().getFirst(), depth)
        : value(repeated, depth);
  }

  private Node.Struct struct(GroupNode group, int depth, @Nullable Layer layer, boolean mapEntry) {
    Schema.Builder schema = Schema.builder();
    Set<String> names = new HashSet<>();
    Node[] fields = new Node[group.children().size()];
    for (int i = 0; i < fields.length; i++) {
      SchemaNode child = group.children().get(i);
      String name = mapEntry && i < 2 ? (i == 0 ? "key" : "value") : child.name();
      if (!names.add(name)) {
        throw new UnsupportedException("two columns are named \"" + name + "\"");
      }
      fields[i] = field(child, depth);
      schema.add(name, fields[i].type());
    }
    return new Node.Struct(schema.build(), fields, layer);
  }

  private static Layer layer(SchemaNode field, int depth) {
    SchemaNode first = field;
    while (first instanceof GroupNode group) {
      first = group.children().getFirst();
    }
    return new Layer(((PrimitiveNode) first).columnIndex(), depth);
  }
}

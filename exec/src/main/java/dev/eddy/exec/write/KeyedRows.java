package dev.eddy.exec.write;

import dev.eddy.exec.context.Settings;
import dev.eddy.io.index.FileKeys;
import dev.eddy.io.write.RowArranger;
import dev.eddy.io.write.file.FileWriter;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Sorts a writer's rows if it was asked to, and makes its indexes from the rows in their final
/// order.
public final class KeyedRows implements RowArranger {
  private final Type type;
  private final List<FileKeys.SortColumn> order;
  private final @Nullable RowSort sort;
  private final IndexEntries[] indexes;
  private final Vector[] columns;

  /// @param name what messages call the file
  public KeyedRows(WriteKeys keys, String name, BufferPool pool, Settings engine) {
    Fields schema = keys.schema();
    type = Type.struct(schema);
    order = keys.order();
    // The sorts run together, and one cannot make another spill. So they divide half the limit, and
    // leave the rest to the writer.
    int sorts = Math.max(1, keys.indexes().size() + (keys.needsSort() ? 1 : 0));
    Settings settings =
        engine.withOperatorLimit(Math.min(engine.operatorLimit(), pool.limit() / 2 / sorts));
    sort =
        !keys.needsSort()
            ? null
            : new RowSort(schema.types(), order, "sorting " + name, pool, settings);
    indexes =
        keys.indexes().stream()
            .map(key -> new IndexEntries(key, schema, "indexing " + name, pool, settings))
            .toArray(IndexEntries[]::new);
    columns = new Vector[schema.size()];
  }

  @Override
  public void append(Vector struct, int count, Output output) {
    if (sort == null) {
      pass(struct, count, output);
      return;
    }
    for (int i = 0; i < columns.length; i++) {
      columns[i] = struct.child(i);
    }
    sort.add(columns, count);
  }

  private void pass(Vector struct, int count, Output output) {
    for (IndexEntries index : indexes) {
      index.add(struct, count);
    }
    output.append(struct, count);
  }

  @Override
  public void finish(Output output, FileWriter file) {
    if (sort != null) {
      Vector struct = new Vector();
      for (Chunk sorted = sort.next(); sorted != null; sorted = sort.next()) {
        struct.reset(type, sorted.rowCount());
        for (int i = 0; i < columns.length; i++) {
          struct.addChild(sorted.column(i));
        }
        pass(struct, sorted.rowCount(), output);
      }
      sort.close();
    }
    file.recordOrder(order);
    for (IndexEntries index : indexes) {
      index.writeTo(file);
    }
  }

  @Override
  public void close() {
    if (sort != null) {
      sort.close();
    }
    for (IndexEntries index : indexes) {
      index.close();
    }
  }
}

package dev.eddy.exec.operator;

import dev.eddy.data.DataType.Kind;
import dev.eddy.error.BadQueryException;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Sink;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.io.index.KeyBuffer;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.text.CastFormatter;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.vector.Vector;
import dev.eddy.table.index.IndexBuilder;
import dev.eddy.table.index.KeyIndex;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.Collectors;

/// Gives an [IndexBuilder] the keys of rows whose columns are those of the key. A key with a null
/// is left out.
public final class IndexSink implements Sink {
  private final IndexBuilder index;
  private final TaskContext context;
  private final KeyBuffer keys;
  private final Vector[] columns;

  /// Borrows `index`.
  public IndexSink(IndexBuilder index, TaskContext context) {
    this.index = index;
    this.context = context;
    keys = new KeyBuffer(index.format(), context.scratch().memory());
    columns = new Vector[index.format().columnCount()];
  }

  @Override
  public Step accept(Chunk input) {
    for (int i = 0; i < columns.length; i++) {
      columns[i] = Vectors.flatten(input.column(i), context.workspace());
    }
    keys.set(columns, input.rowCount());
    for (int i = 0; i < keys.count(); i++) {
      long other = keys.isVoid(i) ? KeyIndex.ABSENT : index.add(keys, i, input.rowIndex(i));
      if (other != KeyIndex.ABSENT) {
        throw new BadQueryException(
            ("cannot index %s: rows %d and %d both have the key %s. An index needs distinct keys,"
                    + " unless it is made by indexNonUnique")
                .formatted(
                    index.columns(),
                    Math.min(other, input.rowIndex(i)),
                    Math.max(other, input.rowIndex(i)),
                    describe(i)));
      }
    }
    return Step.NEED_INPUT;
  }

  private String describe(int row) {
    String values =
        Arrays.stream(columns)
            .map(column -> Sql.brief(describe(column, row)))
            .collect(Collectors.joining(", "));
    return columns.length == 1 ? values : "(" + values + ")";
  }

  private static String describe(Vector values, int row) {
    Kind kind = values.type().kind();
    if (kind != Kind.UTF8 && kind != Kind.BINARY) {
      return new CastFormatter().write(values, row).toString();
    }
    byte[] bytes = values.byteSpan(row).toArray(values.byteOffset(row), values.byteLength(row));
    return kind == Kind.UTF8
        ? Sql.text(new String(bytes, StandardCharsets.UTF_8))
        : "X'" + HexFormat.of().formatHex(bytes) + "'";
  }

  @Override
  public void stop() {
    keys.release();
  }
}

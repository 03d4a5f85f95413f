package dev.eddy.exec.operator;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.BadQueryException;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Sink;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.vector.Vector;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.Snapshot;
import dev.eddy.table.index.KeyIndex;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Builds a [KeyIndex] from rows of one column, and adds it to a snapshot. Nulls are left out.
public final class IndexSink implements Sink {
  private final ColumnPath column;
  private final Snapshot snapshot;
  private final MemoryAccount memory;
  private final TaskContext context;
  private @Nullable KeyIndex index;

  /// Borrows `snapshot`, on which the execution runs.
  public IndexSink(
      ColumnPath column, Snapshot snapshot, MemoryAccount memory, TaskContext context) {
    this.column = column;
    this.snapshot = snapshot;
    this.memory = memory;
    this.context = context;
  }

  @Override
  public void start() {
    index = new KeyIndex(memory, snapshot.parts().rowCount());
  }

  @Override
  public Step accept(Chunk input) {
    KeyIndex into = requireNonNull(index);
    Vector keys = Vectors.flatten(input.column(0), context.workspace());
    for (int i = 0; i < input.rowCount(); i++) {
      long earlier = keys.isNull(i) ? KeyIndex.ABSENT : into.add(keys, i, input.rowIndex(i));
      if (earlier != KeyIndex.ABSENT) {
        throw new BadQueryException(
            "cannot index %s: rows %d and %d both have the key %s. An index needs distinct keys"
                .formatted(column, earlier, input.rowIndex(i), Sql.brief(describe(keys, i))));
      }
    }
    return Step.NEED_INPUT;
  }

  @Override
  public Step finish() {
    snapshot.addIndex(column, requireNonNull(index));
    return Step.FINISHED;
  }

  private static String describe(Vector keys, int row) {
    if (keys.type().isInteger()) {
      long key = keys.longAt(row);
      return keys.type().isUnsigned() ? Long.toUnsignedString(key) : Long.toString(key);
    }
    byte[] bytes = keys.byteSpan(row).toArray(keys.byteOffset(row), keys.byteLength(row));
    ByteBuffer halves = ByteBuffer.wrap(bytes);
    return switch (keys.type().kind()) {
      case UTF8 -> Sql.text(new String(bytes, StandardCharsets.UTF_8));
      case UUID -> new UUID(halves.getLong(), halves.getLong()).toString();
      default -> "X'" + HexFormat.of().formatHex(bytes) + "'";
    };
  }

  @Override
  public void stop() {
    if (index != null) {
      index.release();
      index = null;
    }
  }
}

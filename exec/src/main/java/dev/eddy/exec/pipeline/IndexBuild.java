package dev.eddy.exec.pipeline;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.BadQueryException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.exec.Worker;
import dev.eddy.exec.index.KeyIndex;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.Dataset;
import dev.eddy.plan.QueryPlan;
import dev.eddy.plan.term.Term;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Scans one column into a [KeyIndex], once. Nulls and deleted rows are left out.
public final class IndexBuild implements Execution {
  private final Term.Column column;
  private final Worker worker;
  private final QueryScan scan;
  private final long rowCount;
  private final Consumer<KeyIndex> receiver;
  private final Operator filer = this::file;
  private @Nullable KeyIndex index;

  /// @param plan yields `column` alone
  /// @param receiver is lent the finished index, within the last step
  public IndexBuild(
      Term.Column column,
      QueryPlan plan,
      Dataset data,
      Worker worker,
      Consumer<KeyIndex> receiver) {
    this.column = column;
    this.worker = worker;
    this.receiver = receiver;
    rowCount = data.rowCount();
    scan = new QueryScan(plan, data, worker, null, null);
    worker.startExecution();
    scan.start(0, rowCount, false);
  }

  @Override
  public Step step() {
    worker.scratch().reset();
    try {
      if (index == null) {
        index =
            new KeyIndex(
                worker.scratch().memory().pool().account(MemoryAccount.Purpose.TABLES, "an index"),
                rowCount);
      }
      Step step = scan.step(filer);
      if (step == Step.FINISHED) {
        receiver.accept(index);
      }
      return step == Step.OUTPUT ? Step.PROGRESS : step;
    } catch (LimitReachedException e) {
      throw new LimitReachedException("cannot index " + column + ": " + e.getMessage(), e);
    } finally {
      worker.cache().reads().submit();
    }
  }

  private void file(Chunk chunk) {
    KeyIndex into = requireNonNull(index);
    Vector keys = Vectors.flatten(chunk.column(0), worker.workspace());
    for (int i = 0; i < chunk.rowCount(); i++) {
      long earlier = keys.isNull(i) ? KeyIndex.ABSENT : into.add(keys, i, chunk.rowIndex(i));
      if (earlier != KeyIndex.ABSENT) {
        throw new BadQueryException(
            "cannot index %s: rows %d and %d both have the key %s. An index needs distinct keys"
                .formatted(column, earlier, chunk.rowIndex(i), Sql.brief(describe(keys, i))));
      }
    }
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
    worker.endExecution();
    if (index != null) {
      index.release();
      index = null;
    }
  }
}

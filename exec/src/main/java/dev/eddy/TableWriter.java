package dev.eddy;

import dev.eddy.data.Batch;
import dev.eddy.data.Schema;
import dev.eddy.exec.engine.Engine;
import dev.eddy.io.ByteSink;
import dev.eddy.io.write.file.FileWriter;
import dev.eddy.io.write.file.WriteSettings;
import dev.eddy.io.write.stage.Ingest;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.batch.ChunkView;
import dev.eddy.memory.type.Fields;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/// Streams rows into one Vortex file, which appears at [#commit] or not at all.
///
/// One thread at a time may write; any thread may [#close]. It buffers off-heap, under its engine's
/// memory limit, and allocates nothing for each row.
///
/// A row takes one value for each column, in any order, and then [#endRow]. `index` counts columns
/// from 0; inside a struct it counts that struct's fields, and inside a list its elements, which
/// come in order. Values are copied.
///
/// A value that does not suit its column throws [IllegalArgumentException], and a call out of turn
/// [IllegalStateException]. Neither changes anything, so writing can go on. If the sink fails or
/// memory runs out as rows are written, the writer closes and throws an [EddyException].
public final class TableWriter implements AutoCloseable {
  private final Engine engine;
  private final Schema schema;
  private final Ingest ingest;

  /// Held for each call, so that closing waits for it.
  private final Object lock = new Object();

  TableWriter(Engine engine, Schema schema, WriteSettings settings, Supplier<ByteSink> sink) {
    this.engine = engine;
    this.schema = schema;
    Fields columns = Fields.of(schema);
    MemoryAccount memory = engine.pool.account(MemoryAccount.Purpose.WRITERS, "a writer");
    FileWriter file = new FileWriter(columns, settings, memory, engine.settings.kernels(), sink);
    ingest = new Ingest(columns, file, memory);
  }

  public Schema schema() {
    return schema;
  }

  /// The rows so far.
  public long rowCount() {
    synchronized (lock) {
      return ingest.rowCount();
    }
  }

  public TableWriter setNull(int index) {
    synchronized (lock) {
      ingest.slot(index).addNull();
    }
    return this;
  }

  public TableWriter setBoolean(int index, boolean value) {
    synchronized (lock) {
      ingest.slot(index).addBoolean(value);
    }
    return this;
  }

  /// For integers, a u64 as its bits, and floats. Times and decimals have setters that state their
  /// unit or scale.
  public TableWriter setLong(int index, long value) {
    synchronized (lock) {
      ingest.slot(index).addLong(value);
    }
    return this;
  }

  /// For floats of any width, to which it is rounded.
  public TableWriter setDouble(int index, double value) {
    synchronized (lock) {
      ingest.slot(index).addDouble(value);
    }
    return this;
  }

  /// Sets `unscaled` times ten to the power of minus `scale`, which the column must hold exactly.
  public TableWriter setDecimal(int index, long unscaled, int scale) {
    synchronized (lock) {
      ingest.slot(index).addDecimal(unscaled, scale);
    }
    return this;
  }

  /// Allocates.
  public TableWriter setDecimal(int index, BigDecimal value) {
    synchronized (lock) {
      ingest.slot(index).addDecimal(value);
    }
    return this;
  }

  /// Sets a decimal of any precision, at the column's scale, from a 256-bit two's-complement
  /// integer. `word0` is the least significant.
  public TableWriter setUnscaledWords(int index, long word0, long word1, long word2, long word3) {
    synchronized (lock) {
      ingest.slot(index).addUnscaled(word0, word1, word2, word3);
    }
    return this;
  }

  public TableWriter setDate(int index, long epochDay) {
    synchronized (lock) {
      ingest.slot(index).addDate(epochDay);
    }
    return this;
  }

  /// The column's own unit must hold the value exactly, as for a timestamp.
  public TableWriter setTime(int index, long sinceMidnight, TimeUnit unit) {
    synchronized (lock) {
      ingest.slot(index).addTime(sinceMidnight, unit);
    }
    return this;
  }

  public TableWriter setTimestamp(int index, long sinceEpoch, TimeUnit unit) {
    synchronized (lock) {
      ingest.slot(index).addTimestamp(sinceEpoch, unit);
    }
    return this;
  }

  public TableWriter setUuid(int index, long mostSignificantBits, long leastSignificantBits) {
    synchronized (lock) {
      ingest.slot(index).addUuid(mostSignificantBits, leastSignificantBits);
    }
    return this;
  }

  public TableWriter setString(int index, CharSequence value) {
    synchronized (lock) {
      ingest.slot(index).addString(value);
    }
    return this;
  }

  public TableWriter setString(int index, byte[] utf8, int offset, int length) {
    synchronized (lock) {
      ingest.slot(index).addBytes(true, utf8, offset, length);
    }
    return this;
  }

  public TableWriter setString(int index, MemorySegment utf8, long offset, int length) {
    synchronized (lock) {
      ingest.slot(index).addBytes(true, utf8, offset, length);
    }
    return this;
  }

  /// For binary values, the 16 bytes of a UUID, and UTF-8 text.
  public TableWriter setBytes(int index, byte[] value) {
    return setBytes(index, value, 0, value.length);
  }

  public TableWriter setBytes(int index, byte[] bytes, int offset, int length) {
    synchronized (lock) {
      ingest.slot(index).addBytes(false, bytes, offset, length);
    }
    return this;
  }

  public TableWriter setBytes(int index, MemorySegment bytes, long offset, int length) {
    synchronized (lock) {
      ingest.slot(index).addBytes(false, bytes, offset, length);
    }
    return this;
  }

  /// Until [#endStruct], setters address this struct's fields.
  public TableWriter beginStruct(int index) {
    synchronized (lock) {
      ingest.begin(index, true);
    }
    return this;
  }

  public TableWriter endStruct() {
    synchronized (lock) {
      ingest.end(true);
    }
    return this;
  }

  /// Until [#endList], setters add elements 0, 1, 2 and so on to this list, of either kind. A map
  /// is a list of structs, each of a key at index 0 and a value at index 1.
  public TableWriter beginList(int index) {
    synchronized (lock) {
      ingest.begin(index, false);
    }
    return this;
  }

  public TableWriter endList() {
    synchronized (lock) {
      ingest.end(false);
    }
    return this;
  }

  /// Adds the row, in which every column must have been set.
  public TableWriter endRow() {
    synchronized (lock) {
      ingest.endRow();
    }
    return this;
  }

  /// Forgets the values set since the last [#endRow].
  public TableWriter discardRow() {
    synchronized (lock) {
      ingest.discardRow();
    }
    return this;
  }

  /// Copies all of a batch's rows, or none if any is refused. Columns go by position, and must have
  /// the writer's types; their names and nullability may differ.
  public TableWriter append(Batch batch) {
    synchronized (lock) {
      ingest.append(Fields.of(batch.schema()), ((ChunkView) batch).chunk());
    }
    return this;
  }

  /// Copies the first `rowCount` rows of whole columns, or none if any is refused. The memory must
  /// not change during the call.
  public TableWriter append(int rowCount, ColumnData... columns) {
    synchronized (lock) {
      if (rowCount < 0) {
        throw new IllegalArgumentException("the number of rows cannot be negative");
      }
      ingest.append(rowCount, ColumnData.unwrap(columns));
    }
    return this;
  }

  /// Finishes and publishes the file, and closes this writer. A path is synced to the disk first.
  ///
  /// @throws EddyIoException if that fails. A file that was at the path is then still there, unless
  ///   the message says that only the last step failed: syncing the folder
  public void commit() {
    synchronized (lock) {
      ingest.commit();
    }
    engine.remove(this);
  }

  /// Frees the writer's memory. Without a [#commit], nothing is published.
  @Override
  public void close() {
    try {
      synchronized (lock) {
        ingest.close("the writer is closed");
      }
    } finally {
      engine.remove(this);
    }
  }
}

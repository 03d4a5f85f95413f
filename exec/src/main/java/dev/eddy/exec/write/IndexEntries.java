package dev.eddy.exec.write;

import dev.eddy.exec.context.Settings;
import dev.eddy.io.index.FileKeys;
import dev.eddy.io.index.KeyBuffer;
import dev.eddy.io.index.KeyFormat;
import dev.eddy.io.write.file.FileWriter;
import dev.eddy.io.write.file.IndexWriter;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.MemoryAccount.Purpose;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import java.util.List;

/// Collects the entries of one stored index as its file's rows go by, and then writes them in
/// order. One thread at a time.
final class IndexEntries {
  // The columns that are sorted. Keys that are words need no bytes.
  private static final int HASH = 0;
  private static final int ROW = 1;
  private static final int BYTES = 2;

  private final List<Integer> columns;
  private final KeyFormat format;
  private final KeyBuffer keys;
  private final Scratch scratch;
  private final RowSort sort;
  private final Vector[] values;
  private final Vector[] entries;
  private long rowCount;
  private long keyCount;

  IndexEntries(
      List<Integer> columns, Fields schema, String name, BufferPool pool, Settings settings) {
    this.columns = columns;
    format = new KeyFormat(columns.stream().map(schema::type).toList());
    MemoryAccount memory = pool.account(Purpose.CURSORS, name);
    keys = new KeyBuffer(format, memory);
    scratch = new Scratch(memory);
    values = new Vector[columns.size()];
    entries = new Vector[format.isWord() ? 2 : 3];
    // The sort is stable, so the rows of a key stay in order.
    List<FileKeys.SortColumn> order =
        List.of(new FileKeys.SortColumn(HASH, false), new FileKeys.SortColumn(BYTES, false));
    sort =
        new RowSort(
            List.of(Type.U64, Type.I64, Type.BINARY).subList(0, entries.length),
            order.subList(0, entries.length - 1),
            name,
            pool,
            settings);
  }

  /// Adds the first `count` rows of a struct of flat columns.
  void add(Vector struct, int count) {
    for (int i = 0; i < values.length; i++) {
      values[i] = struct.child(columns.get(i));
    }
    keys.set(values, count);
    scratch.reset();
    entries[HASH] = scratch.fixed(Type.U64, count);
    entries[ROW] = scratch.fixed(Type.I64, count);
    if (!format.isWord()) {
      entries[BYTES] = scratch.fixed(Type.BINARY, count).addBuffer(keys.bytes());
    }
    int kept = 0;
    for (int key = 0; key < count; key++) {
      if (!keys.isVoid(key)) {
        set(kept++, key);
      }
    }
    sort.add(entries, kept);
    rowCount += count;
    keyCount += kept;
  }

  private void set(int entry, int key) {
    entries[HASH].data().setLong(8L * entry, keys.storedHash(key));
    entries[ROW].data().setLong(8L * entry, rowCount + key);
    if (!format.isWord()) {
      Views.set(entries[BYTES].data(), entry, keys.bytes(), 0, keys.offset(key), keys.length(key));
    }
  }

  void writeTo(FileWriter file) {
    IndexWriter index = file.newIndex(columns, format, keyCount);
    for (Chunk sorted = sort.next(); sorted != null; sorted = sort.next()) {
      Span hashes = sorted.column(HASH).data();
      Span rows = sorted.column(ROW).data();
      Vector bytes = format.isWord() ? null : sorted.column(BYTES);
      for (int i = 0; i < sorted.rowCount(); i++) {
        index.add(
            hashes.getLong(8L * i),
            bytes == null ? hashes : bytes.byteSpan(i),
            bytes == null ? 0 : bytes.byteOffset(i),
            bytes == null ? 0 : bytes.byteLength(i),
            rows.getLong(8L * i));
      }
    }
    close();
  }

  void close() {
    sort.close();
    keys.release();
    scratch.release();
  }
}

package dev.eddy.arrow;

import dev.eddy.TableWriter;
import dev.eddy.arrowschema.ArrowField;
import dev.eddy.arrowschema.RowCopier;
import java.lang.foreign.Arena;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;

/// Hands the batches of a file or of Arrow Java to a [RowCopier], both as whole columns and as
/// single values. One thread at a time.
final class BatchCopier {
  /// A batch may have any length. Going by parts bounds the memory for rewriting its columns.
  private static final int STEP_ROWS = 8192;

  private final RowCopier copier;
  private final List<ArrowField> fields;
  private final Endianness order;
  private final Function<ArrowField, Dictionary> dictionaries;
  private final ValueReaders.Reader[] readers;

  /// @param copier appends to `writer`
  /// @param dictionaries gives that of a field. It is asked once, and may change between batches
  BatchCopier(
      TableWriter writer,
      RowCopier copier,
      List<ArrowField> fields,
      Endianness order,
      Function<ArrowField, Dictionary> dictionaries) {
    this.copier = copier;
    this.fields = fields;
    this.order = order;
    IdentityHashMap<ArrowField, Dictionary> known = new IdentityHashMap<>();
    this.dictionaries = field -> known.computeIfAbsent(field, dictionaries);
    readers = new ValueReaders(writer, order, this.dictionaries).of(fields);
  }

  /// Borrows an array for each field.
  void append(List<ArrayData> arrays, long rows) {
    for (long done = 0; done < rows; done += STEP_ROWS) {
      long from = done;
      int count = (int) Math.min(STEP_ROWS, rows - from);
      try (Arena arena = Arena.ofConfined()) {
        copier.append(
            order == Endianness.LITTLE
                ? new PlainArrays(arena, dictionaries).of(arrays, fields, from, count)
                : null,
            (column, row) -> readers[column].copy(arrays.get(column), from + row, column),
            count);
      }
    }
  }
}

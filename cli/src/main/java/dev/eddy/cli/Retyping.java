package dev.eddy.cli;

import dev.eddy.Cursor;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.csv.cell.GivenType;
import dev.eddy.data.Batch;
import dev.eddy.data.Column;
import dev.eddy.data.DataType;
import dev.eddy.data.DataType.Kind;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.memory.print.ValueSpeller;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.bind.TableQuery;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.function.Predicate;

/// `--type`, for formats that have types of their own. A value is spelled as CSV would hold it, and
/// read as a CSV cell of the given type, so that the option has one meaning in every format.
///
/// @param types by the name of their column
record Retyping(Map<String, DataType> types) {
  boolean isEmpty() {
    return types.isEmpty();
  }

  boolean changes(Schema schema) {
    for (int i = 0; i < schema.size(); i++) {
      if (changes(schema, i)) {
        return true;
      }
    }
    return false;
  }

  private boolean changes(Schema schema, int column) {
    DataType given = types.get(schema.name(column));
    return given != null && !given.nullable().equals(schema.type(column).nullable());
  }

  /// Fails for a name that is neither in some schema nor a folder's key, with the nearest that is.
  void requireColumns(List<Schema> schemas, Predicate<String> isFolderKey) {
    Set<String> known = new LinkedHashSet<>();
    for (Schema schema : schemas) {
      for (int i = 0; i < schema.size(); i++) {
        known.add(schema.name(i));
      }
    }
    for (String name : types.keySet()) {
      if (!known.contains(name) && !isFolderKey.test(name)) {
        Fields fields =
            new Fields(List.copyOf(known), Collections.nCopies(known.size(), Type.NULL));
        TableQuery.column(Sql.quoted(name), fields);
        throw new BadQueryException("--type names " + Sql.quoted(name) + ", which is no column");
      }
    }
  }

  /// A column that changes admits nulls, as in CSV, where `N/A` is one.
  Schema apply(Schema schema, Path file) {
    if (!changes(schema)) {
      return schema;
    }
    Schema.Builder result = Schema.builder();
    for (int i = 0; i < schema.size(); i++) {
      String name = schema.name(i);
      if (schema.indexOf(name) != i) {
        throw new BadQueryException(
            "--type needs distinct column names, but two in %s are %s"
                .formatted(file, Sql.quoted(name)));
      }
      DataType stored = schema.type(i);
      result.add(name, changes(schema, i) ? types.getOrDefault(name, stored).nullable() : stored);
    }
    return result.build();
  }

  /// Appends a table's rows to a writer whose schema [#apply] gave, perhaps with types in place of
  /// its null types.
  ///
  /// @param file where the rows came from, for messages
  void copy(Table table, Path file, TableWriter writer, DoubleConsumer progress) {
    Schema schema = table.schema();
    if (schema.equals(writer.schema())) {
      Input.of(table).copier().accept(writer, progress);
      return;
    }
    ValueCopier[] copiers = new ValueCopier[schema.size()];
    for (int i = 0; i < copiers.length; i++) {
      copiers[i] =
          changes(schema, i)
              ? converter(schema.name(i), schema.type(i), writer.schema().type(i))
              : ValueCopier.of(schema.type(i));
    }
    try (Cursor cursor = table.select().prepare().cursor()) {
      for (cursor.execute(); cursor.next(); ) {
        copyRows(cursor.batch(), copiers, file, writer);
        progress.accept((double) cursor.stats().rowsReturned() / table.rowCount());
      }
    }
  }

  private static void copyRows(Batch batch, ValueCopier[] copiers, Path file, TableWriter writer) {
    for (int row = 0; row < batch.rowCount(); row++) {
      try {
        for (int i = 0; i < copiers.length; i++) {
          copiers[i].copyOrNull(batch.column(i), row, writer, i);
        }
      } catch (IllegalArgumentException e) {
        throw new BadQueryException(
            "%s, row %d, %s. --type changes no value, so give a type that holds them all"
                .formatted(file, batch.rowIndex(row), e.getMessage()),
            e);
      }
      writer.endRow();
    }
  }

  private static ValueCopier converter(String name, DataType from, DataType to) {
    if (isFloat(from) && isFloat(to)) {
      return ValueCopier.of(from);
    }
    GivenType given = new GivenType(name, to);
    ValueSpeller speller = new ValueSpeller(from);
    return (column, row, writer, index) -> {
      if (from.kind() == Kind.BINARY && to.kind() == Kind.UUID && isUuid(column, row)) {
        writer.setBytes(index, column.asBinaries().getBytes(row));
      } else if (from.kind() == Kind.BINARY || from.kind() == Kind.UTF8) {
        // Hive and Impala store text as plain bytes.
        given.write(decode(name, column.asBinaries().getBytes(row)), writer, index);
      } else if (isFloat(from) && to.kind() != Kind.UTF8 && isWhole(column, row)) {
        // The shortest digits of a large float stand for another integer.
        given.write(new BigDecimal(column.asDoubles().get(row)).toPlainString(), writer, index);
      } else {
        given.write(speller.spell(column, row), writer, index);
      }
    };
  }

  private static boolean isFloat(DataType type) {
    return type.kind() == Kind.F16 || type.kind() == Kind.F32 || type.kind() == Kind.F64;
  }

  private static boolean isUuid(Column column, int row) {
    return column.asBinaries().length(row) == 2 * Long.BYTES;
  }

  private static boolean isWhole(Column column, int row) {
    return column.asDoubles().get(row) % 1 == 0;
  }

  private static String decode(String name, byte[] bytes) {
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new IllegalArgumentException("column " + Sql.quoted(name) + ": it is not UTF-8", e);
    }
  }
}

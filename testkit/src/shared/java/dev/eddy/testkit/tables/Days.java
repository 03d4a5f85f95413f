package dev.eddy.testkit.tables;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Select;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.LongColumn;
import dev.eddy.data.Schema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// Writes small files for tests, and reads results as text.
public final class Days {
  public static final Schema SCHEMA =
      Schema.builder()
          .add("id", DataType.i64())
          .add("symbol", DataType.utf8())
          .add("size", DataType.i32().nullable())
          .add("settled", DataType.date())
          .build();

  private static final String[] SYMBOLS = {"ACME", "BOLT", "CRANE AND WINCH LIMITED"};

  private Days() {}

  /// Replaces `file` by a rename, without the wait for the disk that a writer to a path makes.
  public static Path write(
      Eddy eddy, Path file, Schema schema, int blockRows, Consumer<TableWriter> rows) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TableWriter writer =
        eddy.write(Channels.newChannel(bytes), schema)
            .blockRows(blockRows)
            .segmentBytes(0)
            .open()) {
      rows.accept(writer);
      writer.commit();
    }
    try {
      Files.createDirectories(file.getParent());
      Path partial = Files.write(file.resolveSibling(".partial"), bytes.toByteArray());
      return Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// A file of one i64 column, `x`.
  public static Path numbers(Eddy eddy, Path file, long... values) {
    return write(
        eddy,
        file,
        Schema.builder().add("x", DataType.i64()).build(),
        8192,
        writer -> Arrays.stream(values).forEach(value -> writer.setLong(0, value).endRow()));
  }

  public static Path file(Path folder, int day) {
    return folder.resolve("day=" + LocalDate.ofEpochDay(day)).resolve("data.vortex");
  }

  /// Writes the folder of one day, in which ids go on from those of the day before.
  public static Path writeDay(Eddy eddy, Path folder, int day, int rows, int blockRows) {
    return write(
        eddy,
        file(folder, day),
        SCHEMA,
        blockRows,
        writer -> {
          for (long id = (long) day * rows; id < (day + 1L) * rows; id++) {
            writer.setLong(0, id).setString(1, SYMBOLS[(int) (id % 3)]).setDate(3, day + id % 5);
            (id % 10 == 9 ? writer.setNull(2) : writer.setLong(2, id % 10)).endRow();
          }
        });
  }

  public static void writeDays(Path folder, int days, int rows, int blockRows) {
    try (Eddy eddy = Eddy.builder().simd(false).build()) {
      for (int day = 0; day < days; day++) {
        writeDay(eddy, folder, day, rows, blockRows);
      }
    }
  }

  /// Each row's values, without names or quotes.
  public static List<String> rows(Select select) {
    try (Query query = select.prepare()) {
      return NormalForm.rows(query.cursor().execute()).stream()
          .map(row -> row.replaceAll("\"[^\"]*\":|\"", "").replace('{', '[').replace('}', ']'))
          .toList();
    }
  }

  /// The first column of a result.
  public static List<Long> longs(Cursor cursor) {
    List<Long> values = new ArrayList<>();
    while (cursor.next()) {
      LongColumn column = cursor.batch().longs(0);
      for (int row = 0; row < cursor.batch().rowCount(); row++) {
        values.add(column.isNull(row) ? null : column.get(row));
      }
    }
    return values;
  }

  public static List<Long> longs(Select select) {
    try (Query query = select.prepare()) {
      return longs(query.cursor().execute());
    }
  }

  public static List<Long> range(long from, long to) {
    return LongStream.range(from, to).boxed().toList();
  }

  /// The descriptors that this process holds on files below `folder`. Needs Linux.
  public static long descriptorsUnder(Path folder) {
    try (Stream<Path> links = Files.list(Path.of("/proc/self/fd"))) {
      Path real = folder.toRealPath();
      return links.filter(link -> leadsInto(link, real)).count();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean leadsInto(Path link, Path folder) {
    try {
      return Files.readSymbolicLink(link).startsWith(folder);
    } catch (IOException e) {
      return false;
    }
  }
}

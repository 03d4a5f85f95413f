package dev.eddy.arrow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.ColumnData;
import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.arrowschema.ArrowField;
import dev.eddy.arrowschema.RowCopier;
import dev.eddy.arrowschema.Storage;
import dev.eddy.data.DataType;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Arrays that are rewritten for the writer are copied whole, and keep their values.
class WholeColumnsTest {
  /// More than one step of a [BatchCopier].
  private static final int ROWS = 9000;

  private static final Storage LARGE_TEXT = new Storage.Bytes(8, DataType.utf8());
  private static final Storage VIEWS = new Storage.ByteViews(DataType.utf8());

  @AutoClose private final Eddy eddy = Eddy.builder().simd(false).build();
  @TempDir Path folder;
  private final Dictionary dictionary = new Dictionary();

  /// Some are null, some empty, and some too long for a view.
  private static String text(int row) {
    return row % 7 == 3 ? null : ("" + row).repeat(row % 6);
  }

  private static MemorySegment integers(int width, int count, IntToLongFunction value) {
    ByteBuffer bytes = ByteBuffer.allocate(width * count + 8).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < count; i++) {
      bytes.putLong(width * i, value.applyAsLong(i));
    }
    return MemorySegment.ofArray(bytes.array()).asSlice(0, (long) width * count);
  }

  private static ArrayData array(int count, IntPredicate present, MemorySegment... buffers) {
    BitSet bits = new BitSet();
    IntStream.range(0, count).filter(present).forEach(bits::set);
    byte[] validity = Arrays.copyOf(bits.toByteArray(), Math.ceilDiv(count, 8));
    return new ArrayData(count, MemorySegment.ofArray(validity), List.of(buffers), List.of());
  }

  private static ArrayData largeStrings(int count, IntFunction<String> value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    long[] offsets = new long[count + 1];
    for (int i = 0; i < count; i++) {
      bytes.writeBytes(String.valueOf(value.apply(i)).getBytes(UTF_8));
      offsets[i + 1] = bytes.size();
    }
    return array(
        count,
        i -> value.apply(i) != null,
        integers(8, count + 1, i -> offsets[i]),
        MemorySegment.ofArray(bytes.toByteArray()));
  }

  /// The long values alternate between two buffers.
  private static ArrayData views(int count) {
    ByteBuffer views = ByteBuffer.allocate(16 * count).order(ByteOrder.LITTLE_ENDIAN);
    ByteArrayOutputStream[] buffers = {new ByteArrayOutputStream(), new ByteArrayOutputStream()};
    for (int i = 0; i < count; i++) {
      byte[] bytes = String.valueOf(text(i)).getBytes(UTF_8);
      views.putInt(16 * i, bytes.length).put(16 * i + 4, bytes, 0, Math.min(bytes.length, 12));
      if (bytes.length > 12) {
        views.putInt(16 * i + 8, i % 2).putInt(16 * i + 12, buffers[i % 2].size());
        buffers[i % 2].writeBytes(bytes);
      }
    }
    return array(
        count,
        i -> text(i) != null,
        MemorySegment.ofArray(views.array()),
        MemorySegment.ofArray(buffers[0].toByteArray()),
        MemorySegment.ofArray(buffers[1].toByteArray()));
  }

  private static ArrowField field(Storage storage, ArrowField... children) {
    return ArrowField.of("a", storage, List.of(children));
  }

  private static ArrowField coded(Storage storage) {
    return new ArrowField("a", true, storage, List.of(), new ArrowField.Dictionary(0, 2, true));
  }

  /// Every fifth is null, over a code that is out of range.
  private static ArrayData codes() {
    return array(ROWS, i -> i % 5 > 0, integers(2, ROWS, i -> i % 5 > 0 ? i % 101 : -1));
  }

  private List<Object> written(ArrowField field, Consumer<TableWriter> copy) {
    Path file = folder.resolve("copy.vortex");
    try (TableWriter writer = eddy.write(file, ArrowField.columns(List.of(field)).build()).open()) {
      copy.accept(writer);
      writer.commit();
    }
    try (Cursor cursor = eddy.open(file).select().prepare().cursor()) {
      List<Object> values = new ArrayList<>();
      ArrowRows.of(cursor.execute()).forEach(row -> values.add(((List<?>) row).getFirst()));
      return values;
    }
  }

  private List<Object> copied(ArrowField field, ArrayData array) {
    return written(
        field,
        writer ->
            new BatchCopier(
                    writer,
                    new RowCopier("the batch", writer, null, IllegalArgumentException::new),
                    List.of(field),
                    Endianness.LITTLE,
                    _ -> dictionary)
                .append(List.of(array), array.length()));
  }

  private ColumnData[] plain(Arena arena, ArrowField field, ArrayData array, int from) {
    return new PlainArrays(arena, _ -> dictionary)
        .of(List.of(array), List.of(field), from, (int) array.length() - from);
  }

  private void assertWhole(ArrowField field, ArrayData array, IntFunction<Object> value) {
    List<Object> expected = IntStream.range(0, ROWS).mapToObj(value).toList();
    try (Arena arena = Arena.ofConfined()) {
      ColumnData[] columns = plain(arena, field, array, 11);
      assertThat(columns).isNotNull();
      assertThat(written(field, writer -> writer.append(ROWS - 11, columns)))
          .isEqualTo(expected.subList(11, ROWS));
    }
    assertThat(copied(field, array)).isEqualTo(expected);
  }

  @Test
  void largeStrings() {
    assertWhole(field(LARGE_TEXT), largeStrings(ROWS, i -> text(i)), i -> text(i));
  }

  @Test
  void stringViews() {
    assertWhole(field(VIEWS), views(ROWS), i -> text(i));
  }

  @Test
  void aDictionaryOfStringsWithADelta() {
    dictionary.append(largeStrings(60, i -> text(i)));
    dictionary.append(largeStrings(41, i -> text(60 + i)));
    assertWhole(coded(LARGE_TEXT), codes(), i -> i % 5 > 0 ? text(i % 101) : null);
  }

  @Test
  void aDictionaryOfNumbers() {
    dictionary.append(array(101, i -> i != 9, integers(4, 101, i -> -3L * i)));
    assertWhole(
        coded(new Storage.Fixed(4, DataType.i32())),
        codes(),
        i -> i % 5 > 0 && i % 101 != 9 ? (Object) (-3L * (i % 101)) : null);
  }

  @Test
  void largeListsOfViews() {
    ArrayData lists =
        new ArrayData(
            ROWS, null, List.of(integers(8, ROWS + 1, i -> 3 + 2L * i)), List.of(views(3 * ROWS)));
    assertWhole(
        field(new Storage.Lists(8), field(VIEWS)),
        lists,
        i -> Arrays.asList(text(3 + 2 * i), text(4 + 2 * i)));
  }

  @Test
  void aWrongCodeIsNamedByItsRow() {
    dictionary.append(largeStrings(2, i -> text(i)));
    ArrayData codes = array(ROWS, _ -> true, integers(2, ROWS, i -> i == 8500 ? 2 : 1));
    assertThatThrownBy(() -> copied(coded(LARGE_TEXT), codes))
        .hasMessageContaining("row 8500, column \"a\"");
  }

  @Test
  void codesThatRepeatALongValueAreNotAllExpandedAtOnce() {
    String value = "x".repeat(1 << 20);
    dictionary.append(largeStrings(1, _ -> value));
    ArrayData codes = array(17, _ -> true, integers(2, 17, _ -> 0));
    try (Arena arena = Arena.ofConfined()) {
      assertThat(plain(arena, coded(LARGE_TEXT), codes, 0)).isNull();
    }
    assertThat(copied(coded(LARGE_TEXT), codes)).hasSize(17).containsOnly(value);
  }
}

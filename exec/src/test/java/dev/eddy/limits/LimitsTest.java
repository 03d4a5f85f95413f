package dev.eddy.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.error.BadQueryException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.arrays.Values;
import dev.eddy.testkit.model.Untrusted;
import dev.eddy.testkit.tables.LayoutTree;
import dev.eddy.testkit.tables.Results;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Each limit of an engine lets through what meets it, and refuses the next step up by name.
class LimitsTest {
  private static Eddy.Builder options() {
    return Eddy.builder().memoryLimit(64 << 20).simd(false);
  }

  private static long count(Eddy.Builder options, byte[] file, String condition) {
    try (Eddy eddy = options.build()) {
      Table table = eddy.open(MemorySegment.ofArray(file));
      Untrusted.readColumn(table, table.schema().name(0));
      return Results.rowsWhere(table, condition).size();
    }
  }

  private static void assertRefused(Eddy.Builder options, byte[] file, String reason) {
    assertThatThrownBy(() -> count(options, file, "true"))
        .isInstanceOf(LimitReachedException.class)
        .hasMessageContaining(reason);
  }

  private static byte[] wide(int columns) {
    List<String> names = IntStream.range(0, columns).mapToObj(i -> "c" + i).toList();
    LayoutTree[] layouts = new LayoutTree[columns];
    Arrays.fill(layouts, LayoutTree.plain(Type.I32, List.of(1L)));
    return LayoutTree.struct(layouts)
        .file(Type.struct(new Fields(names, Collections.nCopies(columns, Type.I32))));
  }

  /// One row of text, from Eddy's writer and compressed with zstd.
  private static byte[] compressed(int bytes) {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    Schema schema = Schema.builder().add("s", DataType.utf8()).build();
    try (Eddy eddy = options().build();
        TableWriter writer =
            Internals.force(
                    eddy.write(Channels.newChannel(file), schema).compact(true), Scheme.ZSTD)
                .open()) {
      writer.setString(0, "a".repeat(bytes)).endRow().setString(0, "b").endRow().commit();
    }
    return file.toByteArray();
  }

  @Test
  void columns() {
    assertThat(count(options().columnLimit(50), wide(50), "true")).isOne();
    assertRefused(options().columnLimit(50), wide(51), "more than 50 columns");
  }

  @Test
  void theFilesOfAFolderAreHeldToThemToo(@TempDir Path folder) throws IOException {
    Files.write(folder.resolve("wide.vortex"), wide(51));
    try (Eddy eddy = options().columnLimit(50).build()) {
      assertThatThrownBy(() -> eddy.open(folder))
          .isInstanceOf(LimitReachedException.class)
          .hasMessageContainingAll("wide.vortex", "more than 50 columns");
    }
  }

  @Test
  void metadataWithChecksumsOrWithout() {
    for (byte[] file : List.of(wide(50), compressed(10))) {
      assertThat(count(options().metadataLimit(file.length), file, "true")).isPositive();
      assertRefused(options().metadataLimit(200), file, "above the limit of 200");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 64})
  void nesting(int limit) {
    assertThat(count(options().nestingLimit(limit), structs(limit), "true")).isOne();
    assertRefused(options().nestingLimit(limit), structs(limit + 1), limit + " levels");
  }

  private static byte[] structs(int levels) {
    Type type = Type.I32;
    Object value = 1L;
    for (int level = 0; level < levels; level++) {
      type = Values.struct(List.of("a"), type);
      value = List.of(value);
    }
    return LayoutTree.plain(type, List.of(value)).file(type);
  }

  @Test
  void expansion() {
    byte[] file = compressed(1 << 20);
    assertThat(file).hasSizeLessThan(4000);
    assertThat(count(options().expansionLimit(2 << 20), file, "true")).isEqualTo(2);
    assertRefused(options().expansionLimit(1 << 20), file, "Raise the expansion limit");
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 500})
  void expressionDepth(int limit) {
    Eddy.Builder options = options().expressionDepthLimit(limit);
    assertThat(count(options, wide(1), "c0" + " + c0".repeat(limit - 2) + " > 0")).isOne();
    assertThatThrownBy(() -> count(options, wide(1), "c0" + " + c0".repeat(limit - 1) + " > 0"))
        .isInstanceOf(BadQueryException.class)
        .hasMessageContaining("more than " + limit + " levels");
  }

  @Test
  void noLimitCanBeRaisedPastWhatTheCodeTakes() {
    assertThatThrownBy(() -> options().nestingLimit(65))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> options().expressionDepthLimit(501))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> options().columnLimit(0)).isInstanceOf(IllegalArgumentException.class);
  }
}

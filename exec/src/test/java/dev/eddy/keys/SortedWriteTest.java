package dev.eddy.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.WriteOptions;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.testkit.write.WrittenFiles;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortedWriteTest {
  @TempDir Path spills;

  @ParameterizedTest
  @ValueSource(ints = {12, 16})
  void rowsBeyondTheMemoryLimitAreSortedStablyAndIndexed(int megabytes) {
    int count = 250_000;
    try (Eddy eddy =
        Eddy.builder().simd(false).memoryLimit(megabytes << 20).spillDirectory(spills).build()) {
      byte[] file =
          Users.bytes(
              eddy,
              0,
              count,
              options -> options.sortBy("tenant DESC", "score").index("id").index("bio"));
      assertThat(eddy.memoryUsed()).isZero();
      assertThat(spills).isEmptyDirectory();
      Table users = eddy.open(MemorySegment.ofArray(file));
      assertThat(WrittenFiles.verify(users).problems()).isEmpty();
      Comparator<Long> order =
          Comparator.comparing(Users::tenant, Comparator.<String>reverseOrder())
              .thenComparing(
                  (Long user) -> user % 13 == 0 ? Float.POSITIVE_INFINITY : Users.score(user));
      assertThat(
              Users.checked(users.select().prepare().cursor().execute())
                  .equals(LongStream.range(0, count).boxed().sorted(order).toList()))
          .isTrue();
      assertThat(
              Users.checked(
                  users
                      .select()
                      .lookup("id")
                      .prepare()
                      .cursor()
                      .addKey(Users.id(123_456))
                      .execute()))
          .containsExactly(123_456L);
    }
  }

  @Test
  void aWriterThatIsNotCommittedLeavesNothing() {
    try (Eddy eddy =
        Eddy.builder().simd(false).memoryLimit(8 << 20).spillDirectory(spills).build()) {
      Schema schema = Schema.builder().add("id", DataType.i64()).build();
      try (TableWriter writer =
          eddy.write(spills.resolve("ids.vortex"), schema).sortBy("id").index("id").open()) {
        for (int user = 0; user < 1_500_000; user++) {
          writer.setLong(0, Users.id(user)).endRow();
        }
      }
      assertThat(eddy.memoryUsed()).isZero();
      assertThat(spills).isEmptyDirectory();
    }
  }

  @Test
  void whatCannotBeAKeyIsRefusedAtOnce() {
    try (Eddy eddy = Eddy.builder().simd(false).build()) {
      WriteOptions options = eddy.write(spills.resolve("users.vortex"), Users.SCHEMA);
      assertThatThrownBy(() -> options.sortBy("embedding")).hasMessageContaining("embedding");
      assertThatThrownBy(() -> options.index("score")).hasMessageContaining("score is f32");
      assertThatThrownBy(() -> options.index("idd")).hasMessageContaining("idd");
    }
  }

  /// Its blocks grow in steps, for which the sort must keep asking for room.
  @ParameterizedTest
  @ValueSource(ints = {14, 16})
  void aQuerySortsTheSameRowsUnderASmallLimit(int megabytes) {
    try (Eddy eddy =
        Eddy.builder().simd(false).memoryLimit(megabytes << 20).spillDirectory(spills).build()) {
      Table users =
          eddy.open(MemorySegment.ofArray(Users.bytes(eddy, 0, 400_000, options -> options)));
      assertThat(
              Users.checked(
                      users.select().orderBy("tenant DESC", "score").prepare().cursor().execute())
                  .size())
          .isEqualTo(400_000);
    }
  }
}

package dev.eddy.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Poll;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.CorruptFileException;
import dev.eddy.io.index.IndexHash;
import dev.eddy.testkit.sources.ScriptedSource;
import dev.eddy.testkit.write.WrittenFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class StoredIndexTest {
  private final Eddy eddy = Eddy.builder().simd(false).cacheLimit(0).build();

  @AfterEach
  void close() {
    eddy.close();
  }

  @Test
  void aKeyCostsTwoRoundsOfReadsAndNeverBlocks() {
    ScriptedSource source =
        new ScriptedSource(Users.bytes(eddy, 0, 100_000, options -> options.index("tenant", "id")));
    Cursor cursor =
        eddy.open(source)
            .index("tenant", "id")
            .select("score", "id")
            .lookup("tenant", "id")
            .prepare()
            .cursor();
    assertThat(eddy.stats().bytesRead()).isLessThan(100_000);
    source.hold();
    cursor.addKey(Users.tenant(77_777)).addKey(Users.id(77_777)).execute();
    List<Integer> rounds = new ArrayList<>();
    for (Poll poll = cursor.poll(); poll != Poll.BATCH; poll = cursor.poll()) {
      if (poll == Poll.WAITING) {
        rounds.add(source.heldCount());
        source.deliverAll();
        source.hold();
      }
    }
    assertThat(rounds).hasSize(2).first().isEqualTo(1);
    assertThat(cursor.batch().floats(0).get(0)).isEqualTo(Users.score(77_777));
    source.deliverAll();
  }

  @Test
  void filesThatLackAKeyAreNotRead(@TempDir Path folder) throws IOException {
    for (int file = 0; file < 20; file++) {
      Users.save(eddy, folder, 500 * file, 500 * file + 500, options -> options.index("id"));
    }
    Cursor cursor = eddy.open(folder).index("id").select().lookup("id").prepare().cursor();
    assertThat(eddy.stats().tableBytes()).as("it has only filters").isLessThan(10_000 * 8);
    long before = eddy.stats().reads();
    for (int user = 10_000; user < 10_100; user++) {
      assertThat(Users.checked(cursor.clearKeys().addKey(Users.id(user)).execute()))
          .containsExactly(-1L);
    }
    assertThat(eddy.stats().reads() - before)
        .as("of 2,000 pairs of a key and a file")
        .isLessThan(30);
    assertThat(
            Users.checked(cursor.clearKeys().addKey(Users.id(9_999)).addKey(Users.id(3)).execute()))
        .containsExactly(9_999L, 3L);
  }

  @Test
  void aFilterUsesAnIndexThatRepeatsKeysUnasked() {
    Table users =
        eddy.open(
            MemorySegment.ofArray(
                Users.bytes(eddy, 0, 3000, options -> options.index("tenant").index("bio"))));
    Cursor cursor = users.select().where("bio = ?").prepare().cursor();
    assertThat(Users.checked(cursor.setString(0, Users.bio(2222)).execute()))
        .containsExactly(2222L);
    assertThat(cursor.stats().rowsScanned()).isZero();
    assertThat(Users.checked(users.select().where("tenant = 't3'").prepare().cursor().execute()))
        .isEqualTo(LongStream.range(0, 3000).filter(user -> user % 7 == 3).boxed().toList());
    assertThatThrownBy(() -> users.index("tenant")).hasMessageContaining("both have the key 't0'");
  }

  /// The hash of a stored index has no seed, so anyone can work out keys that share one.
  @Test
  @Timeout(60)
  void keysThatAllCollideAreFoundInFewReads() {
    int count = 60_000;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (TableWriter writer =
        eddy.write(Channels.newChannel(out), Schema.builder().add("key", DataType.binary()).build())
            .index("key")
            .open()) {
      for (int row = 0; row < count; row++) {
        writer.setBytes(0, colliding(row), 0, 16).endRow();
      }
      writer.commit();
    }
    Table table = eddy.open(new ScriptedSource(out.toByteArray()));
    assertThat(WrittenFiles.verify(table).problems()).isEmpty();
    Cursor cursor = table.select("row_index()").lookup("key").prepare().cursor();
    for (int row = 0; row < count + 2000; row += 997) {
      long before = eddy.stats().reads();
      assertThat(
              cursor
                  .clearKeys()
                  .addKey(MemorySegment.ofArray(colliding(row)), 0, 16)
                  .execute()
                  .next())
          .isTrue();
      assertThat(cursor.batch().rowIndex(0)).isEqualTo(row < count ? row : -1);
      assertThat(eddy.stats().reads() - before).as("of 30 blocks").isBetween(2L, 9L);
    }
  }

  private static byte[] colliding(long first) {
    long second = IndexHash.ofWord(IndexHash.ofWord(16) ^ first) ^ 42;
    return ByteBuffer.allocate(16)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putLong(first)
        .putLong(second)
        .array();
  }

  @Test
  void anEntryThatNamesAnotherRowFailsItsChecksumAndTheVerifier() {
    ByteBuffer bytes =
        ByteBuffer.wrap(Users.bytes(eddy, 0, 50, options -> options.index("id")))
            .order(ByteOrder.LITTLE_ENDIAN);
    long hash = IndexHash.ofWord(Users.id(5) ^ Long.MIN_VALUE);
    int entry =
        IntStream.range(0, bytes.capacity() - 8)
            .filter(at -> bytes.getLong(at) == hash)
            .findFirst()
            .orElseThrow();
    assertThat(bytes.getLong(entry + 8)).isEqualTo(5);
    bytes.putLong(entry + 8, 6);
    try (Table sealed = eddy.open(MemorySegment.ofBuffer(bytes))) {
      Cursor cursor = sealed.select().lookup("id").prepare().cursor().addKey(Users.id(5));
      assertThatThrownBy(() -> cursor.execute().next())
          .isInstanceOf(CorruptFileException.class)
          .hasMessageContaining("checksum");
      assertThat(WrittenFiles.verify(sealed).isSound()).isFalse();
    }
  }

  @Test
  void datesTimesAndDecimalsAreKeysInAnyUnit() {
    Schema schema =
        Schema.builder()
            .add("day", DataType.date())
            .add("at", DataType.timestamp(TimeUnit.MILLISECONDS))
            .add("strike", DataType.decimal(30, 2))
            .build();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (TableWriter writer =
        eddy.write(Channels.newChannel(out), schema).index("day", "at", "strike").open()) {
      writer
          .setDate(0, 20_000)
          .setTimestamp(1, 5, TimeUnit.SECONDS)
          .setDecimal(2, new BigDecimal("1.50"))
          .endRow();
      writer.commit();
    }
    Cursor cursor =
        eddy.open(MemorySegment.ofArray(out.toByteArray()))
            .select()
            .lookup("day", "at", "strike")
            .prepare()
            .cursor();
    cursor
        .addDateKey(20_000)
        .addTimestampKey(5_000_000, TimeUnit.MICROSECONDS)
        .addDecimalKey(15, 1);
    cursor
        .addDateKey(20_000)
        .addTimestampKey(5_000_001, TimeUnit.MICROSECONDS)
        .addDecimalKey(15, 1);
    cursor
        .addDateKey(20_000)
        .addTimestampKey(5, TimeUnit.SECONDS)
        .addDecimalKey(new BigDecimal("1.501"));
    assertThat(cursor.execute().next()).isTrue();
    assertThat(IntStream.range(0, 3).mapToLong(cursor.batch()::rowIndex).toArray())
        .containsExactly(0, -1, -1);
    assertThat(cursor.schema().type(0).isNullable()).isTrue();
    assertThatThrownBy(() -> cursor.addKey(20_000)).hasMessageContaining("Use addDateKey");
    assertThatThrownBy(() -> cursor.addDateKey(1).execute())
        .hasMessageContaining("the last key has no value for");
  }
}

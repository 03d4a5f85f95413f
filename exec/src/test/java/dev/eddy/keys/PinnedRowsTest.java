package dev.eddy.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.TableRef;
import dev.eddy.error.LimitReachedException;
import dev.eddy.testkit.GarbageMeter;
import dev.eddy.testkit.sources.ScriptedSource;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PinnedRowsTest {
  private static final int USERS = 20_000;

  private final Eddy eddy = Eddy.builder().simd(false).cacheLimit(0).build();

  @AfterEach
  void close() {
    eddy.close();
  }

  private Table open(boolean stored) {
    return eddy.open(
            new ScriptedSource(
                Users.bytes(
                    eddy,
                    0,
                    USERS,
                    options ->
                        (stored ? options.index("id") : options)
                            .blockRows(1024)
                            .segmentBytes(16 << 10))))
        .index("id");
  }

  @ParameterizedTest
  @ValueSource(strings = {"rows", "stored rows", "columns", "stored columns", "both"})
  void lookupsReadNothingAndMakeNoGarbage(String pinned) {
    Table users = open(pinned.startsWith("stored"));
    if (pinned.endsWith("rows")) {
      users.pinRows();
    } else {
      users.pin();
    }
    if (pinned.equals("both")) {
      users.pinRows("score", "bio");
    }
    Cursor cursor = users.select().lookup("id").prepare().cursor();
    Random random = new Random(1);
    long reads = eddy.stats().reads();
    for (int count : new int[] {1, 1, 3, 70, 1, 900}) {
      List<Long> wanted = random.longs(count, 0, USERS + 2000).boxed().toList();
      cursor.clearKeys();
      wanted.forEach(user -> cursor.addKey(Users.id(user)));
      assertThat(Users.checked(cursor.execute()))
          .isEqualTo(wanted.stream().map(user -> user < USERS ? user : -1).toList());
    }
    GarbageMeter.THIS_THREAD.assertNoGarbage(
        pinned,
        GarbageMeter.Run.LONG,
        () -> {
          cursor.clearKeys();
          for (int left = random.nextInt(20) == 0 ? 80 : 1; left > 0; left--) {
            cursor.addKey(Users.id(random.nextInt(USERS + 2000)));
          }
          for (cursor.execute(); cursor.next(); ) {
            cursor.batch().doubles(2).get(0);
          }
        });
    assertThat(eddy.stats().reads()).isEqualTo(reads);
  }

  @Test
  void takesAndJoinsUseThemToo() {
    Table users = open(false).pinRows();
    long reads = eddy.stats().reads();
    assertThat(Users.checked(users.select().prepare().cursor().take(new long[] {9, 3, 9}, 3)))
        .containsExactly(9L, 3L, 9L);
    Query joined =
        eddy.catalog()
            .add("users", users)
            .prepare("SELECT users.* FROM (VALUES (?::BIGINT)) wanted(id) JOIN users USING (id)");
    assertThat(Users.checked(joined.cursor().setLong(0, Users.id(17)).execute()))
        .containsExactly(17L);
    assertThat(eddy.stats().reads()).isEqualTo(reads);
  }

  @Test
  void aSwapCopiesAndIndexesOnlyTheNewFile(@TempDir Path folder) throws IOException {
    Users.save(eddy, folder, 0, USERS, options -> options);
    TableRef users = new TableRef(eddy.open(folder).index("id").pinRows());
    Cursor cursor =
        users.select().lookup("id").prepare().cursor().addKey(Users.id(5)).addKey(Users.id(USERS));
    assertThat(Users.checked(cursor.execute())).containsExactly(5L, -1L);
    long held = eddy.stats().tableBytes();
    long read = eddy.stats().bytesRead();
    Users.save(eddy, folder, USERS, USERS + 100, options -> options);
    Table next = eddy.open(folder).index("id").pinRows();
    assertThat(eddy.stats().tableBytes()).isLessThan(held * 5 / 4);
    assertThat(eddy.stats().bytesRead()).isLessThan(read * 5 / 4);
    users.replace(next);
    assertThat(Users.checked(cursor.execute())).containsExactly(5L, (long) USERS);
  }

  @Test
  void unpinningGivesTheMemoryBack() {
    Table users = open(false);
    long before = eddy.stats().tableBytes();
    Cursor cursor =
        users.pinRows().pin().select().lookup("id").prepare().cursor().addKey(Users.id(11));
    assertThat(Users.checked(cursor.execute())).containsExactly(11L);
    assertThat(eddy.stats().tableBytes()).isGreaterThan(before + 40L * USERS);
    users.unpinRows().unpin();
    assertThat(eddy.stats().tableBytes()).isEqualTo(before);
    assertThat(Users.checked(cursor.execute())).containsExactly(11L);
  }

  @Test
  void rowsThatDoNotFitChangeNothing() {
    byte[] file =
        Users.bytes(eddy, 0, 5 * USERS, options -> options.blockRows(1024).segmentBytes(16 << 10));
    try (Eddy small = Eddy.builder().simd(false).memoryLimit(4 << 20).build()) {
      Table users = small.open(MemorySegment.ofArray(file)).pinRows("score");
      long before = small.stats().tableBytes();
      assertThatThrownBy(users::pinRows)
          .isInstanceOf(LimitReachedException.class)
          .hasMessageContaining("cannot pin the rows");
      assertThat(small.stats().tableBytes()).isEqualTo(before);
      assertThat(Users.checked(users.select().prepare().cursor().take(new long[] {22}, 1)))
          .containsExactly(22L);
    }
  }
}

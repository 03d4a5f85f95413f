package dev.eddy.chronicle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import net.openhft.chronicle.bytes.Bytes;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BytesBinderTest {
  @AutoClose static final Eddy EDDY = Eddy.create();
  private static Table users;

  private final BytesBinder binder = new BytesBinder();
  @TempDir Path folder;

  @BeforeAll
  static void open() {
    Bytes<?> file = Bytes.allocateElasticOnHeap();
    Users.write(EDDY, file);
    users = BytesFiles.open(EDDY, file).index("id");
  }

  private static Cursor where(String condition) {
    return users.select("hash").where(condition).prepare().cursor();
  }

  private static List<Long> rows(Cursor cursor) {
    List<Long> rows = new ArrayList<>();
    for (cursor.execute(); cursor.next(); ) {
      for (int row = 0; row < cursor.batch().rowCount(); row++) {
        rows.add(cursor.batch().rowIndex(row));
      }
    }
    return rows;
  }

  @ParameterizedTest
  @EnumSource
  void bindsRanges(Kind kind) {
    Bytes<?> bytes = kind.create(folder);
    byte[] id = Users.id(123).getBytes(UTF_8);
    int n = id.length;
    // The id lies across the end of a mapped chunk.
    long at = (64 << 10) - 5;
    bytes.write(new byte[(int) at]).write(id);
    assertThat(rows(binder.setString(where("id = ?"), 0, bytes, at, n))).containsExactly(123L);
    assertThat(rows(binder.setString(where("id = ?"), 0, bytes, at + n, 0))).isEmpty();
    assertThat(rows(binder.setBytes(where("raw = ?"), 0, bytes, at, n - 1))).containsExactly(12L);

    Cursor strings = where("id IN ?");
    Cursor binaries = where("raw IN ?");
    Cursor lookup = users.select("hash").lookup("id").prepare().cursor();
    for (int cut = 0; cut < 4; cut++) {
      binder.addString(strings.inList(0), bytes, at, n - cut);
      binder.addBytes(binaries.inList(0), bytes, at, n - cut);
      binder.addKey(lookup, bytes, at, n - cut);
    }
    binder.addKey(lookup, bytes, 0, 30_000);
    assertThat(bytes.readPosition()).isZero();
    bytes.releaseLast();
    assertThat(rows(strings)).containsExactly(1L, 12L, 123L);
    assertThat(rows(binaries)).containsExactly(1L, 12L, 123L);
    assertThat(rows(lookup)).containsExactly(123L, 12L, 1L, -1L, -1L);
  }

  @ParameterizedTest
  @EnumSource
  void refusesWhatCannotBeRead(Kind kind) {
    Bytes<?> bytes = kind.create(folder).append("four");
    Cursor cursor = where("id = ?");
    for (long[] range : new long[][] {{0, 5}, {4, 1}, {-1, 1}, {0, -1}, {Long.MAX_VALUE, 2}}) {
      assertThatIndexOutOfBoundsException()
          .isThrownBy(() -> binder.setString(cursor, 0, bytes, range[0], (int) range[1]));
    }
    bytes.releaseLast();
    assertThatIllegalStateException().isThrownBy(() -> binder.setString(cursor, 0, bytes, 0, 4));
  }
}

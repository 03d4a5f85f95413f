package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.TableRef;
import dev.eddy.error.BadQueryException;
import dev.eddy.testkit.sources.ScriptedSource;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.RoaringBitmap;

class TableRefTest {
  private final Eddy eddy = Eddy.builder().simd(false).build();

  @AfterEach
  void close() {
    eddy.close();
  }

  private static Set<Long> versions(Cursor cursor) {
    Set<Long> versions = new HashSet<>();
    while (cursor.next()) {
      for (int row = 0; row < cursor.batch().rowCount(); row++) {
        versions.add(cursor.batch().longs(0).get(row));
      }
    }
    return versions;
  }

  @Test
  void anExecutionEndsOnTheTableThatItStartedOn() {
    ScriptedSource first = new ScriptedSource(Ticks.bytes(1));
    ScriptedSource second = new ScriptedSource(Ticks.bytes(2));
    TableRef ref = new TableRef(eddy.open(first));
    Query query = ref.select("version", "name").where("symbol <> ?").prepare();
    Cursor running = query.cursor().setString(0, "SYM1").execute();
    Cursor idle = query.cursor().setString(0, "SYM2");
    assertThat(running.next()).isTrue();

    ref.replace(eddy.open(second));
    assertThat(versions(idle.execute())).containsExactly(2L);
    ref.replace(Ticks.open(eddy, 3));
    assertThat(second.isClosed()).isTrue();
    assertThat(first.isClosed()).isFalse();
    assertThat(running.batch().longs(0).get(0)).isEqualTo(1);
    assertThat(versions(running)).containsExactly(1L);
    assertThat(first.isClosed()).isTrue();
    assertThat(versions(running.execute())).containsExactly(3L);
    assertThat(versions(query.cursor().setString(0, "").execute())).containsExactly(3L);

    ref.close();
    assertThatThrownBy(idle::execute).hasMessage("the cursor is closed");
    assertThatThrownBy(query::cursor).hasMessageContaining("is closed");
    assertThat(eddy.memoryUsed()).isZero();
  }

  @Test
  void aRefusedTableChangesNothing() {
    TableRef ref = new TableRef(Ticks.open(eddy, 1).index("id"));
    Cursor cursor = ref.select("version").lookup("id").prepare().cursor().addKey(Ticks.id(9));
    Table next = Ticks.open(eddy, 2);
    assertThatThrownBy(() -> ref.replace(next)).hasMessageContaining("has no index on id");
    assertThatThrownBy(() -> ref.replace(eddy.open(Trades.file())))
        .isInstanceOf(BadQueryException.class)
        .hasMessageContaining("it has no column version, where an open query expects");
    assertThat(versions(cursor.execute())).containsExactly(1L);
    ref.replace(next.index("id"));
    assertThat(versions(cursor.execute())).containsExactly(2L);
    ref.replace(ref.current().withoutRows(RoaringBitmap.bitmapOf(9)));
    assertThat(Trades.rowsOf(cursor.execute())).containsExactly(-1L);
  }

  @Test
  void swapsLeaveNoMemoryBehind() {
    TableRef ref = new TableRef(Ticks.open(eddy, 1));
    Cursor cursor = ref.select("version").where("symbol = ? AND name LIKE ?").prepare().cursor();
    cursor.setString(0, "SYM4").setString(1, "u-1%");
    Set<Long> used = new HashSet<>();
    for (int swap = 0; swap < 20; swap++) {
      ref.replace(Ticks.open(eddy, 2));
      assertThat(versions(cursor.execute())).containsExactly(2L);
      used.add(eddy.memoryUsed());
    }
    assertThat(used).hasSize(1);
  }
}

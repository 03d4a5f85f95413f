package dev.eddy.chronicle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyIoException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesStore;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BytesFilesTest {
  @AutoClose final Eddy eddy = Eddy.builder().cacheLimit(0).build();
  @TempDir Path folder;

  /// Returns the number of reads.
  private static long checkRows(Table table) {
    try (Cursor cursor = table.select("id", "hash").prepare().cursor()) {
      int next = 0;
      for (cursor.execute(); cursor.next(); ) {
        for (int row = 0; row < cursor.batch().rowCount(); row++, next++) {
          assertThat(cursor.batch().strings(0).getString(row)).isEqualTo(Users.id(next));
          assertThat(cursor.batch().longs(1).get(row)).isEqualTo(Users.hash(next));
        }
      }
      assertThat(next).isEqualTo(Users.ROWS);
      return cursor.stats().reads();
    }
  }

  @ParameterizedTest
  @EnumSource
  void writesTheSameBytesAsToAFile(Kind kind) throws IOException {
    Path file = folder.resolve("users.vortex");
    try (TableWriter writer = eddy.write(file, Users.SCHEMA).open()) {
      Users.addRows(writer);
      writer.commit();
    }
    Bytes<?> bytes = kind.create(folder);
    Users.write(eddy, bytes);
    assertThat(Kind.contents(bytes))
        .hasSizeGreaterThan(128 << 10)
        .isEqualTo(Files.readAllBytes(file));
    bytes.releaseLast();
  }

  @ParameterizedTest
  @EnumSource
  void aTableOutlivesItsBytesGrowingAndBeingReleasedAndServesAnyThread(Kind kind) {
    Bytes<?> bytes = kind.create(folder);
    bytes.append("odd");
    Users.write(eddy, bytes);
    bytes.readSkip(3);
    Table table = BytesFiles.open(eddy, bytes);
    BytesStore<?, ?> store = bytes.bytesStore();
    assertThat(bytes.readPosition()).isEqualTo(3);
    bytes.write(new byte[2 << 20]);
    bytes.releaseLast();
    long reads = CompletableFuture.supplyAsync(() -> checkRows(table)).join();
    assertThat(reads == 0).isEqualTo(kind.isReadInPlace());
    CompletableFuture.runAsync(table::close).join();
    if (kind.isReadInPlace()) {
      assertThat(store.refCount()).isZero();
    }
  }

  @Test
  void opensABareStore() {
    Bytes<?> bytes = Kind.ARRAY.create(folder);
    Users.write(eddy, bytes);
    checkRows(BytesFiles.open(eddy, BytesStore.wrap(bytes.toByteArray())));
    BytesStore<?, ?> store = BytesStore.nativeStoreFrom(bytes.toByteArray());
    try (Table table = BytesFiles.open(eddy, store)) {
      checkRows(table);
    }
    store.releaseLast();
  }

  @ParameterizedTest
  @EnumSource
  void whatIsNotAFileIsRefusedAndNotKept(Kind kind) {
    Bytes<?> bytes = kind.create(folder);
    assertThatThrownBy(() -> BytesFiles.open(eddy, bytes)).isInstanceOf(CorruptFileException.class);
    bytes.append("These are not the bytes of a Vortex file.");
    int references = bytes.bytesStore().refCount();
    assertThatThrownBy(() -> BytesFiles.open(eddy, bytes))
        .isInstanceOf(CorruptFileException.class)
        .hasMessageContaining("Chronicle Bytes");
    eddy.close();
    assertThatThrownBy(() -> BytesFiles.open(eddy, bytes)).hasMessage("the engine is closed");
    assertThat(bytes.bytesStore().refCount()).isEqualTo(references);
    bytes.releaseLast();
  }

  @ParameterizedTest
  @EnumSource
  void aFileThatDoesNotFitLeavesNothing(Kind kind) {
    Bytes<?> bytes = kind.create(folder);
    bytes.append("kept").writeLimit(150_000);
    assertThatThrownBy(() -> Users.write(eddy, bytes))
        .isInstanceOf(EddyIoException.class)
        .hasMessageContaining("write limit of 150000");
    assertThat(Kind.contents(bytes)).asString().isEqualTo("kept");
    bytes.releaseLast();
  }
}

package dev.eddy.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.ChunkView;
import dev.eddy.memory.vector.Vector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ArrowCursorTest {
  private static final int ROWS = 100_000;

  /// The rows of [#write], as DuckDB makes them.
  private static final String EXPECTED =
      """
      SELECT i AS id, CASE WHEN i % 7 > 0 THEN i / 4 END AS score, ((i - 500) * 0.01)::DECIMAL(15,2) AS price,
        'a name that is not inline ' || (i * 7919 % 100003) AS name, 'a long and common city ' || i % 5 AS city,
        make_timestamp(i * 1000) AS ts, range(i, i + i % 3) AS tags
      FROM range(100000) t(i)
      """;

  private final BufferAllocator allocator = new RootAllocator();
  private final Eddy eddy = Eddy.builder().cacheLimit(0).build();
  private Table table;
  private Connection duck;

  @BeforeEach
  void open() throws SQLException {
    table = eddy.open(MemorySegment.ofArray(write()));
    duck = DriverManager.getConnection("jdbc:duckdb:");
    try (Statement statement = duck.createStatement()) {
      statement.execute("SET autoinstall_known_extensions = false; SET threads = 2");
      statement.execute("CREATE TABLE expected AS " + EXPECTED);
    }
  }

  @AfterEach
  void nothingHasLeaked() throws SQLException {
    duck.close();
    table.close();
    assertThat(eddy.memoryUsed()).isZero();
    assertThat(allocator.getAllocatedMemory()).isZero();
    eddy.close();
    allocator.close();
  }

  private byte[] write() {
    Schema schema =
        Schema.builder()
            .add("id", DataType.i64())
            .add("score", DataType.f64().nullable())
            .add("price", DataType.decimal(15, 2))
            .add("name", DataType.utf8())
            .add("city", DataType.utf8())
            .add("ts", DataType.timestamp(TimeUnit.MILLISECONDS))
            .add("tags", DataType.list(DataType.i64()))
            .build();
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (TableWriter writer = eddy.write(Channels.newChannel(file), schema).open()) {
      for (long i = 0; i < ROWS; i++) {
        writer.setLong(0, i).setDecimal(2, i - 500, 2).setTimestamp(5, i, TimeUnit.MILLISECONDS);
        writer.setString(3, "a name that is not inline " + i * 7919 % 100_003);
        writer.setString(4, "a long and common city " + i % 5);
        (i % 7 > 0 ? writer.setDouble(1, (double) i / 4) : writer.setNull(1)).beginList(6);
        for (int tag = 0; tag < i % 3; tag++) {
          writer.setLong(tag, i + tag);
        }
        writer.endList().endRow();
      }
      writer.commit();
    }
    return file.toByteArray();
  }

  /// Runs SQL in which `eddy` is the cursor, and returns the first column.
  private List<Object> ask(ArrowCursor reader, String sql) throws SQLException {
    try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator);
        Statement statement = duck.createStatement()) {
      reader.exportTo(stream);
      ((DuckDBConnection) duck).registerArrowStream("eddy", stream);
      try (ResultSet rows = statement.executeQuery(sql)) {
        List<Object> values = new ArrayList<>();
        while (rows.next()) {
          values.add(rows.getObject(1));
        }
        return values;
      } finally {
        try (Statement drop = duck.createStatement()) {
          drop.execute("DROP VIEW eddy");
        }
      }
    }
  }

  private static String agreeing(String filter) {
    return "SELECT count(*) FROM eddy a POSITIONAL JOIN (FROM expected WHERE %s) b WHERE a IS NOT DISTINCT FROM b"
        .formatted(filter);
  }

  @Test
  void duckDbQueriesTheStream() throws SQLException {
    Cursor all = table.select().prepare().cursor();
    assertThat(ask(ArrowCursor.of(all.execute(), allocator), agreeing("true")))
        .containsExactly((long) ROWS);
    assertThat(ask(ArrowCursor.withoutViews(all.execute(), allocator), agreeing("true")))
        .containsExactly((long) ROWS);
    Cursor some = table.select().where("id % 4 = 2").prepare().cursor().execute();
    assertThat(ask(ArrowCursor.of(some, allocator), agreeing("id % 4 = 2")))
        .containsExactly(ROWS / 4L);
    assertThat(ask(ArrowCursor.of(all.execute(), allocator), "SELECT id FROM eddy LIMIT 2"))
        .containsExactly(0L, 1L);
  }

  @Test
  void aFailureReachesTheConsumer() {
    Cursor cursor = table.select("CAST(id AS SMALLINT) AS small").prepare().cursor().execute();
    assertThatThrownBy(() -> ask(ArrowCursor.of(cursor, allocator), "SELECT sum(small) FROM eddy"))
        .hasStackTraceContaining("BadQueryException");
  }

  private static long address(Span span) {
    return span.segment().address() + span.offset();
  }

  @Test
  void layoutsThatAgreeAreNotCopied() throws IOException {
    Cursor cursor = table.select("id", "score", "name", "city").prepare().cursor().execute();
    try (ArrowCursor reader = ArrowCursor.of(cursor, allocator)) {
      assertThat(reader.loadNextBatch()).isTrue();
      VectorSchemaRoot root = reader.getVectorSchemaRoot();
      for (int i = 0; i < 4; i++) {
        Vector own = ((ChunkView) cursor.batch()).chunk().column(i);
        assertThat(root.getVector(i).getDataBufferAddress()).isEqualTo(address(own.data()));
      }
      Vector names = ((ChunkView) cursor.batch()).chunk().column(2);
      assertThat(
              ((ViewVarCharVector) root.getVector(2)).getDataBuffers().getFirst().memoryAddress())
          .isEqualTo(address(names.buffer(0)));
    }
  }

  @Test
  void memoryDoesNotGrowWithTheRowsThatWereLetGo() throws IOException {
    List<Long> used = new ArrayList<>();
    Cursor cursor = table.select("id", "price").prepare().cursor();
    for (int run = 0; run < 5; run++) {
      try (ArrowCursor reader = ArrowCursor.of(cursor.execute(), allocator)) {
        while (reader.loadNextBatch()) {
          used.add(eddy.memoryUsed());
        }
      }
    }
    assertThat(used).hasSizeGreaterThan(100).allMatch(bytes -> bytes < 1 << 20);
  }

  @Test
  void anAllocatorThatIsFullLeaksNothing() throws IOException {
    try (BufferAllocator small = allocator.newChildAllocator("small", 0, 100_000);
        ArrowCursor reader = ArrowCursor.of(table.select().prepare().cursor().execute(), small)) {
      assertThatThrownBy(reader::loadNextBatch).isInstanceOf(OutOfMemoryException.class);
    }
  }

  @Test
  void aWriterTakesDuckDbsBatches() throws SQLException, IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    // An enum arrives as a dictionary, which is read value by value.
    for (String city : List.of("city", "city::ENUM('a long and common city 0')")) {
      file.reset();
      String sql = "SELECT * REPLACE (" + city + " AS city) FROM expected WHERE id % 5 = 0";
      try (Statement statement = duck.createStatement();
          ArrowReader reader =
              (ArrowReader)
                  ((DuckDBResultSet) statement.executeQuery(sql))
                      .arrowExportStream(allocator, 3000);
          TableWriter writer =
              eddy.write(Channels.newChannel(file), ArrowBatches.schemaOf(reader)).open()) {
        assertThat(ArrowBatches.append(writer, reader)).isEqualTo(ROWS / 5);
        writer.commit();
      }
      try (Table copy = eddy.open(MemorySegment.ofArray(file.toByteArray()))) {
        Cursor cursor = copy.select().prepare().cursor().execute();
        assertThat(ask(ArrowCursor.of(cursor, allocator), agreeing("id % 5 = 0")))
            .containsExactly(ROWS / 5L);
      }
    }
  }
}

package dev.eddy.fuzz.manual;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import com.sun.net.httpserver.HttpServer;
import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.arrow.ArrowCursor;
import dev.eddy.chronicle.BytesAppender;
import dev.eddy.chronicle.BytesBinder;
import dev.eddy.data.Batch;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.s3.S3Files;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Constructor;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesStore;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBConnection;

/// The variables and files that the manual's examples take for granted, made afresh for each.
public abstract class Surroundings {
  private static final Arena ARENA = Arena.global();

  protected static String site;
  protected static DuckDBConnection duckDb;
  protected static S3Files s3;

  protected final Eddy eddy = Eddy.create();
  protected final Path file = write("trades.vortex");
  protected final Path monday = write("ticks/day=2024-03-04/0.vortex");
  protected final Path tuesday = write("ticks/day=2024-03-05/0.vortex");
  protected final Path forJdbc = write("data/trades.vortex");
  protected final MeterRegistry registry = new SimpleMeterRegistry();
  protected final Path today = monday;
  protected final Path tomorrow = tuesday;
  protected final Path january = text("january.csv", "day,price\n31/01/2024,9.50\n");
  protected final Path february = text("february.csv", "day,price\n01/02/2024,-999\n");

  protected final Table trades = eddy.open(file);
  protected final Table quotes = eddy.open(file);
  protected final Table ticks = eddy.open(file);
  protected final Table table = eddy.open(file);
  protected final Table users = eddy.open(file).index("user_id");
  protected final Cursor cursor =
      users.select("age").lookup("user_id").prepare().cursor().addKey("u-4");
  protected final long now = 50;
  protected final float[] wanted = {42};
  protected final String token = "token";
  protected final ForkJoinPool forkJoinPool = ForkJoinPool.commonPool();
  protected final Runnable wakeEventLoop = () -> {};

  protected final BufferAllocator allocator = new RootAllocator();
  protected final ArrowReader reader =
      ArrowCursor.of(table.select().prepare().cursor().execute(), allocator);

  protected final Schema schema =
      Schema.builder()
          .add("symbol", DataType.utf8())
          .add("price", DataType.f64().nullable())
          .add("sizes", DataType.list(DataType.i32()))
          .build();
  protected final TableWriter writer = eddy.write(Path.of("written.vortex"), schema).open();
  protected final int rows = 1;
  protected final MemorySegment symbolOffsets = ARENA.allocateFrom(JAVA_INT, 0, 4);
  protected final MemorySegment symbolBytes = ARENA.allocateFrom("ACME");
  protected final MemorySegment prices = ARENA.allocateFrom(JAVA_DOUBLE, 9.5);
  protected final MemorySegment pricesPresent = ARENA.allocateFrom(JAVA_BYTE, (byte) 1);
  protected final MemorySegment sizeOffsets = ARENA.allocateFrom(JAVA_INT, 0, 2);
  protected final MemorySegment sizes = ARENA.allocateFrom(JAVA_INT, 100, 250);

  protected final BytesStore<?, ?> store = BytesStore.wrap(read(file));
  protected final Bytes<?> elastic = Bytes.allocateElasticDirect();
  protected final Bytes<?> request = Bytes.from("u-17");
  protected final Bytes<?> response = Bytes.allocateElasticDirect();
  protected final long offset = 0;
  protected final int length = 4;
  protected final BytesBinder binder = new BytesBinder();
  protected final BytesAppender appender = new BytesAppender();

  protected abstract void run() throws Exception;

  protected static void use(Batch batch) {
    System.out.println(batch.rowCount());
  }

  /// @param examples the names of subclasses
  public static void main(String[] examples) {
    int status = 0;
    try {
      serveTrades();
      fillBucket();
      duckDb = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:");
      for (String name : examples) {
        Constructor<?> constructor = Class.forName(name).getDeclaredConstructor();
        constructor.setAccessible(true);
        Surroundings example = (Surroundings) constructor.newInstance();
        example.run();
        example.eddy.close();
      }
    } catch (Exception | Error e) {
      e.printStackTrace(System.out);
      status = 1;
    }
    System.exit(status);
  }

  /// The environment names a server on the loopback interface.
  private static void fillBucket() {
    record Id(long id) {}
    s3 = S3Files.create();
    try (Eddy eddy = Eddy.create()) {
      for (String key : List.of("ticks/day=2024-03-04/0.vortex", "users/0.vortex")) {
        eddy.write(s3.sink("s3://market/" + key), Schema.of(Id.class)).writeAll(List.of(new Id(1)));
      }
    }
  }

  /// The file is small enough for every range to be all of it.
  private static void serveTrades() throws IOException {
    HttpServer server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    server.createContext(
        "/trades.vortex",
        exchange -> {
          byte[] bytes = read(Path.of("trades.vortex"));
          exchange
              .getResponseHeaders()
              .add("Content-Range", "bytes 0-" + (bytes.length - 1) + "/" + bytes.length);
          exchange.getResponseHeaders().add("ETag", "\"1\"");
          exchange.sendResponseHeaders(206, bytes.length);
          exchange.getResponseBody().write(bytes);
          exchange.close();
        });
    server.start();
    site = "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /// One table serves as trades, ticks and users.
  private Path write(String name) {
    Schema columns =
        Schema.builder()
            .add("id", DataType.i64())
            .add("symbol", DataType.utf8())
            .add("ts", DataType.timestamp(TimeUnit.NANOSECONDS))
            .add("price", DataType.f64())
            .add("size", DataType.i64())
            .add("user_id", DataType.utf8())
            .add("age", DataType.i32())
            .add("embedding", DataType.list(DataType.f32()))
            .build();
    try (TableWriter out = eddy.write(text(name, ""), columns).open()) {
      for (int row = 0; row < 100; row++) {
        out.setLong(0, row).setString(1, "ACME").setTimestamp(2, row, TimeUnit.NANOSECONDS);
        out.setDouble(3, 9.5).setLong(4, 10L * row).setString(5, "u-" + row).setLong(6, row);
        out.beginList(7).setDouble(0, row).endList().endRow();
      }
      out.commit();
    }
    return Path.of(name);
  }

  private static Path text(String name, String text) {
    try {
      Files.createDirectories(Path.of(name).toAbsolutePath().getParent());
      return Files.writeString(Path.of(name), text);
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }

  private static byte[] read(Path path) {
    try {
      return Files.readAllBytes(path);
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }
}

package dev.eddy.example;

import com.sun.management.ThreadMXBean;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.chronicle.BytesFiles;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.EddyException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Arrays;
import net.openhft.chronicle.bytes.Bytes;

/// Starts a [FeatureServer] on a file, or shows one at work on a made-up table.
public final class Main {
  private static final int USERS = 100_000;
  private static final int REQUESTS = 20_000;

  private Main() {}

  public static void main(String[] arguments) throws InterruptedException {
    if (arguments.length > 0 && (arguments.length < 3 || !arguments[0].matches("[0-9]{1,5}"))) {
      System.err.println("usage: examples/server/run [PORT FILE KEY [COLUMN...]]");
      System.exit(2);
    }
    try (Eddy eddy = Eddy.create()) {
      if (arguments.length == 0) {
        demonstrate(eddy);
        return;
      }
      String[] columns = Arrays.copyOfRange(arguments, 3, arguments.length);
      Query lookup = prepare(eddy.open(Path.of(arguments[1])), arguments[2], columns);
      FeatureServer server = new FeatureServer(lookup, Integer.parseInt(arguments[0]));
      System.out.println("Serving " + lookup.schema() + " on " + server.address());
      server.run();
    } catch (EddyException | IOException | IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }

  /// All that a service does before it takes traffic.
  private static Query prepare(Table table, String key, String... columns) {
    Query lookup = table.index(key).preload(columns).select(columns).lookup(key).prepare();
    lookup.warmUp();
    return lookup;
  }

  /// User `n` has the id `u-n`, and `n` visits.
  static Table users(Eddy eddy, int count) {
    Schema schema =
        Schema.builder()
            .add("id", DataType.utf8())
            .add("visits", DataType.i64())
            .add("score", DataType.f32())
            .build();
    Bytes<?> file = Bytes.allocateElasticDirect();
    try (TableWriter writer = BytesFiles.write(eddy, file, schema).open()) {
      for (int user = 0; user < count; user++) {
        writer.setString(0, "u-" + user).setLong(1, user).setDouble(2, user % 100 / 100.0).endRow();
      }
      writer.commit();
      return BytesFiles.open(eddy, file);
    } finally {
      file.releaseLast();
    }
  }

  private static void demonstrate(Eddy eddy) throws IOException, InterruptedException {
    FeatureServer server =
        new FeatureServer(prepare(users(eddy, USERS), "id", "visits", "score"), 0);
    Thread loop = Thread.ofPlatform().name("event-loop").start(server);
    try (FeatureClient client = new FeatureClient(server.address())) {
      String[] keys = {"u-17", "nobody", "u-4242"};
      Bytes<?> rows = client.lookUp(keys);
      for (String key : keys) {
        Object visits = rows.readByte() == 0 ? "null" : rows.readLong();
        Object score = rows.readByte() == 0 ? "null" : rows.readFloat();
        System.out.printf("%-8s visits %-6s score %s%n", key, visits, score);
      }
      for (int round = 0; round < 5; round++) {
        measure(client, loop);
      }
      System.out.println(eddy.stats());
    } finally {
      server.stop();
      loop.join();
    }
  }

  private static void measure(FeatureClient client, Thread loop) throws IOException {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long allocated = threads.getThreadAllocatedBytes(loop.threadId());
    long start = System.nanoTime();
    for (int request = 0; request < REQUESTS; request++) {
      client.lookUp("u-" + request * 7_919 % USERS);
    }
    System.out.printf(
        "%d requests: %.1f us a round trip, and %d heap bytes in the server's thread%n",
        REQUESTS,
        (System.nanoTime() - start) / 1e3 / REQUESTS,
        threads.getThreadAllocatedBytes(loop.threadId()) - allocated);
  }
}

package dev.eddy.bench.board;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.eddy.bench.ChildJvm;
import dev.eddy.bench.Contender;
import dev.eddy.bench.Remote;
import dev.eddy.bench.Warming;
import dev.eddy.bench.Workload;
import dev.eddy.bench.checksum.Tally;
import dev.eddy.bench.data.DataFolder;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// An engine in a JVM of its own, with this one's flags: one for the workload, or one for each
/// request.
public final class Solo implements Contender {
  private static final Duration WARM_UP = Duration.ofSeconds(1);

  private final List<String> command;
  private final @Nullable Remote kept;
  private long number;

  Solo(Engine engine, Workload workload, DataFolder data) throws IOException {
    List<String> flags = ManagementFactory.getRuntimeMXBean().getInputArguments();
    command =
        ChildJvm.command(flags, Solo.class, engine.name(), workload, data.folder(), data.scale());
    kept = engine.jvm().equals("fresh") ? new Remote(command) : null;
  }

  @Override
  public void draw(long number) {
    this.number = number;
  }

  @Override
  public void run(Tally tally) throws IOException {
    if (kept != null) {
      kept.ask(String.valueOf(number), tally);
      return;
    }
    try (Remote once = new Remote(command)) {
      once.ask(String.valueOf(number), tally);
    }
  }

  @Override
  public void close() throws IOException {
    if (kept != null) {
      kept.close();
    }
  }

  /// The child's side. See [Remote].
  public static void main(String[] arguments) throws IOException, SQLException {
    Engine engine = Engine.parse(arguments[0]);
    Workload workload = Scoreboard.workloads(List.of(arguments[1])).getFirst();
    DataFolder data = new DataFolder(Path.of(arguments[2]), Double.parseDouble(arguments[3]));
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    Tally tally = new Tally();
    long opening = System.nanoTime();
    try (Contender contender = engine.kind().prepare(workload, data, engine.setup())) {
      boolean isNew = engine.jvm().equals("new");
      long charged = isNew ? System.nanoTime() - opening : 0;
      if (!isNew) {
        AtomicLong number = new AtomicLong(1L << 50);
        Warming.run(WARM_UP, () -> serve(contender, number.getAndIncrement(), tally));
      }
      for (String line = requests.readLine(); line != null; line = requests.readLine()) {
        long nanos = charged + serve(contender, Long.parseLong(line), tally);
        System.out.println(nanos + " " + tally.rows() + " " + tally.checksum());
      }
    }
  }

  private static long serve(Contender contender, long number, Tally tally)
      throws IOException, SQLException {
    contender.draw(number);
    tally.reset();
    long start = System.nanoTime();
    contender.run(tally);
    return tally.nanosOr(System.nanoTime() - start);
  }
}

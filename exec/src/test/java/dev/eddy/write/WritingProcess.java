package dev.eddy.write;

import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.error.EddyException;
import dev.eddy.testkit.Jvm;
import java.io.IOException;
import java.nio.file.Path;

/// Writes orders over the file that it is given, in a JVM that a test may starve or kill.
final class WritingProcess {
  private WritingProcess() {}

  /// The arguments are the file, the number of rows, and whether it is compact.
  public static void main(String[] arguments) {
    long rows = Long.parseLong(arguments[1]);
    try (Eddy eddy = Eddy.create();
        TableWriter writer =
            eddy.write(Path.of(arguments[0]), Orders.SCHEMA)
                .compact(Boolean.parseBoolean(arguments[2]))
                .open()) {
      Orders.add(writer, 0, 60_000);
      System.out.println("writing");
      Orders.add(writer, 60_000, rows);
      writer.commit();
    } catch (EddyException e) {
      System.out.println(e);
    }
  }

  /// Starts it after the shell command `setUp`, with no zstd library on its class path.
  static Process start(String setUp, Path file, long rows, boolean compact) throws IOException {
    return Jvm.running(WritingProcess.class, file, rows, compact)
        .with("-Xmx32m", "-XX:-UsePerfData", "-XX:TieredStopAtLevel=1")
        .onClassPath(entry -> !entry.contains("aircompressor"))
        .after(setUp)
        .builder()
        .start();
  }
}

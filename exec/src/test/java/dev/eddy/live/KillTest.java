package dev.eddy.live;

import static dev.eddy.testkit.tables.Days.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Appender;
import dev.eddy.Durability;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.LiveTable;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.testkit.Jvm;
import java.io.BufferedReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// Kills a real writer, again and again. `-Deddy.kills` sets how often.
@Tag("slow")
@Timeout(1800)
class KillTest extends LiveTables {
  private static final int KEYS = 300;

  /// Commit `n` gives two keys the value `n`, and is announced once it has returned.
  static final class Writer {
    public static void main(String[] arguments) {
      Eddy eddy = Eddy.builder().simd(false).build();
      LiveTable table =
          Internals.tuned(
                  eddy.live(Path.of(arguments[0]), USERS)
                      .key("id")
                      .durability(Durability.valueOf(arguments[1])),
                  8000,
                  true)
              .open();
      Appender in = table.appender();
      for (long n = table.position() + 1; !System.out.checkError(); n++) {
        put(put(in, n % KEYS, n), KEYS + n * 7 % KEYS, n).commit(n);
        System.out.print(n + "\n");
      }
    }
  }

  @Test
  void nothingThatWasAcknowledgedIsLost() throws Exception {
    Random random = new Random(1);
    for (int kill = 0; kill < Integer.getInteger("eddy.kills", 200); kill++) {
      Process writer =
          Jvm.running(Writer.class, folder(), Durability.values()[kill % 2])
              .with("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
              .builder()
              .redirectErrorStream(false)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      long acknowledged;
      try (BufferedReader lines = writer.inputReader()) {
        acknowledged = Long.parseLong(lines.readLine());
        assertThatThrownBy(() -> users().open()).hasMessageContaining("another writer");
        for (int left = random.nextInt(1500); left > 0; left--) {
          acknowledged = Long.parseLong(lines.readLine());
        }
        try (Table beside = eddy.open(folder())) {
          check(beside.select("value"), acknowledged);
        }
        writer.toHandle().destroyForcibly();
        acknowledged = lines.lines().mapToLong(Long::parseLong).max().orElse(acknowledged);
      } finally {
        writer.destroyForcibly().waitFor();
      }
      try (Table left = eddy.open(folder())) {
        check(left.select("value"), acknowledged);
      }
    }
  }

  private static void check(Select values, long acknowledged) {
    List<Long> found = longs(values.orderBy("value"));
    long last = found.getLast();
    assertThat(last).isGreaterThanOrEqualTo(acknowledged);
    assertThat(found)
        .isEqualTo(
            LongStream.rangeClosed(Math.max(0, last - KEYS + 1), last)
                .flatMap(n -> LongStream.of(n, n))
                .boxed()
                .toList());
  }
}

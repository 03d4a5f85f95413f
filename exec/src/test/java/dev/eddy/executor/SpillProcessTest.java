package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.data.Batch;
import dev.eddy.error.EddyIoException;
import dev.eddy.executor.Numbers.Column;
import dev.eddy.testkit.Jvm;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/// Spills in a JVM with a 64 MB heap, which a test may starve of disk or kill.
@EnabledOnOs(OS.LINUX)
class SpillProcessTest {
  private static final long LIMIT = 16 << 20;
  private static final long ODD = 0x9E3779B97F4A7C15L;

  @TempDir Path data;
  @TempDir Path folder;

  /// The arguments are the file, the spill directory, and `sort`, `group` or `hang`.
  static final class Child {
    private Child() {}

    public static void main(String[] arguments) throws IOException {
      try (Eddy eddy =
          Eddy.builder().memoryLimit(LIMIT).spillDirectory(Path.of(arguments[1])).build()) {
        Table table = eddy.open(Path.of(arguments[0]));
        boolean groups = arguments[2].equals("group");
        Select select =
            groups
                ? table.select("key", "min(n)", "count(*)").groupBy("key")
                : table.select("key", "n").orderBy("key");
        Cursor cursor = select.prepare().cursor().execute();
        if (arguments[2].equals("hang")) {
          System.out.println(cursor.next());
          System.out.println(System.in.read());
        }
        try {
          long right = groups ? rightGroups(cursor) : rightRows(cursor);
          System.out.println(right + " " + cursor.stats().bytesSpilled() / LIMIT);
        } catch (EddyIoException e) {
          System.out.println(e.getMessage());
          System.out.println(Numbers.drain(cursor.execute(0, 1000)));
        }
      }
    }

    /// Each key comes twice, first at the row that it was made from.
    private static long rightGroups(Cursor cursor) {
      long next = 0;
      while (cursor.next()) {
        Batch batch = cursor.batch();
        for (int row = 0; row < batch.rowCount(); row++, next++) {
          if (batch.longs(0).get(row) != next * ODD
              || batch.longs(1).get(row) != next
              || batch.longs(2).get(row) != 2) {
            return next;
          }
        }
      }
      return next;
    }

    private static long rightRows(Cursor cursor) {
      long right = 0;
      long lastKey = Long.MIN_VALUE;
      long lastRow = -1;
      while (cursor.next()) {
        Batch batch = cursor.batch();
        for (int row = 0; row < batch.rowCount(); row++, right++) {
          long key = batch.longs(0).get(row);
          long n = batch.longs(1).get(row);
          boolean follows =
              right % 2 == 0 ? key > lastKey && key == n * ODD : key == lastKey && n > lastRow;
          if (!follows || batch.rowIndex(row) != n) {
            return right;
          }
          lastKey = key;
          lastRow = n;
        }
      }
      return right;
    }
  }

  private Path write(long keys) {
    Path file = data.resolve("keys.vortex");
    Column[] columns = {new Column("key", row -> row % keys * ODD), new Column("n", row -> row)};
    try (Eddy eddy = Eddy.create()) {
      Numbers.write(eddy.write(file, Numbers.schema(columns)).open(), 2 * keys, columns);
    }
    return file;
  }

  /// Starts it after the shell command `setUp`.
  private Process start(String setUp, Path file, String work) throws IOException {
    return Jvm.running(Child.class, file, folder, work)
        .with("-Xmx64m", "-XX:-UsePerfData")
        .after(setUp)
        .builder()
        .start();
  }

  private String outputOf(String setUp, Path file, String work) throws Exception {
    Process process = start(setUp, file, work);
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    assertThat(folder).isEmptyDirectory();
    return output.strip();
  }

  @Test
  @Tag("slow")
  void tenTimesTheMemoryLimit() throws Exception {
    long keys = 4_000_000;
    Path file = write(keys);
    for (String work : List.of("sort", "group")) {
      String[] words = outputOf("true", file, work).split(" ");
      assertThat(words[0]).as(work).isEqualTo(Long.toString(work.equals("sort") ? 2 * keys : keys));
      assertThat(Long.parseLong(words[1])).as("limits spilled").isGreaterThanOrEqualTo(10);
    }
  }

  /// A limit on the size of files makes the kernel cut a write short and refuse the next, as a full
  /// disk does.
  @Test
  void aFullDiskFailsOnlyThatExecution() throws Exception {
    assertThat(outputOf("ulimit -f 1000", write(400_000), "sort"))
        .startsWith("cannot write a spill file in " + folder + ": File too large. Make room there")
        .endsWith("\n1000");
  }

  @Test
  void theFileIsPrivateAndAKillLeavesNothing() throws Exception {
    Process process = start("umask 0", write(400_000), "hang");
    try {
      assertThat(process.inputReader().readLine()).isEqualTo("true");
      assertThat(spillFilesOf(process.toHandle(), folder))
          .singleElement()
          .satisfies(file -> {
            assertThat(Files.size(file)).isGreaterThan(LIMIT);
            assertThat(Files.getPosixFilePermissions(file))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
          });
    } finally {
      process.destroyForcibly().waitFor();
    }
    assertThat(folder).isEmptyDirectory();
  }

  static List<Path> spillFilesOf(ProcessHandle process, Path folder) throws IOException {
    List<Path> found = new ArrayList<>();
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + process.pid() + "/fd"))) {
      for (Path descriptor : descriptors.toList()) {
        try {
          if (Files.readSymbolicLink(descriptor).startsWith(folder.toRealPath())) {
            found.add(descriptor);
          }
        } catch (NoSuchFileException e) {
          // It has just been closed.
        }
      }
    }
    return found;
  }
}

package dev.eddy.chronicle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.testkit.GarbageMeter;
import dev.eddy.testkit.GarbageMeter.Run;
import dev.eddy.testkit.Jvm;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import net.openhft.chronicle.bytes.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Requests from each kind of bytes, on a table in the same kind, with results to a third. They run
/// in a JVM without C2, whose escape analysis could hide garbage.
class NoGarbageTest {
  /// Chronicle itself allocates whenever it moves to another chunk of a mapped file.
  private static final Set<Kind> KINDS = EnumSet.complementOf(EnumSet.of(Kind.MAPPED));

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void withNativeAccessAndWithout(boolean nativeAccess, @TempDir Path folder) throws Exception {
    List<String> flags =
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .filter(flag -> nativeAccess || !flag.startsWith("--enable-native-access"))
            .toList();
    String output =
        Jvm.running(NoGarbageTest.class, folder)
            .with(flags)
            .with("-XX:TieredStopAtLevel=1")
            .output();
    assertThat(output).doesNotContain("called by dev.eddy");
    assertThat(output.lines().filter(line -> !line.isEmpty() && !line.startsWith("WARNING")))
        .containsExactlyElementsOf(KINDS.stream().map(kind -> kind + " measured").toList());
  }

  @Test
  void analyticsAreNotOnTheClassPath() {
    assertThat(System.getProperty("java.class.path"))
        .contains("chronicle-core")
        .doesNotContain("analytics");
  }

  public static void main(String[] arguments) {
    Path folder = Path.of(arguments[0]);
    try (Eddy eddy = Eddy.builder().cacheLimit(0).build()) {
      for (Kind kind : KINDS) {
        Bytes<?> file = kind.create(folder);
        Users.write(eddy, file);
        Table table = BytesFiles.open(eddy, file).index("id");
        GarbageMeter meter = GarbageMeter.THIS_THREAD;
        meter.assertNoGarbage(
            "serving from " + kind,
            Run.MEDIUM,
            serving(table, kind.create(folder), kind.create(folder)));
        meter.assertNoGarbage("writing to " + kind, Run.MEDIUM, writing(kind.create(folder)));
        System.out.println(kind + " measured");
      }
    }
  }

  private static Runnable serving(Table table, Bytes<?> in, Bytes<?> out) {
    in.write(Users.id(12_345).getBytes(UTF_8));
    int length = (int) in.readRemaining();
    Cursor lookup = table.select().lookup("id").prepare().cursor();
    Cursor search = table.select().where("id = ?").prepare().cursor();
    BytesBinder binder = new BytesBinder();
    BytesAppender appender = new BytesAppender();
    Cursor[] cursors = {lookup, search};
    return () -> {
      out.clear();
      binder.addKey(binder.addKey(lookup.clearKeys(), in, 0, length), in, 1, 3);
      binder.setString(search, 0, in, 0, length);
      for (Cursor cursor : cursors) {
        for (cursor.execute(); cursor.next(); ) {
          appender.appendBytes(cursor.batch().strings(0), 0, out);
          appender.appendRow(cursor.batch(), 0, out);
          appender.appendBatch(cursor.batch(), out);
        }
      }
      if (out.writePosition() < 6 * length) {
        throw new AssertionError("the row was not found");
      }
    };
  }

  private static Runnable writing(Bytes<?> out) {
    BytesSink sink = new BytesSink(out);
    MemorySegment piece = Arena.global().allocate(40_000);
    return () -> {
      try (sink) {
        sink.write(piece);
      } catch (IOException e) {
        throw new AssertionError(e);
      }
    };
  }
}

package dev.eddy.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.testkit.Jvm;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/// A huge cell takes a small multiple of its size in heap.
class CsvHugeCellTest extends CsvFixture {
  private static final int CELL_BYTES = 50_000_000;

  @Test
  void fiftyMegabytesFitIn256() throws IOException, InterruptedException {
    Path file = save("t.csv", "id,s\n1,\"" + "ж, x\n".repeat(CELL_BYTES / 6) + "\"\n2,y\n");
    Jvm child = Jvm.running(Child.class, file).with("-Xmx256m", "-XX:+UseSerialGC");
    assertThat(child.output()).contains("length " + CELL_BYTES / 6 * 6);
  }

  static final class Child {
    private Child() {}

    public static void main(String[] args) {
      Path copy = Path.of(args[0] + ".vortex");
      try (Eddy eddy = Eddy.builder().simd(false).ioUring(false).memoryLimit(1L << 30).build();
          CsvInput input = CsvInput.open(Path.of(args[0]));
          TableWriter writer = eddy.write(copy, input.schema()).open()) {
        input.copyTo(writer, _ -> {});
        writer.commit();
        Cursor cursor = eddy.open(copy).select("s").prepare().cursor().execute();
        cursor.next();
        System.out.println("length " + cursor.batch().column(0).asBinaries().length(0));
      }
    }
  }
}

package dev.eddy.arrow;

import static java.nio.file.StandardOpenOption.WRITE;

import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.testkit.write.RandomTable;
import dev.eddy.testkit.write.RoundTrip;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;

/// Random tables, written as Arrow files, come back with the same types and rows.
class ArrowFileProperties {
  @Property(seed = "1", tries = 20, shrinking = ShrinkingMode.OFF)
  void tablesComeBackTheSame(@ForAll long seed, @ForAll boolean maps) throws IOException {
    Random random = new Random(seed);
    RandomTable expected = maps ? RandomTable.ofMaps(random) : RandomTable.of(random);
    Path original = Files.createTempFile("original", ".vortex");
    Path arrow = Files.createTempFile("written", ".arrow");
    Path copy = Files.createTempFile("copy", ".vortex");
    try (Eddy eddy = Eddy.builder().simd(false).build()) {
      RoundTrip.write(eddy, expected, original, null, random);
      try (FileChannel out = FileChannel.open(arrow, WRITE)) {
        ArrowOutput.write(eddy.open(original).select().prepare().cursor().execute(), out);
      }
      try (ArrowInput input = ArrowInput.open(arrow);
          TableWriter writer = eddy.write(copy, input.schema()).open()) {
        input.copyTo(writer, _ -> {});
        writer.commit();
      }
      RoundTrip.checkRows(eddy, copy, expected);
    } finally {
      Files.delete(original);
      Files.delete(arrow);
      Files.delete(copy);
    }
  }

  @Tag("slow")
  @Property(seed = "2", tries = 200, shrinking = ShrinkingMode.OFF)
  void atLength(@ForAll long seed, @ForAll boolean maps) throws IOException {
    tablesComeBackTheSame(seed, maps);
  }
}

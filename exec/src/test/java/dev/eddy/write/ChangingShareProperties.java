package dev.eddy.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.testkit.write.RandomTable;
import dev.eddy.testkit.write.RoundTrip;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/// Rows of every type survive being flushed at any moment, by their own thread or by another.
class ChangingShareProperties {
  private static final Schema OTHER = Schema.builder().add("id", DataType.i64()).build();

  /// Opens `count` writers and closes them again, until `done`. The shares fall and rise each time.
  private static void crowd(Eddy eddy, int count, AtomicBoolean done) {
    while (!done.get()) {
      List<TableWriter> others = new ArrayList<>();
      while (others.size() < count) {
        others.add(eddy.write(Channels.newChannel(OutputStream.nullOutputStream()), OTHER).open());
      }
      others.forEach(TableWriter::close);
    }
  }

  @Property(tries = 30, shrinking = ShrinkingMode.OFF)
  void aFileHoldsItsRowsWhileOtherWritersComeAndGo(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    RandomTable rows = random.nextInt(5) == 0 ? RandomTable.ofMaps(random) : RandomTable.of(random);
    int others = 1 + random.nextInt(300);
    Path file = Files.createTempFile("shared", ".vortex");
    AtomicBoolean done = new AtomicBoolean();
    try (Eddy eddy =
        Eddy.builder().memoryLimit(64 << 20).parallelism(1 + random.nextInt(3)).build()) {
      CompletableFuture<Void> crowd = CompletableFuture.runAsync(() -> crowd(eddy, others, done));
      try {
        RoundTrip.write(eddy, rows, file, null, random);
      } finally {
        done.set(true);
        crowd.join();
      }
      assertThat(eddy.stats().writerBytes()).isZero();
      RoundTrip.checkRows(eddy, file, rows);
    } finally {
      Files.delete(file);
    }
  }
}

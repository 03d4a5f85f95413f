package dev.eddy.fuzz.write;

import dev.eddy.Eddy;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.fuzz.compat.Python;
import dev.eddy.testkit.write.RandomTable;
import dev.eddy.testkit.write.RoundTrip;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/// Eddy writes random tables of maps, the newest release of Vortex reads each and writes it afresh,
/// and Eddy must find the same rows in that. Only `bin/exchange` runs it, having installed the
/// release.
class LiveRoundTrips {
  private static final int TABLES = Integer.getInteger("eddy.tables", 40);

  @Test
  void mapsComeBackFromTheNewestRelease(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path work)
      throws IOException, InterruptedException {
    List<RandomTable> tables = new ArrayList<>();
    List<String> files = new ArrayList<>();
    try (Eddy eddy = Eddy.create()) {
      for (int seed = 0; seed < TABLES; seed++) {
        Random random = new Random(seed);
        tables.add(RandomTable.ofMaps(random));
        Scheme forced = seed % 2 == 0 ? null : Scheme.values()[seed / 2 % Scheme.values().length];
        Path ours = work.resolve(seed + "-eddy.vortex");
        RoundTrip.write(eddy, tables.getLast(), ours, forced, random);
        files.addAll(List.of(ours.toString(), work.resolve(seed + ".vortex").toString()));
      }
      Python.run(Python.NEWEST, "recompress.py", files);
      for (int seed = 0; seed < TABLES; seed++) {
        RoundTrip.checkRows(eddy, work.resolve(seed + ".vortex"), tables.get(seed));
      }
    }
  }
}

package dev.eddy.bench;

import dev.eddy.Eddy;
import dev.eddy.bench.checksum.Tally;
import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/// One engine, ready for one workload: it has done what a service would do before traffic. One
/// thread at a time.
public interface Contender extends AutoCloseable {
  /// Chooses the next request, which follows from its number alone. This is not timed.
  default void draw(long number) throws IOException {}

  /// Adds every value of the answer to the tally. A float counts as its bits, and a null as 0.
  void run(Tally tally) throws IOException, SQLException;

  /// The engine whose reads and allocations are counted, if it is Eddy.
  default @Nullable Eddy eddy() {
    return null;
  }

  @Override
  default void close() throws IOException, SQLException {}
}

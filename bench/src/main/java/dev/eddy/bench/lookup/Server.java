package dev.eddy.bench.lookup;

import dev.eddy.bench.checksum.Tally;
import java.io.IOException;
import java.sql.SQLException;

/// One engine, ready for one kind of lookup. One thread at a time.
interface Server extends AutoCloseable {
  /// Adds every value of the answer to the tally. A float counts as its bits, and a null as 0.
  void answer(Request request, Tally tally) throws IOException, SQLException;

  @Override
  default void close() throws SQLException {}
}

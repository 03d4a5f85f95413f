package dev.eddy.bench.scan;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.bench.Contender;
import dev.eddy.bench.EddySetup;
import dev.eddy.bench.checksum.BatchSums;
import dev.eddy.bench.checksum.Tally;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/// Eddy, through its public API. Its cache is off, so every run reads the file, as a peer's does.
public final class EddyScan implements Contender {
  private final Arena arena = Arena.ofShared();
  private final Eddy eddy;
  private final Cursor cursor;
  private final BatchSums sums;
  private final boolean multiplies;

  public EddyScan(Scan scan, Path file, EddySetup setup) throws IOException {
    Scan.Cell cell = scan.cell();
    eddy = setup.build(Eddy.builder().splitRows(cell == null ? 0 : cell.splitRows()), file, 0);
    Query query = scan.on(scan.isInMemory() ? eddy.open(load(file)) : eddy.open(file)).prepare();
    setup.warmUp(query);
    cursor = query.cursor();
    sums = new BatchSums(query.schema());
    multiplies = scan.use() == Scan.Use.PRODUCTS;
  }

  private MemorySegment load(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file);
        Arena mapping = Arena.ofConfined()) {
      MemorySegment mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), mapping);
      return arena.allocate(channel.size(), 64).copyFrom(mapped);
    }
  }

  @Override
  public void run(Tally tally) {
    for (cursor.execute(); cursor.next(); ) {
      if (multiplies) {
        BatchSums.addProducts(cursor.batch(), tally);
      } else {
        sums.add(cursor.batch(), tally);
      }
    }
  }

  @Override
  public Eddy eddy() {
    return eddy;
  }

  @Override
  public void close() {
    eddy.close();
    arena.close();
  }
}

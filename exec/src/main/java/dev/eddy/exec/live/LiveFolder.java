package dev.eddy.exec.live;

import dev.eddy.exec.engine.Engine;
import dev.eddy.exec.engine.OpenTable;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.store.Store;
import dev.eddy.table.PartList;
import dev.eddy.table.live.LiveSummary;
import dev.eddy.table.rows.Endings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/// Reads the commits so far of a live table that anyone may be writing. It changes nothing in the
/// folder.
public final class LiveFolder {
  private LiveFolder() {}

  public static OpenTable open(Engine engine, Store store) {
    return read(engine, store, found -> found.generations.freeze());
  }

  /// Also lends each of its files to `visitor`.
  public static LiveSummary summarize(Engine engine, Store store, Consumer<VortexFile> visitor) {
    return read(
        engine,
        store,
        found -> {
          Generation now = found.generations.current();
          Endings endings = now.endings();
          PartList parts = now.snapshot().parts();
          List<Long> ended = new ArrayList<>();
          for (int i = 0; i < now.files().size(); i++) {
            visitor.accept(now.files().get(i).part.file());
            ended.add(
                endings == null
                    ? 0L
                    : endings.ended().count((int) parts.start(i), (int) parts.start(i + 1)));
          }
          long rows = now.snapshot().rowCount();
          return new LiveSummary(
              found.manifest, found.position, now.liveRows(rows), rows - now.tailStart(), ended);
        });
  }

  private static <T> T read(Engine engine, Store store, Function<Recovery, T> action) {
    try {
      Recovery found = Recovery.of(engine, store, UnaryOperator.identity(), 0);
      try {
        return action.apply(found);
      } finally {
        found.close();
      }
    } catch (IOException e) {
      throw LiveContext.failure("read", store, e);
    }
  }
}

package dev.eddy.exec.live;

import dev.eddy.memory.compute.VectorContext;
import dev.eddy.table.part.Derived;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// Writes the rows of some parts to new files, in bounded steps, so that those can take their
/// place. One thread at a time. After a failure it can only be closed.
abstract class PartRewrite implements AutoCloseable {
  final LiveContext table;
  final PartWriter output;
  final VectorContext workspace;
  final List<RewriteInput> inputs = new ArrayList<>();

  PartRewrite(LiveContext table, PartWriter output) {
    this.table = table;
    this.output = output;
    workspace = table.newWorkspace();
  }

  /// Opens its inputs. The caller holds a reference to the generation for this call.
  abstract void start(Generation generation);

  /// Returns false once the new files are complete.
  abstract boolean step();

  /// Shows the new files in place of the inputs. The caller holds the table's lock.
  final void publish(Generations generations) {
    Generation now = generations.current();
    List<LiveFile> files = output.files();
    generations.replace(
        inputs.stream().<Derived>flatMap(input -> input.parts().stream()).toList(),
        files,
        next -> {
          long[] starts = new long[files.size()];
          for (int i = 1; i < starts.length; i++) {
            starts[i] = starts[i - 1] + files.get(i - 1).entry.rowCount();
          }
          long[] places = files.stream().mapToLong(next::startOf).toArray();
          for (RewriteInput input : inputs) {
            input.carry(
                now,
                next,
                row -> {
                  int found = Arrays.binarySearch(starts, row);
                  int file = found >= 0 ? found : -found - 2;
                  return places[file] + row - starts[file];
                });
          }
        });
  }

  @Override
  public void close() {
    try (output) {
      inputs.forEach(RewriteInput::close);
      workspace.scratch().release();
    }
  }
}

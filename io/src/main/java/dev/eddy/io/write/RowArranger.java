package dev.eddy.io.write;

import dev.eddy.io.write.file.FileWriter;
import dev.eddy.memory.vector.Vector;

/// Stands between a writer's rows and its file, to sort them and to index them. It is called under
/// the lock of the writer's input.
public interface RowArranger {
  /// Passes rows on as they come.
  RowArranger NONE =
      new RowArranger() {
        @Override
        public void append(Vector columns, int count, Output output) {
          output.append(columns, count);
        }

        @Override
        public void finish(Output output, FileWriter file) {}

        @Override
        public void close() {}
      };

  /// Takes the file's rows, in their final order.
  interface Output {
    /// Copies the first `count` rows of a struct of flat columns.
    void append(Vector columns, int count);
  }

  /// Borrows the first `count` rows of a struct of flat columns, for this call.
  void append(Vector columns, int count, Output output);

  /// Passes on the rows that it has kept, and then gives `file` its order and its indexes.
  void finish(Output output, FileWriter file);

  /// Frees all memory.
  void close();
}

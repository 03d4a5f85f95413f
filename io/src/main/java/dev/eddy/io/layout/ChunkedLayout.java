package dev.eddy.io.layout;

import dev.eddy.encodings.wire.Corrupt;

/// `vortex.chunked`: the rows of its children, one after another.
public final class ChunkedLayout extends Layout {
  private final Layout[] chunks;
  private final long[] starts;

  ChunkedLayout(LayoutNode node) {
    super(node);
    chunks = new Layout[node.childCount()];
    starts = new long[chunks.length + 1];
    for (int i = 0; i < chunks.length; i++) {
      chunks[i] = node.child(i, type());
      starts[i + 1] = starts[i] + chunks[i].rowCount();
      Corrupt.unless(
          starts[i + 1] <= rowCount(), "the chunks of a column have more rows than it does");
    }
    Corrupt.unless(
        starts[chunks.length] == rowCount(), "the chunks of a column have fewer rows than it does");
  }

  public int chunkCount() {
    return chunks.length;
  }

  public Layout chunk(int index) {
    return chunks[index];
  }

  /// The first row of a chunk; one past the last chunk gives the row count.
  public long start(int index) {
    return starts[index];
  }

  /// The chunk that holds `row`, trying `guess` first.
  public int chunkOf(long row, int guess) {
    if (guess < chunks.length && starts[guess] <= row && row < starts[guess + 1]) {
      return guess;
    }
    int low = 0;
    int high = chunks.length - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (starts[middle + 1] <= row) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}

package dev.eddy.encodings.compress;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.encode.Candidate;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.encodings.zstd.Zstd;
import dev.eddy.memory.vector.Scratch;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What all the compressors of one column share. One thread at a time.
public final class CompressionContext {
  final boolean compact;
  final boolean quick;
  final @Nullable Scheme forced;
  private @Nullable Workspace workspace;
  private @Nullable CompressionTables tables;

  /// @param compact whether zstd may be chosen
  /// @param quick leaves out the schemes for numbers that are the slowest to write
  /// @param forced the scheme to start each cascade with wherever it can hold the values, for tests
  public CompressionContext(boolean compact, boolean quick, @Nullable Scheme forced) {
    this.quick = quick;
    this.compact = compact || forced == Scheme.ZSTD;
    this.forced = forced;
  }

  /// Loads the codecs that may be chosen into a workspace.
  ///
  /// @throws UnsupportedException if zstd is wanted and missing
  public void loadCodecs(Workspace w) {
    if (compact) {
      var _ = Zstd.of(w);
    }
  }

  /// Borrows what the next chunk is compressed with, until [#endLoan].
  public void borrow(Workspace workspace, CompressionTables tables) {
    this.workspace = workspace;
    this.tables = tables;
  }

  public void endLoan() {
    workspace = null;
    tables = null;
  }

  public Workspace workspace() {
    return requireNonNull(workspace);
  }

  public Scratch scratch() {
    return workspace().scratch();
  }

  CompressionTables tables() {
    return requireNonNull(tables);
  }

  /// Encodes with the cheapest candidate, and with the next ones too while a guess proves too low.
  /// The list holds [Scheme#PLAIN], which never declines.
  static Encoded choose(List<Candidate> candidates, @Nullable Scheme forced) {
    candidates.sort(Comparator.comparingDouble(c -> c.scheme() == forced ? -1 : c.cost()));
    Encoded best = null;
    double bestCost = Double.POSITIVE_INFINITY;
    for (Candidate candidate : candidates) {
      if (bestCost <= 1.05 * candidate.cost()) {
        break;
      }
      Encoded encoded = candidate.encoder().get();
      if (encoded != null) {
        double cost =
            candidate.scheme() == forced ? 0 : encoded.byteSize() * candidate.scheme().weight;
        best = cost < bestCost ? encoded : best;
        bestCost = Math.min(cost, bestCost);
      }
    }
    return requireNonNull(best);
  }
}

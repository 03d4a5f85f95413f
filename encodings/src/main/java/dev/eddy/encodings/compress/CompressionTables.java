package dev.eddy.encodings.compress;

import dev.eddy.encodings.encode.Sample;
import dev.eddy.encodings.fsst.FsstTrainer;
import org.jspecify.annotations.Nullable;

/// The heap tables that compressing one chunk needs: about 1 MB once it has met text. They carry
/// nothing from one chunk to the next, so writers take turns with them. One thread at a time.
public final class CompressionTables {
  final Sample sample = new Sample();
  private @Nullable FsstTrainer trainer;

  FsstTrainer trainer() {
    if (trainer == null) {
      trainer = new FsstTrainer();
    }
    return trainer;
  }
}

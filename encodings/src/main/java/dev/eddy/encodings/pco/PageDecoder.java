package dev.eddy.encodings.pco;

import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;

/// Decodes pco pages in three passes: the latent streams, their delta encoding, then the mode that
/// joins them. Tables and streams live in scratch memory. One thread at a time.
///
/// The format is that of `docs/format.md` in <https://github.com/pcodec/pcodec>.
final class PageDecoder {
  private final Bits in = new Bits();
  private final Mode mode = new Mode();
  private final Delta delta = new Delta();
  private final Latents lookbacks = new Latents();
  private final Latents primary = new Latents();
  private final Latents secondary = new Latents();

  /// Fills `out` with the numbers of `page`, a page of the chunk that `chunk` describes.
  void decode(Type type, Span chunk, Span page, Span out, Scratch scratch) {
    int count = (int) (out.length() / type.width());
    readChunk(type, chunk, scratch);
    readStreams(page, count, scratch);
    delta.undo(primary, lookbacks, count);
    if (mode.hasSecondary() && delta.coversSecondary()) {
      delta.undo(secondary, lookbacks, count);
    }
    mode.join(primary.values(), secondary.values(), count, out);
  }

  private void readChunk(Type type, Span chunk, Scratch scratch) {
    in.open(chunk, chunk.length());
    mode.read(in, type, scratch);
    delta.read(in);
    if (delta.hasLookbacks()) {
      lookbacks.readBins(in, Integer.SIZE, scratch);
    }
    primary.readBins(in, mode.primaryBits(), scratch);
    if (mode.hasSecondary()) {
      secondary.readBins(in, 8 * type.width(), scratch);
    }
    in.align();
  }

  private void readStreams(Span page, int count, Scratch scratch) {
    // With room to overrun, the inner loops test the position only once for each batch.
    Span padded = scratch.allocate(page.length() + Latents.MAX_BATCH_BYTES);
    padded.copyFrom(0, page, 0, page.length());
    in.open(padded, page.length());
    if (delta.hasLookbacks()) {
      lookbacks.startPage(in, 0, Math.max(count - delta.seeds(), 0), scratch);
    }
    primary.startPage(in, delta.seeds(), count, scratch);
    if (mode.hasSecondary()) {
      secondary.startPage(in, delta.coversSecondary() ? delta.seeds() : 0, count, scratch);
    }
    in.align();
    for (long done = 0; done < count; done += Latents.BATCH) {
      if (delta.hasLookbacks()) {
        lookbacks.readBatch(in);
      }
      primary.readBatch(in);
      if (mode.hasSecondary()) {
        secondary.readBatch(in);
      }
    }
    in.align();
  }
}

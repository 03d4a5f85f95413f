package dev.eddy.encodings.encode;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.vector.Scratch;

/// How an encoder has its integer and float children compressed, without knowing the other
/// encodings. Each instance is one level of the cascade, and no scheme appears below itself.
public interface Cascade {
  Workspace workspace();

  Scratch scratch();

  /// The next level, in which these schemes are not tried either.
  Cascade without(Scheme... schemes);

  /// The next level, for positions and offsets: plain, a sequence, or packed with no patches.
  Cascade direct();

  boolean allowsPatches();

  /// Encodes with the best scheme that this level allows. The result borrows scratch memory.
  Encoded compress(Numbers numbers);
}

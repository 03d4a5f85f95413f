package dev.eddy.encodings.predicate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Vector;

/// Passes the dictionary codes whose bit is set in a borrowed mask.
final class CodeSet extends Predicate {
  private Mask members = new Mask();

  CodeSet set(Mask members) {
    this.members = members;
    return this;
  }

  @Override
  protected void testValid(Vector codes, Mask mask, Workspace w) {
    w.kernels().matchSet(codes.type().width(), codes.data(), members, mask, w.scratch());
  }

  @Override
  public Verdict prove(Vector min, Vector max, int zone) {
    return Verdict.SOME;
  }
}

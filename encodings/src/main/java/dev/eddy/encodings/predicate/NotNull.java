package dev.eddy.encodings.predicate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Vector;

/// Passes every value, of any type: it keeps exactly the rows that are not null.
public final class NotNull extends Predicate {
  @Override
  protected void testValid(Vector values, Mask mask, Workspace w) {}

  @Override
  public Verdict prove(Vector min, Vector max, int zone) {
    return Verdict.ALL;
  }
}

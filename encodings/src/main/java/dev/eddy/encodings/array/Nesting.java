package dev.eddy.encodings.array;

import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;

/// What lies above a node in an array's tree.
///
/// An encoding may ask a child several times for each request that it gets, so the time to read a
/// row is exponential in the length of a cascade. Writers stop after a few levels, and so must we.
///
/// @param levels all the nodes
/// @param cascade those that hold numbers, bools or strings
/// @param searches those whose child on this path is searched: run ends, or the rows of patches
public record Nesting(int levels, int cascade, int searches) {
  public static final Nesting NONE = new Nesting(0, 0, 0);

  /// Far above a few encodings for each level of the deepest type.
  public static final int MAX_LEVELS = 256;

  private static final int MAX_CASCADE = 12;
  private static final int MAX_SEARCHES = 3;

  public Nesting {
    check(levels, MAX_LEVELS, "encodings");
    check(cascade, MAX_CASCADE, "encodings of one value");
    check(searches, MAX_SEARCHES, "searches for run ends or patches");
  }

  private static void check(int count, int limit, String what) {
    if (count > limit) {
      throw new LimitReachedException("an array nests more than " + limit + " " + what);
    }
  }

  /// That of a child of a node of `type`.
  public Nesting within(Type type, boolean searched) {
    boolean flat = type.width() > 0 || type.shape() == Shape.BITS;
    return new Nesting(levels + 1, cascade + (flat ? 1 : 0), searches + (searched ? 1 : 0));
  }
}

package dev.eddy.encodings.predicate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Vector;

/// Passes the text that matches a LIKE or ILIKE pattern, or the text that does not.
///
/// Matching takes time in proportion to the text, whatever the pattern. Simple patterns are also
/// offered as a byte automaton, for encodings that can run one without decoding.
public final class Like extends RowPredicate {
  private static final int MAX_STATES = 64;

  /// Sieving so many views costs about as much as matching one string.
  private static final int ROWS_PER_TEST = 8;

  private final LikePattern pattern;
  private final GrowableBuffer lowered;
  private final ViewSieve sieve = new ViewSieve();
  private boolean ignoreCase;
  private boolean empty = true;
  private long version;

  /// The version that the sieve was set for.
  private long sieveVersion = -1;

  public Like(MemoryAccount memory) {
    pattern = new LikePattern(memory);
    lowered = new GrowableBuffer(memory);
  }

  /// Compiles the `length` bytes of UTF-8 at `at`, which need not be kept.
  ///
  /// @param escape an ASCII character, or -1 for none
  /// @throws BadQueryException if the pattern ends with its escape
  public void set(Span bytes, long at, int length, int escape, boolean ignoreCase) {
    setEmpty();
    pattern.compile(bytes, at, length, escape, ignoreCase);
    this.ignoreCase = ignoreCase;
    empty = false;
  }

  @Override
  public void setEmpty() {
    version++;
    empty = true;
    negated = false;
  }

  /// A number that changes whenever the pattern does.
  public long version() {
    return version;
  }

  /// Whether a row that is not null matches the pattern, whatever the negation.
  @Override
  public boolean matches(Vector values, int row) {
    if (empty) {
      return false;
    }
    Span text = values.byteSpan(row);
    long at = values.byteOffset(row);
    int length = values.byteLength(row);
    if (!ignoreCase) {
      return pattern.matches(text, at, at + length);
    }
    Span lower = lowered.reserve(LetterCase.room(length));
    return pattern.matches(lower, 0, LetterCase.LOWER.copy(text, at, length, lower, 0));
  }

  @Override
  protected void testValid(Vector values, Mask mask, Workspace w) {
    if (empty || mask.count() < mask.length() / ROWS_PER_TEST) {
      super.testValid(values, mask, w);
      return;
    }
    if (sieveVersion != version) {
      sieve.set(pattern, ignoreCase);
      sieveVersion = version;
    }
    long[] views = w.scratch().heapBlocks().longs;
    for (int index = 0, words = mask.wordCount(); index < words; index++) {
      int count = Math.min(64, mask.length() - 64 * index);
      values.data().copyTo(16L * 64 * index, views, 2 * count);
      long word = mask.word(index);
      long matching = matching(values, 64 * index, word & sieve.candidates(views, count));
      mask.setWord(index, negated ? word & ~matching : matching);
    }
  }

  @Override
  Verdict proveMatch(Vector min, Vector max, int zone) {
    if (empty) {
      return Verdict.NONE;
    }
    int length = pattern.prefixLength();
    if (ignoreCase && length > 0) {
      return Verdict.SOME;
    }
    int low = compareStart(min, zone, length);
    int high = compareStart(max, zone, length);
    if (low > 0 || high < 0) {
      return Verdict.NONE;
    }
    return low == 0 && high == 0 && pattern.isPrefixOnly() ? Verdict.ALL : Verdict.SOME;
  }

  /// Orders the first `length` bytes of a value against those of the pattern.
  private int compareStart(Vector values, int row, int length) {
    return Span.compare(
        values.byteSpan(row),
        values.byteOffset(row),
        Math.min(length, values.byteLength(row)),
        pattern.items(),
        0,
        length);
  }

  /// The number of states of the byte automaton, at most 64, or 0 if there is none. State 0 is the
  /// start.
  public int stateCount() {
    // One state for each number of bytes matched, and one for failure.
    int count = pattern.itemCount() + 2;
    return empty || ignoreCase || pattern.hasAny() || count > MAX_STATES ? 0 : count;
  }

  /// For a pattern with an automaton that starts with `%`, the number of its other bytes; else 0.
  /// Every match then passes through the states up to that number.
  public int floatingBytes() {
    return stateCount() > 0 && pattern.prefixLength() == 0 ? pattern.itemCount() : 0;
  }

  /// For a pattern with [#floatingBytes], the number of them before its next `%`: its *needle*.
  public int needleBytes() {
    return pattern.runEnd(1);
  }

  public int needleByte(int index) {
    return pattern.item(index) & 0xFF;
  }

  /// Where the needle's first `bytes` end on their first occurrence in `[from, to)`, or -1.
  public long findNeedle(int bytes, Span text, long from, long to) {
    return pattern.search(0, bytes, text, from, to);
  }

  public int next(int state, int unsignedByte) {
    int next = state == failed() ? LikePattern.FAIL : pattern.step(state, (byte) unsignedByte);
    return next == LikePattern.FAIL ? failed() : next;
  }

  /// Whether a value that ends in this state passes.
  public boolean accepts(int state) {
    return (state == pattern.itemCount()) != negated;
  }

  /// Whether no further byte can change the outcome.
  public boolean isSettled(int state) {
    return state == failed()
        || (state == pattern.itemCount() && pattern.fallback(state) == LikePattern.STAY);
  }

  private int failed() {
    return pattern.itemCount() + 1;
  }

  @Override
  public void release() {
    setEmpty();
    pattern.release();
    lowered.release();
  }
}

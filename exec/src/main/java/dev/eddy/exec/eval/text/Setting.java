package dev.eddy.exec.eval.text;

import dev.eddy.memory.vector.Vector;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A text operand that says how a function works, such as a format or a zone. It is read again only
/// when its text changes, and only that allocates.
public final class Setting<T> {
  private final Function<String, T> reader;
  private final Text text = new Text();
  private byte[] known = new byte[0];
  private @Nullable T value;

  /// Whether the operand is a constant that this batch has read, so that rows need no comparing.
  private boolean settled;

  /// @param reader throws a `BadQueryException` for text that means nothing
  public Setting(Function<String, T> reader) {
    this.reader = reader;
  }

  /// Call before each batch.
  public void start() {
    settled = false;
  }

  /// Has the text read again, even if it is the same.
  void forget() {
    value = null;
  }

  /// The meaning of a row of `values`, which may be compact.
  public T get(Vector values, int row) {
    if (value == null || !(settled || isKnown(text.wrap(values, row)))) {
      value = null;
      text.wrap(values, row);
      known = text.bytes().toArray(text.start(), text.byteLength());
      value = reader.apply(text.toString());
    }
    settled = values.length() == 1;
    return Objects.requireNonNull(value);
  }

  private boolean isKnown(Text other) {
    boolean same = other.byteLength() == known.length;
    for (int i = 0; same && i < known.length; i++) {
      same = other.bytes().getByte(other.start() + i) == known[i];
    }
    return same;
  }
}

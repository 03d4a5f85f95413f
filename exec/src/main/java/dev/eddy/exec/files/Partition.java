package dev.eddy.exec.files;

import dev.eddy.memory.BufferPool;
import dev.eddy.memory.Scratch;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.memory.vector.Views;
import dev.eddy.plan.expr.TemporalText;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The values that one key's folders give to a table's files, as a vector with a row for each file.
/// Immutable once filled; owns its memory until [#release].
public final class Partition {
  private static final String DATE = "[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}";
  private static final String TIMESTAMP = DATE + "[ T][0-9]{2}:[0-9]{2}:[0-9]{2}(\\.[0-9]{1,6})?";

  /// A type, and how its values are spelled. A number with a sign or zeros to lose stays text.
  private record Spelling(Type type, Pattern pattern) {}

  private static final List<Spelling> SPELLINGS =
      List.of(
          new Spelling(Type.I64, Pattern.compile("0|-?[1-9][0-9]{0,18}")),
          new Spelling(Type.DATE, Pattern.compile(DATE)),
          new Spelling(Type.timestamp(TimeUnit.MICROSECONDS, null), Pattern.compile(TIMESTAMP)),
          new Spelling(
              Type.timestamp(TimeUnit.MICROSECONDS, "UTC"),
              Pattern.compile(TIMESTAMP + "(Z|[+-][0-9]{2}(:[0-9]{2})?)")));

  private final BitSet given = new BitSet();
  private final VectorBuilder builder;
  private final Type type;
  private final Vector values;

  /// @param texts by file, for those that have such a folder
  Partition(Map<Integer, @Nullable String> texts, int fileCount, BufferPool pool) {
    texts.keySet().forEach(given::set);
    Type valueType = typeOf(texts.values().stream().filter(Objects::nonNull).distinct().toList());
    type = valueType.withNullability(texts.containsValue(null));
    builder = new VectorBuilder(pool, valueType.nullable());
    Scratch scratch = new Scratch(pool);
    try {
      for (int file = 0; file < fileCount; file++) {
        String text = texts.get(file);
        if (text == null) {
          builder.appendNulls(1);
        } else {
          builder.append(parse(text, scratch), 0, 1);
          scratch.reset();
        }
      }
      values = builder.vector();
    } catch (RuntimeException e) {
      builder.release();
      throw e;
    } finally {
      scratch.release();
    }
  }

  private static Type typeOf(List<String> texts) {
    for (Spelling spelling : texts.isEmpty() ? List.<Spelling>of() : SPELLINGS) {
      if (texts.stream()
          .allMatch(text ->
              spelling.pattern.matcher(text).matches()
                  && number(text, spelling.type).isPresent())) {
        return spelling.type;
      }
    }
    return Type.UTF8;
  }

  private static OptionalLong number(String text, Type type) {
    if (type.isInteger()) {
      BigInteger value = new BigInteger(text);
      return value.bitLength() < 64 ? OptionalLong.of(value.longValue()) : OptionalLong.empty();
    }
    TemporalText time = new TemporalText();
    if (!time.read(text, type)) {
      return OptionalLong.empty();
    }
    return OptionalLong.of(
        type.unit().convert(time.seconds(), TimeUnit.SECONDS)
            + type.unit().convert(time.nanos(), TimeUnit.NANOSECONDS));
  }

  private Vector parse(String text, Scratch scratch) {
    Vector one = scratch.fixed(type, 1);
    if (type.shape() == Shape.FIXED) {
      one.data().setAt(type.width(), 0, number(text, type).orElseThrow());
      return one;
    }
    byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
    Span bytes = scratch.allocate(utf8.length);
    bytes.copyFrom(0, utf8, 0, utf8.length);
    Views.set(one.data(), 0, bytes, 0, 0, utf8.length);
    return one.addBuffer(bytes);
  }

  /// Nullable if some folder says null.
  Type type() {
    return type;
  }

  /// Whether the file lies under a folder with this key.
  public boolean covers(int file) {
    return given.get(file);
  }

  /// Null for a file that is not covered. Threads share it, so it must not be changed.
  public Vector values() {
    return values;
  }

  void release() {
    builder.release();
  }
}

package dev.eddy.table.files;

import dev.eddy.error.BadQueryException;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.text.ExactText;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

  /// @param texts by file, for those that take their value from such a folder
  /// @param wanted the type that the key must have, or null to infer one
  /// @throws BadQueryException if a text is no value of that type
  Partition(
      String key,
      Map<Integer, @Nullable String> texts,
      @Nullable Type wanted,
      List<? extends TableFile> files,
      MemoryAccount memory) {
    texts.keySet().forEach(given::set);
    Scratch scratch = new Scratch(memory);
    try {
      Type valueType = wanted != null ? wanted : infer(texts.values(), scratch);
      type = texts.containsValue(null) ? valueType.nullable() : valueType;
      builder = new VectorBuilder(memory, valueType.nullable());
      try {
        for (int file = 0; file < files.size(); file++) {
          append(key, texts.get(file), files.get(file), scratch);
        }
        values = builder.vector();
      } catch (RuntimeException e) {
        builder.release();
        throw e;
      }
    } finally {
      scratch.release();
    }
  }

  private void append(String key, @Nullable String text, TableFile file, Scratch scratch) {
    if (text == null) {
      builder.appendNulls(1);
      return;
    }
    scratch.reset();
    Vector value = ExactText.read(text, type, scratch);
    if (value == null) {
      throw new BadQueryException(
          "column \"%s\" is %s, but \"%s\" in the folders of %s is not. %s"
              .formatted(key, TypeNames.of(type), text, file.name(), FolderRules.remedy(key)));
    }
    builder.append(value, 0, 1);
  }

  private static Type infer(Collection<@Nullable String> texts, Scratch scratch) {
    List<String> distinct = texts.stream().filter(Objects::nonNull).distinct().toList();
    for (Spelling spelling : distinct.isEmpty() ? List.<Spelling>of() : SPELLINGS) {
      if (distinct.stream().allMatch(text -> fits(text, spelling, scratch))) {
        return spelling.type;
      }
    }
    return Type.UTF8;
  }

  private static boolean fits(String text, Spelling spelling, Scratch scratch) {
    scratch.reset();
    return spelling.pattern.matcher(text).matches()
        && ExactText.read(text, spelling.type, scratch) != null;
  }

  /// Nullable if some folder says null.
  Type type() {
    return type;
  }

  /// Whether the file takes its value from a folder with this key.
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

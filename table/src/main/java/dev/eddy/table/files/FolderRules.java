package dev.eddy.table.files;

import dev.eddy.memory.text.ExactText;
import dev.eddy.memory.type.Type;
import java.util.HashMap;
import java.util.Map;

/// Whether `key=value` folders give columns, and the types declared for their keys.
public record FolderRules(boolean ignored, Map<String, Type> types) {
  public static final FolderRules INFERRED = new FolderRules(false, Map.of());
  public static final FolderRules IGNORED = new FolderRules(true, Map.of());

  public FolderRules withType(String key, Type type) {
    if (ignored) {
      throw new IllegalStateException("folders that are ignored have no types");
    }
    if (!ExactText.canRead(type)) {
      throw new IllegalArgumentException(type + " is not a type that a folder's name can hold");
    }
    Map<String, Type> more = new HashMap<>(types);
    more.put(key, type);
    return new FolderRules(false, Map.copyOf(more));
  }

  /// Ends a message about the type of a key.
  public static String remedy(String key) {
    return "Declare the type of \"%s\" with Partitioning.withType, or ignore folders with Partitioning.none (on the command line, --type %s=TYPE or --no-partitions)."
        .formatted(key, key);
  }
}

package dev.eddy.table.files;

import dev.eddy.data.DataType.Kind;
import dev.eddy.error.BadQueryException;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.table.part.StoredFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// The columns that folders give to a table's files. A file that stores a column of a key's name
/// takes nothing from that folder. Owns its partitions until [#release].
public final class FolderColumns {
  public final Map<String, Partition> partitions = new HashMap<>();

  /// The keys whose types were inferred, and so may change as folders are added.
  public final Set<String> inferred = new TreeSet<>();

  private final List<List<String>> keysByFile = new ArrayList<>();

  /// @throws BadQueryException if a declared key is in no folder, or a value does not fit its type
  public void read(
      List<? extends TableFile> listed,
      List<StoredFile> files,
      FolderRules rules,
      MemoryAccount memory) {
    Map<String, Map<Integer, @Nullable String>> texts = new HashMap<>();
    for (int i = 0; i < listed.size(); i++) {
      List<String> keys = new ArrayList<>();
      for (Map.Entry<String, @Nullable String> folder : listed.get(i).folders().entrySet()) {
        String key = folder.getKey();
        if (!rules.ignored() && storedType(files.get(i), key) == null) {
          texts.computeIfAbsent(key, _ -> new HashMap<>()).put(i, folder.getValue());
          keys.add(key);
        }
      }
      keysByFile.add(keys);
    }
    for (String key : rules.types().keySet()) {
      if (listed.stream().noneMatch(file -> file.folders().containsKey(key))) {
        throw new BadQueryException(
            "a type is declared for \"%s\", but no file lies under a folder %s=VALUE"
                .formatted(key, key));
      }
    }
    for (Map.Entry<String, Map<Integer, @Nullable String>> folder : texts.entrySet()) {
      String key = folder.getKey();
      Type type = rules.types().get(key);
      for (int i = 0; type == null && i < files.size(); i++) {
        type = storedType(files.get(i), key);
      }
      if (type == null) {
        inferred.add(key);
      }
      partitions.put(key, new Partition(key, folder.getValue(), type, listed, memory));
    }
  }

  /// Null if the file stores no values under that name.
  private static @Nullable Type storedType(StoredFile file, String name) {
    Fields columns = file.columns();
    int index = columns.indexOf(name);
    return index < 0 || columns.type(index).kind() == Kind.NULL ? null : columns.type(index);
  }

  /// The keys whose values a file takes from its folders.
  public List<String> keysOf(int file) {
    return keysByFile.get(file);
  }

  public void release() {
    partitions.values().forEach(Partition::release);
  }
}

package dev.eddy.testkit.model;

import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/// A model spread over files. Some are empty, some lack a column, and their folders add one.
///
/// @param files by their paths within the folder
public record Folder(Model model, Map<String, Specimen> files) {
  public static Folder of(Specimen.Recipe recipe, int count) {
    Random random = Specimen.seeded(recipe.seed() + count);
    Model whole = recipe.model();
    Fields fields = whole.fields();
    List<List<Object>> columns = new ArrayList<>();
    whole.columns().forEach(column -> columns.add(new ArrayList<>(column)));
    List<Object> parts = new ArrayList<>();
    Map<String, Specimen> files = new TreeMap<>();
    int[] ends = random.ints(count, 0, whole.rowCount() + 1).sorted().toArray();
    ends[count - 1] = whole.rowCount();
    for (int file = 0, from = 0; file < count; from = ends[file++]) {
      Model rows = whole.rows(from, ends[file]);
      if (file > 0 && fields.size() > 1 && random.nextInt(5) == 0) {
        int lacking = random.nextInt(1, fields.size());
        Collections.fill(columns.get(lacking).subList(from, ends[file]), null);
        rows = rows.without(lacking);
      }
      Long part = file > 0 && random.nextInt(8) == 0 ? null : (Long) random.nextLong(-1, 3);
      parts.addAll(Collections.nCopies(rows.rowCount(), part));
      files.put(
          "%02d/part=%s/rows.vortex"
              .formatted(file, part == null ? "__HIVE_DEFAULT_PARTITION__" : part),
          recipe.store(rows, random));
    }
    List<String> names = new ArrayList<>(fields.names());
    List<Type> types = new ArrayList<>(fields.types());
    names.add("part");
    types.add(Type.I64.nullable());
    columns.add(parts);
    return new Folder(new Model(new Fields(names, types), columns), files);
  }
}

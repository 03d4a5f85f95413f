package dev.eddy.parquet;

import dev.eddy.arrowschema.ArrowField;
import dev.eddy.arrowschema.ArrowSchema;
import dev.eddy.arrowschema.PandasColumns;
import dev.eddy.arrowschema.Storage;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What a file's writer says of a field in its metadata, where Parquet's own types cannot say it: a
/// zone, the unit of a duration, an extension type.
///
/// Programs copy metadata to files whose columns they have changed. So fields are found by name,
/// and a claim counts only if it suits what is stored.
final class Declared {
  private static final Declared NOTHING = new Declared(null, List.of());

  private final @Nullable Storage storage;
  private final List<ArrowField> children;
  private final Map<String, ArrowField> byName = new HashMap<>();

  private Declared(@Nullable Storage storage, List<ArrowField> children) {
    this.storage = storage;
    this.children = children;
    children.forEach(child -> byName.put(child.name(), child));
  }

  /// The struct of a file's columns.
  static Declared of(Map<String, String> metadata) {
    String arrow = metadata.get("ARROW:schema");
    if (arrow != null) {
      return new Declared(
          null, ArrowSchema.ofFramed(Base64.getMimeDecoder().decode(arrow)).fields());
    }
    List<ArrowField> pandas = PandasColumns.of(metadata);
    return new Declared(null, pandas.isEmpty() ? SparkMetadata.columns(metadata) : pandas);
  }

  private static Declared of(@Nullable ArrowField field) {
    if (field == null) {
      return NOTHING;
    }
    // Parquet stores the values of runs, row by row.
    return field.storage() instanceof Storage.Runs
        ? of(field.children().get(1))
        : new Declared(field.storage(), field.children());
  }

  @Nullable Storage storage() {
    return storage;
  }

  Declared field(String name) {
    return of(byName.get(name));
  }

  /// For a list's element and a map's entry, key and value, whose names vary with the writer.
  Declared child(int index) {
    return index < children.size() ? of(children.get(index)) : NOTHING;
  }
}

package dev.eddy.arrow;

import dev.eddy.arrowschema.ArrowField;
import dev.eddy.arrowschema.Conversion;
import dev.eddy.arrowschema.Storage;
import dev.eddy.data.DataType;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Finds the `date64` fields that have a time of day, and makes them timestamps. Arrow forbids such
/// values, but its libraries write them.
final class TimesOfDay {
  private static final Storage DATE64 = new Storage.Counts(8, new Conversion.Date64());
  private static final Storage TIMESTAMP =
      new Storage.Fixed(8, DataType.timestamp(TimeUnit.MILLISECONDS));

  private final ArrowFile file;
  private final Set<ArrowField> found = Collections.newSetFromMap(new IdentityHashMap<>());

  /// How far each field's dictionary has been searched.
  private final IdentityHashMap<ArrowField, @Nullable ArrayData> lastParts =
      new IdentityHashMap<>();

  private TimesOfDay(ArrowFile file) {
    this.file = file;
  }

  /// The file's fields. If any is a `date64`, this uses up the file's batches.
  static List<ArrowField> fieldsOf(ArrowFile file) {
    List<ArrowField> fields = file.schema().fields();
    if (fields.stream().noneMatch(TimesOfDay::hasDates)) {
      return fields;
    }
    TimesOfDay search = new TimesOfDay(file);
    for (ArrayData batch; (batch = file.next()) != null; ) {
      search.scanChildren(fields, batch);
    }
    return search.retype(fields);
  }

  private static boolean hasDates(ArrowField field) {
    return field.storage().equals(DATE64)
        || field.children().stream().anyMatch(TimesOfDay::hasDates);
  }

  private void scanChildren(List<ArrowField> fields, ArrayData parent) {
    for (int i = 0; i < fields.size(); i++) {
      ArrowField field = fields.get(i);
      if (field.dictionary() == null) {
        scan(field, parent.child(i));
      } else if (hasDates(field)) {
        List<ArrayData> parts = file.dictionaryOf(field).parts();
        ArrayData seen = lastParts.put(field, parts.isEmpty() ? null : parts.getLast());
        for (int part = parts.size() - 1; part >= 0 && parts.get(part) != seen; part--) {
          scan(field, parts.get(part));
        }
      }
    }
  }

  private void scan(ArrowField field, ArrayData array) {
    scanChildren(field.children(), array);
    if (field.storage().equals(DATE64) && !found.contains(field)) {
      for (long row = 0; row < array.length(); row++) {
        if (!array.isNull(row)
            && Conversion.Date64.hasTimeOfDay(file.order().signed(array.buffer(0), row, 8))) {
          found.add(field);
          return;
        }
      }
    }
  }

  private List<ArrowField> retype(List<ArrowField> fields) {
    return fields.stream()
        .map(field ->
            new ArrowField(
                field.name(),
                field.nullable(),
                found.contains(field) ? TIMESTAMP : field.storage(),
                retype(field.children()),
                field.dictionary()))
        .toList();
  }
}

package dev.eddy.exec.files;

import dev.eddy.data.DataType;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import org.jspecify.annotations.Nullable;

/// Where one top-level column of a table of many files comes from. In each file it is the stored
/// column of its name, or failing that a folder's value, or failing that null.
///
/// @param occurrence how many columns of the same name come before it
/// @param isStored whether any file's values come from within the file
public record TableColumn(
    String name, int occurrence, Type type, @Nullable Partition partition, boolean isStored) {
  /// Its number in a file, or -1 if the whole file has one value that is not read from it.
  public int numberIn(StoredFile file, int fileNumber) {
    if (partition != null && partition.covers(fileNumber)) {
      return -1;
    }
    Fields fields = file.summary.columns();
    int number = fields.indexOf(name);
    for (int left = occurrence; left > 0 && number >= 0; left--) {
      do {
        number++;
      } while (number < fields.size() && !fields.name(number).equals(name));
      number = number < fields.size() ? number : -1;
    }
    return number >= 0 && fields.type(number).kind() == DataType.Kind.NULL ? -1 : number;
  }
}

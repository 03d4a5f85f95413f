package dev.eddy.table.files;

import dev.eddy.data.DataType;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.table.part.Part;
import org.jspecify.annotations.Nullable;

/// Where one top-level column of a table comes from. In each part it is the stored column of its
/// name, or failing that a folder's value, or failing that null.
///
/// @param occurrence how many columns of the same name come before it
/// @param isStored whether any part's values come from within the part
public record TableColumn(
    String name, int occurrence, Type type, @Nullable Partition partition, boolean isStored) {
  /// Its number in a part, or -1 if the whole part has one value that is not read from it.
  public int numberIn(Part part, int partNumber) {
    if (partition != null && partition.covers(partNumber)) {
      return -1;
    }
    Fields fields = part.columns();
    int number = fields.indexOf(name, occurrence);
    return number >= 0 && fields.type(number).kind() == DataType.Kind.NULL ? -1 : number;
  }
}

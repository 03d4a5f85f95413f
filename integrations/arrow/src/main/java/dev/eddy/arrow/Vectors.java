package dev.eddy.arrow;

import dev.eddy.arrowschema.ArrowField;
import dev.eddy.arrowschema.ArrowSchema;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.DictionaryUtility;

/// Shows Arrow Java's vectors as the fields and arrays that a file would give. It borrows their
/// buffers.
final class Vectors {
  private Vectors() {}

  static List<ArrowField> fieldsOf(VectorSchemaRoot batch, DictionaryProvider dictionaries) {
    List<Field> fields =
        batch.getSchema().getFields().stream()
            .map(field -> DictionaryUtility.toMessageFormat(field, dictionaries, new HashSet<>()))
            .toList();
    return ArrowSchema.ofFramed(new Schema(fields).serializeAsMessage()).fields();
  }

  static List<ArrayData> arraysOf(List<FieldVector> vectors, List<ArrowField> fields) {
    return IntStream.range(0, vectors.size())
        .mapToObj(i -> arrayOf(vectors.get(i), fields.get(i)))
        .toList();
  }

  static ArrayData arrayOf(FieldVector vector, ArrowField field) {
    if (vector instanceof ExtensionTypeVector<?> extension) {
      return arrayOf(extension.getUnderlyingVector(), field);
    }
    List<MemorySegment> buffers = vector.getFieldBuffers().stream().map(Vectors::bytes).toList();
    boolean hasValidity = field.hasValidity();
    return new ArrayData(
        vector.getValueCount(),
        hasValidity && vector.getNullCount() > 0 ? buffers.getFirst() : null,
        buffers.subList(hasValidity ? 1 : 0, buffers.size()),
        arraysOf(vector.getChildrenFromFields(), field.children()));
  }

  /// A byte buffer needs no native access, but cannot span more than 2 GiB.
  @SuppressWarnings("restricted")
  private static MemorySegment bytes(ArrowBuf buffer) {
    return buffer.capacity() > Integer.MAX_VALUE
        ? MemorySegment.ofAddress(buffer.memoryAddress()).reinterpret(buffer.capacity())
        : MemorySegment.ofBuffer(buffer.nioBuffer(0, (int) buffer.capacity()));
  }
}

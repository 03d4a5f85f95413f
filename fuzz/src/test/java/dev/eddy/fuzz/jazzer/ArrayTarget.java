package dev.eddy.fuzz.jazzer;

import dev.eddy.Internals;
import dev.eddy.Table;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.SerializedArray;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.wire.ProtoTypes;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.io.cache.Segment;
import dev.eddy.io.file.VortexFile;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.testkit.arrays.Bytes;
import dev.eddy.testkit.arrays.Cascade;
import dev.eddy.testkit.arrays.Harness;
import dev.eddy.testkit.arrays.Question;
import dev.eddy.testkit.arrays.Values;
import dev.eddy.testkit.arrays.Wire;
import dev.eddy.testkit.model.Segments;
import dev.eddy.testkit.model.Specimen;
import dev.eddy.testkit.model.Untrusted;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// Any bytes as one array: the metadata of each encoding, and its decoder.
///
/// The input has a row count; a type and a list of encodings, each after its length; and a segment.
public final class ArrayTarget {
  private static final Harness HARNESS = new Harness(Kernels.Mode.SCALAR);
  private static final int MOST_ROWS = 1100;

  private ArrayTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    ByteBuffer in = ByteBuffer.wrap(input).order(ByteOrder.LITTLE_ENDIAN);
    int rows = in.remaining() < 2 ? 0 : in.getChar();
    byte[] type = part(in);
    List<String> ids = List.of(new String(part(in), StandardCharsets.UTF_8).split(" "));
    byte[] segment = Arrays.copyOfRange(input, in.position(), input.length);
    HARNESS.scratch.reset();
    Untrusted.attempt(() ->
        read(HARNESS.parse(segment, ids, ProtoTypes.read(new Proto(HARNESS.span(type))), rows)));
    HARNESS.scratch.trim();
  }

  private static byte[] part(ByteBuffer in) {
    byte[] part = new byte[in.remaining() < 2 ? 0 : Math.min(in.getChar(), in.remaining())];
    in.get(part);
    return part;
  }

  /// Each request is made even if an earlier one was refused.
  private static void read(EncodedArray array) {
    if (array.length() == 0) {
      return;
    }
    Workspace w = HARNESS.workspace;
    Random random = new Random(array.length());
    int count = Math.min(array.length(), MOST_ROWS);
    int begin = array.length() - count;
    Rows rows = HARNESS.rows(random.ints(8, 0, array.length()).toArray(), 0);
    List<Object> values = new ArrayList<>();
    Untrusted.attempt(() -> values.addAll(valuesOf(array.gather(w, rows), array.type())));
    Untrusted.attempt(() -> valuesOf(array.decode(w, begin, count), array.type()));
    for (int i = 0; i < 3; i++) {
      try (Question question = Question.about(array.type(), values, random, HARNESS)) {
        Mask mask = HARNESS.scratch.mask(count).fill(true);
        Untrusted.attempt(() -> array.match(w, question.predicate(), begin, mask));
      }
    }
  }

  /// None, if they would be too many for the heap.
  private static List<Object> valuesOf(Vector vector, Type type) {
    return size(vector) > 1 << 18 ? List.of() : Values.of(vector, type);
  }

  private static long size(Vector vector) {
    Type type = vector.type();
    long size = vector.length();
    for (int row = 0; type.shape() == Shape.VIEWS && row < vector.length(); row++) {
      size += vector.byteLength(row) / 16;
    }
    int children =
        switch (type.shape()) {
          case STRUCT -> type.fields().size();
          case LIST, FIXED_LIST -> 1;
          default -> 0;
        };
    for (int i = 0; i < children; i++) {
      size += size(vector.child(i));
    }
    return size;
  }

  static Stream<byte[]> seeds() {
    return Stream.concat(
            LongStream.range(0, 600).mapToObj(ArrayTarget::assembled),
            Specimen.releases().stream().flatMap(ArrayTarget::compressed))
        .filter(input -> input.length < 6000);
  }

  private static byte[] assembled(long seed) {
    Random random = Specimen.seeded(seed);
    Type type = Values.type(random, 1);
    List<Object> values = Values.column(type, random.nextInt(1, 30), random);
    List<String> ids = new ArrayList<>();
    byte[] segment = new Cascade(random, 1).encode(type, values).serialize(ids, random);
    return input(values.size(), type, ids, segment);
  }

  /// The arrays of a file that use Pco or zstd, which no builder makes.
  private static Stream<byte[]> compressed(Path path) {
    List<byte[]> inputs = new ArrayList<>();
    try (Table table = FileTarget.EDDY.open(path)) {
      VortexFile file = Internals.file(table);
      Segments.forEach(
          file,
          (flat, _) -> {
            Segment segment = file.store().readNow(flat.segment());
            SerializedArray array = flat.serialized(segment.bytes());
            if (array.describe().matches(".*(pco|zstd).*") && flat.rowCount() <= 0xFFFF) {
              byte[] bytes = segment.bytes().toArray(0, segment.length());
              inputs.add(input((int) flat.rowCount(), flat.type(), flat.encodingIds(), bytes));
            }
            segment.release();
          });
    }
    return inputs.stream();
  }

  private static byte[] input(int rows, Type type, List<String> ids, byte[] segment) {
    byte[] described = Wire.protoType(type).toArray();
    String names = String.join(" ", ids);
    return new Bytes()
        .fixed(2, rows)
        .fixed(2, described.length)
        .raw(described)
        .fixed(2, names.length())
        .raw(names)
        .raw(segment)
        .toArray();
  }
}

package dev.eddy.bench.kernel;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;

/// Stands in for a library such as Lucene: it uses heap segments through the same JDK code as Eddy,
/// so that the JIT's shared profiles of that code do not show native segments alone.
final class HeapSegmentUser {
  private static final int CALLS = 50_000;

  private HeapSegmentUser() {}

  static void run() {
    MemorySegment[] segments = {
      MemorySegment.ofArray(new byte[256]),
      MemorySegment.ofArray(new long[32]),
      Arena.ofAuto().allocate(256)
    };
    ByteOrder order = ByteOrder.LITTLE_ENDIAN;
    for (int i = 0; i < CALLS; i++) {
      MemorySegment segment = segments[i % segments.length];
      segment.set(
          ValueLayout.JAVA_LONG_UNALIGNED, 0, segment.get(ValueLayout.JAVA_LONG_UNALIGNED, 8) + i);
      segment.set(
          ValueLayout.JAVA_INT_UNALIGNED, 0, segment.get(ValueLayout.JAVA_INT_UNALIGNED, 8) + i);
      segment.set(ValueLayout.JAVA_BYTE, 0, segment.get(ValueLayout.JAVA_BYTE, 8));
      ByteVector.fromMemorySegment(ByteVector.SPECIES_PREFERRED, segment, 0, order)
          .intoMemorySegment(segment, 128, order);
      IntVector.fromMemorySegment(IntVector.SPECIES_PREFERRED, segment, 0, order)
          .intoMemorySegment(segment, 128, order);
      LongVector.fromMemorySegment(LongVector.SPECIES_PREFERRED, segment, 0, order)
          .intoMemorySegment(segment, 128, order);
    }
  }
}

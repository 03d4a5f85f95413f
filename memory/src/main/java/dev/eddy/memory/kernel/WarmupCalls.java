package dev.eddy.memory.kernel;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/// Calls SIMD kernels on made-up values, to get them compiled. Guarded by [SimdWarmup]'s lock.
final class WarmupCalls {
  /// Successive variants take every branch of a kernel.
  static final int VARIANTS = 3;

  private static final int DRY_CALLS = 100;
  private static final int REGION_BYTES = 8 * FastLanes.BLOCK + Kernels.SLACK;
  private static final int VALUES = 128;

  private static final MemorySegment MEMORY = Arena.global().allocate(3L * REGION_BYTES, 64);
  private static final Span IN = new Span().wrap(MEMORY, 0, REGION_BYTES);
  private static final Span OUT = new Span().wrap(MEMORY, REGION_BYTES, REGION_BYTES);
  private static final Mask MASK =
      new Mask().wrap(new Span().wrap(MEMORY, 2L * REGION_BYTES, 64), VALUES);
  private static final Rows ZEROS = new Rows().wrap(IN, VALUES, 0);
  private static final Rows NONE = new Rows().wrap(IN, 0, 0);
  private static final Rows ENDS =
      new Rows().wrap(new Span().wrap(MEMORY, 2L * REGION_BYTES + 64, 64), 16, 0);

  /// The ends of runs serve as sizes, so some lists are too short for the loop and some are not.
  private static final ListPairs PAIRS = new ListPairs().wrap(IN, IN, IN, IN, ENDS.distances());

  private static final Operation[] OPERATIONS = Operation.values();
  private static final int[] SPARE = new int[256];
  private static final GroupSums SUMS = new GroupSums();

  // With three receivers at each call below, C2 cannot inline a kernel here. It has to compile the
  // kernel itself, which is the code that queries will call.
  private static final Lanes DECOY = Template.instantiate("ScalarLanes", 8);
  private static final Lanes SECOND_DECOY = Template.instantiate("ScalarLanes", 8);

  static {
    // The JVM discards every kernel's code when it first loads a subclass of native segments.
    Class.forName(MemorySegment.class.getModule(), "jdk.internal.foreign.MappedMemorySegmentImpl");
    for (int run = 0; run < ENDS.count(); run++) {
      ENDS.set(run, run + 1 + (run >= 8 ? 2 * Kernels.SLACK : 0));
    }
  }

  private WarmupCalls() {}

  /// Calls with no values count towards compilation, and make one empty object each.
  static void runDry(KernelKind family, int width) {
    for (int i = 0; i < DRY_CALLS; i++) {
      call(Simd.vector(family, width), family, width, 0, i);
      call((i & 1) == 0 ? DECOY : SECOND_DECOY, family, width, 0, i);
    }
  }

  static void runEmpty(KernelKind family, int width) {
    call(Simd.vector(family, width), family, width, 0, 0);
  }

  static void run(KernelKind family, int width, int variant) {
    call(Simd.vector(family, width), family, width, VALUES, variant);
  }

  private static void call(Lanes lanes, KernelKind family, int width, int values, int variant) {
    int blocks = Math.min(values, 1);
    int bitWidth = 1 + variant % (8 * width - 1);
    switch (family) {
      case UNPACK -> lanes.unpack(IN, bitWidth, blocks, variant, OUT);
      case UNPACK_MATCH -> lanes.unpackMatch(IN, bitWidth, blocks, 1, 0, OUT);
      case UNPACK_STRETCHES ->
          lanes.unpackStretches(
              IN, bitWidth, variant, ZEROS, ENDS, 0, Math.min(values, 10), variant, OUT);
      case HIGH_PARTS -> lanes.highParts(IN, IN, 0, values, OUT);
      case JOIN_PARTS -> lanes.joinParts(IN, bitWidth, IN, 0, values, OUT);
      case SUM_PRODUCTS -> lanes.sumProducts(variant % 2 == 0, PAIRS, 0, Math.min(values, 10), OUT);
      case MATCH -> lanes.match(IN, 0, values, 0, variant, 1, MASK);
      case MATCH_SET -> lanes.matchSet(IN, 0, values, IN, 256, MASK, SPARE);
      case ADD -> lanes.add(IN, 0, values, variant, OUT);
      case WIDEN ->
          lanes.widen(IN, Math.min(1 << variant % VARIANTS, width / 2), 0, values, -1, OUT);
      case NARROW -> lanes.narrow(IN, 0, values, variant % 2, 1, OUT);
      case ALP -> lanes.alp(IN, 0, values, 1, 1, OUT);
      case LOOKUP ->
          lanes.lookup(IN, variant % 2 == 0 ? 1 : Simd.VECTOR_BYTES, ZEROS, 0, values, OUT);
      case LOOKUP_PAIRS -> lanes.lookupPairs(IN, values == 0 ? NONE : ZEROS, OUT);
      case COMPACT -> lanes.compact(IN, 0, values, MASK.fill(variant % 2 == 0), OUT, 0);
      case BLEND -> lanes.blend(IN, -(variant % 2), 0, values, MASK.fill(variant % 2 == 0), OUT);
      case COMBINE -> lanes.combine(OPERATIONS[variant % VARIANTS], IN, IN, 0, values, OUT);
      case COMBINE_CONSTANT ->
          lanes.combineConstant(variant % 2 == 0, IN, 0, variant, 0, values, OUT);
      case COMPARE -> lanes.compare(variant % 2 == 0, IN, IN, 0, values, MASK);
      case SUM_BY_GROUP -> lanes.sumByGroup(IN, IN, 0, values, 1 + 4 * (variant % 2), SUMS);
      case COUNT_BY_GROUP -> lanes.countByGroup(IN, 0, values, 2, SUMS);
      case EXPAND_RUNS -> lanes.expandRuns(IN, ENDS, Math.min(values, ENDS.count()), OUT);
    }
  }
}

package dev.eddy.memory.kernel;

import static java.util.Objects.requireNonNull;

import java.nio.ByteOrder;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReferenceArray;
import jdk.incubator.vector.VectorShape;
import org.jspecify.annotations.Nullable;

/// Whether this JVM can run the SIMD kernels, and which of them are ready. Thread-safe.
public final class Simd {
  /// The size of the vectors used; 0 without the Vector API.
  static final int VECTOR_BYTES = vectorBytes();

  private static final AtomicReferenceArray<@Nullable Lanes> SCALAR = new AtomicReferenceArray<>(4);
  private static final AtomicReferenceArray<@Nullable Lanes> VECTOR = new AtomicReferenceArray<>(4);

  /// By slot, the copies that have replaced those of [#VECTOR] for a single kernel.
  private static final AtomicReferenceArray<@Nullable Lanes> RENEWED =
      new AtomicReferenceArray<>(KernelKind.SLOTS);

  private Simd() {}

  private static int vectorBytes() {
    Optional<Module> api = ModuleLayer.boot().findModule("jdk.incubator.vector");
    if (api.isEmpty() || ByteOrder.nativeOrder() != ByteOrder.LITTLE_ENDIAN) {
      return 0;
    }
    Simd.class.getModule().addReads(api.get());
    int bytes =
        Integer.highestOneBit(
            Math.min(VectorShape.preferredShape().vectorBitSize() / 8, Kernels.SLACK));
    return bytes < 16 ? 0 : bytes;
  }

  public static boolean isAvailable() {
    return VECTOR_BYTES > 0;
  }

  /// Says what is on, or why not.
  public static String describe() {
    if (isAvailable()) {
      return SimdWarmup.describe();
    }
    return ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()
        ? "off; start the JVM with --add-modules jdk.incubator.vector"
        : "off; this processor has no little-endian vectors of 128 bits";
  }

  /// Whether some kernels run on SIMD, or will once they are compiled.
  public static boolean isUsable() {
    return isAvailable() && SimdWarmup.isPossible();
  }

  /// Trains every kernel until it is compiled and switched to SIMD, or put off. The first call in a
  /// JVM takes a few seconds and makes garbage. Later ones train only kernels that have lost their
  /// compiled code, or are due another try. An interrupt ends it early.
  public static void warmUp() {
    if (isAvailable()) {
      SimdWarmup.settleAll();
    }
  }

  static Lanes scalar(int width) {
    return copy(SCALAR, "ScalarLanes", width);
  }

  static Lanes vector(KernelKind family, int width) {
    Lanes renewed = RENEWED.get(family.slot(width));
    return renewed != null ? renewed : copy(VECTOR, "SimdLanes", width);
  }

  /// Gives a kernel a copy that has never run, since nothing else has the JVM compile it again.
  static void renew(KernelKind family, int width) {
    RENEWED.set(family.slot(width), Template.instantiate("SimdLanes", width));
  }

  private static Lanes copy(
      AtomicReferenceArray<@Nullable Lanes> copies, String template, int width) {
    int index = Integer.numberOfTrailingZeros(width);
    if (copies.get(index) == null) {
      copies.compareAndSet(index, null, Template.instantiate(template, width));
    }
    return requireNonNull(copies.get(index));
  }
}

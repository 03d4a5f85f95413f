package dev.eddy.memory.kernel;

import static java.util.Objects.requireNonNull;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.ThreadMXBean;
import dev.eddy.memory.kernel.KernelWarmup.State;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Runs each kernel on its SIMD twin only while that is compiled and seen to allocate nothing.
///
/// Unless C2 has compiled it, a Vector API kernel is a hundred times slower than the scalar one and
/// makes garbage for every value. So it is trained on a few made-up values, and tried on them again
/// while it is in use. One that the processor cannot run without garbage stays scalar. The state
/// belongs to the JVM, as compiled code does. Thread-safe.
final class SimdWarmup {
  /// A trial takes a few hundred nanoseconds when it is compiled, and over ten microseconds when
  /// not.
  private static final long COLD_TRIAL_NANOS = 4_000;

  /// By slot; null where there is no SIMD twin.
  private static final @Nullable KernelWarmup[] WARMUPS = warmups();

  /// Held to change any warmup, since they share their made-up values.
  private static final ReentrantLock TRAINER = new ReentrantLock();

  private SimdWarmup() {}

  /// Loaded only when training starts, since the management classes are slow to load.
  private static final class Jvm {
    static final @Nullable String OBSTACLE = obstacle();

    private static @Nullable String obstacle() {
      if (ModuleLayer.boot().findModule("jdk.management").isEmpty()) {
        return "the jdk.management module is missing";
      }
      HotSpotDiagnosticMXBean options =
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
      if (options == null
          || ManagementFactory.getCompilationMXBean() == null
          || !options.getVMOption("TieredStopAtLevel").getValue().equals("4")) {
        return "the optimizing compiler is off";
      }
      return Meter.THREADS.isThreadAllocatedMemoryEnabled()
          ? null
          : "the JVM does not count allocated bytes";
    }
  }

  /// Looking the bean up allocates, so it is kept. Loaded only if its module is there.
  private static final class Meter {
    static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  }

  private record Twin(KernelKind family, int width) implements KernelWarmup.Subject {
    @Override
    public void exercise() {
      WarmupCalls.runDry(family, width);
    }

    @Override
    public boolean runsClean(int variant) {
      if (Thread.currentThread().isVirtual()) {
        return runsFast(variant) || runsFast(variant + 1) || runsFast(variant + 2);
      }
      long before = Meter.THREADS.getCurrentThreadAllocatedBytes();
      WarmupCalls.run(family, width, variant);
      return Meter.THREADS.getCurrentThreadAllocatedBytes() == before;
    }

    /// A virtual thread has no count of its allocations, so it has to go by the clock.
    private boolean runsFast(int variant) {
      long start = System.nanoTime();
      WarmupCalls.run(family, width, variant);
      return System.nanoTime() - start < COLD_TRIAL_NANOS;
    }

    @Override
    public boolean isCompiled() {
      return SimdWarmup.isCompiled(family, width);
    }

    @Override
    public void renew() {
      Simd.renew(family, width);
    }
  }

  private static @Nullable KernelWarmup[] warmups() {
    @Nullable KernelWarmup[] warmups = new KernelWarmup[KernelKind.SLOTS];
    for (KernelKind family : KernelKind.values()) {
      for (int width = 1; width <= 8; width *= 2) {
        if (family.hasSimd(width)) {
          warmups[family.slot(width)] =
              new KernelWarmup(new Twin(family, width), System.nanoTime());
        }
      }
    }
    return warmups;
  }

  private static KernelWarmup warmup(int slot) {
    return requireNonNull(WARMUPS[slot]);
  }

  static boolean isPossible() {
    return Jvm.OBSTACLE == null;
  }

  /// Whether C2 has compiled a kernel: only C2 removes the object that an empty call makes.
  static boolean isCompiled(KernelKind family, int width) {
    long before = Meter.THREADS.getCurrentThreadAllocatedBytes();
    WarmupCalls.runEmpty(family, width);
    return Meter.THREADS.getCurrentThreadAllocatedBytes() == before;
  }

  static boolean isPromoted(int slot) {
    return warmup(slot).state() == State.READY;
  }

  /// Whether a promoted kernel is still compiled. It is tried again if its last trial is old, and
  /// nobody else is training. Never waits.
  static boolean confirm(int slot, long now) {
    KernelWarmup warmup = warmup(slot);
    return !warmup.isDue(now) || check(warmup, now);
  }

  private static boolean check(KernelWarmup warmup, long now) {
    if (TRAINER.tryLock()) {
      try {
        warmup.check(now);
      } finally {
        TRAINER.unlock();
      }
    }
    return warmup.state() == State.READY;
  }

  /// Runs one round of training if it is due and nobody else is training. Never waits.
  static void advance(KernelKind family, int width) {
    advance(warmup(family.slot(width)));
  }

  private static void advance(KernelWarmup warmup) {
    // The clock is enough to suspect a kernel, but not to clear it.
    if (warmup.isDue(System.nanoTime())
        && !Thread.currentThread().isVirtual()
        && isPossible()
        && TRAINER.tryLock()) {
      try {
        warmup.train(System.nanoTime());
      } finally {
        TRAINER.unlock();
      }
    }
  }

  /// Tries every kernel, and trains until each is ready or resting.
  static void settleAll() {
    if (!isPossible()) {
      return;
    }
    if (Thread.currentThread().isVirtual()) {
      Thread trainer =
          Thread.ofPlatform().daemon().name("eddy-warm-up").start(SimdWarmup::settleAll);
      try {
        trainer.join();
      } catch (InterruptedException e) {
        trainer.interrupt();
        Thread.currentThread().interrupt();
      }
      return;
    }
    List<KernelWarmup> warmups = all().toList();
    while (!Thread.currentThread().isInterrupted()) {
      boolean settled = true;
      for (KernelWarmup warmup : warmups) {
        // One that was ready may lose its code while the others train.
        check(warmup, System.nanoTime());
        advance(warmup);
        settled &= warmup.state() != State.TRAINING;
      }
      if (settled) {
        return;
      }
      LockSupport.parkNanos(KernelWarmup.EAGER_PAUSE_NANOS);
    }
  }

  private static Stream<KernelWarmup> all() {
    return IntStream.range(0, KernelKind.SLOTS)
        .filter(slot -> WARMUPS[slot] != null)
        .mapToObj(SimdWarmup::warmup);
  }

  private static long count(State state) {
    return all().filter(warmup -> warmup.state() == state).count();
  }

  static String describe() {
    if (!isPossible()) {
      return "off; " + Jvm.OBSTACLE;
    }
    return "on, with %d-bit vectors; %d kernels ready, %d not warmed up yet, %d left scalar"
        .formatted(
            8 * Simd.VECTOR_BYTES, count(State.READY), count(State.TRAINING), count(State.RESTING));
  }
}

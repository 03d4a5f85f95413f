package dev.eddy.testkit;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/// Measures the heap bytes that some threads allocate.
///
/// [#assertNoGarbage] warms the work up, and then bounds the total over a run of executions. The
/// bound is less than one byte for each execution. The smallest object takes 16 bytes, so one on
/// every tenth execution breaks it.
///
/// The JVM allocates too, when it loads a class, compiles a method or discards compiled code. That
/// happens at no fixed time, but its total is bounded, whereas garbage grows with the executions.
/// So a run that breaks the bound is followed by one twice as long. Garbage breaks the bound at
/// every length, and the test fails after nine runs. Bursts cannot fail it unless they strike every
/// run, and add up to 511 times the first run's bound.
public final class GarbageMeter {
  /// How many executions the first run has. Choose the longest that the test can afford, since
  /// garbage that is rarer than once in a run may be missed.
  public enum Run {
    /// For executions that take tens of milliseconds.
    SHORT(20),
    /// For executions that take about a millisecond.
    MEDIUM(100),
    LONG(1000);

    final int executions;

    Run(int executions) {
      this.executions = executions;
    }
  }

  /// The caller's thread.
  public static final GarbageMeter THIS_THREAD = new GarbageMeter(true, _ -> false);

  /// The caller's thread and Eddy's own, for a JVM in which a test runner or a recorder is at work.
  public static final GarbageMeter EDDY_THREADS =
      new GarbageMeter(true, thread -> thread.getName().startsWith("eddy-"));

  /// Every thread, even one that ends during a run. Use it only in a JVM that does nothing else.
  public static final GarbageMeter ALL_THREADS = new GarbageMeter(true, null);

  private static final int RUNS = 9;

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private final boolean countsCaller;

  /// Chooses among the threads other than the caller's. Null stands for the JVM's own total.
  private final Predicate<Thread> others;

  private GarbageMeter(boolean countsCaller, Predicate<Thread> others) {
    this.countsCaller = countsCaller;
    this.others = others;
  }

  /// One thread, which is not the caller's. The caller may allocate freely.
  public static GarbageMeter of(Thread thread) {
    return new GarbageMeter(false, other -> other == thread);
  }

  /// Fails if a warm `execution` makes garbage. It is called an unknown number of times.
  public void assertNoGarbage(String what, Run length, Runnable execution) {
    repeat(execution, length.executions / 10);
    List<String> totals = new ArrayList<>();
    for (int run = 0; run < RUNS; run++) {
      int executions = length.executions << run;
      long bytes = measure(() -> repeat(execution, executions));
      if (bytes < executions) {
        return;
      }
      totals.add(bytes + " bytes in " + executions);
    }
    throw new AssertionError(what + " makes garbage: " + String.join(", ", totals) + " executions");
  }

  /// The bytes allocated while `work` runs once, for work that is meant to allocate a little.
  public long measure(Runnable work) {
    if (others == null) {
      long before = THREADS.getTotalThreadAllocatedBytes();
      work.run();
      return THREADS.getTotalThreadAllocatedBytes() - before;
    }
    // Listing threads allocates, so it stays outside the two readings of the caller's counter.
    Map<Thread, Long> othersBefore = allocatedByOthers();
    long before = THREADS.getCurrentThreadAllocatedBytes();
    work.run();
    long bytes = countsCaller ? THREADS.getCurrentThreadAllocatedBytes() - before : 0;
    for (Map.Entry<Thread, Long> after : allocatedByOthers().entrySet()) {
      bytes += after.getValue() - othersBefore.getOrDefault(after.getKey(), 0L);
    }
    return bytes;
  }

  private Map<Thread, Long> allocatedByOthers() {
    Map<Thread, Long> allocated = new HashMap<>();
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread != Thread.currentThread() && others.test(thread)) {
        long bytes = THREADS.getThreadAllocatedBytes(thread.threadId());
        // A thread that has just ended has no count.
        if (bytes >= 0) {
          allocated.put(thread, bytes);
        }
      }
    }
    return allocated;
  }

  private static void repeat(Runnable execution, int times) {
    for (int i = 0; i < times; i++) {
      execution.run();
    }
  }
}

package dev.eddy.testkit;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/// Measures the heap bytes that some work allocates.
///
/// First touches and the JIT allocate now and then, so the work gets several chances, and stops at
/// the first that allocates nothing. Garbage of its own would show in all of them.
public enum Garbage {
  ON_THIS_THREAD,
  ON_ALL_THREADS;

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  public long least(int chances, Runnable work) {
    long least = Long.MAX_VALUE;
    for (int chance = 0; chance < chances && least != 0; chance++) {
      long before = allocated();
      work.run();
      least = Math.min(least, allocated() - before);
    }
    return least;
  }

  /// The bytes allocated so far.
  public long allocated() {
    return this == ON_THIS_THREAD
        ? THREADS.getCurrentThreadAllocatedBytes()
        : THREADS.getTotalThreadAllocatedBytes();
  }
}

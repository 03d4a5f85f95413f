package dev.eddy.bench;

import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.sql.SQLException;
import java.time.Duration;
import javax.management.JMException;
import javax.management.ObjectName;

/// Repeats work until the JIT has done with it. On one core the compiler takes half the time while
/// it is busy, so a fixed warm-up would measure that too.
public final class Warming {
  /// What is repeated.
  public interface Work {
    void run() throws IOException, SQLException;
  }

  private static final int MOST_PERIODS = 20;

  /// The compiler counts as idle if it takes less than this fraction of a period.
  private static final int IDLE_SHARE = 20;

  private Warming() {}

  /// Runs at least once, for whole periods, until one passes with the compiler idle.
  public static void run(Duration period, Work work) throws IOException, SQLException {
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    boolean busy = true;
    for (int periods = 0; busy && periods < MOST_PERIODS; periods++) {
      long compiled = compiler.getTotalCompilationTime();
      long end = System.nanoTime() + period.toNanos();
      do {
        work.run();
      } while (System.nanoTime() - end < 0);
      long spent = compiler.getTotalCompilationTime() - compiled;
      busy = !period.isZero() && (spent > period.toMillis() / IDLE_SHARE || isCompiling());
    }
  }

  /// A compilation adds to the total time only when it ends, and one can outlast a period.
  private static boolean isCompiling() {
    try {
      Object queues =
          ManagementFactory.getPlatformMBeanServer()
              .invoke(
                  new ObjectName("com.sun.management:type=DiagnosticCommand"),
                  "compilerQueue",
                  new Object[0],
                  new String[0]);
      return queues.toString().contains("dev.eddy.");
    } catch (JMException e) {
      throw new IllegalStateException("this JVM does not show its compiler's queue", e);
    }
  }
}

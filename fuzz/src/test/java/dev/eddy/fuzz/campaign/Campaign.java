package dev.eddy.fuzz.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.memory.BufferPool;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import net.jqwik.api.AfterFailureMode;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.AroundTryHook;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;
import net.jqwik.api.lifecycle.TryExecutionResult;
import net.jqwik.api.lifecycle.TryExecutor;
import net.jqwik.api.lifecycle.TryLifecycleContext;

/// Runs a class's properties with checked spans, a small heap and the [Probes], and reports their
/// [Tally].
///
/// Each runs its stated tries from a fixed seed, unless `bin/fuzz` gives it a time and a seed.
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@net.jqwik.api.Tag("slow")
@net.jqwik.api.Tag("campaign")
@AddLifecycleHook(value = Campaign.Hook.class, propagateTo = PropagationMode.ALL_DESCENDANTS)
@interface Campaign {
  /// A campaign that can tell from its counts whether it did its job.
  interface Counted {
    void checkCounts();
  }

  final class Hook implements AroundPropertyHook, AroundTryHook {
    /// Far above any case, even on a loaded machine.
    private static final int SECONDS_TO_A_HANG = 240;

    private static final long SECONDS = Long.getLong("eddy.fuzz.seconds", 0);
    private static final String SEED = System.getProperty("eddy.fuzz.seed", "1");

    private static final boolean KEEP_GOING = Boolean.getBoolean("eddy.fuzz.keepGoing");

    private final Set<String> findings = new HashSet<>();
    private long deadline;
    private boolean shrinking;

    /// The case under way.
    private volatile List<Object> sample;

    @Override
    public PropertyExecutionResult aroundProperty(
        PropertyLifecycleContext context, PropertyExecutor property) throws Exception {
      assertThat(Boolean.getBoolean("eddy.checked")).as("spans check their own bounds").isTrue();
      assertThat(BufferPool.class.desiredAssertionStatus()).as("pools report leaks").isTrue();
      Probes.install();
      Tally.reset();
      findings.clear();
      shrinking = false;
      context.attributes().setSeed(SEED);
      context.attributes().setEdgeCases(EdgeCasesMode.NONE);
      context.attributes().setAfterFailure(AfterFailureMode.RANDOM_SEED);
      if (SECONDS > 0) {
        context.attributes().setTries(Integer.MAX_VALUE);
        deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(SECONDS);
      }
      Thread watchdog = Thread.ofPlatform().daemon().start(this::watch);
      try {
        PropertyExecutionResult result = property.execute();
        if (!findings.isEmpty()) {
          return result.mapToFailed(findings.size() + " kinds of failure were printed");
        }
        // A timed run may be too short to reach everything.
        if (!shrinking && SECONDS == 0 && context.testInstance() instanceof Counted counted) {
          counted.checkCounts();
        }
        return result;
      } finally {
        watchdog.interrupt();
        System.out.printf("%s, seed %s%n%s", context.extendedLabel(), SEED, Tally.report());
      }
    }

    @Override
    public TryExecutionResult aroundTry(
        TryLifecycleContext context, TryExecutor attempt, List<Object> parameters) {
      sample = parameters;
      TryExecutionResult result = attempt.execute(parameters);
      if (KEEP_GOING && result.throwable().isPresent()) {
        print(result.throwable().orElseThrow());
        result = TryExecutionResult.satisfied();
      }
      shrinking |= result.isFalsified();
      boolean over = SECONDS > 0 && !shrinking && System.nanoTime() - deadline > 0;
      return over ? TryExecutionResult.satisfied(true) : result;
    }

    /// Prints the first failure of each kind.
    private void print(Throwable failure) {
      Throwable root = failure;
      while (root.getCause() != null) {
        root = root.getCause();
      }
      String words = String.valueOf(root.getMessage()).replaceAll("[^a-zA-Z]", "");
      Tally.add("failures");
      if (findings.add(
          root.getClass()
              + words.substring(0, Math.min(words.length(), 30))
              + Stream.of(root.getStackTrace()).limit(4).toList())) {
        System.out.println("This case fails: " + sample);
        failure.printStackTrace(System.out);
      }
    }

    /// Counts its own naps, so that a stopped or suspended machine is not taken for a hang.
    private void watch() {
      try {
        for (int naps = 0; naps < SECONDS_TO_A_HANG; ) {
          List<Object> before = sample;
          Thread.sleep(1000);
          naps = sample == before ? naps + 1 : 0;
        }
      } catch (InterruptedException e) {
        return;
      }
      System.err.println("This case hangs, with seed " + SEED + ": " + sample);
      Thread.getAllStackTraces()
          .forEach((thread, stack) -> {
            System.err.println(thread);
            Stream.of(stack).forEach(frame -> System.err.println("    " + frame));
          });
      Runtime.getRuntime().halt(1);
    }
  }
}

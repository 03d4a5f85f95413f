package dev.eddy.io.source;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.io.ByteSource;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/// A read that is used once, and remembers how it ended.
class TestRead extends PendingRead {
  /// The contents of the files under test: of an odd size, and unlike at every offset.
  static final byte[] CONTENT = randomBytes(3 * 1024 * 1024 + 17);

  private final CompletableFuture<Throwable> outcome = new CompletableFuture<>();
  private final AtomicInteger callbacks = new AtomicInteger();
  private volatile Thread finisher;

  static TestRead start(
      ByteSource source, long position, int length, MemorySegment slab, long slabOffset) {
    return new TestRead().startOn(source, position, length, slab, slabOffset);
  }

  final TestRead startOn(
      ByteSource source, long position, int length, MemorySegment slab, long slabOffset) {
    prepare(position, length, slab, slabOffset);
    source.read(this);
    return this;
  }

  /// Runs within the callback.
  void onFinished() {}

  @Override
  protected final void finished(Throwable failure) {
    callbacks.incrementAndGet();
    finisher = Thread.currentThread();
    try {
      onFinished();
    } finally {
      outcome.complete(failure);
    }
  }

  final boolean isFinished() {
    return outcome.isDone();
  }

  /// Waits, even if the thread is interrupted, and returns the failure or null.
  final Throwable failure() {
    Throwable failure = outcome.orTimeout(30, TimeUnit.SECONDS).join();
    assertThat(callbacks).hasValue(1);
    return failure;
  }

  final Thread finisher() {
    assertThat(failure()).isNull();
    return finisher;
  }

  final void assertDeliveredContent() {
    assertThat(failure()).isNull();
    byte[] delivered = slab().asSlice(slabOffset(), length()).toArray(JAVA_BYTE);
    int begin = (int) position();
    assertThat(Arrays.mismatch(delivered, 0, length(), CONTENT, begin, begin + length()))
        .as("first wrong byte of %d at %d", length(), position())
        .isEqualTo(-1);
  }

  private static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    new Random(1).nextBytes(bytes);
    return bytes;
  }
}

package dev.eddy.fuzz.campaign;

import dev.eddy.io.ByteSource;
import dev.eddy.io.ReadRequest;
import dev.eddy.testkit.model.Specimen;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/// Bytes on the heap whose reads can be held back, finished in any order, cut short and failed.
final class SimulatedSource implements ByteSource {
  /// What the memory of a held read contains. Until the read ends, Eddy must not touch it.
  private static final byte RUBBISH = (byte) 0xA5;

  private final byte[] file;
  private final MemorySegment bytes;
  private final Random random;
  private final List<ReadRequest> held = new ArrayList<>();
  private final boolean remote;
  private boolean holding;
  private long readsUntilFailure = -1;
  private boolean closed;

  SimulatedSource(byte[] bytes, long seed) {
    file = bytes;
    this.bytes = MemorySegment.ofArray(bytes);
    random = Specimen.seeded(seed);
    remote = (seed & 1) == 1;
  }

  byte[] bytes() {
    return file;
  }

  @Override
  public String name() {
    return "simulated";
  }

  @Override
  public long size() {
    return bytes.byteSize();
  }

  /// Half of them are, and so are read far ahead.
  @Override
  public boolean isRemote() {
    return remote;
  }

  @Override
  public void read(ReadRequest request) {
    synchronized (this) {
      if (holding && random.nextInt(4) > 0) {
        request.target().fill(RUBBISH);
        held.add(request);
        return;
      }
    }
    finish(request, true);
  }

  private void finish(ReadRequest request, boolean mayThrow) {
    int failure;
    synchronized (this) {
      failure = readsUntilFailure-- == 0 ? random.nextInt(mayThrow ? 3 : 2) : -1;
    }
    switch (failure) {
      case 0 -> request.fail(new IOException("a simulated failure"));
      case 1 -> {
        MemorySegment.copy(bytes, request.position(), request.target(), 0, request.length() / 2);
        request.fail(new EOFException("a simulated short read"));
      }
      case 2 -> throw new UncheckedIOException(new IOException("a source that throws"));
      default -> {
        request.copyFrom(bytes, request.position());
        request.complete();
      }
    }
  }

  /// Whether later reads may wait for [#deliverOne].
  synchronized void hold(boolean holding) {
    this.holding = holding;
  }

  /// Finishes any one of the held reads, or returns false if there is none.
  boolean deliverOne() {
    ReadRequest request;
    synchronized (this) {
      if (held.isEmpty()) {
        return false;
      }
      request = held.remove(random.nextInt(held.size()));
    }
    byte[] target = request.target().toArray(ValueLayout.JAVA_BYTE);
    finish(request, false);
    for (byte each : target) {
      if (each != RUBBISH) {
        throw new AssertionError("the memory of a read in flight was used again");
      }
    }
    return true;
  }

  /// Finishes the held reads, and holds no more.
  void drain() {
    hold(false);
    while (deliverOne()) {}
  }

  /// Fails one read, counting from 0 among those not yet finished; with -1, none.
  synchronized void failRead(long number) {
    readsUntilFailure = number;
  }

  /// Whether the read that was to fail is still to come.
  synchronized boolean failureIsPending() {
    return readsUntilFailure >= 0;
  }

  synchronized boolean isClosed() {
    return closed;
  }

  @Override
  public void close() {
    drain();
    synchronized (this) {
      closed = true;
    }
  }
}

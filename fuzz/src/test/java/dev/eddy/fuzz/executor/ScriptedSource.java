package dev.eddy.fuzz.executor;

import dev.eddy.io.ByteSource;
import dev.eddy.io.ReadRequest;
import dev.eddy.io.cache.Segment;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/// Bytes on the heap, which records each read, and can hold reads back or fail one.
final class ScriptedSource implements ByteSource {
  private record Read(long position, int length) {}

  private final MemorySegment bytes;
  private final List<Read> reads = new ArrayList<>();
  private final List<ReadRequest> held = new ArrayList<>();
  private boolean holding;
  private int readsUntilFailure = -1;
  private boolean closed;

  ScriptedSource(byte[] bytes) {
    this.bytes = MemorySegment.ofArray(bytes);
  }

  @Override
  public String name() {
    return "scripted";
  }

  @Override
  public long size() {
    return bytes.byteSize();
  }

  @Override
  public void read(ReadRequest request) {
    boolean fails;
    synchronized (this) {
      reads.add(new Read(request.position(), request.length()));
      fails = readsUntilFailure-- == 0;
      if (holding && !fails) {
        held.add(request);
        return;
      }
    }
    if (fails) {
      request.fail(new IOException("the disk is on fire"));
    } else {
      serve(request);
    }
  }

  private void serve(ReadRequest request) {
    request.copyFrom(bytes, request.position());
    request.complete();
  }

  synchronized void hold() {
    holding = true;
  }

  synchronized int heldCount() {
    return held.size();
  }

  /// Completes one held read, chosen by `random`.
  void deliverOne(Random random) {
    ReadRequest request;
    synchronized (this) {
      request = held.remove(random.nextInt(held.size()));
    }
    serve(request);
  }

  /// Completes the held reads, and holds no more.
  void deliverAll() {
    synchronized (this) {
      holding = false;
    }
    while (heldCount() > 0) {
      deliverOne(new Random(0));
    }
  }

  synchronized void failRead(int number) {
    readsUntilFailure = number;
  }

  synchronized void forgetReads() {
    reads.clear();
  }

  /// For each segment, how many reads have covered it.
  synchronized List<Long> readsOf(List<Segment> segments) {
    return segments.stream()
        .map(s ->
            reads.stream()
                .filter(r ->
                    r.position() <= s.position()
                        && s.position() + s.length() <= r.position() + r.length())
                .count())
        .toList();
  }

  synchronized boolean isClosed() {
    return closed;
  }

  @Override
  public void close() {
    deliverAll();
    synchronized (this) {
      closed = true;
    }
  }
}

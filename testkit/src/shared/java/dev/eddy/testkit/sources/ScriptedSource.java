package dev.eddy.testkit.sources;

import dev.eddy.io.ByteSource;
import dev.eddy.io.ReadRequest;
import dev.eddy.io.cache.Segment;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/// Bytes on the heap, which records each read, and can hold reads back or fail one.
public final class ScriptedSource implements ByteSource {
  private record Read(long position, int length) {}

  private final MemorySegment bytes;
  private final List<Read> reads = new ArrayList<>();
  private final List<ReadRequest> held = new ArrayList<>();
  private boolean holding;
  private int readsUntilFailure = -1;
  private boolean closed;

  public ScriptedSource(byte[] bytes) {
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

  public synchronized void hold() {
    holding = true;
  }

  public synchronized int heldCount() {
    return held.size();
  }

  /// Completes one held read, chosen by `random`.
  public void deliverOne(Random random) {
    ReadRequest request;
    synchronized (this) {
      request = held.remove(random.nextInt(held.size()));
    }
    serve(request);
  }

  /// Completes the held reads, and holds no more.
  public void deliverAll() {
    synchronized (this) {
      holding = false;
    }
    while (heldCount() > 0) {
      deliverOne(new Random(0));
    }
  }

  public synchronized void failRead(int number) {
    readsUntilFailure = number;
  }

  public synchronized boolean failureIsPending() {
    return readsUntilFailure >= 0;
  }

  public synchronized void forgetReads() {
    reads.clear();
  }

  /// For each segment, how many reads have covered it.
  public synchronized List<Long> readsOf(List<Segment> segments) {
    return segments.stream()
        .map(s ->
            reads.stream()
                .filter(r ->
                    r.position() <= s.position()
                        && s.position() + s.length() <= r.position() + r.length())
                .count())
        .toList();
  }

  public synchronized boolean isClosed() {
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

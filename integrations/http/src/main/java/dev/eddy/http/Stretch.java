package dev.eddy.http;

import dev.eddy.error.EddyIoException;
import dev.eddy.io.ReadRequest;
import java.lang.foreign.MemorySegment;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads that lie near each other, and share a range. Borrows them until it ends.
final class Stretch implements Wanted {
  /// Beyond this a second connection gains more than its round trip costs.
  private static final int MAX_MERGED_BYTES = 8 << 20;

  private final List<ReadRequest> reads = new ArrayList<>();
  private final Version version;
  private final long begin;
  private long end;

  /// Set once all the reads are in.
  private Gaps gaps = new Gaps(0, 0);

  /// What the response that is being read holds.
  private ContentRange sent = new ContentRange(0, 0, 0);

  /// The first read that the body has not yet passed.
  private int unfilled;

  private Stretch(long begin, Version version) {
    this.begin = begin;
    this.version = version;
  }

  static List<Stretch> covering(List<ReadRequest> reads, int maxGap, Version version) {
    List<Stretch> stretches = new ArrayList<>();
    Stretch last = null;
    for (ReadRequest read :
        reads.stream().sorted(Comparator.comparingLong(ReadRequest::position)).toList()) {
      if (last == null
          || read.position() - last.end > maxGap
          || endOf(read) - last.begin > MAX_MERGED_BYTES) {
        last = new Stretch(read.position(), version);
        stretches.add(last);
      }
      last.reads.add(read);
      last.end = Math.max(last.end, endOf(read));
    }
    stretches.forEach(stretch -> stretch.gaps = new Gaps(stretch.begin, stretch.end));
    return stretches;
  }

  private static long endOf(ReadRequest read) {
    return read.position() + read.length();
  }

  @Override
  public void addHeaders(HttpRequest.Builder request) {
    version.addCondition(request.header("Range", gaps.header()));
  }

  @Override
  public long begin(HttpResponse.ResponseInfo response) throws Setback {
    sent = Version.rangeOf(response, version);
    gaps.require(sent);
    unfilled = 0;
    return sent.length();
  }

  @Override
  public void put(long offset, ByteBuffer bytes) {
    MemorySegment part = MemorySegment.ofBuffer(bytes);
    long partBegin = sent.begin() + offset;
    long partEnd = partBegin + part.byteSize();
    for (int i = unfilled; i < reads.size() && reads.get(i).position() < partEnd; i++) {
      ReadRequest read = reads.get(i);
      long from = Math.max(partBegin, read.position());
      long to = Math.min(partEnd, endOf(read));
      if (from < to) {
        MemorySegment.copy(
            part, from - partBegin, read.target(), from - read.position(), to - from);
      }
      if (i == unfilled && endOf(read) <= partEnd) {
        unfilled++;
      }
    }
  }

  @Override
  public boolean advance(long length) {
    gaps.fill(sent);
    return !gaps.isEmpty();
  }

  @Override
  public void end(@Nullable EddyIoException failure) {
    for (ReadRequest read : reads) {
      if (failure == null) {
        read.complete();
      } else {
        read.fail(failure);
      }
    }
  }
}

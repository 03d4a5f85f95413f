package dev.eddy.http;

import dev.eddy.error.EddyIoException;
import dev.eddy.io.ReadRequest;
import dev.eddy.io.source.MergedRead;
import java.lang.foreign.MemorySegment;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The range that some reads share, which may take several responses.
final class Stretch implements Wanted {
  /// Beyond this a second connection gains more than its round trip costs.
  private static final int MAX_MERGED_BYTES = 8 << 20;

  private final MergedRead reads;
  private final Version version;
  private final Gaps gaps;

  /// What the response that is being read holds.
  private ContentRange sent = new ContentRange(0, 0, 0);

  private Stretch(MergedRead reads, Version version) {
    this.reads = reads;
    this.version = version;
    gaps = new Gaps(reads.begin(), reads.end());
  }

  static List<Stretch> covering(List<ReadRequest> reads, int maxGap, Version version) {
    return MergedRead.covering(reads, maxGap, MAX_MERGED_BYTES).stream()
        .map(merged -> new Stretch(merged, version))
        .toList();
  }

  @Override
  public void addHeaders(HttpRequest.Builder request) {
    version.addCondition(request.header("Range", gaps.header()));
  }

  @Override
  public long begin(HttpResponse.ResponseInfo response) throws Setback {
    sent = Version.rangeOf(response, version);
    gaps.require(sent);
    reads.rewind();
    return sent.length();
  }

  @Override
  public void put(long offset, ByteBuffer bytes) {
    reads.put(sent.begin() + offset, MemorySegment.ofBuffer(bytes));
  }

  @Override
  public boolean advance(long length) {
    gaps.fill(sent);
    return !gaps.isEmpty();
  }

  @Override
  public void end(@Nullable EddyIoException failure) {
    reads.finish(failure);
  }
}

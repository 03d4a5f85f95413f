package dev.eddy.http;

import java.util.ArrayDeque;
import java.util.Deque;

/// The parts of a range that have yet to arrive. A server may send less than it was asked for (RFC
/// 9110, section 15.3.7), so one range can take several responses. One thread at a time.
final class Gaps {
  private record Gap(long begin, long end) {}

  private final Deque<Gap> gaps = new ArrayDeque<>();

  Gaps(long begin, long end) {
    add(begin, end);
  }

  private void add(long begin, long end) {
    if (begin < end) {
      gaps.addFirst(new Gap(begin, end));
    }
  }

  boolean isEmpty() {
    return gaps.isEmpty();
  }

  /// The `Range` header that asks for the first gap.
  String header() {
    return ContentRange.header(gaps.getFirst().begin(), gaps.getFirst().end());
  }

  /// Whether `sent` is some or all of the first gap.
  boolean admits(ContentRange sent) {
    return sent.begin() >= gaps.getFirst().begin() && sent.end() <= gaps.getFirst().end();
  }

  void require(ContentRange sent) throws Setback {
    if (!admits(sent)) {
      throw Setback.lasting(
          "the server sent %s when asked for %s"
              .formatted(ContentRange.header(sent.begin(), sent.end()), header()));
    }
  }

  /// Notes that a range which the first gap admits has arrived.
  void fill(ContentRange arrived) {
    Gap gap = gaps.removeFirst();
    add(arrived.end(), gap.end());
    add(gap.begin(), arrived.begin());
  }
}

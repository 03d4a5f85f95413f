package dev.eddy.http;

import dev.eddy.error.EddyIoException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/// The bytes that one [Download] is for, which may take several requests. One thread at a time.
interface Wanted {
  void addHeaders(HttpRequest.Builder request);

  /// Accepts a response that is no redirect, and returns how many bytes of its body to read, or
  /// [ContentRange#UNKNOWN] for all that come. Each try starts again here.
  long begin(HttpResponse.ResponseInfo response) throws Setback;

  /// Copies the part of the body that starts at `offset`.
  void put(long offset, ByteBuffer bytes) throws Setback;

  /// Follows a body of `length` bytes that arrived whole. Returns whether another request is
  /// needed.
  boolean advance(long length);

  /// The last call, made once.
  void end(@Nullable EddyIoException failure);
}

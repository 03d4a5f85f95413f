package dev.eddy.io.write.sink;

import static java.util.Objects.requireNonNull;

import dev.eddy.io.ByteSink;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.function.Supplier;

/// Where a file is to be written. Nothing is created until `opener` is called.
///
/// @param name what messages call the file
public record WriteTarget(String name, Supplier<ByteSink> opener) {
  public static WriteTarget of(Path file) {
    return new WriteTarget(file.toString(), () -> FileSink.open(file));
  }

  public static WriteTarget of(WritableByteChannel channel) {
    return of(new ChannelSink(requireNonNull(channel)));
  }

  public static WriteTarget of(ByteSink sink) {
    return new WriteTarget(sink.name(), () -> sink);
  }
}

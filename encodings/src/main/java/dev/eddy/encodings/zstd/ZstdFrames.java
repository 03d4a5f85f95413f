package dev.eddy.encodings.zstd;

import dev.eddy.data.DataType;
import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.paged.PagedArray;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.workspace.Expansions;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Span;
import dev.eddy.memory.Utf8;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Views;
import java.util.ArrayList;
import java.util.List;

/// `vortex.zstd`: frames of numbers as they are, or of strings that each follow their u32 length.
public final class ZstdFrames implements PagedArray.Pages {
  private record Frame(int at, int length, int expandedLength, int valueCount) {}

  private final List<Frame> frames = new ArrayList<>();
  private final Expansions.Key key;
  private final boolean strings;
  private final boolean text;
  private final int dictionaryAt;
  private final int dictionaryBytes;

  public ZstdFrames(ArrayNode node) {
    Type type = node.type();
    text = type.kind() == DataType.Kind.UTF8;
    strings = text || type.kind() == DataType.Kind.BINARY;
    node.checkType(strings || type.isInteger() || type.isFloat());
    Proto metadata = node.metadata();
    dictionaryBytes = metadata.count(1);
    dictionaryAt = dictionaryBytes == 0 ? 0 : node.bufferOfSize(0, dictionaryBytes);
    int buffer = dictionaryBytes == 0 ? 0 : 1;
    for (metadata.rewind(); metadata.next(); ) {
      if (metadata.field() == 2) {
        node.check(buffer < node.bufferCount(), "has more frames than buffers");
        frames.add(frame(node, metadata.message(), buffer++));
      }
    }
    node.check(buffer == node.bufferCount(), "has more buffers than frames");
    key = new Expansions.Key(this, frames.size());
  }

  private Frame frame(ArrayNode node, Proto message, int buffer) {
    int bytes = message.count(1);
    int values = message.count(2);
    if (strings) {
      node.check(values <= bytes / 4, "has a frame too small for its strings");
      Views.checkBufferSize(16L * values + bytes);
    } else {
      int width = node.type().width();
      // Before Vortex 0.42, frames did not count their values.
      values = values == 0 ? bytes / width : values;
      node.check((long) values * width == bytes, "has a frame of the wrong size for its values");
    }
    return new Frame(node.bufferAt(buffer), node.bufferLength(buffer), bytes, values);
  }

  @Override
  public Expansions.Key key() {
    return key;
  }

  @Override
  public int count() {
    return frames.size();
  }

  @Override
  public int valueCount(int page) {
    return frames.get(page).valueCount();
  }

  @Override
  public long expandedBytes(int page) {
    return frames.get(page).expandedLength() + (strings ? 16L * valueCount(page) : 0);
  }

  @Override
  public void expand(Workspace w, int page, Span out) {
    Frame frame = frames.get(page);
    long contentAt = out.length() - frame.expandedLength();
    Span content = w.scratch().part(out, contentAt, frame.expandedLength());
    Span compressed = w.slice(frame.at(), frame.length());
    if (dictionaryBytes == 0) {
      Zstd.of(w).decompress(compressed, content);
    } else {
      DictionaryFrames.decompress(w, w.slice(dictionaryAt, dictionaryBytes), compressed, content);
    }
    if (strings) {
      setViews(out, contentAt, frame.valueCount());
    }
  }

  private void setViews(Span page, long contentAt, int count) {
    long at = contentAt;
    for (int row = 0; row < count; row++) {
      Corrupt.unless(at + 4 <= page.length(), "a zstd frame has fewer strings than it says");
      int length = page.getInt(at);
      at += 4;
      Corrupt.unless(
          length >= 0 && length <= page.length() - at,
          "a string runs past the end of its zstd frame");
      Corrupt.unless(!text || Utf8.isValid(page, at, length), "a string is not valid UTF-8");
      Views.set(page, row, page, 0, at, length);
      at += length;
    }
    Corrupt.unless(at == page.length(), "a zstd frame has more strings than it says");
  }
}

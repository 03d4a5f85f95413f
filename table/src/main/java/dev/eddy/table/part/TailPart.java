package dev.eddy.table.part;

import dev.eddy.io.file.ColumnBounds;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.index.FileKeys;
import dev.eddy.memory.type.Fields;
import dev.eddy.table.tail.TailChunk;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The first rows of a chunk of a live table's tail, which it borrows. In a snapshot that is still
/// being appended to, it counts all the rows that the chunk has room for.
public final class TailPart implements Part {
  private final String name;
  private final TailChunk chunk;
  private final int rowCount;
  private final long byteSize;
  private final Derived.Offers offers = new Derived.Offers();

  public TailPart(String name, TailChunk chunk, int rowCount) {
    this.name = name;
    this.chunk = chunk;
    this.rowCount = rowCount;
    byteSize = chunk.byteSize() * rowCount / chunk.capacity();
  }

  public TailChunk chunk() {
    return chunk;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Fields columns() {
    return chunk.columns();
  }

  @Override
  public long rowCount() {
    return rowCount;
  }

  @Override
  public long byteSize() {
    return byteSize;
  }

  /// The chunk's own bounds serve instead.
  @Override
  public @Nullable ColumnBounds bounds() {
    return null;
  }

  @Override
  public FileKeys keys() {
    return FileKeys.NONE;
  }

  @Override
  public Derived.Offers offers() {
    return offers;
  }

  @Override
  public <T> T withFile(Function<VortexFile, T> action) {
    throw new IllegalStateException(name + " is not a file");
  }

  @Override
  public void ifOpen(Consumer<FilePart> action) {}
}

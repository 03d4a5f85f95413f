package dev.eddy.arrow;

import dev.eddy.arrowschema.ArrowField;
import dev.eddy.arrowschema.ArrowSchema;
import dev.eddy.error.CancelledException;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyException;
import dev.eddy.error.EddyIoException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.error.UnsupportedException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.jspecify.annotations.Nullable;

/// One pass over the record batches of a file, with failures as Eddy's. Owns the open file, and the
/// memory of the current batch and dictionaries. Only the thread that opened it may use it.
///
/// Arrow Java's readers refuse or misread too many valid files: those with big-endian numbers,
/// decimals of 32 and 64 bits, 128-bit integers, or deltas of dictionaries in the file format.
final class ArrowFile implements AutoCloseable {
  /// A dictionary, and the memory of each of its parts.
  private record Loaded(ArrowField values, Dictionary dictionary, List<Arena> memory) {
    void clear() {
      dictionary.clear();
      memory.forEach(Arena::close);
      memory.clear();
    }
  }

  private final Path path;
  private final FileChannel channel;
  private final Messages messages;
  private final Map<Long, Loaded> dictionaries = new HashMap<>();
  private Arena batchMemory = Arena.ofConfined();

  ArrowFile(Path path) {
    this.path = path;
    channel = read(() -> FileChannel.open(path));
    try {
      messages = read(() -> new Messages(channel));
    } catch (EddyException e) {
      close();
      throw e;
    }
    addDictionaries(schema().fields());
  }

  private void addDictionaries(List<ArrowField> fields) {
    for (ArrowField field : fields) {
      if (field.dictionary() != null) {
        dictionaries.putIfAbsent(
            field.dictionary().id(),
            new Loaded(field.decoded(), new Dictionary(), new ArrayList<>()));
      }
      addDictionaries(field.children());
    }
  }

  ArrowSchema schema() {
    return messages.schema();
  }

  Endianness order() {
    return schema().bigEndian() ? Endianness.BIG : Endianness.LITTLE;
  }

  /// Its values change as batches are read.
  Dictionary dictionaryOf(ArrowField field) {
    return loaded(Objects.requireNonNull(field.dictionary()).id()).dictionary();
  }

  private Loaded loaded(long id) {
    Loaded loaded = dictionaries.get(id);
    if (loaded == null) {
      throw new IllegalArgumentException("a dictionary belongs to no column");
    }
    return loaded;
  }

  /// Reads no body. Must come before the first batch.
  long rowCount() {
    return read(this::countRows);
  }

  private long countRows() throws IOException {
    long rows = 0;
    for (Message message; (message = messages.next()) != null; ) {
      if (message.headerType() == MessageHeader.RecordBatch) {
        rows += ((RecordBatch) message.header(new RecordBatch())).length();
      }
    }
    messages.rewind();
    return rows;
  }

  /// The next batch as a struct of its columns, borrowed until the one after; or null at the end.
  @Nullable ArrayData next() {
    batchMemory.close();
    batchMemory = Arena.ofConfined();
    return this.<@Nullable ArrayData>read(this::nextBatch);
  }

  private @Nullable ArrayData nextBatch() throws IOException {
    for (Message message; (message = messages.next()) != null; ) {
      if (message.headerType() == MessageHeader.RecordBatch) {
        RecordBatch batch = (RecordBatch) message.header(new RecordBatch());
        return columns(message, batch, schema().fields(), batchMemory);
      }
      Messages.require(
          message.headerType() == MessageHeader.DictionaryBatch, "a message is not a batch");
      load(message, (DictionaryBatch) message.header(new DictionaryBatch()));
    }
    return null;
  }

  private void load(Message message, DictionaryBatch batch) throws IOException {
    Loaded loaded = loaded(batch.id());
    if (!batch.isDelta()) {
      // A footer does not say which batches come before the replacement.
      if (!messages.isStream() && !loaded.memory().isEmpty()) {
        throw new UnsupportedException("it replaces a dictionary, which only a stream may do");
      }
      loaded.clear();
    }
    Arena memory = Arena.ofConfined();
    loaded.memory().add(memory);
    ArrayData values = columns(message, batch.data(), List.of(loaded.values()), memory).child(0);
    loaded.dictionary().append(values);
  }

  private ArrayData columns(
      Message message, RecordBatch batch, List<ArrowField> fields, Arena memory)
      throws IOException {
    BodyReader.requireRoomFor(message.bodyLength());
    return new BodyReader(batch, messages.body(memory), Codec.of(message, batch), memory)
        .columns(fields);
  }

  double shareDone() {
    return messages.shareDone();
  }

  /// Does work on the file's bytes or schema, and names the file in any failure.
  <T extends @Nullable Object> T read(Callable<T> work) {
    try {
      return work.call();
    } catch (UnsupportedException | LinkageError e) {
      throw new UnsupportedException(path + ": " + e.getMessage(), e);
    } catch (LimitReachedException e) {
      throw new LimitReachedException(path + ": " + e.getMessage(), e);
    } catch (EddyException e) {
      throw e;
    } catch (OutOfMemoryError e) {
      throw new LimitReachedException(path + " has a batch or a schema too large for memory", e);
    } catch (IOException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancelledException("interrupted while reading " + path, e);
      }
      String reason =
          e instanceof NoSuchFileException
              ? "no such file"
              : e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
      throw new EddyIoException("cannot read " + path + ": " + reason, e);
    } catch (Exception e) {
      throw new CorruptFileException(path + " is damaged, cut short or not an Arrow IPC file", e);
    }
  }

  @Override
  public void close() {
    try (channel) {
      batchMemory.close();
      dictionaries.values().forEach(Loaded::clear);
    } catch (IOException e) {
      throw new EddyIoException("cannot close " + path + ": " + e.getMessage(), e);
    }
  }
}

package dev.eddy.io.verify;

import dev.eddy.data.DataType.Kind;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.dict.DictArray;
import dev.eddy.encodings.encode.ArraySerializer;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.wire.FlatBuffer;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.io.cache.Segment;
import dev.eddy.io.file.Trailer;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.index.FileKeys;
import dev.eddy.io.layout.ChunkedLayout;
import dev.eddy.io.layout.DictLayout;
import dev.eddy.io.layout.FlatLayout;
import dev.eddy.io.layout.Layout;
import dev.eddy.io.layout.ListLayout;
import dev.eddy.io.layout.Statistic;
import dev.eddy.io.layout.StructLayout;
import dev.eddy.io.layout.ZonedLayout;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Utf8;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/// Reads a whole file: checks every checksum, decodes every value, and tests the bounds and counts
/// of every zone and of the file, and its order and indexes, against the data. It walks the layouts
/// itself, trusting no statistic, and holds one segment of data at a time.
public final class Verifier {
  private static final int STEP_ROWS = 4096;
  private static final int MAX_PROBLEMS = 100;

  private final VortexFile file;
  private final Scratch scratch;
  private final Workspace workspace;
  private final List<String> problems = new ArrayList<>();
  private final List<KeyCheck> keyChecks = new ArrayList<>();
  private long segments;
  private long checksums;
  private long values;
  private long statistics;

  private Verifier(VortexFile file) {
    this.file = file;
    scratch =
        new Scratch(file.store().caches().pool().account(MemoryAccount.Purpose.CURSORS, "verify"));
    workspace = new Workspace(scratch, new Kernels(Kernels.Mode.ADAPTIVE));
  }

  /// Corruption goes in the report, and ends the walk of its column only. Damage to the metadata's
  /// checksums has already failed [VortexFile#open].
  ///
  /// @throws EddyException if a read fails, memory runs out, or part of the file is unsupported
  public static Report verify(VortexFile file) {
    Verifier verifier = new Verifier(file);
    try {
      return file.readMetadata(verifier::verify);
    } finally {
      verifier.keyChecks.forEach(KeyCheck::release);
      verifier.scratch.release();
    }
  }

  private Report verify(Layout root) {
    if (file.hasChecksums()) {
      guarded("", this::checkHeader);
    }
    Segment claims = null;
    try {
      claims = file.readStatistics();
    } catch (CorruptFileException e) {
      report("", "the file's statistics: " + e.getMessage());
    }
    try {
      List<StatisticsCheck> checks = new ArrayList<>();
      if (claims != null) {
        FlatBuffer flat = new FlatBuffer(claims.bytes());
        guarded("", () -> addFileChecks(flat, root.type(), checks));
      }
      List<KeyCheck> started = startKeyChecks();
      IntFunction<ValueSink> sinks =
          index ->
              started.stream()
                  .map(check -> check.sinkFor(index))
                  .reduce(
                      index < checks.size() ? checks.get(index) : ValueSink.NONE, ValueSink::and);
      int known = problems.size();
      guarded("", () -> scan(root, "", ValueSink.fields(sinks)));
      // A damaged column has not given all its values.
      if (problems.size() == known) {
        started.forEach(check -> passes(check, check::finish));
      }
      statistics += checks.stream().mapToLong(StatisticsCheck::tested).sum();
    } finally {
      if (claims != null) {
        claims.release();
      }
    }
    return new Report(
        file.hasChecksums(),
        root.rowCount(),
        segments,
        checksums,
        values,
        statistics,
        file.keys().indexes().size(),
        List.copyOf(problems));
  }

  /// Returns those that have found nothing wrong so far.
  private List<KeyCheck> startKeyChecks() {
    if (!file.keys().order().isEmpty()) {
      keyChecks.add(new OrderCheck(file, scratch.memory()));
    }
    for (FileKeys.Index index : file.keys().indexes()) {
      keyChecks.add(new IndexCheck(file, index, scratch.memory(), this::count));
    }
    return keyChecks.stream().filter(check -> passes(check, check::start)).toList();
  }

  private boolean passes(KeyCheck check, Runnable step) {
    try {
      step.run();
      return true;
    } catch (CorruptFileException e) {
      report("", check.name() + ": " + e.getMessage());
      return false;
    }
  }

  private void count(Segment segment) {
    segments++;
    checksums += segment.checksumCount();
  }

  /// No query reads these bytes, so no checksum covers them.
  private void checkHeader() {
    Segment header = file.store().readNow(0, ArraySerializer.ALIGNMENT);
    try {
      for (int at = 0; at < header.length(); at += 8) {
        Corrupt.unless(
            header.bytes().getLong(at) == (at == 0 ? Trailer.MAGIC : 0),
            "the first 64 bytes are damaged");
      }
    } finally {
      header.release();
    }
  }

  private void addFileChecks(FlatBuffer flat, Type root, List<StatisticsCheck> checks) {
    Fields columns = root.fields();
    int entries = flat.reference(flat.root(), 0);
    Corrupt.unless(
        flat.length(entries, 4) == columns.size(),
        "the file's statistics do not have one entry for each column");
    for (int i = 0; i < columns.size(); i++) {
      FileClaims entry =
          new FileClaims(flat, flat.referenceAt(entries, i), columns.type(i), workspace);
      String path = columns.name(i);
      checks.add(
          new StatisticsCheck(
              entry.claims,
              entry.exact,
              Long.MAX_VALUE,
              file.rowCount(),
              "the file's statistic",
              fault -> report(path, fault)));
    }
  }

  private void guarded(String path, Runnable step) {
    int mark = scratch.mark();
    try {
      step.run();
    } catch (CorruptFileException | IndexOutOfBoundsException e) {
      scratch.rewind(mark);
      report(path, String.valueOf(e.getMessage()));
    }
  }

  private void report(String path, String fault) {
    if (problems.size() < MAX_PROBLEMS) {
      problems.add(path.isEmpty() ? fault : "column \"" + path + "\": " + fault);
    }
  }

  private void scan(Layout layout, String path, ValueSink sink) {
    switch (layout) {
      case FlatLayout flat -> scanSegment(flat, sink);
      case ChunkedLayout chunked -> {
        for (int i = 0; i < chunked.chunkCount(); i++) {
          // Chunks may be shared, so a small tree of empty ones could take for ever to walk.
          if (chunked.chunk(i).rowCount() > 0 || chunked.chunk(i) instanceof FlatLayout) {
            scan(chunked.chunk(i), path, sink);
          }
        }
      }
      case StructLayout struct -> scanStruct(struct, path, sink);
      case ListLayout list -> scanList(list, path, sink);
      case DictLayout dictionary -> scanDictionary(dictionary, path, sink);
      case ZonedLayout zoned -> scanZoned(zoned, path, sink);
    }
  }

  private void scanSegment(FlatLayout flat, ValueSink sink) {
    Segment segment = file.store().readNow(flat.segment());
    try {
      count(segment);
      EncodedArray array =
          flat.serialized(segment.bytes()).parse(flat.type(), (int) flat.rowCount());
      for (int row = 0, count; row < array.length(); row += count) {
        count = Math.min(STEP_ROWS, array.length() - row);
        int mark = scratch.mark();
        Vector decoded =
            array.decode(workspace.reading(segment.bytes(), segment.expansions()), row, count);
        checkText(decoded);
        sink.acceptWhole(decoded);
        scratch.rewind(mark);
        values += count;
      }
    } catch (CorruptFileException | IndexOutOfBoundsException e) {
      throw Corrupt.because("segment at byte " + segment.position() + ": " + e.getMessage());
    } finally {
      segment.release();
    }
  }

  /// Some encodings decode text without looking at it.
  private static void checkText(Vector vector) {
    Type type = vector.type();
    for (int row = 0; type.kind() == Kind.UTF8 && row < vector.length(); row++) {
      Corrupt.unless(
          vector.isNull(row)
              || Utf8.isValid(vector.byteSpan(row), vector.byteOffset(row), vector.byteLength(row)),
          "a string is not valid UTF-8");
    }
    int children =
        switch (type.shape()) {
          case STRUCT -> type.fields().size();
          case LIST, FIXED_LIST -> 1;
          default -> 0;
        };
    for (int i = 0; i < children; i++) {
      checkText(vector.child(i));
    }
  }

  /// Gives `sink` the nulls of a struct or list, without its content.
  private void scanValidity(Layout parent, String path, ValueSink sink) {
    Type type = parent.type();
    Layout validity = parent.validity();
    if (validity != null) {
      scan(
          validity,
          path,
          present ->
              sink.accept(scratch.vector(type, present.length()).setValidity(present.bits())));
    }
    for (long row = 0; validity == null && row < parent.rowCount(); row += Integer.MAX_VALUE) {
      sink.accept(
          new Vector().reset(type, (int) Math.min(Integer.MAX_VALUE, parent.rowCount() - row)));
    }
  }

  private void scanList(ListLayout list, String path, ValueSink sink) {
    scanValidity(list, path, sink);
    long[] previous = {0};
    scan(
        list.offsets(),
        path,
        offsets -> {
          for (int row = 0; row < offsets.length(); row++) {
            long offset = offsets.longAt(row);
            Corrupt.unless(
                previous[0] <= offset && offset <= list.elements().rowCount(),
                "the offsets of a list are out of order");
            previous[0] = offset;
          }
        });
    scan(list.elements(), path, ValueSink.NONE);
  }

  private void scanStruct(StructLayout struct, String path, ValueSink sink) {
    Type type = struct.type();
    scanValidity(struct, path, sink);
    for (int i = 0; i < type.fields().size(); i++) {
      int index = i;
      String field = (path.isEmpty() ? "" : path + ".") + type.fields().name(i);
      guarded(field, () -> scan(struct.field(index), field, sink.field(index)));
    }
  }

  /// Whether some rows of a layout are put together from several children.
  private static boolean isSplit(Layout layout) {
    return switch (layout) {
      case StructLayout _, ListLayout _ -> true;
      case ChunkedLayout chunked ->
          IntStream.range(0, chunked.chunkCount())
              .mapToObj(chunked::chunk)
              .anyMatch(Verifier::isSplit);
      case ZonedLayout zoned -> isSplit(zoned.data());
      case DictLayout _, FlatLayout _ -> false;
    };
  }

  private void scanDictionary(DictLayout dictionary, String path, ValueSink sink) {
    Type type = dictionary.type();
    if (isSplit(dictionary.values())) {
      throw new UnsupportedException(
          "this release of Eddy cannot verify a dictionary whose structs or lists are split into parts");
    }
    VectorBuilder entries = new VectorBuilder(scratch.memory(), type);
    try {
      scan(dictionary.values(), path, part -> entries.append(part, 0, part.length()));
      Vector all = entries.vector();
      scan(
          dictionary.codes(),
          path,
          codes -> {
            Rows rows = DictArray.checkedCodes(codes, all.length(), workspace);
            sink.acceptWhole(
                all.length() == 0
                    ? Vectors.nulls(type, rows.count(), scratch)
                    : Vectors.take(all, rows, workspace).addNulls(codes.validity(), scratch));
          });
    } finally {
      entries.release();
    }
  }

  private void scanZoned(ZonedLayout zoned, String path, ValueSink sink) {
    Layout zones = zoned.zones();
    if (zones == null) {
      scan(zoned.data(), path, sink);
      return;
    }
    Map<Statistic, VectorBuilder> columns = new EnumMap<>(Statistic.class);
    try {
      ValueSink collector = ValueSink.NONE;
      for (Statistic statistic : Statistic.values()) {
        List<Integer> place = zoned.path(statistic);
        if (place != null) {
          VectorBuilder column =
              new VectorBuilder(scratch.memory(), statistic.typeFor(zoned.type()));
          columns.put(statistic, column);
          collector =
              collector.and(ValueSink.at(place, part -> column.append(part, 0, part.length())));
        }
      }
      scan(zones, path, collector);
      Map<Statistic, Vector> claims = new EnumMap<>(Statistic.class);
      columns.forEach((statistic, column) -> claims.put(statistic, column.vector()));
      Corrupt.unless(
          claims.values().stream().allMatch(claim -> claim.length() == zones.rowCount()),
          "the zone map cannot be read");
      StatisticsCheck check =
          new StatisticsCheck(
              claims,
              EnumSet.noneOf(Statistic.class),
              zoned.zoneLength(),
              zoned.rowCount(),
              "the zone map",
              fault -> report(path, fault));
      scan(zoned.data(), path, sink.and(check));
      statistics += check.tested();
    } finally {
      columns.values().forEach(VectorBuilder::release);
    }
  }
}

package dev.eddy.table;

import dev.eddy.error.LimitReachedException;
import dev.eddy.io.file.VortexFile;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.type.Fields;
import dev.eddy.table.files.FolderColumns;
import dev.eddy.table.files.FolderRules;
import dev.eddy.table.files.SchemaUnion;
import dev.eddy.table.files.TableColumn;
import dev.eddy.table.files.TableFile;
import dev.eddy.table.part.FilePart;
import dev.eddy.table.part.FileRegistry;
import dev.eddy.table.part.Part;
import dev.eddy.table.part.StoredFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/// The parts of a table in row order, and the columns that they make together. Immutable. It owns
/// its parts until [#close].
public final class PartList {
  private static final AtomicLong SERIALS = new AtomicLong();

  private final String name;
  private final List<? extends Part> parts;
  private final List<TableColumn> columns;
  private final TypeAdvice advice;
  private final Runnable closer;
  private final Fields fields;
  private final long[] starts;
  private final Object[] identities;
  private final long byteSize;
  private final boolean opensLazily;
  private final boolean remote;
  private final long serial = SERIALS.incrementAndGet();
  private final TableStatistics statistics = new TableStatistics(this);

  private PartList(
      String name,
      List<? extends Part> parts,
      List<TableColumn> columns,
      TypeAdvice advice,
      Runnable closer) {
    this(
        name,
        parts,
        columns,
        new Fields(
            columns.stream().map(TableColumn::name).toList(),
            columns.stream().map(TableColumn::type).toList()),
        advice,
        closer);
  }

  private PartList(
      String name,
      List<? extends Part> parts,
      List<TableColumn> columns,
      Fields fields,
      TypeAdvice advice,
      Runnable closer) {
    this.name = name;
    this.parts = parts;
    this.columns = columns;
    this.advice = advice;
    this.closer = closer;
    starts = new long[parts.size() + 1];
    for (int i = 0; i < parts.size(); i++) {
      starts[i + 1] = starts[i] + parts.get(i).rowCount();
      if (starts[i + 1] >>> 62 != 0 && parts.size() > 1) {
        throw new LimitReachedException(name + " has more than 2^62 rows");
      }
    }
    this.fields = fields;
    identities = parts.stream().map(_ -> new Object()).toArray();
    byteSize = parts.stream().mapToLong(Part::byteSize).sum();
    opensLazily = parts.stream().anyMatch(part -> part.bounds() != null);
    remote = parts.stream().anyMatch(Part::isRemote);
  }

  /// The rows of one file. Takes ownership of it.
  public static PartList of(VortexFile file) {
    FilePart part = new FilePart(file);
    SchemaUnion union = new SchemaUnion(Map.of());
    union.add(file.columns(), List.of(), file.name());
    return new PartList(file.name(), List.of(part), union.finish(), TypeAdvice.NONE, part::close);
  }

  /// The parts of a live table, which have some or all of these columns.
  ///
  /// @param closer runs in place of closing the parts
  public static PartList of(
      String name, List<? extends Part> parts, Fields columns, Runnable closer) {
    List<TableColumn> all = new ArrayList<>(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      all.add(new TableColumn(columns.name(i), 0, columns.type(i), null, true));
    }
    return new PartList(name, parts, all, columns, TypeAdvice.NONE, closer);
  }

  /// The rows of many files, each opened only when a query needs something from within it. Waits
  /// for the footer of each file that no open table lists already.
  ///
  /// @param listed at least one, in the order of their rows
  /// @param memory holds the values that folders give
  public static PartList of(
      String name,
      List<? extends TableFile> listed,
      FolderRules rules,
      FileRegistry registry,
      MemoryAccount memory) {
    List<StoredFile> files = registry.acquire(listed.stream().map(TableFile::origin).toList());
    FolderColumns folders = new FolderColumns();
    Runnable closer =
        () -> {
          folders.release();
          registry.release(files);
        };
    try {
      folders.read(listed, files, rules, memory);
      SchemaUnion union = new SchemaUnion(folders.partitions);
      for (int i = 0; i < files.size(); i++) {
        union.add(files.get(i).columns(), folders.keysOf(i), listed.get(i).name());
      }
      return new PartList(name, files, union.finish(), adviceOn(folders.inferred), closer);
    } catch (RuntimeException | Error e) {
      closer.run();
      throw e;
    }
  }

  private static TypeAdvice adviceOn(Set<String> inferredKeys) {
    Map<String, String> advice = new TreeMap<>();
    for (String key : inferredKeys) {
      advice.put(
          key,
          "The type of \"%s\" was inferred from the names of folders. %s"
              .formatted(key, FolderRules.remedy(key)));
    }
    return new TypeAdvice(advice);
  }

  /// What errors call the table.
  public String name() {
    return name;
  }

  /// A positive number that no other list has. A row's number means the same row wherever this is
  /// the same.
  public long serial() {
    return serial;
  }

  public Fields columns() {
    return fields;
  }

  /// Where the top-level column of a path comes from. The table has that column.
  public TableColumn column(ColumnPath path) {
    return columns.get(path.columnIn(fields));
  }

  public TableStatistics statistics() {
    return statistics;
  }

  public TypeAdvice typeAdvice() {
    return advice;
  }

  public long rowCount() {
    return starts[parts.size()];
  }

  /// The stored size.
  public long byteSize() {
    return byteSize;
  }

  /// Whether some parts have bounds of their own, so that it pays to rule them out unopened.
  public boolean opensLazily() {
    return opensLazily;
  }

  /// Whether reads of some parts cost round trips.
  public boolean isRemote() {
    return remote;
  }

  public int partCount() {
    return parts.size();
  }

  public Part part(int number) {
    return parts.get(number);
  }

  /// An object that stands for a part in this list alone. In another list the same file may lie in
  /// other folders.
  public Object identityOf(int part) {
    return identities[part];
  }

  /// The table's number for the first row of a part. One past the last part gives the row count.
  public long start(int part) {
    return starts[part];
  }

  /// The part that holds `row`, trying `guess` first.
  public int partOf(long row, int guess) {
    if (guess < parts.size() && starts[guess] <= row && row < starts[guess + 1]) {
      return guess;
    }
    int found = Arrays.binarySearch(starts, 0, parts.size(), row);
    int part = found >= 0 ? found : -found - 2;
    while (part + 1 < parts.size() && starts[part + 1] <= row) {
      part++;
    }
    return part;
  }

  /// Waits for reads in flight. No execution may be taking a step on it, or take one later.
  public void close() {
    closer.run();
  }
}

package dev.eddy.exec.files;

import dev.eddy.error.LimitReachedException;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.layout.Layout;
import dev.eddy.memory.type.Fields;
import dev.eddy.plan.Dataset;
import dev.eddy.plan.Explain;
import dev.eddy.plan.FilesPlanner;
import dev.eddy.plan.QueryPlan;
import dev.eddy.plan.TypeAdvice;
import dev.eddy.plan.bind.Binder;
import dev.eddy.plan.node.FileScan;
import dev.eddy.plan.node.FileSet;
import dev.eddy.plan.term.Term;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;

/// The rows of many files, one file after another. It keeps a little about each, and opens one only
/// when a query needs something from within it.
public final class ManyFiles implements Dataset, FileSet {
  private final String name;
  private final Catalog catalog;
  private final List<StoredFile> files;
  private final FolderColumns folders = new FolderColumns();
  private final List<TableColumn> columns;
  private final Fields fields;
  private final long[] starts;
  private final long byteSize;
  private final Layout root;
  private final AtomicBoolean closed = new AtomicBoolean();

  /// Waits for the footer of each file that no open table lists already.
  ///
  /// @param listed at least one, in the order of their rows
  public ManyFiles(String name, List<ListedFile> listed, FolderRules rules, Catalog catalog) {
    this.name = name;
    this.catalog = catalog;
    files = catalog.acquire(listed.stream().map(ListedFile::stamp).toList());
    try {
      columns = matchColumns(listed, rules);
      starts = new long[files.size() + 1];
      for (int i = 0; i < files.size(); i++) {
        starts[i + 1] = starts[i] + files.get(i).rowCount();
        if (starts[i + 1] >>> 62 != 0) {
          throw new LimitReachedException(name + " has more than 2^62 rows");
        }
      }
    } catch (RuntimeException | Error e) {
      release();
      throw e;
    }
    fields =
        new Fields(
            columns.stream().map(TableColumn::name).toList(),
            columns.stream().map(TableColumn::type).toList());
    byteSize = files.stream().mapToLong(StoredFile::byteSize).sum();
    root = Layout.ofRows(starts[files.size()]);
  }

  private List<TableColumn> matchColumns(List<ListedFile> listed, FolderRules rules) {
    folders.read(listed, files, rules, catalog.caches.tables());
    SchemaUnion union = new SchemaUnion(folders.partitions);
    for (int i = 0; i < files.size(); i++) {
      union.add(files.get(i).summary.columns(), folders.keysOf(i), listed.get(i).path());
    }
    return union.finish();
  }

  @Override
  public TypeAdvice typeAdvice() {
    Map<String, String> advice = new TreeMap<>();
    for (String key : folders.inferred) {
      advice.put(
          key,
          "The type of \"%s\" was inferred from the names of folders. %s"
              .formatted(key, FolderRules.remedy(key)));
    }
    return new TypeAdvice(advice);
  }

  /// The table that `scan` was planned on.
  public static ManyFiles of(FileScan scan) {
    return (ManyFiles) scan.files();
  }

  @Override
  public boolean isStored(int column) {
    return column(column).isStored();
  }

  @Override
  public int fileCount() {
    return files.size();
  }

  public StoredFile file(int number) {
    return files.get(number);
  }

  /// The first row of a file; one past the last file gives the row count.
  public long start(int file) {
    return starts[file];
  }

  /// The file that holds `row`, trying `guess` first.
  public int fileOf(long row, int guess) {
    if (starts[guess] <= row && row < starts[guess + 1]) {
      return guess;
    }
    int found = Arrays.binarySearch(starts, 0, files.size(), row);
    int file = found >= 0 ? found : -found - 2;
    while (file + 1 < files.size() && starts[file + 1] <= row) {
      file++;
    }
    return file;
  }

  public TableColumn column(int number) {
    return columns.get(number);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Fields columns() {
    return fields;
  }

  @Override
  public Layout root() {
    return root;
  }

  @Override
  public long byteSize() {
    return byteSize;
  }

  @Override
  public QueryPlan plan(List<Binder.Output> outputs, List<Term> conjuncts) {
    return FilesPlanner.plan(this, outputs, conjuncts);
  }

  @Override
  public String explain(QueryPlan plan, long limit) {
    return Explain.of(plan, this, limit);
  }

  /// Those of the first file.
  @Override
  public List<String> metadataKeys() {
    return files.getFirst().withFile(VortexFile::userMetadataKeys);
  }

  @Override
  public Optional<byte[]> metadata(String key) {
    return files.getFirst().withFile(file -> file.userMetadata(key));
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      release();
    }
  }

  private void release() {
    folders.release();
    catalog.release(files);
  }
}

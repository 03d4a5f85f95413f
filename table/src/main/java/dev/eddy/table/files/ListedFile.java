package dev.eddy.table.files;

import dev.eddy.io.source.FileOrigin;
import dev.eddy.io.source.FileStamp;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One local file of a table.
///
/// @param path how it was reached, which is what messages call it
/// @param stamp where its rows are read from
/// @param folders the keys and values of its `key=value` folders, outermost first
public record ListedFile(Path path, FileStamp stamp, Map<String, @Nullable String> folders)
    implements TableFile {
  @Override
  public String name() {
    return path.toString();
  }

  @Override
  public FileOrigin origin() {
    return stamp;
  }

  /// The same file of the table, whose rows are read from a copy.
  public ListedFile copiedTo(Path copy) {
    return new ListedFile(path, FileStamp.of(copy), folders);
  }
}

package dev.eddy.table.files;

import dev.eddy.io.source.FileOrigin;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One file of a table, local or not.
public interface TableFile {
  /// What messages call it.
  String name();

  /// Where its rows are read from.
  FileOrigin origin();

  /// The keys and values of its `key=value` folders, outermost first.
  Map<String, @Nullable String> folders();
}

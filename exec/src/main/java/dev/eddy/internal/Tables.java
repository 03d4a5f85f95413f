package dev.eddy.internal;

import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.table.files.FolderRules;
import dev.eddy.table.files.ListedFile;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;

/// Opens a table of files that the caller has already listed.
public final class Tables {
  private static final MethodHandle OPEN_FILES = findOpenFiles();

  private Tables() {}

  private static MethodHandle findOpenFiles() {
    MethodType type =
        MethodType.methodType(Table.class, String.class, List.class, FolderRules.class);
    try {
      return MethodHandles.privateLookupIn(Eddy.class, MethodHandles.lookup())
          .findVirtual(Eddy.class, "openFiles", type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Eddy lies in this module", e);
    }
  }

  /// @param files at least one, in the order of their rows
  public static Table open(Eddy eddy, String name, List<ListedFile> files, FolderRules rules) {
    try {
      return (Table) OPEN_FILES.invokeExact(eddy, name, files, rules);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new LinkageError("opening files throws no checked exception", e);
    }
  }
}

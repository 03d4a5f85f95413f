package dev.eddy.internal;

import dev.eddy.Eddy;
import dev.eddy.Partitioning;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.exec.engine.Engine;
import dev.eddy.exec.engine.OpenTable;
import dev.eddy.exec.engine.PreparedQuery;
import dev.eddy.exec.live.LiveFolder;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.store.LocalStore;
import dev.eddy.memory.type.Fields;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.files.FolderRules;
import dev.eddy.table.files.TableFile;
import dev.eddy.table.live.LiveSummary;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/// What the command line and the integrations need of tables beyond the API.
public final class Tables {
  private static final MethodHandle OPEN_FILES = findOpenFiles();

  private static final VarHandle PREPARED = find(Query.class, "prepared", PreparedQuery.class);
  private static final VarHandle OPEN = find(Table.class, "open", OpenTable.class);

  private static final VarHandle ENGINE = find(Eddy.class, "engine", Engine.class);

  private static final VarHandle RULES = find(Partitioning.class, "rules", FolderRules.class);

  private Tables() {}

  private static VarHandle find(Class<?> owner, String field, Class<?> type) {
    try {
      return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
          .findVarHandle(owner, field, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(owner + " lies in this module", e);
    }
  }

  /// The names of the top-level columns that a query of `table` reads, in whole or in part.
  public static Set<String> columnsRead(Query query, Table table) {
    Fields columns = Fields.of(table.schema());
    return ((PreparedQuery) PREPARED.get(query))
        .columnsRead(((OpenTable) OPEN.get(table)).source()).keySet().stream()
            .filter(path -> !path.equals(ColumnPath.ROW_INDEX))
            .map(path -> columns.name(path.columnIn(columns)))
            .collect(Collectors.toSet());
  }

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

  /// Opens files that the caller has already listed.
  ///
  /// @param files at least one, in the order of their rows
  public static Table open(
      Eddy eddy, String name, List<? extends TableFile> files, FolderRules rules) {
    try {
      return (Table) OPEN_FILES.invokeExact(eddy, name, files, rules);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new LinkageError("opening files throws no checked exception", e);
    }
  }

  public static FolderRules rulesOf(Partitioning partitioning) {
    return (FolderRules) RULES.get(partitioning);
  }

  /// See [LiveFolder#summarize].
  public static LiveSummary summarizeLive(Eddy eddy, Path folder, Consumer<VortexFile> visitor) {
    Engine engine = (Engine) ENGINE.get(eddy);
    return LiveFolder.summarize(engine, new LocalStore(folder, engine.readers), visitor);
  }
}

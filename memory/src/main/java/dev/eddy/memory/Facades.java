package dev.eddy.memory;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.memory.batch.BatchViews;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/// Converts between the exported types of `dev.eddy.data` and the internal ones behind them.
///
/// The exported types keep their constructors to themselves, and lend them to the engine through
/// this class.
public abstract class Facades {
  private static volatile @Nullable Facades installed;

  protected Facades() {}

  /// Called once, as [DataType] is initialised.
  public static void install(Facades facades) {
    installed = facades;
  }

  public static Facades get() {
    if (installed == null) {
      try {
        MethodHandles.lookup().ensureInitialized(DataType.class);
      } catch (IllegalAccessException e) {
        throw new LinkageError("DataType is public", e);
      }
    }
    return requireNonNull(installed);
  }

  public abstract DataType wrap(Type type);

  public abstract Schema wrap(Fields fields);

  public abstract Type unwrap(DataType type);

  public abstract Fields unwrap(Schema schema);

  public abstract BatchViews batchViews(MemoryAccount memory);
}

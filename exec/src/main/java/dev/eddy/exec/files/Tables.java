package dev.eddy.exec.files;

import static java.util.Objects.requireNonNull;

import dev.eddy.Eddy;
import dev.eddy.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Lends the command line what the API keeps to itself: a table of files that are already listed.
public final class Tables {
  /// The engine's side.
  public interface Opener {
    Table open(Eddy eddy, String name, List<ListedFile> files, FolderRules rules);
  }

  private static volatile @Nullable Opener opener;

  private Tables() {}

  /// Called once, as [Eddy] is initialised.
  public static void install(Opener installed) {
    opener = installed;
  }

  /// @param files at least one, in the order of their rows
  public static Table open(Eddy eddy, String name, List<ListedFile> files, FolderRules rules) {
    return requireNonNull(opener).open(eddy, name, files, rules);
  }
}

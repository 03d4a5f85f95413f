package dev.eddy.table.live;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The names of a live table's files. All but the manifest start with an underscore, which hides
/// them from readers that list a folder, and the manifest is no Vortex file. So none of those can
/// mistake the parts, with their deleted rows, for the table.
public final class LiveFiles {
  public static final String MANIFEST = "manifest.eddy";
  public static final String NEW_MANIFEST = "_manifest.new";
  public static final String LOCK = "_lock";

  private static final Pattern NUMBERED = Pattern.compile("_([0-9]{10,18})\\.(log|part)");

  private LiveFiles() {}

  public static boolean isLive(Path folder) {
    return Files.isRegularFile(folder.resolve(MANIFEST));
  }

  public static String log(long number) {
    return String.format(Locale.ROOT, "_%010d.log", number);
  }

  public static String part(long number) {
    return String.format(Locale.ROOT, "_%010d.part", number);
  }

  /// That of a log or a part, or -1 for any other name.
  public static long numberOf(String file) {
    Matcher name = NUMBERED.matcher(file);
    return name.matches() ? Long.parseLong(name.group(1)) : -1;
  }

  public static boolean isLog(String file) {
    return numberOf(file) >= 0 && file.endsWith(".log");
  }

  /// Whether a folder that has this file may still count as empty.
  public static boolean isHarmless(String file) {
    return file.startsWith(".") || List.of(LOCK, NEW_MANIFEST, "lost+found").contains(file);
  }
}

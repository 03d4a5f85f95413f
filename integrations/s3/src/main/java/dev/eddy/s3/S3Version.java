package dev.eddy.s3;

import dev.eddy.Eddy;
import dev.eddy.Partitioning;
import dev.eddy.Table;
import dev.eddy.error.EddyIoException;
import dev.eddy.internal.Tables;
import dev.eddy.table.files.Folders;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An object, or the files under a prefix, as they were when listed. Immutable.
///
/// Two are equal if they have the same objects, unchanged. So a service can list again and again,
/// and swap its table when the result differs. Reading an object that has since been replaced
/// throws [EddyIoException].
public final class S3Version {
  private final Location place;

  /// The start of every key, up to a slash; or null if `place` is the only object.
  private final @Nullable String prefix;

  private final List<ObjectVersion> objects;

  S3Version(Location place, @Nullable String prefix, List<ObjectVersion> objects) {
    this.place = place;
    this.prefix = prefix;
    this.objects = objects;
  }

  /// The keys of its objects, in the order of their rows. There is at least one.
  public List<String> keys() {
    return objects.stream().map(object -> object.place().key()).toList();
  }

  public long byteSize() {
    return objects.stream().mapToLong(ObjectVersion::size).sum();
  }

  /// Opens it as a table that reads from S3, and waits for its footers. Files under a prefix make
  /// one table, as for [Eddy#open(List)].
  public Table open(Eddy eddy) {
    return open(eddy, Partitioning.inferred());
  }

  /// As [#open(Eddy)], with the types of the folders' keys declared, or folders ignored. The
  /// folders of a single object give no columns.
  public Table open(Eddy eddy, Partitioning partitioning) {
    return prefix == null
        ? eddy.open(new S3Source(objects.getFirst()))
        : Tables.open(eddy, place.toString(), objects, Tables.rulesOf(partitioning));
  }

  /// Copies it to a new folder, and returns what to give to [Eddy#open(Path)]: that folder, or for
  /// a single object the file in it. The folder appears whole and on the disk, or not at all.
  ///
  /// @throws EddyIoException if the folder exists, or an object has been replaced
  public Path pull(Path folder) {
    Map<ObjectVersion, List<String>> files = new LinkedHashMap<>();
    objects.forEach(object -> files.put(object, localNames(object)));
    Download.to(folder, files);
    return prefix == null ? Download.resolve(folder, localNames(objects.getFirst())) : folder;
  }

  /// Of the folders down to the prefix, only those that give columns are kept.
  private List<String> localNames(ObjectVersion object) {
    List<String> names = object.names();
    int above =
        prefix == null ? names.size() - 1 : (int) prefix.chars().filter(c -> c == '/').count();
    return Stream.concat(
            names.stream().limit(above).filter(Folders::isPartition), names.stream().skip(above))
        .toList();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof S3Version that && objects.equals(that.objects);
  }

  @Override
  public int hashCode() {
    return objects.hashCode();
  }

  @Override
  public String toString() {
    return place.toString();
  }
}

package dev.eddy.s3;

import dev.eddy.io.ByteSource;
import dev.eddy.io.source.Descriptors;
import dev.eddy.io.source.FileOrigin;
import dev.eddy.table.files.Folders;
import dev.eddy.table.files.TableFile;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One object as it was listed.
///
/// @param tag its `ETag`, in quotes
record ObjectVersion(Requests requests, Location place, String tag, long size)
    implements FileOrigin, TableFile {
  ObjectVersion {
    tag = quoted(tag);
  }

  /// Some stores leave the quotes out of their listings.
  private static String quoted(String tag) {
    return tag.startsWith("\"") ? tag : "\"" + tag + "\"";
  }

  boolean hasTag(@Nullable String other) {
    return other != null && tag.equals(quoted(other));
  }

  List<String> names() {
    return List.of(place.key().split("/"));
  }

  @Override
  public String name() {
    return place.toString();
  }

  @Override
  public FileOrigin origin() {
    return this;
  }

  @Override
  public Map<String, @Nullable String> folders() {
    return Folders.of(names());
  }

  /// Tables share a file only if they share a client, whose credentials they then both use.
  @Override
  public Object identity() {
    return List.of(requests, place);
  }

  @Override
  public boolean isUntouchedSince(FileOrigin earlier) {
    return equals(earlier);
  }

  @Override
  public boolean isRemote() {
    return true;
  }

  @Override
  public ByteSource source(Descriptors unused) {
    return new S3Source(this);
  }
}

package dev.eddy.fuzz.campaign;

import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.internal.Tables;
import dev.eddy.io.ByteSource;
import dev.eddy.io.source.Descriptors;
import dev.eddy.io.source.FileOrigin;
import dev.eddy.table.files.FolderRules;
import dev.eddy.table.files.ListedFile;
import dev.eddy.table.files.Listing;
import dev.eddy.table.files.TableFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/// A local file that says it is remote, so that scans read it far ahead.
record RemoteFile(ListedFile local) implements TableFile, FileOrigin {
  static Table open(Eddy eddy, Path folder) {
    List<RemoteFile> files = Listing.of(List.of(folder)).stream().map(RemoteFile::new).toList();
    return Tables.open(eddy, folder.toString(), files, FolderRules.INFERRED);
  }

  @Override
  public String name() {
    return local.name();
  }

  @Override
  public FileOrigin origin() {
    return this;
  }

  @Override
  public Map<String, String> folders() {
    return local.folders();
  }

  @Override
  public long size() {
    return local.stamp().size();
  }

  @Override
  public Object identity() {
    return local.stamp().identity();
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
  public ByteSource source(Descriptors descriptors) {
    return local.stamp().source(descriptors);
  }
}

package dev.eddy.spark;

import java.net.URI;
import org.apache.hadoop.fs.RawLocalFileSystem;

/// Local files under the scheme `remote`, which Eddy can reach only through Hadoop.
public final class RemoteFileSystem extends RawLocalFileSystem {
  @Override
  public URI getUri() {
    return URI.create("remote:///");
  }

  @Override
  public String getScheme() {
    return "remote";
  }
}

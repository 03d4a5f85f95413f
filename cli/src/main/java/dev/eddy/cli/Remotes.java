package dev.eddy.cli;

import dev.eddy.error.CancelledException;
import dev.eddy.error.EddyIoException;
import dev.eddy.http.HttpSource;
import dev.eddy.io.ByteSink;
import dev.eddy.io.ByteSource;
import dev.eddy.s3.S3Files;
import dev.eddy.s3.S3Version;
import dev.eddy.table.files.Listing;
import java.io.Closeable;
import java.io.IOException;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The URLs among one command's files. Vortex is read in place, by ranges. Anything else is first
/// copied to a temporary folder, which goes when this closes. One thread only.
final class Remotes implements Closeable {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /// By URL, or by version for S3. A shell then copies each only once.
  private final Map<Object, Path> copies = new HashMap<>();

  private @Nullable S3Files s3;
  private @Nullable ScratchFolder scratch;

  static boolean isUrl(String argument) {
    return isS3(argument) || startsWith(argument, "https://") || startsWith(argument, "http://");
  }

  static boolean isS3(String argument) {
    return startsWith(argument, "s3://");
  }

  private static boolean startsWith(String argument, String scheme) {
    return argument.regionMatches(true, 0, scheme, 0, scheme.length());
  }

  /// What messages may call an argument: a URL loses its user and its query.
  static String describe(String argument) {
    return isUrl(argument) && !isS3(argument)
        ? argument.replaceFirst("(?s)[?#].*", "").replaceFirst("//[^/]*@", "//")
        : argument;
  }

  /// Its names, for their endings and their `key=value` folders.
  static Path pathOf(String argument) {
    return Path.of(
        isUrl(argument) ? describe(argument).replaceFirst(".*?://[^/]*/?", "") : argument);
  }

  /// Takes the region, the credentials and the endpoint from the environment.
  private S3Files s3() {
    if (s3 == null) {
      s3 = S3Files.create();
    }
    return s3;
  }

  private static <T> T checked(Supplier<T> parsing) {
    try {
      return parsing.get();
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }

  private static URI uriOf(String url) {
    try {
      return new URI(url);
    } catch (URISyntaxException e) {
      throw new UsageException(describe(url) + " is not a URL: " + e.getReason());
    }
  }

  /// A prefix's Vortex files, or if it has none, its other data.
  private S3Version list(String url) {
    S3Version all =
        checked(() -> s3().version(url, name -> FileFormat.byName(Path.of(name)) != null));
    List<String> keys = all.keys();
    boolean mixed =
        keys.stream().anyMatch(Listing::isVortex) && !keys.stream().allMatch(Listing::isVortex);
    return mixed ? s3().version(url) : all;
  }

  /// A name with no known ending is taken for Vortex.
  private static boolean isVortex(String name) {
    FileFormat format = FileFormat.byName(Path.of(name));
    return format == null || format == FileFormat.VORTEX;
  }

  /// Null if it is of another format.
  @Nullable RemoteTable inPlace(String url) {
    if (isS3(url)) {
      S3Version version = list(url);
      return version.keys().stream().allMatch(Remotes::isVortex)
          ? new RemoteTable(version, version::byteSize, version::open)
          : null;
    }
    if (!isVortex(pathOf(url).toString())) {
      return null;
    }
    AtomicLong size = new AtomicLong();
    return new RemoteTable(
        new Object(),
        size::get,
        (eddy, _) -> {
          ByteSource source = source(url);
          size.set(source.size());
          return eddy.open(source);
        });
  }

  /// One file, which the caller must close.
  ByteSource source(String url) {
    return checked(() -> isS3(url) ? s3().source(url) : HttpSource.open(uriOf(url)));
  }

  boolean exists(String url) {
    return checked(() -> s3().exists(url));
  }

  ByteSink sink(String url, boolean replace) {
    return checked(() -> replace ? s3().sink(url) : s3().sinkIfAbsent(url));
  }

  /// A local copy: a file, or a folder of them.
  Path copy(String url) throws IOException {
    S3Version version = isS3(url) ? list(url) : null;
    Object key = version != null ? version : url;
    Path copy = copies.get(key);
    if (copy == null) {
      if (scratch == null) {
        scratch = new ScratchFolder();
      }
      Path folder = scratch.resolve("download-" + (copies.size() + 1));
      copy = version != null ? version.pull(folder) : download(url, folder);
      copies.put(key, copy);
    }
    return copy;
  }

  private static Path download(String url, Path folder) throws IOException {
    String name = String.valueOf(pathOf(url).getFileName());
    Path file = Files.createDirectories(folder).resolve(name.matches("\\.*|null") ? "data" : name);
    String failure;
    try (HttpClient client =
        HttpClient.newBuilder()
            .followRedirects(HttpClient.Redirect.NORMAL)
            .proxy(ProxySelector.getDefault())
            .connectTimeout(PATIENCE)
            .build()) {
      HttpRequest request = HttpRequest.newBuilder(uriOf(url)).timeout(PATIENCE).build();
      Files.deleteIfExists(file);
      int status = client.send(request, HttpResponse.BodyHandlers.ofFile(file)).statusCode();
      if (status == 200) {
        return file;
      }
      failure = "the server answered with status " + status;
    } catch (IOException | IllegalArgumentException e) {
      // The JDK's message may quote the URL's query.
      failure = "the request failed (" + e.getClass().getSimpleName() + ")";
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancelledException("interrupted while fetching " + describe(url), e);
    }
    throw new EddyIoException("cannot fetch " + describe(url) + ": " + failure);
  }

  @Override
  public void close() throws IOException {
    try (ScratchFolder _ = scratch) {
      if (s3 != null) {
        s3.close();
      }
    }
  }
}

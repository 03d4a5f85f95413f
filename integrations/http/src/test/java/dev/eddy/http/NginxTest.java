package dev.eddy.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.error.EddyIoException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// A real nginx on the loopback interface, whose log says what was fetched.
@Tag("slow")
@Timeout(120)
class NginxTest {
  private static final String CONFIGURATION =
      """
      daemon off;
      master_process off;
      pid nginx.pid;
      events {}
      http {
        log_format sizes '$body_bytes_sent';
        access_log access.log sizes;
        client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
        uwsgi_temp_path temp; scgi_temp_path temp;
        server {
          listen 127.0.0.1:%d;
          root .;
          location = /ping { access_log off; return 200; }
          location /whole/ { alias ./; max_ranges 0; }
          location /moved/ { return 302 /events.vortex; }
        }
      }
      """;

  @TempDir Path folder;

  private final Eddy eddy = Eddy.builder().cacheLimit(0).build();
  private Process nginx;
  private URI root;

  @BeforeEach
  void start() throws Exception {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
      port = free.getLocalPort();
    }
    root = URI.create("http://127.0.0.1:" + port + "/");
    Files.write(folder.resolve("events.vortex"), Events.FILE);
    Files.writeString(folder.resolve("nginx.conf"), CONFIGURATION.formatted(port));
    String program = Files.isExecutable(Path.of("/usr/sbin/nginx")) ? "/usr/sbin/nginx" : "nginx";
    nginx =
        new ProcessBuilder(program, "-p", folder + "/", "-c", "nginx.conf", "-e", "error.log")
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("output").toFile())
            .start();
    // It writes this once it listens.
    while (!Files.exists(folder.resolve("nginx.pid"))) {
      assertThat(nginx.isAlive()).as(Files.readString(folder.resolve("output"))).isTrue();
      Thread.sleep(20);
    }
  }

  @AfterEach
  void stop() throws InterruptedException {
    eddy.close();
    if (nginx != null) {
      nginx.destroy();
      nginx.waitFor();
    }
  }

  /// The size of each answer since the last call.
  private List<Long> fetched() throws IOException {
    // nginx has one thread, so it has logged every earlier answer once it gives this one.
    try (InputStream ping = root.resolve("ping").toURL().openStream()) {
      assertThat(ping.readAllBytes()).isEmpty();
    }
    Path log = folder.resolve("access.log");
    List<Long> sizes = Files.readAllLines(log).stream().map(Long::valueOf).toList();
    Files.write(log, new byte[0]);
    return sizes;
  }

  private Table open(String path) {
    return eddy.open(HttpSource.open(root.resolve(path)));
  }

  @Test
  void openingTakesOneRequestOrTwoForLongMetadata() throws IOException {
    Table table = open("events.vortex");
    assertThat(fetched()).hasSize(1);
    long reads = Events.readAll(table);
    assertThat(fetched()).hasSizeBetween(1, (int) reads);

    Files.write(folder.resolve("long.vortex"), Events.write(100_000, 0, 64));
    table = open("long.vortex");
    assertThat(fetched()).hasSize(2);
    Events.lookUp(table, 12_345);
  }

  @Test
  void aLookupFetchesOnlyItsSegments() throws IOException {
    Table table = open("events.vortex");
    Events.lookUp(table, 3);
    fetched();
    long needed = Events.lookUp(table, 200_000);
    List<Long> sizes = fetched();
    // One segment of ids, and one of values.
    assertThat(sizes).hasSizeBetween(1, 2);
    assertThat(sizes.stream().mapToLong(Long::longValue).sum())
        .isBetween(8192L * 8, needed)
        .isLessThan(Events.FILE.length / 20);
  }

  @Test
  void aReplacedFileIsAnError() throws IOException {
    Table table = open("moved/");
    Events.lookUp(table, 3);
    Files.setLastModifiedTime(folder.resolve("events.vortex"), FileTime.fromMillis(1_000_000));
    assertThatThrownBy(() -> Events.readAll(table))
        .isInstanceOf(EddyIoException.class)
        .hasMessageContaining("has changed");
    Events.readAll(open("events.vortex"));
  }

  @Test
  void refusalsAreNamed() throws IOException {
    assertThatThrownBy(() -> open("whole/events.vortex?key=hidden"))
        .hasMessageStartingWith(root + "whole/events.vortex: the server ignores range requests");
    assertThatThrownBy(() -> open("missing.vortex")).hasMessageContaining("404");
    Files.createFile(folder.resolve("empty.vortex"));
    assertThatThrownBy(() -> open("empty.vortex")).hasMessageContaining("is empty");
  }
}

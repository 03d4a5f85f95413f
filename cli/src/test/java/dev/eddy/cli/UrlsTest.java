package dev.eddy.cli;

import static dev.eddy.testkit.objectstore.SeaweedFs.url;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.eddy.testkit.Jvm;
import dev.eddy.testkit.objectstore.SeaweedFs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// URLs in place of files, on servers of the loopback interface.
@Timeout(180)
class UrlsTest {
  private static final String CSV = "symbol,size\nACME,100\nZORG,700\n";

  @TempDir Path folder;

  /// Serves the folder, with ranges, to requests that have the query `sig=secret`.
  private HttpServer serve() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            Path file = folder.resolve(exchange.getRequestURI().getPath().substring(1));
            if (!Files.exists(file) || !"sig=secret".equals(exchange.getRequestURI().getQuery())) {
              exchange.sendResponseHeaders(404, -1);
              return;
            }
            // The files are small enough for each range to be all of them.
            byte[] bytes = Files.readAllBytes(file);
            exchange.sendResponseHeaders(200, bytes.length);
            exchange.getResponseBody().write(bytes);
          }
        });
    server.start();
    return server;
  }

  @Test
  void eachCommandReadsOverHttpAndKeepsTheQueryToItself() throws IOException {
    Path csv = Files.writeString(folder.resolve("t.csv"), CSV);
    Run.piped("convert", csv, folder.resolve("t.vortex")).succeeded();
    HttpServer server = serve();
    try {
      String site = "http://127.0.0.1:" + server.getAddress().getPort();
      String vortex = site + "/t.vortex?sig=secret";
      assertThat(Run.piped("query", vortex).succeeded()).isEqualTo(CSV);
      assertThat(
              Run.piped("query", vortex, "--type", "size=f64", "--select", "size / 8 AS x")
                  .succeeded())
          .isEqualTo("x\n12.5\n87.5\n");
      assertThat(
              Run.piped(
                      "sql",
                      "SELECT count(*) AS n FROM '" + vortex + "' JOIN c USING (size)",
                      "--table",
                      "c=" + site + "/t.csv?sig=secret")
                  .succeeded())
          .isEqualTo("n\n2\n");
      assertThat(Run.piped("verify", vortex).succeeded()).startsWith(site + "/t.vortex: OK");
      assertThat(Run.piped("inspect", vortex).succeeded())
          .contains("symbol")
          .doesNotContain("secret");
      Run.piped("convert", vortex, folder.resolve("back.csv")).succeeded();
      assertThat(folder.resolve("back.csv")).hasContent(CSV);
      for (String missing : List.of("/no.vortex", "/no.csv", "/a b.csv")) {
        assertThat(Run.piped("query", site + missing + "?sig=secret").err())
            .contains(site + missing)
            .doesNotContain("secret", "internal error");
      }
      assertThat(Run.piped("convert", csv, vortex).failedWith(2)).doesNotContain("secret");
    } finally {
      server.stop(0);
    }
  }

  /// In a process of its own, whose environment names the server.
  private Run run(SeaweedFs server, Object... arguments) throws Exception {
    Path errors = folder.resolve("errors");
    ProcessBuilder builder =
        Jvm.running(Main.class, arguments)
            .with(
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + Files.createDirectories(folder.resolve("tmp")))
            .builder()
            .redirectErrorStream(false)
            .redirectError(errors.toFile());
    SeaweedFs.configure(builder.environment(), server.port);
    Process process = builder.start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Run(process.waitFor(), out, Files.readString(errors));
  }

  @Test
  @Tag("slow")
  void eachCommandWorksOnS3() throws Exception {
    try (SeaweedFs server = new SeaweedFs(Files.createDirectory(folder.resolve("data")))) {
      server.put("raw/day=1/t.csv", CSV.getBytes(UTF_8));
      server.put("t/notes.txt", CSV.getBytes(UTF_8));
      String object = url("t/day=1/0.vortex");
      assertThat(run(server, "convert", url("raw/"), object).err())
          .startsWith("Wrote " + object + ": 2 rows");
      assertThat(run(server, "convert", url("raw/"), object).failedWith(1)).contains("--force");
      assertThat(run(server, "convert", object, object, "--force").failedWith(2))
          .contains("also an input");
      Run query = run(server, "query", url("t"), "--where", "size > 100");
      assertThat(query).isEqualTo(new Run(0, "symbol,size,day\nZORG,700,1\n", ""));
      assertThat(
              run(server, "sql", "SELECT sum(size) AS n FROM '" + url("t/*/*.vortex") + "'")
                  .succeeded())
          .isEqualTo("n\n800\n");
      assertThat(run(server, "verify", object).succeeded()).startsWith(object + ": OK");
      run(server, "convert", object, url("out.csv")).succeeded();
      assertThat(server.get("out.csv")).asString(UTF_8).isEqualTo(CSV);
      assertThat(run(server, "query", url("none.vortex")).failedWith(1)).contains("no such object");
      assertThat(folder.resolve("tmp")).isEmptyDirectory();
    }
  }
}

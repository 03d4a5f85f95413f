package dev.eddy.http;

import dev.eddy.Eddy;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/// Gives each test a scripted server, and an engine that caches nothing.
@Timeout(120)
abstract class ServedFile {
  final Eddy eddy = Eddy.builder().cacheLimit(0).build();
  ScriptedServer server;

  @BeforeEach
  void start() throws IOException {
    server = new ScriptedServer();
  }

  @AfterEach
  void stop() {
    eddy.close();
    server.close();
  }
}

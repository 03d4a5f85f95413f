package dev.eddy.example;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.testkit.GarbageMeter;
import dev.eddy.testkit.GarbageMeter.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.openhft.chronicle.bytes.Bytes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// The table is in a file, with no cache, so that every request waits for a reader thread.
@Timeout(120)
class FeatureServerTest {
  private static final int USERS = 10_000;

  private final Eddy eddy = Eddy.builder().cacheLimit(0).ioUring(false).build();
  private FeatureServer server;
  private Thread loop;
  private FeatureClient client;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("users.vortex");
    try (Table users = Main.users(eddy, USERS);
        TableWriter writer = eddy.write(file, users.schema()).open()) {
      for (Cursor rows = users.select().prepare().cursor().execute(); rows.next(); ) {
        writer.append(rows.batch());
      }
      writer.commit();
    }
    server =
        new FeatureServer(eddy.open(file).index("id").select("visits").lookup("id").prepare(), 0);
    loop = Thread.ofPlatform().start(server);
    client = new FeatureClient(server.address());
  }

  @AfterEach
  void stop() throws IOException, InterruptedException {
    client.close();
    server.stop();
    loop.join();
    eddy.close();
  }

  private static List<Long> visits(Bytes<?> rows) {
    List<Long> visits = new ArrayList<>();
    while (rows.readRemaining() > 0) {
      visits.add(rows.readByte() == 0 ? null : rows.readLong());
    }
    return visits;
  }

  private static ByteBuffer message(int length, int... bytes) {
    ByteBuffer message = ByteBuffer.allocate(4 + bytes.length).order(LITTLE_ENDIAN).putInt(length);
    IntStream.of(bytes).forEach(value -> message.put((byte) value));
    return message.flip();
  }

  @Test
  void answersInTheOrderAskedOnLoopbackOnly() throws IOException {
    assertThat(server.address().getAddress().isLoopbackAddress()).isTrue();
    assertThat(visits(client.lookUp("u-17", "nobody", "u-4", "u-17")))
        .containsExactly(17L, null, 4L, 17L);
    assertThat(visits(client.lookUp())).isEmpty();
    List<Long> many = IntStream.range(0, 9_000).mapToObj(i -> i * 7L % USERS).toList();
    assertThat(visits(client.lookUp(many.stream().map(i -> "u-" + i).toArray(String[]::new))))
        .isEqualTo(many);
  }

  @Test
  void aSlowClientHoldsUpNoOtherAndRequestsMayFollowEachOther() throws IOException {
    try (FeatureClient slow = new FeatureClient(server.address())) {
      for (ByteBuffer request = message(4, 3, 'u', '-', '1'); request.hasRemaining(); ) {
        slow.channel.write(ByteBuffer.wrap(new byte[] {request.get()}));
        assertThat(visits(client.lookUp("u-9"))).containsExactly(9L);
      }
      slow.channel.write(new ByteBuffer[] {message(4, 3, 'u', '-', '2'), message(2, 1, 'x')});
      assertThat(visits(slow.receive())).containsExactly(1L);
      assertThat(visits(slow.receive())).containsExactly(2L);
      assertThat(visits(slow.receive())).containsExactly((Long) null);
    }
  }

  @Test
  void aBadKeyFailsItsRequestAndABadLengthEndsItsConnection() throws IOException {
    client.channel.write(message(2, 9, 'u'));
    assertThatIOException().isThrownBy(client::receive).withMessageContaining("9 bytes at 5");
    try (FeatureClient other = new FeatureClient(server.address())) {
      other.channel.write(message(FeatureServer.MAX_REQUEST_BYTES + 1));
      assertThatIOException().isThrownBy(other::receive).withMessageContaining("closed");
    }
    assertThat(visits(client.lookUp("u-9"))).containsExactly(9L);
  }

  @Test
  void theLoopMakesNoGarbage() {
    int[] requests = {0};
    GarbageMeter.of(loop)
        .assertNoGarbage(
            "the loop",
            Run.LONG,
            () -> {
              long user = requests[0]++ % 50;
              try {
                assertThat(visits(client.lookUp("u-" + user))).containsExactly(user);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
  }
}

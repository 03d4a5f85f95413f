package dev.eddy.cli;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.io.write.sink.FileSink;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EarlySyncTest {
  @TempDir Path folder;

  @Test
  void onlyALargeFileIsSyncedEarlyAndAFailureIsNotLost() throws IOException {
    FileSink broken = FileSink.open(folder.resolve("out"));
    broken.close();
    EarlySync sync = new EarlySync(broken);
    sync.wrote(1 << 20);
    sync.await();
    sync.wrote(64 << 20);
    assertThatThrownBy(sync::await).isInstanceOf(ClosedChannelException.class);
    assertThatThrownBy(() -> sync.wrote(64 << 20)).isInstanceOf(ClosedChannelException.class);
  }
}

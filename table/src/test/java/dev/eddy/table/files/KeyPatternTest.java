package dev.eddy.table.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.error.UnsupportedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Keys are chosen as [Listing] chooses the same names on a disk.
class KeyPatternTest {
  private static final List<String> KEYS =
      List.of(
          "t/0.vortex",
          "t/1.VTX",
          "t/.hidden.vortex",
          "t/_SUCCESS",
          "t/_temporary/0.vortex",
          "t/_key=1/0.vortex",
          "t/day=1/0.vortex",
          "t/day=1/deep/1.vortex",
          "t/day=1/notes.txt",
          "t/day=2/_0.vortex",
          "t/day=2/data",
          "t2/0.vortex");

  private static List<String> choose(String pattern, List<String> keys) {
    KeyPattern parsed = new KeyPattern(pattern);
    return parsed.choose(
        keys.stream().filter(key -> key.startsWith(parsed.prefix())).toList(),
        Listing::isVortex,
        "s3://b/");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "t",
        "t/",
        "t*",
        "t/*",
        "t/day=*",
        "t/*/*",
        "t/**",
        "t/**/*.vortex",
        "**/day=[12]/*",
        "t/_*/0.vortex",
        "t/{0,1}.*",
        "t/day=?/data"
      })
  void agreesWithADisk(String pattern, @TempDir Path root) throws IOException {
    for (String key : KEYS) {
      Files.createDirectories(root.resolve(key).getParent());
      Files.writeString(root.resolve(key), key);
    }
    List<String> local =
        Listing.of(Listing.glob(root + "/" + pattern)).stream()
            .map(file -> root.relativize(file.path()).toString().replace('\\', '/'))
            .toList();
    assertThat(choose(pattern, KEYS)).isNotEmpty().isEqualTo(local);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "t/_delta_log/0.json",
        "t/.hoodie/x",
        "t/_spark_metadata/0",
        "t/metadata/v1.metadata.json",
        "t/manifest.eddy"
      })
  void aTableThatALogDescribesIsRefused(String marker) {
    assertThatThrownBy(() -> choose("t", List.of("t/data/0.vortex", marker)))
        .isInstanceOf(UnsupportedException.class)
        .hasMessageStartingWith("s3://b/t/");
  }

  @Test
  void aLogElsewhereDoesNotMatter() {
    assertThat(
            choose(
                "a*",
                List.of(
                    "a/0.vortex", "b/_delta_log/0.json", "b/0.vortex", "c/manifest.eddy", "a/")))
        .containsExactly("a/0.vortex");
  }
}

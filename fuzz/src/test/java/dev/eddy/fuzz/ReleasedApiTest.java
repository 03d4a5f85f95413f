package dev.eddy.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/// A program written against a release still compiles and links.
class ReleasedApiTest {
  @Test
  void everyReleasesApiIsStillThere() throws Exception {
    String today = ExportListing.ofModules();
    for (Path release : ReleasedFilesTest.releases()) {
      assertThat(breaks(Files.readString(release.resolve("exports.txt")), today))
          .as("since " + release.getFileName())
          .isEmpty();
    }
  }

  @Test
  void removalsAndNewDutiesAreBreaksButAdditionsAreNot() {
    String before =
        """
        module m
          package p
            public final class p.A
              size(): int
            public abstract interface p.B
              run(): void [abstract]
            public abstract sealed interface p.C
        """;
    assertThat(breaks(before, before + "      more(): int [abstract]\n    public class p.D\n"))
        .isEmpty();
    assertThat(breaks(before, before.replace("size(): int", "size(): long"))).hasSize(1);
    assertThat(breaks(before, before.replace("final class", "sealed class"))).isEmpty();
    assertThat(breaks(before, before.replace("final class", "abstract sealed class"))).hasSize(1);
    assertThat(breaks(before, before.replace("module m", "module n"))).hasSize(3);
    assertThat(
            breaks(before, before.replace("      run", "      stop(): void [abstract]\n      run")))
        .hasSize(1);
  }

  private static List<String> breaks(String before, String after) {
    List<String> breaks = new ArrayList<>();
    Map<String, Set<String>> today = membersByType(after);
    membersByType(before)
        .forEach((type, members) -> {
          if (!today.containsKey(type)) {
            breaks.add(type + " is gone or changed");
            return;
          }
          members.stream()
              .filter(member -> !today.get(type).contains(member))
              .forEach(member -> breaks.add(type + " has lost " + member));
          today.get(type).stream()
              .filter(member -> member.endsWith("abstract]") && !members.contains(member))
              .filter(_ -> !type.contains(" sealed "))
              .forEach(member -> breaks.add(type + " now demands " + member));
        });
    return breaks;
  }

  private static Map<String, Set<String>> membersByType(String listing) {
    Map<String, Set<String>> types = new HashMap<>();
    String module = "";
    Set<String> members = new HashSet<>();
    for (String line : listing.lines().toList()) {
      if (line.startsWith("module ")) {
        module = line;
      } else if (line.startsWith("      ")) {
        members.add(line.strip());
      } else if (line.startsWith("    ")) {
        members = new HashSet<>();
        // No program can extend a final class or a sealed one, so either may become the other.
        types.put(module + ": " + line.strip().replace(" sealed class ", " final class "), members);
      }
    }
    return types;
  }
}

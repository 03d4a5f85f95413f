package dev.eddy.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.module.ModuleDescriptor.Requires;
import java.lang.module.ModuleReference;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/// What each module may use. The compiler holds a module to its descriptor.
class ModuleRulesTest {
  private static final Map<String, Set<String>> CORE =
      Map.of(
          "dev.eddy.memory", Set.of(),
          "dev.eddy.encodings", Set.of("dev.eddy.memory"),
          "dev.eddy.io", Set.of("dev.eddy.memory", "dev.eddy.encodings"),
          "dev.eddy.table", Set.of("dev.eddy.io"),
          "dev.eddy.plan", Set.of("dev.eddy.table"),
          "dev.eddy", Set.of("dev.eddy.plan", "roaringbitmap"));

  /// Both formats carry Arrow's schemas, which one internal module reads.
  private static final Set<String> READ_ARROW_SCHEMAS =
      Set.of("dev.eddy.arrow", "dev.eddy.parquet");

  @Test
  void eachLayerOfTheCoreNeedsOnlyThoseBelowIt() {
    assertThat(core()).hasSize(CORE.size());
    for (ModuleReference module : core()) {
      assertThat(needs(module)).isEqualTo(CORE.get(module.descriptor().name()));
    }
  }

  @Test
  void integrationsStandOnTheApiAndNotOnEachOther() {
    assertThat(ExportListing.eddyModules())
        .filteredOn(module -> !CORE.containsKey(module.descriptor().name()))
        .isNotEmpty()
        .allSatisfy(module ->
            assertThat(needs(module))
                .filteredOn(name -> name.startsWith("dev.eddy"))
                .containsExactlyElementsOf(
                    READ_ARROW_SCHEMAS.contains(module.descriptor().name())
                        ? List.of("dev.eddy", "dev.eddy.arrowschema")
                        : List.of("dev.eddy")));
  }

  @Test
  void usersImplementOnlyListenersSourcesAndSinks() throws Exception {
    assertThat(ExportListing.ofModules().lines())
        .filteredOn(line -> line.startsWith("    public") && !line.matches(".* (final|sealed) .*"))
        .map(line -> line.replaceAll(".* (?:class|interface) (\\S+).*", "$1"))
        .containsExactly(
            "dev.eddy.QueryListener", "dev.eddy.io.ByteSink", "dev.eddy.io.ByteSource");
  }

  @Test
  void noSignatureNamesAnInternalOrIncubatingType() throws Exception {
    assertThat(ExportListing.ofModules().lines())
        .filteredOn(line -> line.startsWith("    "))
        .noneMatch(line ->
            line.matches(
                ".*(jdk\\.incubator|dev\\.eddy\\.(memory|encodings|table|plan|exec|internal|io\\.[a-z]+)\\.).*"));
  }

  @Test
  void onlyIoUringReachesMemoryByAddress() {
    assertThat(
            coreClassesThatUse(member ->
                member.matches(
                    "java/lang/foreign/(MemorySegment\\.(reinterpret|ofAddress)|Linker\\..*)")))
        .isNotEmpty()
        .allMatch(name -> name.matches("dev/eddy/io/source/(Ring|Uring|Linux|Syscall).*"));
  }

  @Test
  void nothingMapsAFileOrUsesUnsafe() {
    assertThat(coreClassesThatUse(member -> member.matches(".*/FileChannel\\.map|.*/Unsafe\\..*")))
        .isEmpty();
  }

  @Test
  void plansReadNoData() {
    assertThat(
            coreClassesThatUse(member -> member.matches("dev/eddy/io/(ByteSource|source/.*)\\..*")))
        .isNotEmpty()
        .noneMatch(name -> name.startsWith("dev/eddy/plan/"));
  }

  private static List<ModuleReference> core() {
    return ExportListing.eddyModules().stream()
        .filter(module -> CORE.containsKey(module.descriptor().name()))
        .toList();
  }

  /// The modules that must be there at run time.
  private static Set<String> needs(ModuleReference module) {
    Set<String> names = new TreeSet<>();
    for (Requires needed : module.descriptor().requires()) {
      if (!needed.modifiers().contains(Requires.Modifier.STATIC)
          && !needed.name().equals("java.base")) {
        names.add(needed.name());
      }
    }
    return names;
  }

  /// @param wanted tests names such as `java/lang/String.length`
  private static Set<String> coreClassesThatUse(Predicate<String> wanted) {
    Set<String> users = new TreeSet<>();
    for (ModuleReference module : core()) {
      for (ClassModel model : Architecture.classesOf(module)) {
        for (PoolEntry entry : model.constantPool()) {
          if (entry instanceof MemberRefEntry member
              && wanted.test(member.owner().asInternalName() + "." + member.name().stringValue())) {
            users.add(model.thisClass().asInternalName());
          }
        }
      }
    }
    return users;
  }
}

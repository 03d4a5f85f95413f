package dev.eddy.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.module.ModuleReference;
import java.util.List;
import org.junit.jupiter.api.Test;

/// Eddy's modules and packages depend on each other in one direction. [ArchitectureRulesTest] shows
/// that each of these tests can fail.
class ArchitectureTest {
  /// From the lowest. The integrations and the command line lie above them all.
  private static final List<String> LAYERS =
      List.of(
          "dev.eddy.memory",
          "dev.eddy.encodings",
          "dev.eddy.io",
          "dev.eddy.table",
          "dev.eddy.plan",
          "dev.eddy");

  private static final List<ModuleReference> MODULES = ExportListing.modulesWithTheCommandLine();
  private static final Architecture EDDY = new Architecture(MODULES);

  @Test
  void everyLayerIsRead() {
    assertThat(MODULES)
        .map(module -> module.descriptor().name())
        .containsAll(LAYERS)
        .contains("dev.eddy.cli", "dev.eddy.csv");
  }

  @Test
  void noPackagesFormACycle() {
    assertThat(EDDY.packageCycles()).isEmpty();
  }

  @Test
  void noModuleUsesOneAboveIt() {
    assertThat(EDDY.upwardUses(LAYERS)).isEmpty();
  }

  @Test
  void everyPackageHasAPackageInfo() {
    assertThat(EDDY.packagesWithoutInfo()).isEmpty();
  }

  @Test
  void theRootPackageHoldsOnlyTheApi() {
    assertThat(EDDY.typesThatAreNotApi("dev.eddy")).isEmpty();
  }
}

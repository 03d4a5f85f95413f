package dev.eddy.fuzz.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.classfile.ClassFile;
import org.junit.jupiter.api.Test;

/// Probes name classes and methods as text. This catches a rename without running a campaign.
class ProbesTest {
  @Test
  void eachProbeFindsItsMethodAndLeavesAValidClass() throws ClassNotFoundException {
    assertThat(Probes.rewrittenClasses())
        .isNotEmpty()
        .allSatisfy(
            type -> assertThat(ClassFile.of().verify(type.getDefinitionClassFile())).isEmpty());
    assertThat(Probes.names())
        .contains("encoding: fastlanes.bitpacked")
        .anyMatch(name -> name.startsWith("decode: "))
        .anyMatch(name -> name.startsWith("gather: "))
        .anyMatch(name -> name.startsWith("match without decoding: "));
  }
}

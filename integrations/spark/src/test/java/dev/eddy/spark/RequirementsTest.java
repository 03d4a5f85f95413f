package dev.eddy.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequirementsTest {
  @ParameterizedTest
  @ValueSource(classes = {EddyFileFormat.class, EddyExtensions.class, Requirements.class})
  void whatSparkAlwaysLoadsIsCompiledForJava17(Class<?> type) throws IOException {
    try (InputStream bytes = type.getResourceAsStream(type.getSimpleName() + ".class")) {
      assertThat(ClassFile.of().parse(bytes.readAllBytes()).majorVersion())
          .isEqualTo(ClassFile.JAVA_17_VERSION);
    }
  }

  @Test
  void anOlderJdkOrSparkIsToldWhatItNeeds() {
    assertThat(Requirements.unmet(21, "4.3.0")).contains("needs JDK 25", "Spark 4.3.0 on JDK 21");
    assertThat(Requirements.unmet(25, "4.1.2")).contains("Spark 4.2 or later", "Spark 4.1.2");
    assertThat(Requirements.unmet(25, "4.2.0")).isNull();
    assertThat(Requirements.unmet(26, "5.0.0-preview1")).isNull();
  }
}

package dev.eddy.fuzz.jazzer;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Example;

/// Jazzer runs only in `bin/fuzz`. This keeps its targets working meanwhile.
@net.jqwik.api.Tag("slow")
@net.jqwik.api.Tag("campaign")
class TargetProperties {
  @Example
  void eachTargetTakesItsSeedsWholeAndCutShort() throws ReflectiveOperationException {
    for (Targets.Target target : Targets.ALL) {
      Method run = target.type().getMethod("fuzzerTestOneInput", byte[].class);
      List<byte[]> seeds = target.seeds().get().toList();
      assertThat(seeds).hasSizeGreaterThan(10);
      for (byte[] seed : seeds) {
        run.invoke(null, (Object) seed);
        run.invoke(null, (Object) Arrays.copyOf(seed, seed.length / 2));
      }
    }
  }
}

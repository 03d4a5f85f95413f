package dev.eddy.fuzz.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Eddy;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// The committed files, which releases of Vortex wrote from the source tables.
class ReleasesTest {
  /// Those of the edition `core2026.08.3`, which includes the earlier ones.
  private static final String CORE_ARRAYS =
      """
      fastlanes.bitpacked fastlanes.for fastlanes.rle vortex.alp vortex.alprd vortex.bool
      vortex.bytebool vortex.chunked vortex.constant vortex.datetimeparts vortex.decimal
      vortex.decimal_byte_parts vortex.dict vortex.ext vortex.fixed_size_list vortex.fsst
      vortex.list vortex.listview vortex.map vortex.masked vortex.null vortex.onpair
      vortex.parquet.variant vortex.pco vortex.primitive vortex.runend vortex.sequence
      vortex.sparse vortex.struct vortex.varbin vortex.varbinview vortex.variant vortex.zigzag
      vortex.zstd\
      """;

  private static final String CORE_LAYOUTS =
      "vortex.chunked vortex.dict vortex.flat vortex.stats vortex.struct vortex.zoned";

  static List<Fixture> fixtures() {
    return Fixture.under(Fixture.COMMITTED);
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void readsAsItsSource(Fixture fixture) {
    FileCheck.verify(fixture, Eddy.builder());
  }

  @Test
  void everyEncodingAndLayoutOfTheCoreEditionsHoldsSomeRows() {
    List<Census> all = fixtures().stream().map(fixture -> Census.of(fixture.file())).toList();
    assertThat(all.stream().flatMap(census -> census.arrays().stream()).distinct())
        .contains(CORE_ARRAYS.split("\\s"));
    assertThat(all.stream().flatMap(census -> census.layouts().stream()).distinct())
        .contains(CORE_LAYOUTS.split("\\s"));
  }

  @Test
  void onlyByteBoolAndChunkedRestOnTheAssembledFile() {
    List<String> written =
        fixtures().stream()
            .filter(fixture -> fixture.source() != SourceTable.ASSEMBLED)
            .flatMap(fixture -> Census.of(fixture.file()).arrays().stream())
            .toList();
    assertThat(Stream.of(CORE_ARRAYS.split("\\s")).filter(id -> !written.contains(id)))
        .containsExactly("vortex.bytebool", "vortex.chunked");
  }
}

package dev.eddy.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DataTypeTest {
  private static Map<String, DataType> types() {
    Map<String, DataType> types = new LinkedHashMap<>();
    types.put("null", DataType.nullType());
    types.put("bool", DataType.bool());
    types.put("u8", DataType.u8());
    types.put("u8?", DataType.u8().nullable());
    types.put("i64", DataType.i64());
    types.put("f16", DataType.f16());
    types.put("utf8", DataType.utf8());
    types.put("binary", DataType.binary());
    types.put("uuid", DataType.uuid());
    types.put("variant", Type.VARIANT);
    types.put("decimal(15,2)", DataType.decimal(15, 2));
    types.put("decimal(15,-2)", DataType.decimal(15, -2));
    types.put("date", DataType.date());
    types.put("date(ms)", DataType.date(TimeUnit.MILLISECONDS));
    types.put("time(s)", DataType.time(TimeUnit.SECONDS));
    types.put("timestamp(us)", DataType.timestamp(TimeUnit.MICROSECONDS));
    types.put("timestamp(us,UTC)", DataType.timestamp(TimeUnit.MICROSECONDS, "UTC"));
    types.put("list<utf8?>", DataType.list(DataType.utf8().nullable()));
    types.put("list<utf8>?", DataType.list(DataType.utf8()).nullable());
    types.put("fixed_size_list<f32,3>", DataType.fixedSizeList(DataType.f32(), 3));
    types.put("map<utf8,i32?>", DataType.map(DataType.utf8(), DataType.i32().nullable()));
    types.put("struct{a: i8}", DataType.struct(Schema.builder().add("a", DataType.i8()).build()));
    types.put("struct{b: i8}", DataType.struct(Schema.builder().add("b", DataType.i8()).build()));
    return types;
  }

  @Test
  void typesAreEqualExactlyWhenTheirNamesAre() {
    types()
        .forEach((name, type) -> {
          assertThat(type).hasToString(name).hasSameHashCodeAs(types().get(name));
          assertThat(types().values()).containsOnlyOnce(type);
        });
  }

  @Test
  void impossibleTypesAreRefused() {
    Stream.<Runnable>of(
            () -> DataType.decimal(0, 0),
            () -> DataType.decimal(77, 0),
            () -> DataType.decimal(5, 6),
            () -> DataType.date(TimeUnit.SECONDS),
            () -> DataType.time(TimeUnit.DAYS),
            () -> DataType.timestamp(TimeUnit.MINUTES),
            () -> DataType.timestamp(TimeUnit.SECONDS, ""),
            () -> DataType.fixedSizeList(DataType.i8(), -1),
            () -> DataType.map(DataType.utf8().nullable(), DataType.i8()),
            () -> Schema.builder().add("a", DataType.i8()).add("a", DataType.i8()))
        .forEach(
            make -> assertThatThrownBy(make::run).isInstanceOf(IllegalArgumentException.class));
  }

  @Test
  void aTypeHasOnlyTheDetailsOfItsKind() {
    DataType decimal = DataType.decimal(15, 2);
    assertThat(List.of(decimal.precision(), decimal.scale())).containsExactly(15, 2);
    Stream.<Runnable>of(
            decimal::unit, decimal::zone, decimal::fields, decimal::element, decimal::listSize)
        .forEach(
            read -> assertThatThrownBy(read::run).hasMessageStartingWith("decimal(15,2) has no "));
  }

  @Test
  void widthsFollowPrecisionAndUnit() {
    assertThat(IntStream.of(1, 18, 19, 38, 39, 76).map(digits -> Type.decimal(digits, 0).width()))
        .containsExactly(8, 8, 16, 16, 32, 32);
    assertThat(Type.time(TimeUnit.MILLISECONDS).storage()).isEqualTo(Type.I32);
    assertThat(Type.time(TimeUnit.MICROSECONDS).nullable().storage())
        .isEqualTo(Type.I64.nullable());
    assertThat(Type.UUID.storage()).isEqualTo(Type.fixedSizeList(Type.U8, 16));
  }

  @Test
  void aSchemaTakesAnyNameAndFindsTheFirstOfARepeat() {
    Schema schema = new Fields(List.of("", "a.b", ""), List.of(Type.I8, Type.U8, Type.F32));
    assertThat(Stream.of("", "a.b", "A.B").map(schema::indexOf)).containsExactly(0, 1, -1);
    assertThat(schema.type(2)).isEqualTo(DataType.f32());
  }
}

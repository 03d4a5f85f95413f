package dev.eddy.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.junit.jupiter.api.Test;

/// What Spark's schema says and Vortex's types do not.
class SchemaParityTest extends BesideParquet {
  @Test
  void collationsAreKeptAtAnyDepth() {
    for (Format format : both()) {
      format
          .append(
              """
              SELECT id, w, w COLLATE UTF8_BINARY_RTRIM trimmed, named_struct('w', w) s, array(w) a
              FROM (SELECT id, w COLLATE UTF8_LCASE w FROM VALUES (1, 'a'), (2, 'A'), (3, 'B'), (4, 'a ') t(id, w))
              """)
          .view()
          .sql("CREATE TABLE $table USING $format LOCATION '$path'");
    }
    assertThat(same(f -> f.load().where("w = 'a'"))).hasSize(2);
    sameForEach(
        """
        SELECT id FROM $view WHERE s.w = 'A' AND array_contains(a, 'A')
        SELECT id FROM $view WHERE trimmed = 'a' OR w LIKE 'b%'
        SELECT id FROM $table WHERE w IN ('a', 'c') OR startswith(w, 'b')
        SELECT max(w) FROM $view
        SELECT count(*) FROM $view GROUP BY w
        """);
    both().forEach(f -> f.at("-map").append("SELECT map(1, w) m FROM $view"));
    assertThat(same(f -> f.at("-map").load().where("m[1] = 'a'"))).hasSize(2);
  }

  @Test
  void charColumnsAndCommentsAreKept() {
    for (Format format : both()) {
      format.sql(
          "CREATE TABLE $table (c char(4) COMMENT 'a code', v varchar(3), s struct<c: char(2)>)"
              + " USING $format LOCATION '$path'");
      format.sql("INSERT INTO $table VALUES ('ab', 'x ', named_struct('c', 'y'))");
      format.view();
    }
    assertThat(same(f -> f.load().where("c = 'ab  '"))).hasSize(1);
    sameForEach(
        """
        SELECT * FROM $table WHERE c = 'ab' AND s.c = 'y' AND v <> 'x'
        SELECT c, max(v) FROM $view WHERE s.c IN ('y', 'z') GROUP BY c
        """);
  }

  @Test
  void intervalsVariantsAndTimesAreKept() {
    with(
        "spark.sql.timeType.enabled",
        true,
        () -> {
          for (Format format : both()) {
            format
                .append(
                    """
                    SELECT *, array(v) vs, named_struct('y', y, 'v', v) s, map(d, t) m FROM (
                      SELECT id, INTERVAL '1-2' YEAR TO MONTH * id y, INTERVAL '1.5' SECOND * id d,
                        parse_json(if(id = 0, NULL, '{"a": [' || id || ']}')) v, make_time(id, 2, 3.000004) t
                      FROM range(0, 4, 1, 1))
                    """)
                .view();
          }
          sameForEach(
              """
              SELECT * FROM $view
              SELECT v:a[0]::int FROM $view WHERE y > INTERVAL '1' YEAR AND v IS NOT NULL AND t < TIME '03:00:00'
              SELECT sum(y), max(d), min(t), count(v) FROM $view
              """);
        });
  }

  public record Name(String text) implements Serializable {}

  public static final class NameType extends UserDefinedType<Name> {
    @Override
    public DataType sqlType() {
      return DataTypes.BinaryType;
    }

    @Override
    public Object serialize(Name name) {
      return name.text().getBytes(UTF_8);
    }

    @Override
    public Name deserialize(Object bytes) {
      return new Name(new String((byte[]) bytes, UTF_8));
    }

    @Override
    public Class<Name> userClass() {
      return Name.class;
    }
  }

  @Test
  void aUserDefinedTypeIsKept() {
    Dataset<Row> rows =
        spark.createDataFrame(
            List.of(RowFactory.create(new Name("Ada")), RowFactory.create((Object) null)),
            new StructType().add("name", new NameType()));
    both().forEach(format -> format.append(rows));
    assertThat(same(f -> f.load().where("name IS NOT NULL"))).containsExactly("[Name[text=Ada]]");
  }
}

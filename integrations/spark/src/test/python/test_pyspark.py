"""The source as PySpark users meet it. bin/test-spark runs these, with Eddy's jars in EDDY_JARS."""

import os
import tempfile
import unittest
from collections.abc import Callable

import pandas as pd
from pyspark.ml.linalg import Vectors
from pyspark.sql import DataFrame, Row, SparkSession
from pyspark.sql import functions as F

FORMATS = ("parquet", "eddy")


class SparkTest(unittest.TestCase):
    folder: str
    spark: SparkSession

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = cls.enterClassContext(tempfile.TemporaryDirectory())
        cls.spark = (
            SparkSession.builder.master("local[1]")
            .config("spark.jars", os.environ["EDDY_JARS"].replace(os.pathsep, ","))
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
            .config("spark.python.worker.idleTimeoutSeconds", 120)
            .config("spark.python.worker.killOnIdleTimeout", True)
            .config("spark.log.level", "OFF")
            .config("spark.ui.enabled", False)
            .config("spark.ui.showConsoleProgress", False)
            .config("spark.sql.shuffle.partitions", 1)
            .config("spark.sql.warehouse.dir", f"{cls.folder}/warehouse")
            .getOrCreate()
        )
        cls.addClassCleanup(cls.spark.stop)
        if cls.spark.version == "4.2.0":
            # With this on, an Arrow UDF never returns in that release, even over Parquet.
            cls.spark.conf.set("spark.sql.execution.arrow.pythonUDF.columnarInput.enabled", False)

    def copy(self, rows: DataFrame, fmt: str, *partitions: str, name: str = "table") -> DataFrame:
        """Writes the rows in one format, and loads them."""
        path = f"{self.folder}/{self.id()}/{name}/{fmt}"
        rows.write.format(fmt).partitionBy(*partitions).save(path)
        return self.spark.read.format(fmt).load(path)

    def thirty_rows(self) -> DataFrame:
        return self.spark.range(30).selectExpr("id", "int(id % 3) AS p")


class BesideParquet(SparkTest):
    def setUp(self) -> None:
        self.tables = [self.copy(self.thirty_rows(), fmt, "p") for fmt in FORMATS]

    def same(self, query: Callable[[DataFrame], DataFrame]) -> list[Row]:
        parquet, eddy = (sorted(query(table).collect()) for table in self.tables)
        self.assertEqual(eddy, parquet)
        return eddy

    def test_every_kind_of_udf_filters(self) -> None:
        @F.pandas_udf("boolean")
        def on_series(values: pd.Series) -> pd.Series:
            return values == 1

        udfs = {
            "pickled": F.udf(lambda value: value == 1, "boolean", useArrow=False),
            "arrow": F.udf(lambda value: value == 1, "boolean", useArrow=True),
            "pandas": on_series,
            "nondeterministic": F.udf(lambda value: value == 1, "boolean").asNondeterministic(),
        }
        for name, is_one in udfs.items():
            with self.subTest(name):
                self.assertEqual(len(self.same(lambda t: t.where(is_one("p")))), 10)
                self.same(lambda t: t.where(is_one("p") & (t.id > 5)).agg(F.count("*"), F.max("id")))

    def test_a_udf_may_be_any_part_of_a_filter(self) -> None:
        is_one = F.udf(lambda value: value == 1, "boolean")
        self.same(lambda t: t.where(is_one("id")))
        self.same(lambda t: t.where((is_one("p") & (t.id < 9)) | (t.p == 2)))
        self.same(lambda t: t.where(~is_one("p") & (t.p > 0)).select("p").limit(4))
        self.assertEqual(self.same(lambda t: t.where(is_one(F.lit(0)))), [])

    def test_a_udf_sees_every_batch(self) -> None:
        rows = self.spark.range(30_000).selectExpr("id", "md5(string(id)) AS text", "array(id) AS list")
        self.tables = [self.copy(rows, fmt, name="large") for fmt in FORMATS]
        ends_in_zeros = F.udf(lambda text: text.endswith("00"), "boolean", useArrow=True)
        self.assertGreater(len(self.same(lambda t: t.where(ends_in_zeros("text")))), 50)

    def test_a_table_is_not_overwritten_from_itself(self) -> None:
        for table in self.tables:
            table.createOrReplaceTempView("v")
            with self.assertRaisesRegex(Exception, "UNSUPPORTED_OVERWRITE"):
                self.spark.sql("INSERT OVERWRITE v SELECT * FROM v")
        self.assertEqual(len(self.same(lambda t: t)), 30)

    def test_aggregates_are_pushed_with_no_configuration(self) -> None:
        def query(table: DataFrame) -> DataFrame:
            return table.groupBy("p").agg(F.sum("id"))

        self.same(query)
        self.assertIn("PushedAggregates", query(self.tables[1])._jdf.queryExecution().toString())

    def test_ml_vectors_are_kept(self) -> None:
        vectors = [(1, Vectors.dense(0.5, 2)), (2, Vectors.sparse(2, {1: 3.0}))]
        rows = self.spark.createDataFrame(vectors, ["id", "features"])
        self.tables = [self.copy(rows, fmt, name="vectors") for fmt in FORMATS]
        self.assertEqual(self.same(lambda t: t), vectors)


class OnAnOlderJdk(SparkTest):
    def test_other_formats_work(self) -> None:
        for fmt in ("parquet", "json"):
            self.assertEqual(self.copy(self.thirty_rows(), fmt, "p").where("p = 1").count(), 10)

    def test_eddy_says_what_it_needs_and_deletes_nothing(self) -> None:
        table = self.copy(self.thirty_rows(), "parquet")
        path = os.path.dirname(table.inputFiles()[0])
        for use in (
            lambda: self.thirty_rows().write.format("eddy").mode("overwrite").save(path),
            lambda: self.spark.read.format("eddy").load(path).count(),
            lambda: self.spark.read.format("eddy").schema("id long").load(path).count(),
            lambda: self.spark.sql("CREATE TABLE t (id long) USING eddy"),
        ):
            with self.assertRaisesRegex(Exception, "needs JDK 25"):
                use()
        self.assertEqual(table.count(), 30)


if __name__ == "__main__":
    unittest.main()

package dev.eddy.jdbc;

import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The tables, columns and types of a connection. There are no catalogs, schemas, keys or routines,
/// so those results are empty, with the columns that the specification lists.
final class EddyMetaData extends Features {
  private static final String KEY_COLUMNS =
      """
      PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME
      FKCOLUMN_NAME KEY_SEQ:s UPDATE_RULE:s DELETE_RULE:s FK_NAME PK_NAME DEFERRABILITY:s\
      """;
  private static final String ROW_COLUMNS =
      """
      SCOPE:s COLUMN_NAME DATA_TYPE:i TYPE_NAME COLUMN_SIZE:i BUFFER_LENGTH:i DECIMAL_DIGITS:s
      PSEUDO_COLUMN:s\
      """;

  private final EddyConnection connection;
  private final @Nullable String url;

  EddyMetaData(EddyConnection connection, @Nullable String url) {
    this.connection = connection;
    this.url = url;
  }

  @Override
  public Connection getConnection() {
    return connection;
  }

  @Override
  public @Nullable String getURL() {
    return url;
  }

  /// Tests names against a pattern of `%` and `_`, in any letter case. Null matches all.
  private static Predicate<String> like(@Nullable String pattern) {
    if (pattern == null) {
      return _ -> true;
    }
    String regex =
        Pattern.compile("(?s)\\\\(.)|%+|.")
            .matcher(pattern)
            .replaceAll(part ->
                Matcher.quoteReplacement(
                    switch (part.group().charAt(0)) {
                      case '%' -> ".*";
                      case '_' -> ".";
                      default -> Pattern.quote(part.group(part.group(1) == null ? 0 : 1));
                    }));
    return Pattern.compile("(?isu)" + regex).asMatchPredicate();
  }

  private Map<String, Supplier<Schema>> tables(
      @Nullable String catalog, @Nullable String schema, @Nullable String table)
      throws SQLException {
    connection.checkOpen();
    if ((catalog != null && !catalog.isEmpty()) || !like(schema).test("")) {
      return Map.of();
    }
    try {
      Map<String, Supplier<Schema>> tables = new TreeMap<>(connection.database.tables());
      tables.keySet().removeIf(like(table).negate());
      return tables;
    } catch (RuntimeException e) {
      throw SqlErrors.ofPreparing(e);
    }
  }

  @Override
  public ResultSet getTables(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      String @Nullable [] types)
      throws SQLException {
    ListResultSet rows =
        ListResultSet.of(
            """
            TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME
            SELF_REFERENCING_COL_NAME REF_GENERATION\
            """);
    if (types == null || Arrays.asList(types).contains("TABLE")) {
      tables(catalog, schema, table).keySet().forEach(name -> rows.add(null, null, name, "TABLE"));
    }
    return rows;
  }

  @Override
  public ResultSet getColumns(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      @Nullable String column)
      throws SQLException {
    ListResultSet rows =
        ListResultSet.of(
            """
            TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:i TYPE_NAME COLUMN_SIZE:i
            BUFFER_LENGTH:i DECIMAL_DIGITS:i NUM_PREC_RADIX:i NULLABLE:i REMARKS COLUMN_DEF
            SQL_DATA_TYPE:i SQL_DATETIME_SUB:i CHAR_OCTET_LENGTH:i ORDINAL_POSITION:i IS_NULLABLE
            SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE:s IS_AUTOINCREMENT
            IS_GENERATEDCOLUMN\
            """);
    Map<String, Supplier<Schema>> tables = tables(catalog, schema, table);
    for (Map.Entry<String, Supplier<Schema>> entry : tables.entrySet()) {
      try {
        addColumns(rows, entry.getKey(), entry.getValue().get(), like(column));
      } catch (RuntimeException e) {
        // A tool lists every column as it connects, and one damaged file must not stop that.
        if (tables.size() == 1) {
          throw SqlErrors.ofPreparing(e);
        }
      }
    }
    return rows;
  }

  private static void addColumns(
      ListResultSet rows, String table, Schema columns, Predicate<String> wanted) {
    for (int i = 0; i < columns.size(); i++) {
      SqlType type = SqlType.of(columns.type(i));
      boolean nullable = columns.type(i).isNullable();
      if (wanted.test(columns.name(i))) {
        rows.add(
            null,
            null,
            table,
            columns.name(i),
            type.code(),
            type.name(),
            type.precision(),
            null,
            type.scale(),
            type.isNumber() ? 10 : null,
            nullable ? columnNullable : columnNoNulls,
            columns.type(i).toString(),
            null,
            null,
            null,
            type.code() == Types.VARCHAR ? type.precision() : null,
            i + 1,
            nullable ? "YES" : "NO",
            null,
            null,
            null,
            null,
            "NO",
            "NO");
      }
    }
  }

  @Override
  public ResultSet getTypeInfo() {
    ListResultSet rows =
        ListResultSet.of(
            """
            TYPE_NAME DATA_TYPE:i PRECISION:i LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS NULLABLE:s
            CASE_SENSITIVE:b SEARCHABLE:s UNSIGNED_ATTRIBUTE:b FIXED_PREC_SCALE:b AUTO_INCREMENT:b
            LOCAL_TYPE_NAME MINIMUM_SCALE:s MAXIMUM_SCALE:s SQL_DATA_TYPE:i SQL_DATETIME_SUB:i
            NUM_PREC_RADIX:i\
            """);
    TimeUnit finest = TimeUnit.NANOSECONDS;
    Stream.of(
            DataType.bool(),
            DataType.i8(),
            DataType.i16(),
            DataType.i32(),
            DataType.i64(),
            DataType.f32(),
            DataType.f64(),
            DataType.decimal(76, 76),
            DataType.u8(),
            DataType.u16(),
            DataType.u32(),
            DataType.u64(),
            DataType.utf8(),
            DataType.binary(),
            DataType.uuid(),
            DataType.date(),
            DataType.time(finest),
            DataType.timestamp(finest),
            DataType.timestamp(finest, "UTC"))
        .map(SqlType::of)
        .sorted(Comparator.comparingInt(SqlType::code))
        .forEach(type -> addType(rows, type));
    return rows;
  }

  private static void addType(ListResultSet rows, SqlType type) {
    boolean text = type.code() == Types.VARCHAR;
    String quote = type.isNumber() || type.code() == Types.BOOLEAN ? null : "'";
    rows.add(
        type.name(),
        type.code(),
        type.precision(),
        quote,
        quote,
        type.name().equals("DECIMAL") ? "precision,scale" : null,
        typeNullable,
        text,
        text ? typeSearchable : typePredBasic,
        type.isNumber() && !type.isSigned(),
        false,
        false,
        null,
        0,
        type.scale(),
        null,
        null,
        type.isNumber() ? 10 : null);
  }

  @Override
  public ResultSet getTableTypes() {
    return ListResultSet.of("TABLE_TYPE").add("TABLE");
  }

  @Override
  public ResultSet getCatalogs() {
    return ListResultSet.of("TABLE_CAT");
  }

  @Override
  public ResultSet getSchemas() {
    return ListResultSet.of("TABLE_SCHEM TABLE_CATALOG");
  }

  @Override
  public ResultSet getSchemas(String catalog, String schema) {
    return getSchemas();
  }

  @Override
  public ResultSet getPrimaryKeys(String catalog, String schema, String table) {
    return ListResultSet.of("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ:s PK_NAME");
  }

  @Override
  public ResultSet getImportedKeys(String catalog, String schema, String table) {
    return ListResultSet.of(KEY_COLUMNS);
  }

  @Override
  public ResultSet getExportedKeys(String catalog, String schema, String table) {
    return ListResultSet.of(KEY_COLUMNS);
  }

  @Override
  public ResultSet getCrossReference(
      String parentCatalog,
      String parentSchema,
      String parentTable,
      String catalog,
      String schema,
      String table) {
    return ListResultSet.of(KEY_COLUMNS);
  }

  @Override
  public ResultSet getIndexInfo(
      String catalog, String schema, String table, boolean unique, boolean approximate) {
    return ListResultSet.of(
        """
        TABLE_CAT TABLE_SCHEM TABLE_NAME NON_UNIQUE:b INDEX_QUALIFIER INDEX_NAME TYPE:s
        ORDINAL_POSITION:s COLUMN_NAME ASC_OR_DESC CARDINALITY:l PAGES:l FILTER_CONDITION\
        """);
  }

  @Override
  public ResultSet getBestRowIdentifier(
      String catalog, String schema, String table, int scope, boolean nullable) {
    return ListResultSet.of(ROW_COLUMNS);
  }

  @Override
  public ResultSet getVersionColumns(String catalog, String schema, String table) {
    return ListResultSet.of(ROW_COLUMNS);
  }

  @Override
  public ResultSet getPseudoColumns(String catalog, String schema, String table, String column) {
    return ListResultSet.of(
        """
        TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:i COLUMN_SIZE:i DECIMAL_DIGITS:i
        NUM_PREC_RADIX:i COLUMN_USAGE REMARKS CHAR_OCTET_LENGTH:i IS_NULLABLE\
        """);
  }

  @Override
  public ResultSet getTablePrivileges(String catalog, String schema, String table) {
    return ListResultSet.of(
        """
        TABLE_CAT TABLE_SCHEM TABLE_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE\
        """);
  }

  @Override
  public ResultSet getColumnPrivileges(String catalog, String schema, String table, String column) {
    return ListResultSet.of(
        """
        TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE\
        """);
  }

  @Override
  public ResultSet getProcedures(String catalog, String schema, String name) {
    return ListResultSet.of(
        """
        PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME RESERVED1 RESERVED2 RESERVED3 REMARKS
        PROCEDURE_TYPE:s SPECIFIC_NAME\
        """);
  }

  @Override
  public ResultSet getProcedureColumns(String catalog, String schema, String name, String column) {
    return ListResultSet.of(
        """
        PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME COLUMN_NAME COLUMN_TYPE:s DATA_TYPE:i
        TYPE_NAME PRECISION:i LENGTH:i SCALE:s RADIX:s NULLABLE:s REMARKS COLUMN_DEF
        SQL_DATA_TYPE:i SQL_DATETIME_SUB:i CHAR_OCTET_LENGTH:i ORDINAL_POSITION:i IS_NULLABLE
        SPECIFIC_NAME\
        """);
  }

  @Override
  public ResultSet getFunctions(String catalog, String schema, String name) {
    return ListResultSet.of(
        """
        FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE:s SPECIFIC_NAME\
        """);
  }

  @Override
  public ResultSet getFunctionColumns(String catalog, String schema, String name, String column) {
    return ListResultSet.of(
        """
        FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME COLUMN_NAME COLUMN_TYPE:s DATA_TYPE:i
        TYPE_NAME PRECISION:i LENGTH:i SCALE:s RADIX:s NULLABLE:s REMARKS CHAR_OCTET_LENGTH:i
        ORDINAL_POSITION:i IS_NULLABLE SPECIFIC_NAME\
        """);
  }

  @Override
  public ResultSet getUDTs(String catalog, String schema, String name, int[] types) {
    return ListResultSet.of(
        """
        TYPE_CAT TYPE_SCHEM TYPE_NAME CLASS_NAME DATA_TYPE:i REMARKS BASE_TYPE:s\
        """);
  }

  @Override
  public ResultSet getSuperTypes(String catalog, String schema, String name) {
    return ListResultSet.of(
        """
        TYPE_CAT TYPE_SCHEM TYPE_NAME SUPERTYPE_CAT SUPERTYPE_SCHEM SUPERTYPE_NAME\
        """);
  }

  @Override
  public ResultSet getSuperTables(String catalog, String schema, String table) {
    return ListResultSet.of("TABLE_CAT TABLE_SCHEM TABLE_NAME SUPERTABLE_NAME");
  }

  @Override
  public ResultSet getAttributes(String catalog, String schema, String name, String attribute) {
    return ListResultSet.of(
        """
        TYPE_CAT TYPE_SCHEM TYPE_NAME ATTR_NAME DATA_TYPE:i ATTR_TYPE_NAME ATTR_SIZE:i
        DECIMAL_DIGITS:i NUM_PREC_RADIX:i NULLABLE:i REMARKS ATTR_DEF SQL_DATA_TYPE:i
        SQL_DATETIME_SUB:i CHAR_OCTET_LENGTH:i ORDINAL_POSITION:i IS_NULLABLE SCOPE_CATALOG
        SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE:s\
        """);
  }

  @Override
  public ResultSet getClientInfoProperties() {
    return ListResultSet.of("NAME MAX_LEN:i DEFAULT_VALUE DESCRIPTION");
  }
}

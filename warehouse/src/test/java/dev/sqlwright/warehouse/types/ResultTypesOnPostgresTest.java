package dev.sqlwright.warehouse.types;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.bind.Binder;
import dev.sqlwright.bound.BoundScript;
import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.catalog.CatalogBuilder;
import dev.sqlwright.catalog.Collation;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.catalog.SqlTypes;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.dialect.FunctionTraits;
import dev.sqlwright.dialect.Functions;
import dev.sqlwright.testkit.ScratchPostgres;
import dev.sqlwright.text.Source;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** Every type, scale and collation that the binder claims is the one that PostgreSQL gives. */
@EnabledIf(ScratchPostgres.EXPECTED)
class ResultTypesOnPostgresTest {
  private static final String TABLE =
      """
      CREATE TABLE t (s smallint, i int, b bigint, n numeric(10,2), m numeric(8,3), u numeric,
        r real, f double precision, c char(4), v varchar(9), x text COLLATE "C", d date,
        ts timestamp, tz timestamptz, iv interval, ok boolean, y bytea, g int4range)
      """;

  private static final String ROWS =
      """
      INSERT INTO t VALUES
        (2, 3, 1, 1.25, 0.5, 1.5, 0.5, 0.25, 'a', 'UTC', 'day', '2024-03-01', '2024-03-01 10:00:01.5',
         '2024-03-02 11:00', '1 day', true, 'a', '[1,2)'),
        (1, 1, 2, 1, 1, 1.2345, 1, 1, 'bb', 'UTC', 'day', '2024-04-01', '2024-04-01', '2024-04-02',
         '2 days', false, 'b', '[2,4)'),
        (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
         NULL, NULL, NULL)
      """;

  /** Null for a query that PostgreSQL refuses, as it does most of the combinations. */
  private static final String DESCRIBE =
      """
      CREATE FUNCTION describe(query text) RETURNS text[] LANGUAGE plpgsql AS $$
      DECLARE type text; scales text; coll text;
      BEGIN
        EXECUTE 'SELECT min(pg_typeof(z)::text) FROM (' || query || ') q(z)' INTO type;
        IF type = 'numeric' THEN
          EXECUTE 'SELECT string_agg(DISTINCT scale(z)::text, '','') FROM (' || query || ') q(z)'
            INTO scales;
        ELSIF type IN ('text', 'character varying', 'character') THEN
          EXECUTE 'SELECT min(collation for (z)) FROM (' || query || ') q(z)' INTO coll;
        END IF;
        RETURN ARRAY[type, scales, coll];
      EXCEPTION WHEN OTHERS THEN RETURN NULL;
      END $$
      """;

  private static final List<String> VALUES =
      List.of(
          "s", "i", "b", "n", "m", "u", "r", "f", "c", "v", "x", "d", "ts", "tz", "iv", "ok", "y",
          "g", "2", "0.5", "'1'", "NULL");

  private static final List<String> LATER_ARGUMENTS = List.of("i", "n", "f", "v", "x", "ts", "1");

  private static final List<String> PAIRS =
      List.of(
          "SELECT # + @ FROM t",
          "SELECT # - @ FROM t",
          "SELECT # * @ FROM t",
          "SELECT # / @ FROM t",
          "SELECT # % @ FROM t",
          "SELECT # ^ @ FROM t",
          "SELECT # || @ FROM t",
          "SELECT NULLIF(#, @) FROM t",
          "SELECT COALESCE(#, @) FROM t",
          "SELECT GREATEST(#, @) FROM t",
          "SELECT CASE WHEN ok THEN # ELSE @ END FROM t",
          "SELECT LAG(#, 1, @) OVER (ORDER BY i) FROM t",
          "SELECT # FROM t UNION ALL SELECT @ FROM t",
          "SELECT k FROM (SELECT # AS k FROM t) a JOIN (SELECT @ AS k FROM t) b USING (k)",
          "SELECT k FROM (SELECT # AS k FROM t) a LEFT JOIN (SELECT @ AS k FROM t) b USING (k)");

  private static final List<String> SINGLES =
      List.of(
          "-#",
          "(SELECT 'a' UNION ALL SELECT NULL UNION ALL SELECT # LIMIT 1)",
          "(SELECT k FROM (SELECT LOWER(v) AS k) a RIGHT JOIN (SELECT # AS k) b USING (k))",
          "#::text",
          "#::numeric",
          "#::numeric(12,1)",
          "# COLLATE \"POSIX\"",
          "# AT TIME ZONE 'UTC'",
          "DATE_TRUNC('month', #)",
          "DATE_PART('year', #)",
          "EXTRACT(year FROM #)",
          "EXTRACT(minute FROM #)",
          "EXTRACT(second FROM #)",
          "EXTRACT(epoch FROM #)",
          "ROUND(#, 4)",
          "TRUNC(#, -1)",
          "SUBSTRING(# FROM 1 FOR 2)",
          "REPLACE(#, 'a', 'b')",
          "SPLIT_PART(#, 'a', 1)",
          "POSITION('a' IN #)",
          "SUM(#) OVER ()",
          "SUM(# * n)",
          "(SELECT MAX(#) FROM t)",
          "MODE() WITHIN GROUP (ORDER BY #)",
          "RANK(#) WITHIN GROUP (ORDER BY #)",
          "PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY #)",
          "PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY #)");

  private static final Catalog CATALOG = CatalogBuilder.fromDdl(Dialect.POSTGRES, TABLE);

  private static Connection server;

  @BeforeAll
  static void connect() throws SQLException {
    ScratchPostgres postgres = ScratchPostgres.shared();
    server = postgres.connect(postgres.newDatabase());
    try (Statement statement = server.createStatement()) {
      statement.execute(TABLE + ";" + ROWS + ";" + DESCRIBE);
    }
  }

  @AfterAll
  static void disconnect() throws SQLException {
    server.close();
  }

  @Test
  void operatorsAndChoices() throws SQLException {
    List<String> queries = new ArrayList<>();
    for (String a : VALUES) {
      SINGLES.forEach(form -> queries.add("SELECT " + form.replace("#", a) + " FROM t"));
      for (String b : VALUES) {
        PAIRS.forEach(form -> queries.add(form.replace("#", a).replace("@", b)));
      }
    }
    for (String number : List.of("2147483647", "2147483648", "9223372036854775808", "1.", ".50")) {
      queries.addAll(List.of("SELECT " + number, "SELECT -" + number));
    }
    assertThat(compare(queries)).isGreaterThan(1500);
  }

  @Test
  void everyFunctionThatPostgresHas() throws SQLException {
    List<String> queries = new ArrayList<>();
    try (Statement statement = server.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT DISTINCT proname, pronargs, prokind = 'w' FROM pg_proc WHERE pronargs < 4")) {
      while (rows.next()) {
        String name = rows.getString(1);
        String end = rows.getBoolean(3) ? ") OVER () FROM t" : ") FROM t";
        if (Functions.of(name).known()) {
          arguments(rows.getInt(2)).forEach(all -> queries.add("SELECT " + name + "(" + all + end));
        }
      }
    }
    assertThat(compare(queries)).isGreaterThan(1500);
  }

  private static List<String> arguments(int count) {
    List<String> lists = new ArrayList<>();
    for (String first : count == 0 ? List.of("") : VALUES) {
      for (String later : count < 2 ? List.of("") : LATER_ARGUMENTS) {
        lists.add(first + (", " + later).repeat(Math.max(0, count - 1)));
      }
    }
    return lists;
  }

  @Test
  void noFunctionIsTakenForSaferThanItIs() throws SQLException {
    List<String> wrong = new ArrayList<>();
    try (Statement statement = server.createStatement();
        ResultSet rows =
            statement.executeQuery(
                """
                SELECT proname, prokind = 'a' AND aggkind <> 'h', proretset, provolatile = 'v'
                FROM pg_proc LEFT JOIN pg_aggregate ON aggfnoid = oid
                """)) {
      while (rows.next()) {
        FunctionTraits traits = Functions.of(rows.getString(1));
        if ((rows.getBoolean(2) && !traits.mayAggregate())
            || (rows.getBoolean(3) && !traits.mayReturnSet())
            || (rows.getBoolean(4) && !traits.mayBeVolatile())) {
          wrong.add(rows.getString(1));
        }
      }
    }
    assertThat(wrong).isEmpty();
  }

  /** Checks the queries whose type is claimed, and returns how many of those PostgreSQL ran. */
  private static int compare(List<String> queries) throws SQLException {
    Map<String, SqlType> claimed = new LinkedHashMap<>();
    for (String query : queries) {
      BoundScript script = Binder.bind(Source.of("q", query), Dialect.POSTGRES, CATALOG);
      SqlType type =
          script.errors().isEmpty()
              ? script.statements().get(0).query().columns().get(0).type()
              : SqlType.UNKNOWN;
      if (type.kind() != SqlType.Kind.UNKNOWN) {
        claimed.put(query, type);
      }
    }
    List<String> wrong = new ArrayList<>();
    int compared = 0;
    try (PreparedStatement statement =
        server.prepareStatement(
            "SELECT q, d[1], d[2], d[3] FROM unnest(?) q, describe(q) d WHERE d[1] IS NOT NULL")) {
      statement.setArray(1, server.createArrayOf("text", claimed.keySet().toArray()));
      try (ResultSet rows = statement.executeQuery()) {
        for (; rows.next(); compared++) {
          SqlType ours = claimed.get(rows.getString(1));
          if (!agrees(ours, rows.getString(2), rows.getString(3), rows.getString(4))) {
            wrong.add(
                "%s: %s of scale %s in %s, not %s of scale %s%n"
                    .formatted(
                        rows.getString(1),
                        rows.getString(2),
                        rows.getString(3),
                        rows.getString(4),
                        ours.declaration(),
                        ours.scale()));
          }
        }
      }
    }
    assertThat(wrong).isEmpty();
    return compared;
  }

  private static boolean agrees(SqlType ours, String type, String scales, String collation) {
    return ours.kind() == SqlTypes.parse(type, Dialect.POSTGRES).kind()
        && (ours.kind() != SqlType.Kind.VARCHAR
            || ours.isUnboundedText() != type.equals("character varying"))
        && (scales == null || !ours.hasFixedScale() || scales.equals(String.valueOf(ours.scale())))
        && (collation == null
            || ours.collation().equals(Collation.UNKNOWN)
            || ours.collation().equals(Collation.named(collation)));
  }
}

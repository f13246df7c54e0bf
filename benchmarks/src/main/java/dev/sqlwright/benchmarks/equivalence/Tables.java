package dev.sqlwright.benchmarks.equivalence;

import dev.sqlwright.catalog.TableName;
import dev.sqlwright.config.Dependency;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Made-up tables: DDL, statistics and rows. The statistics say billions where there are a dozen
 * rows, so that every kind of stage gets chosen. The tables share column names but not types.
 */
final class Tables {
  private static final List<String> NAMES = List.of("f", "e", "dim", "other.f", "\"order\"");
  private static final String DEPENDENT = "g";

  private record Column(String name, String type, boolean notNull) {}

  final List<Relation> relations = new ArrayList<>();
  final StringBuilder ddl = new StringBuilder("CREATE SCHEMA other;\n");
  final StringBuilder sizes = new StringBuilder("schema,table,tbl_rows,size\n");
  final StringBuilder distinctValues =
      new StringBuilder("schema,table_name,column_name,n_distinct\n");
  final StringBuilder inserts = new StringBuilder();
  final List<Dependency> dependencies = new ArrayList<>();

  private final Choices choose;
  private final Target target;

  /** For each value of k, the value of g that the dependency promises. */
  private final List<String> promised = new ArrayList<>();

  Tables(Choices choose, Target target) {
    this.choose = choose;
    this.target = target;
    if (target != Target.POSTGRES && choose.percent(35)) {
      dependencies.add(
          new Dependency(
              List.of(TableName.parse("public.f"), TableName.parse("public.e")),
              List.of("k"),
              List.of(DEPENDENT)));
      boolean nulls = choose.percent(50);
      for (int i = 0; i < Family.VALUES; i++) {
        promised.add(nulls && choose.percent(30) ? "NULL" : String.valueOf(choose.below(4)));
      }
    }
    for (int i = 0; i < NAMES.size(); i++) {
      add(i, i < 2 && !promised.isEmpty());
    }
  }

  private void add(int number, boolean dependent) {
    String name = NAMES.get(number);
    List<Column> columns = columns(number, dependent);
    StringJoiner definitions = new StringJoiner(", ");
    columns.forEach(c -> definitions.add(c.name + " " + c.type + (c.notNull ? " NOT NULL" : "")));
    // Redshift enforces no key, so the rows break this one.
    if (target != Target.POSTGRES && choose.percent(30)) {
      definitions.add("PRIMARY KEY (k)");
    }
    ddl.append(
        "CREATE TABLE " + name + " (" + definitions + ")" + layout(columns, dependent) + ";\n");
    relations.add(
        new Relation(
            name,
            columns.stream().map(c -> new Relation.Output(c.name, Family.of(c.type))).toList()));
    addStatistics(name.contains(".") ? name.replace('.', ',') : "public," + name, columns, number);
    addRows(name, columns, dependent);
  }

  private List<Column> columns(int number, boolean dependent) {
    String[] keys = {"INTEGER", "INTEGER", "INTEGER", "BIGINT", "SMALLINT", "NUMERIC(6,1)"};
    Map<String, String> types = new LinkedHashMap<>();
    types.put("k", dependent ? "INTEGER" : choose.oneOf(keys));
    types.put(DEPENDENT, dependent ? "INTEGER" : choose.oneOf(keys));
    types.put("v" + number, choose.oneOf("INTEGER", "BIGINT", "NUMERIC(8,2)", "DOUBLE PRECISION"));
    Map<String, String> optional = new LinkedHashMap<>();
    optional.put("s", choose.oneOf("VARCHAR(8)", "VARCHAR(8)", "CHAR(3)"));
    optional.put("d", choose.oneOf("DATE", "DATE", "TIMESTAMP"));
    optional.put("b", "BOOLEAN");
    optional.put(choose.oneOf("\"group\"", "\"my col\"", "x", "sw_sum_1", "sw_key_1"), "INTEGER");
    optional.put("t" + number, choose.oneOf("VARCHAR(4)", "CHAR(2)"));
    if (target == Target.POSTGRES && choose.percent(20)) {
      optional.put("\"Mixed\"", "INTEGER");
    }
    optional.forEach(
        (name, type) -> {
          if (choose.percent(name.equals("b") ? 30 : 65)) {
            types.put(name, type);
          }
        });
    List<Column> columns = new ArrayList<>();
    types.forEach(
        (name, type) -> {
          boolean mayForbid = !(dependent && name.equals(DEPENDENT) && promised.contains("NULL"));
          columns.add(
              choose.below(columns.size() + 1),
              new Column(name, type, mayForbid && choose.percent(25)));
        });
    return columns;
  }

  private String layout(List<Column> columns, boolean dependent) {
    if (target == Target.POSTGRES) {
      return "";
    }
    String key = " DISTKEY (" + (dependent ? DEPENDENT : choose.oneOf(columns).name) + ")";
    String distribution =
        dependent ? key : choose.oneOf(key, key, " DISTSTYLE EVEN", " DISTSTYLE ALL", "");
    boolean dated =
        columns.stream().anyMatch(column -> column.name.equals("d")) && choose.percent(50);
    String other = dated ? "d" : choose.oneOf("k", "g, k", choose.oneOf(columns).name);
    return distribution + (choose.percent(20) ? "" : " SORTKEY (" + other + ")");
  }

  private void addStatistics(String table, List<Column> columns, int number) {
    int least = number < 2 ? 7 : 2;
    long rows = (long) Math.pow(10, least + choose.below(number == 2 ? 6 : 11 - least));
    if (choose.percent(95)) {
      sizes.append(table + "," + rows + "," + (1 + rows / 20_000) + "\n");
    }
    for (Column column : columns) {
      if (choose.percent(85)) {
        long distinct = Math.min(rows, (long) Math.pow(10, 1 + choose.weighted(5, 3, 2, 1, 1, 1)));
        distinctValues.append(table + "," + column.name + "," + distinct + "\n");
      }
    }
  }

  private void addRows(String name, List<Column> columns, boolean dependent) {
    int count = choose.percent(1) ? 0 : 6 + choose.below(9);
    List<List<String>> rows = Stream.<List<String>>generate(ArrayList::new).limit(count).toList();
    for (Column column : columns) {
      // Each column lacks some values, so that some keys find no match.
      List<Integer> domain =
          Stream.generate(() -> Family.draw(choose)).limit(5 + choose.below(10)).toList();
      int nulls = column.notNull ? 0 : choose.oneOf(List.of(0, 12, 12, 30));
      rows.forEach(
          row -> row.add(choose.percent(nulls) ? "NULL" : value(column, choose.oneOf(domain))));
    }
    List<String> names = columns.stream().map(Column::name).toList();
    StringJoiner values =
        new StringJoiner(",\n  ", "INSERT INTO " + name + " VALUES\n  ", ";\n").setEmptyValue("");
    for (List<String> row : rows) {
      String key = row.get(names.indexOf("k"));
      if (dependent && !key.equals("NULL")) {
        row.set(names.indexOf(DEPENDENT), promised.get(Integer.parseInt(key)));
      }
      for (int copies = choose.percent(15) ? 2 : 1; copies > 0; copies--) {
        values.add("(" + String.join(", ", row) + ")");
      }
    }
    inserts.append(values);
  }

  private String value(Column column, int n) {
    boolean fine = column.type.matches("NUMERIC.*|DOUBLE.*|TIMESTAMP");
    String literal = Family.of(column.type).literal(n, fine && choose.percent(20));
    // Only PostgreSQL's rules for trailing blanks can be run here.
    boolean padded =
        target == Target.POSTGRES && column.type.startsWith("VARCHAR") && choose.percent(12);
    return padded ? literal.replaceFirst("'$", " '") : literal;
  }
}

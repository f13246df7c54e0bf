package dev.sqlwright.cli.template;

import dev.sqlwright.catalog.TableName;
import dev.sqlwright.dialect.Dialect;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** What {@code ref}, {@code source} and {@code this} give. It prints as a table name in SQL. */
record DbtRelation(TableName name, Dialect dialect) {
  @Nullable Object attribute(String attribute) {
    return switch (attribute) {
      case "name", "identifier", "table" -> name.table();
      case "schema" -> name.schema() == null ? Placeholder.of("target.schema") : name.schema();
      case "database" ->
          name.database() == null ? Placeholder.of("target.database") : name.database();
      default -> null;
    };
  }

  @Override
  public String toString() {
    StringJoiner sql = new StringJoiner(".");
    for (String part : name.parts()) {
      boolean plain = (Names.isPath(part) && !dialect.reserves(part)) || part.contains("{{");
      sql.add(plain ? part : dialect.quote(part));
    }
    return sql.toString();
  }
}

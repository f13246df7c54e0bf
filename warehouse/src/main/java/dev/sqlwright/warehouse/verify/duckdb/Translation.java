package dev.sqlwright.warehouse.verify.duckdb;

import dev.sqlwright.syntax.Parser;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Query;
import dev.sqlwright.syntax.tree.Statement;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import dev.sqlwright.warehouse.verify.data.Schema;
import dev.sqlwright.warehouse.verify.duckdb.Translator.Ending;
import dev.sqlwright.warehouse.verify.script.Engine;
import dev.sqlwright.warehouse.verify.script.Program;
import dev.sqlwright.warehouse.verify.script.Step;
import dev.sqlwright.warehouse.verify.script.Syntax;
import dev.sqlwright.warehouse.verify.script.Unverifiable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A program in DuckDB's SQL. */
final class Translation {
  private final Program program;
  private final Engine engine;
  private final Schema schema;
  private final Bindings resultBindings;
  private final List<String> setup = new ArrayList<>();
  private final Map<Ending, String> results = new HashMap<>();

  Translation(Program program, Engine engine, Schema schema) {
    this.program = program;
    this.engine = engine;
    this.schema = schema;
    resultBindings = new Bindings(program.result(), program, schema);
    for (Step step : program.setup()) {
      if (!(step.syntax() instanceof Statement.Other || step.syntax() instanceof Statement.Use)) {
        setup.add(statement(step));
      }
    }
  }

  List<String> setup() {
    return setup;
  }

  String result(Ending ending) {
    return results.computeIfAbsent(ending, key -> query(program.result(), resultBindings, key));
  }

  List<String> cleanup() {
    return program.scratchNames().stream().map(Translation::drop).toList();
  }

  private static String drop(String scratch) {
    return "DROP TABLE IF EXISTS temp." + Syntax.quote(scratch);
  }

  private String statement(Step step) {
    Statement syntax = step.syntax();
    Bindings bindings = new Bindings(step, program, schema);
    Translator translator = translator(syntax, bindings);
    String table = Syntax.quote(step.scratch());
    if (syntax instanceof Statement.Drop) {
      return drop(step.scratch());
    } else if (Syntax.creates(syntax) && step.bound().query() != null) {
      List<Identifier> names = Syntax.columnNames(syntax);
      String columns = names.isEmpty() ? "" : " (" + translator.list(names) + ")";
      boolean empty = step.bound().span().text().matches("(?is).*\\bWITH\\s+NO\\s+DATA\\s*");
      return "CREATE TEMP TABLE "
          + table
          + columns
          + " AS "
          + query(step, bindings, null)
          + (empty ? " WITH NO DATA" : "");
    } else if (syntax instanceof Statement.CreateTable) {
      return step.bound().writes().get(0).target().columns().stream()
          .map(column -> Syntax.quote(column.name()) + " " + Types.of(column.type()))
          .collect(Collectors.joining(", ", "CREATE TEMP TABLE " + table + " (", ")"));
    }
    Statement write = syntax instanceof Statement.With with ? with.body() : syntax;
    if (write instanceof Statement.Insert insert && insert.query() != null) {
      String columns = insert.columns() == null ? "" : translator.render(insert.columns());
      return "INSERT INTO " + table + columns + " " + query(step, bindings, null);
    }
    List<String> views = views(bindings);
    return (views.isEmpty() ? "" : "WITH " + String.join(",\n", views) + "\n")
        + translator.render(syntax);
  }

  private String query(Step step, Bindings bindings, @Nullable Ending ending) {
    Query query = Objects.requireNonNull(Syntax.queryOf(step.syntax()));
    return translator(Syntax.holder(step.syntax()), bindings).query(query, views(bindings), ending);
  }

  private Translator translator(Statement statement, Bindings bindings) {
    Source source = statement.source();
    return new Translator(engine, bindings, new Span(source, 0, source.text().length()));
  }

  /** Views become CTEs, so that a statement needs nothing but its tables. */
  private List<String> views(Bindings bindings) {
    List<String> ctes = new ArrayList<>();
    bindings.views.forEach(
        (name, view) -> {
          Span body = view.body().span();
          List<Statement> parsed =
              Parser.parse(Source.of(view.name(), body.text()), engine.dialect()).statements();
          Query query = parsed.isEmpty() ? null : Syntax.queryOf(parsed.get(0));
          if (query == null) {
            throw new Unverifiable("The definition of " + view.name() + " could not be read.");
          }
          StringJoiner columns = new StringJoiner(", ", " (", ")").setEmptyValue("");
          view.columnNames().forEach(column -> columns.add(Syntax.quote(column)));
          ctes.add(
              name
                  + columns
                  + " AS ("
                  + new Translator(engine, bindings, body).render(query)
                  + ")");
        });
    return ctes;
  }
}

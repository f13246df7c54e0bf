package dev.sqlwright.bind;

import dev.sqlwright.bound.BoundScript;
import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.TableReference;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.bound.Write;
import dev.sqlwright.text.Span;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Prints a bound statement with one operator to a line, for tests whose diffs people read. */
public final class TreePrinter {
  private final StringBuilder out = new StringBuilder();
  private final Deque<Query> subqueries = new ArrayDeque<>();

  private TreePrinter() {}

  public static String print(BoundScript script) {
    TreePrinter printer = new TreePrinter();
    script.statements().forEach(printer::statement);
    script.errors().forEach(error -> printer.line(0, "error: " + error.message()));
    return printer.out.toString().strip();
  }

  private void statement(BoundStatement statement) {
    for (Definition definition : statement.definitions()) {
      String kind =
          definition.view() != null ? "view " : definition.recursive() ? "recursive " : "cte ";
      line(0, kind + definition.name() + (definition.correlated() ? " correlated" : ""));
      relation(definition.body().root(), 1);
    }
    for (Write write : statement.writes()) {
      String columns =
          list(write.columns(), column -> column.name() + "=" + exprs(column.values()));
      line(0, write.kind() + " " + write.target().name() + " " + columns);
      if (write.rows() != null) {
        relation(write.rows(), 1);
      }
    }
    if (statement.writes().isEmpty()) {
      line(
          0,
          statement.verb() + " " + (statement.query() == null ? "" : statement.query().columns()));
      statement.roots().forEach(root -> relation(root, 1));
    }
    statement.unresolved().forEach(problem -> line(0, "unresolved: " + problem.message()));
  }

  private void relation(Relation relation, int depth) {
    line(depth, describe(relation));
    List<Query> own = List.copyOf(subqueries);
    subqueries.clear();
    for (Query subquery : own) {
      line(depth + 2, "subquery");
      relation(subquery.root(), depth + 3);
    }
    relation.inputs().forEach(input -> relation(input, depth + 1));
  }

  private String describe(Relation relation) {
    if (relation instanceof Relation.Scan scan) {
      return "scan " + scan.table().name() + " " + scan.columns() + reference(scan.reference());
    } else if (relation instanceof Relation.Use use) {
      return "use "
          + use.definition().name()
          + " "
          + list(use.outputs(), output -> output.column() + "=" + output.source())
          + reference(use.reference());
    } else if (relation instanceof Relation.Project project) {
      List<Span> positions = project.list().positions();
      return "project "
          + computed(project.outputs())
          + (positions.isEmpty() ? "" : " positions " + list(positions, Span::text));
    } else if (relation instanceof Relation.Join join) {
      return "join "
          + join.kind()
          + " "
          + join.form()
          + (join.opaque() ? " opaque " : " ")
          + exprs(Trees.expressions(join));
    } else if (relation instanceof Relation.Aggregate aggregate) {
      return "aggregate ["
          + computed(aggregate.keys())
          + "] "
          + (aggregate.sets().isEmpty() ? "" : "sets " + aggregate.sets() + " ")
          + list(
              aggregate.calls(),
              call -> call.column() + "(" + exprs(Trees.expressions(call)) + ")");
    } else if (relation instanceof Relation.Window window) {
      return "window "
          + list(
              window.calls(), call -> call.column() + "(" + exprs(Trees.expressions(call)) + ")");
    } else if (relation instanceof Relation.SetOperation operation) {
      return operation.operator()
          + (operation.all() ? " ALL " : " ")
          + list(
              operation.outputs(),
              output ->
                  output.column()
                      + (output.assumed() ? "~" : "=")
                      + output.sources().stream()
                          .map(s -> s.map(Column::toString).orElse("?"))
                          .toList());
    } else if (relation instanceof Relation.Derived derived) {
      return "derived "
          + (derived.outerColumns().isEmpty() ? "" : "outer " + derived.outerColumns());
    }
    String name = relation.getClass().getSimpleName().toLowerCase(Locale.ROOT);
    boolean passesOn =
        relation instanceof Relation.Unary && !(relation instanceof Relation.Reshape);
    return name
        + " "
        + (passesOn ? "" : relation.columns() + " ")
        + exprs(Trees.expressions(relation));
  }

  private static String reference(TableReference reference) {
    return (reference.plain() ? "" : " not plain")
        + (reference.qualifiers().isEmpty()
            ? ""
            : " qualifiers " + list(reference.qualifiers(), Span::text));
  }

  private String computed(List<Relation.Computed> outputs) {
    return list(outputs, output -> output.column() + "=" + expr(output.value()));
  }

  private String exprs(List<Expr> exprs) {
    return list(exprs, this::expr);
  }

  private String expr(Expr expr) {
    if (expr instanceof Expr.ColumnRef ref) {
      return ref.column().toString();
    } else if (expr instanceof Expr.Unresolved unresolved) {
      return unresolved.name() + "?" + unresolved.candidates();
    } else if (expr instanceof Expr.Subquery subquery) {
      subqueries.add(subquery.query());
      return subquery.kind()
          + "("
          + exprs(subquery.operands())
          + ") outer "
          + subquery.outerColumns();
    } else if (Exprs.children(expr).isEmpty()) {
      return expr.span().text();
    }
    String name =
        expr instanceof Expr.Call || expr instanceof Expr.Compare
            ? Exprs.label(expr).toString()
            : expr.getClass().getSimpleName().toLowerCase(Locale.ROOT);
    return name + "(" + exprs(Exprs.children(expr)) + ")";
  }

  private static <T> String list(List<T> items, Function<T, String> shown) {
    return items.stream().map(shown).collect(Collectors.joining(", "));
  }

  private void line(int depth, String text) {
    out.append("  ".repeat(depth)).append(text.stripTrailing()).append('\n');
  }
}

package dev.sqlwright.sql;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.SelectList;
import dev.sqlwright.bound.TableReference;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The places where a subquery reads columns of the queries around it. */
final class OuterReferences {
  /** One such place, and the operator that evaluates it. */
  record Reference(Expr.ColumnRef ref, Relation reader) {}

  private final SqlWriter sql;
  private final Span span;
  private final List<Relation> inside;
  private final List<Reference> references = new ArrayList<>();

  OuterReferences(SqlWriter sql, Query query, List<Column> outerColumns) {
    this.sql = sql;
    span = query.span();
    inside = outerColumns.isEmpty() ? List.of() : Trees.beneath(query.root());
    for (Relation reader : inside) {
      for (Expr expr : Trees.expressions(reader)) {
        Exprs.walk(
            expr,
            node -> {
              if (node instanceof Expr.ColumnRef ref && outerColumns.contains(ref.column())) {
                references.add(new Reference(ref, reader));
              }
            });
      }
    }
  }

  List<Reference> all() {
    return references;
  }

  /** Refuses unless the subquery means the same with {@code text} written over the reference. */
  void checkReplaceable(Reference reference, String text) {
    if (inside.stream()
        .map(OuterReferences::qualifierOf)
        .anyMatch(name -> name != null && hasQualifier(text, sql.name(name)))) {
      throw new Refusal("a subquery gives one of its tables the name of an outer one");
    }
    // A grouping key is written twice and bound once, and a bare name could be captured inside.
    if (reference.reader() instanceof Relation.Aggregate
        || text.indexOf('.') < 0
        || hasNestedJoin()
        || (!Select.isName(text) && declaresCte())
        || (!Select.isName(text) && takesOnlyNames(reference.reader()))
        || Trees.expressions(reference.reader()).stream()
            .anyMatch(expr -> Exprs.any(expr, node -> wouldMisread(node, reference.ref(), text)))
        || (reference.reader() instanceof Relation.Project project
            && isNeededByItem(reference.ref(), project, text))) {
      throw cannotRename();
    }
  }

  /** FETCH FIRST and OFFSET ... ROWS take no {@code a::int}, nor does Redshift's FROM t.items. */
  private boolean takesOnlyNames(Relation reader) {
    return reader instanceof Relation.Limit
        || (reader instanceof Relation.Generate
            && sql.facts().dialect().has(Capability.PATHS_IN_FROM));
  }

  static Refusal cannotRename() {
    return new Refusal("a subquery reads an outer column where we cannot rename it");
  }

  /** Whether the node around the reference gives {@code text} another meaning, or none. */
  private static boolean wouldMisread(Expr node, Expr.ColumnRef ref, String text) {
    if (node instanceof Expr.Call call && call.isRow()) {
      // In row_to_json(o) the one name stands for every column.
      return call.span().equals(ref.span());
    } else if (node instanceof Expr.Call step && step.takesPart()) {
      return step.arguments().get(0) == ref && !Select.isName(text);
    } else if (node instanceof Expr.Call xml && ExprWriter.namesXmlAfterColumns(xml)) {
      return xml.arguments().contains(ref) && !ExprWriter.endsInSameName(ref, text);
    }
    return (ExprPrinter.placeOfSubquery(node) == ref && text.startsWith("("))
        || ExprPrinter.namedOperands(node).contains(ref);
  }

  /**
   * Whether the select item that holds the reference depends on its spelling: it is a star, it
   * takes its name from the reference, or a sort key spells it out again.
   */
  private boolean isNeededByItem(Expr.ColumnRef ref, Relation.Project project, String text) {
    for (SelectList.Item item : project.list().items()) {
      if (item.span().contains(ref.span())) {
        return item.star()
            || (!item.aliased() && losesName(item.columns().get(0), ref, text))
            || (!item.referenced() && isSortKey(item.columns().get(0)));
      }
    }
    return false;
  }

  private boolean losesName(Column output, Expr.ColumnRef ref, String text) {
    String name = sql.name(output.name());
    return ExprWriter.spells(ExprWriter.lastName(ref.span().text()), name)
        && !text.endsWith("." + name);
  }

  private boolean isSortKey(Column output) {
    return inside.stream()
        .filter(
            relation -> relation instanceof Relation.Sort || relation instanceof Relation.Distinct)
        .flatMap(relation -> Trees.expressions(relation).stream())
        .anyMatch(key -> Exprs.asColumn(key) == output);
  }

  /** Its name would hide a table of that name from a subquery in the new text. */
  private boolean declaresCte() {
    return sql.facts().statement().definitions().stream()
        .anyMatch(definition -> span.contains(definition.span()));
  }

  /** The tree does not keep the alias of a join in parentheses, which could be any name. */
  private boolean hasNestedJoin() {
    return sql.facts().statement().blocks().stream()
        .filter(block -> span.contains(block.span()))
        .flatMap(block -> block.inputs().stream())
        .anyMatch(input -> input.relation() instanceof Relation.Join);
  }

  private static @Nullable String qualifierOf(Relation relation) {
    TableReference reference = Redirects.referenceOf(relation);
    if (reference != null) {
      return reference.exposedName();
    } else if (relation instanceof Relation.Generate generate) {
      return Objects.requireNonNullElse(generate.alias(), generate.function());
    }
    return relation instanceof Relation.Derived derived ? derived.alias() : null;
  }

  /** Whether some column in the text is qualified by this name. */
  static boolean hasQualifier(String text, String qualifier) {
    return text.indexOf('.') >= 0
        && Pattern.compile(
                "(?<![\\w.])\"?" + Pattern.quote(qualifier) + "\"?\\.", Pattern.CASE_INSENSITIVE)
            .matcher(text)
            .find();
  }
}

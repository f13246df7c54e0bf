package dev.sqlwright.rewrite.rules.join;

import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Write;
import dev.sqlwright.catalog.TableColumn;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.SqlWriter;
import dev.sqlwright.text.Span;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs a query twice, for the rows of one table that have a key and for those whose key is NULL. An
 * equality on the key then loses nothing in the first half, and the second half does without it.
 *
 * @param scan the table whose rows are split
 * @param other the table that it joins
 */
record NullKeySplit(Relation.Scan scan, Column key, Relation.Scan other) {
  /** It is when each row of the result comes from rows with one value of the key. */
  boolean isPossible(Facts facts) {
    BoundStatement statement = facts.statement();
    Query query = statement.query();
    BlockShape shape = query == null ? null : facts.blocks().shape(query);
    return query != null
        && shape != null
        && shape.block().intoVariables() == null
        && !shape.block().lacksSelectKeyword()
        && statement.writes().stream().noneMatch(write -> query.span().contains(write.span()))
        && statement.writes().stream().noneMatch(write -> insertsUntypedValue(write, facts))
        && facts.determinism().isRepeatable(query.root())
        && !scan.table().external()
        && !other.table().external()
        && !readsSystemColumn()
        && keepsApart(query.root(), scan, key);
  }

  /** The star that stands for each half of the table leaves out such columns as ctid. */
  private boolean readsSystemColumn() {
    return scan.columns().stream()
        .anyMatch(column -> !column.isRest() && scan.table().column(column.name()) == null);
  }

  /** An INSERT gives a bare string or NULL the type of its target, and a UNION makes it text. */
  private static boolean insertsUntypedValue(Write write, Facts facts) {
    for (Write.Assignment assignment :
        write.kind() == Write.Kind.INSERT ? write.columns() : List.<Write.Assignment>of()) {
      TableColumn target = write.target().column(assignment.name());
      if ((target == null || !target.type().isText())
          && assignment.values().stream()
              .flatMap(value -> Exprs.columns(value).stream())
              .map(facts.origins()::definition)
              .anyMatch(NullKeySplit::isUntyped)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isUntyped(@Nullable Expr value) {
    return value instanceof Expr.Parameter
        || (value instanceof Expr.Literal literal
            && (literal.kind() == Expr.Literal.Kind.NULL
                || literal.kind() == Expr.Literal.Kind.STRING));
  }

  private static boolean keepsApart(Relation relation, Relation.Scan scan, Column key) {
    if (relation instanceof Relation.Join join) {
      Relation.Join.Kind kind = join.kind();
      boolean inner = kind == Relation.Join.Kind.INNER;
      return !join.opaque()
          && (((inner || kind == Relation.Join.Kind.LEFT) && keepsApart(join.left(), scan, key))
              || ((inner || kind == Relation.Join.Kind.RIGHT)
                  && keepsApart(join.right(), scan, key)));
    } else if (relation instanceof Relation.Aggregate aggregate) {
      return aggregate.sets().isEmpty()
          && aggregate.keys().stream().anyMatch(group -> Exprs.asColumn(group.value()) == key)
          && keepsApart(aggregate.input(), scan, key);
    } else if ((relation instanceof Relation.Project project && project.keepsRows())
        || relation instanceof Relation.Filter) {
      return keepsApart(((Relation.Unary) relation).input(), scan, key);
    }
    return relation == scan;
  }

  /** The query with the {@code keyed} join, and then again for the rows whose key is NULL. */
  Patch patch(Expr equality, Patch keyed, RuleContext context) {
    SqlWriter sql = context.sql();
    Span query = Objects.requireNonNull(context.facts().statement().query()).span();
    String otherKey = sql.name(other.reference().exposedName()) + "." + sql.name(key.name());
    Patch unkeyed = sql.insertAfter(equality.span(), " AND " + otherKey + " IS NULL");
    return sql.replace(
        query,
        sql.text(query, keyed.and(restrict("IS NOT NULL", sql)))
            + "\nUNION ALL\n"
            + sql.text(query, unkeyed.and(restrict("IS NULL", sql))));
  }

  private Patch restrict(String test, SqlWriter sql) {
    String table = scan.reference().span().text();
    return sql.redirects()
        .to(scan, "(SELECT * FROM " + table + " WHERE " + sql.name(key.name()) + " " + test + ")");
  }
}

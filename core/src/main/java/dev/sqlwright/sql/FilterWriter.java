package dev.sqlwright.sql;

import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.facts.expression.Failures;
import java.util.List;
import java.util.Objects;

/**
 * Writes a filter that was derived for one table, with bare column names. Equal filters give equal
 * text, and constants keep the spelling that their author gave them.
 */
public final class FilterWriter implements ExprPrinter.Operands {
  /** Writes the queries that a filter reads. */
  public interface Sources {
    /** For a filter that reads none. */
    Sources NONE =
        query -> {
          throw ExprPrinter.unprintable();
        };

    /** The SELECT for an {@link Expr.KeyIn} or an {@link Expr.Subquery}. */
    String select(Expr query);
  }

  private final SqlWriter sql;
  private final Sources sources;

  FilterWriter(SqlWriter sql, Sources sources) {
    this.sql = sql;
    this.sources = sources;
  }

  public boolean canWrite(Expr expr) {
    try {
      write(expr);
      return true;
    } catch (Refusal refusal) {
      return false;
    }
  }

  @Override
  public String write(Expr expr) {
    if (expr instanceof Expr.ColumnRef ref) {
      return sql.name(ref.column().name());
    } else if (expr instanceof Expr.KeyIn match) {
      return in(match.keys(), sources.select(match));
    } else if (expr instanceof Expr.Subquery subquery && isBound(subquery)) {
      return operand(subquery.operands().get(0))
          + " "
          + Objects.requireNonNull(subquery.comparison()).sql()
          + " ("
          + rows(subquery)
          + ")";
    }
    boolean compound =
        expr instanceof Expr.Cast || expr instanceof Expr.Interval || expr instanceof Expr.Call;
    return compound && isWrittenConstant(expr) ? expr.span().text() : ExprPrinter.print(expr, this);
  }

  /**
   * Whether it is such as {@code x >= ANY (...)}. Zone maps can use that only as a comparison with
   * the least or greatest value, which the sources must then give.
   */
  public static boolean isBound(Expr.Subquery subquery) {
    Comparison comparison = subquery.comparison();
    return subquery.kind() == Expr.Subquery.Kind.ANY
        && subquery.operands().size() == 1
        && comparison != null
        && comparison.mirrored() != comparison;
  }

  private boolean isWrittenConstant(Expr expr) {
    return Failures.isWrittenConstant(expr) && sql.isWritten(expr);
  }

  @Override
  public String operand(Expr expr) {
    return ExprPrinter.isPrimary(expr) ? write(expr) : "(" + write(expr) + ")";
  }

  @Override
  public String term(Expr expr) {
    return expr instanceof Expr.Or ? "(" + write(expr) + ")" : write(expr);
  }

  public List<String> terms(List<Expr> condition) {
    return condition.stream().map(this::term).toList();
  }

  @Override
  public String rows(Expr.Subquery subquery) {
    if (!subquery.outerColumns().isEmpty()) {
      throw ExprPrinter.unprintable();
    }
    return sources.select(subquery);
  }

  public String in(List<Expr> keys, String query) {
    return ExprPrinter.in(keys, query, this);
  }
}

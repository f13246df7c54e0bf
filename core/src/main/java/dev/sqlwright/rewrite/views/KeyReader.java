package dev.sqlwright.rewrite.views;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.DateUnit;
import dev.sqlwright.facts.condition.Conditions;
import dev.sqlwright.facts.condition.NullRejection;
import dev.sqlwright.facts.date.DateGrain;
import dev.sqlwright.facts.expression.NormalForm;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.rewrite.rules.common.SubqueryBorder;
import dev.sqlwright.sql.ExprWriter;
import dev.sqlwright.sql.Refusal;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Has a block's expressions read the keys of a view in place of its tables' columns. */
final class KeyReader {
  private final ViewMatch match;
  private final RuleContext context;
  private final ExprWriter writer;
  private final String alias;

  /** A column for each key that is read, to ask what its uses can tell apart. */
  private final Map<String, Column> computedKeys = new HashMap<>();

  private final Map<Column, String> read = new LinkedHashMap<>();
  private final IdentityHashMap<Expr, String> replaced = new IdentityHashMap<>();

  KeyReader(ViewMatch match, ExprWriter writer, String alias, RuleContext context) {
    this.match = match;
    this.writer = writer;
    this.alias = alias;
    this.context = context;
  }

  /** A column of the view, as the block writes it. */
  String column(String name) {
    if (match.view().zonedColumns().contains(name)) {
      match.requireOneTimeZone();
    }
    return qualified(name);
  }

  private String qualified(String name) {
    return alias + "." + context.sql().name(name);
  }

  /** The columns that the results of {@link #redirect} read of the view, with their names there. */
  Map<Column, String> keysRead() {
    return read;
  }

  /** Tells the writer what stands for each part, and returns the expression as it then reads. */
  Expr redirect(Expr expr) {
    if (Collections.disjoint(match.shape().inputsOf(expr), match.covered())) {
      return expr;
    } else if (expr instanceof Expr.ColumnRef ref) {
      redirect(ref.column());
      return ref;
    } else if (expr instanceof Expr.Subquery subquery) {
      subquery.outerColumns().stream().filter(this::isCovered).forEach(this::redirect);
    } else if (match.shape().readsOnly(expr, match.covered())) {
      MaterializedView.Output key = match.view().key(match.viewed(expr));
      if (key != null && keepsType(expr, key) && !isInUnknownZone(key) && staysNull(expr)) {
        return new Expr.ColumnRef(replace(expr, column(key.name()), key), expr.span());
      }
      Column period = hasColumns(expr) ? null : overPeriods(expr);
      if (period != null) {
        return Exprs.withColumns(expr, date -> period);
      }
    }
    return Exprs.mapChildren(expr, this::redirect);
  }

  /**
   * Whether two results of {@link #redirect} may be written alike, casts of computed keys aside.
   */
  boolean mayReadAlike(Expr one, Expr other) {
    return Exprs.same(withUncastKeys(match.viewed(one)), withUncastKeys(match.viewed(other)));
  }

  private Expr withUncastKeys(Expr expr) {
    Expr bare = Exprs.mapChildren(expr, this::withUncastKeys);
    return bare instanceof Expr.Cast cast
            && cast.type().isZoneless()
            && computedKeys.containsValue(Exprs.asColumn(cast.value()))
        ? cast.value()
        : bare;
  }

  /** A TEXT and a VARCHAR differ beside a CHAR, and a written and a stored array under a cast. */
  private static boolean keepsType(Expr expr, MaterializedView.Output key) {
    return NormalForm.isCastToText(expr) == NormalForm.isCastToText(key.value())
        && !SubqueryBorder.isMixedArray(expr);
  }

  private boolean isCovered(Column column) {
    return match.covered().contains(match.shape().owner(column));
  }

  private MaterializedView.@Nullable Output keyOf(Column column) {
    return match.view().key(match.viewed(new Expr.ColumnRef(column, match.shape().block().span())));
  }

  private boolean hasColumns(Expr expr) {
    return Exprs.columns(expr).stream().allMatch(column -> keyOf(column) != null);
  }

  private void redirect(Column column) {
    MaterializedView.Output key = keyOf(column);
    if (key == null) {
      throw new Refusal(match.view().table().name() + " does not keep " + column.name());
    }
    // The view may keep the VARCHAR to which it joined this TEXT, or the reverse.
    boolean retyped = column.type().isUnboundedText() != key.stored().isUnboundedText();
    writer.rename(
        column,
        retyped ? context.sql().cast(column(key.name()), column.type()) : column(key.name()));
    read.put(column, key.name());
  }

  /** For a row with no match, COALESCE(o.status, '') is not NULL, and the view's column is. */
  private boolean staysNull(Expr key) {
    return context.allows(
        !match.isOptional() || NullRejection.isNullWith(key, this::isCovered),
        "a key of the view has a value for rows with no match");
  }

  /**
   * PostgreSQL's DATE_TRUNC('month', day) is a midnight in the zone of the refresh. The month can
   * be had from it in another zone too, though a single day cannot.
   */
  private boolean isInUnknownZone(MaterializedView.Output key) {
    DateGrain grain = DateGrain.of(key.value());
    return grain != null
        && key.value().type().kind() == SqlType.Kind.TIMESTAMPTZ
        && !DateGrain.nests(grain.unit(), DateUnit.DAY)
        && !context.hasOneTimeZone();
  }

  /** A month, or a bound at midnight, can be had from the day that a view keeps of a timestamp. */
  private @Nullable Column overPeriods(Expr use) {
    for (MaterializedView.Output key : match.view().keys()) {
      DateGrain grain = DateGrain.of(key.value());
      Expr.ColumnRef date = grain == null ? null : DateGrain.readBy(use, grain.unit());
      if (grain != null
          && date != null
          && Exprs.asColumn(match.viewed(date)) == grain.column().column()) {
        if (isInUnknownZone(key)) {
          // Two days after a midnight of any zone, the same week or month has begun in every zone.
          String day =
              context
                  .sql()
                  .cast(
                      qualified(key.name()) + " + INTERVAL '2 days'",
                      SqlType.of(SqlType.Kind.DATE));
          return replace(
              date,
              date.type().kind() == SqlType.Kind.DATE ? day : context.sql().cast(day, date.type()),
              key);
        }
        SqlType stored = key.value().type();
        // A bare column lets a bound skip blocks.
        boolean bare =
            stored.kind() == date.type().kind()
                || (!Conditions.comparisons(use).isEmpty() && stored.kind() == SqlType.Kind.DATE);
        String text = column(key.name());
        return replace(date, bare ? text : context.sql().cast(text, date.type()), key);
      }
    }
    return null;
  }

  private Column replace(Expr node, String text, MaterializedView.Output key) {
    String earlier = replaced.put(node, text);
    if (earlier != null && !earlier.equals(text)) {
      throw new Refusal("one alias would have to stand for two columns of the view");
    }
    writer.replace(node, text);
    Column stored =
        computedKeys.computeIfAbsent(
            key.name(), name -> new Column(computedKeys.size(), name, key.value().type()));
    read.put(stored, key.name());
    return stored;
  }
}

package dev.sqlwright.rewrite.rules.join;

import dev.sqlwright.api.optimize.RewriteDoc;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.causes.SharedKey;
import dev.sqlwright.config.Dependency;
import dev.sqlwright.estimate.PricedStatement;
import dev.sqlwright.estimate.movement.Movement;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.facts.condition.NullRejection;
import dev.sqlwright.facts.relation.Nullability;
import dev.sqlwright.rewrite.Rewrite;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.Redirects;
import dev.sqlwright.sql.Refusal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The added equality goes right beside the written one, so outer joins keep their meaning. */
public final class DependentJoin implements Rewrite {
  private static final RewriteDoc DOC =
      new RewriteDoc(
          "dependent-join",
          "Adds the distribution key to a join, where a declared dependency says that it must be equal.",
          """
          Two tables that are distributed alike are still shuffled for a join on another column. If \
          `[[dependencies]]` promises that this column decides the key, the key's equality changes no row and \
          lets the tables stay where they are. Rows whose key is NULL are joined as before, after UNION ALL. \
          If the data breaks the promise, rows are lost.""");

  /**
   * A join that a dependency covers.
   *
   * @param equality the first of the written equalities on the promise's columns
   * @param nullable whether the key can be NULL, so that its equality would lose matching rows
   */
  public record Match(SharedKey shared, Expr equality, Column key, boolean nullable) {
    /** What the rewrite rests on. */
    public String promise() {
      return "the declared dependency that equal "
          + String.join(", ", shared.columns())
          + " means equal "
          + key.name()
          + " in "
          + shared.outer().table().name()
          + " and "
          + shared.inner().table().name()
          + (nullable ? ", or NULL in both" : "")
          + ". If the data breaks that promise, rows are lost.";
    }
  }

  @Override
  public RewriteDoc doc() {
    return DOC;
  }

  @Override
  public void propose(Relation relation, RuleContext context) {
    for (Match match :
        matches(relation, context.facts(), context.estimates(), context.dependencies())) {
      context.attempt(
          match.equality().span(),
          "The equality on "
              + match.key().name()
              + " is added, so that both tables can stay where they are. It rests on "
              + match.promise(),
          () -> patch(match, relation, context));
    }
  }

  /**
   * The covered joins whose equalities all stand in this ON or WHERE, which can name both tables.
   */
  public static List<Match> matches(
      Relation relation, Facts facts, PricedStatement priced, List<Dependency> dependencies) {
    if (dependencies.isEmpty()
        || !(relation instanceof Relation.Filter
            || (relation instanceof Relation.Join join && join.form() == Relation.Join.Form.ON))) {
      return List.of();
    }
    List<Match> found = new ArrayList<>();
    for (Movement movement : priced.movements()) {
      SharedKey shared = SharedKey.of(movement, facts);
      Expr equality =
          shared == null || shared.declaredIn(dependencies) == null
              ? null
              : writtenEquality(relation, shared);
      if (shared != null && equality != null) {
        Column outer = keyOf(shared.outer(), shared);
        Column inner = keyOf(shared.inner(), shared);
        if (outer != null && inner != null) {
          boolean nullable =
              !isNeverNull(facts, shared.outer(), outer)
                  && !isNeverNull(facts, shared.inner(), inner);
          found.add(new Match(shared, equality, outer, nullable));
        }
      }
    }
    return found;
  }

  private static @Nullable Column keyOf(Relation.Scan scan, SharedKey shared) {
    return scan.columns().stream()
        .filter(column -> column.name().equalsIgnoreCase(shared.key()))
        .findFirst()
        .orElse(null);
  }

  private static @Nullable Expr writtenEquality(Relation relation, SharedKey shared) {
    Map<String, Expr> byColumn = new LinkedHashMap<>();
    for (Expr term : Exprs.conjuncts(Trees.expressions(relation).get(0))) {
      if (term instanceof Expr.Compare compare
          && compare.operator() == Comparison.EQUAL
          && compare.left() instanceof Expr.ColumnRef a
          && compare.right() instanceof Expr.ColumnRef b
          && a.column().name().equals(b.column().name())
          && (links(shared, a.column(), b.column()) || links(shared, b.column(), a.column()))) {
        byColumn.put(a.column().name(), compare);
      }
    }
    return byColumn.keySet().containsAll(shared.columns())
        ? byColumn.values().iterator().next()
        : null;
  }

  private static boolean links(SharedKey shared, Column outer, Column inner) {
    return shared.outer().columns().contains(outer) && shared.inner().columns().contains(inner);
  }

  /** By the promise, a key that is not NULL on one side is not NULL in the rows that it matches. */
  private static boolean isNeverNull(Facts facts, Relation.Scan scan, Column key) {
    return facts.nullability().of(scan, key) == Nullability.NOT_NULL
        || facts.restrictions().proved(scan).stream()
            .anyMatch(term -> NullRejection.rejects(term, column -> column == key));
  }

  /** From outside, the tables in {@code (a JOIN b) AS j} go by the name j alone. */
  private static boolean mayBeHidden(Relation.Scan scan, Relation clause, Facts facts) {
    return facts.blocks().reading(scan) == null
        && clause.inputs().stream().noneMatch(input -> input == scan);
  }

  private static Patch patch(Match match, Relation clause, RuleContext context) {
    SharedKey shared = match.shared();
    Redirects redirects = context.sql().redirects();
    for (Relation.Scan scan : List.of(shared.outer(), shared.inner())) {
      if (!redirects.isPossible(scan)
          || redirects.needsNewAlias(scan)
          || mayBeHidden(scan, clause, context.facts())
          || !scan.reference().columnAliases().isEmpty()) {
        throw new Refusal("the join cannot name the key of both tables");
      }
    }
    Patch keyed =
        context
            .sql()
            .insertAfter(
                match.equality().span(), " AND " + shared.equality(context.facts().dialect()));
    if (!match.nullable()) {
      return keyed;
    }
    for (List<Relation.Scan> sides :
        List.of(List.of(shared.outer(), shared.inner()), List.of(shared.inner(), shared.outer()))) {
      NullKeySplit split =
          new NullKeySplit(
              sides.get(0), Objects.requireNonNull(keyOf(sides.get(0), shared)), sides.get(1));
      if (split.isPossible(context.facts())) {
        return split.patch(match.equality(), keyed, context);
      }
    }
    context.require(
        false,
        "the key can be NULL, and an equality on it would lose those rows. Declare it NOT NULL, or filter out the NULLs");
    return keyed;
  }
}

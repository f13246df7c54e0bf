package dev.sqlwright.facts.pushdown;

import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.facts.condition.Conditions;
import dev.sqlwright.text.Span;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of each scan can matter. A row that fails a scan's condition can be taken out of that
 * scan without changing the statement's result, whatever the other scans hold.
 */
public final class Restrictions {
  private final IdentityHashMap<Relation, List<Expr>> byRelation = new IdentityHashMap<>();
  private final IdentityHashMap<Relation.Join, Relation.Join.Kind> tightened =
      new IdentityHashMap<>();
  private final IdentityHashMap<Span, Obstacle> obstacles = new IdentityHashMap<>();

  private final Set<Span> withheld = Trees.identitySet();

  Restrictions() {}

  /**
   * Terms over the scan's own columns, with NOT pushed to the atoms; none when nothing restricts
   * it. For reports: where the catalog is silent, names and types are read the natural way.
   */
  public List<Expr> of(Relation.Leaf scan) {
    return Conditions.distinct(Conditions.weaken(recorded(scan), Restrictions::trusting));
  }

  private static Expr trusting(Expr expr) {
    return Exprs.mapChildren(Exprs.likely(expr), Restrictions::trusting);
  }

  /** Only what is proved, of a scan, a derived table, or one use of a CTE or view. For rewrites. */
  public List<Expr> proved(Relation relation) {
    return Conditions.distinct(
        Conditions.weaken(recorded(relation), atom -> Conditions.isProved(atom) ? atom : null));
  }

  /** False for what stands in a CTE that nothing uses. */
  public boolean isRead(Relation.Leaf relation) {
    return byRelation.containsKey(relation);
  }

  /** The join's kind once the conditions above it have removed its NULL-extended rows. */
  public Relation.Join.Kind effectiveKind(Relation.Join join) {
    return tightened.getOrDefault(join, join.kind());
  }

  /** What stopped the written atom on some way down, if anything did. */
  public @Nullable Obstacle obstacle(Expr atom) {
    return obstacles.get(atom.span());
  }

  /** Whether it is unproved somewhere because it could make an earlier expression fail. */
  public boolean isWithheld(Expr atom) {
    return withheld.contains(atom.span());
  }

  Expr withhold(Expr atom) {
    withheld.add(atom.span());
    return Conditions.unproved(atom);
  }

  void withholdAll(Relation relation) {
    byRelation.computeIfPresent(
        relation,
        (same, terms) ->
            Conditions.weaken(terms, atom -> Conditions.isProved(atom) ? withhold(atom) : atom));
  }

  private List<Expr> recorded(Relation relation) {
    return byRelation.getOrDefault(relation, List.of());
  }

  void record(Relation relation, List<Expr> condition) {
    List<Expr> earlier = byRelation.get(relation);
    // An alias that is used twice puts its subquery in two places, each with its own context.
    byRelation.put(
        relation,
        earlier == null
            ? condition
            : Conditions.anyOf(List.of(earlier, condition), relation.span()));
  }

  void narrow(Relation.Leaf relation, List<Expr> more) {
    byRelation.put(relation, Conditions.both(recorded(relation), more));
  }

  /** Those for which something is recorded. */
  Set<Relation> relations() {
    return byRelation.keySet();
  }

  void restate(Relation relation, Function<Expr, List<Expr>> ofTerm) {
    byRelation.put(
        relation,
        recorded(relation).stream().flatMap(term -> ofTerm.apply(term).stream()).toList());
  }

  void tighten(Relation.Join join, Relation.Join.Kind kind) {
    if (kind != join.kind()) {
      tightened.put(join, kind);
    }
  }

  /** Notes the obstacle, and gives the null that drops the atom. */
  @Nullable Expr stop(Expr atom, Obstacle obstacle) {
    obstacles.putIfAbsent(atom.span(), obstacle);
    return null;
  }
}

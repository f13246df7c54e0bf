package dev.sqlwright.sql;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.TableReference;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.facts.block.RepeatedSubqueries;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts another table, or a subquery, where a FROM clause names a table, a view or a CTE. */
public final class Redirects {
  private final SqlWriter sql;
  private final RepeatedSubqueries repeated;

  /** Such as {@code eu.trips} and {@code us.trips} in one FROM, which need new aliases. */
  private final Set<Relation> sharingAName = Trees.identitySet();

  /** Those whose bare name a correlated subquery gives to a table of its own. */
  private final Set<Relation> captured = Trees.identitySet();

  private final IdentityHashMap<Relation, String> newAliases = new IdentityHashMap<>();

  private @Nullable Set<Column> readWhole;

  Redirects(SqlWriter sql) {
    this.sql = sql;
    List<Relation> relations = sql.facts().relations();
    repeated = new RepeatedSubqueries(relations);
    Trees.outermostJoins(relations).forEach(this::markClashes);
    Map<String, List<Relation>> qualified = new HashMap<>();
    for (Relation relation : relations) {
      TableReference reference = referenceOf(relation);
      if (reference != null && !reference.qualifiers().isEmpty()) {
        qualified.computeIfAbsent(nameOf(relation), name -> new ArrayList<>()).add(relation);
      }
    }
    for (Relation relation : qualified.isEmpty() ? List.<Relation>of() : relations) {
      for (Expr expr : Trees.expressions(relation)) {
        Exprs.walk(expr, node -> markCaptured(node, qualified));
      }
    }
  }

  /** Null for anything but a scan, or a use of a CTE or view. */
  public static @Nullable TableReference referenceOf(Relation relation) {
    if (relation instanceof Relation.Scan scan) {
      return scan.reference();
    }
    return relation instanceof Relation.Use use ? use.reference() : null;
  }

  private String nameOf(Relation relation) {
    TableReference reference = referenceOf(relation);
    String name =
        reference != null
            ? reference.exposedName()
            : relation instanceof Relation.Derived derived ? derived.alias() : null;
    return name == null ? "" : sql.facts().dialect().fold(name, true);
  }

  private void markClashes(Relation.Join tree) {
    Map<String, Relation> seen = new HashMap<>();
    for (Relation relation : Trees.joinedItems(tree)) {
      Relation other = referenceOf(relation) == null ? null : seen.put(nameOf(relation), relation);
      if (other != null) {
        sharingAName.add(other);
        sharingAName.add(relation);
      }
    }
  }

  private void markCaptured(Expr expr, Map<String, List<Relation>> qualified) {
    if (expr instanceof Expr.Subquery subquery && !subquery.outerColumns().isEmpty()) {
      for (Relation inner : Trees.beneath(subquery.query().root())) {
        for (Relation outer : qualified.getOrDefault(nameOf(inner), List.of())) {
          if (!Collections.disjoint(outer.columns(), subquery.outerColumns())) {
            captured.add(outer);
          }
        }
      }
    }
  }

  /** Whether every name means the same once something else stands in its place. */
  public boolean isPossible(Relation relation) {
    Block block = sql.facts().blocks().reading(relation);
    TableReference reference = referenceOf(relation);
    return reference != null
        && reference.plain()
        && !captured.contains(relation)
        && !isViewReadWhole(relation)
        && !repeated.hold(reference.span())
        && (block == null || !block.isShortForm());
  }

  /** The row of a view has the view's type, and that of a subquery has none. */
  private boolean isViewReadWhole(Relation relation) {
    if (!(relation instanceof Relation.Use use) || use.definition().view() == null) {
      return false;
    }
    if (readWhole == null) {
      readWhole =
          Exprs.all(Expr.Call.class, sql.facts().expressions()).stream()
              .filter(Expr.Call::isWholeRow)
              .flatMap(row -> Exprs.columns(row).stream())
              .collect(Collectors.toSet());
    }
    return !Collections.disjoint(readWhole, use.columns());
  }

  /** Whether it shares its name with another table in its FROM. */
  public boolean needsNewAlias(Relation relation) {
    return sharingAName.contains(relation);
  }

  /** The name by which the query then knows it, as SQL. */
  String alias(Relation relation) {
    TableReference reference = Objects.requireNonNull(referenceOf(relation));
    return reference.alias() == null && sharingAName.contains(relation)
        ? newAliases.computeIfAbsent(relation, key -> sql.freshName(reference.written().toString()))
        : sql.name(reference.exposedName());
  }

  /** Reads {@code table} in its place, which has the same columns under the same names. */
  public Patch to(Relation relation, String table) {
    TableReference reference = Objects.requireNonNull(referenceOf(relation));
    String alias = alias(relation);
    boolean named = reference.alias() != null || alias.equals(table);
    return to(relation, reference.span(), named ? table : table + " AS " + alias);
  }

  /** Writes {@code item}, which has the {@link #alias}, over the part of FROM at {@code span}. */
  Patch to(Relation relation, Span span, String item) {
    if (!isPossible(relation)) {
      throw new Refusal("the way that the query names or reads it would not carry over");
    }
    List<Edit> edits = new ArrayList<>(List.of(sql.edit(span, item)));
    for (Span qualifier :
        new LinkedHashSet<>(Objects.requireNonNull(referenceOf(relation)).qualifiers())) {
      edits.add(new Edit(qualifier, alias(relation)));
    }
    return new Patch(edits);
  }
}

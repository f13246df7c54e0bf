package dev.sqlwright.decompose.analysis;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.bound.Write;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.facts.block.ColumnEquality;
import dev.sqlwright.facts.block.NestedDataLimits;
import dev.sqlwright.facts.condition.Conditions;
import dev.sqlwright.rewrite.Draft;
import dev.sqlwright.sql.Redirects;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The scans of a statement and its uses of CTEs, and which of them a stage can replace. */
public final class StageableInputs {
  /** They tell where a row is stored. A copy is stored elsewhere, and no table can define them. */
  private static final Set<String> SYSTEM_COLUMNS =
      Set.of("ctid", "oid", "tableoid", "xmin", "xmax", "cmin", "cmax", "insertxid", "deletexid");

  private final Draft draft;
  private final Facts facts;
  private final Redirects redirects;
  private final List<Relation.Scan> scans = new ArrayList<>();
  private final IdentityHashMap<Definition, List<Relation.Use>> uses = new IdentityHashMap<>();
  private final Set<Relation> readAgain = Trees.identitySet();
  private final Set<Relation> irreplaceable = Trees.identitySet();
  private final Set<Relation> readInFull = Trees.identitySet();
  private final Set<Column> lookedUp = new HashSet<>();

  StageableInputs(Draft draft, ColumnPruning pruning, Redirects redirects) {
    this.draft = draft;
    this.facts = draft.facts();
    this.redirects = redirects;
    for (Relation relation : facts.relations()) {
      if (pruning.isEvaluated(relation) && relation instanceof Relation.Scan scan) {
        scans.add(scan);
        if (pruning.columns(scan).stream().anyMatch(column -> !canBeCopied(column, scan))) {
          irreplaceable.add(scan);
        }
      } else if (pruning.isEvaluated(relation) && relation instanceof Relation.Use use) {
        uses.computeIfAbsent(use.definition(), definition -> new ArrayList<>()).add(use);
      }
      List<Expr> expressions = Trees.expressions(relation);
      findUngroupedReads(relation, expressions);
      expressions.forEach(this::inspect);
      subplans(relation, expressions).forEach(this::findLookUps);
    }
    findRepeatedReads();
    facts.statement().roots().forEach(this::findFullReads);
    facts.statement().writtenExpressions().forEach(this::inspect);
    facts.statement().writes().forEach(this::keepTarget);
  }

  private void inspect(Expr expr) {
    Exprs.walk(expr, this::findWholeRow);
  }

  /** Redshift can take the target's name in FROM for the target itself, and not a second scan. */
  private void keepTarget(Write write) {
    Relation.Scan target = write.targetScan();
    if (target == null) {
      return;
    }
    irreplaceable.add(target);
    for (Block block : facts.statement().blocks()) {
      if (block.kind() != Block.Kind.SELECT) {
        for (Block.Input input : block.inputs()) {
          if (input.relation() instanceof Relation.Scan scan
              && scan.table().name().equals(target.table().name())) {
            irreplaceable.add(scan);
          }
        }
      }
    }
  }

  static boolean isSystemColumn(Column column) {
    return SYSTEM_COLUMNS.contains(column.name().toLowerCase(Locale.ROOT));
  }

  /** Redshift cannot store the struct or the array of an external table. */
  private static boolean canBeCopied(Column column, Relation.Scan scan) {

    return !isSystemColumn(column)
        && !(column.name().startsWith("$") && scan.table().column(column.name()) == null)
        && !NestedDataLimits.isNested(column, scan);
  }

  /** PostgreSQL lets GROUP BY of a primary key stand for the other columns. A stage has no key. */
  private void findUngroupedReads(Relation relation, List<Expr> expressions) {
    Relation.Aggregate aggregate = Trees.aggregateBeneath(relation);
    if (aggregate != null) {
      Set<Column> ungrouped = new HashSet<>();
      expressions.forEach(expr -> Exprs.addColumns(expr, ungrouped));
      ungrouped.retainAll(new HashSet<>(aggregate.input().columns()));
      ungrouped.forEach(this::keepProducer);
    }
  }

  /** In {@code total(t)}, the value has the row type of the table, and a stage has another. */
  private void findWholeRow(Expr node) {
    if (node instanceof Expr.Call row && row.isWholeRow()) {
      Exprs.columns(row).forEach(this::keepProducer);
    }
  }

  private void findFullReads(Relation relation) {
    boolean mayStop =
        (relation instanceof Relation.Limit limit
                && !(limit.input() instanceof Relation.Sort)
                && !Trees.readsAllRowsFirst(limit.input()))
            || (relation instanceof Relation.Derived lateral && !lateral.outerColumns().isEmpty());
    if (!mayStop && readInFull.add(relation)) {
      relation.inputs().forEach(this::findFullReads);
      if (relation instanceof Relation.Use use) {
        findFullReads(use.definition().body().root());
      }
    }
  }

  private void keepProducer(Column column) {
    Relation producer = facts.origins().producer(column);
    if (producer != null) {
      irreplaceable.add(producer);
    }
  }

  /**
   * The correlated subqueries that cannot become joins, as an EXISTS that stands by itself does.
   */
  private static List<Expr.Subquery> subplans(Relation relation, List<Expr> expressions) {
    List<Expr.Subquery> subqueries = new ArrayList<>(Exprs.subqueries(expressions));
    subqueries.removeIf(subquery -> subquery.outerColumns().isEmpty());
    if (!subqueries.isEmpty() && relation instanceof Relation.Filter filter) {
      for (Expr term : Exprs.conjuncts(filter.condition())) {
        Expr test = term instanceof Expr.Not not ? not.operand() : term;
        subqueries.removeIf(
            subquery -> subquery == test && subquery.kind() == Expr.Subquery.Kind.EXISTS);
      }
    }
    return subqueries;
  }

  private void findLookUps(Expr.Subquery subquery) {
    for (Relation.Filter filter :
        Trees.only(Relation.Filter.class, Trees.beneath(subquery.query().root()))) {
      for (Expr term : Conditions.of(filter.condition())) {
        ColumnEquality equality = ColumnEquality.of(term);
        if (equality != null && Conditions.isProved(term)) {
          boolean leftIsOuter = subquery.outerColumns().contains(equality.left());
          if (leftIsOuter != subquery.outerColumns().contains(equality.right())) {
            lookedUp.add(leftIsOuter ? equality.right() : equality.left());
          }
        }
      }
    }
  }

  private void findRepeatedReads() {
    List<Definition> definitions = facts.statement().definitions();
    for (int i = definitions.size() - 1; i >= 0; i--) {
      List<Relation.Use> users = uses(definitions.get(i));
      if (users.size() > 1 || (users.size() == 1 && readAgain.contains(users.get(0)))) {
        readAgain.addAll(Trees.beneath(definitions.get(i).body().root()));
      }
    }
  }

  /** The scans that the result depends on, in the order written, those inside views too. */
  public List<Relation.Scan> scans() {
    return scans;
  }

  public List<Relation.Use> uses(Definition definition) {
    return uses.getOrDefault(definition, List.of());
  }

  /** Whether it stands in the statement's own text, and not in a view that is read as it is. */
  public boolean isOwn(Span span) {
    return span.source() == draft.text().source();
  }

  /** Whether it stands in a CTE or view that is used more than once. */
  public boolean isReadAgain(Relation relation) {
    return readAgain.contains(relation);
  }

  /** False inside a subquery, which may never run, and beneath a LIMIT that can stop it early. */
  boolean isReadInFull(Relation.Use use) {
    return readInFull.contains(use);
  }

  /** Whether the match reads its table by itself, and not through one of the query's scans. */
  public boolean isExtraRead(Expr.KeyIn match) {
    return facts.origins().producer(match.sourceColumns().get(0)) != match.source();
  }

  /** Whether a copy can be put in its place without changing what anything means. */
  public boolean isReplaceable(Relation relation) {
    return isOwn(relation.span())
        && !irreplaceable.contains(relation)
        && redirects.isPossible(relation);
  }

  /** Whether a subquery that may run once for each outer row finds its rows by this column. */
  public boolean isLookedUp(Column column) {
    return lookedUp.contains(column);
  }

  public Redirects redirects() {
    return redirects;
  }
}

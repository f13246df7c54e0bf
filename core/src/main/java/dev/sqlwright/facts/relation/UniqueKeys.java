package dev.sqlwright.facts.relation;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.facts.expression.Interchangeable;
import dev.sqlwright.facts.expression.Literals;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What one row stands for: sets of columns on which no two rows agree, with NULL equal to NULL.
 *
 * <p>The query's own text proves a key, and for a rewrite so do the {@link DeclaredKeys}.
 */
public final class UniqueKeys {
  // Joins multiply keys and lengthen them. Forgetting a key is always sound.
  private static final int MAX_KEYS = 6;
  private static final int MAX_COMBINED_SIZE = 32;
  private static final List<Set<Column>> ONE_ROW = List.of(Set.of());

  private final IdentityHashMap<Relation, List<Set<Column>>> known = new IdentityHashMap<>();
  private final Set<Column> rowNumbers = new HashSet<>();
  private final Prover prover = new Prover();
  private final DeclaredKeys declared;
  private final boolean followsAssumedNames;

  /** For reports: it follows {@link Expr.Assumed} names, so no rewrite may rest on it. */
  public UniqueKeys() {
    declared = DeclaredKeys.NONE;
    followsAssumedNames = true;
  }

  public UniqueKeys(DeclaredKeys declared) {
    this.declared = declared;
    followsAssumedNames = false;
  }

  private Expr meant(Expr expr) {
    return followsAssumedNames ? Exprs.likely(expr) : expr;
  }

  /**
   * The proved keys, shortest first. The empty key means at most one row; no key means unknown.
   * Inside a correlated subquery they hold for each outer row.
   */
  public List<Set<Column>> of(Relation relation) {
    List<Set<Column>> keys = known.get(relation);
    if (keys == null) {
      keys = minimal(relation.accept(prover));
      known.put(relation, keys);
    }
    return keys;
  }

  public boolean atMostOneRow(Relation relation) {
    return isUniqueOn(relation, Set.of());
  }

  /** Whether no two rows can agree on all of {@code columns}. False means unknown. */
  public boolean isUniqueOn(Relation relation, Collection<Column> columns) {
    for (Set<Column> key : of(relation)) {
      if (columns.containsAll(key)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the join is proved to find at most one right row for each left row. */
  public boolean matchesAtMostOne(Relation.Join join) {
    return matchesAtMostOne(join.right(), Exprs.conjuncts(join.condition()));
  }

  /**
   * Whether at most one row of the side can pass the terms, for each row of what it is joined to.
   */
  public boolean matchesAtMostOne(Relation side, List<Expr> terms) {
    return !of(side).isEmpty()
        && isUniqueOn(side, pinned(terms, new HashSet<>(side.columns())::contains));
  }

  /** Whether the column is an unchanged ROW_NUMBER. Ask {@link #of} for its relation first. */
  public boolean isRowNumber(Column column) {
    return rowNumbers.contains(column);
  }

  private final class Prover implements Relation.Visitor<List<Set<Column>>> {
    @Override
    public List<Set<Column>> scan(Relation.Scan scan) {
      return declared.of(scan);
    }

    @Override
    public List<Set<Column>> use(Relation.Use use) {
      List<Set<Column>> keys = of(use.definition().body().root());
      Map<Column, Column> copies = new HashMap<>();
      for (Relation.Renamed output : use.outputs()) {
        addCopy(output.source(), output.column(), copies);
      }
      return renamed(keys, copies);
    }

    @Override
    public List<Set<Column>> workingTable(Relation.WorkingTable table) {
      return List.of();
    }

    @Override
    public List<Set<Column>> derived(Relation.Derived derived) {
      return of(derived.input());
    }

    @Override
    public List<Set<Column>> values(Relation.Values values) {
      return RowCount.of(values).isAtMostOne() ? ONE_ROW : List.of();
    }

    @Override
    public List<Set<Column>> generate(Relation.Generate generate) {
      return List.of();
    }

    @Override
    public List<Set<Column>> reshape(Relation.Reshape reshape) {
      return reshape.operation() == Relation.Reshape.Operation.PIVOT
          ? List.of(new LinkedHashSet<>(reshape.kept()))
          : List.of();
    }

    @Override
    public List<Set<Column>> join(Relation.Join join) {
      return joined(join, Exprs.conjuncts(join.condition()));
    }

    @Override
    public List<Set<Column>> filter(Relation.Filter filter) {
      List<Expr> terms = Exprs.conjuncts(filter.condition());
      List<Set<Column>> keys = new ArrayList<>(of(filter.input()));
      if (filter.input() instanceof Relation.Join join && join.kind() == Relation.Join.Kind.INNER) {
        // In "FROM a, b WHERE a.id = b.id" the WHERE does the work of an ON.
        terms.addAll(Exprs.conjuncts(join.condition()));
        keys.addAll(joined(join, terms));
      }
      if (keys.isEmpty()) {
        return keys;
      }
      Set<Column> fixed = pinned(terms, new HashSet<>(filter.columns())::contains);
      List<Set<Column>> shorter = new ArrayList<>();
      for (Set<Column> key : keys) {
        Set<Column> rest = new LinkedHashSet<>(key);
        rest.removeAll(fixed);
        shorter.add(rest);
      }
      return shorter;
    }

    @Override
    public List<Set<Column>> aggregate(Relation.Aggregate aggregate) {
      // A subtotal's NULL cannot be told from a NULL in the data.
      if (!aggregate.sets().isEmpty()) {
        return List.of();
      }
      List<Set<Column>> inputKeys = of(aggregate.input());
      Set<Column> grouped = new LinkedHashSet<>();
      for (Relation.Computed key : aggregate.keys()) {
        if (!(key.value() instanceof Expr.Literal)) {
          grouped.add(key.column());
        }
      }
      List<Set<Column>> keys = renamed(inputKeys, copies(aggregate.keys()));
      keys.add(0, grouped);
      return keys;
    }

    @Override
    public List<Set<Column>> window(Relation.Window window) {
      List<Set<Column>> keys = new ArrayList<>(of(window.input()));
      for (Relation.Window.Call call : window.calls()) {
        // RANK gives ties the same number, so it proves nothing.
        if (call.is(Builtin.ROW_NUMBER)) {
          rowNumbers.add(call.column());
          for (Set<Column> key : keyOf(call.partitionBy())) {
            key.add(call.column());
            keys.add(key);
          }
        }
      }
      return keys;
    }

    @Override
    public List<Set<Column>> project(Relation.Project project) {
      List<Set<Column>> keys = of(project.input());
      if (project.mayReturnSets()) {
        return List.of();
      }
      Map<Column, Column> copies = copies(project.outputs());
      if (!project.list().mentioned().isEmpty()) {
        // "* EXCEPT (id)" is no longer the star that DISTINCT * made unique.
        copies.keySet().removeIf(Column::isRest);
      }
      return renamed(keys, copies);
    }

    @Override
    public List<Set<Column>> distinct(Relation.Distinct distinct) {
      List<Set<Column>> keys = new ArrayList<>(of(distinct.input()));
      if (distinct.on().isEmpty()) {
        keys.add(new LinkedHashSet<>(distinct.columns()));
      } else if (!(distinct.input() instanceof Relation.Project project
          && project.mayReturnSets())) {
        // PostgreSQL may expand a set-returning item after DISTINCT ON has picked its rows.
        keys.addAll(keyOf(distinct.on()));
      }
      return keys;
    }

    @Override
    public List<Set<Column>> sort(Relation.Sort sort) {
      return of(sort.input());
    }

    @Override
    public List<Set<Column>> limit(Relation.Limit limit) {
      List<Set<Column>> keys = of(limit.input());
      return RowCount.of(limit).isAtMostOne() ? ONE_ROW : keys;
    }

    @Override
    public List<Set<Column>> setOperation(Relation.SetOperation operation) {
      return operation.all() ? List.of() : List.of(new LinkedHashSet<>(operation.columns()));
    }
  }

  private List<Set<Column>> joined(Relation.Join join, List<Expr> terms) {
    Relation.Join.Kind kind = join.kind();
    List<Set<Column>> leftKeys = of(join.left());
    List<Set<Column>> rightKeys = of(join.right());
    if (kind == Relation.Join.Kind.SEMI || kind == Relation.Join.Kind.ANTI) {
      return leftKeys;
    }
    // A FULL JOIN can return two all-NULL keys, one from each side's unmatched row.
    if (kind == Relation.Join.Kind.FULL || leftKeys.isEmpty() || rightKeys.isEmpty()) {
      return List.of();
    }
    Set<Column> right = new HashSet<>(join.right().columns());
    List<Set<Column>> keys = new ArrayList<>();
    if (kind != Relation.Join.Kind.RIGHT
        && isUniqueOn(join.right(), pinned(terms, right::contains))) {
      keys.addAll(leftKeys);
    }
    // A lateral subquery's keys hold for each left row, not across them.
    if (kind != Relation.Join.Kind.LEFT
        && !isLateral(join.right())
        && isUniqueOn(join.left(), pinned(terms, column -> !right.contains(column)))) {
      keys.addAll(rightKeys);
    }
    for (Set<Column> leftKey : leftKeys) {
      for (Set<Column> rightKey : rightKeys) {
        if (leftKey.size() + rightKey.size() <= MAX_COMBINED_SIZE) {
          Set<Column> both = new LinkedHashSet<>(leftKey);
          both.addAll(rightKey);
          keys.add(both);
        }
      }
    }
    return keys;
  }

  /** Whether an item of FROM may be computed anew for each row to its left. */
  static boolean isLateral(Relation item) {
    if (item instanceof Relation.Derived derived) {
      return !derived.outerColumns().isEmpty();
    }
    return item instanceof Relation.Values
        || item instanceof Relation.Generate
        || item.inputs().stream().anyMatch(UniqueKeys::isLateral);
  }

  /** The columns of one side that the terms equate with values from outside that side. */
  private Set<Column> pinned(List<Expr> terms, Predicate<Column> side) {
    Set<Column> pinned = new HashSet<>();
    for (Expr term : terms) {
      if (term instanceof Expr.Compare compare) {
        pin(compare.left(), compare.operator(), compare.right(), side, pinned);
        pin(compare.right(), compare.operator().mirrored(), compare.left(), side, pinned);
      } else if (term instanceof Expr.InList in && !in.negated() && in.items().size() == 1) {
        pin(in.value(), Comparison.EQUAL, in.items().get(0), side, pinned);
      }
    }
    return pinned;
  }

  private void pin(
      Expr subject, Comparison operator, Expr value, Predicate<Column> side, Set<Column> pinned) {
    Column column = Exprs.asColumn(meant(subject));
    if (column == null || !side.test(column)) {
      return;
    }
    boolean single =
        switch (operator) {
          case EQUAL, NOT_DISTINCT -> isOutside(value, side) && keepsApart(column.type(), value);
          case LESS_OR_EQUAL -> isRowNumber(column) && isNumber(value, "1");
          case LESS -> isRowNumber(column) && isNumber(value, "2");
          default -> false;
        };
    if (single) {
      pinned.add(column);
    }
  }

  private static boolean isOutside(Expr value, Predicate<Column> side) {
    return Exprs.columns(value).stream().noneMatch(side) && !Exprs.any(value, UniqueKeys::varies);
  }

  /**
   * Whether two keys cannot both equal the value. The texts '1' and '01' equal the number 1, 'a'
   * and 'A' a case-insensitive 'a', and two large BIGINTs one float.
   */
  private boolean keepsApart(SqlType key, Expr value) {
    SqlType other = value.type();
    if (key.kind() == SqlType.Kind.UNKNOWN || other.kind() == SqlType.Kind.UNKNOWN) {
      // A bare string or a parameter takes the key's type.
      return followsAssumedNames || value instanceof Expr.Parameter || Literals.text(value) != null;
    } else if (followsAssumedNames) {
      return !key.isText() || other.isText();
    }
    return Interchangeable.comparesAlike(key, other)
        || (key.kind() == SqlType.Kind.DOUBLE && other.isNumber())
        || (key.kind() == SqlType.Kind.CHAR
            && other.isText()
            && key.collation().agreesWith(other.collation()));
  }

  private static boolean varies(Expr expr) {
    return expr instanceof Expr.Call call
        ? call.traits().mayBeVolatile()
        : expr instanceof Expr.Unresolved;
  }

  private static boolean isNumber(Expr expr, String digits) {
    return expr instanceof Expr.Literal literal
        && literal.kind() == Expr.Literal.Kind.NUMBER
        && literal.value().equals(digits);
  }

  /** The one key that these expressions form, or none unless each is a column or a constant. */
  private List<Set<Column>> keyOf(List<Expr> expressions) {
    Set<Column> key = new LinkedHashSet<>();
    for (Expr expr : expressions) {
      Column column = Exprs.asColumn(meant(expr));
      if (column != null) {
        key.add(column);
      } else if (!(expr instanceof Expr.Literal)) {
        return List.of();
      }
    }
    return List.of(key);
  }

  private Map<Column, Column> copies(List<Relation.Computed> outputs) {
    Map<Column, Column> copies = new HashMap<>();
    for (Relation.Computed output : outputs) {
      Column source = Exprs.asColumn(meant(output.value()));
      if (source != null) {
        addCopy(source, output.column(), copies);
      }
    }
    return copies;
  }

  private void addCopy(Column source, Column copy, Map<Column, Column> copies) {
    copies.putIfAbsent(source, copy);
    if (rowNumbers.contains(source)) {
      rowNumbers.add(copy);
    }
  }

  private static List<Set<Column>> renamed(List<Set<Column>> keys, Map<Column, Column> copies) {
    List<Set<Column>> renamed = new ArrayList<>();
    for (Set<Column> key : keys) {
      if (copies.keySet().containsAll(key)) {
        Set<Column> copy = new LinkedHashSet<>();
        key.forEach(column -> copy.add(copies.get(column)));
        renamed.add(copy);
      }
    }
    return renamed;
  }

  private static List<Set<Column>> minimal(List<Set<Column>> keys) {
    if (keys.size() < 2) {
      return keys;
    }
    List<Set<Column>> bySize = new ArrayList<>(keys);
    bySize.sort((first, second) -> first.size() - second.size());
    List<Set<Column>> kept = new ArrayList<>();
    for (Set<Column> key : bySize) {
      if (kept.size() < MAX_KEYS && kept.stream().noneMatch(key::containsAll)) {
        kept.add(key);
      }
    }
    return kept;
  }
}

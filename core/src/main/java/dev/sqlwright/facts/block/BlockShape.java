package dev.sqlwright.facts.block;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.facts.condition.NullRejection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A block as inputs and terms: inner inputs in any order, each outer input after those that its ON
 * reads, and the conjuncts of WHERE and of every ON in one list.
 */
public final class BlockShape {
  /** Past this, a rule that tries each input would take longer than it could be worth. */
  private static final int MOST_INPUTS = 64;

  /** One conjunct. */
  public static final class Term {
    private final Expr expr;
    private final Set<Block.Input> inputs;
    private Block.@Nullable Input outerJoin;

    private Term(Expr expr, Set<Block.Input> inputs, Block.@Nullable Input outerJoin) {
      this.expr = expr;
      this.inputs = inputs;
      this.outerJoin = outerJoin;
    }

    public Expr expr() {
      return expr;
    }

    /** Those of the block that it reads. */
    public Set<Block.Input> inputs() {
      return inputs;
    }

    /** The outer input whose ON holds it; null when it filters the joined rows. */
    public Block.@Nullable Input outerJoin() {
      return outerJoin;
    }
  }

  private final Block block;
  private final List<Block.Input> inputs;
  private final Set<Block.Input> outer = new HashSet<>();
  private final List<Term> terms = new ArrayList<>();
  private final Map<Column, Block.Input> owners = new HashMap<>();
  private final Map<Column, String> names = new HashMap<>();

  private BlockShape(Block block) {
    this.block = block;
    inputs = new ArrayList<>(block.inputs());
    for (Block.Input input : inputs) {
      List<Column> columns = input.columns();
      for (int i = 0; i < columns.size(); i++) {
        owners.put(columns.get(i), input);
        names.put(columns.get(i), input.columnName(i));
      }
    }
  }

  /** Null unless each name is proved and each join is an inner or a one-sided outer join. */
  static @Nullable BlockShape of(Block block) {
    if (!block.regular()
        || block.isShortForm()
        || block.inputs().size() > MOST_INPUTS
        || bindsSubqueryTwice(block)) {
      return null;
    }
    BlockShape shape = new BlockShape(block);
    if (!shape.readJoins() || !shape.hasProvedNames()) {
      return null;
    }
    shape.findInnerJoins();
    return shape;
  }

  /**
   * The argument of GROUPING must stay the twin of its key, and the sort key of a DISTINCT
   * aggregate of its argument, but a subquery is bound anew there.
   */
  private static boolean bindsSubqueryTwice(Block block) {
    Relation.Aggregate aggregate = block.aggregate();
    return aggregate != null
        && (RepeatedSubqueries.sortsDistinctQuery(aggregate)
            || aggregate.calls().stream()
                .filter(call -> call.is(Builtin.GROUPING, Builtin.GROUPING_ID))
                .flatMap(call -> call.arguments().stream())
                .anyMatch(Exprs::hasSubquery));
  }

  private boolean readJoins() {
    // Of eu.trips and us.trips, neither can be named by the table alone.
    Set<@Nullable String> qualifiers = new HashSet<>();
    for (int i = 0; i < inputs.size(); i++) {
      Block.Input input = block.inputs().get(i);
      Relation.Join join = input.join();
      if (!standsAlone(input)
          || !qualifiers.add(input.name())
          || (join != null && !isPlain(join))) {
        return false;
      }
      Block.Input optional = null;
      if (join != null && join.kind() == Relation.Join.Kind.LEFT) {
        optional = input;
      } else if (join != null
          && join.kind() == Relation.Join.Kind.RIGHT
          && i == 1
          && (block.kind() == Block.Kind.SELECT || block.kind() == Block.Kind.MERGE)) {
        optional = inputs.get(0);
        Collections.swap(inputs, 0, 1);
      } else if (join != null && join.kind() != Relation.Join.Kind.INNER) {
        return false;
      }
      if (optional != null) {
        outer.add(optional);
      }
      addTerms(join == null ? null : join.condition(), optional);
    }
    addTerms(block.where() == null ? null : block.where().condition(), null);
    return true;
  }

  private boolean standsAlone(Block.Input input) {
    Relation relation = input.relation();
    if (relation instanceof Relation.Derived derived) {
      return Collections.disjoint(owners.keySet(), derived.outerColumns())
          && !(derived.lateral() && hasGuessedName(derived.query()))
          && (input.name() != null || inputs.size() == 1);
    } else if (relation instanceof Relation.Generate generate) {
      return input.name() != null
          && generate.arguments().stream().allMatch(argument -> Exprs.columns(argument).isEmpty());
    }
    return input.name() != null;
  }

  /** The merged column of USING takes a type from both sides, so they must have one type. */
  private static boolean isPlain(Relation.Join join) {
    if (join.form() != Relation.Join.Form.USING && join.form() != Relation.Join.Form.NATURAL) {
      return !join.opaque();
    }
    return !join.opaque()
        && Exprs.conjuncts(join.condition()).stream()
            .allMatch(
                term ->
                    term instanceof Expr.Compare key
                        && key.left().type().kind() == key.right().type().kind()
                        && key.left().type().scale() == key.right().type().scale());
  }

  private void addTerms(@Nullable Expr condition, Block.@Nullable Input outerJoin) {
    for (Expr conjunct : Exprs.conjuncts(condition)) {
      terms.add(new Term(conjunct, inputsOf(conjunct), outerJoin));
    }
  }

  private boolean hasProvedNames() {
    for (Term term : terms) {
      if (isGuessed(term.expr)) {
        return false;
      }
    }
    boolean grouped = block.aggregate() != null;
    for (Relation at = block.root(); at != block.rows(); at = ((Relation.Unary) at).input()) {
      grouped &= !(at instanceof Relation.Aggregate);
      for (Expr expr : Trees.expressions(at)) {
        // An ungrouped column rests on a primary key, or stands in an aggregate that we do not
        // know.
        if (isGuessed(expr) || (grouped && !inputsOf(expr).isEmpty())) {
          return false;
        }
      }
    }
    return true;
  }

  /** Such a name may belong to an enclosing block. */
  static boolean hasGuessedName(Query query) {
    for (Relation inside : Trees.beneath(query.root())) {
      for (Expr own : Trees.expressions(inside)) {
        if (Exprs.any(own, BlockShape::isGuessedName)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isGuessed(Expr expr) {
    if (expr instanceof Expr.Subquery subquery && hasGuessedName(subquery.query())) {
      return true;
    }
    for (Expr child : Exprs.children(expr)) {
      if (isGuessed(child)) {
        return true;
      }
    }
    return isGuessedName(expr);
  }

  /** Whether it is a name whose meaning the catalog does not prove. */
  public static boolean isGuessedName(Expr node) {
    return node instanceof Expr.Assumed || node instanceof Expr.Unresolved;
  }

  /** An outer join whose NULL-extended rows a filter drops is an inner join. */
  private void findInnerJoins() {
    for (int i = inputs.size() - 1; i > 0; i--) {
      Block.Input input = inputs.get(i);
      if (outer.contains(input)
          && terms.stream()
              .anyMatch(
                  term ->
                      term.outerJoin == null
                          && NullRejection.rejects(
                              term.expr, column -> owners.get(column) == input))) {
        outer.remove(input);
        for (Term term : terms) {
          term.outerJoin = term.outerJoin == input ? null : term.outerJoin;
        }
      }
    }
  }

  public Block block() {
    return block;
  }

  public List<Block.Input> inputs() {
    return inputs;
  }

  public List<Term> terms() {
    return terms;
  }

  public boolean isOuter(Block.Input input) {
    return outer.contains(input);
  }

  /** Null for a column of an enclosing query, or one that the block computes. */
  public Block.@Nullable Input owner(Column column) {
    return owners.get(column);
  }

  /** The name under which its input offers the column. */
  public String nameOf(Column column) {
    return names.getOrDefault(column, column.name());
  }

  public Set<Block.Input> inputsOf(Expr expr) {
    Set<Block.Input> read = new LinkedHashSet<>();
    for (Column column : Exprs.columns(expr)) {
      Block.Input owner = owners.get(column);
      if (owner != null) {
        read.add(owner);
      }
    }
    return read;
  }

  /** Whether every column of the expression belongs to these inputs. True of a constant. */
  public boolean readsOnly(Expr expr, Collection<Block.Input> some) {
    for (Column column : Exprs.columns(expr)) {
      Block.Input owner = owners.get(column);
      if (owner == null || !some.contains(owner)) {
        return false;
      }
    }
    return true;
  }

  /** The terms that decide which rows of the input join: its ON, or the filters that read it. */
  public List<Term> termsOf(Block.Input input) {
    List<Term> found = new ArrayList<>();
    for (Term term : terms) {
      if (isOuter(input)
          ? term.outerJoin == input
          : term.outerJoin == null && term.inputs.contains(input)) {
        found.add(term);
      }
    }
    return found;
  }

  /**
   * Whether these inputs can be joined first, by themselves: one input, or inner inputs with any
   * outer ones that hang on them alone.
   */
  public boolean canJoinFirst(Set<Block.Input> some) {
    for (Term term : some.size() == 1 ? List.<Term>of() : terms) {
      if (term.outerJoin != null && some.contains(term.outerJoin) && !readsOnly(term.expr, some)) {
        return false;
      }
    }
    return some.size() == 1 || !outer.containsAll(some);
  }

  /** The terms that apply when these inputs are {@linkplain #canJoinFirst joined first}. */
  public List<Term> termsWithin(Set<Block.Input> some) {
    List<Term> found = new ArrayList<>();
    boolean optional = outer.containsAll(some);
    for (Term term : terms) {
      boolean applies =
          term.outerJoin == null
              ? !optional && !term.inputs.isEmpty()
              : some.contains(term.outerJoin);
      if (applies && readsOnly(term.expr, some)) {
        found.add(term);
      }
    }
    return found;
  }

  /** The input, and all that the terms which pass {@code followed} tie to it. */
  public Set<Block.Input> connected(Block.Input start, Predicate<Term> followed) {
    Set<Block.Input> reached = new LinkedHashSet<>(List.of(start));
    for (boolean grew = true; grew; ) {
      grew = false;
      for (Term term : terms) {
        grew |=
            !Collections.disjoint(reached, term.inputs)
                && followed.test(term)
                && reached.addAll(term.inputs);
      }
    }
    return reached;
  }

  /** Whether it reads a column of an enclosing query. */
  public boolean isCorrelated() {
    return !outerColumns().isEmpty();
  }

  /** The columns of enclosing queries that it reads. */
  public Set<Column> outerColumns() {
    Set<Column> read = new LinkedHashSet<>();
    Set<Column> made = new HashSet<>(owners.keySet());
    for (Term term : terms) {
      Exprs.addColumns(term.expr, read);
    }
    for (Relation at = block.root(); at != block.rows(); at = ((Relation.Unary) at).input()) {
      made.addAll(at.columns());
      for (Expr expr : Trees.expressions(at)) {
        Exprs.addColumns(expr, read);
      }
    }
    for (Block.Input input : inputs) {
      if (input.relation() instanceof Relation.Derived derived) {
        read.addAll(derived.outerColumns());
      }
    }
    read.removeAll(made);
    return read;
  }

  /** The expressions above FROM and WHERE, for the outputs that pass {@code wanted}. */
  public List<Expr> expressionsAbove(Predicate<Column> wanted) {
    List<Expr> all = new ArrayList<>();
    for (Relation at = block.root(); at != block.rows(); at = ((Relation.Unary) at).input()) {
      if (!(at instanceof Relation.Project project)) {
        all.addAll(Trees.expressions(at));
        continue;
      }
      boolean each =
          !project.list().positions().isEmpty() || block.sort() != null || block.distinct() != null;
      for (Relation.Computed output : project.outputs()) {
        if (each || wanted.test(output.column())) {
          all.add(output.value());
        }
      }
    }
    return all;
  }

  /** The columns of these inputs that {@code above}, or a term that is not {@code done}, reads. */
  public Set<Column> columnsNeeded(Set<Block.Input> some, Collection<Term> done, List<Expr> above) {
    Set<Column> read = new LinkedHashSet<>();
    for (Term term : terms) {
      if (!done.contains(term)) {
        Exprs.addColumns(term.expr, read);
      }
    }
    for (Expr expr : above) {
      Exprs.addColumns(expr, read);
    }
    read.removeIf(column -> !owners.containsKey(column) || !some.contains(owners.get(column)));
    return read;
  }
}

package dev.sqlwright.sql;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.SelectList;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.expression.Failures;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Patches the select list, GROUP BY, HAVING, QUALIFY and ORDER BY of a block whose FROM changed.
 */
final class UpperClauses {
  private final SqlWriter sql;
  private final BlockShape shape;
  private final Block block;
  private final ExprWriter expressions;
  private final Predicate<Block.Input> intact;
  private final Relation.Project project;
  private final Map<Column, Expr> values = new HashMap<>();
  private final List<Edit> edits = new ArrayList<>();

  UpperClauses(
      SqlWriter sql, BlockShape shape, ExprWriter expressions, Predicate<Block.Input> intact) {
    this.sql = sql;
    this.shape = shape;
    this.block = shape.block();
    this.expressions = expressions;
    this.intact = intact;
    project = Objects.requireNonNull(block.project());
    project.outputs().forEach(output -> values.put(output.column(), output.value()));
  }

  Patch patch() {
    if (!block.groupItems().isEmpty()) {
      edits.addAll(sql.breakLineBefore(Objects.requireNonNull(block.aggregate()).span()).edits());
    }
    block.groupItems().forEach(this::groupItem);
    condition(Relation.Filter.Clause.HAVING);
    return aboveGrouping();
  }

  /** The same without GROUP BY and HAVING. */
  Patch patchUngrouped() {
    Relation.Filter having = block.filter(Relation.Filter.Clause.HAVING);
    Relation.Aggregate aggregate = Objects.requireNonNull(block.aggregate());
    // The span is that of GROUP BY, even an empty one; without that clause, of a call or the block.
    if (aggregate.span().start() >= Objects.requireNonNull(block.from()).end()
        && aggregate.calls().stream().noneMatch(call -> call.span().equals(aggregate.span()))) {
      edits.addAll(sql.remove(aggregate.span()).edits());
    }
    if (having != null) {
      edits.addAll(sql.remove(having.span()).edits());
    }
    return aboveGrouping();
  }

  private Patch aboveGrouping() {
    project.list().items().forEach(this::item);
    condition(Relation.Filter.Clause.QUALIFY);
    if (block.sort() != null) {
      block.sort().keys().forEach(key -> outputReference(key.value()));
    }
    if (block.distinct() != null) {
      block.distinct().on().forEach(this::outputReference);
      block.distinct().on().forEach(this::checkSortedAlike);
    }
    return new Patch(edits);
  }

  private void set(Span span, String text) {
    if (!text.equals(sql.text(span))) {
      edits.add(sql.edit(span, text));
    }
  }

  private Expr valueOf(Column output) {
    return Objects.requireNonNull(values.get(output));
  }

  private void item(SelectList.Item item) {
    if (item.star()) {
      star(item);
      return;
    }
    Column output = item.columns().get(0);
    Expr value = valueOf(output);
    String text = output(output);
    if (!item.span().contains(value.span()) || !text.equals(sql.text(value.span()))) {

      set(item.span(), !item.aliased() && keepsName(output) ? text : named(text, output));
    }
  }

  /**
   * Whether the engine names the value after its own function or operator, which stays. Our guess
   * at that name is then not needed: Redshift calls a DATEADD date_add.
   */
  private boolean keepsName(Column output) {
    return sql.facts().requiredColumns().isRequired(output)
        && expressions.keepsFunction(valueOf(output));
  }

  private void star(SelectList.Item item) {
    Set<Block.Input> read = new HashSet<>();
    item.columns().forEach(output -> read.addAll(shape.inputsOf(valueOf(output))));
    // A bare star would take in the new inputs, and t.* does not. The alias of a USING goes with
    // it.
    if (read.size() == 1
        && read.stream().allMatch(intact)
        && isQualifiedBy(item, read.iterator().next())) {
      return;
    }
    List<String> columns = new ArrayList<>();
    for (Column output : item.columns()) {
      Column source = Exprs.asColumn(valueOf(output));
      Block.Input owner = source == null ? null : shape.owner(source);
      if (output.isRest()
          && item.columns().size() == 1
          && owner != null
          && owner.name() != null
          && intact.test(owner)) {
        columns.add(sql.name(owner.name()) + ".*");
      } else if (output.isRest()) {
        throw new Refusal("the catalog does not list the columns behind its *");
      } else {
        columns.add(named(output(output), output));
      }
    }
    set(item.span(), sql.list(columns));
  }

  private boolean isQualifiedBy(SelectList.Item star, Block.Input input) {
    return input.name() != null
        && OuterReferences.hasQualifier(star.span().text(), sql.name(input.name()));
  }

  /** An output that nothing reads may have lost its input. */
  private String output(Column output) {
    try {
      return expressions.write(valueOf(output));
    } catch (Refusal lost) {
      if (!sql.facts().unreadValues().mayBecomeNull(output)
          || block.aggregate() != null
          || block.sort() != null
          || block.distinct() != null) {
        throw lost;
      }
      return sql.nullOf(output.type());
    }
  }

  private String named(String text, Column output) {
    String item = Select.named(text, sql.name(output.name()));
    if (!item.equals(text)
        && project.list().items().get(0).span().start() == block.span().start()) {
      throw new Refusal("the value in a procedure's `v := a FROM t` takes no alias");
    }
    return item;
  }

  private void groupItem(Expr.ColumnRef item) {
    Expr key = Objects.requireNonNull(sql.facts().origins().definition(item.column()));
    if (project.list().positions().contains(item.span())) {
      return;
    }
    boolean alias = !key.span().equals(item.span()) && Select.isName(item.span().text());
    if (!alias) {
      checkNotMadeOfConstantAliases(key);
    }
    if (!alias && !key.span().equals(item.span()) && key instanceof Expr.Call row && row.isRow()) {
      // Its other copy may lack the word ROW, and GROUP BY would take that for a list of keys.
      throw ExprPrinter.unprintable();
    } else if (!Failures.isConstant(key) && !(alias && mustStandOnce(key))) {
      set(item.span(), expressions.write(key));
    } else if (alias && expressions.mayBeOffered(item.span().text())) {
      // In GROUP BY a column hides an alias, and the constant itself could be taken for a position.
      int position =
          positionOf(
              output ->
                  Exprs.asColumn(valueOf(output)) == item.column()
                      || Exprs.same(valueOf(output), key));
      if (position > 0) {
        set(item.span(), Integer.toString(position));
      }
    }
  }

  /**
   * GROUP BY would take a row for a list of keys. A driver may send each copy of a parameter as a
   * value of its own, and the engine then cannot match the key with its select item.
   */
  private static boolean mustStandOnce(Expr key) {
    return (key instanceof Expr.Call call && call.isRow())
        || Exprs.any(key, Expr.Parameter.class::isInstance)
        || Exprs.subqueries(List.of(key)).stream()
            .anyMatch(
                subquery -> !Trees.parameters(Trees.beneath(subquery.query().root())).isEmpty());
  }

  /** Of the last output in the select list that passes the test, counting from 1; else 0. */
  private int positionOf(Predicate<Column> test) {
    int position = 0;
    int found = 0;
    for (SelectList.Item item : project.list().items()) {
      for (Column column : item.columns()) {
        position++;
        found = test.test(column) ? position : found;
      }
    }
    return found;
  }

  private void condition(Relation.Filter.Clause clause) {
    Relation.Filter filter = block.filter(clause);
    if (filter != null) {
      Expr condition = filter.condition();
      String text = expressions.write(condition);
      if (!filter.span().contains(condition.span()) || !text.equals(sql.text(condition.span()))) {
        set(filter.span(), clause + " " + text);
      }
    }
  }

  /** A key of ORDER BY or DISTINCT ON. Positions and the names of outputs still mean the same. */
  private void outputReference(Expr key) {
    Column output = Exprs.asColumn(key);
    if (output == null) {
      throw ExprPrinter.unprintable();
    }
    int found = positionOf(output::equals);
    String spelling = key.span().text();
    if (project.list().positions().contains(key.span())
        || (found > 0
            && ExprWriter.spells(spelling, sql.name(output.name()))
            && hasOwnName(output))) {
      return;
    }
    checkNotMadeOfConstantAliases(valueOf(output));
    String text = expressions.write(valueOf(output));
    boolean changes = !text.equals(sql.text(key.span()));
    Relation.Distinct distinct = block.distinct();
    if (found == 0
        && distinct != null
        && distinct.on().isEmpty()
        && (changes || changesSelectList())) {
      // The key is a select item in another spelling, and the two must not come to differ.
      throw new Refusal("its ORDER BY repeats a DISTINCT item in other words");
    } else if (changes) {
      set(key.span(), found > 0 ? Integer.toString(found) : text);
    }
  }

  /** Engines differ on whether two items of one name can be sorted by it. */
  private boolean hasOwnName(Column output) {
    return project.list().items().stream()
            .flatMap(item -> item.columns().stream())
            .filter(column -> column.name().equals(output.name()))
            .count()
        == 1;
  }

  /**
   * After {@code 5 AS n}, the key {@code -n} could come to read a new column n, and spelled out it
   * would be a position.
   */
  private static void checkNotMadeOfConstantAliases(Expr key) {
    if (Failures.isConstant(key) && Exprs.any(key, part -> !key.span().contains(part.span()))) {
      throw ExprPrinter.unprintable();
    }
  }

  /** ORDER BY may spell a subquery of DISTINCT ON otherwise, and only one of them would change. */
  private void checkSortedAlike(Expr key) {
    Column output = Objects.requireNonNull(Exprs.asColumn(key));
    List<Column> sortedBy = new ArrayList<>();
    if (block.sort() != null) {
      block
          .sort()
          .keys()
          .forEach(
              sortKey -> sortedBy.add(Objects.requireNonNull(Exprs.asColumn(sortKey.value()))));
    }
    if (!sortedBy.contains(output)
        && Exprs.readsAQuery(valueOf(output))
        && sortedBy.stream().map(this::valueOf).anyMatch(Exprs::readsAQuery)) {
      throw new Refusal("its ORDER BY repeats a DISTINCT item in other words");
    }
  }

  private boolean changesSelectList() {
    return project.list().items().stream()
        .anyMatch(item -> edits.stream().anyMatch(edit -> edit.span().equals(item.span())));
  }
}

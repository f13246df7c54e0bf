package dev.sqlwright.decompose.analysis;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.SelectList;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.facts.block.RepeatedSubqueries;
import dev.sqlwright.facts.relation.RequiredColumns;
import dev.sqlwright.sql.Edit;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;

/**
 * Which columns the stages must keep, and the select items that have to go so that they can lose
 * the rest. An item that cannot be removed safely keeps its columns alive.
 */
public final class ColumnPruning {
  private final Facts facts;
  private final RepeatedSubqueries repeated;
  private final ExpandedViews views;
  private final RequiredColumns needed;
  private final List<Relation> relations;
  private final TreeMap<Integer, Span> parametersByOffset = new TreeMap<>();
  private boolean namesAreGuessed;

  ColumnPruning(Facts facts, ExpandedViews views) {
    this.facts = facts;
    this.views = views;
    needed = new RequiredColumns(facts);
    relations = facts.relations();
    repeated = new RepeatedSubqueries(relations);
    Trees.parameters(relations)
        .forEach(mark -> parametersByOffset.put(mark.span().start(), mark.span()));
    for (Definition definition : facts.statement().definitions()) {
      if (holdsParameter(definition.span())) {
        needed.evaluate(definition.body().root());
        // It may have no reader to keep the columns that its list of names counts.
        if (!definition.columnNames().isEmpty()) {
          needed.requireAll(definition.body().columns());
        }
      }
    }
    for (Block block : facts.statement().blocks()) {
      // The parameter may stand in a WINDOW clause, which only an item gives a use.
      if (!block.regular() && block.project() != null && holdsParameter(block.span())) {
        needed.requireAll(block.project().columns());
      }
      for (Block.Input input : block.inputs()) {
        // A list of names goes by position.
        if (!input.columnAliases().isEmpty() && input.relation() instanceof Relation.Join) {
          needed.requireAll(input.columns());
        }
      }
    }
    // From the top, so that an operator is seen after all that could need its columns.
    for (int i = relations.size() - 1; i >= 0; i--) {
      if (needed.isEvaluated(relations.get(i))) {
        keepWhatTheTextNeeds(relations.get(i));
      }
    }
    keepGuessedNames();
  }

  RepeatedSubqueries repeated() {
    return repeated;
  }

  public boolean isEvaluated(Relation relation) {
    return needed.isEvaluated(relation);
  }

  /** Such text stays even if nothing reads it, since the caller still sends the value. */
  public boolean holdsParameter(Span text) {
    Map.Entry<Integer, Span> next = parametersByOffset.ceilingEntry(text.start());
    return next != null && text.contains(next.getValue());
  }

  public boolean isNeeded(Column column) {
    return needed.isRequired(column);
  }

  /** Whether a stage of this scan has to be {@code SELECT *}. */
  public boolean needsAll(Relation.Scan scan) {
    Set<Column> columns = needed.of(scan);
    boolean open = !scan.table().columnsComplete();
    return scan.columns().isEmpty()
        || columns.size() == scan.columns().size()
        || (open && (namesAreGuessed || columns.isEmpty()))
        || columns.stream().anyMatch(Column::isRest);
  }

  /** At least one, since a table needs a column to have rows. */
  public Collection<Column> columns(Relation.Scan scan) {
    if (needsAll(scan)) {
      return scan.columns();
    }
    Set<Column> columns = needed.of(scan);
    return columns.isEmpty() ? scan.columns().subList(0, 1) : columns;
  }

  private void keepWhatTheTextNeeds(Relation relation) {
    if (relation instanceof Relation.Scan scan && !scan.reference().columnAliases().isEmpty()) {
      needed.requireAll(scan.columns());
    } else if (relation instanceof Relation.Use use) {
      Definition definition = use.definition();
      // We write an expanded view's column list ourselves, and can shorten it.
      boolean listed =
          !definition.columnNames().isEmpty()
              && ((definition.view() == null && views.viewOf(definition) == null)
                  || !isPlainList(definition.body().root()));
      if (listed || !use.reference().columnAliases().isEmpty()) {
        needed.requireAll(definition.body().columns());
      }
    } else if (relation instanceof Relation.Derived derived && !derived.columnAliases().isEmpty()) {
      needed.requireAll(derived.query().columns());
    } else if ((relation instanceof Relation.Join join && join.opaque())
        || (relation instanceof Relation.Sort sort
            && !(sort.input() instanceof Relation.Project))) {
      needed.requireAll(relation.columns());
    } else if (relation instanceof Relation.Reshape reshape) {
      needed.requireAll(reshape.input().columns());
    } else if (relation instanceof Relation.Values) {
      Trees.expressions(relation).forEach(needed::require);
    } else if (relation instanceof Relation.Window window) {
      keepNamedWindows(window);
    } else if (relation instanceof Relation.SetOperation operation) {
      keepAligned(operation);
    } else if (relation instanceof Relation.Project project) {
      keepItems(project);
    }
  }

  private void keepNamedWindows(Relation.Window window) {
    for (Relation.Window.Call call : window.calls()) {
      for (Expr expr : Trees.expressions(call)) {
        if (!call.span().contains(expr.span())) {
          needed.require(expr);
        }
      }
    }
  }

  private static boolean isPlainList(Relation root) {
    return root instanceof Relation.Project project
        && !project.list().items().isEmpty()
        && project.list().items().stream().noneMatch(SelectList.Item::star);
  }

  /** Branches line up by position, so a column goes from all of them or from none. */
  private void keepAligned(Relation.SetOperation operation) {
    if (!operation.inputs().stream().allMatch(ColumnPruning::isPlainList)) {
      // A star over unknown columns hides which of the other branches' columns line up with it.
      operation.branches().forEach(branch -> needed.requireAll(branch.columns()));
      needed.requireAll(operation.columns());
      return;
    }
    if (operation.columns().stream().noneMatch(needed::isRequired)) {
      needed.require(operation.columns().get(0));
    }
    for (Relation branch : operation.inputs()) {
      keepItems((Relation.Project) branch);
    }
    for (Relation.SetOperation.Merged output : operation.outputs()) {
      if (output.sources().stream().anyMatch(s -> s.isEmpty() || needed.isRequired(s.get()))) {
        needed.require(output.column());
      }
    }
  }

  private void keepItems(Relation.Project project) {
    SelectList list = project.list();
    needed.requireAll(list.mentioned());
    boolean hasStar = list.items().stream().anyMatch(SelectList.Item::star);
    if (list == SelectList.IMPLICIT) {
      return;
    }
    if (list.items().isEmpty()
        || repeated.hold(project.span())
        || (hasStar && !list.positions().isEmpty())
        || project.mayAggregate()
        || isWholeTableAggregate(project)) {
      needed.requireAll(project.columns());
      return;
    }
    Map<Column, Expr> values = new HashMap<>();
    for (Relation.Computed output : project.outputs()) {
      values.put(output.column(), output.value());
    }
    for (SelectList.Item item : list.items()) {
      for (Column column : item.columns()) {
        Expr value = values.get(column);
        boolean stays =
            value == null || (item.star() ? !(value instanceof Expr.ColumnRef) : mustStay(value));
        if (stays || item.referenced() || holdsParameter(item.span())) {
          needed.require(column);
        }
      }
      // A star has to stand for something, and EXCLUDE must not leave it empty.
      if (item.star()
          && !item.columns().isEmpty()
          && !isKept(item)
          && !list.mentioned().isEmpty()) {
        needed.require(item.columns().get(0));
      }
    }
    if (!hasStar && list.items().stream().noneMatch(this::isKept)) {
      needed.requireAll(list.items().get(0).columns());
    }
  }

  // Without its last aggregate, SELECT 1, SUM(x) would return a row for each row of the table.
  private static boolean isWholeTableAggregate(Relation.Project project) {
    Relation.Aggregate aggregate = Trees.aggregateBeneath(project);
    return aggregate != null && aggregate.keys().isEmpty();
  }

  // An unknown function may be an aggregate or return a set, and NEXTVAL has its effect unread.
  private boolean mustStay(Expr value) {
    return !facts.determinism().isMovable(value)
        || Exprs.columns(value).stream()
            .flatMap(column -> callArguments(column).stream())
            .anyMatch(this::mustStay);
  }

  /** Those of the aggregate or window function that gives the column; none for any other. */
  private List<Expr> callArguments(Column column) {
    Relation producer = facts.origins().producer(column);
    return producer instanceof Relation.Aggregate || producer instanceof Relation.Window
        ? facts.origins().inputs(column)
        : List.of();
  }

  private boolean isKept(SelectList.Item item) {
    return item.columns().stream().anyMatch(needed::isRequired);
  }

  /** Where the catalog cannot prove what a name means, every select item stays. */
  private void keepGuessedNames() {
    Set<String> guessed = new HashSet<>();
    for (Relation relation : relations) {
      for (Expr expr : Trees.expressions(relation)) {
        Exprs.walk(
            expr,
            node -> {
              namesAreGuessed |= node instanceof Expr.Assumed || node instanceof Expr.Unresolved;
              if (node instanceof Expr.Assumed) {
                Exprs.columns(node).forEach(column -> guessed.add(column.name()));
              } else if (node instanceof Expr.Unresolved name) {
                name.candidates().forEach(column -> guessed.add(column.name()));
              }
            });
      }
      namesAreGuessed |= relation instanceof Relation.Project project && mayGroupByAColumn(project);
    }
    for (Relation relation : namesAreGuessed ? relations : List.<Relation>of()) {
      if (relation instanceof Relation.Project project) {
        needed.requireAll(project.columns());
      } else if (relation instanceof Relation.Leaf) {
        // The name may belong to a table of the enclosing query after all.
        relation.columns().stream()
            .filter(c -> guessed.contains(c.name()))
            .forEach(needed::require);
      }
    }
  }

  /** GROUP BY prefers a column to an alias, and a table of unknown columns may have that name. */
  private static boolean mayGroupByAColumn(Relation.Project project) {
    Relation.Aggregate aggregate = Trees.aggregateBeneath(project);
    if (aggregate == null || aggregate.input().columns().stream().noneMatch(Column::isRest)) {
      return false;
    }
    Set<String> words =
        new HashSet<>(List.of(aggregate.span().text().toLowerCase(Locale.ROOT).split("\\W+", -1)));
    aggregate.input().columns().forEach(column -> words.remove(column.name()));
    return project.list().items().stream()
        .anyMatch(
            item ->
                item.referenced()
                    && item.columns().stream().anyMatch(c -> words.contains(c.name())));
  }

  /** Removes the select items that nothing needs, and renumbers the positions that remain. */
  public List<Edit> edits() {
    List<Edit> edits = new ArrayList<>();
    for (Relation.Project project : Trees.only(Relation.Project.class, relations)) {
      List<SelectList.Item> items = project.list().items();
      IntPredicate removed = i -> !items.get(i).star() && !isKept(items.get(i));
      int[] removedBefore = new int[items.size() + 1];
      List<Span> spans = new ArrayList<>(items.size());
      for (int i = 0; i < items.size(); i++) {
        removedBefore[i + 1] = removedBefore[i] + (removed.test(i) ? 1 : 0);
        spans.add(items.get(i).span());
      }
      if (!needed.isEvaluated(project) || removedBefore[items.size()] == 0) {
        continue;
      }
      edits.addAll(Patch.removing(spans, removed).edits());
      for (Span position : project.list().positions()) {
        int written = Integer.parseInt(position.text());
        edits.add(new Edit(position, Integer.toString(written - removedBefore[written])));
      }
    }
    return edits;
  }
}

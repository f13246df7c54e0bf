package dev.sqlwright.rewrite.views;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.expression.Failures;
import dev.sqlwright.facts.expression.NormalForm;
import dev.sqlwright.facts.relation.Nullability;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.rewrite.rules.aggregate.PartialAggregates;
import dev.sqlwright.sql.BlockEdit;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rewrites a block to read a view in place of the inputs that it covers. */
final class ViewAnswer {
  private final ViewMatch match;
  private final MaterializedView view;
  private final BlockShape shape;
  private final RuleContext context;
  private final BlockEdit edit;
  private final String alias;
  private final KeyReader keys;
  private final List<Relation.Aggregate.Call> calls;

  /** The aggregates that the view holds finished, with their columns. */
  private final Map<Column, String> finished = new HashMap<>();

  ViewAnswer(ViewMatch match, RuleContext context) {
    this.match = match;
    this.context = context;
    view = match.view();
    shape = match.shape();
    edit = context.sql().edit(shape);
    alias = edit.aliasFor(match.covered(), "view");
    keys = new KeyReader(match, edit.expressions(), alias, context);
    Relation.Aggregate aggregate = shape.block().aggregate();
    calls = aggregate == null ? List.of() : aggregate.calls();
  }

  Patch patch() {
    match.requireAllRows();
    context.requireMovable(shape);
    context.require(
        match.dropsSameGroups(), "the view's HAVING may drop groups that the query needs");
    requireFreeNames();
    match.covered().forEach(edit::forget);
    edit.offer(view.columnNames());

    List<BlockShape.Term> done = match.termsDone();
    List<BlockShape.Term> remaining = new ArrayList<>(shape.terms());
    remaining.removeAll(done);
    List<String> markers = match.matchMarkers(remaining);
    markers.forEach(marker -> edit.addFilter(keys.column(marker) + " IS NOT NULL"));

    if (view.isGrouped()) {
      addUpGroups(remaining, markers);
    } else {
      remaining.forEach(term -> keys.redirect(term.expr()));
      shape.expressionsAbove(column -> true).forEach(keys::redirect);
    }
    requireDistinctKeys();
    return edit.drop(done).replace(match.covered(), name() + " AS " + alias).patch();
  }

  private String name() {
    TableName name = view.table().name();
    // PostgreSQL reads one database only.
    List<String> parts = name.parts();
    boolean local = parts.size() > 2 && !context.isColumnStore();
    return parts.stream()
        .skip(local ? 1 : 0)
        .map(context.sql()::name)
        .collect(Collectors.joining("."));
  }

  /** The view's name must mean the view, and its columns must hide nothing that the block names. */
  private void requireFreeNames() {
    String table = view.table().name().table();
    Set<String> named = new HashSet<>();
    shape.outerColumns().forEach(column -> named.add(lower(column.name())));
    for (Expr.ColumnRef item : shape.block().groupItems()) {
      if (BlockValues.inline(item, shape.block()) instanceof Expr.Literal) {
        named.add(lower(item.span().text().replace("\"", "")));
      }
    }
    shape
        .inputs()
        .forEach(
            input -> input.columns().forEach(column -> named.remove(lower(shape.nameOf(column)))));
    if (view.columnNames().stream().map(ViewAnswer::lower).anyMatch(named::contains)
        || (view.table().name().schema() == null
            && context.facts().statement().definitions().stream()
                .anyMatch(cte -> cte.name().equalsIgnoreCase(table)))) {
      throw new Refusal("the query has another use for a name of " + view.table().name());
    }
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  private void addUpGroups(List<BlockShape.Term> remaining, List<String> markers) {
    boolean keepsEveryGroup = remaining.isEmpty() && markers.isEmpty();
    Relation.Aggregate aggregate = shape.block().aggregate();

    for (Relation.Aggregate.Call call :
        match.hasSameGroups() ? calls : List.<Relation.Aggregate.Call>of()) {
      MaterializedView.Output result = view.result(match.viewed(BlockValues.asExpression(call)));
      if (result != null) {
        finished.put(call.column(), keys.column(result.name()));
      }
    }
    boolean ungroups =
        aggregate != null
            && match.hasSameGroups()
            && finished.size() == calls.size()
            && context.allows(
                !aggregate.keys().isEmpty(), "a total gives a row even where the view has none")
            && ((keepsEveryGroup && shape.block().filter(Relation.Filter.Clause.HAVING) == null)
                || cannotFailAboveGrouping());
    if (!ungroups) {
      calls.stream()
          .filter(call -> !call.column().type().isOrdinal())
          .forEach(call -> finished.remove(call.column()));
    }

    PartialAggregates parts =
        PartialAggregates.ofAvailable(
            shape, match.covered(), context, partial -> stored(partial) != null);
    List<Expr> above = parts.expressionsAbove(call -> !finished.containsKey(call.column()));
    // A view of totals has its one row even when its tables have none.
    context.require(
        !view.grouping().isEmpty()
            || (aggregate != null
                && above.isEmpty()
                && match.covered().size() == shape.inputs().size()
                && calls.stream().allMatch(this::isOfColumns)),
        "the view gives a row even for no input");
    List<Expr> terms = remaining.stream().map(term -> keys.redirect(term.expr())).toList();
    List<Expr> upper = above.stream().map(keys::redirect).toList();
    parts.requireSafeKeys(keys.keysRead().keySet(), terms, upper);
    for (Relation.Aggregate.Call call : calls) {
      String result = finished.get(call.column());
      if (result == null) {
        parts.split(call, edit.expressions(), this::read);
      } else {
        edit.expressions()
            .rename(call.column(), ungroups ? result : PartialAggregates.ofOneOrNone(call, result));
      }
    }
    if (ungroups) {
      edit.ungroup();
    }
  }

  private boolean isOfColumns(Relation.Aggregate.Call call) {
    Expr value = PartialAggregates.value(call);
    return value == null || !Exprs.columns(value).isEmpty();
  }

  /** Without GROUP BY, these could be evaluated before a filter that guards them. */
  private boolean cannotFailAboveGrouping() {
    return expressionsOfGroups().stream().noneMatch(expr -> Exprs.any(expr, Failures::canFail));
  }

  private List<Expr> expressionsOfGroups() {
    Block block = shape.block();
    List<Expr> all = new ArrayList<>();
    for (Relation at = block.root(); at != block.aggregate(); at = ((Relation.Unary) at).input()) {
      all.addAll(Trees.expressions(at));
    }
    return all;
  }

  private MaterializedView.@Nullable Output stored(PartialAggregates.Partial partial) {
    Expr argument = partial.argument();
    MaterializedView.Output output =
        view.partial(partial.function(), argument == null ? null : match.viewed(argument));
    if (output != null || argument == null || partial.function() != PartialAggregates.Kind.COUNT) {
      return output;
    }
    Relation rows =
        match.isOptional() ? match.covered().iterator().next().relation() : shape.block().rows();
    return context.allows(
            context.facts().nullability().of(rows, argument) == Nullability.NOT_NULL,
            "the view counts rows, and the query values that may be NULL")
        ? view.partial(partial.function(), null)
        : null;
  }

  private String read(PartialAggregates.Partial partial) {
    MaterializedView.Output output = stored(partial);
    if (output == null) {
      throw new Refusal(view.table().name() + " does not count its rows");
    }
    return keys.column(output.name());
  }

  /** ROLLUP (o.id, c.id) has a subtotal that ROLLUP (id, id) lacks, though the two are equal. */
  private void requireDistinctKeys() {
    Relation.Aggregate aggregate = shape.block().aggregate();
    if (aggregate == null || aggregate.sets().isEmpty()) {
      return;
    }
    Set<Column> columns = new HashSet<>();
    Set<NormalForm> forms = new HashSet<>();
    for (Relation.Computed key : aggregate.keys()) {
      Exprs.addColumns(key.value(), columns);
      forms.add(NormalForm.of(match.viewed(key.value())));
    }
    Set<Column> viewed = new HashSet<>();
    aggregate.keys().forEach(key -> Exprs.addColumns(match.viewed(key.value()), viewed));
    context.require(
        forms.size() == aggregate.keys().size()
            && viewed.size() == columns.size()
            && !spellsAnotherKey(aggregate),
        "two keys of its grouping sets are one column of the view");
  }

  /**
   * Over a view of days, the year of a day is spelled like the year of its timestamp. If the latter
   * is a key, the engine takes the former for it, and blanks it in other subtotals.
   */
  private boolean spellsAnotherKey(Relation.Aggregate aggregate) {
    Map<Column, Expr> read = new HashMap<>();
    aggregate.keys().forEach(key -> read.put(key.column(), keys.redirect(key.value())));
    List<Expr> uses = new ArrayList<>(Exprs.all(Expr.class, expressionsOfGroups()));
    read.keySet().forEach(key -> uses.add(new Expr.ColumnRef(key, aggregate.span())));
    for (Expr use : uses) {
      Set<Column> own = Exprs.columns(use);
      Expr written = withValues(use, read);
      if (!own.isEmpty()
          && read.entrySet().stream()
              .anyMatch(
                  key ->
                      !own.contains(key.getKey()) && keys.mayReadAlike(written, key.getValue()))) {
        return true;
      }
    }
    return false;
  }

  private static Expr withValues(Expr expr, Map<Column, Expr> values) {
    return expr instanceof Expr.ColumnRef ref
        ? values.getOrDefault(ref.column(), ref)
        : Exprs.mapChildren(expr, child -> withValues(child, values));
  }
}

package dev.sqlwright.bind.query;

import dev.sqlwright.bind.BindException;
import dev.sqlwright.bind.Context;
import dev.sqlwright.bind.expression.ExpressionBinder;
import dev.sqlwright.bind.scope.Field;
import dev.sqlwright.bind.scope.Scope;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Window;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The state of one SELECT while its clauses are bound: outputs, aliases and calls. */
public final class SelectState {
  /** Aliases that each read the one before twice double in size when they are inlined. */
  private static final int MAX_INLINED_ALIASES = 100_000;

  enum Clause {
    ITEMS,
    WHERE,
    GROUP_BY,
    HAVING,
    QUALIFY,
    ORDER_BY
  }

  final List<Slot> slots = new ArrayList<>();
  public final List<Relation.Aggregate.Call> aggregates = new ArrayList<>(0);
  public final List<Relation.Window.Call> windows = new ArrayList<>(0);
  public final Map<String, Expr.Unresolved> undecided = new HashMap<>();
  final List<Expr.ColumnRef> groupItems = new ArrayList<>(0);
  final BitSet referencedItems = new BitSet();
  final GroupKeys grouping;
  Clause clause = Clause.ITEMS;
  public int aggregateDepth;
  public int windowDepth;

  /**
   * Whether a function that we do not know is called where an aggregate of this SELECT could be.
   */
  public boolean mayHaveUnknownAggregate;

  private final Scope scope;
  private final Context context;
  private final List<Window.Definition> namedWindows;
  private final List<Window.Definition> unusedWindows;
  private final Set<String> realColumns = new HashSet<>();
  private @Nullable Map<String, Slot> byName;
  private @Nullable Slot current;
  private int boundInOrder;

  SelectState(Scope scope, List<Window.Definition> namedWindows) {
    this.scope = scope;
    this.context = scope.context;
    this.namedWindows = namedWindows;
    this.unusedWindows = new ArrayList<>(namedWindows);
    this.grouping = new GroupKeys(context);
  }

  public boolean acceptsCalls() {
    return aggregateDepth == 0 && clause != Clause.WHERE && clause != Clause.GROUP_BY;
  }

  public void add(Relation.Aggregate.Call call) {
    aggregates.add(call);
    if (current != null) {
      current.aggregated = true;
    }
  }

  public void add(Relation.Window.Call call) {
    windows.add(call);
    if (current != null) {
      current.windowed = true;
    }
  }

  /** Notes a name that was read as a column of the input, and so is no alias. */
  public void sawColumn(String key, Expr value) {
    realColumns.add(key);
    if (value instanceof Expr.Unresolved unresolved) {
      undecided.put(key, unresolved);
    }
  }

  /** Binds the slot's expression, if that has not been done. */
  void force(Slot slot) {
    if (slot.value == null && slot.syntax != null) {
      Clause outerClause = clause;
      Slot outerSlot = current;
      int outerAggregates = aggregateDepth;
      int outerWindows = windowDepth;
      clause = Clause.ITEMS;
      current = slot;
      aggregateDepth = 0;
      windowDepth = 0;
      slot.binding = true;
      slot.value = ExpressionBinder.bind(slot.syntax, scope);
      slot.binding = false;
      clause = outerClause;
      current = outerSlot;
      aggregateDepth = outerAggregates;
      windowDepth = outerWindows;
    }
    if (slot.column == null && slot.behind == null) {
      slot.column = context.column(slot.name, slot.value().type());
      if (slot.value() instanceof Expr.Literal literal) {
        context.literals.put(slot.column, literal);
      }
    }
  }

  /** The first output of this name. */
  public @Nullable Slot output(String key) {
    if (byName == null) {
      byName = new HashMap<>();
      for (Slot slot : slots) {
        Slot earlier = byName.putIfAbsent(context.key(slot.name), slot);
        if (earlier != null && !earlier.aliased && slot.aliased && earlier.syntax == null) {
          byName.put(context.key(slot.name), slot);
        }
      }
    }
    return byName.get(key);
  }

  /**
   * What a name means if it is a select alias here; null if it is to be read as a column.
   *
   * @param known the input columns of that name
   * @param open whether an input has columns that we do not know
   */
  public @Nullable Expr alias(Identifier name, Span span, List<Field> known, boolean open) {
    boolean hides = aliasesHideColumns();
    boolean afterGrouping = clause != Clause.WHERE && clause != Clause.GROUP_BY;
    if (!aliasesAreVisible() || (!known.isEmpty() && !hides && !afterGrouping)) {
      return null;
    }
    Slot slot = visibleAlias(context.key(name));
    if (slot == null) {
      return null;
    }
    if (open && known.isEmpty()) {
      forceUpTo(slot);
    }
    force(slot);
    if (!canStandHere(slot)) {
      return null;
    }
    boolean real = !known.isEmpty() || realColumns.contains(context.key(name)) || isProved(name);
    // After grouping, a column that no key reads could not be named, so the alias is meant.
    boolean onlyReading =
        slot.aggregated
            && !grouping.reads(name.lower())
            && known.stream().noneMatch(this::isGrouped);
    if (real && !hides && !(onlyReading && clause != Clause.ITEMS)) {
      return null;
    }
    Expr value = use(slot, span);
    return open && !hides && !onlyReading ? new Expr.Assumed(value, span) : value;
  }

  /** A column list can give a column another name than its own. */
  private boolean isGrouped(Field field) {
    return field.columns.stream().anyMatch(column -> grouping.reads(Context.lower(column.name())));
  }

  /** An alias named inside a subquery, where no column has that name. */
  public @Nullable Expr aliasFromSubquery(Identifier name) {
    Slot slot = aliasesAreVisible() ? visibleAlias(context.key(name)) : null;
    if (slot == null) {
      return null;
    }
    force(slot);
    referencedItems.set(slot.item);
    inherit(slot);
    return inlined(slot);
  }

  private @Nullable Slot visibleAlias(String key) {
    Slot slot = output(key);
    boolean earlier = slot != null && (current == null || slot.item < current.item);
    // BigQuery gives t.a the implicit alias a, which settles a name that two tables have.
    boolean implicit =
        slot != null && slot.syntax != null && clause == Clause.QUALIFY && aliasesHideColumns();
    return slot != null && earlier && (slot.aliased || implicit) && !slot.binding ? slot : null;
  }

  private boolean aliasesAreVisible() {
    boolean lateral = context.has(Capability.LATERAL_ALIASES);
    return switch (clause) {
      case ITEMS -> lateral;
      case WHERE -> lateral && !context.has(Capability.HIVE_QUERIES);
      case HAVING, QUALIFY -> lateral || context.has(Capability.ALIASES_HIDE_COLUMNS);
      case GROUP_BY -> !context.has(Capability.POSITIONAL_OUTPUT_NAMES);
      case ORDER_BY -> lateral || !context.has(Capability.FUNCTION_OUTPUT_NAMES);
    };
  }

  private boolean aliasesHideColumns() {
    if (aggregateDepth > 0 || clause == Clause.ITEMS || clause == Clause.WHERE) {
      return false;
    }
    return context.has(Capability.ALIASES_HIDE_COLUMNS)
        || (clause == Clause.ORDER_BY && !context.has(Capability.FUNCTION_OUTPUT_NAMES));
  }

  private boolean canStandHere(Slot slot) {
    if (!acceptsCalls() || (current != null && current.groupedByPosition)) {
      return !slot.aggregated && !slot.windowed;
    }
    return !slot.windowed || (windowDepth == 0 && clause != Clause.HAVING);
  }

  private boolean isProved(Identifier name) {
    for (Field rest : scope.rests()) {
      if (Objects.requireNonNull(rest.resolver).isProved(context.key(name))) {
        return true;
      }
    }
    return false;
  }

  /** The items before an alias may show that a column has its name. */
  private void forceUpTo(Slot slot) {
    while (boundInOrder < slots.size() && slots.get(boundInOrder).item <= slot.item) {
      Slot next = slots.get(boundInOrder++);
      if (!next.binding) {
        force(next);
      }
    }
  }

  private Expr use(Slot slot, Span span) {
    referencedItems.set(slot.item);
    inherit(slot);
    if (current == null || aggregateDepth > 0 || windowDepth > 0) {
      return inlined(slot);
    }
    current.lateral.add(slot);
    current.inlinedAliases =
        Math.min(current.inlinedAliases + slot.inlinedAliases + 1, MAX_INLINED_ALIASES + 1L);
    return new Expr.ColumnRef(slot.column(), span);
  }

  private void inherit(Slot slot) {
    if (current != null) {
      current.aggregated |= slot.aggregated;
      current.windowed |= slot.windowed;
    }
  }

  /** The slot's value in terms of the input, with no reference to another output. */
  Expr inlined(Slot slot) {
    if (slot.lateral.isEmpty()) {
      return slot.value();
    } else if (slot.inlinedAliases > MAX_INLINED_ALIASES) {
      throw new BindException(
          slot.value().span(),
          "alias " + slot.name + " passes the limit of 100,000 other aliases inlined into one");
    }
    if (slot.inlined == null) {
      Map<Column, Expr> values = new HashMap<>();
      for (Slot read : slot.lateral) {
        values.put(read.column(), inlined(read));
      }
      slot.inlined = substitute(slot.value(), values);
    }
    return slot.inlined;
  }

  static Expr substitute(Expr expr, Map<Column, Expr> values) {
    if (expr instanceof Expr.ColumnRef ref) {
      return values.getOrDefault(ref.column(), expr);
    }
    return Exprs.mapChildren(expr, child -> substitute(child, values));
  }

  /** A subquery above the grouping reads the keys, not the columns they were made from. */
  public Expr seenFromSubquery(Expr value) {
    return acceptsCalls() ? grouping.rewrite(value) : value;
  }

  /** A window with the parts that it takes from named ones. */
  public Window resolve(Window window) {
    Window merged = window;
    for (int steps = 0; merged.base() != null; steps++) {
      Identifier name = merged.base();
      Window base = named(name);
      if (base == null || steps > namedWindows.size()) {
        String problem = base == null ? " is not defined" : " is defined by itself";
        throw new BindException(context.span(name), "window " + name.text() + problem);
      }
      merged =
          new Window(
              base.base(),
              merged.partitionBy().isEmpty() ? base.partitionBy() : merged.partitionBy(),
              merged.orderBy().isEmpty() ? base.orderBy() : merged.orderBy(),
              merged.frame() == null ? base.frame() : merged.frame(),
              window.start(),
              window.end());
    }
    return merged;
  }

  List<Window.Definition> unusedWindows() {
    return unusedWindows;
  }

  private @Nullable Window named(Identifier name) {
    for (Window.Definition definition : namedWindows) {
      if (context.key(definition.name()).equals(context.key(name))) {
        unusedWindows.remove(definition);
        return definition.window();
      }
    }
    return null;
  }
}

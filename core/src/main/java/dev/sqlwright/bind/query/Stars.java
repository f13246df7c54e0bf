package dev.sqlwright.bind.query;

import dev.sqlwright.bind.Context;
import dev.sqlwright.bind.expression.ExpressionBinder;
import dev.sqlwright.bind.expression.Types;
import dev.sqlwright.bind.scope.Field;
import dev.sqlwright.bind.scope.NameResolver;
import dev.sqlwright.bind.scope.RangeVariable;
import dev.sqlwright.bind.scope.RestColumnResolver;
import dev.sqlwright.bind.scope.Scope;
import dev.sqlwright.bound.BindFault;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.syntax.tree.CallForm;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Name;
import dev.sqlwright.syntax.tree.SelectItem;
import dev.sqlwright.text.Diagnostic;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Expands {@code *}, {@code t.*} and {@code struct.*}, with their modifiers. */
public final class Stars {
  /** What a name behind an unexpanded star reads. */
  interface Behind {
    @Nullable Expr value(String name);
  }

  private final Expression.Star star;
  private final Scope scope;
  private final Context context;
  private final Span span;
  private final int item;
  private final List<Slot> slots = new ArrayList<>();

  private Stars(Expression.Star star, int item, Scope scope) {
    this.star = star;
    this.scope = scope;
    this.context = scope.context;
    this.span = context.span(star);
    this.item = item;
  }

  /**
   * The outputs of a star.
   *
   * @param all the fields of the FROM clause, in the order of a bare star
   * @param mentioned receives the columns that its modifiers name
   */
  static List<Slot> expand(
      Expression.Star star, int item, Collection<Field> all, Scope scope, List<Column> mentioned) {
    Stars stars = new Stars(star, item, scope);
    stars.addAll(all);
    boolean plain =
        star.except().isEmpty()
            && star.replace().isEmpty()
            && star.rename().isEmpty()
            && star.ilike() == null;
    return plain ? stars.slots : stars.modified(mentioned);
  }

  /** Trino's {@code t.* AS (x, y)}, which names every output of the star by position. */
  static List<Slot> aliased(List<Slot> slots, SelectItem item, Context context) {
    // PostgreSQL's t.* AS x, with no parenthesis after the alias, renames nothing.
    if (item.alias() == null || item.alias().end() == item.end() || slots.isEmpty()) {
      return slots;
    }
    List<Identifier> names = new ArrayList<>(List.of(item.alias()));
    names.addAll(item.moreAliases());
    boolean known = slots.size() == names.size() && slots.stream().allMatch(s -> s.behind == null);
    List<Column> candidates = new ArrayList<>();
    for (Slot slot : slots) {
      if (!known && slot.value != null) {
        Exprs.addColumns(slot.value, candidates);
      }
    }
    List<Slot> named = new ArrayList<>(names.size());
    for (String name : context.labels(names)) {
      if (known) {
        named.add(renamed(slots.get(named.size()), name));
      } else {
        Slot slot = new Slot(name, slots.get(0).item, null, false);
        slot.value = new Expr.Unresolved(name, candidates, context.span(item));
        named.add(slot);
      }
    }
    return named;
  }

  /** A star as an argument, such as that of {@code COUNT(t.*)}: the whole row. */
  public static Expr asValue(Expression.Star star, Scope scope) {
    List<Field> all = new ArrayList<>();
    for (RangeVariable input : scope.inputs) {
      all.addAll(input.fields);
    }
    List<Expr> values = new ArrayList<>();
    List<SqlType.Field> fields = new ArrayList<>();
    for (Slot slot : expand(star, 0, all, scope, new ArrayList<>())) {
      Expr value = slot.syntax == null ? slot.value() : ExpressionBinder.bind(slot.syntax, scope);
      values.add(value);
      fields.add(new SqlType.Field(slot.name, value.type()));
    }
    return new Expr.Call(
        "row", values, CallForm.STAR, Types.struct(fields), scope.context.span(star));
  }

  /** A table's alias as a value. */
  public static Expr row(List<Field> fields, Span span) {
    List<Expr> values = new ArrayList<>(fields.size());
    List<SqlType.Field> types = new ArrayList<>(fields.size());
    for (Field field : fields) {
      Expr value = field.read(span);
      values.add(value);
      types.add(new SqlType.Field(field.name, value.type()));
    }
    return new Expr.Call("row", values, Types.struct(types), span);
  }

  private void addAll(Collection<Field> all) {
    Expression qualifier = star.qualifier();
    if (qualifier == null) {
      for (Field field : all) {
        if (field.unqualified) {
          add(field, scope);
        }
      }
      return;
    }
    NameResolver.Qualified table =
        qualifier instanceof Expression.ColumnRef ref
            ? NameResolver.input(ref.parts(), scope)
            : null;
    if (table == null) {
      addFieldsOf(ExpressionBinder.bind(qualifier, scope));
      return;
    }
    for (Field field : table.input().fields) {
      if (field.unqualified || !context.has(Capability.STAR_OMITS_USING_COLUMNS)) {
        add(field, table.owner());
      }
    }
  }

  private void add(Field field, Scope owner) {
    if (!field.inStar) {
      return;
    }
    scope.reach(owner, field.columns);
    Slot slot = add(field.name, field.read(span));
    slot.qualifiers = owner.inputs.get(field.place).names;
    RestColumnResolver resolver = field.resolver;
    if (resolver != null) {
      slot.doubtful = resolver.doubtful;
      slot.behind =
          name -> {
            Column column = resolver.find(name);
            return column == null ? null : new Expr.ColumnRef(column, span);
          };
    }
  }

  private Slot add(String name, Expr value) {
    Slot slot = new Slot(name, item, null, false);
    slot.value = value;
    slots.add(slot);
    return slot;
  }

  private void addFieldsOf(Expr struct) {
    if (!Types.listsFields(struct.type())) {
      add("*", NameResolver.field(struct, "*", span, span)).behind =
          name -> NameResolver.field(struct, Context.lower(name), span, span);
      return;
    }
    for (SqlType.Field field : struct.type().fields()) {
      add(field.name(), NameResolver.field(struct, Context.lower(field.name()), span, span));
    }
  }

  private List<Slot> modified(List<Column> mentioned) {
    // An empty change drops the column.
    Map<String, Optional<Slot>> changes = new LinkedHashMap<>();
    Map<String, Identifier> written = new LinkedHashMap<>();
    for (Name name : star.except()) {
      NameResolver.Qualified table =
          name.parts().size() == 1
              ? null
              : NameResolver.input(name.parts().subList(0, name.parts().size() - 1), scope);
      if (table != null) {
        drop(table.input(), name.last(), mentioned);
      } else if (name.parts().size() == 1 || !context.has(Capability.DOTTED_FIELDS)) {
        changes.put(key(name.last()), Optional.empty());
        written.put(key(name.last()), name.last());
      }
    }
    for (SelectItem replacement : star.replace()) {
      Identifier name = Objects.requireNonNull(replacement.alias());
      Slot slot = new Slot(context.label(name), item, replacement.expression(), false);
      changes.put(key(name), Optional.of(slot));
      written.put(key(name), name);
    }
    Map<String, String> renames = new HashMap<>();
    for (Expression.Star.Rename rename : star.rename()) {
      renames.put(key(rename.from()), context.label(rename.to()));
      written.put(key(rename.from()), rename.from());
    }
    bringForward(written);

    List<Slot> kept = new ArrayList<>(slots.size());
    Set<String> replaced = new HashSet<>();
    for (Slot slot : slots) {
      String key = context.key(slot.name);
      Behind behind = slot.behind;
      if (behind != null) {
        slot.behind = name -> written.containsKey(context.key(name)) ? null : behind.value(name);
      } else if (written.containsKey(key)) {
        Exprs.addColumns(slot.value(), mentioned);
      } else if (star.ilike() != null && !like(Context.lower(key), Context.lower(star.ilike()))) {
        continue;
      }
      Optional<Slot> changed = changes.getOrDefault(key, Optional.of(slot));
      if (changed.isPresent() && (!changes.containsKey(key) || replaced.add(key))) {
        kept.add(
            renames.containsKey(key) ? renamed(changed.get(), renames.get(key)) : changed.get());
      }
    }
    return kept;
  }

  /** Takes out the column of one FROM item, and leaves its namesakes in the others. */
  private void drop(RangeVariable table, Identifier name, List<Column> mentioned) {
    Expr column = NameResolver.columnOf(table, name, scope);
    if (column == null) {
      reportMissing(name);
      return;
    }
    Exprs.addColumns(column, mentioned);
    slots.removeIf(
        slot -> slot.qualifiers.equals(table.names) && context.key(slot.name).equals(key(name)));
    for (Slot slot : slots) {
      Behind behind = slot.behind;
      if (behind != null && slot.qualifiers.equals(table.names)) {
        slot.behind = other -> context.key(other).equals(key(name)) ? null : behind.value(other);
      }
    }
  }

  private void reportMissing(Identifier name) {
    context.report(
        BindFault.Kind.UNKNOWN_NAME,
        new Diagnostic(context.span(name), "the star has no column " + name.text()));
  }

  /** Gives a slot to each named column that is still behind a rest column. */
  private void bringForward(Map<String, Identifier> written) {
    Set<String> listed = new HashSet<>();
    List<Behind> rests = new ArrayList<>();
    for (Slot slot : slots) {
      listed.add(context.key(slot.name));
      if (slot.behind != null) {
        rests.add(slot.behind);
      }
    }
    for (Identifier name : written.values()) {
      if (listed.contains(key(name))) {
        continue;
      }
      String label = context.label(name);
      List<Expr> values = new ArrayList<>();
      List<Column> candidates = new ArrayList<>();
      for (Behind rest : rests) {
        Expr value = rest.value(label);
        if (value != null) {
          values.add(value);
          Exprs.addColumns(value, candidates);
        }
      }
      if (values.isEmpty() && mayBeExcludedElsewhere(name)) {
        context.unbound.add(context.span(name));
      } else if (values.isEmpty()) {
        reportMissing(name);
      }
      context.partlyKnownTables |= !values.isEmpty();
      add(label, values.size() == 1 ? values.get(0) : new Expr.Unresolved(label, candidates, span));
    }
  }

  /** Redshift's EXCLUDE may name a column of any table in FROM, not only of this star's. */
  private boolean mayBeExcludedElsewhere(Identifier name) {
    return context.has(Capability.DISTRIBUTION_KEYS)
        && scope.inputs.stream()
            .flatMap(input -> input.fields.stream())
            .anyMatch(field -> field.resolver != null || field.key.equals(name.lower()));
  }

  /** The key of the column that a modifier names, which a catalog file may spell otherwise. */
  private String key(Identifier name) {
    String key = context.key(name);
    String other = key;
    for (Slot slot :
        context.has(Capability.CASE_SENSITIVE_QUOTED_NAMES) ? slots : List.<Slot>of()) {
      if (slot.name.equals(key)) {
        return key;
      } else if (slot.name.equalsIgnoreCase(key)) {
        other = slot.name;
      }
    }
    return other;
  }

  private static Slot renamed(Slot slot, String name) {
    Slot copy = new Slot(name, slot.item, slot.syntax, false);
    copy.value = slot.value;
    return copy;
  }

  private static boolean like(String text, String pattern) {
    int at = 0;
    int next = 0;
    int retryAt = -1;
    int retryNext = -1;
    while (at < text.length()) {
      char c = next < pattern.length() ? pattern.charAt(next) : 0;
      if (c == '%') {
        retryNext = ++next;
        retryAt = at;
      } else if (c == '_' || c == text.charAt(at)) {
        next++;
        at++;
      } else if (retryAt < 0) {
        return false;
      } else {
        next = retryNext;
        at = ++retryAt;
      }
    }
    return pattern.substring(next).replace("%", "").isEmpty();
  }
}

package dev.sqlwright.bind.scope;

import dev.sqlwright.bind.Context;
import dev.sqlwright.bind.query.Cte;
import dev.sqlwright.bind.query.SelectState;
import dev.sqlwright.bound.Column;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.FromItem;
import dev.sqlwright.syntax.tree.Identifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The names that one level of a statement adds to those of the levels around it. */
public final class Scope {
  public final Context context;
  public final @Nullable Scope parent;
  public final List<RangeVariable> inputs = new ArrayList<>(2);

  /** The inputs that an unqualified name may mean: an ON clause sees only its own join's. */
  public int firstVisible;

  public int lastVisible = Integer.MAX_VALUE;

  /** On the edge of a subquery: collects the columns that it reads from outside. */
  public @Nullable Set<Column> outerColumns;

  public @Nullable Map<String, Cte> ctes;
  public @Nullable List<Identifier> lambdaParameters;

  /** On the edge of a CTE's body: that CTE. */
  public @Nullable Cte defining;

  /** Unnested elements by alias, each with the rest column for its fields if it may have some. */
  public final Map<String, @Nullable Field> elements = new HashMap<>(0);

  /** Spark's {@code GROUP BY window(at, '1 hour')}, whose key is a column named like the call. */
  public Expression.@Nullable Call timeWindow;

  /** While the FROM clause is bound, the select items that its conditions may name by alias. */
  public final Map<String, Expression> comingAliases = new HashMap<>(0);

  /** Set once the FROM clause is bound. */
  public @Nullable SelectState selection;

  /** The FROM item that is joined on a condition, while it is bound. */
  public @Nullable FromItem joinedOnCondition;

  /** On the edge of a subquery that is a value, and not a table. */
  public boolean givesValue;

  /** Whether it unnests values of an unknown type, which may be rows that bring their fields. */
  public boolean mayHaveOtherColumns;

  /** Whether a name that nothing owns is a variable, as in the expressions of a script. */
  public boolean variables;

  private final List<Field> rests = new ArrayList<>(0);
  private final List<Field> unindexed = new ArrayList<>();
  private final Map<String, List<RangeVariable>> inputsByName = new HashMap<>();
  private @Nullable FieldIndex index;

  public Scope(Context context, @Nullable Scope parent) {
    this.context = context;
    this.parent = parent;
  }

  public Scope child() {
    return new Scope(context, this);
  }

  /** A scope beside this one, which sees what lies around it but not its inputs. */
  public Scope sibling() {
    return new Scope(context, parent);
  }

  /** The edge of a subquery inside {@code around}. */
  public static Scope boundary(Context context, @Nullable Scope around) {
    Scope boundary = new Scope(context, around);
    boundary.outerColumns = new LinkedHashSet<>();
    return boundary;
  }

  /** Whether the FROM items of an enclosing query can be named here. */
  public boolean seesOuterInputs() {
    return parent != null && (!parent.inputs.isEmpty() || parent.seesOuterInputs());
  }

  public List<Column> outerColumns() {
    return outerColumns == null ? List.of() : List.copyOf(outerColumns);
  }

  /** Notes that {@code columns} of {@code owner} are read here; true if that crosses a subquery. */
  public boolean reach(Scope owner, Collection<Column> columns) {
    boolean crossed = false;
    for (Scope at = this; at != null && at != owner; at = at.parent) {
      if (at.outerColumns != null) {
        at.outerColumns.addAll(columns);
        crossed = true;
      }
    }
    return crossed;
  }

  public void add(RangeVariable input) {
    for (Field field : input.fields) {
      field.place = inputs.size();
    }
    inputs.add(input);
    rests.addAll(input.rests);
    unindexed.addAll(input.fields);
    for (String name : input.names) {
      List<RangeVariable> named = inputsByName.get(name);
      if (named == null) {
        named = new ArrayList<>(1);
        inputsByName.put(name, named);
      }
      named.add(input);
    }
  }

  /** Takes the inputs from {@code first} on out of sight, as after a semi join. */
  public void hideFrom(int first) {
    for (RangeVariable input : inputs.subList(first, inputs.size())) {
      for (Field field : input.fields) {
        field.unqualified = false;
      }
      for (String name : input.names) {
        inputsByName.getOrDefault(name, new ArrayList<>()).remove(input);
      }
    }
  }

  public List<RangeVariable> inputsNamed(String key) {
    List<RangeVariable> named = inputsByName.get(key);
    return named == null ? List.of() : named;
  }

  /** The fields that an unqualified name is known to mean. */
  public List<Field> fieldsNamed(String key) {
    if (inputs.isEmpty()) {
      return List.of();
    }
    if (index == null) {
      index = new FieldIndex(unindexed.size());
    }
    for (Field field : unindexed) {
      index.add(field);
    }
    unindexed.clear();
    return visible(index.get(key));
  }

  /** The rest columns behind which an unqualified name may be. */
  public List<Field> rests() {
    return visible(rests);
  }

  private List<Field> visible(List<Field> fields) {
    if (fields.isEmpty() || (fields.size() == 1 && isVisible(fields.get(0)))) {
      return fields;
    }
    List<Field> visible = new ArrayList<>(2);
    for (Field field : fields) {
      if (isVisible(field)) {
        visible.add(field);
      }
    }
    return visible;
  }

  private boolean isVisible(Field field) {
    return field.unqualified && field.place >= firstVisible && field.place <= lastVisible;
  }
}

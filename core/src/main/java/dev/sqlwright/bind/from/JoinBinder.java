package dev.sqlwright.bind.from;

import dev.sqlwright.bind.Context;
import dev.sqlwright.bind.expression.ExpressionBinder;
import dev.sqlwright.bind.scope.Field;
import dev.sqlwright.bind.scope.NameResolver;
import dev.sqlwright.bind.scope.RangeVariable;
import dev.sqlwright.bind.scope.RestColumnResolver;
import dev.sqlwright.bind.scope.Scope;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Relation.Join;
import dev.sqlwright.bound.SelectList;
import dev.sqlwright.catalog.Collation;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.TypeSystem;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.FromItem;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds a join, spelling USING and NATURAL out as equalities. */
final class JoinBinder {
  private record Key(String name, Expr left, Expr right) {}

  private final FromItem.Join node;
  private final Scope scope;
  private final Context context;
  private final Span span;

  /** Where the inputs of its two sides begin in the scope. */
  private final int leftStart;

  private int rightStart;

  private JoinBinder(FromItem.Join node, Scope scope) {
    this.node = node;
    this.scope = scope;
    this.context = scope.context;
    this.span = context.span(node);
    this.leftStart = scope.inputs.size();
  }

  static BoundFrom bind(FromItem.Join node, Scope scope) {
    return new JoinBinder(node, scope).bind();
  }

  private BoundFrom bind() {
    BoundFrom left = FromBinder.bind(node.left(), scope);
    rightStart = scope.inputs.size();
    boolean conditional =
        node.using() != null
            || (node.on() != null && !(node.on().expression() instanceof Expression.Literal));
    scope.joinedOnCondition = conditional ? node.right() : null;
    BoundFrom right = FromBinder.bind(node.right(), scope);

    int firstVisible = scope.firstVisible;
    boolean opaque = node.kind() == FromItem.Join.Kind.ASOF;
    List<Key> keys = new ArrayList<>(0);
    Join.Form form = node.on() == null ? Join.Form.CROSS : Join.Form.ON;
    if (node.using() != null) {
      form = Join.Form.USING;
      for (Identifier name : node.using().names()) {
        keys.add(key(name, context.span(name)));
      }
    } else if (node.natural()) {
      form = Join.Form.NATURAL;
      opaque |= addCommonKeys(left, right, keys);
    }
    List<Expr> terms = new ArrayList<>(1);
    for (Key key : keys) {
      terms.add(new Expr.Compare(Comparison.EQUAL, key.left(), key.right(), key.left().span()));
    }
    scope.firstVisible = leftStart;
    if (node.on() != null) {
      terms.add(ExpressionBinder.bind(node.on().expression(), scope));
    }
    scope.firstVisible = firstVisible;

    Span written = node.using() == null ? span : context.span(node.using());
    Expr condition = terms.isEmpty() ? null : Exprs.and(terms, written);
    Join join = new Join(kind(), left.relation(), right.relation(), condition, form, opaque, span);
    if (join.kind() == Join.Kind.SEMI || join.kind() == Join.Kind.ANTI) {
      scope.hideFrom(rightStart);
      return new BoundFrom(join, left.fields(), span);
    }
    left.fields().addAll(right.fields());
    return keys.isEmpty()
        ? new BoundFrom(join, left.fields(), span)
        : merged(join, keys, left.fields());
  }

  private Join.Kind kind() {
    return switch (node.kind()) {
      case INNER, CROSS -> Join.Kind.INNER;
      case LEFT, ASOF -> Join.Kind.LEFT;
      case RIGHT -> Join.Kind.RIGHT;
      case FULL -> Join.Kind.FULL;
      case SEMI -> Join.Kind.SEMI;
      case ANTI -> Join.Kind.ANTI;
    };
  }

  private Key key(Identifier name, Span at) {
    scope.firstVisible = leftStart;
    scope.lastVisible = rightStart - 1;
    Expr left = NameResolver.joinKey(name, at, scope);
    scope.firstVisible = rightStart;
    scope.lastVisible = Integer.MAX_VALUE;
    return new Key(context.label(name), left, NameResolver.joinKey(name, at, scope));
  }

  /** Returns whether unknown columns may be common too. */
  private boolean addCommonKeys(BoundFrom left, BoundFrom right, List<Key> keys) {
    boolean open = false;
    Set<String> onRight = new HashSet<>();
    for (Field field : FromBinder.starFields(right)) {
      open |= field.resolver != null;
      onRight.add(context.key(field.name));
    }
    for (Field field : FromBinder.starFields(left)) {
      open |= field.resolver != null;
      if (field.resolver == null && onRight.remove(context.key(field.name))) {
        keys.add(key(new Identifier(field.name, field.key, true, node.start(), node.end()), span));
      }
    }
    return open;
  }

  /** Each key becomes one column, which comes first in a star. */
  private BoundFrom merged(Join join, List<Key> keys, Deque<Field> fields) {
    int firstVisible = scope.firstVisible;
    scope.firstVisible = leftStart;
    for (Key key : keys) {
      Set<Column> sides = Exprs.columns(key.left());
      Exprs.addColumns(key.right(), sides);
      for (Field field : scope.fieldsNamed(Context.lower(key.name()))) {
        // Only a qualified name still reaches the two sides.
        if (context.key(field.name).equals(context.key(key.name()))
            || sides.containsAll(field.columns)) {
          field.unqualified = false;
        }
      }
    }
    scope.firstVisible = firstVisible;

    Relation rows = join;
    List<Field> merged = new ArrayList<>(keys.size());
    if (join.kind() == Join.Kind.FULL
        || keys.stream().anyMatch(key -> source(key, join.kind()) == null)) {
      rows = coalesced(join, keys, merged);
    } else {
      for (Key key : keys) {
        merged.add(Field.reading(key.name(), Objects.requireNonNull(source(key, join.kind()))));
      }
    }
    Identifier alias = node.usingAlias();
    // The tree does not keep the alias, which would capture an outer table's name if one moved
    // here.
    if (alias != null && scope.seesOuterInputs()) {
      context.unbound.add(context.span(alias));
    }
    scope.add(new RangeVariable(alias == null ? List.of() : List.of(context.key(alias)), merged));
    for (int i = merged.size() - 1; i >= 0; i--) {
      fields.addFirst(merged.get(i));
    }
    return new BoundFrom(rows, fields, span);
  }

  /**
   * The side that a merged key is a plain copy of, if either is. The key has the type that holds
   * both: USING a BIGINT and a NUMERIC, 3 / 2 is 1.5, and USING a DATE and a TIMESTAMP it has a
   * time.
   */
  private @Nullable Expr source(Key key, Join.Kind kind) {
    List<Expr> sides = List.of(key.left(), key.right());
    boolean inner = kind == Join.Kind.INNER;
    boolean rightFirst =
        kind == Join.Kind.RIGHT
            || (inner
                && key.left() instanceof Expr.Unresolved
                && key.right() instanceof Expr.ColumnRef);
    Expr first = sides.get(rightFirst ? 1 : 0);
    Expr second = sides.get(rightFirst ? 0 : 1);
    SqlType merged = mergedType(key);
    if (first.type().kind() == SqlType.Kind.UNKNOWN
        || second.type().kind() == SqlType.Kind.UNKNOWN
        || holds(first.type(), merged)) {
      return first;
    }
    return inner && holds(second.type(), merged) ? second : null;
  }

  private SqlType mergedType(Key key) {
    SqlType type = context.commonType(List.of(key.left(), key.right()));
    boolean alike = key.left().type().collation().equals(key.right().type().collation());
    return alike || !type.isText() ? type : type.withCollation(Collation.UNKNOWN);
  }

  private boolean holds(SqlType side, SqlType merged) {
    return side.kind() == merged.kind()
        && (context.dialect.typeSystem() != TypeSystem.POSTGRES
            || side.isUnboundedText() == merged.isUnboundedText())
        && side.hasFixedScale() == merged.hasFixedScale()
        && side.collation().equals(merged.collation());
  }

  /** A projection that adds the COALESCE of each key, with all fields moved onto its outputs. */
  private Relation coalesced(Join join, List<Key> keys, List<Field> merged) {
    List<Relation.Computed> outputs = new ArrayList<>();
    for (Key key : keys) {
      List<Expr> sides = List.of(key.left(), key.right());
      Column column = context.column(key.name(), mergedType(key));
      Expr kept = sides.get(join.kind() == Join.Kind.RIGHT ? 1 : 0);
      Expr value =
          join.kind() != Join.Kind.FULL && kept.type().isInteger() && column.type().isInteger()
              ? new Expr.Cast(kept, column.type(), false, kept.span())
              : new Expr.Call("coalesce", sides, column.type(), key.left().span());
      outputs.add(new Relation.Computed(column, value));
      merged.add(Field.of(key.name(), column));
    }
    for (RangeVariable input : scope.inputs.subList(leftStart, scope.inputs.size())) {
      input.scan = null;
      for (Field field : input.fields) {
        // A key that an earlier join merged and this one hides has no name left.
        if (field.unqualified || !input.names.isEmpty()) {
          moveOnto(outputs, field);
        }
      }
    }
    return new Relation.Project(join, outputs, SelectList.IMPLICIT, false, false, span);
  }

  private void moveOnto(List<Relation.Computed> outputs, Field field) {
    Expr value = field.read(span);
    RestColumnResolver below = field.resolver;
    Column column;
    if (below == null) {
      column = context.column(field.name, value.type());
    } else {
      field.resolver =
          new RestColumnResolver(
              context.dialect, below.doubtful, name -> passOn(below.find(name), outputs));
      column = context.rest(field.resolver);
    }
    outputs.add(new Relation.Computed(column, value));
    field.columns = List.of(column);
    field.uncertain = false;
  }

  private @Nullable Column passOn(@Nullable Column source, List<Relation.Computed> outputs) {
    if (source == null) {
      return null;
    }
    Column column = context.column(source.name(), source.type());
    outputs.add(new Relation.Computed(column, new Expr.ColumnRef(source, span)));
    return column;
  }
}

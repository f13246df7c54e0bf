package dev.sqlwright.bind.from;

import dev.sqlwright.bind.Context;
import dev.sqlwright.bind.query.Cte;
import dev.sqlwright.bind.query.QueryBinder;
import dev.sqlwright.bind.scope.Field;
import dev.sqlwright.bind.scope.RangeVariable;
import dev.sqlwright.bind.scope.Scope;
import dev.sqlwright.bind.statement.ScriptState;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.TableReference;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.syntax.tree.Alias;
import dev.sqlwright.syntax.tree.FromItem;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.text.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Binds the items of a FROM clause and makes their names visible. */
public final class FromBinder {
  private FromBinder() {}

  public static BoundFrom bind(FromItem item, Scope scope) {
    if (item instanceof FromItem.Table table) {
      return table(table, false, scope);
    } else if (item instanceof FromItem.Join join) {
      return JoinBinder.bind(join, scope);
    } else if (item instanceof FromItem.Derived derived) {
      return derived(derived, scope);
    } else if (item instanceof FromItem.Function function) {
      return TableFunctions.bind(function, scope);
    } else if (item instanceof FromItem.Files files) {
      return TableFunctions.files(files, scope);
    } else if (item instanceof FromItem.Piped piped) {
      return piped(piped, scope);
    } else if (item instanceof FromItem.Aliased aliased) {
      return aliased(aliased, scope);
    } else if (item instanceof FromItem.Sampled sampled) {
      scope.context.leaveUnbound(sampled.arguments());
      return sampled.input() instanceof FromItem.Table table
          ? table(table, true, scope)
          : Reshapes.sample(sampled, scope);
    } else if (item instanceof FromItem.Pivot pivot) {
      return Reshapes.pivot(pivot, scope);
    } else if (item instanceof FromItem.Unpivot unpivot) {
      return Reshapes.unpivot(unpivot, scope);
    }
    return Reshapes.matchRecognize((FromItem.MatchRecognize) item, scope);
  }

  private static BoundFrom table(FromItem.Table item, boolean sampled, Scope scope) {
    Context context = scope.context;
    List<Identifier> parts = item.name().parts();
    TableReference reference = reference(item, sampled, context);
    Cte cte = parts.size() == 1 ? Cte.find(parts.get(0), scope) : null;
    if (cte != null) {
      return named(cte.read(reference, scope), item, reference, scope);
    }
    ScriptState.Found found = find(reference.written(), reference.span(), context);
    if (!found.known() && isPath(item, scope)) {
      return TableFunctions.path(item, scope);
    }
    if (parts.size() > 1) {
      context.schemas.add(parts.get(0).lower());
    }
    return named(context.views.read(found, reference, scope), item, reference, scope);
  }

  /** The table that a statement writes, which is never replaced by a view's definition. */
  public static BoundFrom target(FromItem.Table item, Scope scope) {
    Context context = scope.context;
    TableReference reference = reference(item, false, context);
    ScriptState.Found found = find(reference.written(), reference.span(), context);
    if (item.name().parts().size() > 1) {
      context.schemas.add(item.name().parts().get(0).lower());
    }
    return named(context.views.scan(found, reference), item, reference, scope);
  }

  public static ScriptState.Found find(TableName written, Span span, Context context) {
    return context.state.find(written, context.views.current(), span);
  }

  private static TableReference reference(FromItem.Table item, boolean sampled, Context context) {
    Alias alias = item.alias();
    boolean only = item.start() < item.name().start();
    return new TableReference(
        context.tableName(item.name()),
        context.span(item.name()),
        alias == null ? null : context.label(alias.name()),
        alias == null ? List.of() : context.labels(alias.columns()),
        new ArrayList<>(0),
        !sampled && !context.locking && !only && !item.versioned());
  }

  private static BoundFrom named(
      TableRead read, FromItem.Table item, TableReference reference, Scope scope) {
    Context context = scope.context;
    RangeVariable input =
        RangeVariable.aliased(
            item.alias(), context.key(item.name().last()), read.fields(), context);
    input.qualifiers = reference.qualifiers();
    TableName actual = reference.written();
    if (read.relation() instanceof Relation.Scan scan) {
      actual = scan.table().name();
      input.scan = scan;
    }
    if (item.alias() == null) {
      // A project's catalog may know the table by another name altogether.
      boolean renamed = !actual.table().equalsIgnoreCase(reference.written().table());
      input.tables = renamed ? List.of(reference.written()) : List.of(reference.written(), actual);
    }
    return BoundFrom.of(read.relation(), input, scope, context.span(item));
  }

  /** Whether {@code c.items} is an array in the FROM item {@code c}, and not a table. */
  private static boolean isPath(FromItem.Table item, Scope scope) {
    Context context = scope.context;
    List<Identifier> parts = item.name().parts();
    Identifier first = parts.get(0);
    if (parts.size() < 2 || !context.has(Capability.PATHS_IN_FROM)) {
      return false;
    }
    boolean likeTable =
        context.schemas.contains(first.lower())
            || (first.quoted() && context.has(Capability.DASHED_TABLE_NAMES));
    if (likeTable && item.position() == null) {
      return false;
    }
    for (Scope at = scope; at != null; at = at.parent) {
      for (RangeVariable input : at.inputsNamed(first.lower())) {
        // "sales JOIN sales.regions ON ..." is a table and a schema of one name.
        if (scope.joinedOnCondition == item
            && !input.tables.isEmpty()
            && !context.has(Capability.ROW_VALUES)) {
          return false;
        } else if (!input.rests.isEmpty() || !input.named(parts.get(1).lower()).isEmpty()) {
          return true;
        }
      }
      if (at.elements.containsKey(first.lower())) {
        return true;
      }
    }
    return false;
  }

  private static BoundFrom derived(FromItem.Derived item, Scope scope) {
    Context context = scope.context;
    Alias alias = item.alias();
    Scope boundary = Scope.boundary(context, item.lateral() ? scope : scope.parent);
    Query query = QueryBinder.bind(item.query(), boundary);
    Relation derived =
        new Relation.Derived(
            alias == null ? null : context.label(alias.name()),
            alias == null ? List.of() : context.labels(alias.columns()),
            query,
            item.lateral(),
            boundary.outerColumns(),
            context.span(item));
    RangeVariable input =
        RangeVariable.aliased(alias, null, Field.of(query.columns(), context), context);
    return BoundFrom.of(derived, input, scope, derived.span());
  }

  private static BoundFrom piped(FromItem.Piped item, Scope scope) {
    Context context = scope.context;
    Scope boundary = Scope.boundary(context, scope.parent);
    if (context.pipedAliases == null) {
      context.pipedAliases = new HashMap<>();
    }
    Map<Column, List<String>> aliases = context.pipedAliases;
    Query query = QueryBinder.bind(item.query(), boundary);
    List<Field> fields = Field.of(query.columns(), context);
    Map<List<String>, List<Field>> byAlias = new LinkedHashMap<>();
    for (Field field : fields) {
      List<String> names =
          item.qualifiers().isEmpty() ? List.of() : aliases.getOrDefault(field.column(), List.of());
      byAlias.computeIfAbsent(names, none -> new ArrayList<>()).add(field);
    }
    byAlias.forEach(
        (names, own) -> {
          RangeVariable input = new RangeVariable(names, own);
          // The merged keys of a USING are still reached through either alias.
          input.anyQualifier = names.isEmpty() && !item.qualifiers().isEmpty();
          scope.add(input);
        });
    Relation derived =
        new Relation.Derived(
            null, List.of(), query, false, boundary.outerColumns(), context.span(item));
    return new BoundFrom(derived, new ArrayDeque<>(fields), derived.span());
  }

  private static BoundFrom aliased(FromItem.Aliased item, Scope scope) {
    BoundFrom inner = bind(item.input(), scope.sibling());
    RangeVariable input =
        RangeVariable.aliased(item.alias(), null, starFields(inner), scope.context);
    return BoundFrom.of(inner.relation(), input, scope, scope.context.span(item));
  }

  /** Fresh fields for what a star over {@code from} gives. */
  public static List<Field> starFields(BoundFrom from) {
    List<Field> fields = new ArrayList<>(from.fields().size());
    for (Field field : from.fields()) {
      if (field.unqualified && field.inStar) {
        fields.add(field.named(field.name));
      }
    }
    return fields;
  }
}

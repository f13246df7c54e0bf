package dev.sqlwright.bind.from;

import dev.sqlwright.bind.BindException;
import dev.sqlwright.bind.Context;
import dev.sqlwright.bind.expression.CallBinder;
import dev.sqlwright.bind.scope.Scope;
import dev.sqlwright.bind.statement.ScriptState;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.ViewAsSubquery;
import dev.sqlwright.bound.ViewObstacle;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.catalog.SqlTypes;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.catalog.View;
import dev.sqlwright.catalog.ViewSource;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.dialect.FunctionTraits;
import dev.sqlwright.dialect.Functions;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.FromItem;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Node;
import dev.sqlwright.syntax.tree.Nodes;
import dev.sqlwright.syntax.tree.Query;
import dev.sqlwright.syntax.tree.SelectItem;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Whether the text of one view means, in the statement being bound, what it meant when made. */
final class ViewPortability {
  private final Context context;
  private final View view;
  private final List<ViewAsSubquery.QualifiedName> names = new ArrayList<>();
  private final List<String> bareNames = new ArrayList<>();
  private final Set<String> mentioned = new HashSet<>();
  private final Set<String> exposed = new HashSet<>();
  private final @Nullable ViewObstacle obstacle;
  private boolean takesAllColumns;
  private boolean namesUserObjects;
  private boolean callsRenamed;
  private boolean hasWith;
  private boolean recursive;
  private boolean isVolatile;

  ViewPortability(
      View view,
      Query text,
      Definition bound,
      List<Views.Reference> references,
      boolean readsVolatileView,
      Context context) {
    this.context = context;
    this.view = view;
    isVolatile = readsVolatileView;
    Nodes.beneath(text).forEach(this::note);
    references.forEach(reference -> exposed.add(context.key(reference.written().exposedName())));
    ViewObstacle first =
        callsRenamed
            ? ViewObstacle.RENAMED
            : namesUserObjects && !context.state.hasPathOf(view)
                ? ViewObstacle.OTHER_FUNCTION
                : ClockWords.areFixedIn(bound.body()) ? ViewObstacle.FIXED_CLOCK : null;
    for (Views.Reference reference : references) {
      first = first != null ? first : check(reference);
    }
    obstacle = first;
  }

  /** What keeps the text out of any place in the statement. */
  @Nullable ViewObstacle obstacle() {
    return obstacle;
  }

  /** Whether two uses in one statement may see different rows. */
  boolean isVolatile() {
    return isVolatile;
  }

  ViewAsSubquery at(Scope place) {
    boolean inCte = false;
    boolean hidden = false;
    for (Scope at = place; at != null; at = at.parent) {
      inCte |= at.defining != null;
      hidden |= at.ctes != null && !Collections.disjoint(at.ctes.keySet(), bareNames);
    }
    boolean nested = context.has(Capability.FLAT_WITH) && (recursive || (hasWith && inCte));
    return new ViewAsSubquery(
        names,
        hasWith,
        hidden ? ViewObstacle.HIDDEN_BY_CTE : nested ? ViewObstacle.NESTED_WITH : null);
  }

  private void note(Node node) {
    if (node instanceof Expression.ColumnRef ref && ref.parts().size() == 1) {
      mentioned.add(context.key(ref.parts().get(0)));
    } else if (node instanceof FromItem.Join join) {
      takesAllColumns |= join.natural();
      for (Identifier key : join.using() == null ? List.<Identifier>of() : join.using().names()) {
        mentioned.add(context.key(key));
      }
    } else if (node instanceof SelectItem item) {
      takesAllColumns |= item.expression() instanceof Expression.Star;
    } else if (node instanceof Expression.Star star) {
      // That of COUNT(*) reads no column.
      takesAllColumns |= star.qualifier() != null;
    } else if (node instanceof FromItem.Pivot || node instanceof FromItem.Unpivot) {
      takesAllColumns = true;
    } else if (node instanceof Query.With with) {
      hasWith = true;
      recursive |= with.with().recursive();
    } else if (node instanceof Expression.Cast cast) {
      SqlType type = SqlTypes.of(cast.type(), context.dialect);
      namesUserObjects |=
          type.kind() == SqlType.Kind.OTHER && !type.isUuid() && !type.name().contains(".");
    } else if (node instanceof Expression.Call call && !call.operator() && !isGroupingSet(call)) {
      FunctionTraits traits = Functions.of(CallBinder.functionName(call, context));
      namesUserObjects |= !traits.known() && !call.name().contains(".");
      callsRenamed |=
          context.state.renamesFunction(call.name().substring(call.name().lastIndexOf('.') + 1));
      // GETDATE holds still within a statement.
      isVolatile |= traits.mayBeVolatile() && !call.is(Builtin.GETDATE);
    }
  }

  private static boolean isGroupingSet(Expression.Call call) {
    return call.is(Builtin.ROLLUP) || call.is(Builtin.CUBE) || call.is(Builtin.GROUPING_SETS);
  }

  private @Nullable ViewObstacle check(Views.Reference reference) {
    ScriptState.Found found = reference.found();
    ViewSource source = found.source();
    if (found.table().hasPolicy()) {
      return ViewObstacle.POLICY;
    } else if (source != null && (source.renamed() || !source.formerNames().isEmpty())) {
      return ViewObstacle.RENAMED;
    } else if (source != null && showsNewColumns(source)) {
      return ViewObstacle.NEW_COLUMNS;
    }
    TableName written = reference.written().written();
    String schema = found.table().name().schema();
    Span span = reference.written().span();
    if (written.schema() == null && schema != null && !found.temporary()) {
      if (!context.state.isOnPathOf(view, schema)) {
        return ViewObstacle.GUESSED_TABLE;
      }
      written = written.within(TableName.of(schema));
      names.add(
          new ViewAsSubquery.QualifiedName(
              span, context.dialect.quote(schema) + "." + span.text()));
    } else if (written.schema() == null) {
      bareNames.add(context.key(written.table()));
      if (!found.temporary() && !context.state.hasPathOf(view)) {
        return ViewObstacle.OTHER_TABLE;
      }
    }
    return means(written, found, span) ? null : ViewObstacle.OTHER_TABLE;
  }

  private boolean showsNewColumns(ViewSource source) {
    // A table's name as a value is its whole row.
    boolean whole = takesAllColumns || !Collections.disjoint(mentioned, exposed);
    return whole
        ? source.redefined() || !source.added().isEmpty()
        : !Collections.disjoint(mentioned, source.added());
  }

  private boolean means(TableName written, ScriptState.Found found, Span span) {
    try {
      ScriptState.Found here = context.state.find(written, null, span);
      return here.temporary() == found.temporary()
          && here.known() == found.known()
          && (here.known()
              ? here.table().name().equals(found.table().name())
              : here.table().name().matches(found.table().name()));
    } catch (BindException ambiguous) {
      return false;
    }
  }
}

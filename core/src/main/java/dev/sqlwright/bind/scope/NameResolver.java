package dev.sqlwright.bind.scope;

import dev.sqlwright.bind.Context;
import dev.sqlwright.bind.expression.CallBinder;
import dev.sqlwright.bind.expression.ExpressionBinder;
import dev.sqlwright.bind.expression.Types;
import dev.sqlwright.bind.query.Positions;
import dev.sqlwright.bind.query.SelectState;
import dev.sqlwright.bind.query.Slot;
import dev.sqlwright.bind.query.Stars;
import dev.sqlwright.bound.BindFault;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.text.Diagnostic;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides what a name in an expression means, from the innermost scope outward. */
public final class NameResolver {

  /** VARIABLE when the script has declared one of the name, which a column may have too. */
  private enum Meaning {
    COLUMN,
    VARIABLE
  }

  private enum Ambiguity {
    REPORTED,
    ALLOWED
  }

  private final Scope scope;
  private final Context context;
  private final Span span;

  private NameResolver(Scope scope, Span span) {
    this.scope = scope;
    this.context = scope.context;
    this.span = span;
  }

  public static Expr resolve(Expression.ColumnRef ref, Scope scope) {
    NameResolver resolver = new NameResolver(scope, scope.context.span(ref));
    List<Identifier> parts = ref.parts();
    Meaning meaning = ref.variable() ? Meaning.VARIABLE : Meaning.COLUMN;
    Expr found =
        parts.size() == 1
            ? resolver.simple(parts.get(0), meaning)
            : resolver.dotted(parts, meaning);
    return found != null ? found : new UnknownName(scope, resolver.span).bind(parts);
  }

  /** A USING key among the visible inputs of {@code scope} itself. */
  public static Expr joinKey(Identifier name, Span span, Scope scope) {
    NameResolver resolver = new NameResolver(scope, span);
    List<Field> fields = fieldsNamed(scope, name);
    Expr found =
        fields.isEmpty()
            ? resolver.behind(scope.rests(), name, true)
            : resolver.oneOf(fields, name, Ambiguity.ALLOWED);
    return found != null ? found : new UnknownName(scope, span).bind(List.of(name));
  }

  /** The column of one input, or null if it has none of that name. */
  public static @Nullable Expr columnOf(RangeVariable input, Identifier name, Scope scope) {
    return new NameResolver(scope, scope.context.span(name)).in(input, name);
  }

  /** The input that the whole of {@code qualifier} names, with the scope that holds it. */
  public record Qualified(RangeVariable input, Scope owner) {}

  public static @Nullable Qualified input(List<Identifier> qualifier, Scope scope) {
    for (Scope at = scope; at != null; at = at.parent) {
      RangeVariable input = inputAt(at, qualifier);
      if (input != null) {
        noteQualifier(input, qualifier, scope.context);
        return new Qualified(input, at);
      }
    }
    return null;
  }

  private static @Nullable RangeVariable inputAt(Scope at, List<Identifier> qualifier) {
    List<RangeVariable> named = at.inputsNamed(at.context.key(qualifier.get(qualifier.size() - 1)));
    for (int i = named.size() - 1; i >= 0; i--) {
      if (qualifier.size() == 1 || named.get(i).isTable(qualifier)) {
        return named.get(i);
      }
    }
    return null;
  }

  private static void noteQualifier(
      RangeVariable input, List<Identifier> qualifier, Context context) {
    if (qualifier.size() > 1 && input.qualifiers != null) {
      int end = qualifier.get(qualifier.size() - 1).end();
      input.qualifiers.add(context.span(qualifier.get(0).start(), end));
    }
  }

  private @Nullable Expr simple(Identifier name, Meaning meaning) {
    boolean mayBeHidden = false;
    for (Scope at = scope; at != null; at = at.parent) {
      if (isLambdaParameter(at, name)) {
        return new Expr.Parameter(name.text(), span);
      }
      Expr found = simpleAt(at, name, meaning);
      if (found != null) {
        // Of a variable and a column with one name, Redshift reads the variable.
        return (mayBeHidden || meaning == Meaning.VARIABLE) && found instanceof Expr.ColumnRef
            ? new Expr.Assumed(found, span)
            : found;
      }
      mayBeHidden |= at.mayHaveOtherColumns;
    }
    if (meaning == Meaning.VARIABLE) {
      return new Expr.Parameter(name.text(), span);
    }
    return lastResort(name);
  }

  private @Nullable Expr simpleAt(Scope at, Identifier name, Meaning meaning) {
    SelectState selection = at.selection;
    List<Field> known = fieldsNamed(at, name);
    if (selection != null && isLocal(at)) {
      Expr alias =
          selection.alias(name, span, known, meaning == Meaning.COLUMN && !at.rests().isEmpty());
      if (alias != null) {
        return alias;
      }
    }
    if (!known.isEmpty()) {
      return from(at, oneOf(known, name, Ambiguity.REPORTED));
    }
    if (meaning == Meaning.VARIABLE || at.inputs.isEmpty()) {
      return null;
    }
    Expression.Call window = at.timeWindow;
    if (window != null && at == scope && window.name().equals(name.lower())) {
      // Its own argument may be a column of that name.
      at.timeWindow = null;
      Expr key = ExpressionBinder.bind(window, at);
      at.timeWindow = window;
      return key;
    }
    Expr row = wholeRow(at, name);
    if (row != null) {
      return from(at, row);
    }
    Expr pseudo = PseudoColumns.find(at, context.label(name), span);
    return pseudo != null ? from(at, pseudo) : discovered(at, name);
  }

  /**
   * The fields of {@code at} that an unqualified name means. One that is spelled in another letter
   * case counts only where nothing else could be meant, since catalog files differ in case.
   */
  private static List<Field> fieldsNamed(Scope at, Identifier name) {
    Context context = at.context;
    List<Field> all = at.fieldsNamed(name.lower());
    if (all.isEmpty() || !context.has(Capability.CASE_SENSITIVE_QUOTED_NAMES)) {
      return all;
    }
    String key = context.key(name);
    List<Field> exact = context.spelledAs(key, all);
    if (!exact.isEmpty()) {
      return exact;
    }
    boolean doubtful = context.doubtfulSpellings.contains(all.get(0).name);
    for (Scope other = at; other != null; other = other.parent) {
      Slot alias = other.selection == null ? null : other.selection.output(key);
      if (!context.spelledAs(key, other.fieldsNamed(name.lower())).isEmpty()
          || (!doubtful
              && (!other.rests().isEmpty()
                  || (alias != null && alias.aliased && !alias.binding)))) {
        return List.of();
      }
    }
    return all;
  }

  /** Whether no subquery lies between here and {@code at}. */
  private boolean isLocal(Scope at) {
    return scope == at || !scope.reach(at, List.of());
  }

  private static boolean isLambdaParameter(Scope at, Identifier name) {
    if (at.lambdaParameters != null) {
      for (Identifier parameter : at.lambdaParameters) {
        if (parameter.lower().equals(name.lower())) {
          return true;
        }
      }
    }
    return false;
  }

  private @Nullable Expr wholeRow(Scope at, Identifier name) {
    List<RangeVariable> named = at.inputsNamed(context.key(name));
    if (named.isEmpty() || !context.has(Capability.ROW_VALUES) || yieldsToOuterColumn(at, name)) {
      return null;
    }
    RangeVariable input = named.get(0);
    // A table's own name is more often that of one of its columns, as in SUM(sales) FROM sales.
    boolean mayBeColumn =
        !input.tables.isEmpty()
            && !at.rests().isEmpty()
            && (input.scan != null || !context.has(Capability.ALIASES_HIDE_COLUMNS));
    return mayBeColumn && context.rowArgument != name ? null : Stars.row(input.fields, span);
  }

  /** PostgreSQL looks for a column in every enclosing query before it takes a name for a table. */
  private boolean yieldsToOuterColumn(Scope at, Identifier name) {
    for (Scope outer = at.parent; outer != null; outer = outer.parent) {
      if (!fieldsNamed(outer, name).isEmpty()) {
        return context.dialect.typeSystem().descendsFromPostgres();
      }
    }
    return false;
  }

  /** A name that no input of {@code at} is known to have, though some may. */
  private @Nullable Expr discovered(Scope at, Identifier name) {
    List<Field> rests = at.rests();
    if (rests.isEmpty()) {
      return null;
    }
    SelectState selection = at.selection;
    // Every use of a name in one SELECT must read alike, whatever is proved in between.
    Expr.Unresolved earlier = selection == null ? null : selection.undecided.get(context.key(name));
    if (earlier != null) {
      return from(at, new Expr.Unresolved(earlier.name(), earlier.candidates(), span));
    }
    List<Field> proved = new ArrayList<>(1);
    List<Field> likely = new ArrayList<>(rests.size());
    for (Field rest : rests) {
      RestColumnResolver resolver = Objects.requireNonNull(rest.resolver);
      if (resolver.isProved(context.key(name))) {
        proved.add(rest);
      } else if (!resolver.doubtful) {
        likely.add(rest);
      }
    }
    Outside outside = proved.isEmpty() ? outside(at, name) : Outside.NO;
    if (proved.isEmpty() && likely.isEmpty() && outside == Outside.KNOWN) {
      return null;
    }
    List<Field> owners = !proved.isEmpty() ? proved : likely.isEmpty() ? rests : likely;
    boolean certain = !proved.isEmpty() || (outside == Outside.NO && owners.size() == rests.size());
    Expr found = behind(owners, name, certain);
    if (found == null) {
      return null;
    }
    if (selection != null && isLocal(at)) {
      selection.sawColumn(context.key(name), found);
    }
    Expr value = from(at, found);
    return certain || found instanceof Expr.Unresolved ? value : new Expr.Assumed(value, span);
  }

  private enum Outside {
    NO,
    POSSIBLE,
    KNOWN
  }

  /** Whether a scope around {@code at} could own the name. */
  private static Outside outside(Scope at, Identifier name) {
    Outside answer = Outside.NO;
    for (Scope outer = at.parent; outer != null; outer = outer.parent) {
      if (!fieldsNamed(outer, name).isEmpty()) {
        return Outside.KNOWN;
      }
      for (Field rest : outer.rests()) {
        if (Objects.requireNonNull(rest.resolver).isProved(at.context.key(name))) {
          return Outside.KNOWN;
        }
        answer = Outside.POSSIBLE;
      }
    }
    return answer;
  }

  private @Nullable Expr behind(List<Field> rests, Identifier name, boolean prove) {
    String label = context.label(name);
    List<Column> candidates = new ArrayList<>(rests.size());
    RestColumnResolver owner = null;
    for (Field rest : rests) {
      RestColumnResolver resolver = Objects.requireNonNull(rest.resolver);
      Column column = resolver.find(label);
      if (column != null && resolver.isProved(context.key(name)) && prove) {
        return new Expr.ColumnRef(column, span);
      } else if (column != null) {
        candidates.add(column);
        owner = resolver;
      }
    }
    if (owner == null) {
      return null;
    } else if (candidates.size() > 1) {
      return new Expr.Unresolved(label, candidates, span);
    }
    if (prove) {
      owner.prove(context.key(name));
    }
    return new Expr.ColumnRef(candidates.get(0), span);
  }

  /** Readings that only some engines allow, tried when no other exists. */
  private @Nullable Expr lastResort(Identifier name) {
    // It is taken out meanwhile, since its own expression may hold its name.
    Expression item = scope.comingAliases.remove(context.key(name));
    if (item != null) {
      Expr value = ExpressionBinder.bind(item, scope);
      scope.comingAliases.put(context.key(name), item);
      return value;
    }
    for (Scope at = scope; at != null; at = at.parent) {
      if (at.firstVisible > 0) {
        int first = at.firstVisible;
        at.firstVisible = 0;
        Expr found = simpleAt(at, name, Meaning.COLUMN);
        at.firstVisible = first;
        if (found != null) {
          return found;
        }
      }
      Expr alias = at.selection == null ? null : at.selection.aliasFromSubquery(name);
      if (alias != null && !isLocal(at)) {
        context.unbound.add(span);
        return from(at, alias);
      }
      for (RangeVariable input : at.inputs) {
        // The files of a catalog may not stand in the order in which they were run.
        List<Field> late = input.named(name.lower());
        if (!late.isEmpty() && late.get(0).added) {
          return from(at, late.get(0).read(span));
        }
      }
      Expr numbered = at.inputs.size() == 1 ? numbered(at.inputs.get(0), name) : null;
      if (numbered != null) {
        return from(at, numbered);
      }
    }
    return null;
  }

  /** {@code $2}, the second column. */
  private @Nullable Expr numbered(RangeVariable input, Identifier name) {
    int position = name.text().startsWith("$") ? Positions.parse(name.text().substring(1)) : 0;
    return position < 1 || position > input.fields.size()
        ? null
        : input.fields.get(position - 1).read(span);
  }

  private @Nullable Expr dotted(List<Identifier> parts, Meaning meaning) {
    Identifier first = parts.get(0);
    boolean namesInput = false;
    for (Scope at = scope; at != null; at = at.parent) {
      if (isLambdaParameter(at, first)) {
        return path(new Expr.Parameter(first.text(), context.span(first)), parts, 1);
      }
      for (int length = 1; length < parts.size() && !at.inputs.isEmpty(); length++) {
        // In "sales.sales.id" the first part is the schema, though the table has that name too.
        boolean longer = length + 1 < parts.size() && namesTable(at, parts, length + 1);
        RangeVariable input = longer ? null : inputAt(at, parts.subList(0, length));
        Expr found = input == null ? null : qualified(at, input, parts, length);
        if (found != null) {
          return found;
        }
        namesInput |= input != null;
      }
      List<Field> known = at.fieldsNamed(first.lower());
      if (!known.isEmpty() && mayHaveFields(known.get(0)) && !namesOuterInput(at, known, first)) {
        return path(from(at, upTo(first).oneOf(known, first, Ambiguity.REPORTED)), parts, 1);
      }
    }
    if (meaning == Meaning.VARIABLE) {
      return path(new Expr.Parameter(first.text(), context.span(first)), parts, 1);
    }
    for (RangeVariable input : scope.inputs) {
      Expr found = input.anyQualifier ? in(input, parts.get(parts.size() - 1)) : null;
      if (found != null) {
        return found;
      }
    }
    Expr base =
        namesInput || !context.has(Capability.DOTTED_FIELDS)
            ? null
            : upTo(first).simple(first, Meaning.COLUMN);
    return base == null ? null : path(base, parts, 1);
  }

  private static boolean namesTable(Scope at, List<Identifier> parts, int length) {
    RangeVariable input = inputAt(at, parts.subList(0, length));
    return input != null && input.tables.get(input.tables.size() - 1).parts().size() >= length;
  }

  private boolean mayHaveFields(Field field) {
    return context.has(Capability.DOTTED_FIELDS)
        && (field.uncertain || Types.mayHaveFields(field.column().type()));
  }

  /** In {@code o.id}, an outer table {@code o} is likelier than an inner column {@code o}. */
  private static boolean namesOuterInput(Scope at, List<Field> known, Identifier first) {
    if (known.get(0).element) {
      return false;
    }
    for (Scope outer = at.parent; outer != null; outer = outer.parent) {
      if (!outer.inputsNamed(at.context.key(first)).isEmpty()) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Expr qualified(
      Scope at, RangeVariable input, List<Identifier> parts, int length) {
    Identifier name = parts.get(length);
    Expr column = (length + 1 == parts.size() ? this : upTo(name)).in(input, name);
    if (column == null) {
      return null;
    }
    noteQualifier(input, parts.subList(0, length), context);
    return path(from(at, column), parts, length + 1);
  }

  /** A resolver for the beginning of the name, up to and including {@code last}. */
  private NameResolver upTo(Identifier last) {
    return new NameResolver(scope, context.span(span.start(), last.end()));
  }

  private @Nullable Expr in(RangeVariable input, Identifier name) {
    List<Field> fields = input.named(context.label(name), context);
    if (!fields.isEmpty()) {
      boolean oneItem = input.names.size() == 1 && !input.anyQualifier;
      return oneOf(fields, name, oneItem ? Ambiguity.REPORTED : Ambiguity.ALLOWED);
    }
    Column pseudo = PseudoColumns.find(input, context.label(name), context);
    if (pseudo != null) {
      return new Expr.ColumnRef(pseudo, span);
    }
    if (context.has(Capability.OVERLOADED_FUNCTIONS)
        && context.state.definesFunction(name.lower())
        && input.rests.isEmpty()) {
      return new Expr.Call(
          CallBinder.ownName(name.lower()),
          List.of(Stars.row(input.fields, span)),
          SqlType.UNKNOWN,
          span);
    }
    return input.rests.isEmpty() ? numbered(input, name) : behind(input.rests, name, true);
  }

  private Expr path(Expr base, List<Identifier> parts, int from) {
    Expr value = base;
    for (Identifier part : parts.subList(from, parts.size())) {
      value =
          field(value, part.lower(), context.span(part), context.span(span.start(), part.end()));
    }
    return value;
  }

  public static Expr field(Expr base, String name, Span nameSpan, Span whole) {
    List<Expr> arguments = List.of(base, new Expr.Keyword(name, nameSpan));
    return new Expr.Call(".", arguments, Types.field(base.type(), name), whole);
  }

  private Expr oneOf(List<Field> fields, Identifier name, Ambiguity ambiguity) {
    if (fields.size() == 1) {
      return fields.get(0).read(span);
    }
    if (fields.get(fields.size() - 1).element) {
      // In UNNEST(items) AS items, the alias hides the array.
      return fields.get(fields.size() - 1).read(span);
    }
    String label = context.label(name);
    Set<Column> candidates = new LinkedHashSet<>();
    for (Field field : fields) {
      candidates.addAll(field.columns);
    }
    // In "FROM t, UNNEST(items) AS items", BigQuery means the element.
    List<Field> elements = fields.stream().filter(field -> field.element).toList();
    if (elements.size() == 1 && context.has(Capability.ALIASES_HIDE_COLUMNS)) {
      return elements.get(0).read(span);
    }
    if (ambiguity == Ambiguity.REPORTED) {
      context.report(
          BindFault.Kind.AMBIGUOUS_NAME,
          new Diagnostic(
              span,
              "column " + name.text() + " is ambiguous: more than one input has it",
              "qualify it with its table's name or alias"));
    }
    return new Expr.Unresolved(label, List.copyOf(candidates), span);
  }

  /** Accounts for reading {@code value}, which belongs to {@code owner}, from here. */
  private Expr from(Scope owner, Expr value) {
    if (isLocal(owner)) {
      return value;
    }
    Expr seen = owner.selection == null ? value : owner.selection.seenFromSubquery(value);
    scope.reach(owner, Exprs.columns(seen));
    return seen;
  }
}

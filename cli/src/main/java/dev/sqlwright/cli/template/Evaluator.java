package dev.sqlwright.cli.template;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives expressions their values in one rendering. What nobody supplied is a placeholder. */
final class Evaluator {
  /**
   * What an expression came to.
   *
   * @param unknown a placeholder that it used, so that the value may be a guess
   */
  record Outcome(@Nullable Object value, @Nullable Placeholder unknown) {}

  private final Budget budget = new Budget();
  private final Globals globals;
  private final Consumer<String> onUnknownCall;
  private @Nullable Expressions expressions;
  private @Nullable Placeholder unknown;

  Evaluator(Globals globals, Consumer<String> onUnknownCall) {
    this.globals = globals;
    this.onUnknownCall = onUnknownCall;
  }

  Budget budget() {
    return budget;
  }

  Outcome evaluate(String expression, Scope scope) {
    budget.step();
    Placeholder outer = unknown;
    unknown = null;
    try {
      Object value =
          Names.isPath(expression)
              ? path(expression, scope)
              : library().evaluate(expression, scope);
      return new Outcome(budget.weigh(value), unknown);
    } catch (TemplateError e) {
      // Arithmetic on a placeholder, say: the right value would have made it work.
      if (unknown == null || e.isFatal()) {
        throw e;
      }
      return new Outcome(Placeholder.of(expression), unknown);
    } finally {
      unknown = outer;
    }
  }

  /** Most Airflow and Go templates hold only names, and never need jinjava to be loaded. */
  private @Nullable Object path(String expression, Scope scope) {
    List<String> names = List.of(expression.split("\\.", -1));
    Object value = variable(names.get(0), scope);
    for (String name : names.subList(1, names.size())) {
      value = attribute(value, name);
    }
    return value;
  }

  private Expressions library() {
    if (expressions == null) {
      expressions = new Expressions(this);
    }
    return expressions;
  }

  @Nullable Object variable(String name, Scope scope) {
    return switch (name) {
      case "true", "True" -> true;
      case "false", "False" -> false;
      case "none", "None" -> null;
      default -> noted(budget.weigh(scope.has(name) ? scope.get(name) : globals.value(name)));
    };
  }

  @Nullable Object attribute(@Nullable Object base, @Nullable Object name) {
    if (base instanceof Placeholder parent) {
      unknown = parent.equals(unknown) ? null : unknown;
      return noted(globals.value(parent.name() + "." + Values.text(name)));
    }
    return noted(Members.attribute(base, name));
  }

  @Nullable Object call(String name, Callable.Arguments arguments, Scope scope) {
    return scope.get(name) instanceof Callable macro
        ? noted(macro.call(arguments))
        : callGlobal(name, arguments);
  }

  @Nullable Object callMethod(Object base, String method, Callable.Arguments arguments) {
    if (base instanceof Callable macro) {
      return noted(macro.call(arguments));
    }
    if (base instanceof Placeholder namespace) {
      unknown = namespace.equals(unknown) ? null : unknown;
      return callGlobal(namespace.name() + "." + method, arguments);
    }
    return noted(Members.call(base, method, arguments));
  }

  private @Nullable Object callGlobal(String name, Callable.Arguments arguments) {
    Callable function = globals.function(name);
    if (function != null) {
      return noted(function.call(arguments));
    }
    Placeholder result = Placeholder.of(name + arguments);
    return Globals.givesOnlyAValue(name) ? noted(result) : unknownCall(name, result);
  }

  /** For a call that may have stood for any SQL at all. */
  @Nullable Object unknownCall(String name, Placeholder result) {
    onUnknownCall.accept(name);
    return noted(result);
  }

  private @Nullable Object noted(@Nullable Object value) {
    if (value instanceof Placeholder placeholder && unknown == null) {
      unknown = placeholder;
    }
    return value;
  }
}

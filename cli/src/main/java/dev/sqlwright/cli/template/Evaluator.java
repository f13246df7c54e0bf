package dev.sqlwright.cli.template;

import dev.sqlwright.cli.io.Documents;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
  private final Map<String, Expression> parsed = new HashMap<>();
  private final Filters filters = new Filters(this);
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
      Object value = value(parsed.computeIfAbsent(expression, ExpressionParser::parse), scope);
      return new Outcome(budget.weigh(value), unknown);
    } catch (TemplateError e) {
      // A placeholder where a number belongs, say: the right value would have made it work.
      if (unknown == null || e.isFatal()) {
        throw e;
      }
      return new Outcome(Placeholder.of(expression), unknown);
    } catch (UnsupportedOperationException | IndexOutOfBoundsException | DateTimeException e) {
      throw new TemplateError("this expression cannot be evaluated with these values");
    } finally {
      unknown = outer;
    }
  }

  private @Nullable Object value(Expression node, Scope scope) {
    return switch (node.kind()) {
      case CONSTANT -> node.value();
      case VARIABLE ->
          noted(
              budget.weigh(
                  scope.has(node.name()) ? scope.get(node.name()) : globals.value(node.name())));
      case ATTRIBUTE -> attribute(operand(node, 0, scope), operand(node, 1, scope));
      case SLICE ->
          Operators.slice(
              operand(node, 0, scope),
              operand(node, 1, scope),
              operand(node, 2, scope),
              operand(node, 3, scope));
      case CALL -> budget.weigh(call(node, scope));
      case FILTER ->
          budget.weigh(filters.apply(node.name(), operand(node, 0, scope), arguments(node, scope)));
      case TEST ->
          Operators.test(node.name(), operand(node, 0, scope), arguments(node, scope).get(0));
      case NAMED -> operand(node, 0, scope);
      case LIST -> operands(node, scope);
      case TUPLE -> new Tuple(operands(node, scope));
      case DICT -> mapping(operands(node, scope));
      case OPERATOR ->
          budget.weigh(
              Operators.apply(node.name(), operand(node, 0, scope), operand(node, 1, scope)));
      case NOT -> !Values.isTrue(operand(node, 0, scope));
      case AND, OR -> {
        Object left = operand(node, 0, scope);
        yield Values.isTrue(left) == (node.kind() == Expression.Kind.OR)
            ? left
            : operand(node, 1, scope);
      }
      case CHOICE -> operand(node, Values.isTrue(operand(node, 0, scope)) ? 1 : 2, scope);
    };
  }

  private @Nullable Object operand(Expression node, int index, Scope scope) {
    return value(node.operand(index), scope);
  }

  private List<@Nullable Object> operands(Expression node, Scope scope) {
    List<@Nullable Object> values = new ArrayList<>(node.operands().size());
    for (Expression operand : node.operands()) {
      values.add(value(operand, scope));
    }
    return values;
  }

  private static Map<String, @Nullable Object> mapping(List<@Nullable Object> keysAndValues) {
    Map<String, @Nullable Object> mapping = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.size(); i += 2) {
      mapping.put(Values.text(keysAndValues.get(i)), keysAndValues.get(i + 1));
    }
    return mapping;
  }

  /** The operands after the first. */
  private Callable.Arguments arguments(Expression node, Scope scope) {
    Callable.Arguments arguments = new Callable.Arguments(new ArrayList<>(), new LinkedHashMap<>());
    for (Expression argument : node.operands().subList(1, node.operands().size())) {
      Object value = value(argument, scope);
      switch (argument.kind() == Expression.Kind.NAMED ? argument.name() : "") {
        case "" -> arguments.positional().add(value);
        case "*" -> arguments.positional().addAll(Values.items(value));
        case "**" -> arguments.named().putAll(Documents.map(value));
        default -> arguments.named().put(argument.name(), value);
      }
    }
    return arguments;
  }

  private @Nullable Object attribute(@Nullable Object base, @Nullable Object name) {
    if (base instanceof Placeholder parent) {
      unknown = parent.equals(unknown) ? null : unknown;
      return noted(globals.value(parent.name() + "." + Values.text(name)));
    }
    return noted(Members.attribute(base, name));
  }

  private @Nullable Object call(Expression node, Scope scope) {
    Expression callee = node.operand(0);
    if (callee.kind() == Expression.Kind.ATTRIBUTE) {
      return callMethod(
          operand(callee, 0, scope),
          Values.text(operand(callee, 1, scope)),
          arguments(node, scope));
    } else if (callee.kind() == Expression.Kind.VARIABLE
        && !(scope.get(callee.name()) instanceof Callable)) {
      return callGlobal(callee.name(), arguments(node, scope));
    }
    Object function = value(callee, scope);
    return function instanceof Callable macro
        ? noted(macro.call(arguments(node, scope)))
        : callGlobal(Placeholder.of(Values.text(function)).name(), arguments(node, scope));
  }

  private @Nullable Object callMethod(
      @Nullable Object base, String method, Callable.Arguments arguments) {
    if (Members.attribute(base, method) instanceof Callable member) {
      return noted(member.call(arguments));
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

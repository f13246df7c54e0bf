package dev.sqlwright.cli.template;

import com.hubspot.jinjava.Jinjava;
import com.hubspot.jinjava.JinjavaConfig;
import com.hubspot.jinjava.LegacyOverrides;
import com.hubspot.jinjava.el.TruthyTypeConverter;
import com.hubspot.jinjava.el.ext.ExtendedParser;
import com.hubspot.jinjava.el.ext.NamedParameter;
import com.hubspot.jinjava.interpret.Context;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.exptest.ExpTest;
import com.hubspot.jinjava.lib.filter.Filter;
import com.hubspot.jinjava.lib.filter.FilterLibrary;
import com.hubspot.jinjava.loader.CascadingResourceLocator;
import dev.sqlwright.cli.io.Failure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jinjava.de.odysseus.el.ExpressionFactoryImpl;
import jinjava.de.odysseus.el.tree.TreeBuilderException;
import jinjava.de.odysseus.el.tree.TreeStore;
import jinjava.de.odysseus.el.tree.impl.Cache;
import jinjava.de.odysseus.el.util.SimpleContext;
import jinjava.javax.el.ELContext;
import jinjava.javax.el.ExpressionFactory;
import org.jspecify.annotations.Nullable;

/** Evaluates Jinja expressions with jinjava's operators, filters and tests, for one rendering. */
final class Expressions {
  /** Only filters that work on their arguments alone and whose result is of like size. */
  private static final Set<String> LIBRARY_FILTERS =
      Set.of(
          "abs",
          "capitalize",
          "count",
          "dictsort",
          "first",
          "float",
          "int",
          "last",
          "length",
          "list",
          "lower",
          "map",
          "reject",
          "rejectattr",
          "reverse",
          "round",
          "select",
          "selectattr",
          "sort",
          "sum",
          "title",
          "trim",
          "unique",
          "upper");

  /** Filters that change nothing that SQL analysis can see. */
  private static final Set<String> NEUTRAL_FILTERS =
      Set.of("indent", "safe", "sqlsafe", "as_text", "as_native", "as_number", "as_bool");

  private static final ExpressionFactory FACTORY =
      new ExpressionFactoryImpl(
          new TreeStore(new ExpressionSyntax.Trees(), new Cache(10_000)),
          new TruthyTypeConverter());

  private static final Jinjava JINJAVA = sandboxed();

  private record FilterName(String name) {}

  private record TestName(String name) {}

  private final Evaluator evaluator;
  private final JinjavaInterpreter interpreter;

  Expressions(Evaluator evaluator) {
    this.evaluator = evaluator;
    JinjavaConfig config = JINJAVA.getGlobalConfig();
    interpreter =
        new JinjavaInterpreter(JINJAVA, new Context(null, Map.of(), config.getDisabled()), config);
  }

  private static Jinjava sandboxed() {
    Set<String> disabled = new HashSet<>();
    new FilterLibrary(true, Set.of()).entries().forEach(filter -> disabled.add(filter.getName()));
    disabled.removeAll(LIBRARY_FILTERS);
    Jinjava jinjava =
        new Jinjava(
            JinjavaConfig.newBuilder()
                .withElResolver(new Sandbox())
                .withDisabled(Map.of(Context.Library.FILTER, disabled))
                .withMaxStringLength(Budget.MAX_CHARACTERS)
                .withMaxListSize(Budget.MAX_ITEMS)
                .withMaxMapSize(Budget.MAX_ITEMS)
                .withLegacyOverrides(LegacyOverrides.newBuilder().withEvaluateMapKeys(true).build())
                .build());
    jinjava.setResourceLocator(new CascadingResourceLocator());
    return jinjava;
  }

  @Nullable Object evaluate(String expression, Scope scope) {
    try (var unused = JinjavaInterpreter.closeablePushCurrent(interpreter).get()) {
      ELContext context = new SimpleContext(new Resolver(scope));
      return FACTORY
          .createValueExpression(context, "#{" + expression + " }", Object.class)
          .getValue(context);
    } catch (TemplateError | Renderer.Return | Failure e) {
      throw e;
    } catch (TreeBuilderException e) {
      throw new TemplateError("this is not a template expression: found " + e.getEncountered());
    } catch (RuntimeException e) {
      throw new TemplateError("this expression cannot be evaluated: " + e.getMessage());
    }
  }

  private final class Resolver extends Sandbox {
    private final Scope scope;

    Resolver(Scope scope) {
      this.scope = scope;
    }

    @Override
    public @Nullable Object getValue(
        ELContext context, @Nullable Object base, @Nullable Object property) {
      Object value =
          base == null ? root(Values.text(property)) : evaluator.attribute(base, property);
      context.setPropertyResolved(true);
      return value;
    }

    private @Nullable Object root(String name) {
      if (name.equals(ExtendedParser.INTERPRETER)) {
        return interpreter;
      }
      if (name.startsWith(ExtendedParser.FILTER_PREFIX)) {
        return new FilterName(name.substring(ExtendedParser.FILTER_PREFIX.length()));
      }
      if (name.startsWith(ExtendedParser.EXPTEST_PREFIX)) {
        return new TestName(name.substring(ExtendedParser.EXPTEST_PREFIX.length()));
      }
      return name.equals(ExpressionSyntax.FUNCTIONS) ? scope : evaluator.variable(name, scope);
    }

    @Override
    public @Nullable Object invoke(
        ELContext context, Object base, Object method, Class<?>[] types, Object[] values) {
      Object result;
      if (base instanceof FilterName filter) {
        result = filter(filter.name(), values[0], arguments(values, 2));
      } else if (base instanceof TestName test) {
        result = test(test.name(), values[0], arguments(values, 2)) == method.equals("evaluate");
      } else if (base instanceof Scope) {
        result = evaluator.call(method.toString(), arguments(values, 0), scope);
      } else {
        result = evaluator.callMethod(base, method.toString(), arguments(values, 0));
      }
      context.setPropertyResolved(true);
      return evaluator.budget().weigh(result);
    }
  }

  private static Callable.Arguments arguments(Object[] values, int from) {
    Callable.Arguments arguments = new Callable.Arguments(new ArrayList<>(), new LinkedHashMap<>());
    for (Object value : Arrays.asList(values).subList(from, values.length)) {
      if (value instanceof NamedParameter named) {
        arguments.named().put(named.getName(), named.getValue());
      } else {
        arguments.positional().add(value);
      }
    }
    return arguments;
  }

  private @Nullable Object filter(
      String name, @Nullable Object value, Callable.Arguments arguments) {
    if (name.equals("default") || name.equals("d")) {
      boolean missing =
          value == null
              || value instanceof Placeholder
              || (Values.isTrue(arguments.get(1, "boolean")) && !Values.isTrue(value));
      return missing ? arguments.get(0, "default_value") : value;
    }
    if (value instanceof Placeholder unknown) {
      boolean same =
          NEUTRAL_FILTERS.contains(name)
              || List.of("string", "int", "trim", "lower", "upper", "list").contains(name);
      return same ? unknown : Placeholder.of(unknown.name() + "|" + name);
    }
    if (LIBRARY_FILTERS.contains(name)) {
      Filter filter = interpreter.getContext().getFilter(name);
      Object result =
          filter.filter(value, interpreter, arguments.positional().toArray(), arguments.named());
      return result instanceof Object[] || result instanceof Set<?> ? Values.items(result) : result;
    }
    return switch (name) {
      case "as_bool" -> value instanceof String text ? Boolean.parseBoolean(text) : value;
      case "string" -> Values.text(value);
      case "join" -> Members.join(Values.text(arguments.get(0, "d")), value);
      case "replace" -> Members.replace(Values.text(value), arguments.text(0), arguments.text(1));
      case "format" -> Members.format(Values.text(value), "%\\(?(\\w*?)\\)?[sdv]", arguments);
      default ->
          NEUTRAL_FILTERS.contains(name)
              ? value
              : evaluator.unknownCall(name, Placeholder.of(Values.text(value) + "|" + name));
    };
  }

  private boolean test(String name, @Nullable Object value, Callable.Arguments arguments) {
    if (value instanceof Placeholder) {
      return name.equals("undefined");
    }
    if (name.equals("iterable") && (value instanceof String || value instanceof Map<?, ?>)) {
      return true;
    }
    ExpTest test = interpreter.getContext().getExpTest(name);
    if (test == null) {
      throw new TemplateError("unknown test '" + name + "'");
    }
    return test.evaluate(value, interpreter, arguments.positional().toArray());
  }
}

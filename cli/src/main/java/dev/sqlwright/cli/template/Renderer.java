package dev.sqlwright.cli.template;

import dev.sqlwright.cli.io.Documents;
import dev.sqlwright.text.Diagnostic;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs one template. It walks the blocks itself, to keep positions and to know what it guessed. */
final class Renderer {
  /** dbt's {@code return(value)}, on its way out of a macro. */
  static final class Return extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient @Nullable Object value;

    Return(@Nullable Object value) {
      super(null, null, false, false);
      this.value = value;
    }
  }

  private enum Flow {
    ON,
    CONTINUE,
    BREAK
  }

  private final Source template;
  private final Evaluator evaluator;
  private final Budget budget;
  private final Map<String, Diagnostic> guesses = new LinkedHashMap<>();
  private @Nullable Object caller;

  /** The mark of the template itself that is being rendered; a macro's errors are shown here. */
  private Span place;

  Renderer(Source template, Globals globals) {
    this.template = template;
    evaluator = new Evaluator(globals, this::noteUnknownCall);
    budget = evaluator.budget();
    place = new Span(template, 0, 0);
  }

  Source render(List<Node> nodes) {
    Output output = new Output();
    try {
      render(nodes, new Scope(null), output);
    } catch (Return e) {
      throw new TemplateError(place, "return() is outside a macro");
    } catch (TemplateError e) {
      throw new TemplateError(place, String.valueOf(e.getMessage()));
    }
    return output.derivedFrom(template);
  }

  /** A value from dbt's YAML, which may be a template itself. */
  String renderSetting(String text) {
    if (!text.contains("{")) {
      return text;
    }
    budget.enterMacro();
    try {
      return text(new JinjaParser(Scanner.scan(Source.of("", text))).parse(), new Scope(null))
          .strip();
    } finally {
      budget.leaveMacro();
    }
  }

  /** Each place where a missing value or macro may have changed the SQL's shape. */
  List<Diagnostic> guesses() {
    return List.copyOf(guesses.values());
  }

  @Nullable Span firstGuess() {
    return guesses.isEmpty() ? null : guesses().get(0).span();
  }

  /** The mark that is being rendered. */
  Span place() {
    return place;
  }

  private void noteUnknownCall(String name) {
    if (DbtContext.asksTheWarehouse(name)) {
      guess(
          name + " asks the warehouse, so its result is a placeholder",
          "pass --manifest, from dbt compile or dbt docs generate");
      return;
    }
    guess(
        name + " is not known, so its result is a placeholder",
        "for a dbt package, run dbt deps or pass --manifest");
  }

  private void guess(Placeholder unknown, String consequence, String help) {
    if (unknown.name().startsWith(DbtContext.COLUMNS)) {
      guess(
          "the template asks for a table's columns, which no catalog gives",
          "pass dbt's catalog.json with --catalog");
    } else if (guesses.isEmpty() || !unknown.name().contains("(")) {
      // The result of an unknown call has had its note.
      guess(unknown.name() + " has no value, so " + consequence, help);
    }
  }

  private void guess(String message, String help) {
    guesses.putIfAbsent(message, new Diagnostic(place, message, help));
  }

  private Flow render(List<Node> nodes, Scope scope, Output output) {
    for (Node node : nodes) {
      place = node.span().source() == template ? node.span() : place;
      budget.step();
      Flow flow = render(node, scope, output);
      if (flow != Flow.ON) {
        return flow;
      }
    }
    return Flow.ON;
  }

  private Flow render(Node node, Scope scope, Output output) {
    if (node instanceof Node.Text) {
      copy(node.span(), output);
    } else if (node instanceof Node.Print print) {
      print(print, scope, output);
    } else if (node instanceof Node.If branch) {
      return render(
          holds(branch.condition(), scope) ? branch.then() : branch.otherwise(), scope, output);
    } else if (node instanceof Node.For loop) {
      loop(loop, scope, output);
    } else if (node instanceof Node.Jump jump) {
      return jump.endsLoop() ? Flow.BREAK : Flow.CONTINUE;
    } else if (node instanceof Node.Block block) {
      return render(block.body(), new Scope(scope), output);
    } else if (node instanceof Node.Do action) {
      evaluator.evaluate(action.expression(), scope);
    } else if (node instanceof Node.Assign assign) {
      assign(assign.names(), value(assign.value(), scope), scope);
    } else if (node instanceof Node.Capture capture) {
      scope.set(capture.name(), text(capture.body(), new Scope(scope)));
    } else if (node instanceof Node.Macro macro) {
      scope.set(macro.name(), callable(macro, scope));
    } else if (node instanceof Node.Call call) {
      caller = callable(call.caller(), scope);
      print(new Node.Print(call.span(), call.expression(), false), scope, output);
      caller = null;
    }
    return Flow.ON;
  }

  private void copy(Span span, Output output) {
    budget.write(span.end() - span.start());
    output.copy(span);
  }

  private void print(Node.Print print, Scope scope, Output output) {
    Object value;
    try {
      value = value(print.expression(), scope);
    } catch (TemplateError e) {
      if (!print.quoted() || e.isFatal()) {
        throw e;
      }
      copy(print.span(), output);
      return;
    }
    if (value == null && Names.isPath(print.expression())) {
      value = Placeholder.of(print.expression());
    }
    // Plain SQL may hold '{{ name }}' as data, and a rewrite must keep it to the letter.
    if (print.quoted()
        && value instanceof Placeholder unknown
        && unknown.name().equals(print.expression())
        && !print.span().text().contains("-")) {
      copy(print.span(), output);
      return;
    }
    String text = Values.text(value);
    budget.write(text.length());
    output.insert(text, print.span());
  }

  private @Nullable Object value(String expression, Scope scope) {
    Evaluator.Outcome outcome = evaluator.evaluate(expression, scope);
    if (outcome.unknown() != null && expression.contains(" if ")) {
      noteCondition(outcome.unknown());
    }
    return outcome.value();
  }

  private boolean holds(String condition, Scope scope) {
    Evaluator.Outcome outcome = evaluator.evaluate(condition, scope);
    if (outcome.unknown() != null) {
      noteCondition(outcome.unknown());
    }
    return Values.isTrue(outcome.value());
  }

  private void noteCondition(Placeholder unknown) {
    guess(unknown, "only one branch of a condition was read", "choose the branch with --var");
  }

  private void loop(Node.For loop, Scope outer, Output output) {
    Object all = value(loop.items(), outer);
    if (all instanceof Placeholder unknown) {
      guess(unknown, "a loop over it was read once", "give a list, as in --var 'NAME=[a, b]'");
    }
    List<Scope> rounds = new ArrayList<>();
    List<@Nullable Object> kept = new ArrayList<>();
    for (Object item : Values.items(all)) {
      budget.step();
      Scope scope = new Scope(outer);
      Object value =
          loop.indexed() && all instanceof Map<?, ?> ? Members.attribute(all, item) : item;
      Object key = all instanceof Map<?, ?> ? item : (Object) (long) rounds.size();
      assign(
          loop.names(),
          loop.indexed() && loop.names().size() > 1 ? Arrays.asList(key, value) : value,
          scope);
      if (loop.filter() == null || all instanceof Placeholder || holds(loop.filter(), scope)) {
        rounds.add(scope);
        kept.add(item);
      }
    }
    for (int i = 0; i < rounds.size(); i++) {
      rounds.get(i).set("loop", position(i, kept));
      if (render(loop.body(), rounds.get(i), output) == Flow.BREAK) {
        break;
      }
    }
    if (rounds.isEmpty()) {
      render(loop.otherwise(), outer, output);
    }
  }

  private static Map<String, @Nullable Object> position(int index, List<@Nullable Object> items) {
    long length = items.size();
    Map<String, @Nullable Object> loop = new HashMap<>();
    loop.put("index", index + 1L);
    loop.put("index0", (long) index);
    loop.put("revindex", length - index);
    loop.put("revindex0", length - index - 1);
    loop.put("first", index == 0);
    loop.put("last", index == length - 1);
    loop.put("length", length);
    loop.put("previtem", index == 0 ? null : items.get(index - 1));
    loop.put("nextitem", Members.attribute(items, index + 1));
    loop.put(
        "cycle", (Callable) values -> values.get(index % Math.max(1, values.positional().size())));
    return loop;
  }

  private static void assign(List<String> names, @Nullable Object value, Scope scope) {
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      Object part =
          names.size() == 1
              ? value
              : value instanceof Placeholder whole
                  ? Placeholder.of(whole.name() + "." + name)
                  : Members.attribute(value, i);
      int dot = name.indexOf('.');
      if (dot < 0) {
        scope.set(name, part);
      } else if (scope.get(name.substring(0, dot)) instanceof HashMap<?, ?> namespace) {
        Documents.map(namespace).put(name.substring(dot + 1), part);
      } else {
        throw new TemplateError(name.substring(0, dot) + " is not a namespace");
      }
    }
  }

  private String text(List<Node> body, Scope scope) {
    Output output = new Output();
    render(body, scope, output);
    return output.text();
  }

  /** {@code macro} as a function that sees the variables of {@code definedIn}. */
  Callable callable(Node.Macro macro, @Nullable Scope definedIn) {
    return arguments -> {
      Span callSite = place;
      budget.enterMacro();
      try {
        String text = text(macro.body(), parameters(macro, arguments, new Scope(definedIn)));
        place = callSite;
        return text;
      } catch (Return returned) {
        place = callSite;
        return returned.value;
      } finally {
        budget.leaveMacro();
      }
    };
  }

  private Scope parameters(Node.Macro macro, Callable.Arguments arguments, Scope scope) {
    if (caller != null) {
      scope.set("caller", caller);
      caller = null;
    }
    Map<String, @Nullable Object> others = new LinkedHashMap<>(arguments.named());
    int index = 0;
    for (Node.Parameter parameter : macro.parameters()) {
      String otherwise = parameter.defaultValue();
      boolean given = arguments.has(index, parameter.name());
      scope.set(
          parameter.name(),
          given || otherwise == null
              ? arguments.get(index, parameter.name())
              : value(otherwise, scope));
      others.remove(parameter.name());
      index++;
    }
    List<@Nullable Object> positional = arguments.positional();
    scope.set(
        "varargs",
        new ArrayList<>(positional.subList(Math.min(index, positional.size()), positional.size())));
    scope.set("kwargs", others);
    return scope;
  }
}

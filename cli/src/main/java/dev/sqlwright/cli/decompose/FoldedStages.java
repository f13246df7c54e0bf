package dev.sqlwright.cli.decompose;

import dev.sqlwright.api.explain.Explanation;
import dev.sqlwright.api.explain.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Makes each stage of a script one step, since its own subqueries would crowd the picture. */
final class FoldedStages {
  private FoldedStages() {}

  /** {@code narrows} is the word for a table that gives a stage no column, only keys to match. */
  static Explanation of(Explanation script, Predicate<String> isStage, String narrows) {
    List<Explanation.Statement> statements = new ArrayList<>();
    for (Explanation.Statement statement : script.statements()) {
      List<Step> steps = statement.steps();
      Step.Target target = steps.isEmpty() ? null : steps.get(steps.size() - 1).target();
      if (target != null && isStage.test(target.name()) && !statement.tables().isEmpty()) {
        steps = List.of(folded(statement, narrows));
      }
      statements.add(
          new Explanation.Statement(
              statement.file(),
              statement.line(),
              statement.verb(),
              statement.summary(),
              statement.tables(),
              steps,
              statement.warnings()));
    }
    return new Explanation(statements, script.errors());
  }

  private static Step folded(Explanation.Statement statement, String narrows) {
    Map<List<String>, List<Step.Origin>> inTables = new HashMap<>();
    List<Step.Output> columns = new ArrayList<>();
    for (Step step : statement.steps()) {
      columns.clear();
      for (Step.Output column : step.columns()) {
        List<Step.Origin> origins =
            column.from().stream()
                .flatMap(
                    origin ->
                        inTables
                            .getOrDefault(List.of(origin.id(), origin.column()), List.of(origin))
                            .stream())
                .distinct()
                .toList();
        inTables.put(List.of(step.id(), column.name()), origins);
        columns.add(new Step.Output(column.name(), column.meaning(), origins));
      }
    }
    Step last = statement.steps().get(statement.steps().size() - 1);
    Set<String> givers = new HashSet<>();
    last.inputs().forEach(link -> givers.add(link.id()));
    columns.forEach(column -> column.from().forEach(origin -> givers.add(origin.id())));
    List<Step.Link> inputs =
        statement.tables().stream()
            .map(table -> new Step.Link(table.id(), givers.contains(table.id()) ? null : narrows))
            .toList();
    return new Step(
        last.id(),
        last.name(),
        last.kind(),
        last.line(),
        last.sources(),
        List.of(),
        last.outputs(),
        last.grain(),
        last.key(),
        List.of(),
        inputs,
        columns,
        last.target(),
        last.sql());
  }
}

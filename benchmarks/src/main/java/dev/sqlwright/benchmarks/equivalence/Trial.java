package dev.sqlwright.benchmarks.equivalence;

import dev.sqlwright.api.Input;
import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.api.decompose.DecomposeOptions;
import dev.sqlwright.api.decompose.Decomposition;
import dev.sqlwright.api.optimize.AppliedRewrite;
import dev.sqlwright.api.optimize.Optimization;
import dev.sqlwright.api.optimize.OptimizeOptions;
import dev.sqlwright.benchmarks.equivalence.Referee.Ruling;
import dev.sqlwright.benchmarks.equivalence.Referee.Verdict;
import dev.sqlwright.benchmarks.equivalence.generator.Choices;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.decompose.Decomposer;
import dev.sqlwright.rewrite.Draft;
import dev.sqlwright.rewrite.Preconditions;
import dev.sqlwright.rewrite.Proposal;
import dev.sqlwright.rewrite.Search;
import dev.sqlwright.rewrite.rules.Rewrites;
import dev.sqlwright.sql.Refusal;
import dev.sqlwright.text.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One made-up statement against every form that we make of it. */
final class Trial {

  private static final int LONGEST_WALK = 4;

  /** Where a form comes from. */
  enum Origin {
    RULES,
    OPTIMIZE,
    DECOMPOSE
  }

  /** One form, the rules that made it, and how it compared. */
  record Check(Origin origin, List<String> steps, String sql, Ruling ruling) {}

  final String statement;
  final Ruling alone;
  final List<Check> checks = new ArrayList<>();
  private final Sqlwright sqlwright;
  private final Referee referee;
  private final Map<String, Ruling> compared = new HashMap<>();

  /** Draws the statement, and runs it by itself. */
  Trial(Choices choose, Arena.Site site, HazardMix hazards) {
    sqlwright = site.world().sqlwright;
    referee = site.referee();
    statement = hazards.statement(choose, site.world());
    alone = referee.compare(statement, null);
  }

  /** The seed picks among the rules' proposals, and the options of the commands. */
  void check(Origin origin, long seed) {
    Choices choose = new Choices(seed);
    try {
      switch (origin) {
        case RULES -> checkRules(choose);
        case OPTIMIZE -> checkOptimize();
        case DECOMPOSE -> checkDecompose(choose);
      }
    } catch (RuntimeException e) {
      String place = Stream.of(e.getStackTrace()).limit(5).toList().toString();
      checks.add(
          new Check(
              origin,
              List.of(),
              "",
              new Ruling(
                  Verdict.WRONG, "It throws. " + e.getClass().getName() + place + e.getMessage())));
    }
  }

  private void add(Origin origin, List<String> steps, String sql) {
    Ruling ruling = compared.computeIfAbsent(sql, text -> referee.compare(statement, text));
    checks.add(new Check(origin, steps, sql, ruling));
  }

  /** Compares every proposal, whatever it costs, and follows one of them for some more steps. */
  private void checkRules(Choices choose) {
    Draft original = Drafts.original(sqlwright, statement);
    List<Draft> drafts =
        original == null
            ? List.of()
            : children(original, Drafts.steps(original, Rewrites.ALL, Preconditions.ENFORCED));
    drafts.forEach(this::add);
    while (!drafts.isEmpty() && drafts.get(0).trail().size() < LONGEST_WALK && choose.percent(40)) {
      Draft draft = choose.oneOf(drafts);
      List<Proposal.Apply> steps = Drafts.steps(draft, Rewrites.ALL, Preconditions.ENFORCED);
      drafts = steps.isEmpty() ? List.of() : children(draft, List.of(choose.oneOf(steps)));
      drafts.forEach(this::add);
    }
  }

  private void add(Draft draft) {
    add(Origin.RULES, draft.trail().stream().map(Proposal::rule).toList(), draft.source().text());
  }

  private List<Draft> children(Draft draft, List<Proposal.Apply> steps) {
    List<Draft> children = new ArrayList<>();
    for (Proposal.Apply step : steps) {
      try {
        children.add(draft.after(step));
      } catch (Refusal refusal) {
        // Over a table that the catalog lacks, a name could come to mean an outer column. Only
        // binding shows it.
        boolean expected =
            refusal.reason().endsWith("not certain")
                && (step.rule().equals("expand-view") || readsUnknownTable(draft));
        if (Drafts.isFault(refusal) && !expected) {
          List<String> rules =
              Stream.concat(draft.trail().stream(), Stream.of(step)).map(Proposal::rule).toList();
          checks.add(
              new Check(
                  Origin.RULES,
                  rules,
                  Drafts.unchecked(step),
                  new Ruling(
                      Verdict.FAILED_SELF_CHECK,
                      refusal.reason().substring(Search.FAILED_CHECK.length()))));
        }
      }
    }
    return children;
  }

  private static boolean readsUnknownTable(Draft draft) {
    return Trees.only(Relation.Scan.class, draft.facts().relations()).stream()
        .anyMatch(scan -> !scan.table().columnsComplete());
  }

  private void checkOptimize() {
    // The referee undoes a write, so the script must not commit it.
    Optimization result =
        sqlwright.optimize(
            Input.of(statement),
            OptimizeOptions.DEFAULT.withTransaction(!StatementRunner.isWrite(statement)));
    if (result.isChanged()) {
      add(
          Origin.OPTIMIZE,
          result.rewrites().stream().map(AppliedRewrite::rule).toList(),
          result.stages().isEmpty() ? result.sql() : result.script());
    }
  }

  private void checkDecompose(Choices choose) {
    DecomposeOptions options =
        DecomposeOptions.DEFAULT
            .withStrategy(
                choose.percent(50)
                    ? DecomposeOptions.Strategy.CHEAPEST
                    : DecomposeOptions.Strategy.ALL)
            .withKeepViews(choose.percent(10) ? List.of("view0", "view2") : List.of())
            .withThresholds(
                choose.percent(20) ? 0 : DecomposeOptions.DEFAULT.minRows(),
                DecomposeOptions.DEFAULT.minSizeMb())
            .withTransaction(!StatementRunner.isWrite(statement));
    // With rules, it would repeat the search of optimize only to word a finding.
    Decomposition result =
        Decomposer.decompose(
            Source.of("query", statement),
            sqlwright.dialect(),
            sqlwright.catalog(),
            sqlwright.settings(),
            options,
            List.of());
    if (!result.errors().isEmpty()
        || (result.stages().isEmpty() && result.finalQuery().equals(statement))) {
      return;
    }
    add(Origin.DECOMPOSE, List.of(), result.script());
    for (Decomposition.Alternative alternative : result.alternatives()) {
      add(
          Origin.DECOMPOSE,
          List.of(),
          result.script().replace("\n" + result.finalQuery(), "\n" + alternative.finalQuery()));
    }
  }
}

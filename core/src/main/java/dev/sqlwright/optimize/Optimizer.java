package dev.sqlwright.optimize;

import dev.sqlwright.api.Input;
import dev.sqlwright.api.optimize.Optimization;
import dev.sqlwright.api.optimize.OptimizeOptions;
import dev.sqlwright.bind.BindOptions;
import dev.sqlwright.bind.Binder;
import dev.sqlwright.bound.BoundScript;
import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.config.Settings;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.estimate.Pricer;
import dev.sqlwright.plan.ScriptPlans;
import dev.sqlwright.plan.TiedPlan;
import dev.sqlwright.rewrite.Draft;
import dev.sqlwright.rewrite.PercentSigns;
import dev.sqlwright.rewrite.Preconditions;
import dev.sqlwright.rewrite.Rewrite;
import dev.sqlwright.rewrite.Search;
import dev.sqlwright.rewrite.Setting;
import dev.sqlwright.rewrite.Verdict;
import dev.sqlwright.rewrite.rules.Rewrites;
import dev.sqlwright.rewrite.views.MaterializedViews;
import dev.sqlwright.rewrite.views.UseViews;
import dev.sqlwright.sql.QuotedSql;
import dev.sqlwright.syntax.Parser;
import dev.sqlwright.syntax.Script;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.util.List;

/** Gives each statement of a script the cheapest form that the search finds for it. */
public final class Optimizer {
  private final Dialect dialect;
  private final Settings settings;
  private final List<Rewrite> rules;
  private final OptimizationReport report;
  private final StageSearch stages;
  private final ScriptPlans plans;
  private final PercentSigns percentSigns;
  private Binder session;
  private Pricer pricer;
  private MaterializedViews views;

  private Optimizer(
      Source source,
      List<Span> parts,
      PercentSigns percentSigns,
      Dialect dialect,
      Catalog catalog,
      Settings settings,
      OptimizeOptions options) {
    this.dialect = dialect;
    this.settings = settings;
    this.percentSigns = percentSigns;
    rules = Rewrites.without(options.disabledRules());
    report = new OptimizationReport(source);
    plans = new ScriptPlans(options.plan(), dialect, parts);
    stages = new StageSearch(source, parts, dialect, options);
    session = new Binder(dialect, catalog, BindOptions.REWRITING.keeping(options.keepViews()));
    views =
        options.useViews() && !options.disabledRules().contains(UseViews.DOC.name())
            ? MaterializedViews.of(catalog, dialect)
            : MaterializedViews.NONE;
    pricer = views.sizedIn(Pricer.of(dialect, settings.cluster()));
  }

  /** A statement that cannot be read stays as it is, with an error; nothing is thrown. */
  public static Optimization optimize(
      Input input, Dialect dialect, Catalog catalog, Settings settings, OptimizeOptions options) {
    Source source = input.source();
    if (!dialect.has(Capability.STAGED_SCRIPTS)) {
      return OptimizationReport.refusal(
          source, "optimize writes SQL for Redshift and PostgreSQL, not for " + dialect.title());
    }
    catalog.expect(source);
    Script script = Parser.parse(source, dialect);
    if (script.statements().isEmpty() && script.errors().isEmpty()) {
      return OptimizationReport.refusal(source, "there is no statement to optimize");
    }
    List<Span> parts = ScriptParts.of(source, script.statements());
    Optimizer optimizer =
        new Optimizer(
            source, parts, PercentSigns.of(source, script), dialect, catalog, settings, options);
    optimizer.report.addErrors(script.errors());
    int firstUnread =
        script.unparsed().stream()
            .mapToInt(unread -> QuotedSql.lift(unread, source).start())
            .min()
            .orElse(Integer.MAX_VALUE);
    for (Span part : parts) {
      if (part.end() > firstUnread) {
        optimizer.forgetViews();
      }
      optimizer.optimize(part);
    }
    optimizer.report.addProblems(optimizer.plans.errors());
    if (input.target() != null) {
      optimizer.report.omitResultCauses();
    }
    return optimizer.report.result();
  }

  /** A statement that cannot be read may have written any table. */
  private void forgetViews() {
    views = MaterializedViews.NONE;
  }

  private void optimize(Span part) {
    Binder before = session;
    session = before.fork();
    BoundScript bound =
        session.next(part.source().derive(part.text(), offset -> offset + part.start()));
    report.addErrors(bound.errors());
    if (!bound.errors().isEmpty()) {
      forgetViews();
    }
    views = views.visibleIn(session);
    String text = part.text();
    // In a procedure's loop, a later write comes before an earlier read.
    if (bound.statements().size() > 1) {
      bound.statements().forEach(statement -> views = views.after(statement));
    }
    for (int i = 0; i < bound.statements().size(); i++) {
      TiedPlan plan = plans.of(part, bound.statements().get(i), pricer);
      pricer = plan == null ? pricer : plan.pricer();
      Draft original =
          Draft.of(new Setting(dialect, before, i, pricer, settings, percentSigns), bound);
      pricer = original.priced().next();
      if (!original.facts().statement().blocks().isEmpty()) {
        Search.Outcome outcome =
            Search.from(original, UseViews.before(rules, views), Preconditions.ENFORCED);
        List<Form> staged = stages.forms(part, original, outcome);
        Form chosen = choose(original, outcome, staged);
        stages.reserveNames(chosen);
        report.addStatement(part, original, chosen, outcome, staged);
        report.addCauses(original, chosen, plan);
        bound = chosen.draft().bound();
        text = chosen.text();
      }
      views = views.after(original.facts().statement());
    }
    report.replace(part, text);
  }

  /** A view has done work ahead of time, so it needs no margin for sizes that are not known. */
  private static Draft readingView(Draft original, Search.Outcome outcome) {
    return outcome.drafts().stream()
        .filter(
            draft ->
                draft.work() < original.work() && draft.trail().stream().anyMatch(UseViews::made))
        .findFirst()
        .orElse(original);
  }

  /** One statement also works in a view or a BI tool, so stages must clearly beat the best one. */
  private static Form choose(Draft original, Search.Outcome outcome, List<Form> staged) {
    boolean sized = original.priced().isSized();
    Draft best = outcome.best();
    Form single =
        Form.of(
            Verdict.pays(
                    original.priced().cost(),
                    best.priced().cost(),
                    Verdict.Basis.of(original.priced()))
                ? best
                : sized ? original : readingView(original, outcome));
    return !staged.isEmpty()
            && Verdict.stagesPay(
                single.cost(), staged.get(0).cost(), Verdict.Basis.of(original.priced()))
        ? staged.get(0)
        : single;
  }
}

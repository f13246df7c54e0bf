package dev.sqlwright.decompose.script;

import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.decompose.analysis.Analysis;
import dev.sqlwright.decompose.analysis.Candidate;
import dev.sqlwright.decompose.analysis.InnerQuery;
import dev.sqlwright.decompose.analysis.SharedQuery;
import dev.sqlwright.decompose.plan.ComputedStage;
import dev.sqlwright.decompose.plan.FilterSql;
import dev.sqlwright.decompose.plan.Plan;
import dev.sqlwright.decompose.plan.PlannedStage;
import dev.sqlwright.decompose.plan.TableStage;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.sql.Edit;
import dev.sqlwright.sql.FilterWriter;
import dev.sqlwright.sql.NestedEdits;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.QuotedSql;
import dev.sqlwright.sql.SqlWriter;
import dev.sqlwright.syntax.tree.WithClause.Materialization;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Turns a plan into SQL, by edits to the author's text so that comments and layout survive. */
final class StageWriter {
  /** What one statement of the script reads: the CTEs in its text, and the tables and stages. */
  private record Reads(Set<Definition> ctes, Set<String> sources) {}

  private final Analysis analysis;
  private final Plan plan;
  private final SqlWriter sql;
  private final IdentityHashMap<Relation, String> stageOfInput = new IdentityHashMap<>();
  private final IdentityHashMap<Relation, ComputedStage> computedAt = new IdentityHashMap<>();
  private final IdentityHashMap<ComputedStage, Reads> reads = new IdentityHashMap<>();
  private final NestedEdits edits;
  private final boolean needsFences;

  StageWriter(Analysis analysis, Plan plan) {
    this.analysis = analysis;
    this.plan = plan;
    Facts facts = analysis.facts();
    needsFences =
        !analysis.hasKeys() && facts.fallibleColumns().countConditions(facts.relations()) > 0;
    sql = analysis.sql();
    sql.startPatch();
    List<Edit> all = new ArrayList<>(analysis.pruning().edits());
    for (TableStage stage : plan.tables()) {
      stage.readers().forEach(reader -> redirect(reader.scan(), stage, all));
    }
    for (ComputedStage stage : plan.computed()) {
      computedAt.put(stage.candidate().root(), stage);
      if (stage.candidate() instanceof SharedQuery shared) {
        shared.uses().forEach(use -> redirect(use, stage, all));
      } else {
        all.add(new Edit(stage.candidate().span(), "SELECT * FROM " + stage.name()));
      }
    }
    plan.computed().forEach(stage -> reads.put(stage, readsOf(stage.candidate().root(), stage)));
    editCtes(all);
    all.removeIf(edit -> !analysis.inputs().isOwn(edit.span()));
    edits = new NestedEdits(all);
  }

  private void redirect(Relation input, PlannedStage stage, List<Edit> all) {
    stageOfInput.put(input, stage.name());
    all.addAll(analysis.inputs().redirects().to(input, stage.name()).edits());
  }

  private Reads readsOf(Relation root, @Nullable ComputedStage own) {
    Reads found = new Reads(Trees.identitySet(), new LinkedHashSet<>());
    addReads(root, own, found);
    return found;
  }

  private void addReads(Relation relation, @Nullable ComputedStage own, Reads found) {
    ComputedStage stage = computedAt.get(relation);
    if (stage != null && stage != own) {
      found.sources().add(stage.name());
      return;
    } else if (!analysis.pruning().isEvaluated(relation)) {
      return;
    } else if (stageOfInput.containsKey(relation)) {
      found.sources().add(stageOfInput.get(relation));
    } else if (relation instanceof Relation.Scan scan) {
      found.sources().add(scan.table().name().toString());
    } else if (relation instanceof Relation.Use use) {
      Definition definition = use.definition();
      if (definition.view() != null) {
        found.sources().add(definition.name());
      } else if (found.ctes().add(definition)) {
        addReads(definition.body().root(), own, found);
      }
    }
    relation.inputs().forEach(input -> addReads(input, own, found));
    for (Expr.Subquery subquery : Exprs.subqueries(Trees.expressions(relation))) {
      addReads(subquery.query().root(), own, found);
    }
  }

  /** The CTEs that are not written inside {@code text}, nor inside one another, in order. */
  private static List<Definition> toRepeat(Reads found, Span text) {
    List<Definition> outside = new ArrayList<>(found.ctes());
    outside.removeIf(cte -> text.contains(cte.span()));
    outside.sort(Comparator.comparingInt(cte -> cte.span().start()));
    List<Definition> outermost = new ArrayList<>();
    for (Definition cte : outside) {
      if (outermost.isEmpty() || !outermost.get(outermost.size() - 1).span().contains(cte.span())) {
        outermost.add(cte);
      }
    }
    return outermost;
  }

  /** A CTE that is now a stage, or that only a stage reads, leaves its WITH clause. */
  private void editCtes(List<Edit> all) {
    BoundStatement statement = analysis.facts().statement();
    Reads atTheEnd = new Reads(Trees.identitySet(), new LinkedHashSet<>());
    statement.roots().forEach(root -> addReads(root, null, atTheEnd));
    Exprs.subqueries(statement.writtenExpressions())
        .forEach(subquery -> addReads(subquery.query().root(), null, atTheEnd));
    Set<Definition> live = atTheEnd.ctes();
    for (Definition cte : statement.definitions()) {
      if (analysis.pruning().holdsParameter(cte.span()) && live.add(cte)) {
        addReads(cte.body().root(), null, atTheEnd);
      }
    }
    reads.forEach(
        (stage, found) -> {
          Set<Definition> repeated = Trees.identitySet();
          repeated.addAll(toRepeat(found, stage.candidate().span()));
          found.ctes().stream().filter(cte -> !repeated.contains(cte)).forEach(live::add);
        });
    Map<Span, List<Definition>> clauses = new LinkedHashMap<>();
    for (Definition cte : analysis.facts().statement().definitions()) {
      if (cte.clause() != null) {
        clauses.computeIfAbsent(cte.clause(), clause -> new ArrayList<>()).add(cte);
      }
      if (live.contains(cte)
          && (analysis.views().viewOf(cte) != null
              ? !cte.columnNames().isEmpty()
              : isImplicitFence(cte))) {
        all.add(
            new Edit(
                new Span(cte.span().source(), cte.span().start(), cte.body().span().start()),
                head(cte)));
      }
    }
    clauses.forEach(
        (clause, ctes) -> {
          ctes.sort(Comparator.comparingInt(cte -> cte.span().start()));
          Patch removal =
              ctes.stream().anyMatch(live::contains)
                  ? Patch.removing(
                      ctes.stream().map(Definition::span).toList(),
                      i -> !live.contains(ctes.get(i)))
                  : sql.withClauses().removeAll(clause);
          all.addAll(removal.edits());
        });
  }

  private String head(Definition cte) {
    String fence =
        switch (cte.materialization()) {
          case ALWAYS -> "MATERIALIZED ";
          case NEVER -> "NOT MATERIALIZED ";
          case DEFAULT -> isImplicitFence(cte) ? "MATERIALIZED " : "";
        };
    return sql.name(cte.name()) + columnList(cte) + " AS " + fence + "(\n";
  }

  /**
   * PostgreSQL tests no reader's condition inside a CTE that has two readers. In the script it may
   * have one.
   */
  private boolean isImplicitFence(Definition cte) {
    return needsFences
        && cte.clause() != null
        && !cte.recursive()
        && cte.materialization() == Materialization.DEFAULT
        && analysis.views().viewOf(cte) == null
        && analysis.facts().blocks().isKept(cte);
  }

  /** Without the names of the columns that were pruned. */
  private String columnList(Definition cte) {
    List<String> names = new ArrayList<>();
    List<Column> columns = cte.body().columns();
    for (int i = 0; i < cte.columnNames().size(); i++) {
      if (i >= columns.size() || analysis.pruning().isNeeded(columns.get(i))) {
        names.add(cte.columnNames().get(i));
      }
    }
    return sql.columnList(names);
  }

  private String text(Span span) {
    return edits.within(span).applyTo(span);
  }

  private String select(ComputedStage stage) {
    Candidate part = stage.candidate();
    StringJoiner with = new StringJoiner(",\n", "WITH ", "\n").setEmptyValue("");
    List<Definition> ctes = toRepeat(Objects.requireNonNull(reads.get(stage)), part.span());
    ctes.forEach(cte -> with.add(head(cte) + text(cte.body().span()) + "\n)"));
    FilterWriter filters = sql.filters(FilterWriter.Sources.NONE);
    String ending =
        part instanceof SharedQuery shared
            ? columnList(shared.definition())
                + FilterSql.where(
                    FilterSql.or(shared.filters().stream().map(filters::terms).toList()))
            : FilterSql.where(filters.terms(((InnerQuery) part).filters()));
    String body = text(part.span());
    if (ending.isEmpty() && (ctes.isEmpty() || body.regionMatches(true, 0, "select", 0, 6))) {
      return with + body;
    }
    return with + "SELECT * FROM (\n" + body + "\n) AS " + sql.name(part.label()) + ending;
  }

  /** Each comes after those that it reads. */
  List<StageSql> stages() {
    Map<String, StageSql> waiting = new LinkedHashMap<>();
    for (TableStage stage : plan.tables()) {
      Set<String> sources = new LinkedHashSet<>(List.of(stage.scan().table().name().toString()));
      sources.addAll(stage.sources());
      waiting.put(stage.name(), StageSql.of(stage, stage.select(sql), sources, analysis, plan));
    }
    for (ComputedStage stage : plan.computed()) {
      Set<String> sources = Objects.requireNonNull(reads.get(stage)).sources();
      waiting.put(stage.name(), StageSql.of(stage, select(stage), sources, analysis, plan));
    }
    List<StageSql> ordered = new ArrayList<>();
    List.copyOf(waiting.keySet()).forEach(name -> addInOrder(name, waiting, ordered));
    return ordered;
  }

  private static void addInOrder(
      String name, Map<String, StageSql> waiting, List<StageSql> ordered) {
    StageSql stage = waiting.remove(name);
    if (stage != null) {
      stage.sources().forEach(source -> addInOrder(source, waiting, ordered));
      ordered.add(stage);
    }
  }

  /** The statement that follows the stages. */
  String finalStatement() {
    Span statement = analysis.facts().statement().span();
    Patch patch = edits.within(analysis.draft().text());
    return QuotedSql.lift(patch, statement.source(), analysis.facts().dialect()).applyTo(statement);
  }
}

package dev.sqlwright.decompose;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.TableReference;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.catalog.Table;
import dev.sqlwright.text.Edits;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns a plan into SQL, by edits to the author's text so that comments and layout survive. */
final class Rewriter {
  private final Subject subject;
  private final Plan plan;
  private final Query query;
  private final Edits edits = new Edits();

  /** What stands in FROM in place of a scan, or of each use of a CTE or view. */
  private final IdentityHashMap<Relation, String> stageOfScan = new IdentityHashMap<>();

  private final IdentityHashMap<Definition, String> renamed = new IdentityHashMap<>();
  private final Set<Definition> materialized = Trees.identitySet();
  private final Set<Definition> expanded = Trees.identitySet();
  private final IdentityHashMap<Relation, ComputedStage> computedAt = new IdentityHashMap<>();
  private final IdentityHashMap<Definition, Integer> order = new IdentityHashMap<>();
  private final IdentityHashMap<ComputedStage, String> selects = new IdentityHashMap<>();
  private final IdentityHashMap<ComputedStage, Reach> reaches = new IdentityHashMap<>();
  private final Reach finalReach;

  /** What one statement of the script reads: the CTEs and views in its text, and the rest. */
  private static final class Reach {
    final Set<Definition> definitions = Trees.identitySet();
    final Set<String> sources = new LinkedHashSet<>();
  }

  /**
   * @param joinEdits changes to join conditions, which make their views expand too
   */
  Rewriter(
      Subject subject, Plan plan, Query query, List<DependentJoin> joinEdits, boolean hideKeys) {
    this.subject = subject;
    this.plan = plan;
    this.query = query;
    for (TableStage stage : plan.tables()) {
      stage.readers.forEach(reader -> stageOfScan.put(reader.scan(), stage.name));
    }
    for (ComputedStage stage : plan.computed()) {
      computedAt.put(stage.candidate.root(), stage);
      if (stage.candidate instanceof SharedQuery shared) {
        materialized.add(shared.definition());
        renamed.put(shared.definition(), stage.name);
      }
    }
    Set<Relation> changed = Trees.identitySet();
    changed.addAll(stageOfScan.keySet());
    changed.addAll(computedAt.keySet());
    joinEdits.forEach(join -> changed.add(join.left()));
    expandViewsAround(changed);

    if (!plan.isEmpty()) {
      subject.pruning.apply(edits);
    }
    subject.facts.relations().forEach(this::redirect);
    joinEdits.forEach(join -> join.apply(subject, edits, hideKeys));
    for (TableStage stage : plan.tables()) {
      if (stage.aggregation != null) {
        stage.aggregation.apply(edits);
      }
    }
    finalReach = reach(query.root(), null);
    plan.computed().forEach(stage -> reaches.put(stage, reach(stage.candidate.root(), stage)));
    // Expanded views join the query's WITH clause, which must then begin with a CTE in use.
    if (!plan.isEmpty() || !expanded.isEmpty()) {
      removeUnusedCtes();
    }
    plan.computed().forEach(stage -> selects.put(stage, extract(stage)));
    joinEdits.forEach(join -> join.addNullHalf(subject, edits, query.span()));
  }

  /** A view with nothing to change inside is left as it is, and needs no new rights. */
  private void expandViewsAround(Set<Relation> changed) {
    Set<Definition> touched = Trees.identitySet();
    for (Definition definition : subject.facts.statement().definitions()) {
      order.put(definition, order.size());
      for (Relation relation : Trees.beneath(definition.body().root())) {
        if (changed.contains(relation)
            || (relation instanceof Relation.Use use && touched.contains(use.definition()))) {
          touched.add(definition);
        }
      }
      if (definition.view() != null && touched.contains(definition)) {
        expanded.add(definition);
        if (!materialized.contains(definition)) {
          renamed.put(definition, plan.names().view(definition));
        }
      }
    }
  }

  private void redirect(Relation relation) {
    TableReference reference = Subject.referenceOf(relation);
    if (reference == null || subject.pruning.repeated.hold(reference.span())) {
      return;
    }
    Definition definition = relation instanceof Relation.Use use ? use.definition() : null;
    String name = definition == null ? stageOfScan.get(relation) : renamed.get(definition);
    if (name == null) {
      Table table =
          relation instanceof Relation.Scan scan
              ? scan.table()
              : definition == null ? null : definition.view();
      if (table != null) {
        edits.replace(reference.span(), subject.qualifiedName(reference, table));
      }
      return;
    }
    String alias = subject.spellings.of(reference.exposedName());
    if (reference.alias() == null && subject.needsNewAlias(relation)) {
      alias = plan.names().alias(reference);
    }
    boolean named = reference.alias() != null || alias.equals(name);
    edits.replace(reference.span(), named ? name : name + " AS " + alias);
    for (Span qualifier : reference.qualifiers()) {
      edits.replace(qualifier, alias);
    }
  }

  private Reach reach(Relation root, @Nullable ComputedStage own) {
    Reach reach = new Reach();
    addReach(root, own, reach);
    return reach;
  }

  private void addReach(Relation relation, @Nullable ComputedStage own, Reach reach) {
    ComputedStage stage = computedAt.get(relation);
    if (stage != null && stage != own) {
      reach.sources.add(stage.name);
      return;
    } else if (!subject.pruning.isEvaluated(relation) && !plan.isEmpty()) {
      return;
    } else if (relation instanceof Relation.Scan scan) {
      reach.sources.add(stageOfScan.getOrDefault(scan, scan.table().name().toString()));
    } else if (relation instanceof Relation.Use use) {
      Definition definition = use.definition();
      if (definition.view() != null && !expanded.contains(definition)) {
        reach.sources.add(definition.view().name().toString());
      } else if (materialized.contains(definition) || reach.definitions.add(definition)) {
        addReach(definition.body().root(), own, reach);
      }
    }
    relation.inputs().forEach(input -> addReach(input, own, reach));
    for (Expr expr : Trees.expressions(relation)) {
      Exprs.walk(
          expr,
          node -> {
            if (node instanceof Expr.Subquery subquery) {
              addReach(subquery.query().root(), own, reach);
            }
          });
    }
  }

  /** The definitions that are not written inside {@code text}, nor inside one another. */
  private List<Definition> toRepeat(Reach reach, Span text) {
    IdentityHashMap<Source, TreeMap<Integer, Definition>> bySource = new IdentityHashMap<>();
    for (Definition definition : reach.definitions) {
      Span span = definition.view() == null ? definition.span() : definition.body().span();
      if (!text.contains(span)) {
        bySource.computeIfAbsent(span.source(), s -> new TreeMap<>()).put(span.start(), definition);
      }
    }
    List<Definition> outermost = new ArrayList<>();
    for (TreeMap<Integer, Definition> inOrder : bySource.values()) {
      int covered = -1;
      for (Map.Entry<Integer, Definition> entry : inOrder.entrySet()) {
        if (entry.getKey() >= covered) {
          outermost.add(entry.getValue());
          covered = entry.getValue().body().span().end();
        }
      }
    }
    outermost.sort(this::readersLast);
    return outermost;
  }

  private int readersLast(Definition a, Definition b) {
    return order.getOrDefault(a, 0) - order.getOrDefault(b, 0);
  }

  /** A CTE that is now a stage, or that only a stage reads, leaves its WITH clause. */
  private void removeUnusedCtes() {
    Set<Definition> live = Trees.identitySet();
    addWrittenInPlace(finalReach, subject.facts.statement().span(), live);
    reaches.forEach((stage, reach) -> addWrittenInPlace(reach, stage.candidate.span(), live));
    for (List<Definition> clause : clauses()) {
      if (clause.stream().anyMatch(live::contains)) {
        edits.removeFromList(
            clause.stream().map(Definition::span).toList(), i -> !live.contains(clause.get(i)));
      } else {
        edits.replace(withTrailingSpace(Objects.requireNonNull(clause.get(0).clause())), "");
      }
    }
  }

  private void addWrittenInPlace(Reach reach, Span text, Set<Definition> live) {
    Set<Definition> repeated = Trees.identitySet();
    repeated.addAll(toRepeat(reach, text));
    boolean isFinal = reach == finalReach;
    for (Definition definition : reach.definitions) {
      if (isFinal || !repeated.contains(definition)) {
        live.add(definition);
      }
    }
  }

  private static Span withTrailingSpace(Span span) {
    String text = span.source().text();
    int end = span.end();
    while (end < text.length() && Character.isWhitespace(text.charAt(end))) {
      end++;
    }
    return new Span(span.source(), span.start(), end);
  }

  /** The CTEs of each WITH clause, in the order written. */
  private Collection<List<Definition>> clauses() {
    Map<Span, List<Definition>> clauses = new LinkedHashMap<>();
    for (Definition definition : subject.facts.statement().definitions()) {
      if (definition.clause() != null) {
        clauses.computeIfAbsent(definition.clause(), c -> new ArrayList<>()).add(definition);
      }
    }
    clauses.values().forEach(list -> list.sort((a, b) -> a.span().start() - b.span().start()));
    return clauses.values();
  }

  private String extract(ComputedStage stage) {
    List<String> ctes =
        ctes(toRepeat(Objects.requireNonNull(reaches.get(stage)), stage.candidate.span()));
    if (stage.candidate instanceof GroupedSubquery grouped) {
      return with(ctes) + grouped.extract(stage.name, edits);
    }
    String body = edits.render(stage.candidate.span());
    String suffix = "";
    if (stage.candidate instanceof SharedQuery shared) {
      suffix = columnList(shared.definition()) + FilterSql.where(shared.terms());
    } else if (stage.candidate instanceof FilteringQuery part) {
      suffix = FilterSql.where(SqlPrinter.of(subject).terms(part.filters()));
      edits.replace(stage.candidate.span(), "SELECT * FROM " + stage.name);
    }
    if (suffix.isEmpty() && (ctes.isEmpty() || body.regionMatches(true, 0, "select", 0, 6))) {
      return with(ctes) + body;
    }
    String alias = subject.spellings.of(stage.candidate.label());
    return with(ctes) + "SELECT * FROM (\n" + body + "\n) AS " + alias + suffix;
  }

  private static String with(List<String> ctes) {
    return ctes.isEmpty() ? "" : "WITH " + String.join(",\n", ctes) + "\n";
  }

  private List<String> ctes(List<Definition> definitions) {
    List<String> views = new ArrayList<>();
    List<String> written = new ArrayList<>();
    for (Definition definition : definitions) {
      String name = renamed.getOrDefault(definition, subject.spellings.of(definition.name()));
      String body = edits.render(definition.body().span());
      // Views come first, where no CTE of the query can capture the name of one of their tables.
      (definition.view() == null ? written : views)
          .add(name + columnList(definition) + " AS (\n" + body + "\n)");
    }
    views.addAll(written);
    return views;
  }

  private String columnList(Definition definition) {
    StringJoiner names = new StringJoiner(", ", " (", ")").setEmptyValue("");
    List<Column> columns = definition.body().columns();
    for (int i = 0; i < definition.columnNames().size(); i++) {
      if (plan.isEmpty() || i >= columns.size() || subject.pruning.isNeeded(columns.get(i))) {
        names.add(subject.spellings.of(definition.columnNames().get(i)));
      }
    }
    return names.toString();
  }

  String select(ComputedStage stage) {
    return Objects.requireNonNull(selects.get(stage));
  }

  List<String> sources(ComputedStage stage) {
    return List.copyOf(Objects.requireNonNull(reaches.get(stage)).sources);
  }

  List<Definition> expandedViews() {
    return subject.facts.statement().definitions().stream().filter(expanded::contains).toList();
  }

  /** The statement that follows the stages. Call it once. */
  String finalStatement() {
    Span statement = subject.facts.statement().span();
    List<Definition> views = new ArrayList<>(finalReach.definitions);
    views.removeIf(definition -> definition.view() == null);
    views.sort(this::readersLast);
    Definition first = firstCte();
    Source source = query.span().source();
    if (first != null && !views.isEmpty()) {
      int at = first.span().start();
      edits.replace(new Span(source, at, at), String.join(",\n", ctes(views)) + ",\n");
    } else {
      int at = query.span().start();
      edits.replace(new Span(source, at, at), with(ctes(views)));
    }
    if (source != statement.source()) {
      requote(new Span(source, 0, source.text().length()));
    }
    return edits.render(statement);
  }

  /** The first CTE that is left of the query's own WITH clause, or of one before its INSERT. */
  private @Nullable Definition firstCte() {
    Relation top = query.root();
    while (top instanceof Relation.Sort || top instanceof Relation.Limit) {
      top = ((Relation.Unary) top).input();
    }
    Span whole = query.span();
    Definition first = null;
    for (Definition definition : finalReach.definitions) {
      Span clause = definition.clause();
      if (clause == null
          || !(whole.contains(clause) || subject.facts.statement().span().contains(clause))) {
        continue;
      }
      boolean leads =
          clause.start() <= whole.start()
              || (whole
                      .source()
                      .text()
                      .substring(whole.start(), clause.start())
                      .replace("(", "")
                      .isBlank()
                  && !(top instanceof Relation.SetOperation operation
                      && operation.branches().get(0).span().contains(clause)));
      if (leads && (first == null || definition.span().start() < first.span().start())) {
        first = definition;
      }
    }
    return first;
  }

  /** UNLOAD holds its query as a string. */
  private void requote(Span inner) {
    String sql = edits.render(inner);
    if (sql.equals(inner.text())) {
      return;
    }
    Span content = inner.source().inParent(inner);
    String text = content.source().text();
    if (text.charAt(content.start() - 1) == '\'') {
      String quoted = subject.dialect.quoteString(sql);
      sql = quoted.substring(1, quoted.length() - 1);
    }
    edits.replace(content, sql);
  }
}

package dev.sqlwright.cli.decompose;

import dev.sqlwright.api.Input;
import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.api.decompose.Decomposition;
import dev.sqlwright.api.decompose.JoinMovement;
import dev.sqlwright.api.decompose.Stage;
import dev.sqlwright.api.explain.ExplainOptions;
import dev.sqlwright.api.explain.Explanation;
import dev.sqlwright.api.explain.Language;
import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.catalog.Layout;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.cli.explain.ExplanationGraph;
import dev.sqlwright.cli.graph.Graph;
import dev.sqlwright.cli.graph.GraphNode;
import dev.sqlwright.cli.graph.Mermaid;
import dev.sqlwright.cli.viewer.Label;
import dev.sqlwright.cli.viewer.Page;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.explain.CodeSpans;
import dev.sqlwright.text.Amounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The query and its script as two explanations, marked with rows, keys and data movement. */
final class DecompositionPage {
  private final Sqlwright sqlwright;
  private final Input input;
  private final Decomposition result;
  private final Language language;
  private final List<String> keepViews;
  private final Map<String, Stage> stages = new HashMap<>();
  private final Graph before;
  private final Graph after;

  DecompositionPage(
      Sqlwright sqlwright,
      Input input,
      Decomposition result,
      List<String> keepViews,
      Language language) {
    this.keepViews = keepViews;
    this.sqlwright = sqlwright;
    this.input = input;
    this.result = result;
    this.language = language;
    result.stages().forEach(stage -> stages.put(TableName.parse(stage.name()).key(), stage));
    before = graph(input, result.originalJoins());
    after =
        graph(
            Input.of(result.script()).withDialect(sqlwright.dialectOf(input)),
            result.stagedJoins());
  }

  Mermaid diagram() {
    Map<String, Graph> parts = new LinkedHashMap<>();
    parts.put(Label.BEFORE.in(language), before);
    parts.put(Label.AFTER.in(language), after);
    return Mermaid.of(parts);
  }

  Page page() {
    List<String> findings =
        result.findings().stream()
            .map(finding -> Page.place(finding.file(), finding.line()) + " " + finding.message())
            .toList();
    return new Page(
        Page.title(List.of(input.source().name())),
        language,
        List.of(
            view(Label.BEFORE, before, result.originalJoins()),
            view(Label.AFTER, after, result.stagedJoins())),
        List.of(
            new GraphNode.Detail(Label.VERDICT.in(language), List.of(result.verdict())),
            new GraphNode.Detail(Label.COST.in(language), costs()),
            new GraphNode.Detail(Label.FINDINGS.in(language), findings)),
        result.script());
  }

  private Page.View view(Label title, Graph graph, List<JoinMovement> joins) {
    List<String> lines = joins.stream().map(this::line).toList();
    return new Page.View(
        title.in(language),
        graph,
        List.of(new GraphNode.Detail(Label.MOVEMENT.in(language), lines)));
  }

  private List<String> costs() {
    Decomposition.Bytes original = result.original();
    Decomposition.Bytes staged = result.staged();
    if (original == null || staged == null) {
      return List.of();
    }
    return List.of(
        change(Label.SCANNED, original.scanned(), staged.scanned()),
        change(Label.MOVED, original.moved(), staged.moved()),
        change(Label.WRITTEN, original.written(), staged.written()));
  }

  private String change(Label label, long from, long to) {
    return label.in(language, Amounts.bytes((double) from) + " → " + Amounts.bytes((double) to));
  }

  private String line(JoinMovement join) {
    String sides =
        Label.JOIN_OF.in(language, CodeSpans.of(join.outer()), CodeSpans.of(join.inner()));
    Long bytes = join.bytes();
    return sides
        + join.movement()
        + (bytes == null || bytes == 0 ? "" : ", " + Amounts.bytes((double) bytes));
  }

  private Graph graph(Input sql, List<JoinMovement> joins) {
    Explanation whole =
        sqlwright.explain(List.of(sql), new ExplainOptions(true, language, keepViews));
    Graph graph =
        ExplanationGraph.of(
            FoldedStages.of(
                whole, name -> stages.containsKey(key(name)), Label.NARROWS.in(language)),
            language);
    Map<String, List<JoinMovement>> joinsOf = new HashMap<>();
    for (JoinMovement join : joins) {
      join.tables().stream()
          .distinct()
          .forEach(
              table -> joinsOf.computeIfAbsent(key(table), name -> new ArrayList<>()).add(join));
    }
    for (GraphNode node : graph.nodes()) {
      if (!node.kind().isTable()) {
        continue;
      }
      Stage stage = stages.get(key(node.name()));
      if (stage == null) {
        markTable(node);
      } else {
        markStage(node, stage);
      }
      List<String> lines = new ArrayList<>();
      for (JoinMovement join : joinsOf.getOrDefault(key(node.name()), List.of())) {
        lines.addAll(List.of(line(join), "  " + join.reason()));
      }
      node.detail(Label.MOVEMENT.in(language), lines);
    }
    labelEdges(graph, joinsOf);
    return graph;
  }

  private static String key(String table) {
    return TableName.parse(table).key();
  }

  private void markTable(GraphNode node) {
    if (sqlwright.dialectOf(input).has(Capability.DISTRIBUTION_KEYS)
        && sqlwright.catalog().find(TableName.parse(node.name()))
            instanceof Catalog.Lookup.Found found) {
      Layout layout = found.table().layout();
      boolean known = layout.distStyle() != Layout.DistStyle.UNKNOWN;
      node.badges(
          keys(known ? layout.distStyle().name() : null, layout.distKey(), layout.sortKeys()));
    }
  }

  private void markStage(GraphNode node, Stage stage) {
    node.kind(GraphNode.Kind.INTERMEDIATE)
        .tag(Label.STAGE.in(language) + " " + (result.stages().indexOf(stage) + 1));
    node.badges(keys(stage.diststyle(), stage.distkey(), stage.sortkeys()));
    Long rows = stage.rows();
    Long whole = stage.sourceRows();
    if (rows != null) {
      String count = Label.count(rows, language);
      node.caption(
          whole == null || whole.equals(rows)
              ? Label.ABOUT_ROWS.in(language, count)
              : Label.ROWS_OF.in(language, count, Label.count(whole, language)));
    }
    node.detail(Label.REASONS.in(language), List.of(stage.rationale()));
    node.detail(Label.SAFETY.in(language), List.of(stage.safety()));
  }

  private static List<String> keys(
      @Nullable String style, @Nullable String distKey, List<String> sortKeys) {
    List<String> parts = new ArrayList<>();
    if (distKey != null || style != null) {
      parts.add(distKey == null ? "DISTSTYLE " + style : "DISTKEY " + distKey);
    }
    if (!sortKeys.isEmpty()) {
      parts.add("SORTKEY " + String.join(", ", sortKeys));
    }
    return parts;
  }

  /** A join's label goes on the arrow from its first table, where only one arrow can be meant. */
  private void labelEdges(Graph graph, Map<String, List<JoinMovement>> joinsOf) {
    Map<GraphNode, List<Graph.Edge>> uses =
        graph.edges().stream()
            .filter(edge -> !stages.containsKey(key(edge.to().name())))
            .collect(Collectors.groupingBy(Graph.Edge::from));
    uses.forEach(
        (node, edges) -> {
          String name = key(node.name());
          List<String> labels =
              joinsOf.getOrDefault(name, List.of()).stream()
                  .filter(join -> key(join.tables().get(0)).equals(name))
                  .map(JoinMovement::movement)
                  .distinct()
                  .toList();
          if (node.kind().isTable() && edges.size() == 1 && !labels.isEmpty()) {
            graph.relabel(edges.get(0), String.join(", ", labels));
          }
        });
  }
}

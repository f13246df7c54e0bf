package dev.sqlwright.lineage;

import dev.sqlwright.api.Input;
import dev.sqlwright.api.Problem;
import dev.sqlwright.bind.BindOptions;
import dev.sqlwright.bind.Binder;
import dev.sqlwright.bound.BoundScript;
import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.dialect.Dialect;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Traces all inputs, then the files that others inform, then the views of the catalog. */
record ProjectReader(
    Dialect dialect, Catalog catalog, boolean tableFromFileName, boolean withMentions) {
  Project read(List<Input> inputs, Lineage.Workers workers) {
    List<FileTrace> files = new ArrayList<>(workers.each(inputs, input -> trace(input, catalog)));
    TableRegistry registry = new TableRegistry(files, inputs.size());
    boolean changed =
        inputs.size() > 1
            && new SharedDefinitions(files, registry, catalog)
                .apply((index, fuller) -> trace(inputs.get(index), fuller));
    FileTrace views = catalogViews(files);
    if (views != null) {
      files.add(views);
    }
    if (changed || views != null) {
      registry = new TableRegistry(files, inputs.size());
    }
    return new Project(files, inputs.size(), registry, this);
  }

  private FileTrace trace(Input input, Catalog known) {
    Dialect own = input.dialect() == null ? dialect : input.dialect();
    FileTrace trace = new FileTrace(input.source().name(), own, withMentions);
    TableName target = input.target();
    if (target == null && tableFromFileName) {
      target = nameOfFile(input.source().name());
    }
    trace.read(input.source(), known);
    String text = input.source().text();
    if (trace.errors.isEmpty() ? Fragments.hasUnknownCall(text) : text.contains("{{")) {
      trace = withoutFragments(trace, Fragments.of(input.source(), own), own, known);
    }
    if (target != null) {
      trace.saveAs(target, input.dependencies(), known);
    }
    return trace;
  }

  private FileTrace withoutFragments(
      FileTrace whole, Fragments fragments, Dialect own, Catalog known) {
    if (fragments.gaps().isEmpty()) {
      return whole;
    }
    FileTrace trace = new FileTrace(whole.name, own, withMentions);
    trace.read(fragments.source(), known);
    trace.gaps.addAll(fragments.gaps());
    return trace.errors.isEmpty() || trace.errors.size() < whole.errors.size() ? trace : whole;
  }

  /** The definitions of the catalog's views that are read, as if one more file held them. */
  private @Nullable FileTrace catalogViews(List<FileTrace> files) {
    Set<String> settled = new HashSet<>();
    List<TableRef> waiting = new ArrayList<>();
    for (FileTrace file : files) {
      for (TableRef table : file.definitions.keySet()) {
        settled.add(table.key);
      }
      for (TableRef table : file.tables) {
        if (table.table.view() != null && !table.temporary) {
          waiting.add(table);
        }
      }
    }
    FileTrace views = new FileTrace("catalog", dialect, withMentions);
    Binder binder = new Binder(dialect, catalog, BindOptions.NO_EXPANSION);
    int queued = 0;
    for (int next = 0; next < waiting.size(); next++) {
      TableRef view = waiting.get(next);
      if (view.table.view() != null
          && settled.add(view.key)
          && catalog.find(view.table.name()) instanceof Catalog.Lookup.Found found) {
        BoundScript script = binder.view(found.table());
        script.statements().forEach(views::add);
        views.gaps.addAll(Problem.of(script.errors()));
        waiting.addAll(views.tables.subList(queued, views.tables.size()));
        queued = views.tables.size();
      }
    }
    return views.steps.isEmpty() && views.gaps.isEmpty() ? null : views;
  }

  /** {@code marts/daily.sql} gives {@code daily}, and {@code mart.daily.sql} gives a schema too. */
  private static @Nullable TableName nameOfFile(String file) {
    String name = file.substring(Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')) + 1);
    int extension = Names.key(name).lastIndexOf(".sql");
    int end = extension >= 0 ? extension : name.lastIndexOf('.');
    if (name.startsWith("<") || end == 0) {
      return null;
    }
    return TableName.parse(end < 0 ? name : name.substring(0, end));
  }
}

package dev.sqlwright.explain;

import dev.sqlwright.api.explain.Sentence;
import dev.sqlwright.api.explain.Step;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a query gives: its columns, and what one of its rows stands for. */
final class Outputs {
  record Grain(String text, List<String> key) {}

  private final Describer describer;
  private final Words words;
  private final Names names;
  private final Query query;
  private final Values values;
  private final Relation.@Nullable Project project;
  private final Map<Column, Expr> expressions = new HashMap<>();
  private final Map<Column, String> uniqueNames = new LinkedHashMap<>();

  Outputs(Describer describer, Query query) {
    this.describer = describer;
    this.words = describer.words();
    this.names = describer.names();
    this.query = query;
    this.values = describer.values(query.root());
    Relation top = query.root();
    while (top instanceof Relation.Limit
        || top instanceof Relation.Sort
        || top instanceof Relation.Distinct) {
      top = top.inputs().get(0);
    }
    project = top instanceof Relation.Project list ? list : null;
    if (project != null) {
      project.outputs().forEach(output -> expressions.put(output.column(), output.value()));
    }
    Set<Column> columns = new LinkedHashSet<>(query.columns());
    if (query.columns().stream().anyMatch(Column::isRest)) {
      // Later steps have found these behind the star.
      columns.addAll(query.root().columns());
    }
    Numbering numbering = new Numbering();
    for (Column column : columns) {
      uniqueNames.put(column, numbering.unique(names.of(column)));
    }
  }

  /** Every column that later steps can read, under a name that no other has. */
  Map<Column, String> uniqueNames() {
    return uniqueNames;
  }

  List<String> listed() {
    return query.columns().stream().map(names::of).toList();
  }

  List<Step.Output> columns(ColumnFlow flow) {
    List<Step.Output> columns = new ArrayList<>();
    uniqueNames.forEach(
        (column, name) -> {
          Expr value = expressions.get(column);
          String meaning = value == null || values.isCopy(value) ? null : values.full(value);
          columns.add(new Step.Output(name, meaning, flow.of(column)));
        });
    return columns;
  }

  /** The select item that {@code value} refers to, or else the value itself. */
  Expr behind(Expr value) {
    return expressions.getOrDefault(Exprs.asColumn(value), value);
  }

  Sentence sentence() {
    return words.sentence(
        Sentence.Topic.OUTPUT, Phrase.OUTPUTS, words.list(query.columns(), this::mention));
  }

  private String mention(Column column) {
    Expr value = expressions.get(column);
    Column source = value == null ? null : Exprs.asColumn(names.resolve(value));
    if (column.isRest()) {
      Names.Item owner = source == null ? null : names.owner(source);
      String all =
          owner == null
              ? words.say(Phrase.EVERY_COLUMN_READ)
              : words.say(Phrase.EVERY_COLUMN, CodeSpans.of(owner.qualifier()));
      return project == null || project.list().mentioned().isEmpty()
          ? all
          : words.say(Phrase.BUT_SOME, all, mentions(project.list().mentioned()));
    }
    String name = CodeSpans.of(names.of(column));
    if (value == null || !values.isCopy(value)) {
      return name;
    }
    String original =
        names.resolve(value) instanceof Expr.Unresolved unresolved
            ? unresolved.name()
            : source == null ? "" : names.of(source);
    return original.equalsIgnoreCase(names.of(column))
        ? name
        : words.say(Phrase.ALIASED, values.formula(value), name);
  }

  private String mentions(List<Column> columns) {
    return words.list(columns, column -> CodeSpans.of(names.of(column)));
  }

  @Nullable Grain grain() {
    for (Set<Column> key : describer.keys().of(query.root())) {
      if (key.isEmpty()) {
        return new Grain(words.say(Phrase.ONE_ROW), List.of());
      } else if (!uniqueNames.keySet().containsAll(key) || hasRowNumber(key)) {
        continue;
      }
      List<Column> ordered = new ArrayList<>(uniqueNames.keySet());
      ordered.retainAll(key);
      String text =
          key.stream().anyMatch(Column::isRest)
              ? words.say(Phrase.NO_DUPLICATES)
              : words.say(Phrase.ONE_ROW_PER, mentions(ordered));
      return new Grain(text, ordered.stream().map(uniqueNames::get).toList());
    }
    return null;
  }

  /** "One row per user_id and n" is true of any numbering, and tells nothing. */
  private boolean hasRowNumber(Set<Column> key) {
    return key.stream().anyMatch(describer.keys()::isRowNumber);
  }
}

package dev.sqlwright.decompose;

import dev.sqlwright.api.decompose.Stage;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.catalog.Layout;
import dev.sqlwright.catalog.Statistics;
import dev.sqlwright.catalog.Table;
import dev.sqlwright.text.Amounts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Describes each stage: what it was, what it became, why these keys, and what it rests on. */
final class Rationale {
  private static final String FOR_STATISTICS =
      " Its statistics keep the planner from counting that filter twice, here and in the stage it narrowed.";

  private final Subject subject;
  private final Plan plan;
  private final IdentityHashMap<Relation, String> stageOf = new IdentityHashMap<>();

  Rationale(Subject subject, Plan plan) {
    this.subject = subject;
    this.plan = plan;
    for (TableStage stage : plan.tables()) {
      if (!stage.forStatistics) {
        stage.readers.forEach(reader -> stageOf.put(reader.scan(), stage.name));
      }
    }
    plan.computed().forEach(stage -> stageOf.put(stage.candidate.root(), stage.name));
  }

  Stage of(TableStage stage) {
    Relation.Scan scan = stage.scan();
    boolean sized = subject.estimates.isSized(scan);
    Set<String> sources = new LinkedHashSet<>(List.of(scan.table().name().toString()));
    sources.addAll(stage.sources);
    return stage(
        stage.name,
        List.copyOf(sources),
        stage.select(subject),
        stage.keys,
        was(scan) + " " + became(stage) + (stage.forStatistics ? FOR_STATISTICS : ""),
        safety(stage),
        sized ? Math.round(stage.rows) : null,
        sized ? Math.round(subject.estimates.rows(scan)) : null);
  }

  String label(Relation.Scan scan) {
    return stageOf.getOrDefault(scan, scan.table().name().toString());
  }

  private String was(Relation.Scan scan) {
    Table table = scan.table();
    Statistics statistics = table.statistics();
    List<String> traits = new ArrayList<>();
    if (statistics.rows() != null) {
      traits.add(Amounts.count(statistics.rows().doubleValue()) + " rows");
    }
    if (statistics.sizeMb() != null) {
      traits.add(Amounts.bytes(statistics.sizeMb() * 1024 * 1024));
    }
    if (traits.isEmpty()) {
      traits.add("size unknown");
    }
    if (table.external() || table.view() != null) {
      traits.add(table.external() ? "external" : "a view that is read as it is");
    }
    Layout layout = table.layout();
    if (subject.hasKeys() && layout.distStyle() != Layout.DistStyle.UNKNOWN) {
      traits.add(
          layout.distKey() == null
              ? "distribution " + layout.distStyle()
              : "distributed on " + layout.distKey());
    }
    return "From " + table.name() + " (" + String.join(", ", traits) + ").";
  }

  private String became(TableStage stage) {
    Table table = stage.scan().table();
    Set<String> filtered = new LinkedHashSet<>();
    Set<String> matched = new LinkedHashSet<>();
    boolean ranged = false;
    for (Narrowing reader : stage.readers) {
      for (Expr term : reader.filters()) {
        if (term instanceof Expr.Subquery subquery) {
          // Another reader's wider filter can leave this one, and so its stage, unneeded.
          Optional.ofNullable(stageOf.get(subquery.query().root())).ifPresent(matched::add);
        } else {
          Exprs.columns(term).forEach(column -> filtered.add(column.name()));
        }
      }
      for (Expr.KeyIn match : reader.keyMatches()) {
        matched.add(label(match.source()));
        ranged |=
            reader.condition().stream().anyMatch(term -> term == match)
                && FilterSql.givesRange(
                    subject,
                    reader.scan(),
                    match,
                    Objects.requireNonNull(plan.reads().get(match.source())));
      }
    }
    matched.retainAll(stage.sources);
    List<String> tests = new ArrayList<>();
    if (!filtered.isEmpty()) {
      tests.add(
          (filtered.size() == 1 ? "pass the filter on " : "pass the filters on ")
              + listed(filtered));
    }
    if (!matched.isEmpty()) {
      tests.add("have a match in " + listed(matched));
    }
    StringBuilder text = new StringBuilder("It keeps ");
    if (stage.allColumns) {
      text.append("all columns");
    } else {
      text.append(stage.columns.size());
      text.append(
          table.columnsComplete()
              ? " of " + table.columns().size() + " columns"
              : " of the columns");
    }
    if (stage.terms.isEmpty()) {
      text.append(" and every row");
    } else {
      text.append(
          tests.isEmpty()
              ? " and no row, since a filter can never be true"
              : " and the rows that "
                  + String.join(filtered.size() > 1 ? ", and that " : " and ", tests));
    }
    if (stage.aggregation != null) {
      text.append(", aggregated before the join to one row for each ");
      text.append(String.join(", ", stage.storedColumns().stream().map(Column::name).toList()));
    }
    if (subject.estimates.isSized(stage.scan())) {
      text.append(": about ")
          .append(Amounts.count(stage.rows))
          .append(" rows, ")
          .append(Amounts.bytes(stage.bytes));
    }
    text.append('.');
    if (ranged && stage.terms.stream().anyMatch(term -> term.contains("(SELECT MIN("))) {
      text.append(" The least and greatest matching key let zone maps skip blocks.");
    }
    if (stage.readers.size() > 1) {
      text.append(" One pass serves ")
          .append(stage.readers.size())
          .append(" scans, each of which keeps its own filter.");
    } else if (stage.terms.isEmpty() && stage.aggregation == null) {
      text.append(
          table.external()
              ? " The query would read it more than once."
              : " It is copied only to give it a new key.");
    }
    return text.toString();
  }

  private static String listed(Collection<String> names) {
    List<String> all = List.copyOf(names);
    int last = all.size() - 1;
    return last == 0
        ? all.get(0)
        : String.join(", ", all.subList(0, last)) + " and " + all.get(last);
  }

  private static String safety(TableStage stage) {
    if (stage.scan().table().external()) {
      return "safe: the external table is outside the snapshot, so the script reads it only here.";
    }
    boolean clock = false;
    for (Narrowing reader : stage.readers) {
      clock |=
          reader.condition().stream()
              .anyMatch(term -> Exprs.any(term, Copying::holdsOnlyInATransaction));
    }
    if (clock) {
      return "safe in one transaction: it copies a test of the clock or the session, which holds still only there.";
    } else if (stage.aggregation != null) {
      return "safe: it groups by every column that the query joins, filters or groups on.";
    }
    return stage.terms.isEmpty()
        ? "safe: it drops no row."
        : "safe: it drops only rows that cannot reach the result, and the query keeps its filters.";
  }

  Stage of(ComputedStage stage, Rewriter rewriter) {
    boolean sized = subject.scans.stream().allMatch(subject.estimates::isSized);
    String text;
    String safety;
    if (stage.candidate.onDemand()) {
      text =
          (stage.candidate instanceof SharedQuery shared
                  ? shared.label()
                  : "The subquery at line " + stage.candidate.span().position().line())
              + " decides which rows of another table matter. It is computed first, so that the stage of that table can be narrowed by it.";
      safety = "safe: it is computed once, so the filter and the final query see the same rows.";
    } else if (stage.candidate instanceof SharedQuery shared) {
      text =
          (shared.definition().view() == null ? "The CTE " : "The view ")
              + shared.label()
              + " is used "
              + shared.uses().size()
              + " times. It is computed once, and the planner gets real statistics for it."
              + (subject.hasKeys()
                  ? " Redshift may share that work by itself, so the gain is not certain."
                  : "");
      safety = "safe: it is the same query, and calls nothing that can differ between statements.";
    } else {
      GroupedSubquery grouped = (GroupedSubquery) stage.candidate;
      text =
          "The subquery at line "
              + grouped.span().position().line()
              + " aggregates for each outer row. This computes it once for each "
              + String.join(", ", grouped.innerKeys().stream().map(Column::name).toList())
              + ", and the query looks the result up.";
      safety = "safe: an outer row with no group still gets NULL, or 0 from COUNT.";
    }
    return stage(
        stage.name,
        rewriter.sources(stage),
        rewriter.select(stage),
        stage.keys,
        text,
        safety,
        sized ? Math.round(stage.candidate.rows(subject)) : null,
        null);
  }

  private static Stage stage(
      String name,
      List<String> sources,
      String select,
      Keys keys,
      String text,
      String safety,
      @Nullable Long rows,
      @Nullable Long sourceRows) {
    String style = keys.style() == Layout.DistStyle.UNKNOWN ? null : keys.style().name();
    String rationale = (text + " " + keys.reason()).strip();
    return new Stage(
        name,
        sources,
        select,
        style,
        keys.distKey(),
        keys.sortKeys(),
        rationale,
        safety,
        rows,
        sourceRows);
  }
}

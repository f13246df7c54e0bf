package dev.sqlwright.history;

import dev.sqlwright.api.Problem;
import dev.sqlwright.api.history.HistoryOptions;
import dev.sqlwright.api.history.HistoryResult;
import dev.sqlwright.api.history.HistoryResult.DirectWrite;
import dev.sqlwright.api.history.HistoryResult.Edge;
import dev.sqlwright.api.history.HistoryResult.Summary;
import dev.sqlwright.api.history.HistoryResult.UnusedTable;
import dev.sqlwright.api.history.LoggedQuery.Origin;
import dev.sqlwright.api.history.QueryLog;
import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.catalog.MergedCatalog;
import dev.sqlwright.catalog.Table;
import dev.sqlwright.dialect.Dialect;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The entry to history. No query's text outlives its tracing, so a log may be of any size. */
public final class History {
  private static final int NAMES_IN_A_WARNING = 10;

  private final HistoryOptions options;
  private final CatalogViews views;
  private final List<Table> candidates;
  private final Intake intake;

  private History(HistoryOptions options, Dialect dialect, Catalog catalog) {
    this.options = options;
    views = new CatalogViews(dialect, catalog);
    candidates =
        options.unused() && catalog instanceof MergedCatalog merged ? merged.tables() : List.of();
    Set<String> watched =
        candidates.stream().map(table -> table.name().lowerTable()).collect(Collectors.toSet());
    intake = new Intake(options, new QueryTracer(dialect, catalog, views, options, watched));
  }

  public static HistoryResult mine(
      List<? extends QueryLog> logs, HistoryOptions options, Dialect dialect, Catalog catalog) {
    History history = new History(options, dialect, catalog);
    List<Event> read = history.read(logs);
    List<Event> merged = Timeline.merge(read);
    List<Event> events = history.latest(merged);
    RealTables tables = new RealTables(dialect, catalog, events);
    Traffic traffic = new Traffic(new Replay(tables, events), tables, history.views);
    return history.result(
        new Report(traffic, tables, options), events, read.size() - merged.size());
  }

  private List<Event> read(List<? extends QueryLog> logs) {
    List<Event> events = intake.read(logs);
    if (Origin.mix(intake.origins)) {
      intake.problem(
          Problem.at(
              "",
              0,
              "the logs hold both SYS and STL history, which give one query two ids; report on each apart"));
      events.clear();
    }
    return events;
  }

  private List<Event> latest(List<Event> events) {
    Integer limit = options.limit();
    if (limit == null || events.size() <= limit) {
      return events;
    }
    List<Event> kept = events.subList(events.size() - limit, events.size());
    intake.warning(cutShort(limit, kept.get(0).time()));
    return kept;
  }

  /** The warning for a window that a limit has shortened. */
  public static String cutShort(int limit, @Nullable Instant start) {
    return "--limit "
        + limit
        + " cut the window short"
        + (start == null ? "" : ": it starts at " + start.truncatedTo(ChronoUnit.SECONDS))
        + "; raise the limit to see earlier queries";
  }

  private HistoryResult result(Report report, List<Event> events, int duplicates) {
    List<Edge> edges = report.edges();
    List<DirectWrite> writes = report.writes();
    Summary summary = summary(events, edges, writes, duplicates);
    warnAboutWindow(summary);
    List<UnusedTable> unused = options.unused() ? unused(report, events) : List.of();
    List<Problem> errors = new ArrayList<>(intake.problems);
    for (Event event : events) {
      errors.addAll(event.flaw() == null ? List.of() : event.flaw().problems());
    }
    return new HistoryResult(
        edges,
        writes,
        report.views(),
        report.columns(),
        report.columnEdges(),
        unused,
        summary,
        List.copyOf(intake.warnings),
        errors);
  }

  private Summary summary(
      List<Event> events, List<Edge> edges, List<DirectWrite> writes, int duplicates) {
    Event first = null;
    Event last = null;
    int failed = 0;
    int truncated = 0;
    int withoutOutcome = 0;
    for (Event event : events) {
      if (event.timed()) {
        first = first == null ? event : first;
        last = event;
      }
      if (event.flaw() != null && event.flaw().truncated()) {
        truncated++;
      } else if (event.flaw() != null) {
        failed++;
      }
      Origin origin = event.actor().origin();
      withoutOutcome += origin == Origin.AUDIT || origin == Origin.STL_DDL ? 1 : 0;
    }
    Set<String> tables = new HashSet<>();
    for (Edge edge : edges) {
      tables.add(edge.from());
      tables.add(Objects.requireNonNullElse(edge.to(), edge.from()));
    }
    writes.forEach(write -> tables.add(write.table()));
    return new Summary(
        events.size(),
        first == null ? null : first.time(),
        last == null ? null : last.time(),
        intake.earliest,
        edges.size(),
        tables.size(),
        failed,
        truncated,
        duplicates,
        withoutOutcome);
  }

  private void warnAboutWindow(Summary summary) {
    Instant since = options.since();
    Instant earliest = summary.earliestAvailable();
    if (since != null && earliest != null && since.isBefore(earliest)) {
      intake.warning(
          "--since asks for "
              + since.truncatedTo(ChronoUnit.SECONDS)
              + ", but the earliest row available is from "
              + earliest.truncatedTo(ChronoUnit.SECONDS));
    }
    if (summary.queries() == 0 && intake.problems.isEmpty()) {
      intake.warning(
          "no queries were found"
              + (options.user() == null ? "" : " for user " + options.user())
              + "; try a wider window"
              + (since == null ? ", or another log" : ", with an earlier --since"));
    } else if (summary.queries() > 0 && summary.tables() == 0 && options.table() != null) {
      intake.warning(
          "no query reads or writes "
              + options.table()
              + "; check the name, or try a wider window");
    }
    if (summary.mostlyFailed()) {
      intake.warning(
          "MORE THAN HALF OF THE QUERIES ("
              + summary.parseErrors()
              + " of "
              + summary.queries()
              + ") COULD NOT BE PARSED, so most lineage is missing; check --dialect, and that the log holds whole statements");
    }
  }

  private List<UnusedTable> unused(Report report, List<Event> events) {
    if (candidates.isEmpty() || events.isEmpty()) {
      intake.warning(
          "no table is listed as unused, since "
              + (candidates.isEmpty() ? "the catalog lists none" : "no query was mined"));
      return List.of();
    }
    Set<String> mentioned = new HashSet<>();
    events.forEach(event -> mentioned.addAll(event.trace().mentions()));
    Map<Boolean, List<Table>> byMention =
        candidates.stream()
            .collect(
                Collectors.partitioningBy(table -> mentioned.contains(table.name().lowerTable())));
    List<UnusedTable> spared = report.unused(Objects.requireNonNull(byMention.get(true)));
    warnOf(
        "named only by queries that were not understood, and so not listed as unused: ",
        spared.stream().map(UnusedTable::table).toList());
    warnOf(
        "tables listed as unused may lie beneath these views, whose definitions are unknown: ",
        report.opaqueViews(views));
    if (options.user() != null) {
      intake.warning(
          "the unused tables are those that " + options.user() + " did not read; others may have");
    }
    return report.unused(Objects.requireNonNull(byMention.get(false)));
  }

  private void warnOf(String opening, List<String> names) {
    int shown = Math.min(names.size(), NAMES_IN_A_WARNING);
    if (shown > 0) {
      intake.warning(
          opening
              + String.join(", ", names.subList(0, shown))
              + (shown < names.size() ? " and " + (names.size() - shown) + " more" : ""));
    }
  }
}

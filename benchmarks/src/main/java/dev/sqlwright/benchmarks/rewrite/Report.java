package dev.sqlwright.benchmarks.rewrite;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** Prints a Markdown table, a row as each query ends, and then the totals. */
final class Report {
  private static final double TOLERATED_SLOWDOWN = 1.2;

  private final PrintStream out;
  private final List<Comparison> all = new ArrayList<>();
  private final List<String> rejected = new ArrayList<>();

  Report(PrintStream out) {
    this.out = out;
    line("| Query | Stages | Original, s | Script, s | Speed-up | Fact rows cut | Rows |");
    line("|---|--:|--:|--:|--:|--:|---|");
  }

  void add(Comparison result) {
    all.add(result);
    line(
        "| %s | %d | %s | %s | %.2f | %s | %s |",
        result.name(),
        result.stages(),
        seconds(result.original()),
        seconds(result.script()),
        result.speedUp(),
        result.facts().original() == 0 ? "" : format("%.1f", result.facts().cut()),
        result.rows().name().toLowerCase(Locale.ROOT).replace('_', ' '));
  }

  /** Notes a query that PostgreSQL cannot run as written. */
  void reject(String name, String reason) {
    rejected.add(name + " (" + reason + ")");
  }

  boolean hasDifferentRows() {
    return all.stream().anyMatch(result -> result.rows() == Comparison.Rows.DIFFERENT);
  }

  void summarise() {
    line("");
    line("- Queries: %d, of which %d have stages", all.size(), where(r -> r.stages() > 0).size());
    times("All", all);
    times("Those whose original ends in time", where(r -> !r.original().timedOut()));
    factRows("Fact rows that reach a join", where(r -> r.facts().original() > 0));
    // A filter that matches nothing at this scale would pass for a cut of millions.
    factRows("The same where over 100 are left", where(r -> r.facts().staged() > 100));
    all.stream()
        .min(Comparator.comparingDouble(Comparison::speedUp))
        .ifPresent(r -> line("- Least speed-up: %.2f (%s)", r.speedUp(), r.name()));
    names("More than 1.2 times slower", r -> r.speedUp() < 1 / TOLERATED_SLOWDOWN);
    names("Originals that timed out, counted at the limit", r -> r.original().timedOut());
    names("Scripts that timed out, counted at the limit", r -> r.script().timedOut());
    names("Different rows", r -> r.rows() == Comparison.Rows.DIFFERENT);
    names("No rows on either side", r -> r.rows() == Comparison.Rows.BOTH_EMPTY);
    list("Not run by PostgreSQL", rejected);
  }

  private void times(String label, List<Comparison> results) {
    double original = results.stream().mapToDouble(r -> r.original().seconds()).sum();
    double script = results.stream().mapToDouble(r -> r.script().seconds()).sum();
    line(
        "- %s: %.1f s against %.1f s, %.2f times faster; geometric mean %.2f",
        label, original, script, original / script, geometricMean(results, Comparison::speedUp));
  }

  private void factRows(String label, List<Comparison> results) {
    line(
        "- %s: cut %.1f times (geometric mean of %d queries)",
        label, geometricMean(results, r -> r.facts().cut()), results.size());
  }

  private static double geometricMean(List<Comparison> results, ToDoubleFunction<Comparison> of) {
    return Math.exp(results.stream().mapToDouble(of).map(Math::log).average().orElse(0));
  }

  private List<Comparison> where(Predicate<Comparison> test) {
    return all.stream().filter(test).toList();
  }

  private void names(String label, Predicate<Comparison> test) {
    list(label, where(test).stream().map(Comparison::name).toList());
  }

  private void list(String label, List<String> names) {
    line("- %s: %s", label, names.isEmpty() ? "none" : String.join(", ", names));
  }

  private static String seconds(Run run) {
    return format(run.timedOut() ? "over %.0f" : "%.3f", run.seconds());
  }

  private void line(String pattern, Object... values) {
    out.println(format(pattern, values));
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}

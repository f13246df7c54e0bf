package dev.sqlwright.benchmarks.equivalence;

import dev.sqlwright.benchmarks.equivalence.Referee.Verdict;
import dev.sqlwright.benchmarks.equivalence.Trial.Check;
import dev.sqlwright.benchmarks.equivalence.Trial.Origin;
import dev.sqlwright.benchmarks.equivalence.generator.Choices;
import dev.sqlwright.benchmarks.equivalence.generator.Hazard;
import dev.sqlwright.rewrite.rules.Rewrites;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Rewrites made-up statements and compares rows. Statement N is the same on every run. {@code
 * RandomRewrites N 1} repeats it, and shrinks its faults, which takes up to a minute each.
 */
public final class RandomRewrites {
  /** One fault tends to show many times. */
  private static final int MOST_SHOWN = 2;

  /** An empty result hides most faults, so this share of such statements is drawn again. */
  private static final int EMPTY_REDRAWN_PERCENT = 60;

  private static final int STATEMENTS_PER_PROGRESS_LINE = 1_000;

  /** Every draw by itself, those that were drawn again included. */
  final Map<Verdict, Integer> draws = new EnumMap<>(Verdict.class);

  final Map<Verdict, Integer> statements = new EnumMap<>(Verdict.class);
  final Map<Origin, Map<Verdict, Integer>> forms = new EnumMap<>(Origin.class);

  /** For each rule, the statements of which it made a form with the same rows, and some. */
  final Map<String, Integer> fired = new TreeMap<>();

  /** The same, for the scripts of {@code optimize} alone. */
  final Map<String, Integer> chosen = new TreeMap<>();

  final Map<String, Integer> faults = new TreeMap<>();
  private final Consumer<String> log;
  private final HazardMix hazards;
  private boolean shrinks;

  RandomRewrites(Consumer<String> log, HazardMix hazards) {
    this.hazards = hazards;
    this.log = log;
    Rewrites.docs().forEach(doc -> fired.put(doc.name(), 0));
    chosen.putAll(fired);
  }

  /** Takes the number of the first statement, how many to try, and maybe a hazard for all. */
  public static void main(String[] args) throws SQLException {
    HazardMix hazards = args.length > 2 ? HazardMix.only(Hazard.valueOf(args[2])) : HazardMix.USUAL;
    RandomRewrites run = new RandomRewrites(System.out::println, hazards);
    run.run(Integer.parseInt(args[0]), Integer.parseInt(args[1]));
    System.out.println(run.summary());
    System.exit(run.faults.isEmpty() ? 0 : 1);
  }

  private String summary() {
    return "draws: "
        + draws
        + "\nstatements: "
        + statements
        + "\nforms: "
        + forms
        + "\nrules: "
        + fired
        + "\nchosen by optimize: "
        + chosen
        + "\nfaults: "
        + faults;
  }

  void run(int first, int count) throws SQLException {
    shrinks = count == 1;
    try (Arena arena = new Arena()) {
      for (int number = first; number < first + count; number++) {
        if (number > first && (number - first) % STATEMENTS_PER_PROGRESS_LINE == 0) {
          log.accept("==== Before " + number + "\n" + summary());
        }
        check(number, arena.of(number));
      }
    }
  }

  private void check(int number, Arena.Site site) {
    SplittableRandom seeds = new SplittableRandom(number);
    Choices choices;
    Trial trial;
    Verdict alone;
    do {
      choices = new Choices(seeds.nextLong());
      trial = new Trial(choices, site, hazards);
      alone = trial.alone.verdict();
      draws.merge(alone, 1, Integer::sum);
    } while (alone != Verdict.SAME_ROWS
        && (alone != Verdict.BOTH_EMPTY || seeds.nextInt(100) < EMPTY_REDRAWN_PERCENT));
    statements.merge(alone, 1, Integer::sum);

    Set<String> rules = new HashSet<>();
    for (Origin origin : Origin.values()) {
      trial.check(origin, number);
    }
    for (Check check : trial.checks) {
      Verdict verdict = check.ruling().verdict();
      forms
          .computeIfAbsent(check.origin(), unused -> new EnumMap<>(Verdict.class))
          .merge(verdict, 1, Integer::sum);
      if (verdict == Verdict.SAME_ROWS) {
        rules.addAll(check.steps());
        if (check.origin() == Origin.OPTIMIZE) {
          Set.copyOf(check.steps()).forEach(rule -> chosen.merge(rule, 1, Integer::sum));
        }
      } else if (verdict.isFault()) {
        boolean shown = faults.merge(kindOf(check), 1, Integer::sum) <= MOST_SHOWN;
        log.accept(
            "==== Statement "
                + number
                + ", "
                + site.world().target
                + ", "
                + kindOf(check)
                + (shrinks
                    ? shrunk(check, choices, site, number)
                    : shown ? describe(check, trial.statement, site) : ""));
      }
    }
    rules.forEach(rule -> fired.merge(rule, 1, Integer::sum));
  }

  private static String kindOf(Check check) {
    String last =
        check.steps().isEmpty() || check.origin() != Origin.RULES
            ? ""
            : " " + check.steps().get(check.steps().size() - 1);
    return check.origin()
        + last
        + ": "
        + check
            .ruling()
            .reason()
            .replaceAll("column \\S+", "column")
            .replaceFirst("(?s)[\"\\[\\n\\d].*", "");
  }

  private String shrunk(Check found, Choices choices, Arena.Site site, long seed) {
    // Without the kind, it could slide from one fault into another.
    Function<Choices, Optional<Check>> fault =
        replay -> {
          Trial trial = new Trial(replay, site, hazards);
          if (trial.alone.verdict() != Verdict.ORIGINAL_DOES_NOT_RUN) {
            trial.check(found.origin(), seed);
          }
          return trial.checks.stream()
              .filter(
                  check ->
                      check.ruling().verdict().isFault() && kindOf(check).equals(kindOf(found)))
              .findFirst();
        };
    List<Integer> simplest =
        Choices.shrink(
            choices.made(),
            replay -> hazards.statement(replay, site.world()),
            replay -> fault.apply(replay).isPresent());
    return describe(
        fault.apply(new Choices(simplest)).orElse(found),
        hazards.statement(new Choices(simplest), site.world()),
        site);
  }

  private static String describe(Check check, String statement, Arena.Site site) {
    String reason = check.ruling().reason();
    return "\n"
        + check.steps()
        + " "
        + reason.substring(0, Math.min(reason.length(), 600))
        + "\n---- statement\n"
        + statement
        + "\n---- rewrite\n"
        + check.sql().replaceAll("(?m)^(--|DROP |ANALYZE ).*\\n|^\\n", "")
        + "\n---- catalog\n"
        + site.world().schema;
  }
}

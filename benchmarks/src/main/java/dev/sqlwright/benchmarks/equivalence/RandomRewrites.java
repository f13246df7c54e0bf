package dev.sqlwright.benchmarks.equivalence;

import dev.sqlwright.api.Input;
import dev.sqlwright.api.decompose.DecomposeOptions;
import dev.sqlwright.api.decompose.Decomposition;
import dev.sqlwright.benchmarks.equivalence.Referee.Ruling;
import dev.sqlwright.benchmarks.equivalence.Referee.Verdict;
import dev.sqlwright.testkit.ScratchPostgres;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decomposes made-up queries and compares rows. Query N is the same on every run, so {@code
 * RandomRewrites N 1} repeats it.
 */
public final class RandomRewrites {
  private static final int QUERIES_PER_WORLD = 100;
  private static final List<Target> TARGETS = List.of(Target.values());

  /** Shrinking takes seconds, and one fault tends to show many times. */
  private static final int MOST_SHRUNK = 3;

  final Map<Verdict, Integer> verdicts = new EnumMap<>(Verdict.class);

  /** Counted only where both sides returned the same rows, and some. */
  final Map<Technique, Integer> techniques = new EnumMap<>(Technique.class);

  private final Map<String, Integer> kinds = new HashMap<>();
  private final Consumer<String> faults;
  private @Nullable String database;

  /** What became of one query. */
  private record Attempt(
      String query, DecomposeOptions options, @Nullable Decomposition result, Ruling ruling) {}

  RandomRewrites(Consumer<String> faults) {
    this.faults = faults;
  }

  /** Takes the number of the first query, and how many to try. */
  public static void main(String[] args) throws SQLException {
    RandomRewrites run = new RandomRewrites(System.out::println);
    run.run(Integer.parseInt(args[0]), Integer.parseInt(args[1]));
    System.out.println(run.verdicts + "\n" + run.techniques);
    System.exit(run.verdicts.containsKey(Verdict.WRONG) ? 1 : 0);
  }

  void run(int first, int count) throws SQLException {
    for (int number = first; number < first + count; ) {
      int worldNumber = number / QUERIES_PER_WORLD;
      World world = new World(-1L - worldNumber, TARGETS.get(worldNumber % TARGETS.size()));
      try (Referee referee = referee(world)) {
        for (int end = Math.min(first + count, (worldNumber + 1) * QUERIES_PER_WORLD);
            number < end;
            number++) {
          // A query that the decomposer leaves alone tests nothing, so another is drawn.
          SplittableRandom seeds = new SplittableRandom(number);
          Verdict verdict;
          do {
            verdict = check(number, new Choices(seeds.nextLong()), world, referee);
          } while (verdict == Verdict.NO_STAGES
              || verdict == Verdict.ORIGINAL_DOES_NOT_RUN
              || verdict == Verdict.REFUSED);
        }
      }
    }
  }

  private Referee referee(World world) throws SQLException {
    if (world.target == Target.REDSHIFT_ON_DUCKDB) {
      return new EmbeddedReferee(world);
    } else if (database == null) {
      database = ScratchPostgres.shared().newDatabase();
    }
    return new PostgresReferee(
        database, world.tables.ddl.toString() + world.tables.inserts, world.views);
  }

  private Verdict check(int number, Choices choices, World world, Referee referee) {
    Attempt attempt = attempt(choices, world, referee);
    Verdict verdict = attempt.ruling.verdict();
    verdicts.merge(verdict, 1, Integer::sum);
    for (Technique technique : Technique.values()) {
      if (verdict == Verdict.SAME_ROWS
          && attempt.result != null
          && technique.isUsedBy(attempt.result)) {
        techniques.merge(technique, 1, Integer::sum);
      }
    }
    if (verdict == Verdict.WRONG || verdict == Verdict.REFUSED) {
      int seen = kinds.merge(kindOf(attempt.ruling), 1, Integer::sum);
      faults.accept(
          describe(
              number,
              world,
              seen > MOST_SHRUNK ? attempt : shrink(attempt, choices, world, referee)));
    }
    return verdict;
  }

  private static DecomposeOptions options(Choices choose) {
    return DecomposeOptions.DEFAULT
        .withStrategy(
            choose.percent(25) ? DecomposeOptions.Strategy.CHEAPEST : DecomposeOptions.Strategy.ALL)
        .withKeepViews(choose.percent(10) ? List.of("view0", "view2") : List.of())
        .withThresholds(
            choose.percent(30) ? 0 : DecomposeOptions.DEFAULT.minRows(),
            DecomposeOptions.DEFAULT.minSizeMb());
  }

  private static Attempt attempt(Choices choose, World world, Referee referee) {
    DecomposeOptions options = options(choose);
    String query = world.query(choose);
    Decomposition result;
    try {
      result = world.sqlwright.decompose(Input.of(query), options);
    } catch (RuntimeException e) {
      String place = Stream.of(e.getStackTrace()).limit(4).toList().toString();
      return new Attempt(
          query, options, null, new Ruling(Verdict.WRONG, "The decomposer throws. " + e + place));
    }
    return new Attempt(query, options, result, rule(query, result, referee));
  }

  private static Ruling rule(String query, Decomposition result, Referee referee) {
    if (!result.errors().isEmpty()) {
      Ruling alone = referee.compare(query, null);
      return alone.verdict() == Verdict.ORIGINAL_DOES_NOT_RUN
          ? alone
          : new Ruling(Verdict.REFUSED, result.errors().get(0).message());
    } else if (result.stages().isEmpty() && result.finalQuery().equals(query)) {
      return new Ruling(Verdict.NO_STAGES, "");
    }
    Ruling ruling = referee.compare(query, result.script());
    for (Decomposition.Alternative alternative : result.alternatives()) {
      if (ruling.verdict() != Verdict.WRONG) {
        ruling =
            referee.compare(
                query,
                result
                    .script()
                    .replace("\n" + result.finalQuery(), "\n" + alternative.finalQuery()));
      }
    }
    return ruling;
  }

  private static Attempt shrink(Attempt found, Choices choices, World world, Referee referee) {
    // Without this, it could slide from one fault into another.
    String kind = kindOf(found.ruling);

    Consumer<Choices> generator =
        replay -> {
          options(replay);
          world.query(replay);
        };
    Predicate<Choices> fails =
        replay -> {
          Ruling ruling = attempt(replay, world, referee).ruling;
          return ruling.verdict() == found.ruling.verdict() && kindOf(ruling).equals(kind);
        };
    return attempt(new Choices(Choices.shrink(choices.made(), generator, fails)), world, referee);
  }

  private static String kindOf(Ruling ruling) {
    return ruling
        .reason()
        .replaceAll("column \\S+", "column")
        .replaceFirst("(?s)[\"\\[\\n\\d].*", "");
  }

  private static String describe(int number, World world, Attempt attempt) {
    String script =
        attempt.result == null
            ? ""
            : attempt.result.script().replaceAll("(?m)^(--|DROP ).*\\n|^\\n", "");
    StringBuilder text =
        new StringBuilder(
            "==== Query "
                + number
                + ", "
                + attempt.ruling.verdict()
                + ", "
                + world.target
                + ", "
                + attempt.options
                + "\n");
    String reason = attempt.ruling.reason();
    text.append(reason, 0, Math.min(reason.length(), 600))
        .append("\n---- query\n")
        .append(attempt.query);
    text.append("\n---- script\n").append(script).append("---- catalog\n").append(world.schema);

    return text.toString();
  }
}

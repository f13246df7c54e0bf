package dev.sqlwright.benchmarks.equivalence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.benchmarks.equivalence.Referee.Ruling;
import dev.sqlwright.benchmarks.equivalence.Referee.Verdict;
import dev.sqlwright.benchmarks.equivalence.generator.World;
import dev.sqlwright.catalog.CatalogBuilder;
import dev.sqlwright.catalog.SearchPath;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.config.Dependency;
import dev.sqlwright.config.Settings;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.rewrite.Draft;
import dev.sqlwright.rewrite.Proposal;
import dev.sqlwright.rewrite.Rewrite;
import dev.sqlwright.rewrite.rules.Rewrites;
import dev.sqlwright.sql.Refusal;
import dev.sqlwright.testkit.ScratchPostgres;
import dev.sqlwright.testkit.golden.GoldenCase;
import dev.sqlwright.testkit.golden.GoldenFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIf;

/**
 * Runs {@code rules/NAME.test} for each rule, on the tables in {@code rules/shop}. A case is
 * PostgreSQL unless it says {@code redshift}, and has one of two commands:
 *
 * <ul>
 *   <li>{@code rewrites}: the output is each text that the rule proposes, whatever it costs. Each
 *       must give the input's rows, and there must be some.
 *   <li>{@code refuses}: the rule proposes nothing, and the output is its reasons. With {@code
 *       needs="WORDS"}, waiving the precondition whose reason has those words must go wrong in the
 *       database. With {@code whole}, no rule may be tried on the statement.
 * </ul>
 */
@EnabledIf(ScratchPostgres.EXPECTED)
class RuleCasesTest {
  private static final Path FOLDER = Path.of("src/test/resources/rules");
  private static final Map<Dialect, Sqlwright> SHOPS = new EnumMap<>(Dialect.class);

  private static final Set<Precondition> DECLARED = DeclaredPreconditions.of(Rewrites.ALL);
  private static PostgresSession session;
  private static Referee referee;

  @BeforeAll
  static void openTheShop() throws IOException, SQLException {
    session = new PostgresSession();
    referee =
        new PostgresReferee(
            session, shop("tables.sql") + shop("postgres.sql") + shop("rows.sql"), List.of());
    Settings promises =
        Settings.DEFAULT.withDependencies(
            List.of(
                new Dependency(
                    List.of(TableName.parse("public.visits"), TableName.parse("public.clicks")),
                    List.of("visit_id"),
                    List.of("site"))));
    for (Dialect dialect : List.of(Dialect.POSTGRES, Dialect.REDSHIFT)) {
      String tables =
          dialect == Dialect.REDSHIFT
              ? shop("tables.sql")
              : PostgresSession.withoutPhysicalKeys(shop("tables.sql")) + shop("postgres.sql");
      CatalogBuilder catalog =
          new CatalogBuilder(dialect, SearchPath.DEFAULT)
              .addText("schema.sql", tables + World.SHUFFLED_TABLE)
              .addText("sizes.csv", shop("sizes.csv"));
      SHOPS.put(
          dialect,
          Sqlwright.builder().dialect(dialect).catalog(catalog.build()).settings(promises).build());
    }
  }

  private static String shop(String file) throws IOException {
    return Files.readString(FOLDER.resolve("shop").resolve(file));
  }

  @AfterAll
  static void closeTheShop() throws SQLException {
    session.close();
  }

  private static Path fileOf(Rewrite rule) {
    return FOLDER.resolve(rule.doc().name() + ".test");
  }

  @Test
  void eachRuleHasACaseWhereItFiresAndOneWhereItMustNot() throws IOException {
    try (Stream<Path> files = Files.list(FOLDER)) {
      assertThat(files.filter(Files::isRegularFile))
          .containsExactlyInAnyOrderElementsOf(
              Rewrites.ALL.stream().map(RuleCasesTest::fileOf).toList());
    }
    for (Rewrite rule : Rewrites.ALL) {
      assertThat(GoldenFile.read(fileOf(rule)).cases())
          .as(rule.doc().name())
          .extracting(GoldenCase::command)
          .containsOnly("rewrites", "refuses");
    }
  }

  @TestFactory
  Stream<DynamicTest> cases() {
    return Rewrites.ALL.stream()
        .filter(rule -> Files.exists(fileOf(rule)))
        .flatMap(
            rule -> {
              GoldenFile file = GoldenFile.read(fileOf(rule));
              return file.cases().stream()
                  .map(
                      golden ->
                          dynamicTest(golden.toString(), () -> golden.check(run(rule, golden))));
            });
  }

  private static String run(Rewrite rule, GoldenCase golden) {
    Ruling alone = referee.compare(golden.input(), null);
    assertThat(alone.verdict()).as(alone.reason()).isNotEqualTo(Verdict.ORIGINAL_DOES_NOT_RUN);
    Draft draft =
        Drafts.original(
            SHOPS.get(golden.has("redshift") ? Dialect.REDSHIFT : Dialect.POSTGRES),
            golden.input());
    if (golden.has("whole")) {
      return draft == null ? "the whole statement is left alone" : "rules are tried";
    }
    assertThat(draft).as("the input binds").isNotNull();
    List<String> texts = new ArrayList<>();
    Set<String> reasons = new LinkedHashSet<>();
    Set<Precondition> failed = new TreeSet<>();
    for (Proposal proposal :
        Drafts.proposals(draft, List.of(rule), Precondition.recording(failed))) {
      try {
        if (proposal instanceof Proposal.Apply step) {
          texts.add(draft.after(step).source().text());
        } else if (proposal instanceof Proposal.Refused refused) {
          reasons.add(refused.reason());
        }
      } catch (Refusal refusal) {
        assertThat(Drafts.isFault(refusal)).as(refusal.reason()).isFalse();
        reasons.add(refusal.reason());
      }
    }
    assertThat(failed).as("the list of mutants is complete").isSubsetOf(DECLARED);
    for (String text : texts) {
      Ruling ruling = referee.compare(golden.input(), text);
      assertThat(ruling.verdict()).as("%s%n%s", text, ruling.reason()).isEqualTo(Verdict.SAME_ROWS);
    }
    if (golden.command().equals("rewrites")) {
      assertThat(texts).as("refused: %s %s", reasons, failed).isNotEmpty();
      return String.join("\n-- or\n", texts);
    }
    assertThat(texts).isEmpty();
    failed.forEach(precondition -> reasons.add(precondition.reason()));
    String needed = golden.argument("needs");
    if (needed != null) {
      assertThat(
              failed.stream()
                  .filter(precondition -> precondition.reason().contains(needed))
                  .flatMap(precondition -> Mutants.rulings(draft, precondition, referee).stream()))
          .as("with one of %s waived", failed)
          .extracting(Ruling::verdict)
          .contains(Verdict.WRONG);
    }
    return reasons.isEmpty() ? "not attempted" : String.join("\n", reasons);
  }
}

package dev.sqlwright.benchmarks.speed;

import com.alibaba.druid.DbType;
import com.alibaba.druid.sql.SQLUtils;
import dev.sqlwright.syntax.Parser;
import dev.sqlwright.syntax.Script;
import dev.sqlwright.text.Source;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;
import java.util.function.Function;

/**
 * Passes over the statements that both parsers accept, each from a string to a whole tree. The two
 * take turns pass by pass and are timed in processor time, so that a busy machine hits them alike.
 */
final class ParseBenchmark {
  private static final int WARM_UP_PASSES = 700;
  private static final int TIMED_PASSES = 200;

  /** Each tree is stored here, so that the compiler cannot leave it unbuilt. */
  static Object lastTree = "";

  /** The median time of one pass. */
  record Seconds(double sqlwright, double druid) {}

  private ParseBenchmark() {}

  static Seconds run(List<Corpus.Statement> statements) {
    double[] ours = new double[TIMED_PASSES];
    double[] druid = new double[TIMED_PASSES];
    for (int pass = -WARM_UP_PASSES; pass < TIMED_PASSES; pass++) {
      ours[Math.max(0, pass)] = pass(statements, ParseBenchmark::parse);
      druid[Math.max(0, pass)] = pass(statements, ParseBenchmark::parseWithDruid);
    }
    return new Seconds(Speed.median(ours), Speed.median(druid));
  }

  private static double pass(
      List<Corpus.Statement> statements, Function<Corpus.Statement, Object> parser) {
    ThreadMXBean clock = ManagementFactory.getThreadMXBean();
    long start = clock.getCurrentThreadCpuTime();
    for (Corpus.Statement statement : statements) {
      lastTree = parser.apply(statement);
    }
    return (clock.getCurrentThreadCpuTime() - start) / 1e9;
  }

  static List<Corpus.Statement> acceptedByBoth(Corpus corpus) throws IOException {
    return corpus.statements().stream()
        .filter(statement -> parse(statement).errors().isEmpty() && druidAccepts(statement))
        .toList();
  }

  private static boolean druidAccepts(Corpus.Statement statement) {
    try {
      return !parseWithDruid(statement).isEmpty();
    } catch (RuntimeException refused) {
      return false;
    }
  }

  private static Script parse(Corpus.Statement statement) {
    return Parser.parse(Source.of("corpus", statement.sql()), statement.dialect());
  }

  private static List<?> parseWithDruid(Corpus.Statement statement) {
    DbType type =
        switch (statement.dialect()) {
          case REDSHIFT -> DbType.redshift;
          case BIGQUERY -> DbType.bigquery;
          case POSTGRES -> DbType.postgresql;
          case SNOWFLAKE -> DbType.snowflake;
          case TRINO -> DbType.trino;
          case SPARK -> DbType.spark;
        };
    return SQLUtils.parseStatements(statement.sql(), type, false);
  }
}

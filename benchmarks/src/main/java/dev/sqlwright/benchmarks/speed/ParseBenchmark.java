package dev.sqlwright.benchmarks.speed;

import com.alibaba.druid.DbType;
import com.alibaba.druid.sql.SQLUtils;
import dev.sqlwright.syntax.Parser;
import dev.sqlwright.syntax.Script;
import dev.sqlwright.text.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** One pass over the statements that both parsers accept, each from a string to a whole tree. */
@State(Scope.Benchmark)
public class ParseBenchmark {
  @Param("")
  public String corpus = "";

  private List<Corpus.Statement> statements = List.of();

  @Setup
  public void read() throws IOException {
    statements = acceptedByBoth(new Corpus(Path.of(corpus)));
  }

  @Benchmark
  public void sqlwright(Blackhole sink) {
    for (Corpus.Statement statement : statements) {
      sink.consume(parse(statement));
    }
  }

  @Benchmark
  public void druid(Blackhole sink) {
    for (Corpus.Statement statement : statements) {
      sink.consume(parseWithDruid(statement));
    }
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

  static Script parse(Corpus.Statement statement) {
    return Parser.parse(Source.of("corpus", statement.sql()), statement.dialect());
  }

  static List<?> parseWithDruid(Corpus.Statement statement) {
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

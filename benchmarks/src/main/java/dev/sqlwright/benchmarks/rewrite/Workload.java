package dev.sqlwright.benchmarks.rewrite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A folder with schema.sql and queries/*.sql, written for Redshift and read for PostgreSQL. */
record Workload(String schema, List<Query> queries) {
  private static final Pattern LAYOUT =
      Pattern.compile("(?i)\\b(?:(?:dist|sort)key\\s*\\([^)]*\\)|diststyle\\s+\\w+)");
  private static final Pattern ADDED_DAYS =
      Pattern.compile("(?i)dateadd\\(day,\\s*(-?\\d+),\\s*(cast\\s*\\([^)]*\\))\\)");

  record Query(String name, String sql) {}

  static Workload read(Path folder, Pattern names) throws IOException {
    List<Query> queries = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder.resolve("queries"))) {
      for (Path file : files.filter(f -> f.toString().endsWith(".sql")).sorted().toList()) {
        String name = file.getFileName().toString().replace(".sql", "");
        if (names.matcher(name).find()) {
          String sql = ADDED_DAYS.matcher(Files.readString(file)).replaceAll("($2 + $1)");
          queries.add(new Query(name, sql));
        }
      }
    }
    String schema = LAYOUT.matcher(Files.readString(folder.resolve("schema.sql"))).replaceAll("");
    return new Workload(schema, queries);
  }
}

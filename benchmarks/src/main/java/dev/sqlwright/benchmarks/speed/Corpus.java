package dev.sqlwright.benchmarks.speed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sqlwright.dialect.Dialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A folder with {@code statements.jsonl}, and the TPC-DS catalog under {@code tpcds/}. */
record Corpus(Path folder) {
  record Statement(String set, Dialect dialect, String sql) {}

  List<Statement> statements() throws IOException {
    ObjectMapper json = new ObjectMapper();
    List<Statement> statements = new ArrayList<>();
    for (String line : Files.readAllLines(folder.resolve("statements.jsonl"))) {
      JsonNode fields = json.readTree(line);
      statements.add(
          new Statement(
              fields.get("set").asText(),
              Dialect.named(fields.get("dialect").asText()).orElseThrow(),
              fields.get("sql").asText()));
    }
    return statements;
  }

  String tpcds(String file) throws IOException {
    return Files.readString(folder.resolve("tpcds").resolve(file));
  }
}

package dev.sqlwright.bind;

import dev.sqlwright.bound.BoundScript;
import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.catalog.CatalogBuilder;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.text.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * One case of a golden file: {@code === name dialect}, optional DDL closed by {@code ---- sql}, the
 * SQL, {@code ----}, and what is expected.
 */
public record Golden(String name, Dialect dialect, String ddl, String sql, String expected) {
  public static List<Golden> read(String resource) {
    String text;
    try (InputStream in = Golden.class.getResourceAsStream(resource)) {
      text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<Golden> cases = new ArrayList<>();
    String[] blocks = text.split("(?m)^=== ", -1);
    for (int i = 1; i < blocks.length; i++) {
      String[] headed = blocks[i].split("\n", 2);
      String[] heading = headed[0].split(" ", -1);
      String[] halves = headed[1].split("\n----\n", 2);
      String[] input = halves[0].split("\n---- sql\n", 2);
      cases.add(
          new Golden(
              heading[0],
              Dialect.named(heading[1]).orElseThrow(),
              input.length == 2 ? input[0] : "",
              input[input.length - 1],
              halves[1].strip()));
    }
    return cases;
  }

  public Catalog catalog() {
    return CatalogBuilder.fromDdl(dialect, ddl);
  }

  /** Binds the SQL, and checks the invariants of every statement. */
  public BoundScript bind() {
    BoundScript script = Binder.bind(Source.of(name, sql), dialect, catalog());
    script.statements().forEach(TreeInvariants::check);
    return script;
  }
}

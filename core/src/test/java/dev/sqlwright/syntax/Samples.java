package dev.sqlwright.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlwright.dialect.Dialect;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Resources with one case to a line. A pilcrow stands for a line break within a case. */
public final class Samples {
  private Samples() {}

  /** Scripts that between them use all of a dialect's grammar. */
  public static List<String> of(Dialect dialect) {
    return lines("syntax/" + dialect.id() + ".sql");
  }

  /** The lines that are neither empty nor comments. */
  public static List<String> lines(String resource) {
    try (InputStream in = Samples.class.getResourceAsStream("/dev/sqlwright/" + resource)) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("-- "))
          .map(line -> line.replace('¶', '\n'))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

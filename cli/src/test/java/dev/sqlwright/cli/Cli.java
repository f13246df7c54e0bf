package dev.sqlwright.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sqlwright.cli.io.Environment;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs the command line inside the test's process. */
public final class Cli {
  /** The top folder of the project. */
  public static final Path PROJECT = Path.of("..").toAbsolutePath().normalize();

  /** What a run printed, and its exit code. */
  public record Run(int exit, String out, String err) {
    public JsonNode json() {
      try {
        return new ObjectMapper().readTree(out);
      } catch (IOException e) {
        throw new UncheckedIOException(err, e);
      }
    }
  }

  private final Path directory;
  private final Map<String, String> variables = new HashMap<>(Map.of("SQLWRIGHT_DEBUG", "1"));
  private String stdin = "";
  private String terminals = "";

  private Cli(Path directory) {
    this.directory = directory.toAbsolutePath();
  }

  public static Cli in(Path directory) {
    return new Cli(directory);
  }

  /** Writes a file under the working folder. */
  public Cli file(String name, String text) {
    try {
      Files.createDirectories(directory.resolve(name).getParent());
      Files.writeString(directory.resolve(name), text);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Cli stdin(String text) {
    stdin = text;
    return this;
  }

  public Cli variable(String name, String value) {
    variables.put(name, value);
    return this;
  }

  public Cli onTerminal() {
    terminals = "012";
    return this;
  }

  public Run run(String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Environment environment =
        new Environment(
            directory,
            variables,
            new ByteArrayInputStream(stdin.getBytes(UTF_8)),
            out,
            err,
            terminals);
    int exit = Main.run(List.of(args), environment);
    return new Run(exit, out.toString(UTF_8), err.toString(UTF_8));
  }
}

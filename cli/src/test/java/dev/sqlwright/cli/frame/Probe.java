package dev.sqlwright.cli.frame;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlwright.api.Input;
import dev.sqlwright.api.Problem;
import dev.sqlwright.cli.io.Environment;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What any command would be given for some arguments. */
public record Probe(List<Input> inputs, List<Problem> problems, String err) {
  public static Invocation invocation(Path folder, ByteArrayOutputStream err, String... args) {
    Usage usage = Usage.of("Probe.", "sqlwright probe");
    Environment environment =
        new Environment(
            folder,
            Map.of(),
            new ByteArrayInputStream("SELECT 'piped'".getBytes(UTF_8)),
            new ByteArrayOutputStream(),
            err,
            "");
    return new Invocation(usage, ArgumentParser.parse("probe", usage, List.of(args)), environment);
  }

  public static Probe read(Path folder, String... args) {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Invocation call = invocation(folder, err, args);
    List<Input> inputs = call.inputs();
    call.close();
    return new Probe(inputs, call.problems(), err.toString(UTF_8));
  }

  public List<String> names() {
    return inputs.stream().map(input -> input.source().name()).toList();
  }

  /** The first input's SQL, with each run of white space as one space. */
  public String sql() {
    if (inputs.isEmpty()) {
      throw new AssertionError(problems);
    }
    return inputs.get(0).source().text().strip().replaceAll("\\s+", " ");
  }
}

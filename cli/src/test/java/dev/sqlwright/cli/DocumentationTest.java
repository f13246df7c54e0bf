package dev.sqlwright.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each {@code console} block of the manual on a copy of {@code examples/}. A command is
 * followed by what it prints, standard output first; {@code ...} alone on a line skips lines.
 */
class DocumentationTest {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```console\\n(.*?)^```");
  private static final Pattern WORD = Pattern.compile("'([^']*)'|\"([^\"]*)\"|(\\S+)");
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:|#)([^)#\\s]+)");

  @TempDir Path folder;
  private int lastExit;

  static List<String> pages() throws IOException {
    try (Stream<Path> docs = Files.walk(Cli.PROJECT.resolve("docs"));
        Stream<Path> top = Files.list(Cli.PROJECT)) {
      return Stream.concat(top, docs)
          .map(page -> Cli.PROJECT.relativize(page).toString())
          .filter(name -> name.endsWith(".md"))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadSomewhere(String page) throws IOException {
    Path file = Cli.PROJECT.resolve(page);
    assertThat(
            LINK.matcher(Files.readString(file))
                .results()
                .map(link -> file.resolveSibling(link.group(1))))
        .filteredOn(Files::notExists)
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void examplesPrintWhatThePageSays(String page) throws IOException {
    try (Stream<Path> examples = Files.walk(Cli.PROJECT.resolve("examples"))) {
      for (Path example : examples.toList()) {
        Files.copy(example, folder.resolve(Cli.PROJECT.relativize(example)));
      }
    }
    for (Matcher block = BLOCK.matcher(Files.readString(Cli.PROJECT.resolve(page)));
        block.find(); ) {
      for (String example : block.group(1).split("(?m)^\\$ ", -1)) {
        List<String> lines =
            example.replaceAll("\\\\\\n\\s*", " ").stripTrailing().lines().toList();
        if (!lines.isEmpty()) {
          check(page, lines.get(0), lines.subList(1, lines.size()));
        }
      }
    }
  }

  private void check(String page, String command, List<String> expected) throws IOException {
    String actual =
        run(
            WORD.matcher(command)
                .results()
                .map(word -> word.group(word.group(1) != null ? 1 : word.group(2) != null ? 2 : 3))
                .toList());
    List<String> lines = actual.stripTrailing().lines().map(String::stripTrailing).toList();
    if (!matches(expected.stream().map(String::stripTrailing).toList(), lines)) {
      fail("%s shows other output than this for%n$ %s%n%s", page, command, actual);
    }
  }

  private String run(List<String> command) throws IOException {
    if (command.equals(List.of("echo", "$?"))) {
      return Integer.toString(lastExit);
    }
    if (command.get(0).equals("cat")) {
      return Files.readString(folder.resolve(command.get(1)));
    }
    assertThat(command.get(0))
        .as("a command that this test can run")
        .isIn("sqlwright", "./sqlwright");
    List<String> words = new ArrayList<>(command.subList(1, command.size()));
    int redirect = words.indexOf(">");
    Cli.Run run =
        Cli.in(folder)
            .run(words.subList(0, redirect < 0 ? words.size() : redirect).toArray(String[]::new));
    lastExit = run.exit();
    if (redirect < 0) {
      return run.out() + run.err();
    }
    Files.writeString(folder.resolve(words.get(redirect + 1)), run.out());
    return run.err();
  }

  private static boolean matches(List<String> expected, List<String> actual) {
    if (expected.isEmpty()) {
      return actual.isEmpty();
    }
    List<String> rest = expected.subList(1, expected.size());
    if (!expected.get(0).strip().equals("...")) {
      return !actual.isEmpty()
          && actual.get(0).equals(expected.get(0))
          && matches(rest, actual.subList(1, actual.size()));
    }
    for (int skipped = 0; skipped <= actual.size(); skipped++) {
      if (matches(rest, actual.subList(skipped, actual.size()))) {
        return true;
      }
    }
    return false;
  }
}

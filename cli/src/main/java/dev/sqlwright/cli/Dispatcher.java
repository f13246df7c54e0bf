package dev.sqlwright.cli;

import dev.sqlwright.cli.frame.ArgumentParser;
import dev.sqlwright.cli.frame.Arguments;
import dev.sqlwright.cli.frame.Command;
import dev.sqlwright.cli.frame.CommandLines;
import dev.sqlwright.cli.frame.Exit;
import dev.sqlwright.cli.frame.Invocation;
import dev.sqlwright.cli.frame.SharedOptions;
import dev.sqlwright.cli.frame.Usage;
import dev.sqlwright.cli.frame.Version;
import dev.sqlwright.cli.io.Environment;
import dev.sqlwright.cli.io.Failure;
import dev.sqlwright.cli.io.Printer;
import dev.sqlwright.text.Nearest;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** Picks the command that the arguments ask for. */
final class Dispatcher {
  /** What sqlucent chooses by a flag, and sqlwright by a command of the same name. */
  private static final List<String> FLAGS_FOR_COMMANDS =
      List.of("--lint", "--lineage", "--cost", "--impact");

  private final Environment environment;

  Dispatcher(Environment environment) {
    this.environment = environment;
  }

  Exit run(List<String> args) {
    List<String> words = new ArrayList<>(args);
    if (words.size() > 1 && words.get(0).equals("help")) {
      words.remove(0);
      words.add("--help");
    }
    if (words.isEmpty()
        ? environment.inputIsTerminal()
        : words.size() == 1 && List.of("--help", "-h", "help").contains(words.get(0))) {
      return print(overview(""));
    }
    if (words.equals(List.of("--version")) || words.equals(List.of("-V"))) {
      return print("sqlwright " + Version.current());
    }
    if (words.equals(List.of("catalog", "--help")) || words.equals(List.of("catalog", "-h"))) {
      return print(overview("catalog "));
    }
    String name = takeCommandName(words);
    Command command = Commands.create(name);
    Usage usage = command.usage();
    Arguments arguments = ArgumentParser.parse(name, usage, words);
    if (arguments.has(SharedOptions.HELP)) {
      return print(CommandLines.help(name, usage));
    }
    try (Invocation call = new Invocation(usage, arguments, environment)) {
      return call.run(command);
    }
  }

  private String takeCommandName(List<String> words) {
    int at = SharedOptions.countLeading(words);
    for (int end = at + 1; end <= Math.min(at + 2, words.size()); end++) {
      String name = String.join(" ", words.subList(at, end));
      if (Commands.NAMES.contains(name)) {
        words.subList(at, end).clear();
        return name;
      }
    }
    for (String word : words) {
      String flag = word.split("=", -1)[0];
      if (FLAGS_FOR_COMMANDS.contains(flag)) {
        String operands = flag.equals("--impact") ? " TARGET INPUT..." : " INPUT...";
        throw new Failure(
            flag + " is a command here: use sqlwright " + flag.substring(2) + operands);
      }
    }
    if (at < words.size()) {
      refuseMistypedCommand(words.get(at));
    }
    return Commands.DEFAULT;
  }

  private void refuseMistypedCommand(String word) {
    if (word.equals("catalog")) {
      throw new Failure("catalog needs one of build, show or sql", "see sqlwright catalog --help");
    }
    if (!word.isEmpty()
        && word.chars().allMatch(Character::isLetter)
        && !Files.exists(environment.resolve(word))) {
      throw new Failure(
          word + " is not a command, a file or a folder" + Nearest.hint(word, Commands.NAMES),
          "see sqlwright --help");
    }
  }

  private static String overview(String prefix) {
    StringBuilder commands = new StringBuilder();
    List<String> examples = new ArrayList<>();
    for (String name : Commands.NAMES) {
      if (name.startsWith(prefix)) {
        Command command = Commands.create(name);
        String firstSentence = command.usage().summary().split("(?<=\\.)\\s", -1)[0];
        commands.append("  %-14s %s\n".formatted(name, firstSentence));
        examples.add(command.usage().examples().get(0));
      }
    }
    return """
        Usage: sqlwright COMMAND [options] INPUT...

        Reads warehouse SQL without running it. An INPUT is a file, a folder of .sql files,
        - for standard input, or SQL text. With no command, it explains.

        Commands:
        %s
        sqlwright COMMAND --help lists a command's options, and --version prints the version.
        Exit code 0: done. 1: a gate failed. 2: bad usage, or input that could not be read or parsed.

        Example:
          %s
        """
        .formatted(commands, examples.get(0));
  }

  private Exit print(String text) {
    Printer out = environment.newOutputPrinter();
    out.document(text).flush();
    return Exit.DONE;
  }
}

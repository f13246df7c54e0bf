package dev.sqlwright.cli;

import dev.sqlwright.cli.frame.Command;
import dev.sqlwright.cli.frame.CommandLines;
import dev.sqlwright.cli.frame.Exit;
import dev.sqlwright.cli.frame.Invocation;
import dev.sqlwright.cli.frame.Usage;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Prints the shell completion script. */
final class CompletionCommand implements Command {
  @Override
  public Usage usage() {
    return Usage.of("Print a completion script for bash or zsh.", "source <(sqlwright completion)")
        .withOperands("");
  }

  @Override
  public Exit run(Invocation call) {
    CommandSpec root = CommandSpec.create().name("sqlwright");
    for (String name : Commands.NAMES) {
      Command command = Commands.create(name);
      String[] words = name.split(" ", -1);
      String last = words[words.length - 1];
      (words.length == 1 ? root : group(root, words[0]))
          .addSubcommand(last, CommandLines.completionSpec(last, command.usage()));
    }
    call.out().document(AutoComplete.bash("sqlwright", new CommandLine(root)));
    return Exit.DONE;
  }

  private static CommandSpec group(CommandSpec root, String name) {
    CommandLine known = root.subcommands().get(name);
    if (known != null) {
      return known.getCommandSpec();
    }
    CommandSpec group = CommandSpec.create();
    root.addSubcommand(name, group);
    return group;
  }
}

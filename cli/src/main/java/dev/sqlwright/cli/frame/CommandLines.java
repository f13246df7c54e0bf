package dev.sqlwright.cli.frame;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Hands a {@link Usage} to picocli, for help and completion. */
public final class CommandLines {
  private CommandLines() {}

  public static String help(String command, Usage usage) {
    CommandSpec spec = spec(command, usage);
    List<String> examples = new ArrayList<>();
    for (String example : usage.examples()) {
      examples.add("  " + example + "\n");
    }
    spec.usageMessage()
        .customSynopsis("sqlwright " + command + " [options] " + usage.operands())
        .description("", literal(usage.summary()))
        .parameterListHeading("%n")
        .optionListHeading("%nOptions:%n")
        .sortOptions(false)
        .longOptionsMaxWidth(26)
        .width(100);
    String options =
        new CommandLine(spec).setSeparator(" ").getUsageMessage(CommandLine.Help.Ansi.OFF);
    return options
        + (examples.size() == 1 ? "\nExample:\n" : "\nExamples:\n")
        + String.join("", examples);
  }

  /** picocli completes file names only for values whose type is a file. */
  public static CommandSpec completionSpec(String command, Usage usage) {
    CommandSpec spec = CommandSpec.create().name(command);
    for (Option option : usage.allOptions()) {
      OptionSpec.Builder builder = builder(option);
      if (!option.choices().isEmpty()) {
        builder.completionCandidates(option.choices());
      } else if (option.label().equals("FILE")) {
        builder.type(File.class);
      }
      spec.addOption(builder.build());
    }
    return spec.addPositional(
        PositionalParamSpec.builder().index("0..*").paramLabel("INPUT").type(File[].class).build());
  }

  private static OptionSpec.Builder builder(Option option) {
    OptionSpec.Builder builder =
        OptionSpec.builder(option.names().toArray(new String[0]))
            .description(literal(option.description()));
    if (option.kind() == Option.Kind.FLAG) {
      return builder.type(boolean.class).arity("0");
    }
    return builder
        .paramLabel(option.label())
        .type(option.kind() == Option.Kind.REPEATED ? String[].class : String.class);
  }

  private static CommandSpec spec(String command, Usage usage) {
    CommandSpec spec = CommandSpec.create().name(command);
    for (Option option : usage.allOptions()) {
      spec.addOption(builder(option).build());
    }
    return spec.addPositional(
        PositionalParamSpec.builder()
            .index("0..*")
            .type(List.class)
            .auxiliaryTypes(String.class)
            .paramLabel("INPUT")
            .hideParamSyntax(true)
            .description("A file, a folder of .sql files, - for standard input, or SQL text.")
            .hidden(!usage.operands().contains("INPUT"))
            .build());
  }

  /** picocli reads help text as a format string. */
  private static String literal(String text) {
    return text.replace("%", "%%");
  }
}

package dev.sqlwright.cli.frame;

import java.util.ArrayList;
import java.util.List;

/**
 * What a command accepts, and its help.
 *
 * @param operands as help shows them, such as {@code TARGET INPUT...}
 * @param options its own; the shared ones are added to them
 */
public record Usage(
    String summary,
    List<String> examples,
    String operands,
    List<Format> formats,
    List<Option> options) {

  /** A command that takes {@code INPUT...} and prints text or JSON. Examples are whole commands. */
  public static Usage of(String summary, String example, String... moreExamples) {
    return new Usage(
        summary,
        concat(List.of(example), List.of(moreExamples)),
        "INPUT...",
        List.of(Format.TEXT, Format.JSON),
        List.of());
  }

  /** Operands other than {@code INPUT...}; empty for none. */
  public Usage withOperands(String changed) {
    return new Usage(summary, examples, changed, formats, options);
  }

  /** Formats besides text and JSON. */
  public Usage withFormats(Format... more) {
    return new Usage(summary, examples, operands, concat(formats, List.of(more)), options);
  }

  public Usage withOptions(Option... more) {
    return withOptions(List.of(more));
  }

  public Usage withOptions(List<Option> more) {
    return new Usage(summary, examples, operands, formats, concat(options, more));
  }

  /** Its own options, then each shared one whose name it has not taken. */
  public List<Option> allOptions() {
    List<Option> all = new ArrayList<>(options);
    List<String> taken = new ArrayList<>();
    for (Option option : options) {
      taken.addAll(option.names());
    }
    for (Option shared : SharedOptions.of(formats)) {
      List<String> names = new ArrayList<>(shared.names());
      names.removeAll(taken);
      if (names.contains(shared.name())) {
        all.add(new Option(names, shared.kind(), shared.label(), shared.description()));
      }
    }
    return all;
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    List<T> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }
}

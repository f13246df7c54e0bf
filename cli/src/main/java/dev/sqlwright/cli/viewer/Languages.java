package dev.sqlwright.cli.viewer;

import dev.sqlwright.api.explain.Language;
import dev.sqlwright.cli.frame.Invocation;
import dev.sqlwright.cli.frame.Option;
import org.jspecify.annotations.Nullable;

/** The language that the user asks for. */
public final class Languages {
  public static final Option OPTION =
      Option.value("--lang", "LANGUAGE", "The language of the HTML page: English or Chinese.")
          .alias("--language");

  private Languages() {}

  /** As typed, since a model can write in languages that the page does not have. */
  public static @Nullable String asked(Invocation call) {
    String option = call.arguments().value(OPTION);
    return option != null ? option : call.environment().firstVariable("SQLWRIGHT_LANG", "SXR_LANG");
  }

  public static Language ofPage(Invocation call) {
    String asked = asked(call);
    return asked == null ? Language.ENGLISH : Language.of(asked);
  }
}

package dev.sqlwright.cli.io;

/** How text looks on a terminal that shows colour. */
public enum Style {
  BOLD("1"),
  DIM("2"),
  RED("1;31"),
  GREEN("32"),
  YELLOW("33"),
  BLUE("34"),
  CYAN("36");

  private final String code;

  Style(String code) {
    this.code = code;
  }

  String applyTo(String text) {
    return "\033[" + code + "m" + text + "\033[0m";
  }
}

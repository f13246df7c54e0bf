package dev.sqlwright.cli.template;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads Go's text/template actions, and spells their pipelines as Jinja expressions. */
final class GoParser extends BlockParser {
  private static final Map<String, String> OPERATORS =
      Map.of(
          "eq", "==", "ne", "!=", "lt", "<", "le", "<=", "gt", ">", "ge", ">=", "and", "and", "or",
          "or", "add", "+", "sub", "-");

  /** The variable that holds Go's dot inside a range or a with. */
  private static final String DOT = "_dot";

  private int dotsInScope;

  GoParser(List<Mark> marks) {
    super(marks);
  }

  /** Whether some mark could only be Go's. */
  static boolean recognises(List<Mark> marks) {
    boolean found = false;
    for (Mark mark : marks) {
      if (mark.kind() == Mark.Kind.TAG) {
        return false;
      }
      String content = mark.content();
      found |=
          content.startsWith(".")
              || content.startsWith("$")
              || (!mark.keyword().isEmpty() && content.startsWith(" .", mark.keyword().length()))
              || (List.of("if", "range", "with").contains(mark.keyword())
                  && content.startsWith(" ", mark.keyword().length()));
    }
    return found;
  }

  @Override
  boolean isStatement(Mark mark) {
    return mark.kind() == Mark.Kind.EXPRESSION;
  }

  @Override
  Node node(Mark mark) {
    return switch (mark.keyword()) {
      case "if" -> conditional(mark, mark.rest());
      case "range" -> range(mark);
      case "with" -> with(mark);
      case "break", "continue" -> new Node.Jump(mark.span(), mark.keyword().equals("break"));
      case "define" ->
          new Node.Macro(
              mark.span(),
              templateName(mark),
              List.of(new Node.Parameter(DOT, null)),
              body(mark, "end").nodes());
      case "template" -> new Node.Print(mark.span(), templateName(mark) + "()", false);
      case "block" -> new Node.Block(mark.span(), body(mark, "end").nodes());
      case "end", "else" ->
          throw new TemplateError(mark.span(), "this " + mark.keyword() + " matches no open block");
      default -> {
        List<String> halves = split(mark.content().replace(":=", "="), "=");
        yield halves.size() == 2 && halves.get(0).startsWith("$")
            ? new Node.Assign(
                mark.span(), List.of(halves.get(0).substring(1)), pipeline(halves.get(1)))
            : new Node.Print(mark.span(), pipeline(mark.content()), mark.quoted());
      }
    };
  }

  private static String templateName(Mark mark) {
    return mark.rest().split(" ", -1)[0].replace("\"", "").replaceAll("\\W", "_");
  }

  private Node conditional(Mark mark, String condition) {
    Body then = body(mark, "else", "end");
    return new Node.If(mark.span(), pipeline(condition), then.nodes(), otherwise(mark, then.end()));
  }

  private List<Node> otherwise(Mark opening, Mark end) {
    if (end.keyword().equals("end")) {
      return List.of();
    }
    return end.rest().startsWith("if")
        ? List.of(conditional(end, end.rest().substring(2)))
        : body(opening, "end").nodes();
  }

  private Node range(Mark mark) {
    List<String> halves = split(mark.rest(), ":=");
    String items = pipeline(halves.isEmpty() ? "" : halves.get(halves.size() - 1));
    List<String> names =
        halves.size() < 2 ? List.of(DOT) : split(halves.get(0).replace("$", ""), ",");
    if (names.isEmpty()) {
      throw new TemplateError(mark.span(), "expected a variable before :=");
    }
    Body body = bodyWithDot(mark, names.get(names.size() - 1));
    return new Node.For(
        mark.span(), names, items, null, true, body.nodes(), otherwise(mark, body.end()));
  }

  private Node with(Mark mark) {
    String value = pipeline(mark.rest());
    Body body = bodyWithDot(mark, value);
    return new Node.If(
        mark.span(),
        value,
        List.of(new Node.Block(mark.span(), body.nodes())),
        otherwise(mark, body.end()));
  }

  private Body bodyWithDot(Mark mark, String value) {
    dotsInScope++;
    Body body = body(mark, "else", "end");
    dotsInScope--;
    body.nodes().add(0, new Node.Assign(mark.span(), List.of(DOT), value));
    return body;
  }

  /** Each command's value is the last argument of the next. */
  private String pipeline(String text) {
    String value = "";
    for (String command : split(text, "|")) {
      List<String> words = new ArrayList<>();
      for (String word : split(command, " ")) {
        words.add(operand(word));
      }
      if (!value.isEmpty()) {
        words.add(value);
      }
      value = words.size() == 1 ? words.get(0) : call(words.get(0), words.subList(1, words.size()));
    }
    return value;
  }

  private static String call(String function, List<String> arguments) {
    String last = arguments.get(arguments.size() - 1);
    if (function.equals("eq") && arguments.size() > 2) {
      return "("
          + arguments.get(0)
          + " in ["
          + String.join(", ", arguments.subList(1, arguments.size()))
          + "])";
    }
    if (OPERATORS.containsKey(function)) {
      return "(" + String.join(" " + OPERATORS.get(function) + " ", arguments) + ")";
    }
    return switch (function) {
      case "not" -> "(not " + last + ")";
      case "len" -> "(" + last + " | length)";
      case "upper", "lower", "trim" -> "(" + last + " | " + function + ")";
      case "default" -> "(" + last + " | default(" + arguments.get(0) + "))";
      case "index" -> arguments.get(0) + "[" + last + "]";
      case "printf" ->
          "("
              + arguments.get(0)
              + " | format("
              + String.join(", ", arguments.subList(1, arguments.size()))
              + "))";
      default -> function + "(" + String.join(", ", arguments) + ")";
    };
  }

  private String operand(String word) {
    if (word.startsWith("(") && word.endsWith(")")) {
      return pipeline(word.substring(1, word.length() - 1));
    }
    if (word.startsWith("$")) {
      return word.substring(word.startsWith("$.") ? 2 : 1);
    }
    if (word.equals(".")) {
      return DOT;
    }
    return !word.startsWith(".") ? word : dotsInScope > 0 ? DOT + word : word.substring(1);
  }
}

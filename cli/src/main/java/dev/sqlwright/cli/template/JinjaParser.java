package dev.sqlwright.cli.template;

import java.util.ArrayList;
import java.util.List;

/** Reads Jinja's tags, and those that dbt adds. */
final class JinjaParser extends BlockParser {
  JinjaParser(List<Mark> marks) {
    super(marks);
  }

  @Override
  boolean isStatement(Mark mark) {
    return mark.kind() == Mark.Kind.TAG;
  }

  @Override
  Node node(Mark mark) {
    if (!isStatement(mark)) {
      return new Node.Print(mark.span(), mark.content(), mark.quoted());
    }
    String keyword = mark.keyword();
    return switch (keyword) {
      case "if" -> conditional(mark);
      case "for" -> loop(mark);
      case "set" -> set(mark);
      case "do" -> new Node.Do(mark.span(), mark.rest());
      case "break", "continue" -> new Node.Jump(mark.span(), keyword.equals("break"));
      case "macro" -> macro(mark, mark.rest(), "endmacro");
      case "call" -> call(mark);
      case "with" -> with(mark);
      case "snapshot", "block", "autoescape" ->
          new Node.Block(mark.span(), body(mark, "end" + keyword).nodes());
      case "filter" -> filter(mark);
      case "test", "data_test", "materialization", "docs" -> {
        body(mark, "end" + keyword);
        yield new Node.Block(mark.span(), List.of());
      }
      case "include", "import", "from", "extends" ->
          throw new TemplateError(
              mark.span(), keyword + " is refused: a template cannot read other files");
      default -> {
        if (mark.quoted()) {
          yield new Node.Text(mark.span());
        }
        boolean closes = keyword.startsWith("end") || keyword.startsWith("el");
        throw new TemplateError(
            mark.span(),
            closes
                ? "this " + keyword + " matches no open block"
                : "unknown template tag '" + keyword + "'");
      }
    };
  }

  private Node conditional(Mark mark) {
    Body then = body(mark, "elif", "else", "endif");
    List<Node> otherwise =
        switch (then.end().keyword()) {
          case "elif" -> List.of(conditional(then.end()));
          case "else" -> body(mark, "endif").nodes();
          default -> List.of();
        };
    return new Node.If(mark.span(), withoutColon(mark.rest()), then.nodes(), otherwise);
  }

  private Node loop(Mark mark) {
    List<String> halves =
        split(withoutColon(mark.rest()).replaceFirst("\\sin(?=[(\\[])", " in "), " in ");
    if (halves.size() < 2) {
      throw new TemplateError(mark.span(), "expected: for NAME in ITEMS");
    }
    List<String> items = split(String.join(" in ", halves.subList(1, halves.size())), " if ");
    Body body = body(mark, "else", "endfor");
    List<Node> otherwise =
        body.end().keyword().equals("else") ? body(mark, "endfor").nodes() : List.of();
    return new Node.For(
        mark.span(),
        names(mark, halves.get(0)),
        items.get(0),
        items.size() > 1 ? items.get(1) : null,
        false,
        body.nodes(),
        otherwise);
  }

  private Node set(Mark mark) {
    if (split(mark.rest(), "=").size() > 1) {
      return assignment(mark, mark.rest());
    }
    return new Node.Capture(
        mark.span(),
        names(mark, mark.rest().split("\\|", -1)[0]).get(0),
        body(mark, "endset").nodes());
  }

  private static Node assignment(Mark mark, String text) {
    int equals = text.indexOf('=');
    if (equals < 0) {
      throw new TemplateError(mark.span(), "expected: NAME = VALUE");
    }
    String value = text.substring(equals + 1).strip();
    return new Node.Assign(
        mark.span(),
        names(mark, text.substring(0, equals)),
        split(value, ",").size() > 1 ? "[" + value + "]" : value);
  }

  private Node with(Mark mark) {
    List<Node> nodes = new ArrayList<>();
    for (String assignment : split(mark.rest(), ",")) {
      nodes.add(assignment(mark, assignment));
    }
    nodes.addAll(body(mark, "endwith").nodes());
    return new Node.Block(mark.span(), nodes);
  }

  private Node filter(Mark mark) {
    return new Node.Block(
        mark.span(),
        List.of(
            new Node.Capture(mark.span(), "_filtered", body(mark, "endfilter").nodes()),
            new Node.Print(mark.span(), "_filtered | " + mark.rest(), false)));
  }

  private Node call(Mark mark) {
    int callee = mark.rest().startsWith("(") ? mark.rest().indexOf(')') + 1 : 0;
    String signature = "caller" + (callee == 0 ? "()" : mark.rest().substring(0, callee));
    return new Node.Call(
        mark.span(), mark.rest().substring(callee), macro(mark, signature, "endcall"));
  }

  private Node.Macro macro(Mark mark, String signature, String end) {
    int open = signature.indexOf('(');
    int close = signature.lastIndexOf(')');
    if (open < 1 || close < open) {
      throw new TemplateError(mark.span(), "expected: macro NAME(PARAMETERS)");
    }
    List<Node.Parameter> parameters = new ArrayList<>();
    for (String parameter : split(signature.substring(open + 1, close), ",")) {
      String[] halves = parameter.split("=", 2);
      parameters.add(
          new Node.Parameter(halves[0].strip(), halves.length > 1 ? halves[1].strip() : null));
    }
    return new Node.Macro(
        mark.span(), signature.substring(0, open).strip(), parameters, body(mark, end).nodes());
  }

  private static List<String> names(Mark mark, String text) {
    List<String> names = split(text.replace('(', ' ').replace(')', ' '), ",");
    if (names.isEmpty() || !names.stream().allMatch(Names::isPath)) {
      throw new TemplateError(mark.span(), "expected a name, not '" + text.strip() + "'");
    }
    return names;
  }

  /** Jinja allows Python's colon at the end of a condition. */
  private static String withoutColon(String text) {
    return text.endsWith(":") ? text.substring(0, text.length() - 1) : text;
  }
}

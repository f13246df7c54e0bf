package dev.sqlwright.syntax.grammar;

import dev.sqlwright.syntax.ControlFlow;
import dev.sqlwright.syntax.Script;
import dev.sqlwright.syntax.lexer.SyntaxError;
import dev.sqlwright.syntax.tree.Statement;
import dev.sqlwright.text.Diagnostic;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gathers the statements and errors of a text and of the SQL quoted inside it. */
public final class ScriptBuilder {
  private final List<Statement> statements = new ArrayList<>(1);
  private final List<Diagnostic> errors = new ArrayList<>(0);
  private final List<Span> unparsed = new ArrayList<>(0);
  final List<ControlFlow> flow = new ArrayList<>(0);

  /** It only asks whether the text parses: it keeps no statement and stops at an error. */
  private final boolean trial;

  private final Map<Source, Set<String>> variables = new HashMap<>(0);

  private boolean parsedSomething;
  private boolean pastLimit;

  private ScriptBuilder(boolean trial) {
    this.trial = trial;
  }

  public ScriptBuilder() {
    this(false);
  }

  public static ScriptBuilder trial() {
    return new ScriptBuilder(true);
  }

  public int size() {
    return statements.size();
  }

  public void add(Statement statement) {
    insert(statements.size(), statement);
  }

  public void insert(int index, Statement statement) {
    parsedSomething = true;
    if (!trial) {
      statements.add(index, statement);
    }
  }

  public void addVariables(Source body, Set<String> names) {
    variables.computeIfAbsent(body, unused -> new HashSet<>()).addAll(names);
  }

  public void fail(SyntaxError error, Span statement) {
    errors.add(error.diagnostic);
    unparsed.add(statement);
    pastLimit |= error.pastLimit;
  }

  public boolean failed() {
    return !errors.isEmpty();
  }

  boolean gaveUp() {
    return trial && failed();
  }

  public boolean parsedSomething() {
    return parsedSomething;
  }

  public boolean pastLimit() {
    return pastLimit;
  }

  public void appendToErrors(String hint) {
    errors.replaceAll(error -> new Diagnostic(error.span(), error.message() + hint, error.help()));
  }

  public Script build() {
    return new Script(statements, errors, unparsed, flow, variables);
  }
}

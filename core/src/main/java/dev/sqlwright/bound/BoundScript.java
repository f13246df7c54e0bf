package dev.sqlwright.bound;

import dev.sqlwright.text.Diagnostic;
import dev.sqlwright.text.Source;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The statements of one source that were understood, and an error for each that was not.
 *
 * @param variables the parameters, variables and labels of its routines, in lower case, by the text
 *     that holds the body
 */
public record BoundScript(
    Source source,
    List<BoundStatement> statements,
    List<Diagnostic> errors,
    Map<Source, Set<String>> variables) {
  /** A script without routines. */
  public BoundScript(Source source, List<BoundStatement> statements, List<Diagnostic> errors) {
    this(source, statements, errors, Map.of());
  }

  /** Those of the routine around the statement. */
  public Set<String> variablesOf(BoundStatement statement) {
    return variables.getOrDefault(statement.span().source(), Set.of());
  }
}

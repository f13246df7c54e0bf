package dev.sqlwright.syntax;

import dev.sqlwright.syntax.tree.Statement;
import dev.sqlwright.text.Diagnostic;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a text holds.
 *
 * @param statements in written order, with blocks, loops and procedure bodies flattened
 * @param errors one for each statement that could not be parsed
 * @param unparsed the extent of the statement behind each error
 * @param variables the parameters, variables and labels of its routines, in lower case, by the text
 *     that holds the body
 */
public record Script(
    List<Statement> statements,
    List<Diagnostic> errors,
    List<Span> unparsed,
    List<ControlFlow> flow,
    Map<Source, Set<String>> variables) {}

package dev.sqlwright.bound;

import dev.sqlwright.text.Diagnostic;
import dev.sqlwright.text.Source;
import java.util.List;

/** The statements of one source that were understood, and an error for each that was not. */
public record BoundScript(
    Source source, List<BoundStatement> statements, List<Diagnostic> errors) {}

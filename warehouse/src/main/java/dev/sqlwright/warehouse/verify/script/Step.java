package dev.sqlwright.warehouse.verify.script;

import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.syntax.tree.Statement;
import java.util.List;

/**
 * One statement of a program.
 *
 * @param relations all its operators, inputs first
 * @param scratch the scratch table that it creates, changes or drops; empty if there is none
 */
public record Step(
    Statement syntax, BoundStatement bound, List<Relation> relations, String scratch) {}

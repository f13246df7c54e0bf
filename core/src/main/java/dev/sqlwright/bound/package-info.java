/** The immutable relational tree that every feature reads. Nodes are compared by identity. */
@NullMarked
package dev.sqlwright.bound;

import org.jspecify.annotations.NullMarked;

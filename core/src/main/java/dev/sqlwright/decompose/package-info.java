/** Rewrites one query as temp-table stages that return the same rows. */
@NullMarked
package dev.sqlwright.decompose;

import org.jspecify.annotations.NullMarked;

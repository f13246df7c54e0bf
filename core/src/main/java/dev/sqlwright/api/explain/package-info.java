/** What a query means, step by step. */
@NullMarked
package dev.sqlwright.api.explain;

import org.jspecify.annotations.NullMarked;

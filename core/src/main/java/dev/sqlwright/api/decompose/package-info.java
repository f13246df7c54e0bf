/** The options and results of decomposing a query. */
@NullMarked
package dev.sqlwright.api.decompose;

import org.jspecify.annotations.NullMarked;

/** The result of assessing a query. */
@NullMarked
package dev.sqlwright.api.assess;

import org.jspecify.annotations.NullMarked;

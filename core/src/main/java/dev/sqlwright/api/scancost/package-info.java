/** The options and results of the scan cost estimate. */
@NullMarked
package dev.sqlwright.api.scancost;

import org.jspecify.annotations.NullMarked;

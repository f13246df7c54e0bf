/** Compares two programs inside the user's own database. */
@NullMarked
package dev.sqlwright.warehouse.verify.live;

import org.jspecify.annotations.NullMarked;

/** Makes small seeded data sets on which a query returns rows, and nearly does. */
@NullMarked
package dev.sqlwright.warehouse.verify.data;

import org.jspecify.annotations.NullMarked;

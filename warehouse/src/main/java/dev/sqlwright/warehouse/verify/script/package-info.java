/** Reads SQL as the steps that prepare scratch tables and the query whose rows count. */
@NullMarked
package dev.sqlwright.warehouse.verify.script;

import org.jspecify.annotations.NullMarked;

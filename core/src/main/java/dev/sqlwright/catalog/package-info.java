/** Tables and views, their sizes and keys, and the one rule that matches names to them. */
@NullMarked
package dev.sqlwright.catalog;

import org.jspecify.annotations.NullMarked;

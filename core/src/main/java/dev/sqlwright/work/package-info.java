/** Where analysis runs: on a deep stack, and on every core. */
@NullMarked
package dev.sqlwright.work;

import org.jspecify.annotations.NullMarked;

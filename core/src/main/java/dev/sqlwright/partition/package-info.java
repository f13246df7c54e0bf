/** Checks that every scan of a partitioned table has a finite range. */
@NullMarked
package dev.sqlwright.partition;

import org.jspecify.annotations.NullMarked;

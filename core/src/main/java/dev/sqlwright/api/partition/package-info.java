/** The results of the partition check. */
@NullMarked
package dev.sqlwright.api.partition;

import org.jspecify.annotations.NullMarked;

/** Row estimates, predicted data movement and the cost model, all from the catalog alone. */
@NullMarked
package dev.sqlwright.estimate;

import org.jspecify.annotations.NullMarked;

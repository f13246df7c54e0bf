/** Mines query logs: traces each query, then replays them in order to join real tables. */
@NullMarked
package dev.sqlwright.history;

import org.jspecify.annotations.NullMarked;

/** The result of predicting how joins move data. */
@NullMarked
package dev.sqlwright.api.joins;

import org.jspecify.annotations.NullMarked;

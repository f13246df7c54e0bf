/** What Java programs use: the entry point and the types that all features share. */
@NullMarked
package dev.sqlwright.api;

import org.jspecify.annotations.NullMarked;

/** Streams, terminals and files. */
@NullMarked
package dev.sqlwright.cli.io;

import org.jspecify.annotations.NullMarked;

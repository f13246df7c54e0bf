package dev.sqlwright.cli.guard;

import dev.sqlwright.cli.io.Environment;
import java.io.File;
import java.nio.file.Path;
import java.util.Objects;

/** Names for inputs that do not depend on the working folder or the operating system. */
final class FileNames {
  private FileNames() {}

  /** The way from {@code folder} to an input, with slashes. SQL from no file keeps its label. */
  static String from(Path folder, String input, Environment environment) {
    if (input.startsWith("<")) {
      return input;
    }
    Path file = environment.resolve(input).normalize();
    Path way = Objects.equals(file.getRoot(), folder.getRoot()) ? folder.relativize(file) : file;
    return way.toString().replace(File.separatorChar, '/');
  }
}

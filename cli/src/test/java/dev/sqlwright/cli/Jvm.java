package dev.sqlwright.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a new JVM, with the tests' class path, in the project's top folder. */
final class Jvm {
  private Jvm() {}

  static Cli.Run run(Path scratch, String... arguments) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path")));
    command.addAll(List.of(arguments));
    Path errors = scratch.resolve("errors.txt");
    Process java =
        new ProcessBuilder(command)
            .directory(Cli.PROJECT.toFile())
            .redirectError(errors.toFile())
            .start();
    String out = new String(java.getInputStream().readAllBytes(), UTF_8);
    return new Cli.Run(java.waitFor(), out, Files.readString(errors));
  }
}

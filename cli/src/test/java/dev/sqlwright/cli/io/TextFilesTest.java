package dev.sqlwright.cli.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextFilesTest {
  @TempDir Path folder;

  @Test
  void writingKeepsLinksAndPermissionsAndLeavesNoDraft() throws IOException {
    Path file = Files.writeString(folder.resolve("real"), "old");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), file);
    TextFiles.write(link, "link", "new");
    assertThat(file).hasContent("new");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("real", "link");
  }

  @Test
  void aFailedWriteNamesTheCause() {
    assertThatThrownBy(() -> TextFiles.write(folder.resolve("no/file"), "no/file", ""))
        .hasMessage("cannot be written: no such file or folder");
  }
}

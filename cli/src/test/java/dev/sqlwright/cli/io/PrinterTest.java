package dev.sqlwright.cli.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class PrinterTest {
  private static String printed(
      String terminals, Map<String, String> variables, Consumer<Printer> print) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Printer printer =
        new Environment(Path.of(""), variables, InputStream.nullInputStream(), out, out, terminals)
            .newOutputPrinter();
    print.accept(printer);
    printer.flush();
    return out.toString(UTF_8);
  }

  @Test
  void colourNeedsATerminalAndNoNoColor() {
    Consumer<Printer> bold = printer -> printer.text(Style.BOLD, "订单 ←");
    assertThat(printed("1", Map.of(), bold)).isEqualTo("\033[1m订单 ←\033[0m");
    assertThat(printed("02", Map.of(), bold)).isEqualTo("订单 ←");
    assertThat(printed("1", Map.of("NO_COLOR", "1"), bold)).isEqualTo("订单 ←");
  }

  @Test
  void aUsersEscapesNeverReachATerminalButADocumentInAFileIsExact() {
    assertThat(printed("", Map.of(), printer -> printer.text("a\033[2J\r\tb")))
        .isEqualTo("a\\u001b[2J\\u000d\tb");
    assertThat(printed("1", Map.of(), printer -> printer.document("\033"))).isEqualTo("\\u001b\n");
    assertThat(printed("", Map.of(), printer -> printer.document("\033"))).isEqualTo("\033\n");
  }
}

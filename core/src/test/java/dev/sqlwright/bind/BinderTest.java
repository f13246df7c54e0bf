package dev.sqlwright.bind;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class BinderTest {
  @TestFactory
  Stream<DynamicTest> trees() {
    return Golden.read("/bind/trees.txt").stream()
        .map(
            golden ->
                DynamicTest.dynamicTest(
                    golden.name(),
                    () ->
                        assertThat(TreePrinter.print(golden.bind())).isEqualTo(golden.expected())));
  }
}

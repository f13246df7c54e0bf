package dev.sqlwright.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ParallelTest {
  private static int depth(int n) {
    return n == 0 ? 0 : 1 + depth(n - 1);
  }

  @Test
  void keepsOrderAndGivesWorkersADeepStack() {
    List<Integer> depths = IntStream.range(0, 20).map(i -> i * 25_000).boxed().toList();
    assertThat(Parallel.map(depths, ParallelTest::depth)).isEqualTo(depths);
  }

  @Test
  void passesOnWhatTheWorkThrew() {
    assertThatThrownBy(() -> Parallel.map(List.of("1", "x"), Integer::parseInt))
        .isInstanceOf(NumberFormatException.class);
  }

  @Test
  void startsAThreadOnlyAfterAnOverflow() {
    assertThat(DeepStack.callIfNeeded(Thread::currentThread)).isSameAs(Thread.currentThread());
    assertThat(DeepStack.callIfNeeded(() -> depth(2_000_000))).isEqualTo(2_000_000);
  }
}

package dev.eddy.exec.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.exec.context.Settings;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.kernel.Kernels;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// The contract, with stages that do what no operator needs yet. A chunk here is one row, whose
/// number lies in scratch memory.
class PipelineTest {
  private final BufferPool pool = new BufferPool(1 << 20);
  private final MemoryAccount memory = pool.account(MemoryAccount.Purpose.CURSORS, "test");
  private final TaskContext context =
      new TaskContext(
          new Settings(
              1, 0, 0, 0, new AtomicInteger(), null, 1 << 20, Kernels.Mode.SCALAR, Set.of()),
          memory,
          memory,
          new Parameters(List.of(), memory));
  private final List<Long> seen = new ArrayList<>();
  private long mostScratch;

  @AfterEach
  void close() {
    context.resources().release();
    pool.close();
  }

  private Chunk row(long number) {
    Span numbers = context.scratch().allocate(8);
    numbers.setLong(0, number);
    mostScratch = Math.max(mostScratch, context.scratch().usedBytes());
    Chunk chunk = new Chunk(0);
    chunk.setRows(1, numbers);
    return chunk;
  }

  private final class Counting implements Source {
    private final int rows;
    private int given;
    private Chunk output;

    Counting(int rows) {
      this.rows = rows;
    }

    @Override
    public Step next() {
      if (given == rows) {
        return Step.FINISHED;
      }
      output = row(++given);
      return Step.OUTPUT;
    }

    @Override
    public Chunk output() {
      return output;
    }
  }

  /// For each number n, it waits and then gives 10n + 1 and 10n + 2. It ends with a 9.
  private final class Doubling implements Operator {
    private int calls;
    private boolean ended;
    private Chunk output;

    @Override
    public Step accept(Chunk input) {
      int phase = calls++ % 3;
      // Made before the input is read, so that it would overwrite one that had been rewound.
      row(-1);
      output = row(10 * input.rowIndex(0) + phase);
      return phase == 0 ? Step.WAITING : phase == 1 ? Step.MORE_OUTPUT : Step.OUTPUT;
    }

    @Override
    public Step finish() {
      output = row(9);
      ended = !ended;
      return ended ? Step.OUTPUT : Step.FINISHED;
    }

    @Override
    public Chunk output() {
      return output;
    }
  }

  private final class Keeping implements Sink {
    private final int wanted;

    Keeping(int wanted) {
      this.wanted = wanted;
    }

    @Override
    public Step accept(Chunk input) {
      seen.add(input.rowIndex(0));
      return Step.NEED_INPUT;
    }

    @Override
    public boolean isSatisfied() {
      return seen.size() >= wanted;
    }
  }

  /// Returns the number of steps that had to wait.
  private static int run(Pipeline pipeline) {
    int waits = 0;
    pipeline.start();
    for (Step step = pipeline.step(); step != Step.FINISHED; step = pipeline.step()) {
      waits += step == Step.WAITING ? 1 : 0;
    }
    pipeline.stop();
    return waits;
  }

  private Pipeline pipeline(Source source, Sink... stages) {
    return new Pipeline(context, List.of(), source, List.of(stages));
  }

  @Test
  void operatorsMayWaitGiveTwiceAndGiveAtTheEnd() {
    int waits = run(pipeline(new Counting(2), new Doubling(), new Doubling(), new Keeping(99)));
    assertThat(seen).containsExactly(111L, 112L, 121L, 122L, 211L, 212L, 221L, 222L, 91L, 92L, 9L);
    assertThat(waits).isEqualTo(7);
  }

  @Test
  void scratchMemoryDoesNotGrowWithTheRows() {
    run(pipeline(new Counting(1000), new Doubling(), new Doubling(), new Keeping(9999)));
    assertThat(seen).hasSize(4003);
    assertThat(mostScratch).isEqualTo(5L * BufferPool.ALIGNMENT);
  }

  @Test
  void aSatisfiedSinkStopsTheStagesBeforeIt() {
    Counting source = new Counting(1000);
    run(pipeline(source, new Doubling(), new Keeping(3)));
    assertThat(seen).containsExactly(11L, 12L, 21L);
    assertThat(source.given).isEqualTo(2);
  }

  @Test
  void dependenciesRunFirstUnlessNothingIsWanted() {
    List<Pipeline> unused = List.of(pipeline(new Counting(2), new Keeping(99)));
    run(new Pipeline(context, unused, new Counting(1), List.of(new Keeping(0))));
    assertThat(seen).isEmpty();
    List<Pipeline> two =
        List.of(
            pipeline(new Counting(2), new Keeping(99)), pipeline(new Counting(3), new Keeping(99)));
    run(new Pipeline(context, two, new Counting(1), List.of(new Keeping(99))));
    assertThat(seen).containsExactly(1L, 2L, 1L, 2L, 3L, 1L);
  }
}

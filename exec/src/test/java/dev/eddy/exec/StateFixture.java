package dev.eddy.exec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.vector.Scratch;
import net.jqwik.api.lifecycle.AfterProperty;

/// Memory for a property of some operator's state, with a check that none of it leaks.
public abstract class StateFixture {
  protected final BufferPool pool = new BufferPool(512 << 20);
  protected final MemoryAccount memory = pool.account(MemoryAccount.Purpose.OPERATORS, "test");

  /// Scratch memory has a pool of its own, so that [#pool] shows only the state.
  private final BufferPool scratchPool = new BufferPool(64 << 20);

  protected final Workspace w =
      new Workspace(
          new Scratch(scratchPool.account(MemoryAccount.Purpose.CURSORS, "scratch")),
          new Kernels(Kernels.Mode.SCALAR));

  @AfterProperty
  public void nothingLeaks() {
    w.scratch().release();
    scratchPool.close();
    assertThat(pool.usedBytes()).isZero();
    pool.close();
  }
}

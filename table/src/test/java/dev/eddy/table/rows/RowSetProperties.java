package dev.eddy.table.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.memory.BufferPool;
import dev.eddy.memory.MemoryAccount;
import java.util.BitSet;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class RowSetProperties {
  /// Each number starts a run of members or of gaps, so that whole words of both occur.
  private static BitSet runs(List<Integer> lengths) {
    BitSet bits = new BitSet();
    for (int i = 0, at = 0; i < lengths.size(); at += lengths.get(i++)) {
      bits.set(at, at + lengths.get(i), i % 2 == 0);
    }
    return bits;
  }

  private static RowSet copy(BitSet bits, MemoryAccount memory) {
    RowSet rows = new RowSet(memory);
    bits.stream().forEach(rows::add);
    return rows.finish();
  }

  @Property(tries = 100)
  void aUnionIsSearchedAsABitSetIs(
      @ForAll @Size(max = 8) List<@IntRange(max = 200) Integer> some,
      @ForAll @Size(max = 8) List<@IntRange(max = 200) Integer> others) {
    try (BufferPool pool = new BufferPool(1 << 20)) {
      MemoryAccount memory = pool.account(MemoryAccount.Purpose.CURSORS, "test");
      BitSet expected = runs(some);
      RowSet first = copy(expected, memory);
      RowSet second = copy(runs(others), memory);
      RowSet union = new RowSet(memory);
      union.setUnion(first, second);
      expected.or(runs(others));
      for (int row = 0; row < expected.length() + 70; row++) {
        int next = expected.nextSetBit(row);
        assertThat(union.next(row)).isEqualTo(next < 0 ? RowSet.NONE : next);
        assertThat(union.previous(row)).isEqualTo(expected.previousSetBit(row));
        assertThat(union.nextAbsent(row)).isEqualTo(expected.nextClearBit(row));
        assertThat(union.previousAbsent(row)).isEqualTo(expected.previousClearBit(row));
      }
      List.of(first, second, union).forEach(RowSet::release);
    }
  }
}

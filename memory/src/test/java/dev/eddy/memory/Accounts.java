package dev.eddy.memory;

import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.MemoryAccount.Purpose;
import java.util.ArrayList;
import java.util.List;

/// Shorthands for the pool's tests.
final class Accounts {
  private Accounts() {}

  /// An account that only the limit binds.
  static MemoryAccount cursor(BufferPool pool) {
    return pool.account(Purpose.CURSORS, "a cursor");
  }

  static MemoryAccount sort(BufferPool pool) {
    return pool.account(Purpose.OPERATORS, "a sort");
  }

  /// Takes pages until one is refused.
  static List<Buffer> takeAll(MemoryAccount account, long pageBytes) {
    List<Buffer> pages = new ArrayList<>();
    while (true) {
      try {
        pages.add(account.allocate(pageBytes));
      } catch (LimitReachedException e) {
        return pages;
      }
    }
  }
}

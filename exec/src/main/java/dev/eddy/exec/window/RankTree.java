package dev.eddy.exec.window;

import dev.eddy.exec.sort.Order;
import dev.eddy.memory.hash.Hash;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.type.Type;

/// A set of rows in the order of one column, which finds the row of any rank in logarithmic time.
///
/// It is a treap whose nodes know the sizes of their subtrees. A row's node is its distance from
/// the first row, plus one, and node 0 is the empty tree. Priorities are hashes of the nodes.
final class RankTree {
  private static final int LEFT = 0;
  private static final int RIGHT = 4;
  private static final int SIZE = 8;

  private final RowQueue rows;
  private final int column;
  private final Order order;
  private final PagedBuffer nodes;
  private final long seed = Hash.randomSeed();
  private long base;
  private int root;

  RankTree(RowQueue rows, int column, Type type) {
    this.rows = rows;
    this.column = column;
    order = Order.of(type);
    nodes = new PagedBuffer(rows.memory, 12);
  }

  /// Empties it, for rows from `first` on.
  void clear(long first) {
    nodes.clear();
    base = first - 1;
    root = 0;
  }

  /// Adds a row that is not null, and has not been added before.
  void add(long row) {
    int node = Math.toIntExact(row - base);
    nodes.grow(node + 1);
    root = insert(root, node);
  }

  void remove(long row) {
    root = delete(root, (int) (row - base));
  }

  /// The row that has `rank` others before it.
  long select(long rank) {
    int node = root;
    for (long left = rank, before; left != (before = get(get(node, LEFT), SIZE)); ) {
      node = get(node, left < before ? LEFT : RIGHT);
      left -= left < before ? 0 : before + 1;
    }
    return base + node;
  }

  private int insert(int tree, int node) {
    if (tree == 0) {
      return resize(node);
    }
    int side = sideOf(node, tree);
    int child = insert(get(tree, side), node);
    if (child != node || !outranks(child, tree)) {
      return link(tree, side, child);
    }
    int other = RIGHT - side;
    return link(child, other, link(tree, side, get(child, other)));
  }

  private int delete(int tree, int node) {
    if (tree == node) {
      return merge(get(tree, LEFT), get(tree, RIGHT));
    }
    int side = sideOf(node, tree);
    return link(tree, side, delete(get(tree, side), node));
  }

  private int merge(int left, int right) {
    if (left == 0 || right == 0) {
      return left + right;
    }
    return outranks(left, right)
        ? link(left, RIGHT, merge(get(left, RIGHT), right))
        : link(right, LEFT, merge(left, get(right, LEFT)));
  }

  private int sideOf(int node, int tree) {
    long a = base + node;
    long b = base + tree;
    int sign =
        order.compare(rows.column(column, a), rows.index(a), rows.column(column, b), rows.index(b));
    return sign < 0 || (sign == 0 && node < tree) ? LEFT : RIGHT;
  }

  private boolean outranks(int a, int b) {
    return Hash.ofLong(a, seed) > Hash.ofLong(b, seed);
  }

  private int link(int parent, int side, int child) {
    set(parent, side, child);
    return resize(parent);
  }

  private int resize(int node) {
    set(node, SIZE, 1 + get(get(node, LEFT), SIZE) + get(get(node, RIGHT), SIZE));
    return node;
  }

  private int get(int node, int field) {
    return nodes.page(node).getInt(nodes.offset(node) + field);
  }

  private void set(int node, int field, int value) {
    nodes.page(node).setInt(nodes.offset(node) + field, value);
  }

  void release() {
    nodes.release();
  }
}
